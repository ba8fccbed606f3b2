//! Running out of memory ends the program with a message and status 1, where Rust would abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Write};

thread_local! {
    static MAY_FAIL: Cell<bool> = const { Cell::new(false) };
}

/// The system's allocator, for the binary to install.
pub struct Allocator;

// SAFETY: each method is that of `System`, except that a failure may end the process.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        checked(unsafe { System.realloc(memory, layout, size) }, size)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(memory, layout) }
    }
}

fn checked(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && !MAY_FAIL.get() {
        exhausted(bytes);
    }
    memory
}

/// Lets `try_reserve` inside `work` fail, for a caller that has something better to say.
pub fn fallibly<T>(work: impl FnOnce() -> T) -> T {
    let before = MAY_FAIL.replace(true);
    let result = work();
    MAY_FAIL.set(before);
    result
}

/// Allocates nothing. No file is harmed, since all are written so as to survive a kill.
#[cold]
pub fn exhausted(bytes: usize) -> ! {
    let _ = writeln!(io::stderr(), "error: out of memory: the system refused {bytes} more bytes");
    std::process::exit(1)
}
