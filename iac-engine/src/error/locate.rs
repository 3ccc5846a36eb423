//! From a place in the configuration to the Rust code that made it.

use std::path::Path;
use std::{env, fs};

use iac_core::manifest::{Source, StackEntry};
use serde_json::Value;

use super::argument;
use crate::process::protocol::{Range, RawDiagnostic};
use crate::process::variables;
use crate::{Diagnostic, Location, Severity, Stack};

impl Stack<'_> {
    /// The Rust code that made a block, or the module call that holds it. The address may name an
    /// instance.
    pub fn location(&self, address: &str) -> Option<Location> {
        self.source_of(address).map(|source| self.quote(source))
    }

    pub(crate) fn explain(&self, raw: &RawDiagnostic) -> Diagnostic {
        let mask = |text: &str| self.project.mask(text);
        let range = raw.range.as_ref();
        let in_configuration = range.filter(|range| range.filename == self.entry.file);
        let in_values = range.filter(|range| variables::is_values_file(&range.filename));
        let own = in_configuration.and_then(|range| source_at(self.entry, range.start.line));
        let source = own
            .or_else(|| self.source_of(raw.address.as_ref()?))
            .or_else(|| self.module_holding(range?))
            .or_else(|| self.source_named_in(&raw.summary))
            .or_else(|| self.source_named_in(&raw.detail));

        let in_module = range.and_then(|range| self.source_in_module(range));
        let block = in_module.or(own.map(|own| (self.entry, own)));
        let setter = block.and_then(|(entry, block)| self.setter(entry, block, range?));
        let in_module = in_module.map(|(_, source)| source);
        let added = in_module.or(source);

        let mut notes = Vec::new();
        if let Some(snippet) = &raw.snippet {
            let is_generated = in_configuration.is_some() || in_module.is_some();
            let argument = argument_on(&snippet.code).filter(|_| is_generated);
            notes.extend(argument.map(|name| format!("the engine points at `{name}`")));
            let facts = snippet.values.iter().flatten();
            notes.extend(facts.map(|fact| mask(&format!("{} {}", fact.traversal, fact.statement))));
        }
        if let Some((setter, added)) = setter.as_ref().zip(added)
            && (&setter.file, setter.line) != (&added.file, added.line)
        {
            let (address, at) = (mask(&added.address), self.point_at(added));
            notes.push(format!(
                "{address} is added at {}:{}",
                at.file.display(),
                at.line
            ));
        }
        let elsewhere = in_values.is_none() && (in_configuration.is_none() || source.is_none());
        if let Some(call) = in_module.and(source).map(|it| self.point_at(it)) {
            notes.push(format!(
                "in the module that is added at {}:{}",
                call.file.display(),
                call.line
            ));
        } else if let Some(range) = range.filter(|_| elsewhere) {
            let place = format!("{}:{}", range.filename, range.start.line);
            notes.push(format!("at {place}, from the stack's folder"));
        }
        let unset = source
            .and_then(|source| source.address.strip_prefix("var."))
            .filter(|_| raw.is_unset_variable());
        Diagnostic {
            severity: match raw.is_error() {
                true => Severity::Error,
                false => Severity::Warning,
            },
            summary: mask(&raw.summary),
            detail: mask(unset.map_or(raw.detail.trim(), |_| "")),
            stack: Some(self.id().to_owned()),
            address: (raw.address.as_deref())
                .or(source.map(|source| source.address.as_str()))
                .map(mask),
            location: setter.as_ref().or(added).map(|source| self.quote(source)),
            notes,
            help: unset
                .map(|name| format!("pass --var {name}=VALUE or --var-file, or set TF_VAR_{name}"))
                .or_else(|| raw.kubernetes_remedy().map(str::to_owned)),
        }
    }

    pub(crate) fn source_of(&self, address: &str) -> Option<&Source> {
        let holders = self.entry.sources.iter();
        holders
            .filter(|source| covers(&source.address, address))
            .max_by_key(|source| source.address.len())
    }

    /// The call that gave the argument at `range`, which is in that `block` of a stack or module.
    fn setter(&self, entry: &StackEntry, block: &Source, range: &Range) -> Option<Source> {
        let text = Stack { entry, ..*self }.configuration().ok()?;
        let path = argument::path(&entry.file, &text, block.written_at, range.start.line)?;
        self.project.manifest.setter(entry, block, &path)
    }

    /// The code that made a place in one of the app's own modules.
    fn source_in_module(&self, range: &Range) -> Option<(&StackEntry, &Source)> {
        let file = self.directory().join(&range.filename).canonicalize().ok()?;
        let is_meant = |module: &&StackEntry| {
            let own = module.folder(self.project.root()).join(&module.file);
            own.canonicalize().is_ok_and(|own| own == file)
        };
        let module = self.project.manifest.modules.iter().find(is_meant)?;
        Some((module, source_at(module, range.start.line)?))
    }

    /// For errors that have no place but name their subject, such as a cycle.
    fn source_named_in(&self, text: &str) -> Option<&Source> {
        text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
            // The block `terraform` is not what a sentence means by that word.
            .filter(|word| {
                word.trim_end_matches('.').contains('.') && !word.starts_with("terraform.")
            })
            .find_map(|word| self.source_of(word))
    }

    fn module_holding(&self, range: &Range) -> Option<&Source> {
        let record = fs::read(self.data_directory().join("modules/modules.json")).ok()?;
        let record: Value = serde_json::from_slice(&record).ok()?;
        let folder = Path::new(&range.filename).parent()?;
        let mut modules = record["Modules"].as_array()?.iter();
        let module =
            modules.find(|module| module["Dir"].as_str().map(Path::new) == Some(folder))?;
        self.source_of(&format!("module.{}", module["Key"].as_str()?))
    }

    /// The place, without the cost of reading its text.
    pub(crate) fn point_at(&self, source: &Source) -> Location {
        let folders = self.project.root().ancestors();
        let found = folders
            .map(|folder| folder.join(&source.file))
            .find(|path| path.is_file());
        let file = found.unwrap_or_else(|| source.file.clone().into());
        let here = env::current_dir().unwrap_or_default();
        Location {
            file: file.strip_prefix(here).unwrap_or(&file).to_owned(),
            line: source.line,
            column: source.column,
            text: None,
        }
    }

    pub(crate) fn quote(&self, source: &Source) -> Location {
        let place = self.point_at(source);
        let text = fs::read_to_string(&place.file).ok().and_then(|code| {
            let mut lines = code.trim_start_matches('\u{feff}').lines();
            let line = lines.nth((source.line as usize).checked_sub(1)?)?;
            Some(self.project.mask(line))
        });
        Location { text, ..place }
    }
}

fn source_at(entry: &StackEntry, line: u32) -> Option<&Source> {
    let mut sources = entry.sources.iter();
    sources.find(|source| (source.written_at.0..=source.written_at.1).contains(&line))
}

/// Whether `address` is `whole`, one of its instances, or something inside it.
pub(crate) fn covers(whole: &str, address: &str) -> bool {
    address
        .strip_prefix(whole)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The name that a line of JSON or HCL gives a value to, unless the line opens a block.
fn argument_on(code: &str) -> Option<&str> {
    let line = code.lines().next()?.trim();
    let name = line.split([':', '=']).next()?.trim().trim_matches('"');
    let is_name = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_name && !name.is_empty() && line.contains([':', '=']) && !line.ends_with('{'))
        .then_some(name)
}
