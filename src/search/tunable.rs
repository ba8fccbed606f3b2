//! Search parameters: constants in a normal build, options in one with the `tune` feature.

use std::sync::atomic::{AtomicI32, Ordering};

#[derive(Debug)]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    value: AtomicI32,
}

impl Tunable {
    pub const fn new(name: &'static str, default: i32, min: i32, max: i32) -> Self {
        assert!(min <= default && default <= max);
        Self { name, default, min, max, value: AtomicI32::new(default) }
    }

    #[inline(always)]
    pub fn get(&self) -> i32 {
        self.value.load(Ordering::Relaxed)
    }

    pub fn set(&self, value: i32) {
        self.value.store(value, Ordering::Relaxed);
    }
}

/// Declares each parameter once, as `name = default, min..=max;`. It becomes a function `name()`
/// and an item of `ALL`.
macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:literal, $min:literal..=$max:literal;)*) => {
        #[allow(non_upper_case_globals)]
        mod cells {
            use $crate::search::Tunable;
            $(pub static $name: Tunable = Tunable::new(stringify!($name), $default, $min, $max);)*
        }

        pub const ALL: &[&$crate::search::Tunable] = &[$(&cells::$name),*];

        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name() -> i32 {
                if cfg!(feature = "tune") { cells::$name.get() } else { $default }
            }
        )*
    };
}

pub(crate) use tunables;
