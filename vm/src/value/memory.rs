//! The exact count of a player's memory.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::Arc;

use super::heap::{Counted, Items, Shape};
use crate::{Fault, FaultKind, Flat, Outcome};

/// A handle on one count, which clones share. Every allocation points to the count that it was
/// charged to, so that it is credited wherever it is freed.
pub struct Memory(NonNull<Ledger>);

/// Lives while it has handles or allocations, each of which claims some bytes.
#[repr(C)]
pub(crate) struct Ledger {
    pub(crate) free: Cell<usize>,
    limit: usize,
    handles: Cell<usize>,
    /// The bytes claimed through handles, which lapse with the last of them.
    outside: Cell<usize>,
    /// Freed lists and records with their buffers, since reusing one is far cheaper than `malloc`.
    spare: Cell<Flat<Box<Counted<Items>>>>,
    /// Records point into these.
    shapes: Arc<[Shape]>,
}

const SPARE_ARRAYS: usize = 512;
const SPARE_CAPACITY: usize = 64;

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self::with_shapes(limit, Arc::default())
    }

    pub(crate) fn with_shapes(limit: usize, shapes: Arc<[Shape]>) -> Self {
        let ledger = Ledger {
            free: limit.into(),
            limit,
            handles: 1.into(),
            outside: 0.into(),
            spare: Cell::default(),
            shapes,
        };
        Self(NonNull::from(Box::leak(Box::new(ledger))))
    }

    pub fn used(&self) -> usize {
        self.ledger().limit - self.ledger().free.get()
    }

    /// Fails if this many more bytes would not fit, as for scratch space.
    #[inline]
    pub fn check(&self, bytes: usize) -> Outcome<()> {
        self.ledger().check(bytes)
    }

    #[inline]
    pub fn claim(&self, bytes: usize) -> Outcome<()> {
        self.ledger().claim(bytes)?;
        self.ledger().outside.update(|outside| outside + bytes);
        Ok(())
    }

    /// Gives back bytes that were claimed through a handle.
    #[inline]
    pub fn release(&self, bytes: usize) {
        let outside = self.ledger().outside.get().checked_sub(bytes);
        self.ledger().outside.set(outside.expect("no more memory is released than was claimed"));
        self.ledger().release(bytes);
    }

    #[inline]
    pub(crate) fn ledger(&self) -> &Ledger {
        // SAFETY: this handle keeps the ledger alive.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    pub(super) fn pointer(&self) -> NonNull<Ledger> {
        self.0
    }
}

impl Ledger {
    #[inline]
    fn check(&self, bytes: usize) -> Outcome<()> {
        if bytes <= self.free.get() { Ok(()) } else { Err(self.exhausted()) }
    }

    #[inline]
    pub(super) fn claim(&self, bytes: usize) -> Outcome<()> {
        self.check(bytes)?;
        self.free.set(self.free.get() - bytes);
        Ok(())
    }

    #[inline]
    pub(super) fn release(&self, bytes: usize) {
        self.free.set(self.free.get() + bytes);
    }

    #[cold]
    fn exhausted(&self) -> Fault {
        let message = format!("this needs more memory than the limit of {} bytes", self.limit);
        Fault::new(FaultKind::OutOfMemory, message)
    }

    pub(crate) fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    #[inline]
    pub(super) fn reuse(&self) -> Option<Box<Counted<Items>>> {
        // SAFETY: nothing else borrows the cell, and `pop` runs no other code.
        unsafe { &mut *self.spare.as_ptr() }.pop()
    }

    /// Keeps an emptied array for reuse, if it is small.
    #[inline]
    pub(super) fn recycle(&self, array: Box<Counted<Items>>) {
        // SAFETY: nothing else borrows the cell, and an emptied array drops no value.
        let spare = unsafe { &mut *self.spare.as_ptr() };
        if spare.len() < SPARE_ARRAYS && array.content.values.capacity() <= SPARE_CAPACITY {
            spare.push(array);
        }
    }

    /// Frees the ledger if nothing needs it any more.
    ///
    /// # Safety
    /// The ledger is alive, and the caller does not use it again.
    #[inline]
    pub(super) unsafe fn leave(ledger: NonNull<Self>) {
        // SAFETY: the caller vouches for the pointer. With no handle and no byte, it was the last.
        unsafe {
            let Self { handles, free, limit, .. } = ledger.as_ref();
            if handles.get() == 0 && free.get() == *limit {
                drop(Box::from_raw(ledger.as_ptr()));
            }
        }
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        self.ledger().handles.update(|handles| handles + 1);
        Self(self.0)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.ledger().handles.update(|handles| handles - 1);
        if self.ledger().handles.get() == 0 {
            self.release(self.ledger().outside.get());
        }
        // SAFETY: this handle kept it alive until now.
        unsafe { Ledger::leave(self.0) }
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} of {} bytes", self.used(), self.ledger().limit)
    }
}
