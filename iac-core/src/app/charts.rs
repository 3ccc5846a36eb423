//! A Helm chart in the project becomes an asset. Helm would look for it from the stack's folder,
//! and would plan no change after an edit, since it compares only the chart's path and version.

use std::path::Path;
use std::sync::Arc;

use crate::asset::Asset;
use crate::model::settings;
use crate::model::store::{Record, Records, Store, What};
use crate::model::term::{Form, Key, Term};

const CHART: &str = "chart";

/// Whether [`attach`] may have work to do.
pub(super) fn may_need_assets(records: &Records) -> bool {
    records.elements.iter().any(is_helm)
}

/// Types that users generated keep the engine's meaning of a path.
fn is_helm(record: &Record) -> bool {
    let name = record.resource().map(|info| info.name);
    matches!(name, Some("helm_release" | "helm_template")) && record.schema().is_bundled
}

/// Points each local chart at a copy whose path changes with its content.
pub(super) fn attach(store: &Arc<Store>) {
    let mut records = store.lock();
    for index in 0..records.elements.len() {
        let Some(asset) = local_chart(&records, index) else {
            continue;
        };
        let copy = store.reference(records.elements.len());
        let release = &mut records.elements[index];
        let at = release.argument_line(CHART);
        if let Form::Struct(body) = release.value.form()
            && let Some(field) = body.schema.index_of(CHART)
        {
            let mut body = (**body).clone();
            let path = copy.attribute(Key::Name("path".into()));
            body.set(field, Some(path), Some(at));
            release.value = Term::structure(body);
        }
        let copy = Record {
            id: format!("{}_local_chart", release.id).into(),
            scope: release.scope,
            at,
            what: What::Asset(Arc::new(asset)),
            value: Term::null(),
            repeat: None,
            meta: None,
            retired: false,
        };
        records.elements.push(copy);
    }
}

fn local_chart(records: &Records, index: usize) -> Option<Asset> {
    let record = &records.elements[index];
    let Form::Struct(body) = record.value.form() else {
        return None;
    };
    if record.retired
        || !is_helm(record)
        || records.stacks[records.stack_of(index)].is_verbatim
        || body.named("repository").is_some_and(|it| !it.is_null())
    {
        return None;
    }
    let chart = body.named(CHART)?.as_text()?;
    let found = settings::root(records, record.at).ok()?.join(chart);
    // Without a dot, `a/b` may also be the chart `b` of the repository `a`.
    let is_local = chart.starts_with('.') || found.is_file() || is_chart(&found);
    is_local.then(|| match found.is_file() {
        true => Asset::file(chart),
        false => Asset::directory(chart),
    })
}

fn is_chart(folder: &Path) -> bool {
    folder.join("Chart.yaml").is_file()
}
