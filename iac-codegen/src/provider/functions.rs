//! A provider's functions.

use std::collections::BTreeMap;

use super::identity::Identity;
use super::lower::Lowering;
use super::schema;
use crate::Result;
use crate::rust::doc;
use crate::rust::model::{Function, Item, Type};
use crate::rust::names::{self, Namespace};
use crate::shape::{Layout, Root, ValueType};

struct Signature {
    parameters: Vec<(String, ValueType)>,
    variadic: bool,
    returns: ValueType,
}

/// The functions, then the structs that they take and return.
pub(super) fn items(
    identity: &Identity,
    functions: &BTreeMap<String, schema::Function>,
    mut lowering: Lowering,
) -> Result<Vec<Item>> {
    let mut signatures = Vec::new();
    for (name, function) in functions {
        signatures.push(signature(function, &mut lowering).map_err(|error| error.at(name))?);
    }

    let mut layout = Layout::new(&lowering.shapes);
    let mut namespace = Namespace::default();
    let mut items = Vec::new();
    for ((name, function), signature) in functions.iter().zip(signatures) {
        let rust_name = namespace.value(name);
        let mut named = |ty: &ValueType, name: &str, role: &str| {
            ty.with_name(|&shape| {
                layout.root(Root {
                    shape,
                    name: names::pascal(name),
                    doc: format!("What {} {role}.", doc::code(&rust_name)),
                    derive: "Block",
                    attributes: Vec::new(),
                    module: Some(name.to_owned()),
                })
            })
        };
        let returns = named(&signature.returns, name, "returns");
        let parameters: Vec<_> = signature
            .parameters
            .into_iter()
            .map(|(parameter, ty)| {
                let ty = named(&ty, &format!("{name}_{parameter}"), "takes");
                (parameter, ty)
            })
            .collect();
        let call = doc::code(&format!("provider::{}::{name}", identity.name));
        items.push(Item::Function(Function {
            name: rust_name,
            doc: doc::paragraphs(&[
                &format!("Calls {call}."),
                &doc::escape(lowering.description(&function.description)),
                &identity.link(&format!("/functions/{name}")),
            ]),
            chain: chain(identity, name, &parameters, signature.variadic, &returns),
            parameters,
            returns,
        }));
    }
    items.extend(layout.finish());
    items.extend((!items.is_empty()).then_some(Item::HiddenGlob {
        module: "iac_core::func",
        why: "A glob import of the provider may put this module in the place of the prelude's.",
    }));
    Ok(items)
}

fn signature(function: &schema::Function, lowering: &mut Lowering) -> Result<Signature> {
    let mut namespace = Namespace::default();
    let mut parameters = Vec::new();
    for parameter in &function.parameters {
        let ty = lowering.value_type(&parameter.r#type, false)?;
        parameters.push((namespace.value(&parameter.name), ty));
    }
    if let Some(parameter) = &function.variadic_parameter {
        let ty = lowering.value_type(&parameter.r#type, false)?;
        parameters.push((namespace.value(&parameter.name), ty.list()));
    }
    Ok(Signature {
        parameters,
        variadic: function.variadic_parameter.is_some(),
        returns: lowering.value_type(&function.return_type, true)?,
    })
}

fn chain(
    identity: &Identity,
    name: &str,
    parameters: &[(String, Type)],
    variadic: bool,
    returns: &Type,
) -> Vec<String> {
    let provider = identity.struct_name();
    let mut chain = vec![format!(
        "iac_core::ProviderCall::new::<super::{provider}>({name:?})"
    )];
    for (at, (parameter, ty)) in parameters.iter().enumerate() {
        chain.push(match ty.inner() {
            Some(item) if variadic && at + 1 == parameters.len() => {
                format!("spread::<{item}>({parameter})")
            }
            _ => format!("arg::<{ty}>({parameter})"),
        });
    }
    chain.push(format!("returns::<{returns}>()"));
    chain
}
