//! Shells that outlive this process, to put things right if it is killed.
//!
//! Each waits on a pipe that only this process holds, and which closes however that ends.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::interrupt::shield_from_terminal;

/// An engine dies without saving its state when nobody reads its output. So this holds that open,
/// interrupts the process that the last line named, and reads on until it ends.
const ATTEND: &str = r#"trap '' INT TERM HUP
exec 3<&1 4<&2 >/dev/null 2>&1
while read -r line; do
    [ "$line" = done ] && exit
    engine=$line
done
[ -n "$engine" ] && kill -s INT "$engine"
command -p cat <&3 &
command -p cat <&4
wait"#;

const CLEAN_UP: &str = r#"trap '' INT TERM HUP
read -r line || command -p rm -rf -- "$1""#;

/// Dropping it dismisses it.
#[derive(Debug)]
pub(crate) struct Watchdog {
    shell: Child,
    lifeline: PipeWriter,
}

impl Watchdog {
    /// Lets an engine that writes to these pipes finish. There is none where there is no shell.
    pub fn for_engine(stdout: &PipeReader, stderr: &PipeReader) -> Option<Self> {
        let mut shell = shell(ATTEND);
        shell.stdout(stdout.try_clone().ok()?);
        shell.stderr(stderr.try_clone().ok()?);
        Self::start(shell).ok()
    }

    /// Removes a folder.
    pub fn for_folder(folder: &Path) -> Option<Self> {
        let mut shell = shell(CLEAN_UP);
        shell.arg(folder);
        shell.stdout(Stdio::null()).stderr(Stdio::null());
        Self::start(shell).ok()
    }

    /// Names the engine to interrupt. One that has been interrupted must not be again.
    pub fn aim_at(&self, engine: Option<u32>) {
        self.tell(&engine.map(|id| id.to_string()).unwrap_or_default());
    }

    fn start(mut shell: Command) -> io::Result<Self> {
        let (listening, lifeline) = io::pipe()?;
        let shell = shell.stdin(listening).spawn()?;
        Ok(Self { shell, lifeline })
    }

    /// This fails only if somebody has killed the shell.
    fn tell(&self, line: &str) {
        let _ = (&self.lifeline).write_all(format!("{line}\n").as_bytes());
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.tell("done");
        let _ = self.shell.wait();
    }
}

fn shell(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script, "iac-watchdog"]).env_clear();
    shield_from_terminal(&mut shell);
    shell
}
