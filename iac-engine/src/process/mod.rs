//! One run of the engine, and the error that a failed one becomes.

mod cache;
pub(crate) mod engine;
pub(crate) mod init;
pub(crate) mod interrupt;
pub(crate) mod protocol;
pub(crate) mod scratch;
pub(crate) mod variables;
mod watchdog;
pub(crate) mod wording;

use std::io::{self, BufRead, BufReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use self::interrupt::shield_from_terminal;
use self::protocol::{Message, RawDiagnostic};
use self::watchdog::Watchdog;
use crate::{Diagnostic, Error, ErrorKind, Event, Result, Stack};

/// A crash names its cause first, and then every thread.
const LAST_WORDS: usize = 30;
/// How often a command is started again that met a lock which is only held for moments.
const RETRIES: u32 = 12;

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
}

impl Stack<'_> {
    /// Runs the engine out of reach of the terminal's signals, if an `Interrupt` stands in for them.
    pub(crate) fn run(&self, mut command: Command, on: &mut dyn FnMut(Message)) -> Result<Reply> {
        let _providers = self.project.use_providers();
        let (mut retries, mut has_begun) = (0..RETRIES, false);
        loop {
            let mut on = |message: Message| {
                has_begun |= message.begins_a_change();
                on(message);
            };
            let reply = self.attend(&mut command, self.project.interrupt.is_some(), &mut on)?;
            match retries.next() {
                Some(count) if reply.met_the_creation_lock() && !has_begun => {
                    thread::sleep(Duration::from_millis(50) * count);
                }
                _ => return Ok(reply),
            }
        }
    }

    /// Runs the engine where it can use the terminal, as `git` and `ssh` do to ask for a password.
    pub(crate) fn run_in_foreground(&self, mut command: Command) -> Result<Reply> {
        self.attend(&mut command, false, &mut drop)
    }

    fn attend(
        &self,
        command: &mut Command,
        is_shielded: bool,
        on: &mut dyn FnMut(Message),
    ) -> Result<Reply> {
        let engine = self.project.chosen_engine()?;
        let cannot_start = |error| engine.cannot_start(&error);
        let interrupt = self.project.interrupt.clone().unwrap_or_default();
        let (output, to_output) = io::pipe().map_err(cannot_start)?;
        let (errors, to_errors) = io::pipe().map_err(cannot_start)?;
        command.env("TF_IN_AUTOMATION", "1");
        command.stdout(to_output).stderr(to_errors);
        if is_shielded {
            shield_from_terminal(command);
        }
        let watchdog = Watchdog::for_engine(&output, &errors).map(Arc::new);
        // Whatever ends this process may have signalled an engine in its group already.
        let mut child = interrupt
            .spawn(command, watchdog.clone().filter(|_| is_shielded))
            .ok_or_else(Error::interrupted)?
            .map_err(cannot_start)?;
        // It holds the pipes open.
        command.stdout(Stdio::null()).stderr(Stdio::null());

        let (mut stdout, mut diagnostics) = (String::new(), Vec::new());
        let stderr = thread::scope(|scope| {
            let stderr = scope.spawn(|| lines(errors).collect::<Vec<_>>());
            let mut is_relayed = false;
            for line in lines(output) {
                is_relayed |= wording::opens_remote_apply(&line);
                let relayed = || wording::relayed_message(&line).filter(|_| is_relayed);
                match Message::parse(&line).or_else(relayed) {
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
        drop(watchdog);
        let status = child.wait().map_err(cannot_start)?;
        if self.project.env_var("TF_LOG").is_some() && !stderr.is_empty() {
            self.emit(Event::Log(&self.project.mask(&stderr)));
        }
        if !status.success() {
            diagnostics.extend(wording::diagnostics(&stderr));
        }
        let mut reply = Reply {
            status,
            stdout,
            stderr,
            diagnostics,
        };
        reply.diagnostics.extend(reply.relayed_diagnostics());
        Ok(reply)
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
        let (id, is_locked) = (self.id(), reply.met_a_lock());
        let explain = |raw: &RawDiagnostic| match raw.cause_behind_lock() {
            Some(cause) if !is_locked => Diagnostic {
                detail: self.project.mask(cause),
                ..self.error(format!("cannot open the state of `{id}`"))
            },
            _ => self.explain(raw),
        };
        let mut diagnostics: Vec<_> = reply.errors().map(explain).collect();
        diagnostics.dedup();
        if diagnostics.is_empty() {
            let said = self.project.mask(reply.stderr.trim());
            let summary = match reply.status.success() {
                true => "the engine ended without a result".to_owned(),
                false => format!("the engine stopped ({})", reply.status),
            };
            diagnostics.push(Diagnostic {
                detail: said.split_inclusive('\n').take(LAST_WORDS).collect(),
                ..self.error(summary)
            });
        }
        if let Some((run, last)) = reply.remote_run().zip(diagnostics.last_mut()) {
            last.notes
                .push(format!("the service has the run at {}", run.url));
        }
        let error = |kind| Error::from_diagnostics(kind, diagnostics);
        if self.project.is_interrupted() {
            error(ErrorKind::Interrupted)
        } else if is_locked {
            error(ErrorKind::Locked).help(format!(
                "another operation holds the lock of `{id}`. Wait for it, or pass --lock-timeout.\n\
                 If it has crashed: cargo iac exec {id} -- force-unlock <ID>"
            ))
        } else if reply.met_a_stale_plan() {
            error(ErrorKind::StalePlan).help("nothing was applied; plan again")
        } else if reply.met_a_backend_without_saved_plans() {
            error(ErrorKind::Engine).help(
                "iac applies only a plan that it has shown. Use `backend::Cloud`, or set the\n\
                 workspace's execution mode to local",
            )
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
