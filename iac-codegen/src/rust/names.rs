//! Legal, distinct Rust names for anything an input may call a thing.

use std::collections::HashSet;

use super::model::key_value;

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Keywords that cannot be raw identifiers.
const PATH_KEYWORDS: &[&str] = &["self", "super", "crate"];

/// The derive knows these types by their names alone.
const RESERVED_TYPES: &[&str] = &[
    "Any", "Box", "Map", "Number", "Option", "Self", "Set", "String", "Vec",
];

/// Modules with these names would hide what generated code refers to.
const RESERVED_MODULES: &[&str] = &["bool", "iac_core"];

/// File names that mean something to rustc or cargo, or that Windows refuses.
const RESERVED_FILES: &[&str] = &["aux", "bin", "con", "lib", "main", "mod", "nul", "prn"];

/// Lower-case words, split at punctuation and at changes of case: `podIPs` gives `pod`, `ips`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_ascii_alphanumeric()) {
        let bytes = part.as_bytes();
        let lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        let mut start = 0;
        for at in 1..bytes.len() {
            let plural = bytes.get(at + 1) == Some(&b's') && !lower(at + 2);
            let ends_acronym = lower(at + 1) && !plural;
            if bytes[at].is_ascii_uppercase()
                && (!bytes[at - 1].is_ascii_uppercase() || ends_acronym)
            {
                words.push(part[start..at].to_ascii_lowercase());
                start = at;
            }
        }
        if !part.is_empty() {
            words.push(part[start..].to_ascii_lowercase());
        }
    }
    if words.is_empty() {
        words.push("unnamed".to_owned());
    }
    words
}

fn guard_digit(name: String) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{name}")
    } else {
        name
    }
}

/// `snake_case`, which may still be a keyword.
pub fn snake(name: &str) -> String {
    guard_digit(words(name).join("_"))
}

/// `PascalCase`, which may still be reserved.
pub fn pascal(name: &str) -> String {
    let capitalize = |word: &String| word[..1].to_ascii_uppercase() + &word[1..];
    guard_digit(words(name).iter().map(capitalize).collect())
}

/// Whether no generated struct may have this name.
pub(crate) fn is_reserved_type(name: &str) -> bool {
    RESERVED_TYPES.contains(&name)
}

/// The `rename` attribute, unless the derive gets from `field` to `wire` by itself.
pub fn rename(field: &str, wire: &str) -> Option<String> {
    let implied = match field.strip_suffix('_') {
        Some(keyword) if PATH_KEYWORDS.contains(&keyword) => keyword,
        _ => unraw(field),
    };
    (implied != wire).then(|| key_value("rename", wire))
}

/// An identifier without its `r#`, which is also a module's file name.
pub fn unraw(identifier: &str) -> &str {
    identifier.strip_prefix("r#").unwrap_or(identifier)
}

/// The fields of one struct, in the order given. A name that is legal as it stands is never
/// taken by one that had to be changed.
pub fn fields(wire_names: &[&str]) -> Vec<String> {
    let mut order: Vec<_> = (0..wire_names.len()).collect();
    order.sort_by_cached_key(|&at| snake(wire_names[at]) != wire_names[at]);
    let mut namespace = Namespace::default();
    let mut names = vec![String::new(); wire_names.len()];
    for at in order {
        names[at] = namespace.value(wire_names[at]);
    }
    names
}

/// What the derive adds to a struct's name, for each type that it stands for.
pub(crate) const COMPANIONS: [&str; 3] = ["", "Builder", "Handle"];

/// The names taken in one scope. A later claim to a name gets a trailing `_`.
#[derive(Debug, Default)]
pub struct Namespace {
    taken: HashSet<String>,
}

impl Namespace {
    /// Takes exactly `name`, and says whether it was free.
    pub fn reserve(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_owned())
    }

    /// A struct's name, given in `PascalCase`. Those of its builder and handle are taken with it.
    pub fn structure(&mut self, mut name: String) -> String {
        let family = |name: &str| COMPANIONS.map(|end| format!("{name}{end}"));
        while is_reserved_type(&name) || family(&name).iter().any(|n| self.taken.contains(n)) {
            name.push('_');
        }
        self.taken.extend(family(&name));
        name
    }

    /// The name of a field, function or parameter.
    pub fn value(&mut self, name: &str) -> String {
        self.lower_case(name, &[])
    }

    /// The name of an inline module.
    pub fn module(&mut self, name: &str) -> String {
        self.lower_case(name, &[RESERVED_MODULES])
    }

    /// The name of a module that has a file of its own.
    pub fn file(&mut self, name: &str) -> String {
        self.lower_case(name, &[RESERVED_MODULES, RESERVED_FILES])
    }

    fn lower_case(&mut self, name: &str, reserved: &[&[&str]]) -> String {
        let mut name = snake(name);
        while PATH_KEYWORDS.contains(&name.as_str())
            || reserved.iter().any(|list| list.contains(&name.as_str()))
            || !self.reserve(&name)
        {
            name.push('_');
        }
        if KEYWORDS.contains(&name.as_str()) {
            name.insert_str(0, "r#");
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_split_at_case_and_punctuation() {
        for (name, expected) in [
            ("podIPs", "pod_ips"),
            ("nonResourceURLs", "non_resource_urls"),
            ("HTTPGetAction", "http_get_action"),
            ("x-kubernetes.io/a", "x_kubernetes_io_a"),
            ("s3_bucket", "s3_bucket"),
            ("2fa", "_2fa"),
            ("名前", "unnamed"),
        ] {
            assert_eq!(snake(name), expected);
        }
    }

    #[test]
    fn a_legal_field_keeps_its_name() {
        let names = fields(&["a-b", "a_b", "type", "self"]);
        assert_eq!(names, ["a_b_", "a_b", "r#type", "self_"]);
        assert_eq!(rename("a_b_", "a-b").as_deref(), Some(r#"rename = "a-b""#));
        assert_eq!(rename("r#type", "type"), None);
        assert_eq!(rename("self_", "self"), None);
    }

    #[test]
    fn a_struct_keeps_clear_of_builders_and_reserved_types() {
        let mut namespace = Namespace::default();
        let names = ["image", "image_builder", "set"].map(|name| namespace.structure(pascal(name)));
        assert_eq!(names, ["Image", "ImageBuilder_", "Set_"]);
    }
}
