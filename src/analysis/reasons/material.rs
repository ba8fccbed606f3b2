//! What a line wins or loses for good, as told from the pictures of its positions.

use super::Reason;
use crate::analysis::wording;
use crate::engine::Board;
use crate::game::{Cell, Picture, Side};
use crate::games::PieceKind;

/// Beyond this, a line is too uncertain to show that a gain lasts.
const PLIES_READ: usize = 18;
/// A gain that takes longer is too far from the move to be laid to it.
const PLIES_SHOWN: usize = 10;
/// A longer line has to win this much more than a shorter one, to be the better story.
const WORTH_A_LONGER_LINE: i32 = 150;

/// The captures and promotions at the start of a line, up to a point where it has come to rest.
pub struct Skirmish<'a> {
    board: &'a Board,
    /// Up to the last capture or promotion.
    line: &'a [String],
    /// Before each move and after the last.
    pictures: Vec<Picture>,
    plies: Vec<Ply>,
    /// For the side that moves first, in score units.
    pub gain: i32,
}

/// What one move does to the material. Kinds are places in the game's list of pieces.
struct Ply {
    mover: Side,
    /// The kind and the cell of each.
    captures: Vec<(usize, usize)>,
    promoted_to: Option<usize>,
}

impl Ply {
    fn new(before: &Picture, after: &Picture, mover: Side, pieces: &[PieceKind]) -> Self {
        let kind_of = |cell: &Cell, side: Side| {
            let token = cell.token.filter(|token| token.side == side)?;
            pieces.iter().position(|piece| piece.letters[side.index()] == token.letter)
        };
        let changed =
            (0..before.cells.len()).filter(|&it| before.cells[it].token != after.cells[it].token);
        let captures =
            changed.filter_map(|cell| Some((kind_of(&before.cells[cell], !mover)?, cell)));
        let count = |picture: &Picture, kind| {
            picture.cells.iter().filter(|cell| kind_of(cell, mover) == Some(kind)).count()
        };
        let promoted_to = (1..pieces.len()).find(|&kind| count(after, kind) > count(before, kind));
        Self { mover, captures: captures.collect(), promoted_to }
    }

    fn is_quiet(&self) -> bool {
        self.captures.is_empty() && self.promoted_to.is_none()
    }

    fn gain_for(&self, side: Side, pieces: &[PieceKind]) -> i32 {
        let promotion = self.promoted_to.map_or(0, |kind| pieces[kind].worth - pieces[0].worth);
        let gain =
            promotion + self.captures.iter().map(|&(kind, _)| pieces[kind].worth).sum::<i32>();
        if side == self.mover { gain } else { -gain }
    }
}

impl<'a> Skirmish<'a> {
    /// `None` if the line neither wins nor loses anything that lasts.
    pub fn in_line(board: &'a Board, line: &'a [String]) -> Option<Self> {
        let (pieces, side) = (board.game().lore.pieces, board.side_to_move());
        let end =
            board.after(&line[..line.len().min(PLIES_READ)]).ok().filter(|_| !pieces.is_empty())?;
        let pictures = (board.plies()..=end.plies()).map(|plies| end.picture(plies));
        let pictures: Vec<_> = pictures.collect::<Option<_>>()?;
        let movers = [side, !side].into_iter().cycle();
        let ply = |(pair, mover): (&[Picture], _)| Ply::new(&pair[0], &pair[1], mover, pieces);
        let mut plies: Vec<_> = pictures.windows(2).zip(movers).map(ply).collect();

        // One quiet move may be only a check between two captures.
        let is_at_rest = |&length: &usize| match plies.get(length..length + 2) {
            Some(next) => next.iter().all(Ply::is_quiet),
            None => end.outcome().is_some() && plies[length..].iter().all(Ply::is_quiet),
        };
        let gain_after =
            |length| plies[..length].iter().map(|it| it.gain_for(side, pieces)).sum::<i32>();
        let rests: Vec<_> =
            (1..=plies.len()).filter(is_at_rest).map(|it| (it, gain_after(it))).collect();
        let (mut length, mut gain) = (0, 0_i32);
        for (nth, &(rest, lead)) in rests.iter().enumerate().filter(|(_, it)| it.0 <= PLIES_SHOWN) {
            let lasts =
                rests[nth..].iter().all(|&(_, later)| 2 * later * lead.signum() >= lead.abs());
            if lasts && lead != 0 && (gain == 0 || lead.abs() > gain.abs() + WORTH_A_LONGER_LINE) {
                (length, gain) = (rest, lead);
            }
        }
        plies.truncate(plies[..length].iter().rposition(|ply| !ply.is_quiet())? + 1);
        Some(Self { board, line: &line[..plies.len()], pictures, plies, gain })
    }

    fn pieces(&self) -> &'static [PieceKind] {
        self.board.game().lore.pieces
    }

    pub fn reason(&self) -> Option<Reason> {
        let mover = self.board.side_to_move();
        let winner = if self.gain > 0 { mover } else { !mover };
        let ((mut won, _), (mut given, has_promoted)) =
            (self.losses_of(!winner), self.losses_of(winner));
        self.cancel_even_trades(&mut won, &mut given);
        let worth =
            |kinds: &[usize]| kinds.iter().map(|&kind| self.pieces()[kind].worth).sum::<i32>();
        let (game, pawn) = (self.board.game(), self.pieces()[0].one);
        let text = if 2 * (worth(&won) - worth(&given)) >= self.gain.abs() {
            let price = (!given.is_empty()).then(|| format!(" for {}", self.list(&given)));
            let verb = match winner == mover {
                true if self.is_recapture() && won == [self.plies[0].captures[0].0] => "takes back",
                true => "wins",
                false => "loses",
            };
            let named = (given.is_empty() && winner != mover).then(|| self.victim(&won)).flatten();
            format!(
                "{verb} {}{}",
                named.unwrap_or_else(|| self.list(&won)),
                price.unwrap_or_default()
            )
        } else if !has_promoted {
            return None;
        } else if winner == mover {
            format!("{}s {pawn}", game.lore.promotion_verb)
        } else {
            format!("lets {} {} {pawn}", game.side_names[winner.index()], game.lore.promotion_verb)
        };
        Some(Reason::new(text, self.line))
    }

    /// The kinds that `side` ends without, the dearest first, and whether it keeps a new piece. A
    /// piece that is taken after its promotion counts as what it was before.
    fn losses_of(&self, side: Side) -> (Vec<usize>, bool) {
        let taken = self.plies.iter().filter(|ply| ply.mover != side).flat_map(|ply| &ply.captures);
        let (mut kinds, mut keeps_new_piece) =
            (Vec::from_iter(taken.map(|&(kind, _)| kind)), false);
        for new in
            self.plies.iter().filter(|ply| ply.mover == side).filter_map(|ply| ply.promoted_to)
        {
            match kinds.iter_mut().find(|kind| **kind == new) {
                Some(kind) => *kind = 0,
                None => keeps_new_piece = true,
            }
        }
        kinds.sort_by(|a, b| b.cmp(a));
        (kinds, keeps_new_piece)
    }

    /// Like for like first, so that a bishop goes against a knight only where no bishop is left.
    fn cancel_even_trades(&self, won: &mut Vec<usize>, given: &mut Vec<usize>) {
        for must_be_alike in [true, false] {
            given.retain(|&kind| {
                let is_even = |&other: &usize| {
                    other == kind
                        || !must_be_alike && self.pieces()[other].worth == self.pieces()[kind].worth
                };
                won.iter().position(is_even).map(|place| won.remove(place)).is_none()
            });
        }
    }

    /// `a rook and two pawns`
    fn list(&self, kinds: &[usize]) -> String {
        let name = |alike: &[usize]| match (self.pieces()[alike[0]], alike.len()) {
            (piece, 1) => piece.one.into(),
            (piece, count) => format!("{} {}", wording::number(count), piece.plural),
        };
        match &Vec::from_iter(kinds.chunk_by(|a, b| a == b).map(name))[..] {
            [others @ .., last] if !others.is_empty() => {
                format!("{} and {last}", others.join(", "))
            }
            all => all.concat(),
        }
    }

    /// `the knight on f6`, if one piece is lost and is taken where it stands after the first move.
    fn victim(&self, lost: &[usize]) -> Option<String> {
        let &[kind] = lost else { return None };
        let replies = self.plies.iter().enumerate().skip(1).step_by(2);
        let captures = replies.flat_map(|(nth, ply)| ply.captures.iter().map(move |&it| (nth, it)));
        let [(ply, (_, cell))] = Vec::from_iter(captures.filter(|(_, it)| it.0 == kind))[..] else {
            return None;
        };
        let token = self.pictures[ply].cells[cell].token;
        let stays = self.pictures[1..ply].iter().all(|picture| picture.cells[cell].token == token);
        stays.then(|| {
            format!("the {} on {}", self.pieces()[kind].name, self.pictures[0].name_of(cell))
        })
    }

    /// Whether the first move takes a piece that has just taken one.
    fn is_recapture(&self) -> bool {
        let earlier = self.board.plies().checked_sub(1).and_then(|plies| self.board.picture(plies));
        let last =
            earlier.map(|it| Ply::new(&it, &self.pictures[0], !self.plies[0].mover, self.pieces()));
        let cell_of = |ply: &Ply| ply.captures.first().map(|&(_, cell)| cell);
        last.as_ref().and_then(cell_of).is_some_and(|cell| cell_of(&self.plies[0]) == Some(cell))
    }
}
