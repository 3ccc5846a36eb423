//! `graph`.

use iac_core::prelude::*;
use iac_test_support::Engine;

use crate::site::{Site, holder};

#[test]
fn references_become_arrows_in_both_formats_and_text_does_not() {
    for format in [Format::Json, Format::Hcl] {
        let site = Site::new(Engine::Tofu);
        let app = App::new().root(site.root()).format(format);
        let stack = app.stack("end");
        let a = holder(&stack, "a", "${null_resource.c.id} null_resource.b");
        let b = holder(&stack, "b", stack.local("via", template!("x{}", a.id())));
        holder(&stack, "c", "1").depends_on(&b);
        let next = app.stack("next");
        next.depends_on(&stack);
        holder(&next, "d", "1");
        app.synth().unwrap();

        let mermaid = "\
flowchart LR
  subgraph s0 [\"end\"]
    s0_0[\"null_resource.a\"]
    s0_1[\"null_resource.b\"]
    s0_2[\"null_resource.c\"]
    s0_0 --> s0_1
    s0_1 --> s0_2
  end
  subgraph s1 [\"next\"]
    s1_0[\"null_resource.d\"]
  end
  s0 ==> s1
";
        assert_eq!(site.iac("graph").success().stdout, mermaid);
        site.iac("graph --format dot")
            .success()
            .says("s0_0 -> s0_1")
            .says("s0 -> s1 [ltail=cluster_s0");
        site.iac("graph --format dot --stacks-only")
            .says("s0 [label=\"end\"] s1 [label=\"next\"] s0 -> s1 }");
    }
}

#[test]
fn a_name_from_an_override_stays_text() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| {
        let path = r#"resource.terraform_data["a\"] --> b[\"\\"].input"#;
        app.stack("main").add_override(path, 1);
    });
    site.iac("graph")
        .success()
        .says("s0_0[\"terraform_data.a#34;#93; --#62; b#91;#34;#92;\"]");
    site.iac("graph --format dot")
        .success()
        .says(r#"[label="terraform_data.a&#34;&#93; --&#62; b&#91;&#34;\\"]"#);
}
