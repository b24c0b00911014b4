//! The server, driven over pipes as an editor drives it.

mod completion;
mod diagnostics;
mod editor;
mod navigation;
mod reading;
mod session;
