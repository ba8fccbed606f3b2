//! The report as one JSON object. It is flat, so that no depth of tree defeats a JSON reader, and
//! its lists are written as they are made.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::fold::Item;
use super::narrate::{Action, Step};
use super::{Extras, Report};
use crate::game::Score;
use crate::tree::model::{Label, Payoffs};
use crate::tree::solve::{Known, Plan};
use crate::tree::{Kind, NodeId, ROOT, Solution};

pub fn write(report: &Report, extras: Extras, out: &mut impl Write) -> io::Result<()> {
    object(report, extras, &mut serde_json::Serializer::new(&mut *out))?;
    writeln!(out)
}

fn object<S: Serializer>(report: &Report, extras: Extras, out: S) -> Result<S::Ok, S::Error> {
    let Report { solution, tree, .. } = *report;
    let mut object = out.serialize_map(None)?;
    object.serialize_entry("algorithm", &solution.algorithm)?;
    let players = (0..tree.players()).map(|player| solution.full_name(player));
    object.serialize_entry("players", &List(players))?;
    object.serialize_entry("root_player", &(tree.player(ROOT) + 1))?;
    findings(&mut object, solution, ROOT)?;
    object.serialize_entry("best", &solution.best_move(ROOT).map(|(_, label)| label))?;
    object.serialize_entry("line", &List(solution.best_line().map(|(_, label)| label)))?;
    object.serialize_entry("leaves_visited", &solution.visits.leaves)?;
    object.serialize_entry("nodes_visited", &solution.visits.nodes)?;
    object.serialize_entry("leaves", &tree.leaves().count())?;
    object.serialize_entry("nodes", &tree.size())?;
    optional(&mut object, "leaves_at_best", solution.leaves_at_best())?;
    object.serialize_entry("branching_factor", &Number(solution.branching_factor()))?;
    object.serialize_entry("deepest_stack", &solution.deepest_stack())?;
    let children = tree.moves(ROOT).map(|(child, label)| Child { solution, child, label });
    object.serialize_entry("children", &List(children))?;
    object
        .serialize_entry("tree", &List(report.items.iter().map(|item| Shown { report, item })))?;
    if extras.strategy {
        object.serialize_entry("strategy", &List(solution.strategy().iter().map(Reply::of)))?;
    }
    if extras.trace {
        let steps = report.steps.iter().map(|step| Told::of(report, step));
        object.serialize_entry("trace", &List(steps))?;
    }
    object.end()
}

struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.clone())
    }
}

/// Whole numbers have no point, and infinities are `null`.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        let is_whole = whole as f64 == self.0 && whole != i64::MAX;
        if is_whole { out.serialize_i64(whole) } else { out.serialize_f64(self.0) }
    }
}

impl Serialize for Label<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

/// Adds what the search found at a node, as the root's player sees it.
fn findings<M: SerializeMap>(
    object: &mut M,
    solution: &Solution,
    node: NodeId,
) -> Result<(), M::Error> {
    let (tree, known) = (solution.tree, solution.known(node));
    if known == Known::Pruned {
        return object.serialize_entry("pruned", &true);
    }
    if !solution.algorithm.is_zero_sum() {
        let payoffs = (0..tree.players()).map(|player| Number(solution.value_for(player, node)));
        return object.serialize_entry("value", &List(payoffs));
    }
    let player = tree.player(ROOT);
    let value = solution.value_for(player, node);
    object.serialize_entry("value", &Number(value))?;
    match if player == 0 { known } else { known.flipped() } {
        Known::AtLeast => object.serialize_entry("bound", "lower")?,
        Known::AtMost => object.serialize_entry("bound", "upper")?,
        Known::Exact | Known::Pruned | Known::Nothing => {}
    }
    let sign = if value > 0.0 { "positive" } else { "negative" };
    optional(object, "infinite", value.is_infinite().then_some(sign))?;
    let mate = Score(value as i32).mate_moves().filter(|_| tree.payoff_kind == Payoffs::Scores);
    optional(object, "mate", mate)?;
    optional(object, "win_probability", solution.win_chance(node).map(Number))
}

fn optional<M: SerializeMap>(
    object: &mut M,
    key: &str,
    value: Option<impl Serialize>,
) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| object.serialize_entry(key, &value))
}

struct Child<'a> {
    solution: &'a Solution<'a>,
    child: NodeId,
    label: Label<'a>,
}

impl Serialize for Child<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (tree, mut object) = (self.solution.tree, out.serialize_map(None)?);
        object.serialize_entry("move", &self.label)?;
        if tree.kind(ROOT) == Kind::Chance {
            object.serialize_entry("probability", &Number(tree.probability(self.child)))?;
        }
        findings(&mut object, self.solution, self.child)?;
        object.end()
    }
}

struct Shown<'a> {
    report: &'a Report<'a>,
    item: &'a Item<'a>,
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { report, item } = *self;
        let (kind, mut object) = (report.tree.kind(item.node), out.serialize_map(None)?);
        object.serialize_entry("id", &item.node)?;
        optional(&mut object, "parent", item.parent.map(|parent| report.items[parent].node))?;
        optional(&mut object, "move", item.parent.map(|_| item.label))?;
        optional(&mut object, "probability", report.probability(item).map(Number))?;
        let kind_name = match kind {
            Kind::Leaf => "leaf",
            Kind::Estimate => "estimate",
            Kind::Choice => "choice",
            Kind::Chance => "chance",
        };
        object.serialize_entry("kind", kind_name)?;
        let player = (kind == Kind::Choice).then(|| report.tree.player(item.node) + 1);
        optional(&mut object, "player", player)?;
        findings(&mut object, report.solution, item.node)?;
        optional(&mut object, "hidden", Some(item.hidden).filter(|&hidden| hidden > 0))?;
        object.end()
    }
}

#[derive(Serialize)]
struct Reply<'a> {
    id: NodeId,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<NodeId>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    label: Option<Label<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    play: Option<Label<'a>>,
}

impl<'a> Reply<'a> {
    fn of(plan: &Plan<'a>) -> Self {
        let (parent, label) = plan.from.unzip();
        Self { id: plan.node, parent, label, play: plan.play }
    }
}

#[derive(Serialize)]
struct Told<'a> {
    id: NodeId,
    action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    alpha: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    beta: Option<Number>,
    text: &'a str,
}

impl<'a> Told<'a> {
    fn of(report: &Report, step: &'a Step) -> Self {
        let (alpha, beta) =
            step.window.map(|window| (Number(window.alpha), Number(window.beta))).unzip();
        Self {
            id: report.items[step.item].node,
            action: step.action,
            alpha,
            beta,
            text: &step.text,
        }
    }
}
