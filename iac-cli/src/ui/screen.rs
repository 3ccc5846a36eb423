//! The two output streams, shared by the threads of a run.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, thread};

use iac_engine::Interrupt;
use indicatif::{MultiProgress, ProgressDrawTarget};
use serde_json::Value;

use super::paint;
use super::progress::Tasks;
use crate::failure::{Failure, Result};

/// Results go to standard output; progress, questions and errors go to standard error.
pub struct Screen {
    /// Standard output is kept for one JSON document.
    json: bool,
    /// Progress is redrawn in place.
    pub(super) live: bool,
    pub(super) bars: MultiProgress,
    pub(super) tasks: Mutex<Tasks>,
    /// The engine repeats a plan's warnings when it applies it.
    pub(super) warned: Mutex<BTreeSet<String>>,
    /// While a question is open: the lines that wait for its answer.
    held: Mutex<Option<Vec<String>>>,
    /// Keeps a plan and its question together.
    floor: Mutex<()>,
}

impl Screen {
    pub fn new(json: bool) -> Self {
        let live = io::stderr().is_terminal() && env::var("TERM").is_ok_and(|term| term != "dumb");
        Self {
            json,
            live,
            bars: MultiProgress::with_draw_target(draw_target(live)),
            tasks: Mutex::default(),
            warned: Mutex::default(),
            held: Mutex::default(),
            floor: Mutex::default(),
        }
    }

    pub fn can_ask() -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// Shows progress, a warning or an error.
    pub fn status(&self, text: &str) {
        match &mut *lock(&self.held) {
            Some(held) => held.push(text.to_owned()),
            None => self.write(&format!("{text}\n"), false),
        }
    }

    /// Shows a result that is meant for a person.
    pub fn result(&self, text: &str) {
        let _floor = lock(&self.floor);
        self.write(&format!("{text}\n"), !self.json);
    }

    /// Writes text to standard output exactly as it is.
    pub fn data(&self, text: &str) -> Result<()> {
        let mut stdout = io::stdout().lock();
        match stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
        {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::new(format!("cannot write the result: {error}")))
            }
            _ => Ok(()),
        }
    }

    pub fn json(&self, document: &Value) -> Result<()> {
        self.data(&format!("{document:#}\n"))
    }

    /// Shows `subject` and asks, while other stacks' progress waits. Only `yes` or `y` agrees.
    pub fn ask(&self, subject: &str, question: &str, interrupt: &Interrupt) -> bool {
        let _floor = lock(&self.floor);
        if interrupt.is_triggered() {
            return false;
        }
        *lock(&self.held) = Some(Vec::new());
        let _ = self.bars.clear();
        self.bars.set_draw_target(draw_target(false));
        // On standard error, which is the terminal: nobody may approve what went to a file.
        let prompt = paint(format!("{question} [yes/no] ")).bold();
        self.write(&format!("{subject}\n{prompt}"), false);
        let answer = read_line(interrupt).to_lowercase();

        let mut held = lock(&self.held);
        self.write("\n", false);
        for text in held.take().into_iter().flatten() {
            self.write(&format!("{text}\n"), false);
        }
        self.bars.set_draw_target(draw_target(self.live));
        matches!(answer.trim(), "yes" | "y")
    }

    /// A stream that has closed is no reason to abandon a running engine, so errors are dropped.
    fn write(&self, text: &str, to_stdout: bool) {
        let (colored, mut stream): (_, Box<dyn Write>) = match to_stdout {
            true => (console::colors_enabled(), Box::new(io::stdout())),
            false => (console::colors_enabled_stderr(), Box::new(io::stderr())),
        };
        let text = match colored {
            true => text.into(),
            false => console::strip_ansi_codes(text),
        };
        let _ = self.bars.suspend(|| stream.write_all(text.as_bytes()));
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw_target(live: bool) -> ProgressDrawTarget {
    match live {
        true => ProgressDrawTarget::stderr(),
        false => ProgressDrawTarget::hidden(),
    }
}

/// Reads on another thread, since a signal does not end a blocked read.
fn read_line(interrupt: &Interrupt) -> String {
    let (sender, answer) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().lines().next()));
    loop {
        match answer.recv_timeout(Duration::from_millis(50)) {
            Ok(Some(Ok(line))) => return line,
            Err(RecvTimeoutError::Timeout) if !interrupt.is_triggered() => {}
            _ => return String::new(),
        }
    }
}
