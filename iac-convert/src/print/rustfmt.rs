//! Has rustfmt finish a program.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::model::Program;

impl Program {
    /// Formats the converted files as `cargo fmt` would in `folder`. One that rustfmt refuses stays as it is.
    pub fn format(&mut self, folder: &Path) -> io::Result<()> {
        for text in self.files.values_mut() {
            // A second pass can still change a chain that the first has only just made fit.
            for _ in 0..3 {
                match formatted(text, folder)? {
                    Some(new) if new != *text => *text = new,
                    _ => break,
                }
            }
        }
        Ok(())
    }
}

fn formatted(text: &str, folder: &Path) -> io::Result<Option<String>> {
    let mut command = Command::new("rustfmt");
    command.args(["--edition", "2024"]).current_dir(folder);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    // It reads all before it writes.
    child
        .stdin
        .take()
        .map_or(Ok(()), |mut input| input.write_all(text.as_bytes()))?;
    let output = child.wait_with_output()?;
    Ok(String::from_utf8(output.stdout)
        .ok()
        .filter(|it| output.status.success() && !it.is_empty()))
}
