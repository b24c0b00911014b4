//! Mistakes in world files.

codes! { World:
}
