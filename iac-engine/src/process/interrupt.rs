//! Stopping engines without losing state.

use std::collections::BTreeMap;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::watchdog::Watchdog;

/// Stops the work of the projects that were given it. Clones share one switch.
///
/// Engines of such a project run in process groups of their own, so a terminal's Ctrl-C reaches
/// them only through this. A second signal would make an engine quit without saving its state.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<Mutex<Running>>);

#[derive(Debug, Default)]
struct Running {
    triggered: bool,
    /// By process id, each with the watchdog that signals it if this process is killed.
    engines: BTreeMap<u32, Option<Arc<Watchdog>>>,
}

impl Running {
    fn signal_all(&self) {
        for (&engine, watchdog) in &self.engines {
            watchdog.iter().for_each(|watchdog| watchdog.aim_at(None));
            signal(engine);
        }
    }
}

impl Interrupt {
    /// A switch that is off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks each running engine to finish its current operations, save its state and release its
    /// lock. No other is started. Further calls do nothing.
    pub fn trigger(&self) {
        let mut running = self.running();
        if !std::mem::replace(&mut running.triggered, true) {
            running.signal_all();
        }
    }

    /// Signals the running engines again, so that they quit at once. State can be lost.
    pub fn abort(&self) {
        let mut running = self.running();
        running.triggered = true;
        running.signal_all();
    }

    /// Whether the work was asked to stop.
    pub fn is_triggered(&self) -> bool {
        self.running().triggered
    }

    /// Starts an engine unless the switch is on. One lock covers both, so no signal is missed.
    pub(crate) fn spawn(
        &self,
        command: &mut Command,
        watchdog: Option<Arc<Watchdog>>,
    ) -> Option<std::io::Result<Child>> {
        let mut running = self.running();
        let child = (!running.triggered).then(|| command.spawn())?;
        if let Ok(id) = child.as_ref().map(Child::id) {
            watchdog.iter().for_each(|it| it.aim_at(Some(id)));
            running.engines.insert(id, watchdog);
        }
        Some(child)
    }

    /// Must come before the child is waited for, after which its id may be another process's.
    pub(crate) fn forget(&self, child: &Child) {
        self.running().engines.remove(&child.id());
    }

    fn running(&self) -> MutexGuard<'_, Running> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(unix)]
pub(crate) fn shield_from_terminal(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(unix)]
fn signal(engine: u32) {
    use rustix::process::{Pid, Signal, kill_process};
    if let Some(pid) = i32::try_from(engine).ok().and_then(Pid::from_raw) {
        // This fails only if the engine has just ended.
        let _ = kill_process(pid, Signal::INT);
    }
}

// Elsewhere the console delivers Ctrl-C to the engine itself, once.
#[cfg(not(unix))]
pub(crate) fn shield_from_terminal(_: &mut Command) {}

#[cfg(not(unix))]
fn signal(_: u32) {}
