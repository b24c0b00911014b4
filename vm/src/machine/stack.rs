//! The slots that hold globals, constants and registers.
#![allow(unsafe_code)]

use crate::Value;

/// It never moves, since native code points into it. It has room for the deepest chain of calls,
/// but starts as zeros, which are `empty`, so pages that are never reached cost nothing.
pub(super) struct Stack(*mut [u64]);

impl Stack {
    pub(super) fn new(slots: usize) -> Self {
        Self(Box::into_raw(
            vec![0; slots * size_of::<Value>() / size_of::<u64>()].into_boxed_slice(),
        ))
    }

    pub(super) fn slot(&self, position: usize) -> *mut Value {
        self.0.cast::<Value>().wrapping_add(position)
    }

    /// Drops the values before `end`, which is one of its slots. None after it is on the heap.
    pub(super) fn release_up_to(&mut self, end: *mut Value) {
        for slot in (0..).map(|position| self.slot(position)).take_while(|&slot| slot < end) {
            // SAFETY: the slot is inside the stack, and holds a valid value.
            drop(unsafe { slot.replace(Value::EMPTY) });
        }
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a box, and nothing uses it after this.
        drop(unsafe { Box::from_raw(self.0) });
    }
}
