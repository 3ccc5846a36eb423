//! Merges an override file's entries into the others.

use super::{Content, Entry, Head};
use crate::Result;

pub fn apply(entries: &mut Vec<Entry>, mut change: Entry) -> Result<()> {
    let is_unmerged = |it: &&Entry| {
        matches!(
            &*it.name,
            "replace_triggered_by" | "precondition" | "postcondition"
        ) || (change.name == "variable" && it.name == "validation")
    };
    if let Some(part) = change.descendants().find(is_unmerged) {
        return Err(part.place.error(format!(
            "the engines do not take `{}` from an override file; move it, or delete it",
            part.name
        )));
    }
    let is_backend =
        |it: &Entry| it.name == "terraform" && matches!(it.label(0), "backend" | "cloud");
    let address = change.address();
    let is_meant = |it: &Entry| it.address() == address || (is_backend(it) && is_backend(&change));
    match (&*change.name, entries.iter().position(is_meant)) {
        ("moved" | "removed" | "import" | "check", _) => {
            return Err(change
                .place
                .error(format!("an override file cannot have `{}`", change.name)));
        }
        ("", _) => entries.push(change),
        ("terraform", _) => {
            let replaced: Vec<_> = entries.extract_if(.., |it| is_meant(it)).collect();
            inherit_comments(&mut change, &replaced);
            entries.push(change);
        }
        ("provider", None) if change.get("alias").is_none() => entries.push(change),
        (_, None) => {
            return Err(change
                .place
                .error(format!("there is no `{address}` to override")));
        }
        (_, Some(position)) => merge(&mut entries[position], change),
    }
    Ok(())
}

fn merge(base: &mut Entry, mut change: Entry) {
    base.comments.append(&mut change.comments);
    let (Content::Block(body), Content::Block(changes)) = (&mut base.content, &mut change.content)
    else {
        base.content = change.content;
        return;
    };
    // The engines keep `ignore_changes = all`, whatever an override lists.
    let ignores_all = |it: &Entry| {
        it.name == "ignore_changes" && it.value().is_some_and(|it| it.head != Head::List)
    };
    if body.iter().any(ignores_all) {
        changes.retain(|it| it.name != "ignore_changes");
    }
    let lifecycles: Vec<_> = changes
        .extract_if(.., |it| it.name == "lifecycle")
        .collect();
    let replaced: Vec<_> = body
        .extract_if(.., |old| changes.iter().any(|it| it.kind() == old.kind()))
        .collect();
    if let Some(first) = changes.first_mut() {
        inherit_comments(first, &replaced);
    }
    body.append(changes);
    for mut lifecycle in lifecycles {
        // An empty list overrides nothing.
        if let Content::Block(changes) = &mut lifecycle.content {
            changes.retain(|it| {
                it.value()
                    .is_none_or(|value| value.head != Head::List || !value.parts.is_empty())
            });
        }
        match body.iter_mut().find(|it| it.name == "lifecycle") {
            Some(own) => merge(own, lifecycle),
            None => body.push(lifecycle),
        }
    }
}

fn inherit_comments(heir: &mut Entry, replaced: &[Entry]) {
    heir.comments
        .splice(..0, replaced.iter().flat_map(Entry::all_comments).cloned());
}
