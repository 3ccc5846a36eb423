//! The logical ids of CDKTF and CDK Terrain.

const MAX_ID: usize = 255;
const MAX_READABLE: usize = 240;

/// The logical id for the ids below the stack.
pub(super) fn logical_id(ids: &[&str]) -> String {
    let ids: Vec<String> = ids
        .iter()
        .filter(|id| **id != "Default")
        .map(|id| id.replace('/', "--"))
        .collect();
    match &ids[..] {
        [] => return String::new(),
        [only] if cleaned(only).len() <= MAX_ID => return cleaned(only),
        _ => {}
    }
    let mut kept: Vec<&str> = Vec::new();
    for id in &ids {
        if kept.last().is_none_or(|last| !last.ends_with(id)) {
            kept.push(id);
        }
    }
    let parts: Vec<String> = kept
        .into_iter()
        .filter(|id| *id != "Resource")
        .map(cleaned)
        .collect();
    let mut readable = parts.join("_");
    readable.truncate(MAX_READABLE);
    let hash = format!("{:X}", md5::compute(ids.join("/")));
    format!("{readable}_{}", &hash[..8])
}

fn cleaned(id: &str) -> String {
    id.chars()
        .filter(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-'))
        .collect()
}
