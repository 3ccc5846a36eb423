//! A block's arguments and nested blocks as calls on its builder.

use iac_codegen::outline::unraw;

use super::translator::{Override, Translator};
use crate::Result;
use crate::model::{Bracket, Code};
use crate::read::{Content, Entry, Expr, Head};
use crate::types::constraint::singular;
use crate::types::relations::is_unknown;
use crate::types::{Field, Struct, Type, arguments};

fn it() -> Code {
    Code::atom("it")
}

fn closure(body: Code) -> Code {
    Code::closure(&["it"], body)
}

impl Translator<'_> {
    /// `path` leads to this block from its element, if an override can reach it.
    pub fn fill(
        &mut self,
        mut builder: Code,
        entries: &[Entry],
        structure: &Struct,
        path: Option<&str>,
    ) -> Result<Code> {
        let mut required = structure.fields.iter().filter(|it| it.is_required);
        if let Some(missing) =
            required.find(|field| entries.iter().all(|it| it.kind() != field.name))
        {
            return Err(self
                .place
                .error(format!("the required `{}` is not set", missing.name)));
        }
        let outer = self.place.clone();
        for (position, entry) in entries.iter().enumerate() {
            self.place = entry.place.clone();
            let earlier = || {
                entries[..position]
                    .iter()
                    .filter(|it| it.kind() == entry.kind())
                    .count()
            };
            let field = structure.field(entry.kind()).filter(|it| !it.is_computed);
            self.deprecated.extend(
                field
                    .is_some_and(|it| it.is_deprecated)
                    .then_some(self.current),
            );
            let inner = field.filter(|it| it.is_nested).and_then(closure_struct);
            builder = match (&entry.content, field, inner) {
                (Content::Value(value), Some(field), _) if !field.is_block => {
                    self.argument(|it| it.set(builder, field, value, &entry.comments))?
                }
                (Content::Block(_), Some(field), Some(inner))
                    if entry.labels.len() == usize::from(entry.is_dynamic()) =>
                {
                    let same = || entries.iter().filter(|it| it.kind() == entry.kind());
                    let is_single = matches!(field.ty, Type::Struct(_));
                    let made = match is_single && same().count() > 1 {
                        true if earlier() > 0 => continue,
                        true => self
                            .alternatives(&same().collect::<Vec<_>>(), inner)?
                            .method("blocks", []),
                        false if entry.is_dynamic() => {
                            match self.dynamic(entry, inner, it(), field.is_block)? {
                                (collection, true) => collection.method("blocks", []),
                                (one, false) => one,
                            }
                        }
                        false => {
                            let path =
                                path.filter(|_| field.is_block && !same().any(Entry::is_dynamic));
                            let path =
                                path.map(|path| format!("{path}{}[{}].", entry.name, earlier()));
                            self.block(entry, inner, it(), path.as_deref())?
                        }
                    };
                    builder
                        .method(&field.ident, [closure(made)])
                        .explained(&entry.comments)
                }
                _ => {
                    self.override_with(entry, path.map(str::to_owned), earlier())?;
                    builder
                }
            };
        }
        self.place = outer;
        Ok(builder)
    }

    /// Sets what no field takes.
    pub fn override_with(
        &mut self,
        entry: &Entry,
        path: Option<String>,
        position: usize,
    ) -> Result<()> {
        let refusal = || {
            entry.place.error(format!(
                "iac has no field for `{}`, and an override cannot set it here",
                entry.kind()
            ))
        };
        let path = [
            path.ok_or_else(refusal)?,
            [vec![entry.name.clone()], entry.labels.clone()]
                .concat()
                .join("."),
        ]
        .concat();
        match &entry.content {
            Content::Value(value) | Content::Json(value) => {
                self.overrides.push(Override {
                    path,
                    value: value.clone(),
                    comments: entry.comments.clone(),
                });
            }
            Content::Block(_) if entry.is_dynamic() => return Err(refusal()),
            // Only of the language's own blocks is it known that `{}` makes one.
            Content::Block(body) if body.is_empty() && entry.name == "terraform" => {
                let value = Expr::new(Head::Object, Vec::new(), entry.place.line);
                self.overrides.push(Override {
                    path,
                    value,
                    comments: Vec::new(),
                });
            }
            Content::Block(body) if body.is_empty() => return Err(refusal()),
            Content::Block(body) => {
                for (at, inner) in body.iter().enumerate() {
                    let earlier = body[..at].iter().filter(|it| it.name == inner.name).count();
                    self.override_with(inner, Some(format!("{path}[{position}].")), earlier)?;
                }
            }
        }
        Ok(())
    }

    fn set(
        &mut self,
        mut builder: Code,
        field: &Field,
        value: &Expr,
        comments: &[crate::model::Comment],
    ) -> Result<Code> {
        let inner = closure_struct(field).filter(|_| field.is_nested);
        let objects = match (&field.ty, &value.head) {
            (Type::List(_) | Type::Set(_), Head::List) => &value.parts[..],
            (Type::Struct(_), _) => std::slice::from_ref(value),
            _ => &[],
        };
        let arguments = inner.and_then(|inner| {
            objects
                .iter()
                .map(|it| self.as_arguments(it, inner))
                .collect::<Option<Vec<_>>>()
        });
        if let Some((inner, arguments)) = inner.zip(arguments).filter(|_| !objects.is_empty()) {
            for (position, (entries, object)) in arguments.iter().zip(objects).enumerate() {
                let made = closure(self.fill(it(), entries, inner, None)?);
                builder = builder
                    .method(&field.ident, [made])
                    .explained(if position == 0 { comments } else { &[] })
                    .explained(&object.comments);
            }
            return Ok(builder);
        }
        let code = match (&value.head, &field.ty) {
            (Head::Null, _) if field.is_required => {
                self.raw("null", Vec::new(), value, "a required argument is null")
                    .code
            }
            (_, ty) if is_unknown(ty) => self.document(value)?,
            (_, ty) => self.converting(value, ty)?.code,
        };
        let method = if inner.is_some() {
            format!("put_{}", stem(&field.ident))
        } else {
            field.ident.clone()
        };
        Ok(builder.method(method, [code]).explained(comments))
    }

    fn block(
        &mut self,
        block: &Entry,
        structure: &Struct,
        builder: Code,
        path: Option<&str>,
    ) -> Result<Code> {
        self.fill(builder, &arguments(block.body(), ""), structure, path)
    }

    /// Several blocks, of which the provider takes at most one.
    fn alternatives(&mut self, blocks: &[&Entry], structure: &Struct) -> Result<Code> {
        let mut lists = Vec::new();
        for (position, block) in blocks.iter().enumerate() {
            let builder = if position + 1 == blocks.len() {
                it()
            } else {
                it().method("clone", [])
            };
            let list = match block.is_dynamic() {
                true => self.dynamic(block, structure, builder, false)?.0,
                false => Code::Group(
                    Bracket::List,
                    vec![self.block(block, structure, builder, None)?],
                ),
            };
            lists.push(list.commented(if position == 0 { &[] } else { &block.comments }));
        }
        Ok(Code::call(
            "func::concat",
            [Code::Group(Bracket::Tuple, lists)],
        ))
    }

    /// The code, and whether it is a collection. Unless it `may_be_short`, it is a list that one `for` makes.
    fn dynamic(
        &mut self,
        block: &Entry,
        structure: &Struct,
        builder: Code,
        may_be_short: bool,
    ) -> Result<(Code, bool)> {
        let (collection, iterator) = (block.need("for_each")?, block.iterator());
        let content = block
            .all("content")
            .next()
            .ok_or_else(|| block.place.error("a dynamic block needs `content`"))?;
        if let Some(other) = block
            .body()
            .iter()
            .find(|it| !matches!(&*it.name, "for_each" | "iterator" | "content"))
        {
            return Err(other.place.error(format!(
                "iac has no `{}` for this dynamic block",
                other.name
            )));
        }
        let (key, item) = (format!("{iterator}.key"), format!("{iterator}.value"));
        let mut entries = arguments(content.body(), "");
        if let Some(first) = entries.first_mut() {
            first.comments.splice(
                ..0,
                content
                    .comments
                    .iter()
                    .chain(block.all("for_each").flat_map(|it| &it.comments))
                    .cloned(),
            );
        }
        let reads = |name: &str| {
            entries.iter().any(|it| {
                it.expressions()
                    .any(|it| it.dotted().as_deref() == Some(name))
            })
        };
        let is_simple = |only: &Expr| {
            only.is_constant() || (only.path().is_some() && only.descendants().count() < 12)
        };

        if let Some((condition, only)) = collection
            .as_one_or_none()
            .filter(|(_, only)| may_be_short && is_simple(only) && !reads(&key))
        {
            let condition = self.argument(|it| it.test(condition))?;
            let outer = self.bound.len();
            if reads(&item) {
                let only = self.value(only)?;
                self.bind(&item, only);
            }
            let made = self.fill(builder, &entries, structure, None);
            self.bound.truncate(outer);
            return Ok((condition.expr().method("then", [made?]), false));
        }
        let (over, key_type, item_type) = self.argument(|it| it.iterable(collection))?;
        let item_name = singular(&iterator);
        let parameters = [(&*key, "key", key_type), (&*item, &*item_name, item_type)];
        let (names, made) = self.with(&parameters, |it| {
            it.fill(builder, &entries, structure, None)
        });
        let (method, skipped) = match (&over.ty, &*names[0]) {
            (Type::Map(_), _) if may_be_short => ("map", 0),
            (Type::List(_) | Type::Set(_) | Type::Any | Type::Untyped, "_") => ("map", 1),
            (Type::List(_), _) => ("map_indexed", 0),
            _ => ("to_list", 0),
        };
        let over = if method == "to_list" {
            over.expr().method("entries", [])
        } else {
            over.expr()
        };
        let each = Code::Closure(names[skipped..].join(", "), made?.into());
        Ok((over.method(method, [each]), true))
    }
}

/// The struct that the closure of a nested field builds.
fn closure_struct(field: &Field) -> Option<&Struct> {
    match &field.ty {
        Type::Struct(inner) => Some(inner),
        Type::List(item) | Type::Set(item) => match &**item {
            Type::Struct(inner) => Some(inner),
            _ => None,
        },
        _ => None,
    }
}

/// A field's name without what a keyword needs.
fn stem(ident: &str) -> &str {
    match ident {
        "self_" | "crate_" | "super_" => ident.trim_end_matches('_'),
        _ => unraw(ident),
    }
}
