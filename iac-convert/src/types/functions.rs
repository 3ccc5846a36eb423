//! The types that the engine converts the arguments of its functions to.

use super::Type;

/// The functions that iac has with just these types: the names, the parameters and the result.
const FIXED: &[(&str, &str, &str)] = &[
    ("plantimestamp timestamp uuid", "", "string"),
    (
        "abspath base64decode base64encode base64gunzip base64gzip base64sha256 base64sha512 basename chomp \
         cidrnetmask dirname file filebase64 filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 \
         filesha512 lower md5 pathexpand sha1 sha256 sha512 strrev title trimspace upper urldecode urlencode",
        "string",
        "string",
    ),
    (
        "formatdate rsadecrypt textdecodebase64 textencodebase64 timeadd trim trimprefix trimsuffix uuidv5",
        "string string",
        "string",
    ),
    (
        "cidrcontains endswith startswith strcontains",
        "string string",
        "bool",
    ),
    ("abs ceil floor signum", "number", "number"),
    ("log pow", "number number", "number"),
    ("jsondecode yamldecode", "string", "any"),
    ("compact sort", "list:string", "list:string"),
    ("alltrue anytrue", "list:bool", "bool"),
    ("bcrypt cidrhost", "string number", "string"),
    ("cidrsubnet substr", "string number number", "string"),
    ("csvdecode", "string", "list:map:string"),
    ("fileexists", "string", "bool"),
    ("fileset", "string string", "set:string"),
    ("indent", "number string", "string"),
    ("join", "string list:string", "string"),
    ("regex", "string string", "any"),
    ("regexall", "string string", "list:any"),
    ("replace", "string string string", "string"),
    ("split", "string string", "list:string"),
    ("timecmp", "string string", "number"),
    ("transpose", "map:list:string", "map:list:string"),
];

/// The parameters of the others. The last type stands for all further arguments.
const GENERIC: &[(&str, &str)] = &[
    ("max min range", "number"),
    ("cidrsubnets", "string number"),
    ("format formatlist templatefile", "string any"),
    ("element slice parseint", "any number"),
    ("lookup", "any string any"),
    ("distinct", "list:any"),
    ("chunklist", "list:any number"),
    ("zipmap", "list:string any"),
    ("setintersection setsubtract setunion", "set:any"),
];

/// A type as the tables here spell it, such as `list:string`.
pub fn spelt(text: &str) -> Type {
    match text.split_once(':').unwrap_or((text, "")) {
        ("string", _) => Type::String,
        ("number", _) => Type::Number,
        ("bool", _) => Type::Bool,
        ("untyped", _) => Type::Untyped,
        ("list", item) => spelt(item).list(),
        ("set", item) => spelt(item).set(),
        ("map", item) => spelt(item).map(),
        _ => Type::Any,
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// The number of parameters and the result of a function whose types are fixed.
pub fn fixed(name: &str) -> Option<(usize, Type)> {
    let (_, parameters, result) = FIXED.iter().find(|row| is_among(name, row.0))?;
    Some((parameters.split_whitespace().count(), spelt(result)))
}

/// What the engine converts an argument to before the function sees it.
pub fn parameter(name: &str, position: usize) -> Type {
    let rows = FIXED
        .iter()
        .map(|row| (row.0, row.1))
        .chain(GENERIC.iter().copied());
    let row = rows.into_iter().find(|row| is_among(name, row.0));
    row.and_then(|row| row.1.split_whitespace().take(position + 1).last())
        .map_or(Type::Any, spelt)
}

/// Whether the first argument of a function is a path to read.
pub fn reads_files(name: &str) -> bool {
    name.starts_with("file") || name == "templatefile"
}
