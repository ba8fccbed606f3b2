//! One side's attack: a depth-first search with a budget in place of a depth.
//!
//! An attacking move costs more the less promising it is, and the more replies it leaves. Every
//! defence has to be mated, so what it finds is proven, though a quicker mate may exist.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::line;
use super::ordering::{Attack, LastMoves, Net, Record};
use super::tables::Tables;
use crate::game::{Game, GameHistory, Score, Side};
use crate::games::chess::rules::{MAX_MOVES, Move, Position, attacks};
use crate::games::chess::search::history::PieceTo;
use crate::search::{Stopped, Watch};
use crate::support::cpu::Cpu;
use crate::support::paged::Paged;

const MOST_PLIES: u8 = 120;
/// What each round adds to the budget, and the most that it grows to.
const BUDGET_STEP: i32 = 155;
const MOST_BUDGET: i32 = 200 * BUDGET_STEP;
/// What any attacking move costs, and a quiet one beyond that.
const MOVE_COST: i32 = 60;
const QUIET_COST: i32 = 20;
/// For each square that the king can still go to.
const FLIGHT_COST: i32 = 58;
/// Given back for a move that leaves one reply, and for one that answers a check.
const ONLY_REPLY_REFUND: i32 = 150;
const EVASION_REFUND: i32 = 70;
/// What the record of a defence gains by holding, and loses by failing.
const DEFENCE_BONUS: i32 = 720;

/// The plies to mate, if one was found.
type Finding = Result<Option<u8>, Stopped>;

#[derive(Clone, Copy)]
struct Node {
    budget: i32,
    /// The mate has to come within this many.
    plies: u8,
    last: LastMoves,
}

pub struct Prover {
    attacker: Side,
    cpu: Cpu,
    tables: Paged<Tables>,
    record: Paged<Record>,
    /// By the plies that are left.
    killers: [Option<Move>; MOST_PLIES as usize + 1],
    /// The keys of the game and of the current line, down to the parent of the node.
    path: Vec<u64>,
    root_key: u64,
    root_node: Node,
    nodes: u64,
    allowance: u64,
    /// How many positions it has proven in this search.
    pub mates: u64,
    /// Whether this search has proven the root, or the one before a root that led to it.
    pub expects_mate: bool,
    /// The plies and the line of the quickest mate so far.
    pub best: Option<(u8, Vec<Move>)>,
}

impl Node {
    const ROOT: Self = Self {
        budget: BUDGET_STEP,
        plies: MOST_PLIES,
        last: LastMoves { attack: PieceTo::NONE, defence: PieceTo::NONE },
    };
}

impl Prover {
    pub fn new(attacker: Side, history: &GameHistory<Position>) -> Box<Self> {
        let mut prover = Box::new(Self {
            attacker,
            cpu: Cpu::detect(),
            tables: Paged::zeroed(),
            record: Paged::zeroed(),
            killers: [None; _],
            path: Vec::new(),
            root_key: 0,
            root_node: Node::ROOT,
            nodes: 0,
            allowance: 0,
            mates: 0,
            expects_mate: false,
            best: None,
        });
        prover.set_root(history);
        prover
    }

    /// Proofs are kept, so that a mate that has begun is carried through.
    pub fn set_root(&mut self, history: &GameHistory<Position>) {
        history.repeatable_keys().clone_into(&mut self.path);
        // An old one may lead through a position that would now stand for the third time.
        if (1..self.path.len()).any(|ply| self.path[..ply].contains(&self.path[ply])) {
            self.tables.forget_proofs();
        }
        let mut last_roots = history.positions().iter().rev().take(3);
        let follows = last_roots.any(|position| position.key() == self.root_key);
        self.expects_mate = self.best.take().is_some() && follows;
        self.root_key = history.position().key();
        (self.root_node, self.nodes, self.mates) = (Node::ROOT, 0, 0);
    }

    /// From now on, only a mate that is quicker than `score` counts.
    pub fn beat(&mut self, score: Score) {
        if let Some(plies) = score.mate_plies().and_then(|plies| u8::try_from(plies).ok()) {
            self.root_node.plies = self.root_node.plies.min(plies.saturating_sub(2));
        }
    }

    /// Goes on until it has had `allowance` nodes in this search.
    pub fn run(&mut self, root: &Position, allowance: u64, watch: &mut Watch) {
        let root_length = self.path.len();
        self.allowance = allowance;
        while self.root_node.plies > 0 && self.root_node.budget <= MOST_BUDGET {
            let finding = self.prove(root, self.root_node, watch);
            self.path.truncate(root_length);
            match finding {
                Ok(Some(plies)) => {
                    let (plies, line) = line::longest(&mut self.tables, root, plies);
                    if !line.is_empty() {
                        (self.best, self.expects_mate) = (Some((plies, line)), true);
                    }
                    self.root_node = Node { plies: plies.saturating_sub(2), ..Node::ROOT };
                }
                Ok(None) => self.root_node.budget += BUDGET_STEP,
                Err(Stopped) => break,
            }
        }
    }

    #[inline(always)]
    fn play(
        &mut self,
        position: &Position,
        mv: Move,
        watch: &mut Watch,
    ) -> Result<Position, Stopped> {
        if self.nodes >= self.allowance {
            return Err(Stopped);
        }
        watch.enter(0)?;
        self.nodes += 1;
        Ok(position.play(mv))
    }

    /// The finding, if the rules or the tables give it.
    #[inline(always)]
    fn look_up(&self, position: &Position, node: Node) -> Option<Option<u8>> {
        let (key, reversible) = (position.key(), position.reversible_plies());
        let is_root = node.last.attack == PieceTo::NONE && node.last.defence == PieceTo::NONE;
        let repeats = !is_root && self.path.iter().rev().take(reversible).any(|&it| it == key);
        if node.plies == 0 || repeats || position.draw_rule().is_some() {
            return Some(None);
        }
        if let Some(proof) = self.tables.proof(key)
            && proof.plies <= node.plies
            && usize::from(proof.plies) + reversible <= 100
        {
            return Some(Some(proof.plies));
        }
        self.tables.failure(key).filter(|it| it.covers(node.budget, node.plies)).map(|_| None)
    }

    fn prove(&mut self, position: &Position, node: Node, watch: &mut Watch) -> Finding {
        let attacks = position.side_to_move() == self.attacker;
        self.cpu.run(
            #[inline(always)]
            move || match self.look_up(position, node) {
                Some(known) => Ok(known),
                None if attacks => self.try_attacks(position, node, watch),
                None => self.try_defences(position, node, watch),
            },
        )
    }

    #[inline(always)]
    fn try_attacks(&mut self, position: &Position, node: Node, watch: &mut Watch) -> Finding {
        let (net, is_evading) = (Net::of(position), position.in_check());
        let budget = node.budget + i32::from(is_evading) * EVASION_REFUND - MOVE_COST;
        // What the replies to a quiet move will cost, by those that there would be to a pass.
        let replies = if is_evading { 8 } else { position.passed().count_moves() };
        let quiet_toll = QUIET_COST + log(replies) + net.flights.len() as i32 * FLIGHT_COST / 2;
        let only_checks = !is_evading && (node.plies < 3 || budget < quiet_toll + 64);
        let killer = self.killers[usize::from(node.plies)];
        let attacks = self.record.attacks(position, &net, (node.last, killer), only_checks);
        let certainty = certainty(&attacks, only_checks);

        let mut tried = ArrayVec::<Move, MAX_MOVES>::new();
        self.path.push(position.key());
        for &Attack { mv, promise, is_check, may_mate } in &attacks {
            let budget = budget - (certainty - promise) * 2 / 5;
            if !may_mate && (node.plies < 3 || budget < if is_check { 0 } else { quiet_toll }) {
                continue;
            }
            let child = self.play(position, mv, watch)?;
            let replies = child.count_moves();
            let budget = budget - cost_of_replies(&child, replies);
            let last = LastMoves { attack: PieceTo::of(position, mv), ..node.last };
            let finding = match replies {
                0 => child.in_check().then_some(0),
                _ if budget < 0 || node.plies < 3 => continue,
                _ => self.prove(&child, Node { budget, plies: node.plies - 1, last }, watch)?,
            };
            if let Some(plies) = finding {
                self.path.pop();
                self.learn_mate(position, node, (mv, plies + 1), &tried);
                return Ok(Some(plies + 1));
            }
            tried.push(mv);
        }
        self.path.pop();
        self.tables.add_failure(position.key(), None, node.budget, node.plies);
        Ok(None)
    }

    #[inline(always)]
    fn learn_mate(
        &mut self,
        position: &Position,
        node: Node,
        (mv, plies): (Move, u8),
        failed: &[Move],
    ) {
        let earlier = [node.last.attack, node.last.defence];
        let bonus = 590 * (2 + i32::from(plies.min(9)));
        self.record.reward(PieceTo::of(position, mv), &earlier, bonus);
        for &mv in failed {
            self.record.reward(PieceTo::of(position, mv), &earlier, -bonus / 3);
        }
        self.killers[usize::from(node.plies)] = Some(mv);
        self.tables.add_proof(position.key(), mv, plies);
        self.mates += 1;
    }

    #[inline(always)]
    fn try_defences(&mut self, position: &Position, node: Node, watch: &mut Watch) -> Finding {
        let held = self.tables.failure(position.key()).and_then(|failure| failure.mv());
        let mut longest = None;
        self.path.push(position.key());
        for (rank, &(_, mv)) in self.record.defences(position, node.last, held).iter().enumerate() {
            let (child, defence) = (self.play(position, mv, watch)?, PieceTo::of(position, mv));
            // The more defences have failed, the likelier the others are to.
            let budget = node.budget + log(rank + 1) / 3 + i32::from(child.in_check()) * 24;
            let below =
                Node { budget, plies: node.plies - 1, last: LastMoves { defence, ..node.last } };
            let Some(plies) = self.prove(&child, below, watch)? else {
                let bonus = DEFENCE_BONUS / 4 + DEFENCE_BONUS * rank.min(4) as i32;
                self.record.reward(defence, &[node.last.attack], bonus);
                self.tables.add_failure(position.key(), Some(mv), node.budget, node.plies);
                self.path.pop();
                return Ok(None);
            };
            self.record.reward(defence, &[node.last.attack], -DEFENCE_BONUS);
            longest = longest.filter(|&(_, most)| most > plies).or(Some((mv, plies + 1)));
        }
        self.path.pop();
        longest.inspect(|&(mv, plies)| self.tables.add_proof(position.key(), mv, plies));
        Ok(longest.map(|(_, plies)| plies))
    }
}

/// The promise that a move would need to be as likely as all of them together: their softmax's divisor.
#[inline(always)]
fn certainty(attacks: &[Attack], lacks_quiet_moves: bool) -> i32 {
    /// About what the quiet moves would have added up to.
    const QUIET_MOVES: i32 = 190;
    let promises = attacks.iter().map(|attack| attack.promise);
    // The sum of two odds is the greater, and up to ln 2 more if they are close.
    let add = |a: i32, b: i32| a.max(b) + (176 - (a - b).abs()).max(0).pow(2) / 704;
    promises.chain(lacks_quiet_moves.then_some(QUIET_MOVES)).reduce(add).unwrap_or(0)
}

/// What a move costs for the freedom that it leaves the defender.
#[inline(always)]
fn cost_of_replies(child: &Position, replies: usize) -> i32 {
    let defender = child.side_to_move();
    let flights = attacks::king(child.king(defender)) & !child.side(defender) & !child.threats();
    let by_number = if child.in_check() { log(replies) / 5 } else { QUIET_COST + log(replies) };
    by_number + flights.len() as i32 * FLIGHT_COST - i32::from(replies == 1) * ONLY_REPLY_REFUND
}

/// The natural logarithm in 64ths, and 0 for 0.
#[inline(always)]
fn log(number: usize) -> i32 {
    static LOGS: LazyLock<[i16; 128]> =
        LazyLock::new(|| std::array::from_fn(|n| (libm::log(n.max(1) as f64) * 64.0) as i16));
    LOGS[number.min(127)].into()
}
