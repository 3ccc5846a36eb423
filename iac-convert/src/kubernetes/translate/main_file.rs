//! `main.rs`: the stacks, their provider, and a call of each module.

use std::collections::BTreeSet;

use iac_yaml::manifests::Source;

use super::comments::Comments;
use super::layout::{Layout, Stack};
use crate::kubernetes::types::PROVIDER;
use crate::model::{Code, File, Function, Item, Statement};

#[derive(Default)]
pub struct Main {
    modules: BTreeSet<String>,
    calls: Vec<Statement>,
}

impl Main {
    pub fn declare(&mut self, module: &str) {
        self.modules.insert(format!("mod {module};"));
    }

    pub fn call(&mut self, module: &str, stacks: &BTreeSet<Stack>) {
        self.declare(module);
        let stacks = stacks
            .iter()
            .map(|it| Code::Binding(it.variable().to_owned()));
        self.calls.push(Statement::new(
            None,
            Code::call(format!("{module}::add_to"), stacks),
        ));
    }

    /// For a file that has nothing else.
    pub fn keep_comments(&mut self, source: &Source) {
        let comments = Comments(&source.comments).through(usize::MAX);
        if !comments.is_empty() {
            self.calls.push(Statement {
                comments,
                ..Statement::default()
            });
        }
    }

    pub fn file(self, layout: &Layout<'_>) -> File {
        let stack = |stack: Stack, id: &str| {
            line(
                Some(stack.variable()),
                &format!("cluster_stack(&app, {id:?})"),
            )
        };
        let mut statements = vec![line(Some("app"), "App::new()"), stack(Stack::Main, "main")];
        if layout.has_setup() {
            let why = "Namespaces and CRDs must exist before the objects that need them.";
            statements.push(Statement {
                comments: vec![why.into()],
                ..stack(Stack::Setup, "setup")
            });
            statements.push(Statement {
                continues: true,
                ..line(None, "stack.depends_on(&setup)")
            });
        }
        statements.extend(self.calls);
        statements.push(line(None, "app.synth()?"));
        let main = Function {
            signature: "fn main() -> iac_core::Result<()>".to_owned(),
            statements,
            result: Some("Ok(())".to_owned()),
            ..Function::default()
        };
        File {
            modules: self.modules,
            imports: ["iac_core::prelude::*", PROVIDER].map(String::from).into(),
            items: [main, cluster_stack()].map(Item::Function).into(),
        }
    }
}

fn cluster_stack() -> Function {
    Function {
        signature: "fn cluster_stack(app: &App, id: &str) -> Stack".to_owned(),
        statements: vec![
            line(Some("stack"), "app.stack(id)"),
            line(
                Some("kubeconfig"),
                r#"stack.variable::<String>("kubeconfig")"#,
            ),
            line(None, r#"kubeconfig.default("~/.kube/config")"#),
            line(
                None,
                "stack.provider(KubernetesProvider::builder().config_path(kubeconfig.value()))",
            ),
        ],
        result: Some("stack".to_owned()),
        ..Function::default()
    }
}

fn line(binding: Option<&str>, code: &str) -> Statement {
    Statement::new(binding.map(String::from), Code::atom(code))
}
