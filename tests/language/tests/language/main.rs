//! The language, as OpenTofu and Terraform evaluate it from JSON and from HCL.

mod ahead;
mod blocks;
mod closures;
mod entries;
mod functions;
mod harness;
mod imports;
mod inputs;
mod lifecycle;
mod loops;
mod mistakes;
mod modules;
mod one_engine;
mod overrides;
mod provisioners;
mod random;
mod rust_modules;
mod schemas;
mod state;
mod text;
mod values;
mod variables;
mod verbatim;
mod versions;
