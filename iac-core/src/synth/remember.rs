//! What synthesis tells the ledger, and the warnings that come of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use super::files::Transaction;
use super::write::Problem;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::manifest::{History, LEDGER_FILE, StatePlace, without_keys};
use crate::document::{Block, Item, Syntax};
use crate::ledger::{Current, Ledger, Notice, Unreadable};
use crate::print::inline;
use crate::resolve::Resolved;

/// The stacks that are deployed. Their final documents are read, so that overrides count too.
pub(super) fn program(app: &Resolved<'_>, order: &[usize]) -> Vec<Current> {
    let records = app.records;
    let current = |&stack: &usize| {
        let (scope, facts) = (records.stack_scope(stack), &app.stacks[stack]);
        let naming = records.naming_of(records.stacks[stack].scope);
        let default_place = StatePlace::default_for(&scope.id, naming.state_file(&scope.id));
        let follows = facts.depends_on.keys();
        let mut current = Current {
            id: scope.id.clone(),
            at: scope.at,
            place: facts.state_place.clone()?,
            default_place,
            resources: BTreeMap::new(),
            moves: Vec::new(),
            forgotten: Vec::new(),
            follows: follows
                .map(|other| records.stack_scope(*other).id.clone())
                .collect(),
        };
        read_blocks(app, &mut vec![stack], "", &mut current);
        Some(current)
    };
    order.iter().filter_map(current).collect()
}

/// Reads the last of `callers`, whose addresses start with `prefix`, and the app's own modules that
/// it calls.
fn read_blocks(app: &Resolved<'_>, callers: &mut Vec<usize>, prefix: &str, into: &mut Current) {
    let records = app.records;
    let Some(&stack) = callers.last() else { return };
    for block in &app.documents[stack].blocks {
        let address = |name| {
            let value = block.attribute(name)?;
            let text = value.as_text().map_or_else(|| inline(value), str::to_owned);
            Some(format!("{prefix}{}", without_keys(&text)))
        };
        match (&*block.kind, &block.labels[..]) {
            ("resource", [kind, name]) => {
                let address = [prefix, kind, ".", name].concat();
                into.resources.insert(address, is_protected(block));
            }
            ("moved", _) => into.moves.extend(address("from").zip(address("to"))),
            ("removed", _) => into.forgotten.extend(address("from")),
            ("module", [name]) => {
                let source = block.attribute("source").and_then(Syntax::as_text);
                let module = source.and_then(|source| records.module_at(stack, source));
                if let Some(module) = module.filter(|it| !callers.contains(it)) {
                    callers.push(module);
                    let prefix = format!("{prefix}module.{}.", &**name);
                    read_blocks(app, callers, &prefix, into);
                    callers.pop();
                }
            }
            _ => {}
        }
    }
}

fn is_protected(resource: &Block) -> bool {
    let mut blocks = resource.body.iter().filter_map(Item::as_block);
    let lifecycle = blocks.find(|block| &*block.kind == "lifecycle");
    let setting = lifecycle.and_then(|block| block.attribute("prevent_destroy"));
    setting.is_some_and(|value| !matches!(value, Syntax::Bool(false) | Syntax::Null))
}

/// Stages the ledger, unless it says all this already, and returns what the manifest needs of it.
pub(super) fn update_ledger(
    root: &Path,
    program: &[Current],
    transaction: &mut Transaction,
    warnings: &mut Vec<Diagnostic>,
) -> Result<BTreeMap<String, History>, Problem> {
    const RESTORE: &str = "restore it from version control; deleting it forgets what was protected and where state was";
    let path = root.join(LEDGER_FILE);
    let refused =
        |problem: &str, remedy| Problem::Refused(format!("{} {problem}", path.display()), remedy);
    let text = match fs::read_to_string(&path) {
        Ok(text) => text,
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound => String::new(),
            io::ErrorKind::InvalidData => return Err(refused("is not UTF-8 text", RESTORE)),
            _ => return Err(refused(&format!("cannot be read: {error}"), RESTORE)),
        },
    };
    let before = Ledger::parse(&text).map_err(|unreadable| match unreadable {
        Unreadable::Newer(format) => refused(
            &format!("has format {format}, which a newer iac wrote"),
            "update iac-core",
        ),
        Unreadable::Line(line) => refused(&format!("cannot be understood at line {line}"), RESTORE),
    })?;
    let mut ledger = before.clone();
    let notices = ledger.update(program);
    warnings.extend(notices.iter().filter_map(|notice| warning(notice, root)));
    if ledger != before || Ledger::has_conflict(&text) {
        match ledger.is_empty() {
            true => transaction.remove(&path),
            false => transaction.write(&path, ledger.to_string().as_bytes())?,
        }
    }
    Ok(ledger.histories(program))
}

fn warning(notice: &Notice<'_>, root: &Path) -> Option<Diagnostic> {
    let has_default_state = |stack: &Current| !stack.default_place.local_files(root).is_empty();
    let (stack, message, remedy) = match notice {
        Notice::LeftDefault(stack) if !has_default_state(stack) => return None,
        Notice::BackToDefault(stack) if has_default_state(stack) => return None,
        Notice::Vanished(stack, address) if is_known_gone(stack, address, root) => return None,
        Notice::Vanished(stack, address) => (
            stack,
            format!(
                "`{address}` had `prevent_destroy` and is no longer in the program, so the bare engine would destroy it"
            ),
            format!(
                "if it was renamed, add `moved_from` to it or its scope; to keep it unmanaged, `stack.removed({address:?})`; \
                 once it is destroyed, delete its line from {LEDGER_FILE}"
            ),
        ),
        Notice::Released(stack, address) => (
            stack,
            format!(
                "`{address}` has no `prevent_destroy` now, so {LEDGER_FILE} stops protecting that address in every workspace"
            ),
            format!(
                "if some workspace still has the protected object there, undo this change, in {LEDGER_FILE} too"
            ),
        ),
        Notice::Relocated(stack) | Notice::LeftDefault(stack) | Notice::BackToDefault(stack) => (
            stack,
            "this stack's state has a new place, where the bare engine may find none".to_owned(),
            format!(
                "copy it with `cargo iac plan {} --migrate-state`, and commit {LEDGER_FILE}",
                stack.id
            ),
        ),
        Notice::Succeeds(stack, old) => (
            stack,
            format!("this stack has resources that `{old}` protected, and its own state"),
            format!(
                "if `{old}` was renamed, copy its state with `cargo iac plan {} --migrate-state`",
                stack.id
            ),
        ),
    };
    Some(
        Diagnostic::warning(Code::LedgerChange, stack.at, message, remedy)
            .in_path(stack.id.clone()),
    )
}

/// Whether the stack has local state, and no workspace of it holds the address.
fn is_known_gone(stack: &Current, address: &str, root: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct State {
        resources: Vec<Resource>,
    }
    #[derive(serde::Deserialize)]
    struct Resource {
        module: Option<String>,
        r#type: String,
        name: String,
    }
    let lacks = |file: &Path| {
        let state: State = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
        Some(state.resources.iter().all(|resource| {
            let module = resource
                .module
                .as_ref()
                .map(|path| without_keys(path) + ".");
            format!(
                "{}{}.{}",
                module.unwrap_or_default(),
                resource.r#type,
                resource.name
            ) != address
        }))
    };
    let files = stack.place.local_files(root);
    !files.is_empty() && files.values().all(|file| lacks(file) == Some(true))
}
