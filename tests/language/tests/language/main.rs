#![allow(dead_code)]
//! The language, as OpenTofu and Terraform evaluate it from JSON and from HCL.

mod functions;
mod harness;
mod loops;
mod random;
mod schemas;
mod text;
mod values;
mod variables;
