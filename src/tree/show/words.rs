//! How values, players and results are worded, in every format.

use std::fmt::Display;

use super::Report;
use super::fold::Item;
use crate::game::Score;
use crate::tree::model::{Label, Payoffs};
use crate::tree::number::{counted, grouped, number_text, probability_text};
use crate::tree::solve::{Known, Window};
use crate::tree::{Algorithm, Kind, NodeId, ROOT, Solution};

/// Someone's text on one line, without the characters that steer a terminal or break XML.
pub fn printable(text: impl Display) -> String {
    let steers = |c: char| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    let mut shown = String::new();
    for character in text.to_string().chars() {
        if character.is_control() || steers(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// [`printable`], and at most `longest` characters.
fn shortened(text: impl Display, longest: usize) -> String {
    let text = printable(format_args!("{text:.0$}", longest + 1));
    if text.chars().count() <= longest { text } else { format!("{text:.0$}…", longest - 1) }
}

/// A move in running text, where it may be named many times.
pub fn brief(label: impl Display) -> String {
    shortened(label, 40)
}

/// A node by the last moves that lead to it: `node 2.1`, or `node b2/a1`.
pub fn path(items: &[Item], item: usize) -> String {
    const LONGEST: usize = 8;
    let upwards = std::iter::successors(Some(item), |&below| items[below].parent);
    let upwards = upwards.map(|item| &items[item]).take_while(|item| item.node != ROOT);
    let labels: Vec<_> = upwards.take(LONGEST).map(|item| item.label).collect();
    let is_numbered = labels.iter().all(|label| matches!(label, Label::Number(_)));
    let labels: Vec<_> = labels.iter().rev().map(brief).collect();
    match (items[item].depth, labels.join(if is_numbered { "." } else { "/" })) {
        (0, _) => "the root".into(),
        (1..=LONGEST, path) => format!("node {path}"),
        (_, path) => format!("node …{path}"),
    }
}

impl Solution<'_> {
    /// How the root's player does from an inner node against random moves, if that is sought.
    pub(super) fn wins_text(&self, node: NodeId) -> Option<String> {
        Some(match self.win_chance(node).filter(|_| !self.tree.is_leaf(node))? {
            0.0 if self.tree.has_estimates() => "has no win in sight".into(),
            0.0 => "never wins".into(),
            1.0 => "always wins".into(),
            chance => format!("wins {}", probability_text(chance)),
        })
    }

    /// What `child` is worth at its parent, with the negation by which negamax gets that.
    pub(super) fn offer_text(&self, node: NodeId, child: NodeId) -> String {
        match self.negates(node, child) {
            true => format!("-({})", self.value_text(child)),
            false => self.bound_text(node, child, self.known(child)),
        }
    }

    pub(super) fn negates(&self, node: NodeId, child: NodeId) -> bool {
        let is_max = |node| self.tree.player(node) == 0;
        self.algorithm == Algorithm::Negamax && is_max(node) != is_max(child)
    }

    /// The sum behind an expectation, if it is short.
    pub(super) fn average_text(&self, node: NodeId) -> Option<String> {
        const LONGEST: usize = 6;
        let term = |child| {
            let probability = probability_text(self.tree.probability(child));
            format!("{probability} × {}", self.offer_text(node, child))
        };
        let terms: Vec<_> = self.tree.children(node).take(LONGEST + 1).map(term).collect();
        (terms.len() <= LONGEST).then(|| terms.join(" + "))
    }

    pub(super) fn number_text(&self, number: f64) -> String {
        let score = Score(number as i32);
        let is_mate = self.tree.payoff_kind == Payoffs::Scores && score.is_mate();
        if is_mate && number.is_finite() { score.to_string() } else { number_text(number) }
    }

    /// MAX's value, or every player's payoff, of a node that the search visited.
    pub(super) fn value_text(&self, node: NodeId) -> String {
        self.bound_text(node, node, self.known(node))
    }

    /// The value of `source` as it is written at `node`: negamax writes it for the side to move.
    pub(super) fn bound_text(&self, node: NodeId, source: NodeId, known: Known) -> String {
        let sign = match known {
            Known::AtLeast => "≥",
            Known::AtMost => "≤",
            Known::Exact | Known::Pruned | Known::Nothing => "",
        };
        let text_for = |player| self.number_text(self.value_for(player, source));
        match self.algorithm {
            Algorithm::Minimax | Algorithm::AlphaBeta => format!("{sign}{}", text_for(0)),
            Algorithm::Negamax => format!("{sign}{}", text_for(self.tree.player(node))),
            Algorithm::Backward => {
                format!(
                    "({})",
                    (0..self.tree.players()).map(text_for).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    /// What stands in a node. A pruned leaf keeps the value that it was given.
    pub(super) fn node_text(&self, node: NodeId) -> String {
        match self.known(node) {
            Known::Pruned if self.tree.is_leaf(node) => self.number_text(self.tree.payoff(node, 0)),
            Known::Pruned | Known::Nothing => String::new(),
            _ => self.value_text(node),
        }
    }

    pub(super) fn window_texts(&self, window: Window) -> [String; 2] {
        [("α", window.alpha), ("β", window.beta)]
            .map(|(name, number)| format!("{name}={}", self.number_text(number)))
    }

    /// `MAX` and `MIN`, or where each player has payoffs of their own, their names.
    pub(super) fn role(&self, player: usize) -> String {
        match self.algorithm {
            Algorithm::Backward => self.own_name(player).unwrap_or_else(|| side(player).into()),
            _ => side(player).into(),
        }
    }

    /// The role, with the player's own name if that is another: `MAX (White)`.
    pub(super) fn full_name(&self, player: usize) -> String {
        match self.own_name(player).filter(|_| self.algorithm.is_zero_sum()) {
            Some(_) if player > 0 && self.tree.players() > 2 => "MIN (all others)".into(),
            Some(name) => format!("{} ({name})", side(player)),
            None => self.role(player),
        }
    }

    fn own_name(&self, player: usize) -> Option<String> {
        match self.tree.player_names.get(player).filter(|name| !name.trim().is_empty()) {
            Some(name) if name.parse::<u32>().is_ok() => Some(format!("Player {name}")),
            Some(name) => Some(brief(name)),
            None => self.tree.has_vectors().then(|| format!("Player {}", player + 1)),
        }
    }

    /// Who decides at an inner node.
    pub(super) fn mover(&self, node: NodeId) -> Option<String> {
        match self.tree.kind(node) {
            Kind::Choice => Some(self.role(self.tree.player(node))),
            Kind::Chance => Some("chance".into()),
            Kind::Leaf | Kind::Estimate => None,
        }
    }

    fn method(&self) -> &'static str {
        match self.algorithm {
            Algorithm::Minimax => "Minimax",
            Algorithm::Negamax => "Negamax",
            Algorithm::AlphaBeta => "Alpha-beta",
            Algorithm::Backward => "Backward induction",
        }
    }
}

/// The note on a node that is folded.
pub fn more_nodes(count: usize) -> String {
    format!("+{}", counted(count, "node"))
}

fn side(player: usize) -> &'static str {
    if player == 0 { "MAX" } else { "MIN" }
}

impl Report<'_> {
    /// How likely the move to `item` is, if chance makes it.
    pub(super) fn probability(&self, item: &Item) -> Option<f64> {
        let parent = self.items[item.parent?].node;
        (self.tree.kind(parent) == Kind::Chance).then(|| self.tree.probability(item.node))
    }

    /// The label of the move to `item`, with its probability.
    pub(super) fn move_text(&self, item: &Item, longest: usize) -> String {
        let label = shortened(item.label, longest);
        match self.probability(item) {
            Some(probability) => format!("{label} (p={})", probability_text(probability)),
            None => label,
        }
    }

    pub(super) fn is_pruned(&self, item: &Item) -> bool {
        self.solution.known(item.node) == Known::Pruned
    }

    /// Whether a pruned branch starts at `item`.
    pub(super) fn is_cut_off(&self, item: &Item) -> bool {
        self.is_pruned(item) && item.parent.is_some_and(|above| !self.is_pruned(&self.items[above]))
    }

    /// Short remarks on an inner node, other than alpha and beta.
    pub(super) fn notes(&self, item: &Item) -> Vec<String> {
        let mut notes = Vec::from_iter(self.solution.wins_text(item.node));
        match (item.hidden, item.children.len()) {
            (0, _) => {}
            (hidden, 0) => notes.push(more_nodes(hidden)),
            (hidden, shown) => {
                let moves = counted(self.tree.children(item.node).count(), "move");
                notes.push(format!("{} of {moves}, {}", grouped(shown), more_nodes(hidden)));
            }
        }
        notes
    }

    /// How to read the values and marks, or what to do with a worksheet.
    pub(super) fn key(&self) -> &'static str {
        match (self.solution.algorithm, self.solution.is_blank()) {
            (Algorithm::AlphaBeta, true) => {
                "values are MAX's; go from the first move on, and cross out what can be skipped"
            }
            (Algorithm::Minimax | Algorithm::AlphaBeta, _) => "values are MAX's",
            (Algorithm::Negamax, _) => "each value is for the side to move there",
            (Algorithm::Backward, _) => "a payoff for each player",
        }
    }

    pub(super) fn title(&self) -> String {
        match self.tree.title.trim() {
            "" => self.solution.method().into(),
            title => format!("{}: {}", self.solution.method(), shortened(title, 100)),
        }
    }
}
