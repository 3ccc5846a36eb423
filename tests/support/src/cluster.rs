//! A Kubernetes control plane on loopback. It has no nodes, so it stores pods and runs none.

use std::fs;
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Finished, Runner, Server, free_port, install, run};

/// The version of the API server, its controller manager and kubectl.
pub const KUBERNETES_VERSION: &str = "1.34.3";

const ETCD: &str = "etcd=3.4.16";
const TOKEN: &str = "loopback-only";
/// That of an administrator whose requests are logged.
const AUDITED_TOKEN: &str = "loopback-only-audited";

/// etcd, kube-apiserver and kube-controller-manager with an empty store. They end on drop.
#[derive(Debug)]
pub struct Cluster {
    // Dropped in this order: each server before the one it calls, and their files last.
    _controllers: Server,
    _api: Server,
    _etcd: Server,
    folder: TempDir,
    programs: PathBuf,
}

impl Cluster {
    /// Installs the servers if need be, starts them and waits until the API is ready.
    pub fn start() -> Self {
        let [server, client] =
            ["server", "client"].map(|part| format!("kubernetes-{part}={KUBERNETES_VERSION}"));
        let programs = install(&[&server, &client, ETCD]).join("bin");
        let folder = tempfile::tempdir().expect("create the cluster's folder");
        let (etcd, etcd_url) = start_etcd(&programs, folder.path());
        let api = start_api(&programs, folder.path(), &etcd_url);

        let mut controllers = Command::new(programs.join("kube-controller-manager"));
        controllers.current_dir(folder.path()).args([
            "--kubeconfig=kubeconfig",
            "--controllers=clusterrole-aggregation,namespace",
            "--secure-port=0",
            "--leader-elect=false",
        ]);
        Self {
            _controllers: Server::start(&mut controllers),
            _api: api,
            _etcd: etcd,
            folder,
            programs,
        }
    }

    /// The file that makes a client this cluster's administrator.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    /// Runs kubectl on this cluster. It may fail.
    #[track_caller]
    pub fn kubectl(&self, arguments: &[&str]) -> Finished {
        run(kubectl(&self.programs, self.folder.path()).args(arguments))
    }

    /// Runs kubectl with `object` as its file.
    #[track_caller]
    pub fn kubectl_with(&self, arguments: &[&str], object: &Value) -> Finished {
        let file = tempfile::NamedTempFile::new().expect("create a file for the object");
        fs::write(&file, object.to_string()).expect("write the object");
        let mut command = kubectl(&self.programs, self.folder.path());
        run(command.args(arguments).arg("-f").arg(file.path()))
    }

    /// `object` as the server reads it when it is to be created at `path`, before any validation.
    pub fn decoded(&self, path: &str, object: &Value) -> Option<Value> {
        let url = format!("{path}?dryRun=All");
        self.kubectl_with(&["create", "--token", AUDITED_TOKEN, "--raw", &url], object);
        // The event is logged after the answer is sent, so the log is read after one more.
        self.kubectl(&["get", "--raw", "/livez"]).success();
        let log = fs::read_to_string(self.folder.path().join("audit.log")).ok()?;
        let events = log.lines().rev().filter(|line| line.contains(&url));
        let mut events = events.filter_map(|line| serde_json::from_str::<Value>(line).ok());
        events.next()?.get("requestObject").cloned()
    }

    /// The runner with its Kubernetes provider pointed here.
    pub fn attach(&self, runner: Runner) -> Runner {
        runner.env("KUBE_CONFIG_PATH", self.kubeconfig())
    }

    /// The OpenAPI v3 document of each group version that is served, in the order of their paths.
    pub fn openapi(&self) -> Vec<String> {
        let get = |path: &str| self.kubectl(&["get", "--raw", path]).success();
        let index = get("/openapi/v3").json();
        let paths = index["paths"].as_object().into_iter().flatten();
        let is_version = |path: &&String| {
            let parts: Vec<_> = path.split('/').collect();
            matches!(parts[..], ["api", _] | ["apis", _, _])
        };
        let paths = paths.map(|(path, _)| path).filter(is_version);
        paths
            .map(|path| get(&format!("/openapi/v3/{path}")).stdout)
            .collect()
    }
}

fn start_etcd(programs: &Path, folder: &Path) -> (Server, String) {
    let port = free_port();
    let url = format!("http://127.0.0.1:{port}");
    let peer = format!("http://127.0.0.1:{}", free_port());
    let mut command = Command::new(programs.join("etcd"));
    command.current_dir(folder).args([
        "--data-dir=etcd",
        "--unsafe-no-fsync",
        &format!("--listen-client-urls={url}"),
        &format!("--advertise-client-urls={url}"),
        &format!("--listen-peer-urls={peer}"),
        &format!("--initial-advertise-peer-urls={peer}"),
        &format!("--initial-cluster=default={peer}"),
    ]);
    let mut etcd = Server::start(&mut command);
    etcd.wait_for_port(port);
    (etcd, url)
}

fn start_api(programs: &Path, folder: &Path, etcd_url: &str) -> Server {
    let port = free_port();
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "users": [{"name": "admin", "user": {"token": TOKEN}}],
        "clusters": [{"name": "test", "cluster": {
            "server": format!("https://127.0.0.1:{port}"),
            "certificate-authority": folder.join("certificates/apiserver.crt"),
        }}],
    });
    fs::write(folder.join("kubeconfig"), kubeconfig.to_string()).expect("write the kubeconfig");
    let policy = json!({
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "omitStages": ["RequestReceived"],
        "rules": [{"level": "Request", "users": ["audited"]}],
    });
    fs::write(folder.join("audit.json"), policy.to_string()).expect("write the audit policy");
    let tokens = format!(
        "{TOKEN},admin,admin,system:masters\n{AUDITED_TOKEN},audited,audited,system:masters\n"
    );
    fs::write(folder.join("tokens.csv"), tokens).expect("write the token file");

    let mut command = Command::new(programs.join("kube-apiserver"));
    command.current_dir(folder).args([
        &format!("--etcd-servers={etcd_url}"),
        &format!("--secure-port={port}"),
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--cert-dir=certificates",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--audit-policy-file=audit.json",
        "--audit-log-path=audit.log",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--service-account-issuer=https://127.0.0.1",
        // The server makes this key for its own certificate before it reads these two.
        "--service-account-key-file=certificates/apiserver.key",
        "--service-account-signing-key-file=certificates/apiserver.key",
    ]);
    let mut api = Server::start(&mut command);
    api.wait_until(|| {
        TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok()
            && run(kubectl(programs, folder).args(["get", "--raw", "/readyz"])).code == Some(0)
    });
    api
}

fn kubectl(programs: &Path, folder: &Path) -> Command {
    let mut command = Command::new(programs.join("kubectl"));
    command.arg("--kubeconfig").arg(folder.join("kubeconfig"));
    command.arg("--cache-dir").arg(folder.join("cache"));
    command.env("KUBERC", "off");
    command
}
