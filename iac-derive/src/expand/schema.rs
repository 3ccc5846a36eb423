//! The struct itself: its schema, its use as a literal, and reading it back.

use syn::LitStr;

use super::code::spelt;
use super::{Expansion, builder, role};
use crate::attributes::RustValue;
use crate::field_type::Collection;
use crate::model::Field;

pub fn impls(expansion: &Expansion) -> String {
    let Expansion {
        model,
        code,
        name,
        handle,
        ..
    } = expansion;
    let (kind, empty) = (role::kind(&model.role), builder::empty_type(expansion));
    let [mut claims, mut stored, mut reads] = [const { String::new() }; 3];
    for member in &expansion.members {
        let (ident, description) = (spelt(&member.ident), description(member.field));
        let mut store = format!("&self.{ident},");
        let mut read = match stated(expansion, member.field) {
            Some(stated) => format!("{ident}: source.stated_field @({description:?}, {stated}),"),
            None => format!("{ident}: source.field({description:?}),"),
        };
        if let Some(doubt) = member.doubt(code) {
            claims += &doubt.claim();
            (store, read) = (doubt.place.holding(&store), doubt.place.holding(&read));
        }
        stored += &store;
        reads += &read;
    }
    let circle_check = circle_check(expansion);
    let read = if model.incomplete {
        "::core::unreachable!(\"the derive reported an error\")".to_owned()
    } else {
        format!("{claims} Self @{{ {reads} }}")
    };
    let default = if model.has_default {
        format!(
            "impl __iac::Default for {name} {{
                #[inline]
                fn default() -> Self {{ __iac::empty() }}
            }}"
        )
    } else {
        String::new()
    };
    let kubernetes = match model.is_kubernetes_kind() {
        true => {
            "const KUBERNETES: __iac::Option<&'static __iac::ResourceInfo> =
                __iac::Option::Some(<Self as __iac::Resource>::INFO);"
        }
        false => "",
    };
    format!(
        "impl __iac::Block for {name} {{
            type Handle = {handle};
            type Builder = {empty};
            type Kind = __iac::kind::{kind};
            const PARTS: __iac::Parts<Self, {empty}, {handle}> =
                __iac::Parts(Self::builder, {handle}, __iac::Value::term);
            {kubernetes}
        }}
        impl __iac::Field for {name} @{{
            type Type = Self;
            {circle_check}
            #[inline]
            fn read(source: __iac::Reader<'_>) -> Self @{{ {read} }}
        }}
        impl __iac::Value for {name} @{{
            type Type = Self;
            type State = __iac::Given;
            #[inline]
            fn term(&self) -> __iac::Term @{{ {claims} __iac::struct_term::<Self> @(&@[{stored}]) }}
        }}
        {default}"
    )
}

/// What a field says for a variable, if anything.
fn stated(Expansion { model, code, .. }: &Expansion, field: &Field) -> Option<String> {
    let options = &field.options;
    let some = |name: &str, value: String| format!("{name}: __iac::Option::Some @({value}),");
    let lines = field
        .docs
        .lines()
        .map(|line| line.strip_prefix(' ').unwrap_or(line));
    let docs = (model.declares_variables && !field.docs.is_empty())
        .then(|| Vec::from_iter(lines).join("\n").trim().to_owned());
    let description = options.description.as_ref().map(LitStr::value).or(docs);
    let parts = [
        options.default.as_ref().map(|RustValue(value)| {
            some(
                "default",
                format!(
                    "|| __iac::Box::new @(__iac::item @(&@({})))",
                    code.hole(value)
                ),
            )
        }),
        options
            .constraint
            .as_ref()
            .map(|it| some("constraint", format!("{:?}", it.value()))),
        description.map(|text| some("description", format!("{text:?}"))),
        options.nullable.map(|it| some("nullable", it.to_string())),
        options
            .ephemeral
            .is_present()
            .then(|| "ephemeral: true,".to_owned()),
    ];
    let parts: String = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| format!("__iac::Stated @{{ {parts} ..__iac::Stated::NOTHING }}"))
}

/// Makes it a compile error for a struct to hold itself with no `Option` or collection on the way.
fn circle_check(Expansion { members, .. }: &Expansion) -> String {
    const NAME: &str = "NEEDS_OPTION_TO_HOLD_ITSELF";
    let mut held = String::new();
    for member in members {
        let ty = &member.field.ty;
        if let Some(custom) = member
            .custom
            .filter(|_| !ty.optional && ty.collections.is_empty())
        {
            let constant = format!("<{} as __iac::Field>::{NAME};", custom.ty);
            held += &(custom.claim() + &custom.place.holding(&constant));
        }
    }
    if held.is_empty() {
        return held;
    }
    format!("const {NAME}: () = @{{ {held} }};")
}

/// The field's rules and attributes, a colon and its name, as iac-core's `FieldSchema` reads them.
fn description(field: &Field) -> String {
    let Field { options, ty, .. } = field;
    let single = ty.collections.is_empty();
    let flags = [
        ("required ", field.is_required()),
        ("computed ", field.is_computed()),
        ("block ", options.block.is_present()),
        ("in_list ", single && options.list.is_present()),
        ("in_set ", single && options.set.is_present()),
        ("set ", ty.collections.first() == Some(&Collection::Set)),
        ("always ", options.always.is_present()),
        ("sensitive ", options.sensitive.is_present()),
        ("write_only ", options.write_only.is_present()),
    ];
    let mut text = field.rules.line();
    for (flag, is_present) in flags {
        if is_present {
            text += flag;
        }
    }
    for (word, bound) in [("min", &options.min_items), ("max", &options.max_items)] {
        if let Some(bound) = bound {
            text += &format!("{word}={} ", **bound);
        }
    }
    format!("{text}:{}", field.name)
}
