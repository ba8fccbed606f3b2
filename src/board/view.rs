//! A session as the page draws it. `page/types.js` describes each object.

use serde_json::{Value, json};

use super::analysis::cells_of_first;
use super::command::LARGEST_UPLOAD_MEBIBYTES;
use super::{Desk, editor};
use crate::analysis::review::{Review, ReviewedMove, remark};
use crate::analysis::{Judgement, opening_of, wording};
use crate::engine::{Board, Engine, GameKind, Spelling};
use crate::game::{Cell, Picture, Side, Surface, Token};
use crate::records::{Cursor, Document, ROOT, Step, glyph_sign};
use crate::search::ELO_RANGE;
use crate::session::{Gesture, Session, cells_of_move, gestures};

/// The kinds of piece that a view has used. A cell is `-`, or its piece's place here counted from `A`.
#[derive(Default)]
pub struct Palette(Vec<Token>);

impl Palette {
    fn code(&mut self, token: Option<Token>) -> char {
        let Some(token) = token else { return '-' };
        let place = self.0.iter().position(|&known| known == token).unwrap_or_else(|| {
            self.0.push(token);
            self.0.len() - 1
        });
        char::from_u32(u32::from('A') + place as u32).unwrap_or('-')
    }

    pub fn view(&self, game: GameKind) -> Value {
        let kind = |token: &Token| {
            // A game of someone else's has only discs, so their letters have to tell them apart.
            let has_lookalike = self
                .0
                .iter()
                .any(|it| it != token && (it.side, it.shape) == (token.side, token.shape));
            json!({
                "shape": token.shape,
                "isLight": token.side == game.white,
                "side": game.side_names[token.side.index()],
                "letter": token.letter,
                "showsLetter": has_lookalike,
            })
        };
        self.0.iter().map(kind).collect()
    }
}

pub fn greeting(engine: &Engine, tab: &str) -> Value {
    let game = |game: GameKind| {
        let is_variant = |name| game.variant.is_some_and(|(switch, _)| switch == name);
        let settings =
            engine.games.start(game).settings().into_iter().filter(|it| !is_variant(it.0));
        json!({
            "name": game.name,
            "sides": game.side_names,
            "variant": game.variant.filter(|_| game.variant_start.is_some()).map(|(_, names)| names[0]),
            "settings": Vec::from_iter(settings.map(|(name, domain, value)| json!({"name": name, "value": value, "choices": domain.choices()}))),
        })
    };
    json!({
        "type": "greeting",
        "tab": tab,
        "name": engine.identity.name,
        "games": Vec::from_iter(engine.games.iter().map(game)),
        "levels": [ELO_RANGE.start(), ELO_RANGE.end()],
        "largestFile": LARGEST_UPLOAD_MEBIBYTES << 20,
    })
}

pub fn state(desk: &Desk, engine: &mut Engine) -> Value {
    let (session, mut palette) = (&desk.session, Palette::default());
    let (board, document) = (session.board(), session.document());
    let editable =
        Vec::from_iter(editor::tokens(board).into_iter().map(|it| palette.code(Some(it))));
    let position = position(document, session.cursor(), session.reviewed_move(), &mut palette);
    let is_due = session.due(engine.options).is_some();
    let gestures = if is_due || session.ending().is_some() && board.outcome().is_none() {
        Vec::new()
    } else {
        gestures(board)
    };
    let legal = |(Gesture { mv, cells, token }, text)| json!({"move": mv, "text": text, "cells": cells, "piece": palette.code(token)});
    let moves =
        Vec::from_iter(gestures.into_iter().zip(board.legal_moves(Spelling::Record)).map(legal));
    let is_turned = board.picture(0).is_some_and(|picture| session.is_turned(&picture));
    let known = engine.of(board.game()).look_up(board).filter(|_| desk.is_analysing);
    let mut game = game(document, session.review(), &palette, is_turned);
    game["players"] = json!(Side::BOTH.map(|side| player(session, side, engine.identity.name)));
    json!({
        "type": "state",
        "game": game,
        "position": position,
        "moves": moves,
        "status": status(session, is_due),
        "tablebases": known,
        "text": board.position_text(),
        "editable": editable,
        "isOver": session.ending().is_some(),
        "isPlaying": session.is_playing(),
        "isAside": session.fork().is_some(),
        "isAnalysing": desk.is_analysing,
        "isReviewing": desk.is_reviewing,
        "hasOtherGames": desk.collection.is_some(),
    })
}

fn status(session: &Session, is_due: bool) -> String {
    let board = session.board();
    match session.ending() {
        Some(ending) => wording::ending(&ending, &board.game()),
        None if is_due => "The engine is thinking".into(),
        None if board.forced_pass().is_some() => format!("{} has to pass", board.name_of_mover()),
        None => format!("{} to move", board.name_of_mover()),
    }
}

fn player(session: &Session, side: Side, engine: &str) -> Value {
    let name = match (session.person, session.elo.filter(|elo| elo < ELO_RANGE.end())) {
        (Some(person), _) if person == side => "You".into(),
        (Some(_), Some(elo)) => format!("{engine} {elo}"),
        (Some(_), None) => engine.into(),
        (None, _) => session.document().player(side).to_owned(),
    };
    let clocks = session.clocks();
    json!({
        "name": name,
        "clock": clocks.map(|it| it.remaining(side).as_millis()),
        "isRunning": clocks.and_then(|it| it.deadline()).is_some_and(|(running, _)| running == side),
    })
}

/// What does not depend on the cursor.
pub fn game(
    document: &Document,
    review: Option<&Review>,
    palette: &Palette,
    is_turned: bool,
) -> Value {
    let (game, picture) = (document.start().game(), document.start().picture(0));
    let usual = picture.as_ref().and_then(|it| it.nearest).unwrap_or(Side::First);
    let has_names =
        Side::BOTH.iter().any(|&side| document.player(side) != game.side_names[side.index()]);
    json!({
        "name": game.name,
        "title": has_names.then(|| document.title()),
        "sides": game.side_names,
        "light": game.white.index(),
        "nearest": if is_turned { !usual } else { usual }.index(),
        "layout": picture.map(|it| layout(&it, is_turned)),
        "kinds": palette.view(game),
        "players": Side::BOTH.map(|side| json!({"name": document.player(side), "clock": null, "isRunning": false})),
        "record": record(document, review),
        "review": review.map(|review| summary(document, review)),
    })
}

fn layout(picture: &Picture, is_turned: bool) -> Value {
    let [columns, rows] = picture.names();
    let cell = |(nth, cell): (usize, &Cell)| (!cell.is_unused).then(|| picture.name_of(nth));
    json!({
        "surface": match picture.surface {
            Surface::Chequered => "chequered",
            Surface::Cloth => "cloth",
            Surface::Wood => "wood",
        },
        "columns": columns,
        "rows": rows,
        "names": Vec::from_iter(picture.cells.iter().enumerate().map(cell)),
        "isNumbered": picture.cells.iter().any(|cell| cell.number.is_some()),
        "isTurned": is_turned,
    })
}

pub fn position(
    document: &Document,
    cursor: &Cursor,
    reviewed: Option<&ReviewedMove>,
    palette: &mut Palette,
) -> Value {
    let (board, node) = (cursor.board(), &document[cursor.node()]);
    let (game, picture) = (board.game(), board.picture(board.plies()));
    let cells = picture.iter().flat_map(|picture| &picture.cells);
    let result = board.outcome().map(|outcome| outcome.score(Side::First, 0));
    let score = reviewed.map(|it| it.scores[1]).or(result);
    json!({
        "node": cursor.node(),
        "parent": node.parent,
        "children": node.children,
        "siblings": document[node.parent].children,
        "toMove": board.side_to_move().index(),
        "cells": String::from_iter(cells.clone().map(|cell| palette.code(cell.token))),
        "diagram": picture.is_none().then(|| board.diagram()),
        "last": node.ply.checked_sub(1).map_or(Vec::new(), |ply| cells_of_move(board, ply, &node.mv)),
        "danger": cells.clone().position(|cell| cell.is_in_danger),
        "counts": board.piece_counts(),
        "opening": opening_of(board).map(|(name, _)| name),
        "score": score.map(|score| wording::short_score(score, &game)),
        "share": score.map(|score| game.lore.yardstick.expectation(score)),
        "fault": reviewed.and_then(|it| fault(board, it)),
    })
}

/// What is wrong with the last move of `board`.
fn fault(board: &Board, reviewed: &ReviewedMove) -> Option<Value> {
    let (verdict, judgement, before) =
        (reviewed.verdict.as_ref()?, reviewed.judgement()?, board.up_to(reviewed.ply));
    Some(json!({
        "judgement": judgement.name(),
        "text": remark(&before, verdict),
        "better": verdict.best.line[0],
        "cells": cells_of_first(&before, &verdict.best.line),
    }))
}

/// The moves in the order of PGN. `null` ends a variation.
fn record(document: &Document, review: Option<&Review>) -> Value {
    let (mut cursor, mut depth) = (Cursor::new(document), 0);
    let item = |step| {
        let (Step::Move(id) | Step::BeginVariation(id)) = step else {
            depth -= 1;
            return Value::Null;
        };
        depth += usize::from(step != Step::Move(id));
        cursor.go_to(document, id);
        let (node, board) = (&document[id], cursor.board());
        let (ply, (_, side)) = (node.ply - 1, board.turn(node.ply - 1));
        let judgement = review.filter(|_| depth == 0).and_then(|it| it.moves.get(ply)?.judgement());
        let signs = String::from_iter(node.glyphs.iter().filter_map(|&glyph| glyph_sign(glyph)));
        json!({
            "node": id,
            "move": node.mv,
            "number": board.numbered(ply, "").trim_end(),
            "side": side.index(),
            "text": board.moves_from(ply, Spelling::Record).concat() + judgement.filter(|_| signs.is_empty()).map_or(&signs, |it| it.sign()),
            "judgement": judgement.map(|it| it.name()),
            "opens": step != Step::Move(id),
            "before": for_people(&node.introduction),
            "comment": for_people(&node.comments),
        })
    };
    json!({"comment": for_people(&document[ROOT].comments), "moves": Vec::from_iter(document.walk().map(item))})
}

/// Without what is meant for programs, such as `[%clk 0:03:00]`.
fn for_people(comments: &[String]) -> String {
    let text = comments.join(" ");
    let mut parts = text.split("[%");
    let start = parts.next().unwrap_or_default();
    let later = parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest));
    String::from_iter([start].into_iter().chain(later)).trim().into()
}

fn summary(document: &Document, review: &Review) -> Value {
    let judgements = [None].into_iter().chain(review.moves.iter().map(|it| it.judgement()));
    let points = document.main_line().zip(review.expectations()).zip(judgements);
    let point = |((node, share), judgement): ((usize, f64), Option<Judgement>)| json!({"node": node, "share": share, "judgement": judgement.map(|it| it.name())});
    let side = |side| {
        let performance = review.performance(side);
        json!({"accuracy": performance.accuracy(), "faults": performance.faults})
    };
    json!({"points": Vec::from_iter(points.map(point)), "sides": Side::BOTH.map(side)})
}
