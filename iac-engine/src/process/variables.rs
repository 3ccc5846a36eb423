//! Values for input variables, and how they reach the engine without being in its arguments.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use iac_core::manifest::VariableEntry;
use iac_hcl::{Expr, Kind, Part, parse_body, parse_expression};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::scratch::Scratch;
use crate::state::copies::names_in;
use crate::{Error, ErrorKind, Result, Stack};

const FOLDER_PREFIX: &str = "iac-variables-";

/// Values for input variables. A later value replaces an earlier one, and each stack gets only
/// those that it declares. `Debug` shows the names alone.
#[derive(Clone, Default)]
#[must_use]
pub struct Variables(BTreeMap<String, Given>);

/// Values keep their spelling, so that no number is rounded on the way.
#[derive(Clone)]
pub(crate) enum Given {
    /// Its meaning depends on the variable's type.
    Text(String),
    Hcl(String),
    Json(String),
}

impl Variables {
    /// No values.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a value as on a command line: plain text for a string, a number or a boolean, and an
    /// HCL literal such as `["a", "b"]` for other types.
    pub fn text(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.0.insert(name.into(), Given::Text(text.into()));
        self
    }

    /// Sets any value that serializes as JSON.
    pub fn value(mut self, name: impl Into<String>, value: &impl Serialize) -> Result<Self> {
        let name = name.into();
        let json = serde_json::to_string(value)
            .map_err(|error| invalid(format!("cannot serialize the variable `{name}`: {error}")))?;
        self.0.insert(name, Given::Json(json));
        Ok(self)
    }

    /// Adds the values of a `.tfvars` file, or of a JSON file with one object.
    pub fn file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|error| Error::io("read", path, error))?;
        let named_json = path.extension().is_some_and(|ending| ending == "json");
        let values = decode(&bytes)
            .ok_or_else(|| "it is not UTF-8 or UTF-16 text".to_owned())
            .and_then(
                |text| match named_json || text.trim_start().starts_with('{') {
                    true => json_values(&text),
                    false => hcl_values(&text),
                },
            )
            .map_err(|cause| invalid(format!("cannot read {}: {cause}", path.display())))?;
        self.0.extend(values);
        Ok(self)
    }

    pub(crate) fn with(mut self, later: &Self) -> Self {
        self.0.extend(later.0.clone());
        self
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Given> {
        self.0.get(name)
    }

    /// Gives the command the values of `declared` in private files, which must outlive it.
    pub(crate) fn pass<'a>(
        &self,
        declared: impl Iterator<Item = &'a VariableEntry>,
        command: &mut Command,
    ) -> Result<Option<Scratch>> {
        let (mut hcl, mut json) = (String::new(), Vec::new());
        for variable in declared {
            let name = &variable.name;
            let member = |value: &str| format!("{}: {value}", Value::from(name.as_str()));
            match self.get(name) {
                Some(Given::Text(text)) if !is_expression(variable, text)? => {
                    json.push(member(&Value::from(text.as_str()).to_string()));
                }
                Some(Given::Text(code) | Given::Hcl(code)) => {
                    // In parentheses, a line break or a comment before the value is harmless.
                    hcl += &format!("{name} = ({}\n)\n", code.trim());
                }
                Some(Given::Json(value)) => json.push(member(value)),
                None => {}
            }
        }
        let json = (!json.is_empty()).then(|| format!("{{{}}}", json.join(",\n")));
        if hcl.is_empty() && json.is_none() {
            return Ok(None);
        }
        let folder = Scratch::new(FOLDER_PREFIX)?;
        for (name, text) in [
            ("values.tfvars", hcl),
            ("values.tfvars.json", json.unwrap_or_default()),
        ] {
            if !text.is_empty() {
                folder.write(name, text)?;
                command.arg("-var-file").arg(folder.path().join(name));
            }
        }
        Ok(Some(folder))
    }
}

impl Stack<'_> {
    /// The variable files that the engine reads unasked in a folder of the user's, in its order.
    pub fn automatic_variable_files(&self) -> Vec<PathBuf> {
        if !self.entry.is_in_users_folder() {
            return Vec::new();
        }
        let folder = self.directory();
        let mut names = Vec::from_iter(names_in(&folder));
        names.retain(|name| {
            let stem = name.strip_suffix(".json").unwrap_or(name);
            stem == "terraform.tfvars" || stem.ends_with(".auto.tfvars")
        });
        names.sort_by_cached_key(|name| (name.contains(".auto.tfvars"), name.clone()));
        names.iter().map(|name| folder.join(name)).collect()
    }

    /// The values in the stack's own files, overridden by those that the project was given.
    pub(crate) fn variables(&self) -> Result<Variables> {
        let named = self.entry.variable_files.iter();
        let named = named.map(|it| self.project.root().join(it));
        let mut files = self.automatic_variable_files().into_iter().chain(named);
        let own = files.try_fold(Variables::new(), Variables::file)?;
        let mut all = own.with(&self.project.variables);
        // The engine compares a plan's values with those in its environment, which are all text.
        for variable in self
            .entry
            .variables
            .iter()
            .filter(|it| self.is_static_scalar(it))
        {
            if let Some(given) = all.0.get_mut(&variable.name)
                && given.as_string().is_none()
                && let Given::Hcl(code) | Given::Json(code) = given
                && code.trim() != "null"
            {
                *given = Given::Text(code.trim().to_owned());
            }
        }
        Ok(all)
    }

    /// Whether a number or a boolean may be needed for encryption, a backend or a module's source, and so by every command.
    pub(crate) fn is_static_scalar(&self, variable: &VariableEntry) -> bool {
        let is_for_opentofu = || self.entry.features.iter().any(|it| it.terraform.is_none());
        matches!(&*variable.r#type, "number" | "bool") && (is_for_opentofu() || self.is_encrypted())
    }

    /// [`Stack::variables`] for work that needs few values or none, and so may lack the files.
    pub(crate) fn variables_at_hand(&self) -> Variables {
        self.variables()
            .unwrap_or_else(|_| self.project.variables.clone())
    }
}

impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

impl Given {
    /// The value, if it is a string.
    pub fn as_string(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Hcl(code) => parse_expression(code).ok()?.as_text().map(str::to_owned),
            Self::Json(json) => serde_json::from_str(json).ok(),
        }
    }

    /// A value that holds every string that this one does.
    pub fn strings(&self) -> Value {
        match self {
            Self::Json(json) => serde_json::from_str(json).unwrap_or_default(),
            Self::Text(code) | Self::Hcl(code) => {
                let parsed = parse_expression(code).ok();
                let inner = parsed
                    .iter()
                    .flat_map(Expr::descendants)
                    .flat_map(texts_of)
                    .map(str::to_owned);
                self.as_string().into_iter().chain(inner).collect()
            }
        }
    }
}

/// Its own texts. A bare name as the key of an object is none.
fn texts_of(value: &Expr) -> Vec<&str> {
    let Kind::Template(parts) = &value.kind else {
        return Vec::from_iter(value.as_text().filter(|it| it.len() < value.span.len()));
    };
    let texts = parts.iter().filter_map(|part| match part {
        Part::Text(text) => Some(&**text),
        _ => None,
    });
    texts.collect()
}

pub(crate) fn is_values_file(path: &str) -> bool {
    path.contains(FOLDER_PREFIX)
}

/// Whether text for this variable is HCL. It is parsed so that it cannot set another variable.
fn is_expression(variable: &VariableEntry, text: &str) -> Result<bool> {
    use Kind::{Bool, Null, Number, Object, Text, Tuple, Unary};
    if matches!(variable.r#type.as_str(), "" | "string" | "number" | "bool") {
        return Ok(false);
    }
    match parse_expression(text).map(|it| it.kind) {
        Ok(Tuple(_) | Object(_) | Null | Bool(_) | Number(_) | Text(_)) => Ok(true),
        Ok(Unary("-", of)) if matches!(of.kind, Number(_)) => Ok(true),
        _ if variable.r#type == "any" && !text.trim_start().starts_with(['[', '{']) => Ok(false),
        _ => Err(invalid(format!(
            "the value of `{}` is not a {}",
            variable.name, variable.r#type
        ))
        .help(r#"write a list as ["a", "b"] and a map or an object as { key = "value" }"#)),
    }
}

/// Text as editors and PowerShell save it. A heredoc keeps its `\r\n`, as it does for the engine.
fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (!is_damaged).then(|| match text.contains('\n') {
        true => text.into_owned(),
        false => text.replace('\r', "\n"),
    })
}

fn json_values(text: &str) -> Result<Vec<(String, Given)>, String> {
    let values: BTreeMap<String, &RawValue> =
        serde_json::from_str(text).map_err(|error| error.to_string())?;
    let values = values.into_iter().filter(|(name, _)| name != "//");
    Ok(values
        .map(|(name, value)| (name, Given::Json(value.get().to_owned())))
        .collect())
}

fn hcl_values(text: &str) -> Result<Vec<(String, Given)>, String> {
    let body = parse_body(text).map_err(|error| error.to_string())?;
    if let Some(block) = body.blocks.first() {
        let name = &block.kind;
        return Err(format!("`{name}` is a block; write `{name} = {{ ... }}`"));
    }
    let given = |it: iac_hcl::Attribute| (it.name, Given::Hcl(text[it.value.span].to_owned()));
    Ok(body.attributes.into_iter().map(given).collect())
}

fn invalid(summary: String) -> Error {
    Error::new(ErrorKind::Input, summary)
}
