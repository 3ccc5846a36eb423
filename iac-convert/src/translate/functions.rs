//! One configuration as Rust items: its structs, a function for each source file, and one that calls those.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::declarations::is_attribute;
use super::elements::{Added, on_stack};
use super::translator::Translator;
use crate::Result;
use crate::model::{Code, Comment, Definition, FieldDefinition, Function, Item, Statement};
use crate::read::Entry;

/// A configuration with more lines than this has a Rust module for each file.
const LONGEST_IN_ONE_FILE: usize = 300;
/// Clippy's limit.
const MOST_PARAMETERS: usize = 7;

#[derive(Default)]
pub struct Translated {
    pub items: Vec<Item>,
    /// The Rust modules of its source files, if they have their own.
    pub children: Vec<(String, Vec<Item>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Stack,
    Module,
    Snippet,
}

impl Translator<'_> {
    pub fn translate(&mut self, role: Role) -> Result<Translated> {
        let mut added = self.add_all()?;
        self.current = usize::MAX;
        let mut structs = self.structs(role, &added)?;
        let mut statements = self.opening(role, &mut structs)?;
        let mut translated = Translated::default();
        let mut entry = Function::default();
        let mut functions = Vec::new();
        for (file, source) in self.plan.files.iter().enumerate() {
            let mut function = Function::default();
            for &index in &source.elements {
                function
                    .statements
                    .extend(self.statements(index, std::mem::take(&mut added[index])));
            }
            function.allowed.extend(
                source
                    .elements
                    .iter()
                    .any(|it| self.deprecated.contains(it))
                    .then_some("deprecated"),
            );
            if self.plan.files.len() == 1 {
                entry = function;
                break;
            }
            let is_apart = self.configuration.lines > LONGEST_IN_ONE_FILE;
            let (call, items) = self.file_function(file, function, is_apart)?;
            statements.push(call);
            match is_apart {
                true => translated
                    .children
                    .push((self.names.files[file].ident.clone(), items)),
                false => functions.extend(items),
            }
        }
        statements.append(&mut entry.statements);
        let reads_variables = uses(&statements, "var");
        let name = self.home.inputs.path.as_deref().unwrap_or_default();
        entry.signature = match role {
            Role::Module => format!(
                "fn define(stack: &Stack, {}: &{name}Handle)",
                if reads_variables { "var" } else { "_" }
            ),
            Role::Stack if self.home.module == "crate" => "fn define(stack: &Stack)".to_owned(),
            _ => "pub fn define(stack: &Stack)".to_owned(),
        };
        if role != Role::Module && !self.home.inputs.fields.is_empty() {
            let variables = on_stack(&format!("variables::<{name}>"), []);
            let position = usize::from(role == Role::Stack);
            statements.insert(
                position,
                match reads_variables {
                    true => {
                        Statement::new(Some("var".to_owned()), Code::Prefix("&", variables.into()))
                    }
                    false => Statement::new(None, variables),
                },
            );
        }
        entry.statements = statements;
        translated.items = structs
            .into_iter()
            .map(Item::Struct)
            .chain([Item::Function(entry)])
            .chain(functions)
            .collect();
        Ok(translated)
    }

    /// Locals first, each after those that it reads, since only they have a type to work out.
    fn add_all(&mut self) -> Result<Vec<Added>> {
        let elements = &self.plan.elements;
        let is_local = |index: &usize| elements[*index].entry.name == "local";
        let mut added = Vec::from_iter(elements.iter().map(|_| Added::default()));
        let mut pending: Vec<_> = (0..elements.len())
            .rev()
            .filter(is_local)
            .map(|it| (it, false))
            .collect();
        let mut seen = HashSet::new();
        while let Some((index, has_needs)) = pending.pop() {
            if has_needs {
                added[index] = self.add(index)?;
            } else if seen.insert(index) {
                pending.push((index, true));
                pending.extend(
                    elements[index]
                        .needs
                        .iter()
                        .copied()
                        .filter(is_local)
                        .map(|it| (it, false)),
                );
            }
        }
        for index in
            (0..elements.len()).filter(|it| !is_local(it) && elements[*it].position.is_some())
        {
            added[index] = self.add(index)?;
        }
        Ok(added)
    }

    fn structs(&mut self, role: Role, added: &[Added]) -> Result<Vec<Definition>> {
        if role != Role::Module {
            let mut structs = self.inputs(vec!["derive(Variables)".to_owned()])?;
            structs.retain(|it| !it.fields.is_empty() || !self.home.inputs.fields.is_empty());
            return Ok(structs);
        }
        let name = format!(
            "{}Outputs",
            self.home.inputs.path.as_deref().unwrap_or_default()
        );
        let elements = self
            .plan
            .elements
            .iter()
            .zip(added)
            .filter(|(it, _)| it.entry.name == "output");
        let outputs: Vec<_> = elements
            .filter_map(|(it, added)| Some((&it.entry, added.ty.clone()?)))
            .collect();
        let named = if outputs.is_empty() {
            String::new()
        } else {
            format!(", outputs = {name}")
        };
        let attribute = format!(
            "tf(source = {:?}, define = define{named})",
            format!("./{}", self.configuration.folder)
        );
        let mut structs = self.inputs(vec!["derive(Module)".to_owned(), attribute])?;
        let definition = self.outputs(name, &outputs);
        structs.extend((!outputs.is_empty()).then_some(definition));
        Ok(structs)
    }

    /// What is said of the configuration as a whole, with the comments that have no other place.
    fn opening(&mut self, role: Role, structs: &mut Vec<Definition>) -> Result<Vec<Statement>> {
        let folder = Code::text(if self.configuration.folder.is_empty() {
            "."
        } else {
            &self.configuration.folder
        });
        let first = match role {
            Role::Stack => Some(on_stack("in_folder", [folder]).method("verbatim", [])),
            Role::Module => Some(on_stack("verbatim", [])),
            Role::Snippet => None,
        };
        let mut statements = Vec::from_iter(first.map(|it| Statement::new(None, it)));
        statements.extend(self.settings(structs)?);
        let is_planned = |entry: &Entry| {
            self.plan
                .elements
                .iter()
                .any(|it| it.entry.place == entry.place && it.entry.name.is_empty())
        };
        let sources = self
            .configuration
            .all("terraform")
            .chain(self.configuration.all("").filter(|it| !is_planned(it)));
        let comments = left_out(sources.flat_map(Entry::all_comments), &statements);
        statements.insert(
            usize::from(role != Role::Snippet),
            Statement {
                comments,
                ..Statement::default()
            },
        );
        statements.retain(|it| it.code.is_some() || !it.comments.is_empty());
        Ok(statements)
    }

    fn statements(&mut self, index: usize, added: Added) -> Vec<Statement> {
        let (entry, name) = (
            &self.plan.elements[index].entry,
            &self.names.elements[index],
        );
        let Added {
            creation,
            calls,
            hiding,
            further,
            ..
        } = added;
        let is_named =
            self.used.contains(&index) || calls.iter().any(|it| hiding.contains(&it.method));
        let chained = |start| {
            calls.iter().cloned().fold(start, |code: Code, call| {
                match hiding.contains(&call.method) {
                    true => Code::Call(
                        format!("Element::{}", call.method),
                        [vec![code.borrowed()], call.arguments].concat(),
                    ),
                    false => code.linked(call),
                }
            })
        };
        let mut statements = Vec::new();
        match creation {
            Some(code) if is_named => {
                statements.push(Statement::new(Some(name.clone()), code));
                statements.extend(
                    (!calls.is_empty())
                        .then(|| Statement::new(None, chained(Code::Binding(name.clone())))),
                );
            }
            Some(code) => statements.push(Statement::new(
                (entry.name == "local").then(|| "_".to_owned()),
                chained(code),
            )),
            None => {}
        }
        statements.extend(further);
        statements
            .iter_mut()
            .skip(1)
            .for_each(|it| it.continues = true);
        let comments: Vec<_> = match &*entry.name {
            "variable" => entry
                .body()
                .iter()
                .filter(|it| !is_attribute(&it.name))
                .flat_map(Entry::all_comments)
                .collect(),
            _ => entry.all_comments().collect(),
        };
        let comments = left_out(comments.into_iter(), &statements);
        match statements.first_mut() {
            Some(first) => first.comments = comments,
            None => statements.push(Statement {
                comments,
                ..Statement::default()
            }),
        }
        statements
    }

    /// The call of a file's function, and that function with the struct of what it shares.
    fn file_function(
        &mut self,
        file: usize,
        mut function: Function,
        is_apart: bool,
    ) -> Result<(Statement, Vec<Item>)> {
        let (names, mut items) = (&self.names.files[file], Vec::new());
        let inputs = format!(
            "{}Handle",
            self.home.inputs.path.as_deref().unwrap_or_default()
        );
        let own = [
            ("stack", "Stack".to_owned(), "stack".to_owned()),
            ("var", inputs, "var".to_owned()),
        ];
        let others = self.names.files.iter().map(|it| {
            let ty = if is_apart {
                format!("{}::{}", it.ident, it.parts)
            } else {
                it.parts.clone()
            };
            (&*it.ident, ty, format!("&{}", it.ident))
        });
        let parameters: Vec<_> = own
            .into_iter()
            .chain(others)
            .filter(|it| uses(&function.statements, it.0))
            .collect();
        function
            .allowed
            .extend((parameters.len() > MOST_PARAMETERS).then_some("clippy::too_many_arguments"));

        let shared: BTreeSet<_> = self.plan.files[file]
            .elements
            .iter()
            .filter(|it| self.shared.contains(it))
            .collect();
        let mut fields = Vec::new();
        for &index in shared {
            fields.push(FieldDefinition {
                name: self.names.elements[index].clone(),
                ty: self.spell_element(index)?,
                ..FieldDefinition::default()
            });
        }
        let (name, path) = match is_apart {
            true => ("pub fn add".to_owned(), format!("{}::add", names.ident)),
            false => (
                format!("fn add_{}", names.ident.trim_start_matches('_')),
                format!("add_{}", names.ident.trim_start_matches('_')),
            ),
        };
        let declared = Vec::from_iter(
            parameters
                .iter()
                .map(|(name, ty, _)| format!("{name}: &{ty}")),
        );
        function.signature = format!("{name}({})", declared.join(", "));
        let is_shared = !fields.is_empty();
        if is_shared {
            function.signature += &format!(" -> {}", names.parts);
            function.result = Some(format!(
                "{} {{ {} }}",
                names.parts,
                Vec::from_iter(fields.iter().map(|it| &*it.name)).join(", ")
            ));
            items.push(Item::Struct(Definition {
                name: names.parts.clone(),
                attributes: Vec::new(),
                fields,
            }));
        }
        items.push(Item::Function(function));
        let call = Code::call(path, parameters.into_iter().map(|it| Code::Atom(it.2)));
        Ok((
            Statement::new(is_shared.then(|| names.ident.clone()), call),
            items,
        ))
    }
}

/// Whether the statements use the variable `name`, or a field of it.
fn uses(statements: &[Statement], name: &str) -> bool {
    let mut is_used = false;
    for code in statements.iter().filter_map(|it| it.code.as_ref()) {
        code.walk(&mut |part| {
            is_used |= matches!(part, Code::Atom(it) | Code::Binding(it) if it.split('.').next() == Some(name));
        });
    }
    is_used
}

/// The comments that are nowhere in `statements`.
fn left_out<'a>(
    comments: impl Iterator<Item = &'a Comment>,
    statements: &[Statement],
) -> Vec<Comment> {
    let inside = statements
        .iter()
        .filter_map(|it| it.code.as_ref())
        .flat_map(Code::comments);
    let placed: HashSet<_> = statements
        .iter()
        .flat_map(|it| &it.comments)
        .chain(inside)
        .map(Rc::as_ptr)
        .collect();
    comments
        .filter(|it| !placed.contains(&Rc::as_ptr(it)))
        .cloned()
        .collect()
}
