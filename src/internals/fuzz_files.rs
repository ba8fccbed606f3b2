//! Fuzz targets for the stored formats. A fuzzer cannot guess a checksum, so these supply it.

use std::{env, fs, process};

use super::fuzz_text::search;
use crate::game::{Game, Notation};
use crate::games::chess::activity::TERMS;
use crate::games::chess::network::{self, BLOCK, Network, STAGES};
use crate::games::chess::{ChessSearcher, ChessWeights, Position};
use crate::games::othello::weights::{ANCHORS, StoredWeights, WEIGHTS};
use crate::games::othello::{Othello, OthelloSearcher, OthelloWeights, spread};
use crate::learn::checkpoint::{self, Checkpoint};
use crate::learn::chess::ChessModel;
use crate::learn::dataset::{Dataset, Targets};
use crate::learn::games_file::{self, GamesReader};
use crate::learn::othello_model::OthelloModel;
use crate::learn::{Model, probcut};

/// The first byte picks the format.
pub fn weights(bytes: &[u8]) {
    let Some((kind, rest)) = bytes.split_first() else { return };
    let sealed = |game, body: &[u8]| network::FORMAT.seal(game, body);
    match kind {
        b'c' => {
            let values = STAGES * 2 * TERMS + Network::ROWS * BLOCK;
            let body = [&(BLOCK as u16).to_le_bytes(), &painted(4 + 2 * values, rest)[..]].concat();
            let Ok(network) = Network::from_bytes(&sealed(Position::NAME, &body)) else { return };
            let busy = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
            let position = Position::parse_position(busy, &mut Vec::new()).expect("it is legal");
            search::<ChessSearcher>(position, ChessWeights::Network(network.into()));
        }
        b'o' => {
            let body = painted(4 * spread::TERMS + 2 * ANCHORS * WEIGHTS, rest);
            if let Ok(stored) = StoredWeights::from_bytes(&sealed(Othello::NAME, &body)) {
                search::<OthelloSearcher>(Othello::start(), OthelloWeights::new(&stored));
            }
        }
        b'k' => {
            let file = checkpoint::FORMAT.seal(Position::NAME, rest);
            if let Ok(checkpoint) = Checkpoint::from_bytes(&file, Position::NAME) {
                assert_eq!(checkpoint.to_bytes(Position::NAME), file);
            }
        }
        _ => {
            for file in [rest, &sealed(Position::NAME, rest), &sealed(Othello::NAME, rest)] {
                assert!(Network::from_bytes(file).is_err() || file.len() > Network::ROWS);
                assert!(StoredWeights::from_bytes(file).is_err() || file.len() > WEIGHTS);
            }
        }
    }
}

/// A large body from few bytes: each eight of them fill a stretch of it with one 16-bit value.
fn painted(length: usize, strokes: &[u8]) -> Vec<u8> {
    let mut body = vec![[0; 2]; length / 2];
    for &[a, b, c, d, e, f, low, high] in strokes.as_chunks().0.iter().take(16) {
        let number = |bytes| u32::from_le_bytes(bytes) as usize;
        let start = number([a, b, c, 0]) % body.len();
        let end = body.len().min(start + number([d, e, f, 0]));
        body[start..end].fill([low, high]);
    }
    body.into_flattened()
}

/// The bytes stand for all that follows the header, and then for the body of one game.
pub fn self_play(bytes: &[u8]) {
    fn file_of<M: Model>(content: &[u8]) -> Vec<u8> {
        let file = [&games_file::FORMAT.header(M::Game::NAME), content].concat();
        let mut data = Dataset::<M>::new(Targets { result_weight: 0.1, lookahead: 0.8 });
        if let Ok(summary) = data.add_file(&file[..]) {
            assert!(summary.score_scale.is_normal());
            assert!(data.training.len() + data.validation.len() <= summary.positions);
        }
        file
    }
    for content in [bytes, &games_file::frame(bytes)] {
        file_of::<ChessModel>(content);
        let file = file_of::<OthelloModel>(content);
        if let Ok(Some(game)) =
            GamesReader::new(&file[..], Othello::NAME).and_then(|mut reader| reader.next_game())
        {
            probcut::sample(&game, bytes.len());
        }
    }
}

/// A journal, then a zero byte, then the games file.
pub fn match_folder(bytes: &[u8]) {
    let folder = env::temp_dir().join(format!("plyward-fuzz-{}", process::id()));
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let files = ["journal.jsonl", "games.pgn"]
        .map(|name| (folder.join(name), parts.next().unwrap_or_default()));
    let usable = "the temporary folder can be used";
    fs::create_dir_all(&folder).expect(usable);
    files.iter().for_each(|(path, content)| fs::write(path, content).expect(usable));
    if !crate::arena::fuzz::resume(&folder, crate::catalog::games()[0]) {
        for (path, content) in files {
            assert_eq!(fs::read(path).expect(usable), content, "a refusal changes nothing");
        }
    }
    fs::remove_dir_all(&folder).expect(usable);
}
