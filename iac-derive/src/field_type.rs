//! Takes a field's type apart: `Option`, then collections, then one innermost type.

use syn::{GenericArgument, Ident, PathArguments, Type};

pub struct FieldType {
    pub optional: bool,
    /// Outermost first.
    pub collections: Vec<Collection>,
    pub leaf: Leaf,
    /// It has one of `std`'s maps or sets, which do not take every type as a key.
    pub has_keys: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Collection {
    List,
    Set,
    Map,
}

pub enum Leaf {
    String,
    Bool,
    Number,
    Any,
    /// A derived struct or enum, or an alias. Only the compiler can tell.
    Other(Box<Type>),
}

const NUMBERS: &[&str] = &[
    "Number", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128",
    "usize", "f32", "f64",
];

const SUPPORTED: &str = "use `String`, `bool`, a number, `Any`, a derived struct or enum, \
                         or an `Option`, `Vec`, `Set`, `Map` or `Box` of those";

impl FieldType {
    /// `owner` stands in for `Self`, which means something else inside a builder's methods.
    pub fn new(mut ty: &Type, owner: &Ident) -> syn::Result<Self> {
        let (mut optional, mut has_keys) = (false, false);
        let mut collections = Vec::new();
        let leaf = loop {
            let segment = match ty {
                Type::Group(syn::TypeGroup { elem, .. })
                | Type::Paren(syn::TypeParen { elem, .. }) => {
                    ty = elem;
                    continue;
                }
                Type::Path(path) => path.path.segments.last(),
                _ => None,
            };
            let Some(segment) = segment else {
                return Err(unsupported(ty));
            };
            let name = segment.ident.to_string();
            has_keys |= matches!(
                name.as_str(),
                "BTreeMap" | "BTreeSet" | "HashMap" | "HashSet"
            );
            ty = match (name.as_str(), type_arguments(&segment.arguments).as_slice()) {
                ("String", []) => break Leaf::String,
                ("bool", []) => break Leaf::Bool,
                ("Any", []) => break Leaf::Any,
                ("Self", []) => break Leaf::Other(syn::parse_quote!(#owner)),
                (name, []) if NUMBERS.contains(&name) => break Leaf::Number,
                ("Box", [inner]) => inner,
                ("Option", [inner]) => {
                    optional |= collections.is_empty();
                    inner
                }
                ("Vec", [item]) => {
                    collections.push(Collection::List);
                    item
                }
                ("Set" | "BTreeSet" | "HashSet", [item, ..]) => {
                    collections.push(Collection::Set);
                    item
                }
                ("Map", [value]) | ("BTreeMap" | "HashMap", [_, value, ..]) => {
                    collections.push(Collection::Map);
                    value
                }
                ("Expr", [_]) => {
                    return Err(syn::Error::new_spanned(
                        ty,
                        "a field holds a plain type; write that, and pass the `Expr` to its setter",
                    ));
                }
                (name, _) if is_standard(ty, name) => return Err(unsupported(ty)),
                _ => break Leaf::Other(Box::new(ty.clone())),
            };
        };
        Ok(Self {
            optional,
            collections,
            leaf,
            has_keys,
        })
    }

    /// A list or set of the leaf, and nothing deeper.
    pub fn is_sequence(&self) -> bool {
        matches!(self.collections[..], [Collection::List | Collection::Set])
    }
}

fn type_arguments(arguments: &PathArguments) -> Vec<&Type> {
    let PathArguments::AngleBracketed(arguments) = arguments else {
        return Vec::new();
    };
    let types = arguments.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.collect()
}

/// The compiler would refuse these too, but once for each generated item.
fn is_standard(ty: &Type, name: &str) -> bool {
    const WELL_KNOWN: &[&str] = &[
        "char",
        "str",
        "PathBuf",
        "OsString",
        "IpAddr",
        "Ipv4Addr",
        "Ipv6Addr",
        "SystemTime",
    ];
    const GENERIC: &[&str] = &[
        "Rc",
        "Arc",
        "Cow",
        "VecDeque",
        "LinkedList",
        "Range",
        "RangeInclusive",
        "Result",
    ];
    let Type::Path(syn::TypePath { path, .. }) = ty else {
        return false;
    };
    let is_generic = path
        .segments
        .last()
        .is_some_and(|last| !last.arguments.is_none());
    let is_in_std = path.segments.len() > 1 && path.segments[0].ident == "std";
    is_in_std || if is_generic { GENERIC } else { WELL_KNOWN }.contains(&name)
}

fn unsupported(ty: &Type) -> syn::Error {
    syn::Error::new_spanned(ty, format!("unsupported field type; {SUPPORTED}"))
}
