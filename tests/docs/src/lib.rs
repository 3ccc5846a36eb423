//! The README and the pages under `docs/`, as doctests.

macro_rules! pages {
    ($($module:ident = $file:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../../docs/", $file))]
            mod $module {}
        )*

        #[test]
        fn every_page_is_listed() {
            let docs = iac_test_support::workspace_root().join("docs");
            for page in std::fs::read_dir(docs).unwrap() {
                let name = page.unwrap().file_name();
                assert!([$($file),*].iter().any(|file| name == *file), "{name:?} is not listed");
            }
        }
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
mod readme {}

pages! {
    architecture = "architecture.md",
    aws = "aws.md",
    cdktf = "cdktf.md",
    checks = "checks.md",
    cli = "cli.md",
    contributing = "contributing.md",
    convert = "convert.md",
    derive = "derive.md",
    engine = "engine.md",
    expressions = "expressions.md",
    getting_started = "getting-started.md",
    glossary = "glossary.md",
    kubernetes = "kubernetes.md",
    language = "language.md",
    limits = "limits.md",
    performance = "performance.md",
    providers = "providers.md",
    review = "review.md",
    safety = "safety.md",
    security = "security.md",
    stacks = "stacks.md",
    testing = "testing.md",
    tutorial = "tutorial.md",
}
