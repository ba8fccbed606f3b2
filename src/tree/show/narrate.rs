//! The search told step by step, as far as its nodes are shown.

use super::fold::Item;
use super::words::{brief, path};
use crate::tree::model::Label;
use crate::tree::number::counted;
use crate::tree::solve::{Act, Event, Known, Visits, Window};
use crate::tree::{Algorithm, Kind, NodeId, Solution};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// The search reaches an inner node.
    Enter,
    /// It compares a child's value with the best so far.
    Weigh,
    /// Alpha has reached beta.
    Cut,
    /// A node gets its value.
    Return,
}

pub struct Step {
    pub item: usize,
    pub action: Action,
    pub text: String,
    /// What can be written in the node by now.
    pub value: String,
    pub window: Option<Window>,
    pub visits: Visits,
    /// The shown children that a cut skips.
    pub skipped: Vec<usize>,
    /// The child whose value is compared.
    pub weighed: Option<NodeId>,
}

/// A node that the search has entered and not left.
struct Open {
    item: usize,
    window: Option<Window>,
    visits_before: Visits,
    /// The best child so far.
    leader: Option<NodeId>,
    /// The first child not yet compared, and how many were.
    next_child: NodeId,
    compared: usize,
}

struct Narrator<'a> {
    solution: &'a Solution<'a>,
    items: &'a [Item<'a>],
    open: Vec<Open>,
    steps: Vec<Step>,
}

pub fn narrate(solution: &Solution, items: &[Item]) -> Vec<Step> {
    let mut watched = vec![false; solution.tree.size()];
    items.iter().for_each(|item| watched[item.node] = true);
    let mut narrator = Narrator { solution, items, open: Vec::new(), steps: Vec::new() };
    for event in solution.events(&watched) {
        let item = items.partition_point(|item| item.node < event.node);
        match event.act {
            Act::Enter => narrator.enter(item, event),
            Act::Weigh(_) if items[item].children.is_empty() => {}
            Act::Weigh(child) => narrator.weigh(item, child, event),
            Act::Leave => narrator.leave(item, event),
        }
    }
    narrator.steps
}

impl Narrator<'_> {
    fn enter(&mut self, item: usize, event: Event) {
        let Event { node, window, visits, .. } = event;
        let next_child = node + 1;
        self.open.push(Open {
            item,
            window,
            visits_before: visits,
            leader: None,
            next_child,
            compared: 0,
        });
        if self.items[item].children.is_empty() {
            return;
        }
        let (path, mover) = (self.path(item), self.mover(item));
        let window = window.filter(|_| self.solution.tree.kind(node) == Kind::Choice);
        let text = match window.map(|window| self.solution.window_texts(window)) {
            Some([alpha, beta]) => format!("Enter {path} ({mover}) with {alpha}, {beta}."),
            None => format!("Enter {path} ({mover})."),
        };
        self.say(item, Action::Enter, text, String::new(), Event { window, ..event });
    }

    fn weigh(&mut self, item: usize, child: NodeId, event: Event) {
        let (solution, node) = (self.solution, event.node);
        let Some((leader, compared)) = self.compare_as_far_as(node, child) else { return };
        let label = solution.tree.name(child).map_or(Label::Number(compared), Label::Name);
        let (mover, mut offer) = (self.mover(item), solution.offer_text(node, child));
        if solution.negates(node, child) {
            offer += &format!(" = {}", solution.bound_text(node, child, Known::Exact));
        }
        let mut text =
            format!("At {}, {mover} gets {offer} from move {}: ", self.path(item), brief(label));
        if leader == child {
            text += "the best so far.";
        } else {
            let best = solution.bound_text(node, leader, solution.known(leader));
            text += &format!("no better than {best}.");
        }
        if let Some([alpha, beta]) = event.window.map(|window| solution.window_texts(window)) {
            text += &format!(" Now {alpha}, {beta}.");
        }
        let value = self.value_so_far(node, leader);
        self.say(item, Action::Weigh, text, value.clone(), event).weighed = Some(child);
        if let Some(window) = event.window.filter(|window| window.is_closed()) {
            let text = self.reason_for_cut(item, compared, window);
            let later = self.items[item].children.iter().filter(|&&to| self.items[to].node > child);
            self.say(item, Action::Cut, text, value, event).skipped = later.copied().collect();
        }
    }

    /// The best child up to `last`, which allows for the hidden ones, and the number of `last`.
    fn compare_as_far_as(&mut self, node: NodeId, last: NodeId) -> Option<(NodeId, usize)> {
        let open = self.open.last_mut()?;
        while open.next_child <= last {
            let child = open.next_child;
            if open.leader.is_none_or(|leader| self.solution.prefers(node, child, leader)) {
                open.leader = Some(child);
            }
            open.next_child += 1 + self.solution.tree.descendants(child);
            open.compared += 1;
        }
        Some((open.leader?, open.compared))
    }

    /// The best child so far proves at most a bound.
    fn value_so_far(&self, node: NodeId, leader: NodeId) -> String {
        let solution = self.solution;
        let bound = solution.at_least_as_good(node);
        match solution.algorithm {
            Algorithm::Backward => solution.value_text(leader) + "?",
            Algorithm::Negamax => solution.bound_text(node, leader, Known::AtLeast),
            _ if solution.known(leader).implies(bound) => solution.bound_text(node, leader, bound),
            _ => String::new(),
        }
    }

    fn reason_for_cut(&self, item: usize, compared: usize, window: Window) -> String {
        let (solution, node) = (self.solution, self.items[item].node);
        let is_max = solution.tree.player(node) == 0;
        let rival_limit = |window: Window| if is_max { window.beta } else { window.alpha };
        let (rival, here, there, held) = match is_max {
            true => ("MIN", "at least", "at most", window.alpha),
            false => ("MAX", "at most", "at least", window.beta),
        };
        // The innermost node that was entered with another limit is the one that set it.
        let sets_limit = |open: &&Open| open.window.map(rival_limit) != Some(rival_limit(window));
        let source = self.open.iter().rev().find(sets_limit).map_or(0, |open| open.item);
        let effect = match solution.tree.children(node).count() - compared {
            0 => "No move is left to skip".into(),
            moves => format!("The search skips {}", counted(moves, "move")),
        };
        let [alpha, beta] = solution.window_texts(window);
        format!(
            "Cut, as {alpha} ≥ {beta}: {path} is worth {here} {}, and {rival} already has {there} \
             {} at {}, so {rival} gains nothing by coming here. {effect}.",
            solution.number_text(held),
            solution.number_text(rival_limit(window)),
            self.path(source),
            path = self.path(item),
        )
    }

    fn leave(&mut self, item: usize, event: Event) {
        let Some(open) = self.open.pop() else { return };
        let (solution, node) = (self.solution, event.node);
        let (path, value) = (self.path(item), solution.value_text(node));
        let mut worth = value.replace('≥', "at least ").replace('≤', "at most ");
        if solution.algorithm == Algorithm::Negamax {
            let player = solution.tree.player(node);
            worth += &format!(" to {}", solution.role(player));
            if player > 0 && solution.tree.is_leaf(node) {
                let given = solution.number_text(solution.value(node));
                worth = format!("{given} to MAX, so -({given}) = {worth}");
            }
        }
        let text = match solution.tree.kind(node) {
            Kind::Leaf => format!("The leaf at {path} is worth {worth}."),
            Kind::Estimate => format!("At the depth limit, {path} is estimated at {worth}."),
            _ if self.items[item].children.is_empty() => {
                let below = counted(event.visits.nodes - open.visits_before.nodes, "hidden node");
                format!("A search of {below} finds that {path} is worth {worth}.")
            }
            Kind::Chance => match solution.average_text(node) {
                Some(sum) => format!("So {path} is worth {worth} on average: {sum}."),
                None => format!("So {path} is worth {worth} on average."),
            },
            Kind::Choice => format!("So {path} is worth {worth}{}.", self.choice(item)),
        };
        self.say(item, Action::Return, text, value, event);
    }

    fn choice(&self, item: usize) -> String {
        let (solution, node) = (self.solution, self.items[item].node);
        let best = solution.best_move(node).filter(|_| solution.known(node) == Known::Exact);
        let Some((_, label)) = best else { return ", which is only a bound".into() };
        let choice = format!(": {} plays {}", self.mover(item), brief(label));
        match solution.wins_text(node).filter(|_| solution.is_root_players(node)) {
            Some(wins) => format!("{choice}, and {wins} against random moves"),
            None => choice,
        }
    }

    fn say(
        &mut self,
        item: usize,
        action: Action,
        text: String,
        value: String,
        event: Event,
    ) -> &mut Step {
        let Event { window, visits, .. } = event;
        let (skipped, weighed) = Default::default();
        self.steps.push_mut(Step { item, action, text, value, window, visits, skipped, weighed })
    }

    fn mover(&self, item: usize) -> String {
        self.solution.mover(self.items[item].node).unwrap_or_default()
    }

    fn path(&self, item: usize) -> String {
        path(self.items, item)
    }
}
