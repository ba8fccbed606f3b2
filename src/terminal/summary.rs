//! A review as a coach would read it, at the prompt and from `plyward review`.

use console::{Alignment, measure_text_width, pad_str, style};
use supports_unicode::supports_unicode;

use super::words::{self, hanging};
use crate::analysis::review::{Performance, Review, ReviewedMove};
use crate::analysis::{Judgement, opening_of, wording};
use crate::game::Side;
use crate::games::{Facts, Yardstick};
use crate::records::Document;
use crate::support::text::printable;

const GRAPH_ROWS: usize = 4;
const GRAPH_COLUMNS: usize = 64;

pub fn of_game(document: &Document, review: &Review) -> String {
    let (game, title) = (review.board.game(), style(document.title()).bold().to_string());
    let title =
        title + &opening_of(&review.board).map(|(name, _)| format!("\n{name}")).unwrap_or_default();
    if review.moves.is_empty() {
        return format!("{title}\nIt has no moves.");
    }
    let name = |side: Side| match (document.player(side), game.side_names[side.index()]) {
        (player, side) if player == side => side.into(),
        (player, side) => format!("{player} ({side})"),
    };
    let players = table(&Side::BOTH.map(|side| (name(side), review.performance(side))), &game);
    let points =
        Vec::from_iter(review.turning_points().into_iter().map(|it| turning_point(review, it)));
    let points = match points.is_empty() {
        true => "Neither side went wrong.".into(),
        false => {
            let heading = format!("Turning points, scored for {}", game.side_names[0]);
            format!("{}\n{}", style(heading).bold(), points.join("\n"))
        }
    };
    [title, graph(review), players, points].join("\n\n")
}

/// A row for each player. The games are counted where anyone has more than one.
pub fn table(players: &[(String, Performance)], game: &Facts) -> String {
    let has_games = players.iter().any(|(_, it)| it.games > 1);
    let loss = match game.lore.yardstick {
        Yardstick::Chances { .. } => "Loss/move".into(),
        Yardstick::Margin { .. } => {
            format!("{}{} lost", game.margin_unit[..1].to_uppercase(), &game.margin_unit[1..])
        }
    };
    let headings = ["Games", "Accuracy", "Inaccuracies", "Mistakes", "Blunders", &loss];
    let width = players.iter().map(|(name, _)| measure_text_width(name)).fold(0, usize::max);
    let figures: usize = headings.iter().skip((!has_games).into()).map(|it| it.len() + 2).sum();
    let width = width.min(words::columns().saturating_sub(figures).max(16));
    let row = |name: &str, cells: [String; 6]| {
        let cells = cells.iter().zip(headings).skip((!has_games).into());
        let cells = cells.map(|(cell, heading)| format!("  {cell:>0$}", heading.len()));
        pad_str(&printable(name), width, Alignment::Left, Some("~")).into_owned()
            + &String::from_iter(cells)
    };
    let mut rows = vec![style(row("", headings.map(String::from))).bold().to_string()];
    for (name, it) in players {
        let accuracy = it.accuracy().map_or("-".into(), |accuracy| format!("{accuracy:.0}%"));
        let loss = match game.lore.yardstick {
            Yardstick::Chances { .. } => format!("{:.1}%", it.loss / it.choices.max(1) as f64),
            Yardstick::Margin { .. } => format!("{:.1}", it.loss),
        };
        let [inaccuracies, mistakes, blunders] = it.faults.map(|count| count.to_string());
        rows.push(row(
            name,
            [it.games.to_string(), accuracy, inaccuracies, mistakes, blunders, loss],
        ));
    }
    rows.join("\n")
}

/// The first player's chances fill it from below, and under it stand the numbers of the moves.
fn graph(review: &Review) -> String {
    let (values, board) = (review.expectations(), &review.board);
    let (plies, names) = (values.len() - 1, board.game().side_names);
    let columns =
        GRAPH_COLUMNS.min(2 * values.len()).min(words::columns().saturating_sub(12).max(8));
    let ply_at =
        |column: usize| (column * values.len() / columns).max((column + 1) / columns * plies);
    let levels: Vec<_> = if supports_unicode() { " ▁▂▃▄▅▆▇█" } else { " _-=#" }.chars().collect();
    let margin = names[0].len().max(names[1].len()).max(4);
    let mut rows = Vec::new();
    for row in (0..GRAPH_ROWS).rev() {
        let cell = |column| {
            let share = (values[ply_at(column)] * GRAPH_ROWS as f64 - row as f64).clamp(0.0, 1.0);
            levels[(share * (levels.len() - 1) as f64).round() as usize]
        };
        let label = [names[1], "", "", names[0]][row];
        rows.push(format!("{label:>margin$} |{}|", String::from_iter((0..columns).map(cell))));
    }
    let number_at = |column| match ply_at(column).max(1) {
        ply if board.game().numbers_moves => board.turn(ply - 1).0,
        ply => ply,
    };
    let (mut axis, span) = (String::new(), number_at(columns - 1) - number_at(0));
    let step =
        [1, 2, 5, 10, 20, 50].into_iter().find(|step| step * columns >= 6 * span).unwrap_or(100);
    for column in 1..columns {
        if number_at(column) / step > number_at(column - 1) / step && axis.len() < column {
            axis = format!("{axis:column$}{}", number_at(column) / step * step);
        }
    }
    rows.push(format!("{:>margin$}  {axis}", "move").trim_end().into());
    rows.join("\n")
}

fn turning_point(review: &Review, reviewed: &ReviewedMove) -> String {
    let (Some(verdict), Some(judgement)) = (&reviewed.verdict, reviewed.judgement()) else {
        return String::new();
    };
    let (board, game) = (review.board.up_to(reviewed.ply), review.board.game());
    let mv =
        board.numbered(reviewed.ply, &board.respelled(&[&reviewed.mv]).concat()) + judgement.sign();
    let mv = style(format!("{mv:14}")).bold();
    let mv = if judgement == Judgement::Blunder { mv.red() } else { mv.yellow() };
    let [before, after] = reviewed.scores.map(|score| wording::short_score(score, &game));
    let mut why = verdict.reason.as_ref().map_or(judgement.name().into(), |it| it.text.clone());
    let answer = verdict.refutation(&board);
    why.extend((!answer.is_empty()).then_some(':'));
    let start = format!("{mv} {before:>6} to {after:>6}  ");
    let why = hanging(&start, why.split(' ').chain(answer.iter().map(String::as_str)));
    let (label, line) = (
        format!("{:>1$}", "better: ", measure_text_width(&start)),
        board.written(verdict.better_line()),
    );
    format!("{why}\n{}", style(hanging(&label, line.iter().map(String::as_str))).dim())
}
