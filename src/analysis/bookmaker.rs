//! Growing an opening book: the position most likely to be reached is searched next, and the values of
//! its moves are backed up by negamax.

use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use crossbeam_channel::{never, unbounded};

use super::{Assessment, Runner, Workers};
use crate::engine::book::{self, Book, BookMove};
use crate::engine::{Board, Failure, Order};
use crate::game::{Score, mix};
use crate::search::Limits;

/// The moves that the first search of a position adds. Later ones add one.
const FIRST_MOVES: usize = 4;
/// A move that loses more, as a share of an inaccuracy, is not followed.
const TOLERANCE: f64 = 1.5;
/// Players leave a book sooner or later, so a line is less likely by this for each ply.
const STAYING: f64 = 0.9;
/// In plies. It also bounds the recursion.
const LONGEST_LINE: usize = 60;

pub struct Bookmaker {
    pub book: Book,
    start: Board,
    /// The positions that have been visited, by their keys.
    nodes: HashMap<u64, Node>,
}

struct Node {
    /// One way to it from the start.
    line: Vec<String>,
    /// One move for each position that can come next, with its key. None if the game is over.
    moves: Vec<(String, u64)>,
}

/// The moves of a position that need a score: all of the first list, and the best few of the second.
struct Task {
    key: u64,
    board: Board,
    played: Vec<String>,
    unknown: Vec<String>,
    wanted: usize,
}

impl Bookmaker {
    pub fn new(book: Book, start: Board) -> Self {
        Self { book, start, nodes: HashMap::new() }
    }

    pub fn searched_positions(&self) -> usize {
        self.book.entries.values().filter(|entry| entry.depth > 0).count()
    }

    /// Searches up to `count` positions, and returns how many there were to search.
    pub fn grow(
        &mut self,
        workers: &Workers,
        limits: Limits,
        count: usize,
    ) -> Result<usize, Failure> {
        let (tasks, (sender, results)) = (self.likeliest_tasks(count), unbounded());
        let count = tasks.len();
        for (nth, task) in tasks.into_iter().enumerate() {
            let sender = sender.clone();
            workers.add(&never(), move |runner| {
                drop(sender.send((nth, (task.key, task.run(runner, limits)))))
            });
        }
        drop(sender);
        for (key, found) in BTreeMap::from_iter(results).into_values() {
            for Assessment { score, line, depth, .. } in found? {
                let child = self.nodes[&key].moves.iter().find(|(mv, _)| *mv == line[0]);
                let child =
                    self.book.entries.entry(child.expect("it was asked for").1).or_default();
                child.score.get_or_insert((-score).seen_from_node(1));
                let parent = self.book.entries.entry(key).or_default();
                parent.depth = parent.depth.max(depth.clamp(1, u8::MAX.into()) as u8);
            }
        }
        self.back_up(self.start.book_key(0), Vec::new(), &mut HashSet::new());
        Ok(count)
    }

    fn node(&mut self, key: u64, line: Vec<String>) -> &Node {
        self.nodes.entry(key).or_insert_with(|| {
            let board = self.start.after(&line).expect("a book's line is legal");
            let (mut moves, mut seen) = (board.book_keys_ahead(), HashSet::new());
            moves.retain(|&(_, key)| {
                seen.insert(key) && line.len() < LONGEST_LINE && board.outcome().is_none()
            });
            Node { line, moves }
        })
    }

    /// The moves that are in the book, each with the key and the line that it leads to.
    fn known_moves(&mut self, key: u64, line: Vec<String>) -> Vec<(BookMove, u64, Vec<String>)> {
        self.node(key, line);
        let Node { line, moves } = &self.nodes[&key];
        let known = |(mv, key): &(String, u64)| {
            let longer = self.book.entries.get(key).map(|_| [line, &[mv.clone()][..]].concat())?;
            Some((self.book.entries[key].as_move(mv.clone()), *key, longer))
        };
        moves.iter().filter_map(known).collect()
    }

    /// A position that is met again, also in a cycle, keeps the value that it has by then.
    fn back_up(&mut self, key: u64, line: Vec<String>, visited: &mut HashSet<u64>) {
        if self.book.entries.get(&key).is_none_or(|entry| entry.depth == 0) || !visited.insert(key)
        {
            return;
        }
        let mut best: Option<Score> = None;
        for (known, child, line) in self.known_moves(key, line) {
            self.back_up(child, line, visited);
            best = best.max(self.book.entries[&child].as_move(known.mv).score);
        }
        self.book.entries.entry(key).and_modify(|entry| entry.score = best.or(entry.score));
    }

    fn likeliest_tasks(&mut self, count: usize) -> Vec<Task> {
        // The bits of positive floats sort as the floats do.
        let mut open = BinaryHeap::from([(1_f64.to_bits(), self.start.book_key(0), Vec::new())]);
        let (mut tasks, mut visited) = (Vec::new(), HashSet::new());
        while let Some((chance, key, line)) = open.pop().filter(|_| tasks.len() < count) {
            if !visited.insert(key) {
                continue;
            }
            let known = self.known_moves(key, line);
            if let Some(task) = self.task(key) {
                tasks.push(task);
                continue;
            }
            let moves = Vec::from_iter(known.iter().map(|(mv, ..)| mv.clone()));
            let weights = book::weights(&moves, &self.start.game(), TOLERANCE);
            let share = STAYING * f64::from_bits(chance) / weights.iter().sum::<f64>();
            let likely = known.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0);
            open.extend(
                likely.map(|((_, key, line), weight)| ((share * weight).to_bits(), key, line)),
            );
        }
        tasks
    }

    /// A position always keeps one move that has not been followed, which stands for all the others
    /// if those that have been turn out badly.
    fn task(&self, key: u64) -> Option<Task> {
        let (Node { line, moves }, entry) = (&self.nodes[&key], |key| self.book.entries.get(key));
        let those = |is_chosen: fn(Option<&book::Entry>) -> bool| {
            Vec::from_iter(
                moves.iter().filter(|(_, key)| is_chosen(entry(key))).map(|(mv, _)| mv.clone()),
            )
        };
        let (mut played, unknown) =
            (those(|it| it.is_some_and(|it| it.score.is_none())), those(|it| it.is_none()));
        let wanted = match entry(&key).is_some_and(|it| it.depth > 0) {
            true => those(|it| it.is_some_and(|it| it.depth == 0)).is_empty().into(),
            false => FIRST_MOVES,
        };
        // Transpositions may have scored every move, and yet only a search marks it as done.
        if wanted == FIRST_MOVES && played.is_empty() && unknown.is_empty() {
            played = those(|_| true);
        }
        let (wanted, board) =
            (wanted.min(unknown.len()), || self.start.after(line).expect("a book's line is legal"));
        (wanted + played.len() > 0).then(|| Task { key, board: board(), played, unknown, wanted })
    }
}

impl Task {
    fn run(&self, runner: &mut dyn Runner, limits: Limits) -> Result<Vec<Assessment>, Failure> {
        let mut found = Vec::new();
        for (moves, lines) in [(&self.played, self.played.len()), (&self.unknown, self.wanted)] {
            if lines > 0 {
                let order = Order {
                    limits,
                    options: runner.options().for_analysis(lines),
                    only_moves: Some(moves.clone()),
                };
                found.extend(Assessment::all(&self.board, runner.search(&self.board, order))?);
            }
        }
        Ok(found)
    }
}

/// The openings of one file's games.
#[derive(Default)]
pub struct Import {
    games_by_key: BTreeMap<u64, u32>,
}

impl Import {
    pub fn add(&mut self, game: &Board, plies: usize) {
        for key in HashSet::<u64>::from_iter(
            (0..=game.plies().min(plies)).map(|plies| game.book_key(plies)),
        ) {
            *self.games_by_key.entry(key).or_default() += 1;
        }
    }

    /// Returns whether they were new to it. So the command that was killed can be given again.
    pub fn add_to(self, book: &mut Book) -> bool {
        let fingerprint = self
            .games_by_key
            .iter()
            .fold(0, |hash, (key, &games)| mix(mix(hash ^ key) ^ u64::from(games)));
        if book.imported.contains(&fingerprint) {
            return false;
        }
        book.imported.push(fingerprint);
        for (key, games) in self.games_by_key {
            let entry = book.entries.entry(key).or_default();
            entry.games = entry.games.saturating_add(games);
        }
        true
    }
}
