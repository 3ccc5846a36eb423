//! The language, as OpenTofu and Terraform evaluate it from JSON and from HCL.

mod blocks;
mod functions;
mod harness;
mod lifecycle;
mod loops;
mod mistakes;
mod modules;
mod overrides;
mod provisioners;
mod random;
mod schemas;
mod state;
mod text;
mod values;
mod variables;
mod versions;
