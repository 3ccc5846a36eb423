//! When two backends' settings mean one place, and what the ledger may say of them.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::manifest::{STATE_DIRECTORY, StatePlace};

/// The settings of the local backend that are paths.
pub(crate) const LOCAL_PATHS: [&str; 2] = ["path", "workspace_dir"];

/// The folder for the workspaces of the local state at `path`.
pub(crate) fn workspaces_beside(path: &str) -> String {
    format!(
        "{}.workspaces",
        path.strip_suffix(".tfstate").unwrap_or(path)
    )
}

/// The settings that say where each backend's state is, with their defaults.
fn locating_settings(backend: &str) -> Option<&'static [(&'static str, &'static str)]> {
    Some(match backend {
        "s3" => &[
            ("endpoints.s3", ""),
            ("endpoint", ""),
            ("bucket", ""),
            ("key", ""),
        ],
        "azurerm" => &[
            ("storage_account_name", ""),
            ("container_name", ""),
            ("key", ""),
        ],
        "gcs" => &[
            ("storage_custom_endpoint", ""),
            ("bucket", ""),
            ("prefix", ""),
        ],
        "http" => &[("address", "")],
        "pg" => &[
            ("conn_str", ""),
            ("schema_name", "terraform_remote_state"),
            ("table_name", "states"),
        ],
        "consul" => &[("address", ""), ("datacenter", ""), ("path", "")],
        "kubernetes" => &[
            ("host", ""),
            ("config_path", ""),
            ("config_paths", ""),
            ("config_context", ""),
            ("config_context_cluster", ""),
            ("namespace", "default"),
            ("secret_suffix", ""),
        ],
        "cloud" => &[
            ("hostname", "app.terraform.io"),
            ("organization", ""),
            ("workspaces.name", ""),
            ("workspaces.tags", ""),
        ],
        _ => return None,
    })
}

/// Whether a backend's setting, or a part of it, may say where the state is.
pub(crate) fn is_locating(backend: &str, setting: &str) -> bool {
    let is_its = |(path, _): &(&str, &str)| path.split('.').next() == Some(setting);
    setting == "workspace_key_prefix"
        || locating_settings(backend).is_none_or(|all| all.iter().any(is_its))
}

impl StatePlace {
    /// Where a stack with no backend keeps its state, given the file of its default workspace.
    pub(crate) fn default_for(id: &str, file: String) -> Self {
        let workspaces = format!("{STATE_DIRECTORY}/{id}.workspaces");
        let settings = [("path", file), ("workspace_dir", workspaces)];
        Self {
            backend: "local".to_owned(),
            settings: settings
                .into_iter()
                .map(|(name, path)| (name.to_owned(), path.into()))
                .collect(),
        }
    }

    /// A text that is equal for two places if their default workspace is one state.
    pub(crate) fn default_workspace(&self) -> String {
        match (&*self.backend, self.locating_values()) {
            ("local", _) => format!("local {}", self.text("path").unwrap_or_default()),
            (name, Some(values)) => format!("{name} {values:?}"),
            (name, None) => format!("{name} {}", Value::from(self.settings.clone())),
        }
    }

    /// Whether the engine must be told the rest at `init` or by its environment, which may then
    /// differ for each stack.
    pub(crate) fn is_open(&self) -> bool {
        self.locating_values()
            .is_some_and(|values| match &*self.backend {
                "cloud" => values[2..].iter().all(String::is_empty),
                "gcs" => values[1].is_empty(),
                _ => values.last().is_some_and(String::is_empty),
            })
    }

    /// Whether both hold the same states, in every workspace. Credentials and options may differ.
    pub fn is_same(&self, other: &Self) -> bool {
        let agree = |name| self.text(name) == other.text(name);
        self.default_workspace() == other.default_workspace()
            && agree("workspace_dir")
            && agree("workspace_key_prefix")
    }

    /// Makes the paths of local state, which start from `folder`, start from `root`.
    pub(crate) fn rebase(&mut self, folder: &Path, root: &Path) {
        for value in self.settings.values_mut() {
            if let Some(path) = value.as_str() {
                *value = relative(&normalized(&folder.join(path)), &normalized(root)).into();
            }
        }
    }

    /// Leaves out the files that only one machine has.
    pub(crate) fn portable(&self) -> Self {
        let mut place = self.clone();
        drop_absolute_files(&mut place.settings);
        if let Some(Value::String(connection)) = place.settings.get_mut("conn_str") {
            *connection = without_files(connection);
        }
        place
    }

    fn locating_values(&self) -> Option<Vec<String>> {
        let value = |(path, default): &(&str, &str)| self.text(path).unwrap_or((*default).into());
        let settings = locating_settings(&self.backend)?;
        Some(settings.iter().map(value).collect())
    }

    fn text(&self, path: &str) -> Option<String> {
        let mut names = path.split('.');
        let first = self.settings.get(names.next()?)?;
        Some(
            match names.try_fold(first, |value, name| value.get(name))? {
                Value::String(text) => text.trim_matches('/').to_owned(),
                other => other.to_string(),
            },
        )
    }
}

fn drop_absolute_files(settings: &mut serde_json::Map<String, Value>) {
    fn is_absolute(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().any(is_absolute),
            _ => value
                .as_str()
                .is_some_and(|text| Path::new(text).is_absolute()),
        }
    }
    settings.retain(|name, value| {
        let nested: Vec<&mut Value> = match &mut *value {
            Value::Array(items) => items.iter_mut().collect(),
            one => vec![one],
        };
        let objects = nested.into_iter().filter_map(Value::as_object_mut);
        objects.for_each(drop_absolute_files);
        // In these, a leading `/` is part of a name in the service.
        let is_name = ["key", "path", "prefix", "workspace_key_prefix"].contains(&&**name);
        is_name || !is_absolute(value)
    });
}

/// A PostgreSQL connection, as a URL or as pairs, without its certificates and keys.
fn without_files(connection: &str) -> String {
    let names_file = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap_or_default();
        name.starts_with("ssl") && (value.starts_with('/') || value.starts_with("%2F"))
    };
    let kept = |pairs: &str, gap: &str| {
        let pairs = pairs.split(gap).filter(|pair| !names_file(pair));
        pairs.collect::<Vec<_>>().join(gap)
    };
    match connection.split_once('?') {
        Some((url, query)) => format!("{url}?{}", kept(query, "&")),
        None => kept(connection, " "),
    }
}

fn relative(path: &Path, from: &Path) -> String {
    let pairs = path.components().zip(from.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(path.components().skip(shared));
    let parts: Vec<_> = parts
        .map(|part| part.as_os_str().to_string_lossy())
        .collect();
    parts.join("/")
}

pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}
