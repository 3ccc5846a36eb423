//! Deploys to the current context of the kubeconfig file.

use iac_core::prelude::*;
use iac_kubernetes::{ConfigMapV1, KubernetesProvider, NamespaceV1};

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
    let stack = app.stack("main");

    let kubeconfig = stack.variable::<String>("kubeconfig");
    kubeconfig.default("~/.kube/config");
    stack.provider(KubernetesProvider::builder().config_path(kubeconfig.value()));

    let namespace = stack.add(
        "hello",
        NamespaceV1::builder().metadata(|m| m.name("hello-iac")),
    );
    stack.add(
        "settings",
        ConfigMapV1::builder()
            .metadata(|m| m.name("settings").namespace(namespace.metadata().name()))
            .data([("greeting", "Hello")]),
    );
    stack.output("namespace", namespace.metadata().name());

    app.synth()?;
    Ok(())
}
