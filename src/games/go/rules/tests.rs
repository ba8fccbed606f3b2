use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;

use super::*;
use crate::game::{GameHistory, perft};
use crate::games::go::notation::checked_board;
use crate::support::cpu::Cpu;

pub fn empty(size: usize) -> GameHistory<Go> {
    GameHistory::new(Go::new(Board::empty(size), BLACK))
}

/// Random moves with few passes, so that boards fill up and large chains are captured.
pub fn busy_game(size: usize, plies: usize, random: &mut Rng) -> GameHistory<Go> {
    let mut history = empty(size);
    while history.moves().len() < plies && history.outcome().is_none() {
        let moves = history.legal_moves();
        let may_pass = moves.len() == 1 || history.position().passes == 0;
        history.play(moves[random.usize(..moves.len() - usize::from(!may_pass))]);
    }
    history
}

/// The rules as Tromp and Taylor word them, with nothing kept from move to move.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Naive(Vec<Vec<Option<Side>>>);

impl Naive {
    fn of(board: &Board) -> Self {
        let size = board.geometry.size;
        let owner =
            |point| Side::BOTH.into_iter().find(|&it| board.at(point) == Content::Stone(it));
        Self((0..size).map(|row| (row * size..).take(size).map(owner).collect()).collect())
    }

    /// The points of one colour that are connected to a point, and the others next to them.
    fn reach(&self, start: (usize, usize)) -> [BTreeSet<(usize, usize)>; 2] {
        let (mut inside, mut border, mut open) = (BTreeSet::new(), BTreeSet::new(), vec![start]);
        while let Some((row, column)) = open.pop() {
            match self.0.get(row).and_then(|it| it.get(column)) {
                Some(&it) if it != self.0[start.0][start.1] => drop(border.insert((row, column))),
                Some(_) if inside.insert((row, column)) => open.extend([
                    (row + 1, column),
                    (row, column + 1),
                    (row.wrapping_sub(1), column),
                    (row, column.wrapping_sub(1)),
                ]),
                _ => {}
            }
        }
        [inside, border]
    }

    fn liberties(&self, stone: (usize, usize)) -> usize {
        self.reach(stone)[1].iter().filter(|&&(row, column)| self.0[row][column].is_none()).count()
    }

    fn after(&self, (row, column): (usize, usize), side: Side) -> Self {
        let mut placed = self.clone();
        placed.0[row][column] = Some(side);
        let mut next = placed.clone();
        for stone in
            placed.reach((row, column))[1].iter().filter(|it| placed.0[it.0][it.1].is_some())
        {
            if placed.liberties(*stone) == 0 {
                placed.reach(*stone)[0]
                    .iter()
                    .for_each(|&(row, column)| next.0[row][column] = None);
            }
        }
        next
    }

    fn lead_of_black(&self) -> i32 {
        let worth = |(row, column): (usize, usize)| {
            let border = self.reach((row, column))[1].clone().into_iter();
            let owners: Vec<_> = self.0[row][column].map_or_else(
                || border.filter_map(|it| self.0[it.0][it.1]).collect(),
                |it| vec![it],
            );
            i32::from(owners.contains(&BLACK)) - i32::from(owners.contains(&!BLACK))
        };
        (0..self.0.len())
            .flat_map(|row| (0..self.0.len()).map(move |column| (row, column)))
            .map(worth)
            .sum()
    }
}

#[test]
fn chains_moves_and_scores_equal_those_of_the_plain_rules() {
    let (mut random, mut forbidden) = (Rng::with_seed(1), 0);
    for (size, games, plies) in [(2, 30, 60), (3, 20, 80), (5, 4, 150), (9, 1, 200), (19, 1, 500)] {
        for game in (0..games).map(|_| busy_game(size, plies, &mut random)).collect::<Vec<_>>() {
            let (mut history, mut seen) = (empty(size), Vec::new());
            for (ply, &mv) in game.moves().iter().enumerate() {
                let (position, place) = (history.position(), |point| (point / size, point % size));
                let (board, side, naive) =
                    (&position.board, position.to_move, Naive::of(&position.board));
                seen.push(naive.clone());
                if size < 19 || ply % 50 == 49 {
                    let mut legal = Vec::new();
                    for point in 0..size * size {
                        if board.at(point) != Content::Empty {
                            assert_eq!(board.liberty_count(point), naive.liberties(place(point)));
                            continue;
                        }
                        let next = naive.after(place(point), side);
                        let liberties = next.liberties(place(point));
                        assert_eq!(board.liberties_after(point, side, 4), liberties.min(4));
                        forbidden +=
                            usize::from(seen.contains(&next) && position.ko != Some(point));
                        legal.extend(
                            (liberties > 0 && !seen.contains(&next)).then(|| Move::at(point)),
                        );
                    }
                    assert_eq!(
                        history.legal_moves(),
                        [legal, vec![Move::PASS]].concat(),
                        "{position:?}"
                    );
                    let lead = POINT * naive.lead_of_black() - position.komi;
                    assert_eq!(position.count(), if side == BLACK { lead } else { -lead });
                }
                history.play(mv);
                let expected = mv.point().map_or(naive.clone(), |it| naive.after(place(it), side));
                assert_eq!(Naive::of(&history.position().board), expected);
            }
        }
    }
    assert!(forbidden > 20, "only {forbidden} moves met superko");
}

#[test]
fn perft_gives_the_counts_of_an_independent_program() {
    for (size, depth, count) in [(2, 12, 23_560), (3, 6, 179_712), (4, 5, 764_016), (9, 3, 531_522)]
    {
        assert_eq!(perft(&mut empty(size), depth, Cpu::detect(), &AtomicBool::new(false)), count);
    }
}

/// OEIS A094777.
#[test]
fn the_legal_positions_are_as_many_as_published() {
    for (size, published) in [(2, 57), (3, 12_675)] {
        let is_legal = |&number: &u32| {
            let owned_by = |digit| {
                (0..size * size).filter(|&it| number / 3_u32.pow(it as u32) % 3 == digit).collect()
            };
            checked_board(size, [1, 2].map(owned_by)).is_ok()
        };
        assert_eq!((0..3_u32.pow((size * size) as u32)).filter(is_legal).count(), published);
    }
}

#[test]
fn life_needs_two_eyes_that_are_not_false() {
    let safe_points = |text: &str| {
        let board = Go::parse_position(&format!("{text} X")).unwrap().board;
        Life::find(board.stones()[0], &board.geometry.frame).area().count()
    };
    assert_eq!(safe_points("-X-X-/XXXX-/-----/-----/-----"), 8);
    assert_eq!(safe_points("---X-/XXXX-/-----/-----/-----"), 0);
    assert_eq!(safe_points("-X-X-/XXXO-/-----/-----/-----"), 0);
    // Two chains that share both eyes.
    assert_eq!(safe_points("-XX--/X-X--/XX---/-----/-----"), 8);
    assert_eq!(safe_points("O-X--/XXXXX/-----/-----/-----"), 10);
}

#[test]
fn no_attack_captures_what_is_unconditionally_alive() {
    let (mut random, mut tried) = (Rng::with_seed(2), 0);
    for size in [4, 5, 6, 7, 12].repeat(4) {
        for start in busy_game(size, 2 * size * size, &mut random).positions().iter().step_by(5) {
            let mut board = start.board.clone();
            let life = Life::find(board.stones()[0], &board.geometry.frame);
            tried += usize::from(!life.stones.is_empty());
            while let Some(point) = random.choice(Vec::from_iter(
                board.empties().iter().filter(|&it| !board.is_suicide(it, !BLACK)),
            )) {
                board.place(point, !BLACK);
            }
            assert!((life.stones - board.stones()[0]).is_empty(), "{start:?}");
        }
    }
    assert!(tried > 30, "{tried}");
}

#[test]
fn a_refusal_names_its_cause() {
    let mut ko = GameHistory::new(Go::parse_position("-XO-/XO-O/-XO-/---- X").unwrap());
    ko.play_word("c3").unwrap();
    for (word, cause) in [
        ("b3", "retakes a ko"),
        ("c3", "is taken"),
        ("a4", "suicide"),
        ("e1", "a1 to d4"),
        ("O@a4", "no liberty"),
    ] {
        let refusal = ko.play_word(word).unwrap_err().0;
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(ko.parse_move("0000").is_err() && ko.play_word("@b3").is_ok());
    for (text, cause) in [
        ("--/- X", "row 1 has 1 points"),
        ("-- X", "2 to 19 rows"),
        ("XO/O- X", "a2 has no liberty"),
        ("--/-? X", "'?' on b1"),
        ("--/-- B", "X or O"),
    ] {
        let refusal = Go::parse_position(text).unwrap_err().0;
        assert!(refusal.contains(cause), "{refusal}");
    }
}
