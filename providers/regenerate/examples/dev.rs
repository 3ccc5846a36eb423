//! dev
use iac_test_support::*;
fn feature(t: &str) -> Option<&'static str> {
    iac_codegen::bundled::Bundled::named(t.split('_').next()?)?.feature(t)
}
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let n = &a[1];
    let dir = format!("/tmp/probe-dev/w-{n}");
    let _ = std::fs::remove_dir_all(&dir);
    std::fs::create_dir_all(&dir).unwrap();
    std::fs::write(
        format!("{dir}/main.tf"),
        format!("terraform {{\nrequired_providers {{\n{n}={{source=\"hashicorp/{n}\"}}\n}}\n}}\n"),
    )
    .unwrap();
    Runner::new(Engine::Tofu, &dir, &[n]).init();
    let g = iac_codegen::ProviderGenerator::from_schema(&provider_schema(n))
        .unwrap()
        .version(provider_version(n))
        .descriptions(false)
        .features(feature)
        .types(&a[2..]);
    let (f, c) = g
        .generate_with_rules(&dir, || {
            Ok(std::process::Command::new("python3")
                .arg("/tmp/probe-dev/cache.py")
                .arg(n)
                .current_dir(&dir)
                .envs(Engine::Tofu.env(&[n]))
                .stderr(std::process::Stdio::inherit())
                .output()?
                .stdout)
        })
        .unwrap();
    f.write_to(format!("/tmp/probe-dev/out/{n}")).unwrap();
    println!("{n}: {c}");
}
