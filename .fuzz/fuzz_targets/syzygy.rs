#![no_main]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plyward::internals::fuzz("syzygy", bytes));
