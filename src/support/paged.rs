//! A large zeroed value whose memory is taken from the system only where it is used.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::MmapMut;

/// A zeroed box would be cleared in full, which takes longer than a short search.
pub struct Paged<T> {
    memory: MmapMut,
    value: PhantomData<T>,
}

impl<T: Zeroable> Paged<T> {
    pub fn zeroed() -> Self {
        const { assert!(align_of::<T>() <= 4096 && !std::mem::needs_drop::<T>()) };
        let memory = MmapMut::map_anon(size_of::<T>());
        let memory = memory.unwrap_or_else(|_| handle_alloc_error(Layout::new::<T>()));
        Self { memory, value: PhantomData }
    }
}

impl<T> Deref for Paged<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the mapping is page-aligned and as long as a `T`. It began as zeros, which are a
        // valid `T`, and is only ever written as one.
        unsafe { &*self.memory.as_ptr().cast() }
    }
}

impl<T> DerefMut for Paged<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and `&mut self` excludes all other references.
        unsafe { &mut *self.memory.as_mut_ptr().cast() }
    }
}
