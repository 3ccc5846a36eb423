//! Provisioners and connections.

use iac_core::prelude::*;
use iac_core::provisioner::{File, LocalExec, OnFailure, RemoteExec, Ssh, When, WinRm};

use crate::harness::everywhere;
use crate::schemas::data;

#[test]
fn local_commands_run_in_order_at_create_and_destroy() {
    everywhere(&[], |project| {
        let log = |text: Expr<String>| {
            LocalExec::builder()
                .command("echo \"${TEXT}\" >> log")
                .environment([("TEXT", text)])
                .working_dir(project_path(""))
        };
        let runner = project.synth(|stack| {
            let first = stack.add("first", data("one"));
            first
                .provisioner(|it| log(template!("made {}", it.output())))
                .provisioner(|_| {
                    LocalExec::builder()
                        .command("exit 1")
                        .on_failure(OnFailure::Continue)
                })
                .provisioner(|_| {
                    log(template!("own handle {}", first.output()))
                        .interpreter(["sh", "-c"])
                        .quiet(true)
                })
                .provisioner(|it| log(template!("gone {}", it.output())).when(When::Destroy));
            let each = stack.add_each("each", ["k"], |_, _| data(first.output()));
            each.provisioner(|it| {
                log(template!("gone {} {}", each.key(), it.output())).when(When::Destroy)
            });
        });
        runner.apply().destroy();
        assert_eq!(
            project.read("log"),
            "made one\nown handle one\ngone k one\ngone one\n"
        );
    });
}

/// The engine checks each argument at plan, and connects only at apply.
#[test]
fn remote_provisioners_and_every_connection_argument_are_accepted() {
    everywhere(&[], |project| {
        let runner = project.synth(|stack| {
            let machine = stack.add("machine", data("name"));
            machine
                .connection(|it| {
                    let ssh = Ssh::builder()
                        .host(it.id())
                        .port(1)
                        .user("u")
                        .password("p")
                        .timeout("1s")
                        .script_path("s");
                    let ssh = ssh
                        .private_key("k")
                        .certificate("c")
                        .agent(false)
                        .agent_identity("i")
                        .host_key("h")
                        .target_platform("unix");
                    let ssh = ssh
                        .bastion_host(it.id())
                        .bastion_host_key("h")
                        .bastion_port(1)
                        .bastion_user("u")
                        .bastion_password("p");
                    let ssh = ssh.bastion_private_key("k").bastion_certificate("c");
                    ssh.proxy_scheme("http")
                        .proxy_host(it.id())
                        .proxy_port(1)
                        .proxy_user_name("u")
                        .proxy_user_password("p")
                })
                .provisioner(|_| RemoteExec::builder().inline(["echo ${HOME}"]))
                .provisioner(|_| File::builder().content("text").destination("to"))
                .provisioner(|it| {
                    let winrm = WinRm::builder()
                        .host(it.id())
                        .port(1)
                        .user("u")
                        .password("p")
                        .https(true)
                        .insecure(false);
                    let winrm = winrm
                        .use_ntlm(true)
                        .cacert("c")
                        .script_path("s")
                        .timeout("1s");
                    RemoteExec::builder().scripts(["a", "b"]).put_winrm(winrm)
                })
                .provisioner(|it| {
                    File::builder()
                        .source("from")
                        .destination("to")
                        .ssh(|ssh| ssh.host(it.id()))
                });
        });
        let plan = runner.plan();
        let provisioners = plan["configuration"]["root_module"]["resources"][0]["provisioners"]
            .as_array()
            .unwrap();
        let types: Vec<_> = provisioners
            .iter()
            .map(|provisioner| &provisioner["type"])
            .collect();
        assert_eq!(types, ["remote-exec", "file", "remote-exec", "file"]);
    });
}
