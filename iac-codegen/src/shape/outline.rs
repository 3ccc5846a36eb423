//! A shape as the struct that is generated for it.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Member, Presence, ShapeId, Shapes, ValueType};
use crate::outline::{Field, Struct, Type};
use crate::rust::names;

/// The path and the import of a nested struct, where those are known.
type Naming<'a> = &'a dyn Fn(ShapeId) -> Option<(String, String)>;

struct Known<'a> {
    /// Within one type, a shape has one struct.
    structs: HashMap<ShapeId, Rc<Struct>>,
    naming: Naming<'a>,
}

impl Shapes {
    pub fn outline(&self, shape: ShapeId, naming: Naming) -> Struct {
        self.outline_struct(
            shape,
            &mut Known {
                structs: HashMap::new(),
                naming,
            },
        )
    }

    fn outline_struct(&self, shape: ShapeId, known: &mut Known) -> Struct {
        let members = self.members(shape);
        let wire_names = Vec::from_iter(members.iter().map(|member| member.name.as_str()));
        let named = members.iter().zip(names::fields(&wire_names));
        Struct::of(
            named
                .map(|(member, ident)| self.outline_field(member, ident, known))
                .collect(),
        )
    }

    fn outline_field(&self, member: &Member, ident: String, known: &mut Known) -> Field {
        let collection = member.nesting.and_then(|nesting| nesting.collection);
        let ty = match self.outline_type(&member.ty, known) {
            Type::List(item) if collection == Some("set") => Type::Set(item),
            ty => ty,
        };
        Field {
            is_required: member.presence == Presence::Required,
            is_computed: member.presence == Presence::Computed,
            is_block: member.nesting.is_some(),
            is_nested: member.ty.named().is_some(),
            wrapper: collection.filter(|_| member.ty.inner().is_none()),
            is_write_only: member.write_only,
            is_deprecated: member.deprecated,
            ident,
            ..Field::new(&member.name, ty)
        }
    }

    fn outline_type(&self, ty: &ValueType, known: &mut Known) -> Type {
        match ty {
            ValueType::String => Type::String,
            ValueType::Number => Type::Number,
            ValueType::Bool => Type::Bool,
            ValueType::Any => Type::Any,
            ValueType::Untyped => Type::Untyped,
            ValueType::Option(inner) => self.outline_type(inner, known),
            ValueType::List(item) => self.outline_type(item, known).list(),
            ValueType::Set(item) => self.outline_type(item, known).set(),
            ValueType::Map(item) => self.outline_type(item, known).map(),
            ValueType::Named(shape) => {
                if !known.structs.contains_key(shape) {
                    let (path, import) = (known.naming)(*shape).unzip();
                    let outline = Rc::new(Struct {
                        path,
                        import,
                        ..self.outline_struct(*shape, known)
                    });
                    known.structs.insert(*shape, outline);
                }
                Type::Struct(known.structs[shape].clone())
            }
        }
    }
}
