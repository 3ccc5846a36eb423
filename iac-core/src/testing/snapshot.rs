//! Text that is compared with a file in version control.

use std::path::{Path, PathBuf};
use std::{env, fs};

const UPDATE: &str = "IAC_UPDATE_SNAPSHOTS";
/// A failure shows at most this many lines of each side.
const MAX_LINES: usize = 40;

/// Asserts that `text`, such as `stack.to_hcl()?`, is what the file at `path` holds.
///
/// A relative path starts from the package's folder. With `IAC_UPDATE_SNAPSHOTS=1` the file is
/// written instead. Line endings and a byte order mark do not count.
///
/// # Panics
///
/// If the file is missing or differs, with the lines that do.
#[track_caller]
pub fn assert_snapshot(path: impl AsRef<Path>, text: &str) {
    let path = env::var_os("CARGO_MANIFEST_DIR")
        .map(PathBuf::from)
        .unwrap_or_default()
        .join(path);
    let shown = path.display();
    if env::var_os(UPDATE).is_some_and(|value| value == "1") {
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, text));
        if let Err(error) = written {
            panic!("cannot write {shown}: {error}");
        }
        return;
    }
    let stored = match fs::read_to_string(&path) {
        Ok(stored) => stored,
        Err(error) => {
            panic!("cannot read {shown}: {error}\nRun the test with {UPDATE}=1 to write it.")
        }
    };
    let [old, new] = [&*stored, text].map(|text| {
        text.trim_start_matches('\u{feff}')
            .trim_end_matches(['\r', '\n'])
            .lines()
            .collect::<Vec<_>>()
    });
    if old != new {
        let start = old
            .iter()
            .zip(&new)
            .take_while(|(old, new)| old == new)
            .count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old
            .iter()
            .rev()
            .zip(new.iter().rev())
            .take_while(|(old, new)| old == new)
            .count();
        let side = |sign: char, lines: &[&str]| -> String {
            lines[..lines.len() - end]
                .iter()
                .take(MAX_LINES)
                .map(|line| format!("{sign} {line}\n"))
                .collect()
        };
        panic!(
            "{shown} differs from line {}:\n{}{}If that is meant, run the test with {UPDATE}=1.",
            start + 1,
            side('-', old),
            side('+', new)
        );
    }
}
