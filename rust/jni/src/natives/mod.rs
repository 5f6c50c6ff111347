//! The native methods, in modules that follow the Java classes which declare them.
//!
//! Offsets and sizes are in bytes throughout; Java converts from elements.

mod buffer;
mod commands;
mod context;
mod device;
mod diagnostics;
mod event;
mod handle;
mod image;
mod kernel;
mod library;
mod mapping;
mod object_code;
mod platform;
mod profile;
mod program;
mod query;
mod queue;
mod rect;
mod selector;
mod shared_arena;
mod trace;
mod translator;
