//! All that depends on how the engines word things, for what they do not offer as JSON.

mod kubernetes;
mod relayed;

pub(crate) use self::kubernetes::UNKNOWN_KIND;
pub(crate) use self::relayed::{opens_remote_apply, relayed_message};
use super::Reply;
use super::protocol::{Fact, Position, Range, RawDiagnostic, Snippet};

/// The engine wraps its text to this width when it has no terminal.
const WIDTH: usize = 77;

impl Reply {
    pub fn asks_for_init(&self) -> bool {
        const SIGNS: [&str; 6] = [
            "tofu init",
            "terraform init",
            "Backend initialization required",
            "Inconsistent dependency lock file",
            "Missing required provider",
            "there is no package for",
        ];
        SIGNS.iter().any(|sign| self.complains(sign))
    }

    pub fn asks_for_migration(&self) -> bool {
        let signs = [
            "-migrate-state",
            "state migration",
            "to another backend is not yet",
        ];
        signs.iter().any(|sign| self.has_error(sign))
    }

    pub fn asks_for_upgrade(&self) -> bool {
        self.has_error("init -upgrade")
    }

    pub fn met_a_read_only_lock_file(&self) -> bool {
        self.has_error("-lockfile=readonly")
    }

    pub fn lacks_selected_workspace(&self) -> bool {
        self.stderr.contains("selected workspace")
    }

    pub fn has_no_workspaces(&self) -> bool {
        self.complains("workspaces not supported")
    }

    /// Whether somebody holds the lock, as against any other failure to take it.
    pub fn met_a_lock(&self) -> bool {
        const SIGNS: [&str; 3] = ["Lock Info:", "already locked", "temporarily unavailable"];
        self.errors()
            .any(|raw| raw.summary == NO_LOCK && SIGNS.iter().any(|sign| raw.mentions(sign)))
    }

    /// PostgreSQL has one for the whole database, and the engine tries it only once.
    pub fn met_the_creation_lock(&self) -> bool {
        self.has_error("locked for workspace creation")
    }

    /// Whether `init` tried to rewrite a provider that is running.
    pub fn met_a_running_provider(&self) -> bool {
        self.has_error("text file busy")
    }

    pub fn met_a_stale_plan(&self) -> bool {
        let signs = [
            "is stale",
            "does not",
            "is already",
            "is discarded",
            "is canceled",
        ];
        signs
            .iter()
            .any(|sign| self.has_error(&format!("Saved plan {sign}")))
    }

    /// The names that `workspace list` printed.
    pub fn workspaces(&self) -> Vec<String> {
        let rows = self.stdout.lines();
        let names = rows.filter_map(|row| row.strip_prefix("* ").or(row.strip_prefix("  ")));
        let names = names.filter(|name| !name.is_empty() && !name.contains(' '));
        names.map(str::to_owned).collect()
    }

    fn complains(&self, text: &str) -> bool {
        self.has_error(text) || self.stderr.contains(text)
    }

    fn has_error(&self, text: &str) -> bool {
        self.errors().any(|raw| raw.mentions(text))
    }
}

const NO_LOCK: &str = "Error acquiring the state lock";

impl RawDiagnostic {
    pub fn is_unset_variable(&self) -> bool {
        self.summary == "No value for required variable"
    }

    pub fn is_prevented_destroy(&self) -> bool {
        self.summary.ends_with("nstance cannot be destroyed")
    }

    pub fn is_about_targets(&self) -> bool {
        [
            "Resource targeting is in effect",
            "Applied changes may be incomplete",
        ]
        .contains(&&*self.summary)
    }

    /// Its advice names a file that iac has moved, or a dump that iac has saved.
    pub fn is_about_unstored_state(&self) -> bool {
        self.summary == "Failed to persist state to backend"
    }

    /// The engine blames the lock for whatever goes wrong while it opens a state.
    pub fn cause_behind_lock(&self) -> Option<&str> {
        let (_, cause) = self.detail.split_once("Error message: ")?;
        let advice = ["OpenTofu acquires a", "Terraform acquires a"].map(|it| cause.find(it));
        let end = advice.into_iter().flatten().next();
        (self.summary == NO_LOCK).then(|| cause[..end.unwrap_or(cause.len())].trim())
    }

    /// Whether it holds `text`, wherever the engine broke its lines.
    fn mentions(&self, text: &str) -> bool {
        let words = self.summary.split_whitespace();
        let words: Vec<_> = words.chain(self.detail.split_whitespace()).collect();
        words.join(" ").contains(text)
    }
}

/// Whether a line of a plan's text is one that introduces a resource.
pub(crate) fn names_resource(line: &str) -> bool {
    line.starts_with("  # ") || line.get(4..14) == Some("resource \"")
}

/// The warnings of an `init` that succeeded, which stand among its other output.
pub(crate) fn init_warnings(stdout: &str) -> Vec<RawDiagnostic> {
    let end = stdout
        .find(" has been successfully initialized")
        .unwrap_or(stdout.len());
    let end = stdout[..end].rfind('\n').unwrap_or(0);
    diagnostics(&stdout[..end])
}

/// The errors and warnings in a text.
pub(crate) fn diagnostics(text: &str) -> Vec<RawDiagnostic> {
    diagnostics_of_width(text, WIDTH)
}

fn diagnostics_of_width(text: &str, width: usize) -> Vec<RawDiagnostic> {
    let mut found: Vec<RawDiagnostic> = Vec::new();
    let mut previous = "";
    for line in text.lines() {
        let start = [("Error: ", "error"), ("Warning: ", "warning")]
            .iter()
            .find_map(|(label, severity)| Some((line.strip_prefix(label)?, severity)));
        if let Some((summary, severity)) = start.filter(|_| previous.is_empty()) {
            found.push(RawDiagnostic {
                severity: (*severity).to_owned(),
                summary: summary.to_owned(),
                ..RawDiagnostic::default()
            });
        } else if let Some(diagnostic) = found.last_mut()
            && !(diagnostic.detail.is_empty() && read_place(diagnostic, line, previous))
        {
            // Wrapping is undone, since it could hide a secret from masking.
            let first_word = line.split(' ').next().unwrap_or_default();
            let was_wrapped = !first_word.is_empty()
                && !previous.starts_with(' ')
                && !previous.is_empty()
                && previous.len() + 1 + first_word.len() > width;
            let gap = if was_wrapped { " " } else { "\n" };
            diagnostic.detail.extend([gap, line]);
        }
        previous = line;
    }
    found
}

/// Takes in a line from before the detail: the address, the place, or the quoted configuration.
fn read_place(diagnostic: &mut RawDiagnostic, line: &str, previous: &str) -> bool {
    if let Some(address) = line.strip_prefix("  with ") {
        diagnostic.address = Some(address.trim_end_matches(',').to_owned());
    } else if let Some(range) = range(line) {
        diagnostic.range = Some(range);
    } else if diagnostic.range.is_some() && !previous.is_empty() && !line.is_empty() {
        let snippet = diagnostic.snippet.get_or_insert_with(Snippet::default);
        let fact = line
            .strip_prefix("    │ ")
            .and_then(|fact| fact.split_once(' '));
        if let Some((traversal, statement)) = fact.filter(|(first, _)| *first != "while") {
            snippet.values.get_or_insert_default().push(Fact {
                traversal: traversal.to_owned(),
                statement: statement.to_owned(),
            });
        } else if snippet.code.is_empty() {
            snippet.code = line.split_once(": ").unwrap_or_default().1.to_owned();
        }
    } else {
        return line.is_empty();
    }
    true
}

/// Reads `  on main.tf line 3, in module "a":`.
fn range(line: &str) -> Option<Range> {
    let (filename, rest) = line.strip_prefix("  on ")?.split_once(" line ")?;
    let line = rest.split([',', ':']).next()?.parse().ok()?;
    Some(Range {
        filename: filename.to_owned(),
        start: Position { line },
    })
}
