//! Retrograde analysis: the values of all positions of a material, from the end of the game back.
//!
//! Men never move back. So the positions that have the same men in the same places form a small game
//! of their own, in which only the kings move, and every other move leads to a value that is known
//! if the most advanced men are solved first. Equally advanced ones are solved side by side.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::index::{Material, rank};
use super::value::Value;
use crate::game::{Game, Side};
use crate::games::checkers::rules::{BOARD, Checkers, STEPS, bit_indices, square_number, turned};
use crate::support::cpu::Cpu;

/// More than a position has moves, so that one with a drawing move never runs out of them.
const UNLOSABLE: u8 = u8::MAX;

/// Whole tables in memory, by the slot of their material.
pub struct Solved(Vec<Vec<AtomicU8>>);

impl Solved {
    pub fn new() -> Self {
        Self((0..Material::SLOTS).map(|_| Vec::new()).collect())
    }

    pub fn table(&self, material: Material) -> &[AtomicU8] {
        &self.0[material.slot()]
    }

    pub fn make_room(&mut self, material: Material) -> Result<(), String> {
        let table = &mut self.0[material.slot()];
        table.clear();
        table.try_reserve_exact(material.places()).map_err(|why| why.to_string())?;
        table.resize_with(material.places(), || Value::NO_POSITION.0.into());
        Ok(())
    }

    pub fn forget(&mut self, material: Material) {
        self.0[material.slot()] = Vec::new();
    }

    /// Fills the table of `material` and its twin with the other side to move. It needs room for
    /// both, and all those that a capture or a crowning leads to. `advance` is told of the places
    /// that are done.
    pub fn solve(&self, material: Material, advance: &mut dyn FnMut(usize)) {
        let (cpu, is_own_twin) = (Cpu::detect(), material == material.swapped());
        let kings = material.0.map(|army| army.sets_of_kings());
        let [black, white] = material.0.map(|army| army.sets_of_men());
        let mut white_by_lead = vec![Vec::new(); white.iter().map(lead).max().unwrap_or(0) + 1];
        white.iter().for_each(|men| white_by_lead[lead(men)].push(*men));
        for total in (0..white_by_lead.len() + black.iter().map(lead).max().unwrap_or(0)).rev() {
            let partners = |men: &u64| {
                let partners = total.checked_sub(lead(men)).and_then(|it| white_by_lead.get(it));
                partners.map_or(&[][..], Vec::as_slice)
            };
            let pairs = black
                .par_iter()
                .flat_map(|&black| partners(&black).par_iter().map(move |&white| [black, white]));
            let is_due = |&[black, white]: &[u64; 2]| {
                black & turned(white) == 0 && (!is_own_twin || black <= white)
            };
            let new_game = || KingsGame::new(self, material, &kings);
            pairs.filter(is_due).for_each_init(new_game, |game, men| {
                cpu.run(
                    #[inline(always)]
                    || game.solve(men),
                );
            });
            let pairs: usize = black.iter().map(|men| partners(men).len()).sum();
            advance(pairs * kings[0].len() * kings[1].len() * if is_own_twin { 1 } else { 2 });
        }
    }

    #[inline(always)]
    fn result(&self, position: &Checkers) -> Ordering {
        if position.own == 0 {
            return Ordering::Less;
        }
        let (material, place) = Material::locate(position);
        Value(self.table(material)[place].load(Relaxed)).result()
    }
}

/// The rows that these men have gained.
fn lead(men: &u64) -> usize {
    bit_indices(*men).map(|index| (square_number(index) as usize - 1) / 4).sum()
}

#[derive(Clone, Copy)]
struct Cell {
    value: Value,
    /// The kings' steps that are not yet known to lose. Zero once the value is settled.
    hopes: u8,
}

/// A position of a `KingsGame`: who is to move, and the ranks of its kings and of the others.
type Spot = (Side, [u32; 2]);

/// The positions in which the men stand alike. Each side's pieces are seen from its own end.
struct KingsGame<'a> {
    solved: &'a Solved,
    /// With Black to move.
    material: Material,
    /// Each side's sets, by their rank.
    kings: &'a [Vec<u64>; 2],
    /// For each side to move, in the order of its table.
    cells: [Vec<Cell>; 2],
    /// Wins and losses whose predecessors have not been told, by ascending distance.
    news: VecDeque<Spot>,
}

impl<'a> KingsGame<'a> {
    fn new(solved: &'a Solved, material: Material, kings: &'a [Vec<u64>; 2]) -> Self {
        Self { solved, material, kings, cells: Default::default(), news: VecDeque::new() }
    }

    #[inline(always)]
    fn solve(&mut self, men: [u64; 2]) {
        for side in Side::BOTH {
            self.look_one_ply_ahead(men, side);
        }
        while let Some(spot) = self.news.pop_front() {
            self.tell_predecessors(men, spot);
        }
        let (mut material, mut men) = (self.material, [rank(men[0]), rank(men[1])]);
        for cells in &self.cells {
            let places = &self.solved.table(material)[material.place(men, [0, 0])..];
            places.iter().zip(cells).for_each(|(place, cell)| place.store(cell.value.0, Relaxed));
            (material, men) = (material.swapped(), [men[1], men[0]]);
        }
    }

    /// Gives each position what follows from its captures and its men's moves.
    #[inline(always)]
    fn look_one_ply_ahead(&mut self, men: [u64; 2], side: Side) {
        let (own, enemy) = (side.index(), (!side).index());
        let (own_men, enemy_men) = (men[own], turned(men[enemy]));
        self.cells[own].clear();
        for (own_rank, &own_kings) in (0..).zip(&self.kings[own]) {
            for (enemy_rank, &enemy_kings) in (0..).zip(&self.kings[enemy]) {
                let enemy_kings = turned(enemy_kings);
                let kings = own_kings | enemy_kings;
                let cell = if own_kings & enemy_kings | kings & (own_men | enemy_men) != 0 {
                    Cell { value: Value::NO_POSITION, hopes: 0 }
                } else {
                    let pieces = [own_men | own_kings, enemy_men | enemy_kings];
                    self.first_guess(&Checkers::new(pieces, kings, Side::First))
                };
                match cell.value {
                    Value::DRAW | Value::NO_POSITION => {}
                    end if end.dtz() == 0 => self.news.push_front((side, [own_rank, enemy_rank])),
                    _ => self.news.push_back((side, [own_rank, enemy_rank])),
                }
                self.cells[own].push(cell);
            }
        }
    }

    /// What is never shown to be a win or a loss stays a draw.
    #[inline(always)]
    fn first_guess(&self, position: &Checkers) -> Cell {
        let (moves, mut hopes, mut can_draw) = (position.legal_moves(), 0, false);
        for &mv in &moves {
            let next = position.play(mv);
            if next.reversible_plies() > 0 {
                hopes += 1;
                continue;
            }
            match self.solved.result(&next) {
                Ordering::Less => return Cell { value: Value::win_in(1), hopes: 0 },
                result => can_draw |= result.is_eq(),
            }
        }
        match hopes {
            0 if !can_draw => Cell { value: Value::loss_in(u8::from(!moves.is_empty())), hopes },
            1.. if can_draw => Cell { value: Value::DRAW, hopes: UNLOSABLE },
            _ => Cell { value: Value::DRAW, hopes },
        }
    }

    /// Takes back each step that an enemy king may just have made. Where it had to capture instead,
    /// that position is settled already.
    #[inline(always)]
    fn tell_predecessors(&mut self, men: [u64; 2], (side, ranks): Spot) {
        let (own, enemy) = (side.index(), (!side).index());
        let [own_rank, enemy_rank] = ranks.map(|rank| rank as usize);
        let value = self.cells[own][own_rank * self.kings[enemy].len() + enemy_rank].value;
        let kings = self.kings[enemy][enemy_rank];
        let empty = BOARD & !(kings | men[enemy] | turned(men[own] | self.kings[own][own_rank]));
        for step in STEPS {
            for from in bit_indices(kings.rotate_left(step) & empty) {
                let earlier = rank(kings ^ 1 << from ^ (1_u64 << from).rotate_right(step));
                let cell = &mut self.cells[enemy][earlier * self.kings[own].len() + own_rank];
                *cell = match (cell.hopes, value.result()) {
                    (0, _) => continue,
                    (_, Ordering::Less) => Cell { value: Value::win_in(value.dtz() + 1), hopes: 0 },
                    (1, _) => Cell { value: Value::loss_in(value.dtz() + 1), hopes: 0 },
                    (hopes, _) => Cell { hopes: hopes - 1, ..*cell },
                };
                if cell.hopes == 0 {
                    self.news.push_back((!side, [earlier as u32, own_rank as u32]));
                }
            }
        }
    }
}
