//! The builder: one type parameter for each required field, and none for the others.

use proc_macro2::Span;

use super::Expansion;
use super::code::Hole;
use super::member::{Member, Names};
use crate::model::{Field, Role};

const GIVEN: &str = "__iac::Given";

pub fn declaration(expansion: &Expansion, visibility: Hole, runtime: &str) -> String {
    let Expansion { name, builder, .. } = expansion;
    if is_bare(expansion) {
        return format!(
            "/// Configures a [`{name}`], which has nothing to set.
            {visibility} type {builder} = {runtime}::Bare<{name}>;"
        );
    }
    let defaults = each_required(expansion, |state, _| format!("{state} = {runtime}::Given,"));
    let states = states(expansion);
    format!(
        "/// Configures a [`{name}`]. Without parameters, this names a finished builder.
        #[must_use = \"a builder does nothing until it is added to a scope or put into a field\"]
        {visibility} struct {builder}<{defaults}> @({runtime}::Draft<({states})>);"
    )
}

/// Whether the builder would have no method, as for a sixth of AWS. One type then serves.
fn is_bare(Expansion { model, .. }: &Expansion) -> bool {
    model.fields.iter().all(Field::is_computed) && !matches!(model.role, Role::Backend { .. })
}

/// The builder with no field set.
pub fn empty_type(expansion: &Expansion) -> String {
    let missing = each_required(expansion, |_, _| "__iac::Missing,".to_owned());
    format!("{}<{missing}>", expansion.builder)
}

pub fn impls(expansion: &Expansion) -> String {
    let Expansion { name, builder, .. } = expansion;
    let (states, empty) = (states(expansion), empty_type(expansion));
    let start = |value: &str| {
        format!(
            "impl {name} {{
                /// Starts a builder with no field set.
                #[inline]
                pub fn builder() -> {empty} {{ {value} }}
            }}"
        )
    };
    if is_bare(expansion) {
        return start("__iac::bare()");
    }
    let start = start(&format!("{builder}(__iac::Draft::new::<Self>())"));
    let methods = methods(expansion);
    let (state, completeness) = if states.is_empty() {
        (GIVEN, String::new())
    } else {
        ("Self", completeness(expansion, &states))
    };
    format!(
        "{start}
        impl<{states}> {builder}<{states}> @{{ {methods} }}
        impl<{states}> __iac::Value for {builder}<{states}> {{
            type Type = {name};
            type State = {state};
            #[inline]
            fn term(&self) -> __iac::Term {{ self.0.term() }}
        }}
        impl<{states}> __iac::Clone for {builder}<{states}> {{
            #[inline]
            fn clone(&self) -> Self {{ Self(self.0.duplicate()) }}
        }}
        {completeness}"
    )
}

/// Joins what `write` makes of each required field and its type parameter.
fn each_required(expansion: &Expansion, write: impl Fn(&str, &Member) -> String) -> String {
    let members = expansion.members.iter();
    members
        .filter(|member| member.field.is_required())
        .enumerate()
        .map(|(position, member)| write(&format!("__S{position}"), member))
        .collect()
}

fn states(expansion: &Expansion) -> String {
    each_required(expansion, |state, _| format!("{state},"))
}

/// A trait for each required field, so that the compiler's message can name the field.
fn completeness(expansion: &Expansion, states: &str) -> String {
    let Expansion { name, builder, .. } = expansion;
    // Several fields may share a nested struct, whose name is then not the one that the user wrote.
    let owner = match expansion.model.role {
        Role::Block => "the nested builder here".to_owned(),
        _ => format!("this `{name}` builder"),
    };
    let traits = each_required(expansion, |_, Member { field, ident, .. }| {
        let stem = &field.stem;
        format!(
            "#[diagnostic::on_unimplemented(
                message = \"required argument `{stem}` is not set\",
                label = \"call `.{ident}(..)` on {owner}\"
            )]
            pub trait __{stem}_is_set {{}}
            impl __{stem}_is_set for {GIVEN} {{}}"
        )
    });
    let bounds = each_required(expansion, |state, member| {
        format!("{state}: __{}_is_set,", member.field.stem)
    });
    format!("{traits} impl<{bounds}> __iac::Complete for {builder}<{states}> {{}}")
}

fn methods(expansion: &Expansion) -> String {
    let mut names = Names::new(expansion);
    let mut text = String::new();
    for member in &expansion.members {
        if !member.field.is_computed() {
            text += &setters(expansion, member, &mut names);
        }
    }
    if let Role::Backend { .. } = expansion.model.role {
        text += &backend_options(&mut names);
    }
    text
}

fn setters(expansion: &Expansion, member: &Member, names: &mut Names) -> String {
    let Member {
        field,
        name,
        index,
        setter,
        ..
    } = member;
    let builder = &expansion.builder;
    let returned = if field.is_required() {
        let next = each_required(expansion, |state, other| {
            format!("{},", if other.index == *index { GIVEN } else { state })
        });
        format!("{builder}<{next}>")
    } else {
        "Self".to_owned()
    };
    let by_value = |name: Hole, verb: &str| {
        let (receiver, body) = if field.is_required() {
            ("self", format!("{builder}(self.0.set({index}, value))"))
        } else {
            (
                "mut self",
                format!("self.0.set_optional({index}, value); self"),
            )
        };
        let (docs, parameters) = (member.docs(verb), member.parameters(receiver));
        let method = format!("pub fn {name} {parameters} -> {returned} {{ {body} }}");
        format!("{docs} {setter} {}", member.at_expression(method))
    };
    let Some(nested) = member.nested else {
        return by_value(*name, "Sets");
    };
    let by_closure = |verb: &str, store: &str| {
        let docs = member.docs(verb);
        let method = format!(
            "pub fn {name}<__V: __iac::Built<{nested}>>(
                self, build: impl __iac::FnOnce(<{nested} as __iac::Block>::Builder) -> __V,
            ) -> {returned} {{ {builder}(<{nested} as __iac::Block>::{store}(self.0, {index}, build)) }}"
        );
        format!("{docs} {setter} {}", member.at_type(method))
    };
    let own = match field.ty.collections[..] {
        [] => by_closure("Builds", "__build"),
        _ if field.ty.is_sequence() => by_closure("Appends an item to", "__append"),
        // A map or a nested collection has no single item to build.
        _ => by_value(*name, "Sets"),
    };
    own + &by_value(names.around("put_", field, ""), "Replaces")
}

fn backend_options(names: &mut Names) -> String {
    let option = names.free("option".into(), Span::call_site());
    let secret_option = names.free("secret_option".into(), Span::call_site());
    format!(
        "/// Sets an option that this type has no field for. Stacks that read this state get it too.
        #[track_caller]
        pub fn {option}(self, name: &__iac::Str, value: impl __iac::IntoExpr<__iac::Any>) -> Self {{
            Self(self.0.extra(name, value, false))
        }}
        /// Sets a credential that this type has no field for. It is never copied to another stack.
        #[track_caller]
        pub fn {secret_option}(self, name: &__iac::Str, value: impl __iac::IntoExpr<__iac::Any>) -> Self {{
            Self(self.0.extra(name, value, true))
        }}"
    )
}
