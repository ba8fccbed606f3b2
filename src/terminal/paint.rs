//! A board in colour, or in plain letters with brackets round the last move.

use console::Style;

use crate::game::{Cell, Picture, Side, Surface};

// From the palette of 256 colours, which no theme changes.
const LIGHT_SQUARE: u8 = 180;
const DARK_SQUARE: u8 = 137;
const CLOTH: [u8; 2] = [29, 28];
const LAST_MOVE: u8 = 142;
const WHITE: u8 = 231;
const BLACK: u8 = 16;
const FAINT: u8 = 236;
const LABEL: u8 = 229;

pub struct Easel {
    pub has_colour: bool,
    pub has_unicode: bool,
    /// The side whose pieces are white.
    pub white: Side,
    /// Up to three characters, for some of the empty cells.
    pub labels: Vec<(usize, String)>,
    /// Whether the board is seen from the far side.
    pub is_turned: bool,
}

impl Easel {
    /// What differs from the picture `before` the last move is marked.
    pub fn paint(&self, picture: &Picture, before: Option<&Picture>) -> String {
        let before = before.unwrap_or(picture);
        let pairs = || before.cells.iter().zip(&picture.cells);
        // Where nothing moved, the discs that were only turned over are no part of the move.
        let has_moved = pairs().any(|(old, new)| old.token.is_some() && new.token.is_none());
        let is_marked =
            |old: &Cell, new: &Cell| old.token != new.token && (has_moved || old.token.is_none());
        let (width, [columns, row_names]) = (picture.width, picture.names());
        let margin = row_names.iter().fold(1, |widest, name| name.len().max(widest));
        let cell_width = if picture.cells.iter().any(|cell| cell.number.is_some()) { 5 } else { 3 };
        let place = |nth: usize, count: usize| if self.is_turned { count - 1 - nth } else { nth };

        let mut rows = Vec::new();
        for row in (0..row_names.len()).map(|row| place(row, row_names.len())) {
            let cells = (0..width).map(|column| place(column, width)).map(|column| {
                let (old, new) =
                    (&before.cells[row * width + column], &picture.cells[row * width + column]);
                let ground = Ground { surface: picture.surface, is_dark: (row + column) % 2 == 1 };
                match self.labels.iter().find(|(cell, _)| *cell == row * width + column) {
                    Some((_, label)) => self.label(label, ground),
                    None => self.cell(new, ground, is_marked(old, new), cell_width),
                }
            });
            rows.push(format!(" {:>margin$} {}", row_names[row], cells.collect::<String>()));
        }
        let names = (0..width).map(|nth| format!("{:^cell_width$}", columns[place(nth, width)]));
        rows.push(format!(" {:margin$} {}", "", names.collect::<String>()));
        let rows: Vec<_> = rows.iter().map(|row| row.trim_end()).collect();
        rows.join("\n").trim_end().into()
    }

    fn label(&self, text: &str, ground: Ground) -> String {
        let paper = Style::new().force_styling(self.has_colour).on_color256(ground.colour());
        let text = format!("{:^3}", format!("{text:>2}"));
        if self.has_colour { paper.color256(LABEL).apply_to(text).to_string() } else { text }
    }

    fn cell(&self, cell: &Cell, ground: Ground, is_marked: bool, width: usize) -> String {
        let number = cell.number.map(|number| format!("{number:<2}")).unwrap_or_default();
        let is_crossing = matches!(ground.surface, Surface::Wood);
        let symbol = match cell.token {
            Some(token) if self.has_colour && self.has_unicode => token.symbol,
            Some(token) => token.letter,
            None if cell.is_playable => '+',
            None if is_crossing && self.has_colour && self.has_unicode => '·',
            None if is_crossing => '.',
            None if self.has_colour || cell.is_unused => ' ',
            None => '.',
        };
        if !self.has_colour {
            let (open, close) = if is_marked { ('[', ']') } else { (' ', ' ') };
            return format!("{:width$}", format!("{open}{symbol}{number}{close}"));
        }
        let paper = Style::new().force_styling(true).on_color256(match ground.surface {
            _ if is_marked => LAST_MOVE,
            Surface::Cloth if cell.is_unused => FAINT,
            _ => ground.colour(),
        });
        let ink = cell.token.map_or(FAINT, |it| if it.side == self.white { WHITE } else { BLACK });
        // Without this selector, some terminals draw the pawn as an emoji that is always black.
        let as_text = if symbol == '♟' { "\u{fe0e}" } else { "" };
        let piece = paper.clone().color256(ink).apply_to(format!(" {symbol}{as_text} "));
        let label = paper.color256(FAINT).apply_to(format!("{number:0$}", width - 3));
        if width > 3 { format!("{piece}{label}") } else { piece.to_string() }
    }
}

#[derive(Clone, Copy)]
struct Ground {
    surface: Surface,
    is_dark: bool,
}

impl Ground {
    fn colour(self) -> u8 {
        match self.surface {
            Surface::Cloth => CLOTH[usize::from(self.is_dark)],
            Surface::Chequered if !self.is_dark => LIGHT_SQUARE,
            Surface::Chequered | Surface::Wood => DARK_SQUARE,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{GameHistory, Notation};
    use crate::games::chess::Position;
    use crate::games::othello::Othello;

    fn paint<G: Notation>(mv: &str, has_colour: bool, is_turned: bool) -> String {
        let mut record = GameHistory::new(G::start());
        record.play_word(mv).unwrap();
        let easel = Easel {
            has_colour,
            has_unicode: true,
            white: Side::First,
            labels: Vec::new(),
            is_turned,
        };
        easel.paint(&record.position().picture().unwrap(), record.start().picture().as_ref())
    }

    #[test]
    fn the_last_move_is_marked_from_either_side() {
        let plain = paint::<Position>("Nf3", false, true);
        let rows: Vec<_> = plain.lines().collect();
        assert_eq!(rows[0], " 1  R [.] B  K  Q  B  N  R");
        assert_eq!(rows[2], " 3  .  . [N] .  .  .  .  .");
        assert_eq!(rows[8], "    h  g  f  e  d  c  b  a");
        let coloured = paint::<Position>("Nf3", true, false);
        assert_eq!(coloured.matches(&format!("48;5;{LAST_MOVE}m")).count(), 2);
    }

    #[test]
    fn a_turned_disc_is_not_marked() {
        let plain = paint::<Othello>("f5", false, false);
        assert_eq!(plain.lines().nth(4), Some(" 5  .  .  .  X  X [X] .  ."));
    }
}
