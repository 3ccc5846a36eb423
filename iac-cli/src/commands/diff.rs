//! `diff`: the configuration beside a git revision's.

use serde_json::json;

use crate::args::Diff;
use crate::failure::Result;
use crate::revision::Revision;
use crate::synthesis;
use crate::ui::{self, Screen};

pub fn diff(args: &Diff, screen: &Screen) -> Result<u8> {
    let revision = Revision::synthesize(&args.revision, &args.build, screen)?;
    let stacks = revision.diff(&synthesis::synthesize(&args.build, screen)?)?;
    screen.result(&ui::diff::render(&stacks, &format!("`{}`", args.revision)));
    if args.json {
        screen.json(&json!({ "success": true, "stacks": stacks }))?;
    }
    Ok(if args.detailed_exitcode && !stacks.is_empty() {
        2
    } else {
        0
    })
}
