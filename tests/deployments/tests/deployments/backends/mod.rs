//! The state backends. Nothing here connects to one.

mod locations;
mod readers;
mod settings;
