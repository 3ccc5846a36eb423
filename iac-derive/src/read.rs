//! From a struct's syntax to its model, with each part checked as it is read.

use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident, LitStr};

use crate::attributes::{
    self, CONSTRAINT_OPTIONS, FIELD_OPTIONS, FieldOptions, RULE_OPTIONS, TypeOptions,
    VARIABLE_OPTIONS,
};
use crate::checks;
use crate::errors::Errors;
use crate::field_type::{Collection, FieldType};
use crate::model::{Derive, Field, Mode, Model, Role};
use crate::rename::RenameRule;
use crate::rules::Rules;

pub fn model(derive: Derive, input: &DeriveInput, errors: &mut Errors) -> Option<Model> {
    let parsed = attributes::parse::<TypeOptions>(&input.attrs, options_of(derive), errors);
    let declared = named_fields(derive, input, errors)?;
    // A misspelt option would be reported again as a missing one.
    if !parsed.faulty {
        checks::type_options(derive, &input.ident, &parsed.options, errors);
    }
    let mut options = parsed.options;
    let declares_variables = derive == Derive::Variables || options.define.is_some();
    let allowed = match derive {
        // Their values come from outside, where no rule would be checked.
        Derive::Variables => VARIABLE_OPTIONS,
        _ if declares_variables => &[VARIABLE_OPTIONS, RULE_OPTIONS].concat(),
        Derive::Block | Derive::Module => {
            &[FIELD_OPTIONS, CONSTRAINT_OPTIONS, RULE_OPTIONS].concat()
        }
        _ => &[FIELD_OPTIONS, RULE_OPTIONS].concat(),
    };
    let mut fields: Vec<Field> = declared
        .iter()
        .filter_map(|declared| field(declared, &input.ident, allowed, options.rename_all, errors))
        .collect();
    checks::distinct_names(&fields, errors);
    for position in 0..fields.len() {
        fields[position].rules = Rules::read(position, &fields, errors);
    }
    for field in fields.iter().filter(|_| declares_variables) {
        checks::variable(field, errors);
    }
    Some(Model {
        ident: input.ident.clone(),
        visibility: input.vis.clone(),
        core: options.core.take(),
        has_default: options.default.is_present(),
        declares_variables,
        role: role(derive, &input.ident, options),
        incomplete: fields.len() < declared.len(),
        fields,
    })
}

fn options_of(derive: Derive) -> &'static [&'static str] {
    match derive {
        Derive::Resource => &[
            "resource",
            "data",
            "ephemeral",
            "action",
            "identity",
            "provider",
            "version",
            "api_version",
            "kind",
            "default",
            "rename_all",
            "crate",
        ],
        Derive::Block | Derive::Variables => &["default", "rename_all", "crate"],
        Derive::Provider => &[
            "source",
            "version",
            "name",
            "default",
            "rename_all",
            "crate",
        ],
        Derive::Backend => &["name", "default", "rename_all", "crate"],
        Derive::Module => &[
            "source",
            "version",
            "outputs",
            "define",
            "default",
            "rename_all",
            "crate",
        ],
    }
}

fn named_fields<'a>(
    derive: Derive,
    input: &'a DeriveInput,
    errors: &mut Errors,
) -> Option<Vec<&'a syn::Field>> {
    let needs = format!("`{derive:?}` needs a struct with named fields");
    match &input.data {
        Data::Enum(data) => errors.on(
            data.enum_token,
            format!("{needs}; a unit enum can derive `Enum`"),
        ),
        Data::Union(data) => errors.on(data.union_token, needs),
        Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)) => {
            errors.on(
                &data.fields,
                format!("{needs}; give each field its attribute's name"),
            );
        }
        Data::Struct(_) if !input.generics.params.is_empty() => errors.on(
            &input.generics,
            "a schema cannot be generic; use concrete types, or `Any` for a value of any type",
        ),
        Data::Struct(data) => return Some(data.fields.iter().collect()),
    }
    None
}

fn role(derive: Derive, ident: &Ident, options: TypeOptions) -> Role {
    let text = |option: &Option<LitStr>| option.as_ref().map(LitStr::value).unwrap_or_default();
    let version = options.version;
    match derive {
        Derive::Block | Derive::Variables => Role::Block,
        Derive::Backend => Role::Backend {
            name: text(&options.name),
        },
        Derive::Provider => Role::Provider {
            source: text(&options.source),
            version,
            name: options.name,
        },
        Derive::Module => Role::Module {
            source: options.source.map_or_else(
                || format!("./iac.out/modules/module-{}", ident.unraw()),
                |it| it.value(),
            ),
            version,
            outputs: options.outputs,
            define: options.define,
        },
        Derive::Resource => {
            let (mode, name) = if options.kind.is_some() {
                (
                    Mode::Kubernetes {
                        api_version: text(&options.api_version),
                    },
                    &options.kind,
                )
            } else if options.data_source.is_some() {
                (Mode::Data, &options.data_source)
            } else if options.ephemeral.is_some() {
                (Mode::Ephemeral, &options.ephemeral)
            } else if options.action.is_some() {
                (Mode::Action, &options.action)
            } else {
                (Mode::Managed, &options.resource)
            };
            Role::Resource {
                mode,
                name: text(name),
                provider: options.provider,
                identity: options.identity,
                version,
            }
        }
    }
}

fn field(
    field: &syn::Field,
    owner: &Ident,
    allowed: &[&str],
    rule: Option<RenameRule>,
    errors: &mut Errors,
) -> Option<Field> {
    let options = attributes::parse::<FieldOptions>(&field.attrs, allowed, errors).options;
    let ty = FieldType::new(&field.ty, owner)
        .map_err(|error| errors.push(error))
        .ok()?;
    let ident = field.ident.clone()?;
    let mut stem = ident.unraw().to_string();
    if matches!(stem.as_str(), "self_" | "crate_" | "super_") {
        stem.pop();
    }
    let name = match (&options.rename, rule) {
        (Some(name), _) => name.value(),
        (None, Some(rule)) => rule.field(&stem),
        (None, None) => stem.clone(),
    };
    let docs = attributes::docs(&field.attrs);
    let mut field = Field {
        ident,
        stem,
        name,
        docs,
        declared: field.ty.clone(),
        ty,
        options,
        rules: Rules::default(),
    };
    checks::field(&mut field, errors);
    if field.options.set.is_present()
        && let Some(outermost) = field.ty.collections.first_mut()
    {
        *outermost = Collection::Set;
    }
    Some(field)
}
