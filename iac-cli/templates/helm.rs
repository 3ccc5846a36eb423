//! Installs the chart in `chart/` in the current context of the kubeconfig file.

use iac_core::prelude::*;
use iac_helm::{HelmProvider, Release};

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
    let stack = app.stack("main");

    let kubeconfig = stack.variable::<String>("kubeconfig");
    kubeconfig.default("~/.kube/config");
    stack.provider(HelmProvider::builder().kubernetes(|k| k.config_path(kubeconfig.value())));

    let release = stack.add(
        "hello",
        Release::builder()
            .name("hello-iac")
            .chart("./chart")
            .values([func::yamlencode(value!({ "greeting": "Hello" }))]),
    );
    stack.output("status", release.status());

    app.synth()?;
    Ok(())
}
