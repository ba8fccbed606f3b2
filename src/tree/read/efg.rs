//! Gambit's extensive-form files, as far as they describe games of perfect information.

use std::collections::HashMap;
use std::rc::Rc;

use super::lexer::{Lexer, Token};
use super::{Fault, normalise, place};
use crate::support::text::quoted;
use crate::tree::model::{NameId, Payoffs, check_size};
use crate::tree::number::{counted, tidy_sum};
use crate::tree::{Kind, NodeId, Tree};

#[derive(Clone, Copy)]
struct Action {
    name: NameId,
    probability: Option<f64>,
}

/// A node whose children are still being read.
struct Open {
    node: NodeId,
    at: usize,
    actions: Rc<[Action]>,
    children_read: usize,
    /// The sum of the outcomes from the root to here.
    earned: Rc<[f64]>,
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    doubts: &'a mut Vec<Fault>,
    tree: Tree,
    open: Vec<Open>,
    outcomes: HashMap<usize, Rc<[f64]>>,
    lotteries: HashMap<usize, Rc<[Action]>>,
    /// Where each player's information sets were met.
    information_sets: HashMap<(usize, usize), usize>,
}

pub fn read(lexer: Lexer, doubts: &mut Vec<Fault>) -> Result<Tree, Fault> {
    let (tree, open, outcomes, lotteries, information_sets) = Default::default();
    let mut reader = Reader { lexer, doubts, tree, open, outcomes, lotteries, information_sets };
    reader.header()?;
    reader.node()?;
    while let Some(open) = reader.open.last() {
        if open.children_read == open.actions.len() {
            reader.tree.close(open.node);
            reader.open.pop();
        } else if reader.lexer.token == Token::End {
            let (number, parent) = (open.children_read + 1, place(reader.lexer.source, open.at));
            return Err(reader.lexer.expected(&format!("child {number} of the node at {parent}")));
        } else {
            reader.node()?;
        }
    }
    match reader.lexer.token {
        Token::End => Ok(reader.tree),
        _ => Err(reader.lexer.expected("nothing after the last node of the tree")),
    }
}

impl Reader<'_> {
    fn header(&mut self) -> Result<(), Fault> {
        if self.lexer.is_word("NFG") {
            return Err(self.lexer.fault(
                "an .nfg file holds simultaneous moves, which is imperfect information; \
                 only trees of perfect information can be solved",
            ));
        }
        self.lexer.advance()?;
        if self.lexer.token != Token::Number(2.0) {
            return Err(self.lexer.expected("version 2 of the .efg format"));
        }
        self.lexer.advance()?;
        if !self.lexer.is_word("R") && !self.lexer.is_word("D") {
            return Err(self.lexer.expected("'R' or 'D'"));
        }
        self.lexer.advance()?;
        self.tree.title = self.text()?.unwrap_or_default();
        self.lexer.expect('{', "'{' and the names of the players")?;
        while let Some(name) = self.text()? {
            self.tree.player_names.push(name);
        }
        let players = self.tree.player_names.len();
        if players == 0 {
            return Err(self.lexer.expected("a player's name in quotes"));
        }
        check_size(1, 0, players).map_err(|error| self.lexer.fault(error))?;
        self.tree.payoff_kind = Payoffs::Vectors(players);
        self.lexer.expect('}', "a player's name in quotes, or '}'")?;
        self.text().map(drop)
    }

    fn node(&mut self) -> Result<(), Fault> {
        let at = self.lexer.at;
        let kinds = [("p", Kind::Choice), ("c", Kind::Chance), ("t", Kind::Leaf)];
        let Some((_, kind)) = kinds.into_iter().find(|(word, _)| self.lexer.is_word(word)) else {
            return Err(self.lexer.expected("a node: 'p', 'c' or 't'"));
        };
        let node = self.tree.add(kind, self.open.len()).map_err(|error| Fault::new(at, error))?;
        self.attach(node);
        self.lexer.advance()?;
        self.text()?;
        let actions = match kind {
            Kind::Choice => Some(self.choice(node, at)?),
            Kind::Chance => Some(self.lottery()?),
            Kind::Leaf | Kind::Estimate => None,
        };
        let earned = self.earned()?;
        match actions {
            Some(actions) => self.open.push(Open { node, at, actions, children_read: 0, earned }),
            None => self.tree.set_payoffs(node, &earned),
        }
        Ok(())
    }

    /// Gives `node` its parent's next action.
    fn attach(&mut self, node: NodeId) {
        let Self { tree, open, .. } = self;
        let Some(parent) = open.last_mut() else { return };
        let action = parent.actions[parent.children_read];
        parent.children_read += 1;
        tree.set_name(node, action.name);
        let mut player = tree.player(parent.node);
        match action.probability {
            Some(probability) => tree.set_probability(node, probability),
            None => player = (player + 1) % tree.players(),
        }
        tree.set_player(node, player);
    }

    fn choice(&mut self, node: NodeId, at: usize) -> Result<Rc<[Action]>, Fault> {
        let (players, player_at) = (self.tree.players(), self.lexer.at);
        let player = self.index("a player's number")?;
        if !(1..=players).contains(&player) {
            let message =
                format!("there is no player {player} among {}", counted(players, "player"));
            return Err(Fault::new(player_at, message));
        }
        self.tree.set_player(node, player - 1);
        let set = self.index("the number of an information set")?;
        if let Some(other) = self.information_sets.insert((player, set), at) {
            let name = quoted(&self.tree.player_names[player - 1]);
            let other = place(self.lexer.source, other);
            let message = format!(
                "imperfect information: player {name} cannot tell this node from the one at {other} \
                 (information set {set}); only trees of perfect information can be solved"
            );
            return Err(Fault::new(at, message));
        }
        self.text()?;
        self.actions(Kind::Choice)
    }

    /// Chance nodes may share their actions, which hides nothing from any player.
    fn lottery(&mut self) -> Result<Rc<[Action]>, Fault> {
        let set = self.index("the number of an information set")?;
        self.text()?;
        if self.lexer.token != Token::Mark('{')
            && let Some(known) = self.lotteries.get(&set)
        {
            return Ok(known.clone());
        }
        let actions = self.actions(Kind::Chance)?;
        self.lotteries.insert(set, actions.clone());
        Ok(actions)
    }

    fn actions(&mut self, kind: Kind) -> Result<Rc<[Action]>, Fault> {
        let at = self.lexer.at;
        self.lexer.expect('{', "'{' and the names of the actions")?;
        let (mut names, mut probabilities) = (Vec::new(), Vec::new());
        while let Some(name) = self.text()? {
            names.push(self.tree.store_name(&name));
            if kind == Kind::Chance {
                probabilities.push(self.lexer.number("the action's probability")?);
            }
            self.lexer.skip(',')?;
        }
        if names.is_empty() {
            return Err(self.lexer.expected("an action's name in quotes"));
        }
        self.lexer.expect('}', "an action's name in quotes, or '}'")?;
        if kind == Kind::Chance {
            normalise(&mut probabilities, at, self.doubts)?;
        }
        let mut probabilities = probabilities.into_iter();
        Ok(names
            .into_iter()
            .map(|name| Action { name, probability: probabilities.next() })
            .collect())
    }

    /// Reads a node's outcome, and adds it to those of its ancestors.
    fn earned(&mut self) -> Result<Rc<[f64]>, Fault> {
        let outcome = self.outcome()?;
        let before = match self.open.last() {
            Some(parent) => parent.earned.clone(),
            None => vec![0.0; self.tree.players()].into(),
        };
        Ok(match outcome {
            None => before,
            Some(outcome) if before.iter().all(|&payoff| payoff == 0.0) => outcome,
            Some(outcome) => {
                before.iter().zip(&*outcome).map(|(&a, &b)| tidy_sum([a, b])).collect()
            }
        })
    }

    /// Outcome 0 is none, and any other needs its payoffs only the first time.
    fn outcome(&mut self) -> Result<Option<Rc<[f64]>>, Fault> {
        let at = self.lexer.at;
        let number = self.index("the number of an outcome")?;
        self.text()?;
        let fault = |what: &str| Err(Fault::new(at, format!("outcome {number} {what}")));
        let payoffs = if self.lexer.skip('{')? { Some(self.payoffs()?) } else { None };
        let players = self.tree.players();
        match (payoffs, self.outcomes.get(&number)) {
            (None, _) if number == 0 => Ok(None),
            (Some(_), _) if number == 0 => fault("means no outcome, so it cannot have payoffs"),
            (None, None) => fault("has not been given any payoffs"),
            (Some(new), _) if new.len() != players => fault(&format!(
                "has {} for {}",
                counted(new.len(), "payoff"),
                counted(players, "player")
            )),
            (Some(new), Some(known)) if new != *known => fault("had other payoffs before"),
            (_, Some(known)) => Ok(Some(known.clone())),
            (Some(new), None) => Ok(Some(self.outcomes.entry(number).or_insert(new).clone())),
        }
    }

    fn payoffs(&mut self) -> Result<Rc<[f64]>, Fault> {
        let mut payoffs = Vec::new();
        while !self.lexer.skip('}')? {
            payoffs.push(self.lexer.number("a payoff or '}'")?);
            self.lexer.skip(',')?;
        }
        Ok(payoffs.into())
    }

    fn index(&mut self, wanted: &str) -> Result<usize, Fault> {
        let index = self.lexer.spelling().parse().map_err(|_| self.lexer.expected(wanted))?;
        self.lexer.advance()?;
        Ok(index)
    }

    /// Reads a string, if one is next.
    fn text(&mut self) -> Result<Option<String>, Fault> {
        let Token::Text(text) = self.lexer.token else { return Ok(None) };
        self.lexer.advance()?;
        let escaped = text.contains('\\');
        Ok(Some(if escaped {
            text.replace("\\\"", "\"").replace("\\\\", "\\")
        } else {
            text.into()
        }))
    }
}
