//! `import`, against moto.

use iac_test_support::{Engine, Moto};

use crate::trial::Trial;

const PROVIDER: &str = r#"
variable "region" {
  type    = string
  default = "eu-west-1"
}

provider "aws" {
  region            = var.region
  s3_use_path_style = true
}
"#;

const OBJECTS: &str = r#"
resource "aws_vpc" "it" {
  cidr_block         = "10.1.0.0/16"
  enable_dns_support = false
  tags               = { Name = "with $${braces} and \"quotes\"" }
}

resource "aws_subnet" "it" {
  vpc_id     = aws_vpc.it.id
  cidr_block = "10.1.1.0/24"
}

resource "aws_security_group" "it" {
  vpc_id = aws_vpc.it.id

  ingress {
    from_port   = 0
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}

output "ids" {
  value = { aws_vpc = aws_vpc.it.id, aws_subnet = aws_subnet.it.id, aws_security_group = aws_security_group.it.id }
}
"#;

#[test]
#[ignore = "slow"]
fn the_rust_for_an_object_plans_its_import_and_no_change() {
    for engine in Engine::ALL {
        let (mut trial, moto) = (Trial::new("import", engine, &["aws"]), Moto::start());
        trial.env.extend(
            moto.env()
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value.into())),
        );
        trial.write("elsewhere/main.tf", [PROVIDER, OBJECTS].concat());
        trial.apply("elsewhere");
        let ids = trial.bare("-chdir=elsewhere output -json").json();

        trial.write("main.tf", PROVIDER);
        trial.iac("convert").success();
        trial.write(
            "Cargo.toml",
            trial
                .read("Cargo.toml")
                .replace("providers/aws\"", "providers/aws\", features = [\"ec2\"]"),
        );
        let mut main = trial.read("src/main.rs");
        for (kind, id) in ids["ids"]["value"].as_object().unwrap() {
            let said = trial
                .iac(&format!(
                    "import {kind} {} --name kept",
                    id.as_str().unwrap()
                ))
                .success();
            trial.write(
                &format!("src/{kind}.rs"),
                said.says("import_from").never_says("null").stdout,
            );
            main = format!(
                "mod {kind};\n{}",
                main.replace(
                    ".verbatim();",
                    &format!(".verbatim();\n{kind}::define(stack);")
                )
            );
        }
        trial
            .iac("import aws_vpc vpc-00000000")
            .failure()
            .says("non-existent");
        trial.write("src/main.rs", main);
        trial.iac("deploy --auto-approve").success();
        trial.bare("-chdir=elsewhere plan -detailed-exitcode");
        assert_eq!(trial.bare("state list").stdout.lines().count(), 3);
        trial.assert_no_changes("");
    }
}
