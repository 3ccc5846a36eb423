//! The handle: references to a struct's attributes, and changes to what was configured.

use proc_macro2::Span;

use super::Expansion;
use super::code::Hole;
use super::member::{Member, Names};
use crate::model::Role;

pub fn declaration(expansion: &Expansion, visibility: Hole, runtime: &str) -> String {
    let Expansion { name, handle, .. } = expansion;
    format!(
        "/// Refers to a [`{name}`] in a stack. Cheap to clone.
        {visibility} struct {handle} @({runtime}::Cursor);"
    )
}

pub fn impls(expansion: &Expansion) -> String {
    let Expansion {
        model,
        code,
        name,
        handle,
        ..
    } = expansion;
    let mut names = Names::new(expansion);
    let mut methods = String::new();
    for member in &expansion.members {
        // A nested handle is also the way to change a block, so it exists where reading does not.
        if (model.is_readable() || member.nested.is_some())
            && !member.field.options.write_only.is_present()
            && !model.is_status(member.field)
        {
            methods += &getter(member);
        }
        if !member.field.is_computed() {
            methods += &inputs(member, &mut names);
        }
    }
    if let Role::Module {
        outputs: Some(outputs),
        ..
    } = &model.role
    {
        let name = names.free("outputs".into(), Span::call_site());
        let outputs = code.hole(outputs);
        methods += &format!(
            "/// Refers to the module's outputs.
            pub fn {name}(&self) -> <{outputs} as __iac::Block>::Handle @{{ self.0.view::<{outputs}>() }}"
        );
    }
    format!(
        "impl {handle} @{{ {methods} }}
        impl __iac::Value for {handle} {{
            type Type = {name};
            type State = __iac::Given;
            #[inline]
            fn term(&self) -> __iac::Term {{ self.0.term() }}
        }}
        impl __iac::Clone for {handle} {{
            #[inline]
            fn clone(&self) -> Self {{ Self(self.0.duplicate()) }}
        }}"
    )
}

fn getter(member: &Member) -> String {
    let Member {
        field,
        name,
        index,
        expression,
        ..
    } = member;
    let method = match member.custom {
        Some(_) if !field.ty.collections.is_empty() => None,
        Some(_) if member.nested.is_some() => Some(format!(
            "pub fn {name}(&self) -> <{expression} as __iac::Block>::Handle {{
                <{expression} as __iac::Block>::__nested(&self.0, {index})
            }}"
        )),
        Some(_) => Some(format!(
            "pub fn {name}(&self) -> __iac::Ref<{expression}> {{
                self.0.reference::<{expression}>({index})
            }}"
        )),
        None => None,
    };
    let method = match method {
        Some(method) => member.at_type(method),
        None => member.at_expression(format!(
            "pub fn {name}(&self) -> __iac::Expr<{expression}> {{ self.0.get({index}) }}"
        )),
    };
    format!("{} #[inline] {method}", member.docs("Refers to"))
}

fn inputs(member: &Member, names: &mut Names) -> String {
    let Member {
        field,
        index,
        expression,
        setter,
        ..
    } = member;
    let (prefix, verb) = match member.nested {
        Some(_) => ("put_", "Replaces"),
        None => ("set_", "Sets"),
    };
    let (input, input_docs) = (
        names.around("", field, "_input"),
        member.docs("What was configured for"),
    );
    let (set, set_docs) = (names.around(prefix, field, ""), member.docs(verb));
    let parameters = member.parameters("&self");
    let store = if field.is_required() {
        "set"
    } else {
        "set_optional"
    };
    let text = format!(
        "{input_docs} #[inline]
        pub fn {input}(&self) -> __iac::Option<__iac::Expr<{expression}>> {{ self.0.input({index}) }}
        {set_docs} {setter}
        pub fn {set} {parameters} -> &Self {{ self.0.{store}({index}, value); self }}"
    );
    let mut text = member.at_expression(text);
    if !field.is_required() {
        let (reset, docs) = (names.around("reset_", field, ""), member.docs("Unsets"));
        text += &format!(
            "{docs} #[inline] #[track_caller]
            pub fn {reset}(&self) -> &Self {{ self.0.reset({index}); self }}"
        );
    }
    text
}
