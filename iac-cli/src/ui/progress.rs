//! Progress: a spinner for each running step on a terminal, and plain lines elsewhere.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use iac_engine::{Action, Event, Outcome, StackReport};
use indicatif::{ProgressBar, ProgressStyle};

use super::screen::lock;
use super::{Screen, diagnostics, paint, summary, wording};

/// The running steps by stack and address. A stack's own phase has the empty address.
pub(super) type Tasks = HashMap<(String, String), Task>;

pub(super) struct Task {
    started: Instant,
    spinner: Option<ProgressBar>,
}

impl Screen {
    pub fn follow(&self, stack: &str, event: Event<'_>) {
        let name = paint(format!("[{stack}]")).cyan();
        let line = |verb: &dyn std::fmt::Display, rest: &str| format!("{name} {verb} {rest}");
        let during = |action: Action| wording(action).during;
        match event {
            Event::Began(phase) => self.begin(stack, "", format!("{name} {phase}")),
            Event::Ended(_) => self.end_all(stack),
            Event::ResourceStarted {
                address, action, ..
            } => {
                self.begin(stack, address, line(&during(action), address));
            }
            Event::ResourcePending {
                address, action, ..
            } if !self.live => {
                let rest = format!("{} {address} {}", during(action), self.time(stack, address));
                self.status(&line(&"still", &rest));
            }
            Event::ResourceDone {
                address, action, ..
            } => {
                let wording = wording(action);
                let rest = format!("{address} {}", self.end(stack, address));
                self.status(&line(&wording.style.apply_to(wording.done), &rest));
            }
            Event::ResourceFailed {
                address, action, ..
            } => {
                let rest = format!("{} {address} {}", during(action), self.end(stack, address));
                self.status(&line(&paint("failed").red().bold(), &rest));
            }
            Event::Provisioner {
                address,
                line: output,
                ..
            } => {
                self.status(&line(&paint(format!("{address}:")).dim(), output));
            }
            Event::Warning(diagnostic) => {
                let text = diagnostic.render(true);
                if lock(&self.warned).insert(text.clone()) {
                    self.status(&format!("{text}\n"));
                }
            }
            Event::Log(text) => self.status(text),
            Event::Finished(report) => self.finish(report),
            _ => {}
        }
    }

    fn begin(&self, stack: &str, address: &str, text: String) {
        let spinner = self.live.then(|| self.spinner(&text));
        if !self.live {
            self.status(&text);
        }
        let started = Instant::now();
        let key = (stack.to_owned(), address.to_owned());
        let replaced = lock(&self.tasks).insert(key, Task { started, spinner });
        self.clear(replaced);
    }

    fn spinner(&self, text: &str) -> ProgressBar {
        let style = ProgressStyle::with_template("{spinner:.cyan} {elapsed:>3.dim} {wide_msg}");
        let spinner = self.bars.add(ProgressBar::new_spinner());
        spinner.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        spinner.set_message(match console::colors_enabled_stderr() {
            true => text.to_owned(),
            false => console::strip_ansi_codes(text).into_owned(),
        });
        spinner.enable_steady_tick(Duration::from_millis(100));
        spinner
    }

    fn time(&self, stack: &str, address: &str) -> String {
        let tasks = lock(&self.tasks);
        let task = tasks.get(&(stack.to_owned(), address.to_owned()));
        let seconds = task.map_or(0, |task| task.started.elapsed().as_secs());
        paint(format!("({seconds}s)")).dim().to_string()
    }

    /// Ends a step and returns the time that it took.
    fn end(&self, stack: &str, address: &str) -> String {
        let time = self.time(stack, address);
        let task = lock(&self.tasks).remove(&(stack.to_owned(), address.to_owned()));
        self.clear(task);
        time
    }

    fn end_all(&self, stack: &str) {
        let mut tasks = lock(&self.tasks);
        self.clear(
            tasks
                .extract_if(|(of, _), _| of == stack)
                .map(|(_, task)| task),
        );
    }

    fn clear(&self, tasks: impl IntoIterator<Item = Task>) {
        for spinner in tasks.into_iter().filter_map(|task| task.spinner) {
            spinner.finish_and_clear();
            self.bars.remove(&spinner);
        }
    }

    /// The summary says enough about a stack that waits, was declined or stopped before a change.
    fn finish(&self, report: &StackReport) {
        let is_news = match report.outcome {
            Outcome::Failed => true,
            Outcome::Interrupted => summary::was_started(report),
            _ => false,
        };
        if let Some(error) = report.error.as_ref().filter(|_| is_news) {
            self.status(&format!("\n{}", diagnostics(error)));
        }
    }
}
