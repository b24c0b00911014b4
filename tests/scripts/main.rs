//! Tests that run scripts. Each runs on every engine, and the engines must agree exactly.

mod cases;
mod generated;
mod trial;
