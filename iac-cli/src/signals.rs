//! Ctrl-C, SIGTERM and SIGHUP.

use std::sync::Arc;

use iac_engine::Interrupt;

use crate::failure::{Failure, Result};
use crate::ui::Screen;

/// The first signal stops the engines gracefully. The second is only answered, since job runners
/// send one to the process and another to its group. The third aborts them.
pub fn listen(screen: &Arc<Screen>) -> Result<Interrupt> {
    let interrupt = Interrupt::new();
    let (switch, screen, mut count) = (interrupt.clone(), Arc::clone(screen), 0);
    ctrlc::set_handler(move || {
        count += 1;
        screen.status(match count {
            1 => {
                switch.trigger();
                "Stopping: the engine finishes what it has started and saves its state."
            }
            2 => "Still stopping. One more Ctrl-C aborts the engine, and state can be lost.",
            _ => {
                switch.abort();
                "Aborting."
            }
        });
    })
    .map_err(|error| Failure::new(format!("cannot listen for Ctrl-C: {error}")))?;
    Ok(interrupt)
}
