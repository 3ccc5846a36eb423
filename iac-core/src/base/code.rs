//! The codes of iac's own diagnostics. Programs name them, so a code is never changed or reused.

macro_rules! codes {
    ($($code:ident $name:literal)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum Code {
            $($code,)*
        }

        /// Every code, for the test that compares them with the manual.
        pub const CODES: &[&str] = &[$($name,)*];
    };
}

codes! {
    CannotWrite "cannot-write"
    Cycle "cycle"
    DuplicateId "duplicate-id"
    InvalidAspect "invalid-aspect"
    InvalidAsset "invalid-asset"
    InvalidBackend "invalid-backend"
    InvalidChange "invalid-change"
    InvalidDeclaration "invalid-declaration"
    InvalidEncryption "invalid-encryption"
    InvalidId "invalid-id"
    InvalidImport "invalid-import"
    InvalidLoop "invalid-loop"
    InvalidManifest "invalid-manifest"
    InvalidMetaArgument "invalid-meta-argument"
    InvalidModule "invalid-module"
    InvalidMove "invalid-move"
    InvalidOverride "invalid-override"
    InvalidProvider "invalid-provider"
    InvalidReference "invalid-reference"
    InvalidSetting "invalid-setting"
    InvalidValue "invalid-value"
    MisplacedSecret "misplaced-secret"
    MissingArgument "missing-argument"
    NotYaml "not-yaml"
    UnsafeState "unsafe-state"

    AmbiguousMove "ambiguous-move"
    BadFormat "bad-format"
    BadLength "bad-length"
    ConflictingArguments "conflicting-arguments"
    Custom "custom"
    DebugText "debug-text"
    DuplicateName "duplicate-name"
    FailingCall "failing-call"
    InvalidPolicy "invalid-policy"
    LedgerChange "ledger-change"
    MissingAlternative "missing-alternative"
    MissingInstance "missing-instance"
    MisspeltLevel "misspelt-level"
    NeverNull "never-null"
    NotAllowed "not-allowed"
    OutOfRange "out-of-range"
    ReferenceAsText "reference-as-text"
    ReplacedValue "replaced-value"
    SubnetOutsideNetwork "subnet-outside-network"
    SubnetOverlap "subnet-overlap"
    UnencryptedReader "unencrypted-reader"
    UnknownAction "unknown-action"
    UnknownAtPlan "unknown-at-plan"
    UnknownKey "unknown-key"
    UnusedModule "unused-module"
    WrongReference "wrong-reference"
}

impl Code {
    pub fn name(self) -> &'static str {
        CODES[self as usize]
    }
}
