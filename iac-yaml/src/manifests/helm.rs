//! Refuses Helm templates that happen to be valid YAML. The parser refuses the others.

use std::path::Path;

use super::Object;
use crate::value::Value;
use crate::{Place, Result};

const REMEDY: &str = "its objects depend on values, so render it with `helm template` first";
/// What only Helm has after a `{{`. Alerts and dashboards have Go templates of their own.
const MARKS: [&str; 4] = [".Values.", ".Release.", ".Chart.", "include \""];

/// Refuses a chart's own file, and what is in its `templates`.
pub fn refuse_chart(path: &Path, place: &Place) -> Result<()> {
    let templates = path.ancestors().filter(|it| it.ends_with("templates"));
    let own = path.ends_with("Chart.yaml").then_some(path);
    let mut charts = templates.chain(own).filter_map(Path::parent);
    match charts.any(|folder| folder.join("Chart.yaml").is_file()) {
        true => Err(place.error(format!("this belongs to a Helm chart; {REMEDY}"))),
        false => Ok(()),
    }
}

pub fn refuse_template(object: &Object) -> Result<()> {
    match templated_line(&object.body) {
        Some(line) => Err(object
            .place
            .on_line(line)
            .error(format!("this is a Helm template; {REMEDY}"))),
        None => Ok(()),
    }
}

/// Text of several lines is passed over: it is mostly a file for some other program.
fn templated_line(value: &Value) -> Option<usize> {
    let Some(text) = value.as_text() else {
        return value.children().find_map(templated_line);
    };
    let mut actions = text
        .split("{{")
        .skip(1)
        .map(|it| it.trim_start_matches(['-', ' ', '$']));
    let is_helms = actions.any(|action| MARKS.iter().any(|mark| action.starts_with(mark)));
    (is_helms && !text.contains('\n')).then_some(value.line)
}
