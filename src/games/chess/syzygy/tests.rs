//! Tables made up here, since real ones are no part of the project. `scripts/check_syzygy.py`
//! compares real ones with another reader.

use std::cmp::Ordering;
use std::fs;

use super::material::Material;
use super::table::{Metric, Table};
use super::{Syzygy, Wdl, open};
use crate::game::{Game, GameHistory, Notation};
use crate::games::chess::rules::Position;
use crate::search::{Ratings, Tablebases};

const PLACINGS: usize = 31_332;

/// A file of KRvK up to the headers of its arrays.
fn beginning(metric: Metric) -> Vec<u8> {
    [&metric.magic()[..], &[1, 0x00, 0x66, 0x44, 0xee, 0]].concat()
}

fn sealed(mut file: Vec<u8>) -> Vec<u8> {
    file.resize(file.len().next_multiple_of(64), 0);
    [file, vec![0xab; 16]].concat()
}

/// White to move wins, and Black to move loses.
fn wdl_file() -> Vec<u8> {
    sealed([beginning(Metric::Wdl), vec![128, 4, 128, 0]].concat())
}

/// For White to move: distances in plies that go 3, 7, 9 round and round.
fn dtz_file() -> Vec<u8> {
    // 64 bytes hold 170 times the three bits 101.
    let per_block = 170 * 3;
    let blocks = PLACINGS.div_ceil(per_block);
    let mut file = beginning(Metric::Dtz);
    // Flags; blocks of 2^6 bytes; a span of 2^10; one length more than there are blocks.
    file.extend([2 | 4, 6, 10, 1, blocks as u8, 0, 0, 0]);
    // Symbol 3, the pair of 0 and 1, has the code 1, and symbol 2 has the code 01.
    file.extend([2, 1, 3, 0, 1, 0]);
    file.extend([4, 0, 0, 0xf0, 0xff, 1, 0xf0, 0xff, 2, 0xf0, 0xff, 0, 0x10, 0]);
    file.extend([3, 3, 7, 9, 0, 0, 0]);
    file.resize(file.len().next_multiple_of(2), 0);
    for middle in (512..PLACINGS + 512).step_by(1024) {
        file.extend(((middle / per_block) as u32).to_le_bytes());
        file.extend(((middle % per_block) as u16).to_le_bytes());
    }
    (0..=blocks).for_each(|_| file.extend((per_block as u16 - 1).to_le_bytes()));
    file.resize(file.len().next_multiple_of(64), 0);
    (0..blocks).for_each(|_| file.extend([0xb6, 0xdb, 0x6d].iter().cycle().take(64)));
    sealed(file)
}

fn table(file: Vec<u8>, metric: Metric) -> Result<Table, &'static str> {
    Table::new(Box::new(file), Material::from_name("KRvK").unwrap(), metric)
}

fn syzygy(files: [(Vec<u8>, Metric); 2]) -> Syzygy {
    let material = Material::from_name("KvKR").unwrap().either_way();
    let tables = files.map(|(file, metric)| Some(((material, metric), table(file, metric).ok()?)));
    Syzygy { tables: tables.into_iter().flatten().collect(), most_pieces: 3, ..Syzygy::default() }
}

fn whole() -> Syzygy {
    syzygy([(wdl_file(), Metric::Wdl), (dtz_file(), Metric::Dtz)])
}

fn position(fen: &str) -> Position {
    Position::parse_position(fen).unwrap()
}

fn rate(fen: &str, moves: &str) -> (Position, Ratings<<Position as Game>::Move>) {
    let mut history = GameHistory::new(position(fen));
    moves.split_whitespace().for_each(|word| history.play_word(word).unwrap());
    let root = *history.position();
    (root, whole().rate(&history, &root.legal_moves()).unwrap())
}

#[test]
fn mirror_images_find_the_same_distance_through_the_compression() {
    // With the king on b1, the rook on c1 and the other king on h8, the number is 62 + 61.
    let syzygy = whole();
    for (fen, dtz) in [
        ("7k/8/8/8/8/8/8/1KR5 w", 4),
        ("k7/8/8/8/8/8/8/5RK1 w", 4),
        ("1kr5/8/8/8/8/8/8/7K b", 4),
        ("7k/8/8/8/8/R7/K7/8 w", 4),
        ("6k1/8/8/8/8/8/8/1KR5 w", 10),
        ("5k2/8/8/8/8/8/8/1KR5 w", 8),
    ] {
        assert_eq!(syzygy.dtz(&position(fen)), Some(dtz), "{fen}");
    }
    assert_eq!(syzygy.dtz(&position("7k/8/8/8/8/8/8/1KR5 b")), Some(-11));
}

#[test]
fn captures_stalemate_and_castling_overrule_the_table() {
    let syzygy = whole();
    assert_eq!(syzygy.wdl(&position("7k/8/8/8/8/8/8/1KR5 b")), Some(Wdl::Loss));
    assert_eq!(syzygy.wdl(&position("7k/6R1/8/8/8/8/8/1K6 b")), Some(Wdl::Draw));
    assert_eq!(syzygy.wdl(&position("7k/6R1/5K2/8/8/8/8/8 b")), Some(Wdl::Draw));
    assert_eq!(syzygy.value(&position("k7/8/8/8/8/8/8/4K2R w K")), None);
    assert_eq!(syzygy.value(&position("1k6/8/8/8/8/8/8/4K2Q w")), None);
}

#[test]
fn the_root_respects_hanging_pieces_the_fifty_moves_and_repetition() {
    let result = |fen, moves, mv| {
        let (root, ratings) = rate(fen, moves);
        ratings.of(root.parse_move(mv).unwrap()).unwrap().result
    };
    assert_eq!(result("7k/8/8/8/8/8/8/1K4R1 w - - 0 1", "", "g1g6"), Ordering::Greater);
    assert_eq!(result("7k/8/8/8/8/8/8/1K4R1 w - - 0 1", "", "g1g7"), Ordering::Equal);
    assert_eq!(result("7k/8/8/8/8/8/8/1K4R1 w - - 96 1", "", "g1g6"), Ordering::Equal);
    let circles = "Kg8 Ra2 Kh8 Ra1 Kg8 Ra2 Kh8";
    assert_eq!(result("7k/8/8/8/8/8/8/RK6 b - - 0 1", circles, "a2a1"), Ordering::Equal);
    let (root, ratings) = rate("7k/8/6K1/8/8/8/8/R7 w - - 99 1", "");
    let best: Vec<_> = ratings.candidates(1).iter().map(|&mv| root.move_text(mv)).collect();
    assert_eq!(best, ["a1a8"]);
}

#[test]
fn a_table_cut_anywhere_is_refused() {
    let file = dtz_file();
    assert!((0..file.len()).all(|length| table(file[..length].into(), Metric::Dtz).is_err()));
}

#[test]
fn no_damage_makes_a_probe_panic_or_hang() {
    let (mut random, mut answers) = (fastrand::Rng::with_seed(1), 0);
    let positions = ["7k/8/8/8/8/8/8/1KR5 w", "8/8/8/3k4/8/8/1r6/7K w"].map(position);
    for _ in 0..4000 {
        let mut files = [(wdl_file(), Metric::Wdl), (dtz_file(), Metric::Dtz)];
        for _ in 0..random.u8(1..4) {
            let file = &mut files[usize::from(random.u8(..8) > 0)].0;
            let reach = if random.bool() { 48 } else { file.len() };
            file[random.usize(..reach)] =
                if random.bool() { random.u8(..5) } else { random.u8(..) };
        }
        let syzygy = syzygy(files);
        answers += positions.iter().filter_map(|position| syzygy.dtz(position)).count();
    }
    assert!((1..8000).contains(&answers), "{answers}");
}

#[test]
fn each_unusable_file_or_folder_is_named_and_the_rest_is_used() {
    let folder = tempfile::tempdir().unwrap();
    let unfilled = [&dtz_file()[..64], &vec![0; dtz_file().len() - 64]].concat();
    for (name, content) in [
        ("krvk.RTBW", wdl_file()),
        ("KRvK.rtbz", unfilled),
        ("KQvK.rtbw", wdl_file()),
        ("KPvK.rtbw", Vec::new()),
        ("KNvK.rtbz", wdl_file()),
        ("._KRvK.rtbw", Vec::new()),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    let mut warnings = Vec::new();
    let tables = open(&format!("no such;\"{}\"", folder.path().display()), &mut warnings).unwrap();
    assert_eq!(tables.describe(&position("7k/8/8/8/8/8/8/1KR5 w")).unwrap(), "win");
    let expected = [
        ("'no such'", "cannot read the folder"),
        ("KNvK.rtbz", "is not a Syzygy table"),
        ("KPvK.rtbw", "is incomplete"),
        ("KQvK.rtbw", "holds other pieces"),
        ("KRvK.rtbz", "still zeros"),
    ];
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    for (warning, (place, cause)) in warnings.iter().zip(expected) {
        assert!(warning.contains(place) && warning.contains(cause), "{warning}");
    }
}

/// A table with pawns has arrays for each file from a to d, and those serve the other wing too.
#[test]
fn a_table_with_a_pawn_is_chosen_by_the_pawns_file() {
    let mut file = [&Metric::Wdl.magic()[..], &[1 | 2]].concat();
    (0..4).for_each(|_| file.extend([0x00, 0x11, 0x66, 0xee]));
    file.push(0);
    // For White and for Black to move. The values are made up so that no two arrays of a side agree.
    file.extend(
        [[2, 4], [3, 2], [4, 0], [0, 1]].concat().into_iter().flat_map(|value| [128, value]),
    );
    let material = Material::from_name("KPvK").unwrap();
    let table = Table::new(Box::new(sealed(file)), material, Metric::Wdl).unwrap();
    let tables = [((material.either_way(), Metric::Wdl), table)].into_iter().collect();
    let syzygy = Syzygy { tables, most_pieces: 3, ..Syzygy::default() };
    for (fen, wdl) in [
        ("4k3/8/8/8/8/8/P7/4K3 w", Wdl::Draw),
        ("4k3/8/8/8/7P/8/8/4K3 b", Wdl::Win),
        ("4k3/8/8/1P6/8/8/8/4K3 b", Wdl::Draw),
        ("4k3/8/8/8/8/5P2/8/4K3 w", Wdl::Win),
        ("4k3/8/8/8/8/2P5/8/4K3 b", Wdl::Loss),
        ("4k3/8/8/8/4P3/8/8/4K3 w", Wdl::Loss),
        ("4k3/8/2p5/8/8/8/8/4K3 b", Wdl::Win),
        ("4k3/5p2/8/8/8/8/8/4K3 w", Wdl::Loss),
    ] {
        assert_eq!(syzygy.wdl(&position(fen)), Some(wdl), "{fen}");
    }
}
