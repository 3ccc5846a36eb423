//! The engine's errors point at the call that gave the argument.

use std::cell::Cell;
use std::fs;
use std::panic::Location;

use iac_core::kubernetes::ObjectMeta;
use iac_core::prelude::*;
use iac_engine::{Diagnostic, Engine, Error, Options, Project};
use iac_test_support as support;

#[derive(Resource)]
#[tf(resource = "local_file", provider = "hashicorp/local")]
struct File {
    filename: String,
    content: Option<String>,
    file_permission: Option<String>,
}

#[derive(Resource)]
#[tf(resource = "tls_cert_request", provider = "hashicorp/tls")]
struct Request {
    private_key_pem: String,
    #[tf(block)]
    subject: Vec<Subject>,
}

#[derive(Block)]
struct Subject {
    common_name: Option<String>,
    country: Option<String>,
}

#[derive(Provider)]
#[tf(source = "hashicorp/tls")]
struct Tls {
    #[tf(block)]
    proxy: Option<Proxy>,
}

#[derive(Block)]
struct Proxy {
    username: Option<String>,
    url: Option<String>,
}

#[derive(Block)]
struct Settings {
    name: String,
    #[tf(object)]
    subjects: Vec<Subject>,
}

/// The lines at which errors are expected.
#[derive(Default)]
struct Lines(Cell<Vec<u32>>);

impl Lines {
    #[track_caller]
    fn here<T>(&self, value: T) -> T {
        let line = vec![Location::caller().line()];
        self.0.set([self.0.take(), line].concat());
        value
    }

    /// Text that the engine fails to work out.
    #[track_caller]
    fn failing(&self) -> Expr<String> {
        self.here(func::cidrhost("no network", 1))
    }
}

fn open(app: &App, engine: support::Engine) -> Project {
    Project::open(app.synth().unwrap().root())
        .unwrap()
        .engine(Engine::new(engine.binary()).unwrap())
        .envs(engine.env(&["kubernetes", "local", "tls"]))
}

/// Asserts that `run` fails at just those lines, on both engines and from both formats.
fn blames_in(
    run: fn(iac_engine::Stack<'_>) -> Error,
    build: impl Fn(&Stack, &Lines),
) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for engine in support::Engine::ALL {
        for format in [Format::Json, Format::Hcl] {
            let (root, lines) = (tempfile::tempdir().unwrap(), Lines::default());
            let app = App::new().root(root.path()).format(format);
            build(&app.stack("main"), &lines);
            let project = open(&app, engine);
            let error = run(project.stacks()[0]);
            let places = error.diagnostics().iter().flat_map(|it| &it.location);
            let found = Vec::from_iter(places.map(|at| at.line));
            let [mut found, mut expected] = [found, lines.0.take()];
            for lines in [&mut found, &mut expected] {
                lines.sort();
                lines.dedup();
            }
            assert_eq!(found, expected, "{engine}, {format:?}: {error}");
            all.extend_from_slice(error.diagnostics());
        }
    }
    all
}

fn blames(build: impl Fn(&Stack, &Lines)) -> Vec<Diagnostic> {
    blames_in(|stack| stack.plan(&Options::new()).unwrap_err(), build)
}

const ADDED_AT: u32 = line!() + 2;
fn add_file(scope: &Scope, id: &str) -> FileHandle {
    scope.add(id, File::builder().filename(id).content("text"))
}

fn assert_notes(diagnostics: &[Diagnostic], expected: &str) {
    for diagnostic in diagnostics {
        assert!(diagnostic.to_string().contains(expected), "{diagnostic}");
    }
}

#[test]
fn a_setter_after_a_helper_is_blamed_with_a_note_of_the_helper() {
    let diagnostics = blames(|stack, lines| {
        add_file(stack, "a");
        add_file(stack, "b").set_file_permission(lines.here("rw"));
        add_file(stack, "c").set_file_permission("0600");
    });
    let note = format!("local_file.b is added at {}:{ADDED_AT}", file!());
    assert_notes(&diagnostics, &note);
}

#[test]
fn each_way_to_give_an_argument_is_blamed() {
    blames(|stack, lines| {
        let chain = File::builder()
            .filename("a")
            .file_permission(lines.here("rw"))
            .content("text");
        stack.add("chain", chain);

        let changed = add_file(stack, "changed");
        changed.set_file_permission("0600");
        changed.add_override("file_permission", lines.here("rw"));
        add_file(stack, "unknown").add_override("colour", lines.here("red"));
        add_file(stack, "far").set_file_permission("0600");
        let path = "resource.local_file.far.file_permission";
        stack.add_override(path, lines.here("rw"));
    });
}

#[test]
fn what_no_setter_of_the_program_gave_is_blamed_on_the_add() {
    blames(|stack, lines| {
        let literal = File {
            filename: "a".into(),
            content: Some("text".into()),
            file_permission: Some("rw".into()),
        };
        stack.add("literal", lines.here(literal));
        let without_content = File::builder().filename("b");
        stack.add("whole", lines.here(without_content));
    });
}

#[test]
fn setters_in_plain_and_dynamic_blocks_are_told_apart() {
    blames(|stack, lines| {
        let request = || Request::builder().private_key_pem("key");
        let names = stack.local("names", list!["a"]);
        let wanted = func::length(&names).equals(1);
        let single = request().subject(|subject| {
            let subject = subject.common_name("a");
            subject.country(lines.failing())
        });
        stack.add("single", single);
        let plain = request()
            .subject(|it| it.country(lines.failing()))
            .subject(|it| it.country("NL"))
            .subject(|it| it.common_name(lines.failing()))
            .subject(|it| it.common_name("d"));
        stack.add("plain", plain);
        let mixed = request()
            .subject(|it| it.country("NL"))
            .subject(|it| (!&wanted).then(it.country("DE")))
            .subject(|it| wanted.then(it.country(lines.failing())))
            .subject(|it| names.map(|_| it.country(lines.failing())).blocks())
            .subject(|it| it.country("BE"));
        stack.add("mixed", mixed);
    });
}

#[test]
fn a_providers_complaint_about_a_nested_block_is_blamed_on_the_setter() {
    blames(|stack, lines| {
        let tls = Tls::builder().proxy(|proxy| {
            let proxy = proxy.username("me");
            proxy.url(lines.here("no address"))
        });
        stack.provider(tls);
        stack.add("user", Request::builder().private_key_pem("key"));
    });
}

#[test]
fn a_setter_inside_an_object_is_blamed() {
    blames(|stack, lines| {
        let settings = Settings::builder()
            .subjects(|it| it.country("NL"))
            .subjects(|it| it.country(lines.failing()))
            .subjects(|it| it.country("BE"))
            .name("web");
        stack.add("data", TerraformData::builder().input(settings));
    });
}

#[derive(Resource)]
#[tf(api_version = "example.com/v1", kind = "Site")]
struct Site {
    #[tf(object)]
    metadata: ObjectMeta,
    #[tf(object)]
    spec: Settings,
}

#[test]
fn a_setter_inside_a_kubernetes_object_is_blamed() {
    blames_in(
        |stack| stack.validate().unwrap_err(),
        |stack, lines| {
            let site = Site::builder().metadata(|it| it.name("web")).spec(|spec| {
                let spec = spec.subjects(|it| it.country(lines.failing()));
                spec.name("web")
            });
            stack.add("site", site);
        },
    );
}

#[test]
fn an_error_during_the_apply_is_blamed_on_the_setter() {
    blames_in(
        |stack| stack.plan(&Options::new()).unwrap().apply().unwrap_err(),
        |stack, lines| {
            let first = stack.add("first", TerraformData::builder());
            let second = stack.add("second", TerraformData::builder());
            second.set_input(lines.here(func::cidrhost(first.id(), 1)));
        },
    );
}

#[derive(Module)]
#[tf(define = Self::define)]
struct Files {
    name: String,
}

const SET_IN_MODULE_AT: u32 = line!() + 3;
impl Files {
    fn define(module: &Stack, _: &FilesHandle) {
        add_file(module, "inner").set_file_permission("rw");
    }
}

#[test]
fn a_setter_in_a_module_is_blamed_with_both_adds() {
    let diagnostics = blames(|stack, lines| {
        stack.add("files", Files::builder().name("a"));
        lines.0.set(vec![SET_IN_MODULE_AT]);
    });
    let note = format!("local_file.inner is added at {}:{ADDED_AT}", file!());
    assert_notes(&diagnostics, &note);
    assert_notes(&diagnostics, "in the module that is added at");
}

#[test]
fn the_same_code_takes_one_table_in_any_number_of_stacks() {
    let setters = |stacks: usize, files: usize| {
        let root = tempfile::tempdir().unwrap();
        let app = App::new().root(root.path());
        for stack in (0..stacks).map(|it| app.stack(format!("stack{it}"))) {
            (0..files).for_each(|it| drop(add_file(&stack, &format!("file{it}"))));
        }
        app.synth().unwrap();
        let text = fs::read(root.path().join("iac.out/manifest.json")).unwrap();
        let manifest: serde_json::Value = serde_json::from_slice(&text).unwrap();
        let runs = manifest["stacks"][0]["setters"].as_array().unwrap().len();
        (manifest["setters"].clone(), runs)
    };
    assert_eq!(setters(1, 1), setters(3, 50));
}
