//! The promises of the game traits, checked on seeded random games.

#[cfg(test)]
mod exactness;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
#[cfg(test)]
pub use tests::examine;

use crate::engine::{Board, GameKind, panic_message};
use crate::game::setting::{self, Domain};
use crate::game::{Evaluation, Game, GameHistory, Notation};
use crate::games::Profile;
use crate::network::{Evaluate, FeatureSet, Features};
use crate::records::{self, Document};
use crate::search::{
    Control, Limits, Negamax, Report, Request, STACK_BYTES, Searcher, Table, ThreadPool,
};
use crate::support::text::quoted;

const GAMES: u64 = 10;
/// What separates and annotates the moves of a record.
const RESERVED: &str = ",;!?$\"(){}[]";
const LONGEST_RANDOM_GAME: usize = 10_000;

#[derive(Debug)]
pub struct Breach {
    pub problem: String,
    /// As it would follow UCI's `position`.
    pub position: String,
}

type Checked = Result<(), String>;

/// Fails with the promise unless it is kept.
macro_rules! promise {
    ($is_kept:expr, $($promise:tt)*) => {
        let is_kept: bool = $is_kept;
        if !is_kept {
            return Err(format!($($promise)*));
        }
    };
}

struct Suite<S: Searcher> {
    /// The game at which a promise is being checked.
    history: GameHistory<S::Game>,
    random: Rng,
    pool: ThreadPool<S>,
    table: Table,
    position_by_key: HashMap<u64, S::Game>,
}

/// `check_more` is asked of every position too. A panic in the game's code counts as a breach.
pub fn check<S: Searcher>(check_more: fn(&S::Game) -> Checked) -> Result<(), Breach> {
    let work = || {
        let mut suite = None;
        let run = || {
            check_more(&S::Game::start())?;
            suite.insert(Suite::<S>::new()?).run(check_more)
        };
        let checked = catch_unwind(AssertUnwindSafe(run));
        let checked = checked.unwrap_or_else(|panic| {
            Err(format!("it panics with {}", quoted(panic_message(&*panic))))
        });
        let place = || suite.map_or("startpos".into(), |suite| suite.board().position_command());
        checked.map_err(|problem| Breach {
            problem,
            position: catch_unwind(AssertUnwindSafe(place)).unwrap_or("?".into()),
        })
    };
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        worker.expect("a thread can be started").join().expect("it catches its panics")
    })
}

impl<S: Searcher> Suite<S> {
    fn new() -> Result<Self, String> {
        let (history, pool) =
            (GameHistory::new(S::Game::start()), ThreadPool::new(Default::default()));
        let table = Table::new(1).map_err(|why| why.to_string())?;
        Ok(Self {
            history,
            random: Rng::with_seed(1),
            pool,
            table,
            position_by_key: HashMap::new(),
        })
    }

    fn board(&self) -> Board {
        Board::new(GameKind::new(const { &Profile::<S>::PLAIN }), Box::new(self.history.clone()))
    }

    fn run(&mut self, check_more: fn(&S::Game) -> Checked) -> Checked {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let name = S::Game::NAME;
        promise!(
            (1..=22).contains(&name.len()) && name.chars().all(is_plain),
            "NAME must be 1 to 22 lower-case letters and digits"
        );
        // Broken rules would mislead every other check, so they have all the games to themselves first.
        let starts = (0..GAMES).map(|_| S::Game::start()).chain(starts_with_settings()?);
        let games: Result<Vec<_>, _> = starts.map(|it| self.play_out(it)).collect();
        for game in games? {
            self.history = game.clone();
            self.history.truncate(0);
            for next in game.moves().iter().copied().map(Some).chain([None]) {
                // The slow checks thin out in a long game.
                if next.is_none() || self.random.usize(..=self.history.moves().len() / 8) == 0 {
                    self.check_texts()?;
                    self.check_damaged_text()?;
                    self.check_search()?;
                }
                check_more(self.history.position())?;
                next.into_iter().for_each(|mv| self.history.play(mv));
            }
            self.check_record()?;
        }
        Ok(())
    }

    /// A random game, in which the rules are checked at each move.
    fn play_out(&mut self, start: S::Game) -> Result<GameHistory<S::Game>, String> {
        self.position_by_key.retain(|_, _| setting::changed(&start).is_empty());
        self.history = GameHistory::new(start);
        let mut visited = HashSet::new();
        loop {
            self.check_moves()?;
            promise!(
                visited.insert(self.history.position().key()) || !S::Game::CAN_BE_SOLVED,
                "CAN_BE_SOLVED must be false, since this position has stood before"
            );
            let plies = self.history.moves().len();
            if self.history.outcome().is_some() {
                return Ok(self.history.clone());
            }
            promise!(
                plies < LONGEST_RANDOM_GAME,
                "a random game must end; count reversible_plies, or add a draw_rule"
            );
            self.history.play_at_random(plies + 1, &mut self.random);
        }
    }

    fn check_moves(&mut self) -> Checked {
        let position = self.history.position();
        let (moves, side) = (position.legal_moves().to_vec(), position.side_to_move());
        promise!(
            position.count_moves() == moves.len(),
            "count_moves must be the length of legal_moves"
        );
        promise!(
            moves.iter().collect::<HashSet<_>>().len() == moves.len(),
            "legal_moves must list each move once"
        );
        promise!(
            moves.is_empty() || !self.history.legal_moves().is_empty(),
            "is_allowed must leave a move"
        );
        for &mv in &moves {
            let next = position.play(mv);
            promise!(
                next.side_to_move() != side,
                "{mv:?} must hand the turn over; make a pass, or a whole turn, one move"
            );
            let is_counted = next.reversible_plies() <= position.reversible_plies() + 1;
            promise!(is_counted, "reversible_plies must grow by at most 1 with {mv:?}");
        }
        let earlier =
            self.position_by_key.entry(position.key()).or_insert_with(|| position.clone());
        promise!(
            earlier.side_to_move() == side && *earlier.legal_moves() == moves,
            "legal_moves must keep its order, and positions that hash alike must play alike, \
            but this one differs from {}",
            quoted(&earlier.position_text())
        );
        Ok(())
    }

    fn check_texts(&self) -> Checked {
        let (position, mut repairs) = (self.history.position(), Vec::new());
        let text = position.position_text();
        let has_keyword = text.split_whitespace().any(|word| matches!(word, "moves" | "startpos"));
        let is_plain = !has_keyword && !text.is_empty() && !text.contains([';', '\n', '\r', '"']);
        promise!(
            is_plain,
            "position_text must be one line without 'moves', 'startpos', ';' or '\"', not {}",
            quoted(&text)
        );
        let reread = setting::set_up_like(position, Some(&text), &mut repairs);
        let reread = reread.map_err(|why| {
            format!("parse_position must read {}, but says: {why}", quoted(&text))
        })?;
        let is_same =
            reread.position_text() == text && reread.side_to_move() == position.side_to_move();
        // A text need not tell the past, which can only forbid moves.
        let (moves, offered) = (position.legal_moves(), reread.legal_moves());
        let has_same_moves = match S::Game::LEGALITY_DEPENDS_ON_PATH {
            true => moves.iter().all(|mv| offered.contains(mv)),
            false => moves.len() == offered.len(),
        };
        let is_same = is_same && repairs.is_empty() && has_same_moves;
        promise!(is_same, "parse_position must give back the position of {}", quoted(&text));
        promise!(!position.diagram().is_empty(), "diagram must not be empty");
        let mut history = self.history.clone();
        for mv in self.history.legal_moves() {
            let word = position.move_text(mv);
            promise!(
                !word.is_empty()
                    && !word.contains(|c: char| c.is_whitespace() || RESERVED.contains(c)),
                "the move {} must be one word, with none of {RESERVED}",
                quoted(&word)
            );
            for text in [word.clone(), position.record_move_text(mv), word.to_uppercase()] {
                let (read, shown) = (position.parse_move(&text), quoted(&text));
                promise!(
                    read == Ok(mv),
                    "{shown} must mean {mv:?} and no other move, but is read as {read:?}"
                );
                promise!(
                    !text.contains(char::is_whitespace)
                        && history.play_word(&text).is_ok()
                        && history.moves()[self.history.moves().len()..] == [mv],
                    "{shown} must be one word that means {mv:?} in a list of moves, where '1.' is a move's number"
                );
                history.truncate(self.history.moves().len());
            }
        }
        Ok(())
    }

    /// What `parse_position` lets through is all that stands between a user and the rules.
    fn check_damaged_text(&mut self) -> Checked {
        let (random, original) = (&mut self.random, self.history.clone());
        for _ in 0..6 {
            let mut text: Vec<char> = original.position().position_text().chars().collect();
            for _ in 0..random.u8(1..4) {
                let (here, there) = (random.usize(..text.len()), random.usize(..text.len()));
                match random.u8(..9) {
                    0 => text.insert(here, ['é', '0', '9', ' ', '-', '\0'][there % 6]),
                    1 => text.truncate(here + 1),
                    2..=4 => text[here] = text[there],
                    _ => text.swap(here, there),
                }
            }
            let text: String = text.into_iter().collect();
            let word: String = text.chars().take(random.usize(..7)).collect();
            let try_it = || {
                let _ = original.position().parse_moves(&word);
                let Ok(position) = S::Game::parse_position(&text) else { return };
                position.diagram();
                let limits = Limits { nodes: Some(2000), ..Limits::depth(2) };
                self.pool.best_move(&GameHistory::new(position), limits, &mut self.table);
            };
            if let Err(panic) = catch_unwind(AssertUnwindSafe(try_it)) {
                let (text, word, why) =
                    (quoted(&text), quoted(&word), quoted(panic_message(&*panic)));
                return Err(format!(
                    "the position {text} and the move {word} must be refused or be safe to use, but it panics with {why}"
                ));
            }
        }
        Ok(())
    }

    fn check_search(&mut self) -> Checked {
        let (history, mut checked, mut reports) = (&self.history, Ok(()), 0);
        let limits = Limits { nodes: Some(1500), ..Limits::depth(12) };
        let request = Request {
            lines: 3,
            threads: self.random.usize(1..=3),
            ..Request::best_move(history, limits)
        };
        let mut check = |Report { lines, nodes, .. }: &Report<_>| {
            reports += 1;
            let firsts: HashSet<_> = lines.iter().map(|line| line.moves[0]).collect();
            let is_ranked = lines.is_sorted_by(|a, b| a.score >= b.score);
            // The limit may cut the first iteration short of its lines.
            let is_cut_short = reports == 1 && Some(*nodes) >= limits.nodes;
            let is_complete = lines.len() == request.candidates.len().min(3) || is_cut_short;
            promise!(
                is_ranked && is_complete && firsts.len() == lines.len(),
                "a search must rank distinct moves"
            );
            for line in lines {
                let mut history = history.clone();
                for &mv in &line.moves {
                    promise!(
                        history.legal_moves().contains(&mv),
                        "the line {:?} of a search must be legal",
                        line.moves
                    );
                    history.play(mv);
                }
            }
            Ok(())
        };
        let on_report = &mut |report: &Report<_>| checked = checked.clone().and(check(report));
        self.pool.search(&request, &mut self.table, &Control::default(), on_report);
        let score = history.position().static_eval(&Default::default());
        promise!(!score.is_mate(), "an estimate must not be a mate score");
        checked
    }

    /// A move's text has to survive the punctuation of PGN.
    fn check_record(&self) -> Checked {
        let board = self.board();
        let reread = records::read(&Document::new(&board).text(), &board.game().start())
            .next()
            .map(|it| it.map(|it| it.board));
        let is_same =
            matches!(&reread, Some(Ok(it)) if it.position_command() == board.position_command());
        promise!(
            is_same,
            "a game must be read back from PGN, so no move may look like a result, but it gives {reread:?}"
        );
        Ok(())
    }
}

/// For each setting, the start with each of its extremes.
fn starts_with_settings<G: Notation>() -> Result<Vec<G>, String> {
    let mut starts = Vec::new();
    for setting in G::SETTINGS {
        let name = setting.name();
        promise!(
            records::is_tag_name(name),
            "the setting {} must be one word of letters, digits and '_'",
            quoted(name)
        );
        let values = match setting.domain() {
            Domain::Range(min, max) => vec![min.to_string(), max.to_string()],
            Domain::Switch => vec!["true".into(), "false".into()],
            _ => vec![setting.get(&G::start())],
        };
        for value in values {
            let start = setting::apply(&G::start(), name, &value)
                .map_err(|why| format!("{name} must take {value}: {why}"))?;
            promise!(
                setting.get(&start) == value,
                "{name} must give back the {value} that it was set to"
            );
            starts.push(start);
        }
    }
    Ok(starts)
}

/// The suite for a game of the library's user, who has the generic searcher and network.
pub fn check_own_game<G: Evaluate + Notation>() -> Result<(), Breach> {
    check::<Negamax<G>>(|position| check_key(position).and_then(|()| check_features(position)))?;
    let lists_any = |position: &G| {
        let mut features = Features::new(G::FEATURES);
        position.list_features(position.side_to_move(), &mut features);
        features.iter().next().is_some()
    };
    let mut history = GameHistory::new(G::start());
    history.play_at_random(LONGEST_RANDOM_GAME, &mut Rng::with_seed(1));
    let problem = "list_features must add a feature at some time in a game".into();
    let is_kept = G::FEATURES == 0 || history.positions().iter().any(lists_any);
    if is_kept { Ok(()) } else { Err(Breach { problem, position: "startpos".into() }) }
}

fn check_key<G: Notation>(position: &G) -> Checked {
    let text = position.position_text();
    let reread = setting::set_up_like(position, Some(&text), &mut Vec::new());
    promise!(
        reread.is_err() || reread.is_ok_and(|it| it.key() == position.key()),
        "{} must hash alike whether it is read or reached; leave any move number out of Hash",
        quoted(&text)
    );
    Ok(())
}

fn check_features<G: Evaluate>(position: &G) -> Checked {
    promise!(
        G::FEATURES <= 1 << 16 && G::OUTPUT_BUCKETS > 0,
        "FEATURES must be at most 65,536, and OUTPUT_BUCKETS at least 1"
    );
    FeatureSet::new(G::FEATURES).list(position);
    Ok(())
}
