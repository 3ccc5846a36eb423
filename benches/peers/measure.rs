//! The time and memory of a whole process.

use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use iac_test_support::run;
use nix::sys::resource::{UsageWho, getrusage};

/// The system reports one peak for all of a process's children, so each run gets a parent of its own.
pub const CHILD: &str = "--measure";

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

#[derive(Default)]
pub struct Report {
    pub missed: bool,
}

impl Report {
    pub fn cost(&self, what: &str, cost: Cost) {
        println!(
            "  {what:<50}{:>9.3} s {:>7.0} MB",
            cost.seconds, cost.megabytes
        );
    }

    pub fn at_most(&mut self, what: &str, value: f64, limit: f64) {
        self.target(what, value, value <= limit, &format!("at most {limit}"));
    }

    pub fn at_least(&mut self, what: &str, value: f64, limit: f64) {
        self.target(what, value, value >= limit, &format!("at least {limit}"));
    }

    fn target(&mut self, what: &str, value: f64, is_met: bool, target: &str) {
        println!(
            "  {what:<50}{value:>9.3}   {target}: {}",
            if is_met { "met" } else { "MISSED" }
        );
        self.missed |= !is_met;
    }
}

/// The run with the median time among `runs`. `before` is called ahead of each, and not timed.
pub fn median(runs: usize, command: &Command, mut before: impl FnMut()) -> Cost {
    let runs = (0..runs).map(|_| {
        before();
        once(command)
    });
    middle(runs.collect())
}

/// The cost with the median time.
pub fn middle(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    costs[costs.len() / 2]
}

pub fn once(command: &Command) -> Cost {
    let mut parent = Command::new(std::env::current_exe().expect("find this program"));
    parent
        .arg(CHILD)
        .arg(command.get_program())
        .args(command.get_args());
    parent.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    parent.current_dir(command.get_current_dir().expect("a command has a folder"));
    let figures = run(&mut parent).success().json();
    let figure = |position: usize| figures[position].as_f64().expect("a figure");
    Cost {
        seconds: figure(0),
        megabytes: figure(1),
    }
}

pub fn child(command: &[String]) -> ExitCode {
    let start = Instant::now();
    let status = Command::new(&command[0])
        .args(&command[1..])
        .stdout(Stdio::null())
        .status();
    let seconds = start.elapsed().as_secs_f64();
    let peak = getrusage(UsageWho::RUSAGE_CHILDREN)
        .expect("read the resource usage")
        .max_rss() as f64;
    let bytes = if cfg!(target_os = "macos") {
        peak
    } else {
        peak * 1024.0
    };
    println!("[{seconds}, {}]", bytes / 1e6);
    ExitCode::from(u8::from(!status.expect("start the command").success()))
}
