//! Errors that stop a running handler.

codes! { Run:
}
