//! One run of the engine, and the error that a failed one becomes.

pub(crate) mod engine;
pub(crate) mod init;
pub(crate) mod interrupt;
pub(crate) mod protocol;
pub(crate) mod variables;
pub(crate) mod wording;

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;

use crate::process::interrupt::shield_from_terminal;
use crate::process::protocol::{Message, RawDiagnostic};
use crate::{Diagnostic, Error, ErrorKind, Event, Result, Stack};

/// What a run of the engine said.
pub(crate) struct Reply {
    pub status: ExitStatus,
    /// Standard output, less the lines that were messages.
    pub stdout: String,
    pub stderr: String,
    pub diagnostics: Vec<RawDiagnostic>,
}

impl Reply {
    pub fn errors(&self) -> impl Iterator<Item = &RawDiagnostic> {
        self.diagnostics.iter().filter(|raw| raw.is_error())
    }

    pub fn has_error(&self, text: &str) -> bool {
        self.errors().any(|raw| raw.mentions(text))
    }
}

impl Stack<'_> {
    /// Runs the engine out of reach of the terminal's signals, if an `Interrupt` stands in for them.
    pub(crate) fn run(&self, mut command: Command, on: &mut dyn FnMut(Message)) -> Result<Reply> {
        if self.project.interrupt.is_some() {
            shield_from_terminal(&mut command);
        }
        self.run_in_foreground(command, on)
    }

    /// Runs the engine where it can use the terminal, as `git` and `ssh` do to ask for a password.
    pub(crate) fn run_in_foreground(
        &self,
        mut command: Command,
        on: &mut dyn FnMut(Message),
    ) -> Result<Reply> {
        let engine = self.project.chosen_engine()?;
        let interrupt = self.project.interrupt.clone().unwrap_or_default();
        command.env("TF_IN_AUTOMATION", "1").stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = interrupt
            .spawn(&mut command)
            .ok_or_else(Error::interrupted)?
            .map_err(|error| engine.cannot_start(&error))?;

        let (mut stdout, mut diagnostics) = (String::new(), Vec::new());
        let errors = child.stderr.take();
        let stderr = thread::scope(|scope| {
            let stderr = scope.spawn(|| errors.into_iter().flat_map(lines).collect::<Vec<_>>());
            for line in child.stdout.take().into_iter().flat_map(lines) {
                match Message::parse(&line) {
                    Some(mut message) => match message.diagnostic.take() {
                        Some(diagnostic) => diagnostics.push(diagnostic),
                        None => on(message),
                    },
                    None => stdout.extend([&line, "\n"]),
                }
            }
            stderr.join().unwrap_or_default().join("\n")
        });
        interrupt.forget(&child);
        let status = child.wait().map_err(|error| engine.cannot_start(&error))?;
        if !status.success() {
            diagnostics.extend(wording::diagnostics(&stderr));
        }
        Ok(Reply {
            status,
            stdout,
            stderr,
            diagnostics,
        })
    }

    /// Passes on the warnings, and turns a failed run into an error.
    pub(crate) fn check(&self, reply: Reply) -> Result<Reply> {
        self.warn(&reply);
        match reply.status.success() {
            true => Ok(reply),
            false => Err(self.failure(&reply)),
        }
    }

    pub(crate) fn warn(&self, reply: &Reply) {
        for raw in reply.diagnostics.iter().filter(|raw| !raw.is_error()) {
            self.emit(Event::Warning(&self.explain(raw)));
        }
    }

    pub(crate) fn failure(&self, reply: &Reply) -> Error {
        let mut diagnostics: Vec<_> = reply.errors().map(|raw| self.explain(raw)).collect();
        diagnostics.dedup();
        if diagnostics.is_empty() {
            diagnostics.push(Diagnostic {
                detail: self.project.secrets.mask(&reply.stderr),
                stack: Some(self.id().to_owned()),
                ..Diagnostic::error(format!("the engine stopped ({})", reply.status))
            });
        }
        let error = |kind| Error::from_diagnostics(kind, diagnostics);
        let id = self.id();
        if self.project.is_interrupted() {
            error(ErrorKind::Interrupted)
        } else if reply.has_error("Error acquiring the state lock") {
            error(ErrorKind::Locked).help(format!(
                "another operation holds the lock of `{id}`. Wait for it, or pass --lock-timeout.\n\
                 If it has crashed: cargo iac exec {id} -- force-unlock <ID>"
            ))
        } else if reply.has_error("Saved plan is stale") || reply.has_error("Saved plan does not") {
            error(ErrorKind::StalePlan).help("nothing was applied; plan again")
        } else {
            error(ErrorKind::Engine)
        }
    }
}

/// Reads to the end whatever the bytes are: an engine whose pipe closes dies without saving state.
fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let lines = BufReader::new(stream)
        .split(b'\n')
        .map_while(|line| line.ok());
    lines.map(|line| String::from_utf8_lossy(&line).into_owned())
}
