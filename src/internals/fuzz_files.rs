//! Fuzz targets for the stored formats. A fuzzer cannot guess a checksum, so these supply it.

use std::io::Write;
use std::{env, fs, process};

use fastrand::Rng;

use super::fuzz_text::start_of;
use crate::engine::book::{self, Book};
use crate::game::{Evaluation, Game, GameHistory, Notation, Weights, WeightsFile, weights};
use crate::games::checkers::{Checkers, tablebases};
use crate::games::chess::inputs::KingBuckets;
use crate::games::chess::{ChessSearcher, ChessWeights, Position, network, syzygy};
use crate::games::go::eval::network::row_count;
use crate::games::go::eval::weights as go_weights;
use crate::games::go::{Go, GoSearcher};
use crate::games::othello::weights::{ANCHORS, WEIGHTS};
use crate::games::othello::{Othello, OthelloSearcher, OthelloWeights, spread};
use crate::learn::checkpoint::{self, Checkpoint};
use crate::learn::chess::ChessModel;
use crate::learn::data::dataset::{Dataset, Place};
use crate::learn::data::games_file::{self, GamesReader};
use crate::learn::data::import::import;
use crate::learn::go::GoModel;
use crate::learn::othello::OthelloModel;
use crate::learn::{Model, probcut};
use crate::network::{BLOCK, Network, Shape};
use crate::records::{Source, Stream};
use crate::search::{Limits, Negamax, Searcher, Table, ThreadPool, WeightsOf};

/// The first byte picks the format.
pub fn weights(bytes: &[u8]) {
    fn play<S: Searcher>(body: &[u8], position: S::Game) {
        let file = WeightsFile::unlearned(body).to_bytes(S::Game::NAME);
        if let Ok(weights) = WeightsOf::<S>::from_file(&file) {
            search::<S>(position, weights);
        }
    }
    let Some((kind, rest)) = bytes.split_first() else { return };
    let network = |shape: Shape| {
        let blank = Network::zeroed(shape).to_body();
        [&blank[..2], &painted(blank.len() - 2, rest)].concat()
    };
    match kind {
        b'c' => {
            let busy = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
            let position = Position::parse_position(busy).expect("it is legal");
            let shape = network::shape(BLOCK, KingBuckets::ALL[rest.len() % 2]);
            play::<ChessSearcher>(&network(shape), position);
        }
        b'd' => {
            play::<Negamax<Checkers>>(&network(Shape::of::<Checkers>(BLOCK)), Checkers::start())
        }
        b'o' => {
            let body = painted(4 * spread::TERMS + 2 * ANCHORS * WEIGHTS, rest);
            play::<OthelloSearcher>(&body, Othello::start());
        }
        b'g' => {
            let blank = go_weights::to_body(&vec![Default::default(); row_count(2)]);
            play::<GoSearcher>(
                &[&blank[..4], &painted(blank.len() - 4, rest)].concat(),
                Go::start(),
            );
        }
        b'k' => {
            let file = checkpoint::FORMAT.seal(Position::NAME, rest);
            if let Ok(checkpoint) = Checkpoint::from_bytes(&file, Position::NAME) {
                assert_eq!(checkpoint.to_bytes(Position::NAME), file);
            }
        }
        _ => {
            let sealed = |game| weights::FORMAT.seal(game, rest);
            for file in [rest, &sealed(Position::NAME), &sealed(Othello::NAME)] {
                assert!(ChessWeights::from_file(file).is_err() || file.len() > 100_000);
                assert!(OthelloWeights::from_file(file).is_err() || file.len() > WEIGHTS);
            }
        }
    }
}

/// Two plies of search, which must end in a legal move.
fn search<S: Searcher>(position: S::Game, weights: WeightsOf<S>) {
    assert!(!position.static_eval(&weights).is_mate());
    let (history, limits) =
        (GameHistory::new(position), Limits { nodes: Some(200), ..Limits::depth(2) });
    let mut table = Table::new(1).expect("there is a mebibyte");
    let found = ThreadPool::<S>::new(weights).best_move(&history, limits, &mut table);
    assert!(found.is_some_and(|found| history.legal_moves().contains(&found.lines[0].moves[0])));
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

/// The bytes stand for all that follows the header, then for the body of one game, and then
/// for a file to import.
pub fn self_play(bytes: &[u8]) {
    fn file_of<M: Model>(content: &[u8]) -> Vec<u8> {
        let file = [&games_file::FORMAT.header(M::Game::NAME), content].concat();
        let usable = "the temporary folder can be used";
        let mut copy = tempfile::tempfile().expect(usable);
        copy.write_all(&file).expect(usable);
        let mut data = Dataset::<M>::new(M::RECIPE.targets, true);
        if let Ok(summary) = data.add_file(String::new(), Place::Temporary(copy.into())) {
            assert!(summary.score_scale.is_normal());
            assert!(data.training + data.validation <= summary.positions as u64);
            let mut streamed = 0;
            let outcome = data.for_each_batch((64, u64::MAX), &mut Rng::with_seed(1), |groups| {
                streamed += groups.iter().map(|group| group.len() as u64).sum::<u64>();
                true
            });
            assert!(outcome.is_err() || streamed == data.training);
        }
        file
    }
    for content in [bytes, &games_file::frame(bytes)] {
        file_of::<ChessModel>(content);
        file_of::<GoModel>(content);
        let file = file_of::<OthelloModel>(content);
        if let Ok(Some(game)) =
            GamesReader::new(&file[..], Othello::NAME).and_then(|mut reader| reader.next_game())
        {
            probcut::sample(&game, bytes.len());
        }
    }
    let _ = import::<Position>(&mut &bytes[..], &start_of("chess"), &mut |game, _| {
        assert!(game.after_opening::<Position>().is_some() || bytes.starts_with(b"PLYWGAME"));
        Ok(())
    });
}

/// The bytes stand for a whole file, and then for all that follows a table's length.
pub fn tablebases(bytes: &[u8]) {
    let length = (tablebases::FORMAT.seal(Checkers::NAME, bytes).len() as u64 + 8).to_le_bytes();
    let sealed = tablebases::FORMAT.seal(Checkers::NAME, &[&length, bytes].concat());
    let folder = tempfile::tempdir().expect("the temporary folder can be used");
    for (name, file) in [("a.plytb", bytes), ("b.plytb", &sealed)] {
        fs::write(folder.path().join(name), file).expect("the temporary folder can be used");
    }
    let Some(tables) = tablebases::open(&folder.path().to_string_lossy(), &mut Vec::new()) else {
        return;
    };
    let mut history =
        GameHistory::new(Checkers::parse_position("B:W29,K30:B1,K2,3").expect("it is legal"));
    history.play_at_random(100, &mut Rng::with_seed(bytes.len() as u64));
    while !history.moves().is_empty() {
        tables.describe(history.position());
        history.truncate(history.moves().len() - 1);
        tables.rate(&history, &history.legal_moves());
    }
}

/// A name such as `KRvK` on a line, then its table of values, and then its table of distances.
pub fn syzygy(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let (name, files) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    if name.len() > 8 || !name.iter().all(|letter| b"KQRBNPv".contains(letter)) {
        return;
    }
    let name = String::from_utf8_lossy(name);
    let dtz_magic = syzygy::Metric::Dtz.magic();
    let split = files.windows(4).position(|it| it == dtz_magic).unwrap_or(files.len());
    let folder = tempfile::tempdir().expect("the temporary folder can be used");
    for (extension, file) in [("rtbw", &files[..split]), ("rtbz", &files[split..])] {
        // Only a file of this length gets past the first check.
        let mut file = file.to_vec();
        file.resize(file.len().saturating_sub(16).next_multiple_of(64) + 16, 0xab);
        let path = folder.path().join(format!("{name}.{extension}"));
        fs::write(path, file).expect("the temporary folder can be used");
    }
    let Some(tables) = syzygy::open(&folder.path().to_string_lossy(), &mut Vec::new()) else {
        return;
    };
    let random = &mut Rng::with_seed(bytes.len() as u64);
    for position in (0..8).filter_map(|_| placed_at_random(&name, random)) {
        tables.describe(&position);
        let history = GameHistory::new(position);
        tables.rate(&history, &history.legal_moves());
    }
}

/// The pieces of a table's name on random squares, unless that is no legal position.
fn placed_at_random(name: &str, random: &mut Rng) -> Option<Position> {
    let (mut white, mut black) = name.split_once('v')?;
    if random.bool() {
        (white, black) = (black, white);
    }
    let mut squares: Vec<_> =
        format!("{white}{:1<1$}", black.to_lowercase(), 64 - white.len()).chars().collect();
    random.shuffle(&mut squares);
    let ranks: Vec<_> = squares.chunks(8).map(String::from_iter).collect();
    Position::parse_position(&format!("{} {}", ranks.join("/"), random.choice(["w", "b"])?)).ok()
}

/// A file of records as it comes from a disk: in any encoding, packed, or WTHOR.
pub fn stream(bytes: &[u8]) {
    let Ok(mut stream) = Source::new(std::io::Cursor::new(bytes.to_vec())).and_then(Stream::new)
    else {
        return;
    };
    let games = ["chess", "othello", "go"].map(|name| start_of(name).game());
    let model = stream.game(&games).unwrap_or(games[1]).start();
    while stream.next_game(&model, |it| !it.title(&model.game()).is_empty()).is_some() {}
}

/// The bytes stand for a whole file, and then for its body.
pub fn book(bytes: &[u8]) {
    let start = start_of("tictactoe");
    for file in [bytes, &book::FORMAT.seal(start.game().name, bytes)] {
        if let Ok(book) = Book::from_bytes(file, start.game().name) {
            let chosen = book.choose(&start, None, &mut Rng::with_seed(1));
            assert!(chosen.is_none_or(|it| start.read_move(&it.mv).is_ok()));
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
    if !crate::arena::fuzz::resume(&folder, start_of("chess").game()) {
        for (path, content) in files {
            assert_eq!(fs::read(path).expect(usable), content, "a refusal changes nothing");
        }
    }
    fs::remove_dir_all(&folder).expect(usable);
}
