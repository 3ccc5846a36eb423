//! Deploying from Rust, and reading the results back into the program's types.

use iac_core::prelude::*;
use iac_engine::{Action, Engine, ErrorKind, Options, Project, Variables};
use iac_test_support as support;

#[derive(Resource, Debug)]
#[tf(resource = "random_integer", provider = "hashicorp/random")]
struct Integer {
    min: u32,
    max: u32,
    keepers: Option<Map<String>>,
    #[tf(computed)]
    result: u32,
}

#[derive(Block, Debug, PartialEq)]
struct Site {
    name: String,
    port: u16,
    public: Option<bool>,
}

fn open(app: &App, engine: support::Engine) -> Project {
    Project::open(app.synth().unwrap().root())
        .unwrap()
        .engine(Engine::new(engine.binary()).unwrap())
        .envs(engine.env(&["random"]))
}

#[test]
fn results_come_back_as_the_types_that_made_them() -> iac_engine::Result<()> {
    for engine in support::Engine::ALL {
        let root = tempfile::tempdir().unwrap();
        let app = App::new().root(root.path());
        let stack = app.stack("main");
        let exactly = |n: Expr<Number>| Integer::builder().min(&n).max(&n);
        let one = stack.add("one", exactly(Expr::new(7)).keepers([("k", "v")]));
        let keyed = stack.add_each("keyed", [("a", 1), ("b", 2)], |_, n| exactly(n));
        let counted = stack.add_count("counted", 11, exactly);
        let no_keys = stack.add_each("no_keys", Map::<u32>::new(), |_, n| exactly(n));
        let absent = stack.add_if("absent", false, exactly(Expr::new(0)));
        let site = stack.output("site", stack.variable::<Site>("site").value());
        stack.output("sum", one.result() + 1);
        let null = stack.output("nothing", Expr::<String>::new(Expr::null()));
        let foreign = app.stack("other").add("one", exactly(Expr::new(0)));

        let given = serde_json::json!({ "name": "${web}", "port": 443 });
        let project = open(&app, engine).variables(Variables::new().value("site", &given)?)?;
        let main = project.stack("main")?;
        assert_eq!(main.snapshot().unwrap_err().kind(), ErrorKind::Read);
        project
            .deploy(&[main], &Options::new(), |_| Ok(true))
            .into_result()?;

        let deployed = main.snapshot()?;
        let integer = deployed.read(&one)?;
        assert_eq!((integer.result, &*integer.keepers.unwrap()["k"]), (7, "v"));
        assert_eq!(deployed.read(&keyed)?["b"].result, 2);
        assert!(deployed.read(&counted)?.iter().map(|i| i.result).eq(0..11));
        assert!(deployed.read(&no_keys)?.is_empty() && deployed.read(&absent)?.is_empty());
        assert_eq!(
            deployed
                .read_at::<Integer>("random_integer.counted[10]")?
                .max,
            10
        );
        let expected = Site {
            name: "${web}".into(),
            port: 443,
            public: None,
        };
        assert_eq!(deployed.output(&site)?, expected);
        assert_eq!(deployed.output_named::<u8>("sum")?, 8);
        assert_eq!(deployed.output_named::<Option<String>>("nothing")?, None);
        for (error, message) in [
            (deployed.output(&null).unwrap_err(), "as an `Option`"),
            (
                deployed.output_named::<bool>("sum").unwrap_err(),
                "should be a boolean",
            ),
            (
                deployed.read(&foreign).unwrap_err(),
                "belongs to stack `other`",
            ),
            (
                deployed.read(&keyed.get("a")).unwrap_err(),
                "it has instances",
            ),
        ] {
            assert!(error.to_string().contains(message), "{error}");
        }
    }
    Ok(())
}

#[test]
fn a_plan_can_be_inspected_and_an_error_names_its_line() -> iac_engine::Result<()> {
    let root = tempfile::tempdir().unwrap();
    let app = App::new().root(root.path());
    let stack = app.stack("main");
    let (number, line) = (stack.add("n", Integer::builder().min(1).max(1)), line!());
    let engine = support::Engine::Tofu;
    open(&app, engine)
        .stack("main")?
        .plan(&Options::new())?
        .apply()?;

    number.set_min(2);
    let project = open(&app, engine);
    let stacks = project.stacks();
    let mut plan = stacks[0].plan(&Options::new())?;
    assert_eq!(plan.changes()[0].action, Action::Replace);
    let careful = project.deploy(&stacks, &Options::new(), |plan| Ok(!plan.is_destructive()));
    assert_eq!(
        careful.into_result().unwrap_err().kind(),
        ErrorKind::Declined
    );

    // The provider refuses a minimum above the maximum, once the old number is destroyed.
    let error = plan.apply().unwrap_err();
    let location = error.diagnostics()[0].location.as_ref().unwrap();
    assert!(
        location.file.ends_with("tests/library.rs") && location.line == line,
        "{error}"
    );
    assert_eq!(plan.changes()[0].progress, iac_engine::Progress::Incomplete);
    assert_eq!(plan.apply().unwrap_err().kind(), ErrorKind::StalePlan);
    Ok(())
}
