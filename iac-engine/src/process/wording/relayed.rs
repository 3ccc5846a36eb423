//! What the engines pass on of a run in a service. It is text, even under `-json`.

use super::{WIDTH, diagnostics_of_width};
use crate::process::Reply;
use crate::process::protocol::{Message, RawDiagnostic, Resource, Step};

const STEPS: [(&str, &str, &str); 6] = [
    (": Creating...", "apply_start", "create"),
    (": Creation complete", "apply_complete", "create"),
    (": Modifying...", "apply_start", "update"),
    (": Modifications complete", "apply_complete", "update"),
    (": Destroying...", "apply_start", "delete"),
    (": Destruction complete", "apply_complete", "delete"),
];

pub(crate) struct RemoteRun<'a> {
    pub url: &'a str,
    pub host: &'a str,
    pub id: &'a str,
}

impl Reply {
    pub fn remote_run(&self) -> Option<RemoteRun<'_>> {
        let url = self.line_after("To view this run in a browser")?;
        let (host, _) = url.strip_prefix("https://")?.split_once('/')?;
        let (_, id) = url.rsplit_once("/runs/")?;
        Some(RemoteRun { url, host, id })
    }

    /// The folder that was sent, if the workspace asks for more than the stack's own.
    pub fn uploaded_folder(&self) -> Option<&str> {
        self.line_after("in order to capture the filesystem context")
    }

    pub fn met_a_connected_repository(&self) -> bool {
        self.has_error("Saved plans not allowed for workspaces with a VCS connection")
    }

    pub fn met_a_backend_without_saved_plans(&self) -> bool {
        self.has_error("Saving a generated plan is currently not supported")
    }

    /// They are drawn in boxes.
    pub fn relayed_diagnostics(&self) -> Vec<RawDiagnostic> {
        let lines = self.stdout.lines().filter(|_| self.remote_run().is_some());
        let inside = lines.filter_map(|line| match line {
            "╷" | "│" => Some(""),
            _ => line.strip_prefix("│ "),
        });
        diagnostics_of_width(&Vec::from_iter(inside).join("\n"), WIDTH - 2)
    }

    fn line_after(&self, start: &str) -> Option<&str> {
        let mut lines = self.stdout.lines().skip_while(|it| !it.starts_with(start));
        lines.nth(1).map(str::trim)
    }
}

pub(crate) fn opens_remote_apply(line: &str) -> bool {
    line.starts_with("Running apply in ")
}

/// The message that a line of such an apply stands for.
pub(crate) fn relayed_message(line: &str) -> Option<Message> {
    let message = |kind: &str, hook| Message {
        r#type: kind.to_owned(),
        hook,
        ..Message::default()
    };
    if line.starts_with("Apply complete!") || line.starts_with("Destroy complete!") {
        return Some(message("change_summary", None));
    }
    STEPS.iter().find_map(|(words, kind, action)| {
        let (address, _) = line.split_once(words)?;
        // A provisioner's output can hold the same words.
        let name = address.split('[').next().unwrap_or_default();
        let is_address =
            !name.contains([' ', ':']) && (name == address || !address.contains("): "));
        let step = Step {
            resource: Resource {
                addr: address.to_owned(),
            },
            action: (*action).to_owned(),
            output: String::new(),
        };
        is_address.then(|| message(kind, Some(step)))
    })
}
