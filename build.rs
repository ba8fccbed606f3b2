//! Chooses the chess network to embed: the file that `EVALFILE` names, as OpenBench sets it, or
//! else the shipped one.

fn main() {
    let chosen = std::env::var("EVALFILE").ok().filter(|path| !path.is_empty());
    let path = chosen.unwrap_or("weights/chess.weights".into());
    let absolute = std::path::absolute(&path).expect("the path is not empty");
    // A wrong file would otherwise only show when the engine starts.
    let bytes =
        std::fs::read(&absolute).unwrap_or_else(|error| panic!("cannot read {path}: {error}"));
    assert!(bytes.starts_with(b"PLYWEVAL"), "{path} is not a file of weights");
    println!("cargo::rustc-env=CHESS_WEIGHTS={}", absolute.display());
    println!("cargo::rerun-if-changed={path}");
    println!("cargo::rerun-if-env-changed=EVALFILE");
}
