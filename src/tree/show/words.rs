//! How values, players and results are worded, in every format.

use std::fmt::Display;

use super::Report;
use super::fold::Item;
use crate::game::Score;
use crate::tree::model::Payoffs;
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

pub fn wins(chance: f64) -> String {
    match chance {
        0.0 => "never wins".into(),
        1.0 => "always wins".into(),
        _ => format!("wins {}", probability_text(chance)),
    }
}

impl Solution<'_> {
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
            Known::Exact | Known::Pruned => "",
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
            Known::Pruned => String::new(),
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
        let chance = self.solution.win_chance(item.node).filter(|_| !self.tree.is_leaf(item.node));
        let hidden = (item.hidden > 0).then(|| format!("+{}", counted(item.hidden, "node")));
        chance.map(wins).into_iter().chain(hidden).collect()
    }

    fn hidden_nodes(&self) -> usize {
        self.tree.size() - self.items.len()
    }

    pub(super) fn title(&self) -> String {
        match self.tree.title.trim() {
            "" => self.solution.method().into(),
            title => format!("{}: {}", self.solution.method(), shortened(title, 100)),
        }
    }

    /// The findings, each under its heading.
    pub(super) fn summary(&self) -> Vec<(&'static str, String)> {
        let solution = self.solution;
        let mut lines = vec![("Value", self.root_value())];
        lines.extend(solution.best_move(ROOT).map(|(_, label)| ("Best move", brief(label))));
        lines.extend(self.best_line().map(|line| ("Best line", line)));
        lines.extend(solution.win_chance(ROOT).map(|chance| {
            let (fraction, percent) = (probability_text(chance), chance * 100.0);
            ("Wins", format!("{fraction} ({percent:.2}%) against an opponent who moves at random"))
        }));
        let visits = solution.visits;
        let mut visited =
            format!("{}, {}", counted(visits.leaves, "leaf"), counted(visits.nodes, "node"));
        if solution.algorithm != Algorithm::Minimax {
            let (leaves, nodes) = (self.tree.leaves().count(), self.tree.size());
            visited += &format!(" (plain minimax: {} and {})", grouped(leaves), grouped(nodes));
        }
        lines.push(("Visited", visited));
        if self.hidden_nodes() > 0 {
            let (hidden, all) = (grouped(self.hidden_nodes()), counted(self.tree.size(), "node"));
            lines.push(("Hidden", format!("{hidden} of {all}; --max-nodes shows more")));
        }
        lines
    }

    fn root_value(&self) -> String {
        let (solution, player) = (self.solution, self.tree.player(ROOT));
        let value_for = |player| {
            let value = solution.number_text(solution.value_for(player, ROOT));
            format!("{value} for {}", solution.full_name(player))
        };
        if !solution.algorithm.is_zero_sum() {
            (0..self.tree.players()).map(value_for).collect::<Vec<_>>().join(", ")
        } else if player == 0 {
            value_for(0)
        } else {
            format!("{}, so {}, who moves first", value_for(0), value_for(player))
        }
    }

    /// The best line, if there is more to it than the best move.
    fn best_line(&self) -> Option<String> {
        const LONGEST: usize = 20;
        let line: Vec<_> = self.solution.best_line().collect();
        let mut moves: Vec<_> = line.iter().take(LONGEST).map(|&(_, label)| brief(label)).collect();
        if line.len() > LONGEST {
            moves.push(format!("… ({} in all)", counted(line.len(), "move")));
        } else if self.tree.kind(line.last()?.0) == Kind::Chance {
            moves.push("then chance".into());
        }
        (moves.len() > 1).then(|| moves.join(", "))
    }
}
