//! The folder that a stack is written to, and the way from there to the rest of the project.

use super::store::Records;
use crate::base::manifest::OUT_DIRECTORY;

impl Records {
    /// The names on the way from the root to a stack's folder.
    fn folder_names(&self, stack: usize) -> Vec<&str> {
        let record = &self.stacks[stack];
        let id = &self.stack_scope(stack).id;
        match &record.folder {
            Some(folder) => names(&folder.value).collect(),
            None if record.is_module => vec![OUT_DIRECTORY, "modules", id],
            None => vec![OUT_DIRECTORY, "stacks", id],
        }
    }

    /// A stack's folder, from the root. The root itself is empty.
    pub fn folder(&self, stack: usize) -> String {
        self.folder_names(stack).join("/")
    }

    /// A stack's folder, from `iac.out`.
    pub fn directory(&self, stack: usize) -> String {
        match &self.folder_names(stack)[..] {
            [OUT_DIRECTORY, inside @ ..] => inside.join("/"),
            outside => [&[".."], outside].concat().join("/"),
        }
    }

    /// The way from a stack's folder to `path`, which starts from the root.
    pub fn path_from(&self, stack: usize, mut path: &str) -> String {
        let folder = self.folder_names(stack);
        let mut up = &folder[..];
        while let (Some(_), [first, others @ ..]) = (&self.stacks[stack].folder, up) {
            let (start, rest) = path.split_once('/').unwrap_or((path, ""));
            if start != *first {
                break;
            }
            (up, path) = (others, rest);
        }
        let mut steps = vec![".."; up.len()];
        steps.extend(Some(path).filter(|path| !path.is_empty()));
        match steps.is_empty() {
            true => ".".to_owned(),
            false => steps.join("/"),
        }
    }

    /// The relative `path`, which starts from a stack's folder, as one from the root.
    pub fn path_from_root(&self, stack: usize, path: &str) -> String {
        let mut steps = self.folder_names(stack);
        for name in names(path) {
            match steps.last() {
                Some(last) if name == ".." && *last != ".." => drop(steps.pop()),
                _ => steps.push(name),
            }
        }
        steps.join("/")
    }

    /// The module of this app that the stack `caller` means by `source`.
    pub fn module_at(&self, caller: usize, source: &str) -> Option<usize> {
        let folder = source
            .starts_with('.')
            .then(|| self.path_from_root(caller, source))?;
        (0..self.stacks.len()).find(|stack| {
            let is_live = !self.stack_scope(*stack).retired;
            self.stacks[*stack].is_module && is_live && self.folder(*stack) == folder
        })
    }
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}
