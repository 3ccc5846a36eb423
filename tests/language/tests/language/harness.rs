//! Runs one test on both engines and both formats.

use std::fs;
use std::panic::Location;
use std::path::{Path, PathBuf};

use iac_core::prelude::*;
use iac_core::{Complete, Value};
use iac_test_support::{Engine, Finished, Runner};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// A root folder, with one engine and one format.
pub struct Project {
    pub engine: Engine,
    pub format: Format,
    providers: &'static [&'static str],
    root: TempDir,
}

/// Runs `test` four times, each in a new project.
pub fn everywhere(providers: &'static [&'static str], test: impl Fn(&Project)) {
    for engine in Engine::ALL {
        for format in [Format::Json, Format::Hcl] {
            eprintln!("--- {engine}, {format:?}");
            let root = tempfile::tempdir().unwrap();
            test(&Project {
                engine,
                format,
                providers,
                root,
            });
        }
    }
}

impl Project {
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn directory(&self) -> PathBuf {
        self.root().join("iac.out/stacks/main")
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub fn app(&self) -> App {
        App::new().root(self.root()).format(self.format)
    }

    /// Writes the stack `main`, and initialises it.
    #[track_caller]
    pub fn synth(&self, build: impl FnOnce(&Stack)) -> Runner {
        let app = self.app();
        build(&app.stack("main"));
        self.synth_app(&app)
    }

    /// Writes an app that has a stack `main`, and initialises that. All HCL must be as `fmt` wants it.
    #[track_caller]
    pub fn synth_app(&self, app: &App) -> Runner {
        app.synth().unwrap();
        let runner = Runner::new(self.engine, self.directory(), self.providers);
        if self.format == Format::Hcl {
            runner
                .raw(&["fmt", "-check", "-diff", "-recursive", "-no-color", "../.."])
                .success();
        }
        runner.init();
        runner
    }
}

/// A plan that may fail, with variables given as `name=value`.
pub fn try_plan(runner: &Runner, variables: &[&str]) -> Finished {
    let mut arguments = vec!["plan", "-input=false", "-no-color"];
    arguments.extend(variables.iter().flat_map(|variable| ["-var", variable]));
    runner.raw(&arguments)
}

/// What a plan does to each address, leaving out those that it does not change.
pub fn actions(plan: &Json) -> Json {
    let changes = plan["resource_changes"].as_array().into_iter().flatten();
    changes
        .filter(|change| change["change"]["actions"] != json!(["no-op"]))
        .map(|change| {
            (
                change["address"].as_str().unwrap(),
                change["change"]["actions"].clone(),
            )
        })
        .collect()
}

/// The plan's change to `address`.
#[track_caller]
pub fn change<'a>(plan: &'a Json, address: &str) -> &'a Json {
    let mut changes = plan["resource_changes"].as_array().into_iter().flatten();
    &changes
        .find(|change| change["address"] == address)
        .expect(address)["change"]
}

/// Values and what the engine must make of them, all in one run.
pub struct Cases<'a> {
    pub project: &'a Project,
    pub stack: Stack,
    expected: Vec<(Json, &'static Location<'static>)>,
    references: usize,
}

impl Cases<'_> {
    #[track_caller]
    pub fn is(&mut self, value: impl Value<State: Complete>, expected: impl Into<Json>) {
        // The engine drops an output that is null.
        self.stack
            .output(format!("case_{}", self.expected.len()), [value]);
        self.expected.push((expected.into(), Location::caller()));
    }

    /// Like [`Self::is`], and the value has exactly the type `T`.
    #[track_caller]
    pub fn typed<T>(
        &mut self,
        value: impl Value<Type = T, State: Complete>,
        expected: impl Into<Json>,
    ) {
        self.is(value, expected);
    }

    /// A reference to `value` that is unknown until apply.
    pub fn later<V: Value<State: Complete>>(&mut self, value: V) -> iac_core::Ref<V::Type> {
        let input = value!([value]).get(0);
        let id = self.id();
        self.stack
            .add(id, TerraformData::builder().input(input))
            .output()
            .cast::<V::Type>()
    }

    /// A variable that defaults to `value`. Unlike a literal, it has the engine's list, set and map types.
    pub fn variable<T: iac_core::Field>(
        &mut self,
        value: impl iac_core::IntoOptional<T::Type>,
    ) -> iac_core::Ref<T::Type> {
        let id = self.id();
        self.stack.variable::<T>(id).default(value).value()
    }

    fn id(&mut self) -> String {
        self.references += 1;
        format!("given_{}", self.references)
    }
}

/// Applies the cases everywhere, and reports every one that differs: from what is expected, or from
/// what iac works out by itself. Returns how many it could work out.
pub fn evaluate(providers: &'static [&'static str], build: impl Fn(&mut Cases<'_>)) -> usize {
    let known = std::cell::Cell::new(0);
    everywhere(providers, |project| {
        let app = project.app();
        let mut cases = Cases {
            project,
            stack: app.stack("main"),
            expected: Vec::new(),
            references: 0,
        };
        build(&mut cases);
        let outputs = project.synth_app(&app).apply().outputs();
        let wrong: Vec<String> = (cases.expected.iter().enumerate())
            .filter_map(|(number, (expected, at))| {
                let found = &outputs[format!("case_{number}")];
                (*found != json!([expected]))
                    .then(|| format!("{at}: case_{number} is {}, not {expected}", found[0]))
            })
            .collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
        known.set(agreements(&cases.stack, &outputs));
    });
    known.get()
}

/// How many of the `outputs` iac works out, all of which must be as the engine gave them.
pub fn agreements(stack: &Stack, outputs: &Json) -> usize {
    iac_core::testing::inspect(stack, |tree| {
        let mut nodes = tree.nodes();
        nodes.retain(|node| node.kind() == NodeKind::Output && node.id().starts_with("case_"));
        let (mut count, mut wrong) = (0, Vec::new());
        for node in nodes {
            if let Some(value) = tree.value(node.input("value").unwrap()) {
                count += 1;
                let found = &outputs[node.id()];
                if *found != value {
                    wrong.push(format!(
                        "iac makes {value}, and the engine {found}, of {}",
                        node.to_hcl().unwrap()
                    ));
                }
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
        count
    })
}

/// Asserts that synthesis reports one mistake, which says `text` and points to the line that `build` returns.
#[track_caller]
pub fn refused(text: &str, build: impl FnOnce(&Stack) -> u32) {
    let stack = App::new().stack("main");
    let line = build(&stack);
    let error = match stack.to_hcl() {
        Ok(hcl) => panic!("expected `{text}`, but this was written:\n{hcl}"),
        Err(error) => error,
    };
    let [mistake] = error.diagnostics() else {
        panic!("expected one mistake: {error}")
    };
    assert!(
        mistake.message().contains(text),
        "expected `{text}`: {error}"
    );
    let at = mistake.location();
    assert_eq!(
        (at.file(), at.line()),
        (Location::caller().file(), line),
        "{error}"
    );
    assert!(
        mistake.path().starts_with("main") && !mistake.remedy().is_empty(),
        "{error}"
    );
}

/// The number of the line before this one.
#[track_caller]
pub fn preceding_line() -> u32 {
    Location::caller().line() - 1
}
