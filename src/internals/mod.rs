//! What the fuzz targets need from inside. This is no API: any release
//! may change it.

mod fuzz_files;
mod fuzz_text;

/// Feeds bytes to a reader and uses whatever it accepts. Any panic is a fault.
type FuzzTarget = fn(&[u8]);

pub const FUZZ_TARGETS: [(&str, FuzzTarget); 20] = [
    ("dialects", fuzz_text::dialects),
    ("positions", fuzz_text::positions),
    ("moves", fuzz_text::moves),
    ("pgn", |bytes| fuzz_text::records("chess", bytes)),
    ("epd", |bytes| fuzz_text::problems("chess", bytes)),
    ("ggf", |bytes| fuzz_text::records("othello", bytes)),
    ("obf", |bytes| fuzz_text::problems("othello", bytes)),
    ("pdn", |bytes| fuzz_text::records("checkers", bytes)),
    ("sgf", |bytes| fuzz_text::records("go", bytes)),
    ("streams", fuzz_files::stream),
    ("requests", fuzz_text::request),
    ("books", fuzz_files::book),
    ("trees", fuzz_text::tree),
    ("efg", |bytes| fuzz_text::tree(&[b"EFG 2 R ", bytes].concat())),
    ("weights", fuzz_files::weights),
    ("selfplay", fuzz_files::self_play),
    ("tablebases", fuzz_files::tablebases),
    ("syzygy", fuzz_files::syzygy),
    ("matches", fuzz_files::match_folder),
    ("flags", fuzz_text::match_flags),
];

/// Runs the target of this name.
pub fn fuzz(name: &str, bytes: &[u8]) {
    let found = FUZZ_TARGETS.iter().find(|(known, _)| *known == name);
    found.expect("a target's file is named as in the list").1(bytes);
}
