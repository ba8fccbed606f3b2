//! What the page asks a student before a step, and what it says to a wrong answer.

use serde::Serialize;

use super::Report;
use super::fold::Item;
use super::narrate::{Action, Step};
use super::words::{brief, path};
use crate::tree::solve::Known;
use crate::tree::{Algorithm, Kind, NodeId};

/// As many children as a reason names.
const MOST_NAMED: usize = 12;

#[derive(Serialize)]
pub struct Question {
    prompt: String,
    /// A value, or else `cut` or `go on`.
    answer: String,
    /// Why any other answer is wrong.
    reason: String,
    /// Wrong values that show what went wrong, each with what is said first.
    slips: Vec<(String, String)>,
}

impl Report<'_> {
    pub(super) fn question(&self, number: usize) -> Option<Question> {
        let step = &self.steps[number];
        match step.action {
            Action::Weigh => self.ask_about_cut(step, &self.steps[number + 1]),
            Action::Return if !self.items[step.item].children.is_empty() => {
                Some(self.ask_for_value(step))
            }
            _ => None,
        }
    }

    fn children(&self, step: &Step) -> impl Iterator<Item = &Item<'_>> + Clone {
        self.items[step.item].children.iter().map(|&child| &self.items[child])
    }

    /// There is nothing to ask after the last move.
    fn ask_about_cut(&self, step: &Step, next: &Step) -> Option<Question> {
        let (solution, node, window) = (self.solution, self.items[step.item].node, step.window?);
        let weighed = step.weighed?;
        let mut rest = self.children(step).skip_while(|child| child.node != weighed);
        let (child, _) = rest.next().zip(rest.next())?;
        let prompt = format!(
            "At {}, {} gets {} from move {}. Does the search cut here, or go on?",
            path(&self.items, step.item),
            solution.mover(node)?,
            solution.offer_text(node, weighed),
            brief(child.label)
        );
        let [alpha, beta] = solution.window_texts(window);
        let (answer, reason) = match window.is_closed() {
            true => ("cut", next.text.clone()),
            false => {
                ("go on", format!("Now {alpha} is still below {beta}, so a later move can matter."))
            }
        };
        Some(Question { prompt, answer: answer.into(), reason, slips: Vec::new() })
    }

    fn ask_for_value(&self, step: &Step) -> Question {
        let (solution, node) = (self.solution, self.items[step.item].node);
        let whose = match solution.algorithm {
            Algorithm::Negamax => format!(" to {}", solution.role(self.tree.player(node))),
            Algorithm::Backward => " to each player".into(),
            Algorithm::Minimax | Algorithm::AlphaBeta => String::new(),
        };
        let prompt = format!("What is {} worth{whose}?", path(&self.items, step.item));
        Question {
            prompt,
            answer: step.value.clone(),
            reason: self.rule(step, node),
            slips: self.slips(step, node),
        }
    }

    fn rule(&self, step: &Step, node: NodeId) -> String {
        let (solution, player) = (self.solution, self.tree.player(node));
        if self.tree.kind(node) == Kind::Chance {
            let sum = solution.average_text(node).map_or(String::new(), |sum| format!(": {sum}"));
            return format!("Chance weighs each value by its probability{sum}.");
        }
        let seen = self.children(step).filter(|child| !self.is_pruned(child));
        let mut offers: Vec<_> =
            seen.take(MOST_NAMED + 1).map(|child| solution.offer_text(node, child.node)).collect();
        if offers.len() > MOST_NAMED || self.items[step.item].hidden > 0 {
            offers.push("…".into());
        }
        let (mover, offers) = (solution.role(player), offers.join(", "));
        match solution.algorithm {
            Algorithm::Backward => {
                format!(
                    "{mover} takes the first of {offers} in which entry {} is largest.",
                    player + 1
                )
            }
            Algorithm::Negamax => {
                format!("In negamax every player takes the largest, here of {offers}.")
            }
            _ if player == 0 => format!("MAX takes the largest of what the search saw: {offers}."),
            _ => format!("MIN takes the smallest of what the search saw: {offers}."),
        }
    }

    fn slips(&self, step: &Step, node: NodeId) -> Vec<(String, String)> {
        let solution = self.solution;
        let proof = match solution.known(node) {
            Known::AtLeast => "The number is right, but the true value may be larger.",
            Known::AtMost => "The number is right, but the true value may be smaller.",
            _ => "The number is right, and the search has proved it exact.",
        };
        let bounds = [Known::AtLeast, Known::AtMost].map(|it| solution.bound_text(node, node, it));
        let mut slips = Vec::from(bounds.map(|bound| (bound, proof.into())));
        if solution.algorithm == Algorithm::Negamax {
            let negated = solution.number_text(-solution.value_for(self.tree.player(node), node));
            slips.push((negated, "That is its worth to the other side.".into()));
        }
        let slip = |child: &Item| {
            let label = brief(child.label);
            match solution.known(child.node) {
                Known::Pruned => {
                    let said = format!("Move {label} was cut off, so the search never saw that.");
                    (solution.node_text(child.node), said)
                }
                _ => {
                    let said = format!("That is what move {label} gives.");
                    (solution.bound_text(node, child.node, Known::Exact), said)
                }
            }
        };
        slips.extend(self.children(step).take(MOST_NAMED).map(slip));
        slips
    }
}
