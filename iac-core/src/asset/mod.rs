//! Files that are copied into a stack's folder.

mod api;
mod archive;
mod built;
mod content;
mod listing;

pub use self::api::{Asset, AssetHandle};
