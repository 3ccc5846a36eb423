//! One folder's files as one configuration.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use iac_codegen::outline::{configuration_files, decode, is_override};

use super::{Content, Entry, Expr, Head, MAX_FILE_SIZE, json, native, number, overrides};
use crate::{Place, Result};

/// A root or a module. Each local is an entry `local`, and each part of a `terraform` block an entry
/// `terraform`, with the name as its first label.
#[derive(Clone, Debug, Default)]
pub struct Configuration {
    /// From the project's root, which is empty.
    pub folder: String,
    /// Its files, from the project's root, with those that only the other engine reads.
    pub files: Vec<String>,
    pub unread: Vec<String>,
    pub lines: usize,
    pub entries: Vec<Entry>,
}

impl Configuration {
    /// Reads `folder` under `base`.
    pub fn read(base: &Path, folder: &str, is_tofu: bool) -> Result<Self> {
        let whole = Place::whole(if folder.is_empty() { "." } else { folder });
        let (names, unread) =
            configuration_files(&base.join(folder), is_tofu).map_err(|it| whole.error(it))?;
        if names.is_empty() {
            return Err(whole.error("this folder has no Terraform configuration"));
        }
        let path = |name: &String| [folder, name].join("/").trim_start_matches('/').to_owned();
        let mut read = Self {
            folder: folder.to_owned(),
            ..Self::default()
        };
        read.files = names.iter().chain(&unread).map(path).collect();
        read.unread = unread.iter().map(path).collect();
        for name in &names {
            let place = Place::whole(&path(name));
            let source = text(&base.join(path(name)), &place)?;
            read.add(&source, name.ends_with(".json"), is_override(name), &place)?;
        }
        read.refuse_repeats()?;
        Ok(read)
    }

    fn add(&mut self, source: &str, is_json: bool, is_override: bool, place: &Place) -> Result<()> {
        // After a `#`, the engine would take the rest of such a file for a comment.
        if !is_json && source.trim_end().contains('\r') && !source.contains('\n') {
            return Err(place.error("its lines end in CR alone; save it with LF or CRLF"));
        }
        self.lines += source.lines().count();
        let entries = if is_json {
            json::file(source, place)?
        } else {
            native::file(source, place)?
        };
        for mut entry in entries {
            settle(&mut entry, "")?;
            for entry in split(entry) {
                match is_override {
                    true => overrides::apply(&mut self.entries, entry)?,
                    false => self.entries.push(entry),
                }
            }
        }
        Ok(())
    }

    fn refuse_repeats(&self) -> Result<()> {
        let mut seen = HashMap::new();
        let may_repeat = |it: &&Entry| it.labels.is_empty() || it.label(0) == "required_version";
        for entry in self.entries.iter().filter(|it| !may_repeat(it)) {
            // The engines take other letters too, which iac does not in an address.
            if let Some(label) = entry.labels.iter().find(|it| !super::show::is_name(it)) {
                let rule = "ASCII letters, digits, `_` and `-`; rename it first, with a `moved` block if it has state";
                return Err(entry
                    .place
                    .error(format!("{label:?} is no name for iac, which takes {rule}")));
            }
            if let Some(first) = seen.insert(entry.address(), &entry.place) {
                return Err(entry.place.error(format!(
                    "`{}` is already declared at {first}",
                    entry.address()
                )));
            }
        }
        Ok(())
    }

    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(move |it| it.name == kind)
    }

    /// The parts of its `terraform` blocks that have this name.
    pub fn settings<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.all("terraform").filter(move |it| it.label(0) == name)
    }
}

/// A text that is no file.
pub fn snippet(bytes: &[u8], name: &str) -> Result<Configuration> {
    let (mut read, place) = (Configuration::default(), Place::whole(name));
    refuse_large(bytes.len() as u64, &place)?;
    let source = decode(bytes).map_err(|it| place.error(it))?;
    // Documentation is often copied with the fence around its code.
    let source = match source
        .trim()
        .strip_prefix("```")
        .and_then(|it| it.strip_suffix("```"))
    {
        Some(fenced) => fenced[fenced.find('\n').unwrap_or(0)..].to_owned(),
        None => source,
    };
    read.add(&source, source.trim_start().starts_with('{'), false, &place)?;
    read.refuse_repeats().map(|()| read)
}

pub(super) fn text(path: &Path, place: &Place) -> Result<String> {
    let failed = |cause| place.error(format!("cannot read it: {cause}"));
    refuse_large(fs::metadata(path).map_err(failed)?.len(), place)?;
    let bytes = fs::read(path).map_err(failed)?;
    // The engine keeps a heredoc's carriage returns, which are then part of what is deployed.
    match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => {
            Ok(text.strip_prefix('\u{feff}').unwrap_or(&text).to_owned())
        }
        Ok(text) => decode(text.as_bytes()).map_err(|it| place.error(it)),
        Err(other) => decode(other.as_bytes()).map_err(|it| place.error(it)),
    }
}

fn refuse_large(size: u64, place: &Place) -> Result<()> {
    match size > MAX_FILE_SIZE {
        true => Err(place.error(format!("this is larger than {} MiB", MAX_FILE_SIZE >> 20))),
        false => Ok(()),
    }
}

/// Checks the labels of the language's blocks, and reads the strings that stand for references.
fn settle(entry: &mut Entry, parent: &str) -> Result<()> {
    let Entry {
        name,
        labels,
        content,
        place,
        ..
    } = entry;
    match content {
        Content::Block(body) => {
            if let Some(count) =
                json::labels_of(parent, name).filter(|it| *it != labels.len() && !name.is_empty())
            {
                return Err(place.error(match (parent, count) {
                    ("", 0) => format!("`{name}` is no kind of block that has a label"),
                    _ => format!("a `{name}` block has {count} labels"),
                }));
            }
            if matches!(&**name, "variable" | "output") && parent.is_empty() {
                body.retain(|it| {
                    it.name != "description" || it.value().is_none_or(|it| it.head != Head::Null)
                });
            }
            // A provider's block can be called like one of the language's.
            let is_own = json::labels_of(parent, name).is_some();
            body.iter_mut()
                .try_for_each(|inner| settle(inner, if is_own { name } else { "content" }))
        }
        Content::Value(_) | Content::Json(_) if parent.is_empty() => {
            Err(place.error(format!("`{name}` is an argument outside any block")))
        }
        Content::Value(value) if json::is_bare(parent, name) => unquote(value, place),
        Content::Value(value) => {
            match (parent, &**name) {
                ("variable", "default") => number::fold(value),
                ("required_providers", _) => {
                    let aliases = value.parts.iter_mut().filter(|it| it.head == Head::List);
                    aliases
                        .into_iter()
                        .try_for_each(|list| unquote(list, place))?;
                }
                _ => {}
            }
            Ok(())
        }
        Content::Json(_) => Ok(()),
    }
}

fn unquote(value: &mut Expr, place: &Place) -> Result<()> {
    match &value.head {
        Head::List | Head::Object => value.parts.iter_mut().try_for_each(|it| unquote(it, place)),
        Head::Null | Head::Bool(_) | Head::Index => {
            name_keyword(value);
            Ok(())
        }
        Head::Text(text) => {
            let parse = if text.starts_with("${") {
                iac_hcl::parse_template
            } else {
                iac_hcl::parse_expression
            };
            let comments = std::mem::take(&mut value.comments);
            *value = Expr {
                comments,
                ..native::string(text, parse, &place.on_line(value.line))?
            };
            name_keyword(value);
            Ok(())
        }
        _ => Ok(()),
    }
}

/// A block that only groups others, as those. The first gets its comments.
fn split(mut entry: Entry) -> Vec<Entry> {
    let is_group = matches!(
        (&*entry.name, entry.labels.len(), entry.label(0)),
        ("locals" | "terraform", 0, _) | ("terraform", 1, "required_providers")
    );
    let body = match &mut entry.content {
        Content::Block(body) if is_group => std::mem::take(body),
        _ => return vec![entry],
    };
    let name = if entry.name == "locals" {
        "local"
    } else {
        "terraform"
    };
    let mut parts = Vec::new();
    for mut inner in body {
        inner
            .comments
            .splice(..0, std::mem::take(&mut entry.comments));
        inner.labels = [entry.labels.clone(), vec![inner.name], inner.labels].concat();
        inner.name = name.to_owned();
        parts.extend(split(inner));
    }
    if !entry.comments.is_empty() {
        parts.push(Entry {
            name: String::new(),
            labels: Vec::new(),
            ..entry
        });
    }
    parts
}

/// Where only a reference can stand, a keyword is a name, as in `provider = null.east`.
fn name_keyword(reference: &mut Expr) {
    match reference.head {
        Head::Null => reference.head = Head::Name("null".to_owned()),
        Head::Bool(value) => reference.head = Head::Name(value.to_string()),
        Head::Index => name_keyword(&mut reference.parts[0]),
        _ => {}
    }
}
