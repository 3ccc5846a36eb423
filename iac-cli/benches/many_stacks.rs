//! How often `cargo iac` starts the engine for a chain of 40 stacks, and how long it takes.
//!
//! Run with `cargo bench -p iac-cli --bench many_stacks`. It fails if a target is missed.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};

use iac_test_support::{Engine, Moto, run, target_directory, workspace_root};

const STACKS: usize = 40;
const STARTS_PER_STACK: usize = 6;
const DESTROY_PER_DEPLOY: f64 = 1.5;

/// Each stack reads the one before it.
const PROGRAM: &str = r#"
use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new();
    let mut previous = Expr::<String>::new("first");
    for number in 0..STACKS {
        let stack = app.stack(format!("s{number}"));
        if let Ok(url) = std::env::var("AWS_ENDPOINT_URL") {
            let bucket = backend::S3::builder().bucket("state").region("us-east-1");
            let bucket = bucket.use_path_style(true).skip_metadata_api_check(true);
            let bucket = bucket.endpoints(|it| it.s3(&url).sts(&url).iam(&url));
            stack.backend(bucket.key(format!("s{number}")));
        }
        previous = stack.add("link", TerraformData::builder().input(previous)).id();
        if number == STACKS - 2 {
            stack.add("edited", TerraformData::builder().input("before"));
        }
    }
    app.synth().map(drop)
}
"#;

struct Chain<'a> {
    engine: Engine,
    root: &'a Path,
    bucket: Option<Moto>,
}

fn main() -> ExitCode {
    let mut missed = Vec::new();
    println!("| Engine | State | Command | Starts | Seconds |\n|---|---|---|---|---|");
    for (engine, is_remote) in [
        (Engine::Tofu, false),
        (Engine::Terraform, false),
        (Engine::Tofu, true),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let chain = Chain::create(engine, folder.path(), is_remote);
        let mut measure = |words: &str, affected: usize| {
            let (starts, seconds) = chain.measure(words);
            let state = if is_remote { "S3" } else { "local" };
            println!("| {engine} | {state} | `{words}` | {starts} | {seconds:.1} |");
            if starts > STARTS_PER_STACK * affected {
                missed.push(format!(
                    "{engine}, {state}: `{words}` starts the engine too often"
                ));
            }
            seconds
        };
        measure("validate --all", STACKS);
        measure("plan --all", STACKS);
        let deploy = measure("deploy --all --auto-approve", STACKS);
        measure("drift --all", STACKS);
        chain.write(&PROGRAM.replace("before", "after"));
        measure("plan --since HEAD", 2);
        let started_in = fs::read_to_string(chain.root.join("starts")).unwrap();
        let destroy = measure("destroy --all --auto-approve", STACKS);
        let is_due = |line: &str| (STACKS - 2..STACKS).any(|it| line.contains(&format!("/s{it} ")));
        if !started_in.lines().all(is_due) {
            missed.push(format!("{engine}: `--since` started\n{started_in}"));
        }
        if destroy > DESTROY_PER_DEPLOY * deploy {
            missed.push(format!("{engine}: destroying is too slow"));
        }
    }
    missed.iter().for_each(|target| eprintln!("{target}"));
    ExitCode::from(u8::from(!missed.is_empty()))
}

impl<'a> Chain<'a> {
    fn create(engine: Engine, root: &'a Path, is_remote: bool) -> Self {
        let bucket = is_remote.then(Moto::start);
        bucket.iter().for_each(|it| it.create_bucket("state"));
        let chain = Self {
            engine,
            root,
            bucket,
        };
        run(&mut chain.iac("new . --name many-stacks")).success();
        fs::copy(workspace_root().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        chain.write(PROGRAM);
        let counter = "#!/bin/sh\n[ $1 = version ] || echo \"$PWD $1\" >> \"$STARTS\"\nexec \"$ENGINE\" \"$@\"\n";
        fs::write(root.join("counter"), counter).unwrap();
        run(&mut chain.iac("synth")).success();
        let commit = "chmod +x counter && git init -q && git add . && \
                      git -c user.name=bench -c user.email=bench@localhost commit -qm Start";
        run(Command::new("sh").args(["-c", commit]).current_dir(root)).success();
        chain
    }

    fn write(&self, program: &str) {
        let program = program.replace("STACKS", &STACKS.to_string());
        fs::write(self.root.join("src/main.rs"), program).unwrap();
    }

    fn measure(&self, words: &str) -> (usize, f64) {
        let starts = self.root.join("starts");
        fs::write(&starts, "").unwrap();
        let start = Instant::now();
        run(self.iac(words).env("STARTS", &starts)).success();
        let seconds = start.elapsed().as_secs_f64();
        let starts = fs::read_to_string(starts).unwrap();
        (starts.lines().count(), seconds)
    }

    fn iac(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-iac"));
        command
            .arg("iac")
            .args(words.split(' '))
            .current_dir(self.root);
        command
            .envs(self.engine.env(&[]))
            .env("ENGINE", self.engine.binary());
        command.env("IAC_ENGINE", self.root.join("counter"));
        command.env("CARGO_TARGET_DIR", target_directory());
        command.env_remove("AWS_ENDPOINT_URL");
        // Cargo must not take the bucket's server for a proxy.
        let bucket = self.bucket.iter().flat_map(Moto::env);
        command.envs(bucket.filter(|(name, _)| name.starts_with("AWS_")));
        command
    }
}
