//! Every seed and every finding of the fuzz targets, replayed.

use std::fs;
use std::path::Path;

use plyward::internals::FUZZ_TARGETS;

#[test]
fn each_target_survives_its_samples_and_their_beginnings() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/fuzz");
    let replay = move || {
        for (name, target) in FUZZ_TARGETS {
            let samples = fs::read_dir(root.join(name)).unwrap().map(|it| it.unwrap().path());
            let samples: Vec<_> = samples.collect();
            assert!(!samples.is_empty(), "{name} has no sample");
            for path in samples {
                println!("{}", path.display());
                let bytes = fs::read(path).unwrap();
                (0..=4).for_each(|quarters| target(&bytes[..bytes.len() * quarters / 4]));
            }
        }
    };
    // As much stack as a search thread has.
    std::thread::Builder::new().stack_size(16 << 20).spawn(replay).unwrap().join().unwrap();
}
