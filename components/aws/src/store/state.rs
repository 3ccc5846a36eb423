//! A bucket for the state of stacks.

use iac_core::prelude::*;

use super::bucket::Bucket;

/// A protected [`Bucket`] for state, in a stack of its own.
///
/// That stack has local state at first, as there is no bucket yet. Once it is deployed, add
/// `state.keep(&bootstrap)` and run `cargo iac plan bootstrap --migrate-state`.
///
/// ```
/// use iac_aws_components::StateBucket;
/// use iac_core::prelude::*;
///
/// let app = App::new();
/// let bootstrap = app.stack("bootstrap");
/// let state = StateBucket::new(&bootstrap, "state", "acme-state", "eu-west-1");
///
/// let shop = app.stack("shop");
/// state.keep(&shop);
/// assert!(shop.to_hcl()?.contains("shop.tfstate"));
/// # Ok::<(), iac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct StateBucket {
    /// Holds all that it made.
    pub scope: Scope,
    /// The bucket, with its handles and grants.
    pub bucket: Bucket,
    reference: StateBucketRef,
}

component!(StateBucket => StateBucketRef);

impl StateBucket {
    /// Adds the bucket. Its name and region are plain text, as a backend takes nothing else.
    #[track_caller]
    pub fn new(scope: &Scope, id: impl AsRef<str>, name: &str, region: &str) -> Self {
        let bucket = Bucket::builder(scope, id).name(name).build();
        for resource in bucket.scope.nodes() {
            resource.set("region", region);
        }
        Self {
            scope: bucket.scope.clone(),
            reference: StateBucketRef {
                owner: Some(scope.stack()),
                ..Self::existing(name, region)
            },
            bucket,
        }
    }

    /// One that another project has made.
    pub fn existing(name: &str, region: &str) -> StateBucketRef {
        StateBucketRef {
            name: name.to_owned(),
            region: region.to_owned(),
            folder: String::new(),
            owner: None,
        }
    }
}

/// A bucket for state that the program made, or one that [exists](StateBucket::existing).
#[derive(Clone, Debug)]
pub struct StateBucketRef {
    name: String,
    region: String,
    folder: String,
    owner: Option<Stack>,
}

impl StateBucketRef {
    /// The same bucket with its keys under `folder`, for projects that share it.
    #[must_use]
    pub fn under(&self, folder: &str) -> Self {
        let parts = folder.split('/').filter(|it| !it.is_empty());
        Self {
            folder: parts.fold(self.folder.clone(), |all, part| format!("{all}{part}/")),
            ..self.clone()
        }
    }

    /// Keeps the stack's state under `<its id>.tfstate`, locked, and deploys it after the bucket.
    #[track_caller]
    pub fn keep(&self, stack: &Stack) -> backend::S3Handle {
        if let Some(owner) = self.owner.as_ref().filter(|it| it.id() != stack.id()) {
            stack.depends_on(owner);
        }
        let backend = backend::S3::builder()
            .bucket(&self.name)
            .region(&self.region)
            .key(format!("{}{}.tfstate", self.folder, stack.id()))
            .use_lockfile(true);
        stack.backend(backend)
    }
}
