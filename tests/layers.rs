//! The shape of the crate: who may import from whom, and what is public.

use std::fs;
use std::path::{Path, PathBuf};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

fn crate_root() -> String {
    fs::read_to_string(Path::new(SOURCE).join("lib.rs")).unwrap()
}

fn files_of(module: &Path) -> Vec<PathBuf> {
    match fs::read_dir(module) {
        Ok(entries) => entries.flat_map(|entry| files_of(&entry.unwrap().path())).collect(),
        Err(_) if module.exists() => vec![module.into()],
        Err(_) => vec![module.with_extension("rs")],
    }
}

fn product_files(module: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_of(module).into_iter().filter(|file| {
        let name = file.strip_prefix(SOURCE).unwrap().to_str().unwrap();
        name.ends_with(".rs") && !name.contains("tests")
    })
}

/// The first name after each `prefix` outside comments and tests. Tests may use any game.
fn imports<'a>(source: &'a str, prefix: &str) -> Vec<&'a str> {
    let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = product.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split(prefix).skip(1));
    paths
        .map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
        .collect()
}

#[test]
fn a_module_imports_only_from_those_that_the_crate_root_lists_before_it() {
    let root = crate_root();
    let layers: Vec<_> = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    let (mut checked, mut upward) = (0, Vec::new());
    for (height, layer) in layers.iter().enumerate() {
        for file in product_files(&Path::new(SOURCE).join(layer)) {
            for import in imports(&fs::read_to_string(&file).unwrap(), "crate::") {
                checked += 1;
                if !layers[..=height].contains(&import) {
                    upward.push(format!("{} imports crate::{import}", file.display()));
                }
            }
        }
    }
    assert!(checked > 300 && upward.is_empty(), "of {checked} imports: {upward:#?}");
}

#[test]
fn no_game_imports_another() {
    let folder = Path::new(SOURCE).join("games");
    let list = fs::read_to_string(folder.join("mod.rs")).unwrap();
    let games = list.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let (games, mut own, mut foreign) = (Vec::from_iter(games), 0, Vec::new());
    for game in &games {
        for file in product_files(&folder.join(game)) {
            let source = fs::read_to_string(&file).unwrap();
            let names = ["games::", "games::{", "super::"].map(|prefix| imports(&source, prefix));
            for name in names.concat().into_iter().filter(|name| games.contains(name)) {
                match name == *game {
                    true => own += 1,
                    false => foreign.push(format!("{} imports {name}", file.display())),
                }
            }
        }
    }
    assert!(own > 30 && foreign.is_empty(), "beside {own} of their own: {foreign:#?}");
}

/// Each name here is promised for good, so adding one should take a second thought.
#[test]
fn the_public_items_are_the_chosen_ones() {
    let root = crate_root();
    let exports = root.split("\npub use ").skip(1).flat_map(|item| {
        let names = item.split_once("::").unwrap().1.split(';').next().unwrap();
        names.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
    });
    let chosen = "Board Document Engine Error Limits Line Node Progress Score Search Stop check_game \
        App run Game Notation NotationError Outcome Picture Setting Side Evaluate Features";
    assert_eq!(exports.collect::<Vec<_>>().join(" "), chosen);
    assert_eq!(root.matches("pub mod ").count(), root.matches("#[doc(hidden)]\npub mod ").count());
}
