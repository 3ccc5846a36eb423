//! Text that is compared with a file in version control.

use std::path::{Path, PathBuf};
use std::{env, fs};

use similar::{Algorithm, DiffTag, capture_diff_slices};

const UPDATE: &str = "IAC_UPDATE_SNAPSHOTS";
/// A failure shows at most this many changes, and this many lines on each side of one.
const MAX_CHANGES: usize = 20;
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
        panic!(
            "{shown} differs {}If that is meant, run the test with {UPDATE}=1.",
            changes(&old, &new)
        );
    }
}

/// Each run of lines that differs, after its line number in `old`.
// Inlined, so that only a crate that takes snapshots compiles the diff.
#[inline]
fn changes(old: &[&str], new: &[&str]) -> String {
    let mut runs = capture_diff_slices(Algorithm::Myers, old, new);
    runs.retain(|run| run.tag() != DiffTag::Equal);
    let mut text = String::new();
    for (position, run) in runs.iter().take(MAX_CHANGES).enumerate() {
        let and = if position == 0 { "" } else { "and " };
        text += &format!("{and}from line {}:\n", run.old_range().start + 1);
        text += &side('-', &old[run.old_range()]);
        text += &side('+', &new[run.new_range()]);
    }
    if runs.len() > MAX_CHANGES {
        text += &format!("and in {} more places.\n", runs.len() - MAX_CHANGES);
    }
    text
}

fn side(sign: char, lines: &[&str]) -> String {
    let shown = lines.iter().take(MAX_LINES);
    let mut text: String = shown.map(|line| format!("{sign} {line}\n")).collect();
    if lines.len() > MAX_LINES {
        text += &format!("{sign} ... and {} more lines\n", lines.len() - MAX_LINES);
    }
    text
}
