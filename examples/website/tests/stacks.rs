//! Tests that need no engine. `IAC_UPDATE_SNAPSHOTS=1 cargo test` rewrites the snapshot.

use iac_core::{prelude::*, testing};
use iac_example_website::build;
use iac_local::File;

#[test]
fn the_page_is_read_only() {
    testing::inspect(&build(&App::new()), |site| {
        site.assert_count::<File>(1);
        site.assert_has(File::builder().file_permission("0444"));
        assert!(site.get::<File>("home/page").content_input().is_none());
    });
}

#[test]
fn the_configuration_is_as_reviewed() -> iac_core::Result<()> {
    testing::assert_snapshot("tests/snapshots/site.tf", &build(&App::new()).to_hcl()?);
    Ok(())
}
