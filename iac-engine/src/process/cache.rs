//! The one copy of each provider that all stacks share.
//!
//! An `init` may rewrite a provider in the cache, which breaks every engine that runs it meanwhile.
//! So an engine waits for an `init`. An `init` never waits for an engine, since that can take hours:
//! it gives its stack a copy of its own.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use iac_core::manifest::OUT_DIRECTORY;

use crate::{Project, Stack};

const VARIABLE: &str = "TF_PLUGIN_CACHE_DIR";
const FOLDER: &str = "providers";
/// Locked by one `init` at a time.
const INSTALLING: &str = ".iac-installing";
/// Shared by the engines, or locked by an `init`.
const IN_USE: &str = ".iac-in-use";

/// A lock that other processes respect too. Where files cannot be locked, it holds nothing.
pub(super) struct Hold(Option<File>);

/// The right to run `init`.
pub(super) struct Installation {
    /// Nothing, if the engine's own configuration names it.
    cache: Option<PathBuf>,
    _holds: [Hold; 2],
}

impl Project {
    /// Keeps `init` from changing the cache.
    pub(super) fn use_providers(&self) -> Hold {
        self.wait_for(IN_USE, File::try_lock_shared)
    }

    fn cache(&self) -> PathBuf {
        let named = self.env_var(VARIABLE);
        let named = named.and_then(|path| std::path::absolute(path).ok());
        named.unwrap_or_else(|| self.root().join(OUT_DIRECTORY).join(FOLDER))
    }

    fn lock_file(&self, name: &str) -> Option<File> {
        let cache = self.cache();
        fs::create_dir_all(&cache).ok()?;
        File::create(cache.join(name)).ok()
    }

    fn wait_for(&self, name: &str, lock: fn(&File) -> Result<(), TryLockError>) -> Hold {
        let file = self.lock_file(name);
        while file.as_ref().is_some_and(|it| is_taken(lock(it))) && !self.is_interrupted() {
            thread::sleep(Duration::from_millis(10));
        }
        Hold(file)
    }

    /// Whether the engine's configuration file names a cache, which the variable would override.
    fn has_configured_cache(&self) -> bool {
        let folder = |name| self.env_var(name).map(PathBuf::from);
        let homes = [
            env::home_dir(),
            folder("APPDATA"),
            folder("XDG_CONFIG_HOME").map(|it| it.join("opentofu")),
        ];
        let names = [
            ".tofurc",
            ".terraformrc",
            "tofurc",
            "tofu.rc",
            "terraform.rc",
        ];
        let usual = homes.iter().flatten();
        let usual = usual.flat_map(|home| names.map(|name| home.join(name)));
        let files = folder("TF_CLI_CONFIG_FILE").map_or_else(|| usual.collect(), |it| vec![it]);
        self.env_var(VARIABLE).is_none() && files.iter().any(|file| names_cache(file))
    }
}

impl Stack<'_> {
    pub(super) fn begin_installation(&self) -> Installation {
        let project = self.project;
        let turn = project.wait_for(INSTALLING, File::try_lock);
        let in_use = project.lock_file(IN_USE);
        let is_busy = in_use.as_ref().is_some_and(|it| is_taken(it.try_lock()));
        let mut installation = Installation {
            cache: (!project.has_configured_cache()).then(|| project.cache()),
            _holds: [Hold(in_use), turn],
        };
        if is_busy {
            installation.keep_apart(*self);
        }
        installation
    }
}

impl Installation {
    /// Leaves the shared cache alone. With none at all, the engine would write through its links.
    pub fn keep_apart(&mut self, stack: Stack<'_>) {
        let own = stack.data_directory().join("iac-providers");
        let _ = fs::create_dir_all(&own);
        self.cache = Some(own);
    }

    pub fn direct(&self, init: &mut Command) {
        init.envs(self.cache.iter().map(|cache| (VARIABLE, cache)));
    }
}

impl Drop for Hold {
    /// Closing is not enough while another thread starts a process, which briefly has the file too.
    fn drop(&mut self) {
        let _ = self.0.as_ref().map(File::unlock);
    }
}

fn is_taken(attempt: Result<(), TryLockError>) -> bool {
    matches!(attempt, Err(TryLockError::WouldBlock))
}

fn names_cache(configuration: &Path) -> bool {
    let text = fs::read_to_string(configuration).unwrap_or_default();
    let mut lines = text.lines();
    lines.any(|line| line.trim_start().starts_with("plugin_cache_dir"))
}
