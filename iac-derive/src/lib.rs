//! The derive macros of iac-core.
