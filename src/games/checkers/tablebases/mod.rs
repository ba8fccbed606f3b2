//! Endgame databases: the value of every position with up to six pieces. Those of up to four are
//! built in, and `plyward tablebase` makes the files of the others.

mod index;
mod make;
mod retrograde;
mod table;
#[cfg(test)]
mod tests;
mod value;

use std::cmp::Ordering;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex};

pub use make::MAKER;
pub use table::FORMAT;

use self::index::Material;
use self::table::{BLOCK, EXTENSION, Table};
use self::value::Value;
use super::rules::{Checkers, MOST_QUIET_PLIES, Move, count};
use crate::game::{Game, GameHistory};
use crate::search::{ProgressRule, Ratings, Tablebases, open_folders};
use crate::support::stored;

/// The files of up to four pieces, joined. Making them at the start would take a second.
const BUILT_IN: &[u8] = include_bytes!("../../../../weights/checkers.plytb");
/// Keeps the unpacked blocks within 128 MiB.
const MOST_CACHED_BLOCKS: usize = 1 << 15;
const FORTY_MOVES: ProgressRule = ProgressRule { plies: MOST_QUIET_PLIES as i32, unhurried: 16 };

static BUILT_IN_TABLES: LazyLock<Vec<Table>> =
    LazyLock::new(|| Table::read_all(Arc::new(BUILT_IN)).expect("they are whole"));

pub fn built_in() -> Arc<dyn Tablebases<Checkers>> {
    static SHARED: LazyLock<Arc<Databases>> =
        LazyLock::new(|| Arc::new(Databases::new(BUILT_IN_TABLES.clone())));
    Arc::<Databases>::clone(&SHARED)
}

/// The usable tables in a list of folders, if there are any, with those that are built in.
pub fn open(folders: &str, warnings: &mut Vec<String>) -> Option<Arc<dyn Tablebases<Checkers>>> {
    let mut tables = Vec::new();
    let add = |path: &Path, _| {
        let file = stored::map(path).map_err(|why| format!("cannot be read: {why}"))?;
        tables.extend(
            Table::read_all(Arc::new(file)).map_err(|why| format!("cannot be used: {why}"))?,
        );
        Ok(())
    };
    let is_flawless = open_folders(folders, &[EXTENSION], add, warnings);
    if tables.is_empty() {
        return None;
    }
    let databases = Databases::new(tables.into_iter().chain(BUILT_IN_TABLES.clone()).collect());
    let pieces = databases.most_pieces;
    let lacks = |material: &Material| databases.tables[material.slot()].is_none();
    if let Some(missing) = Material::up_to(pieces).find(lacks).filter(|_| is_flawless) {
        warnings.push(format!(
            "tablebases: those of {pieces} pieces are not complete; {missing} is missing"
        ));
    }
    Some(Arc::new(databases))
}

struct Databases {
    /// By the slot of their material, each with the number of its first block.
    tables: Vec<Option<(Table, usize)>>,
    most_pieces: u8,
    /// Each place holds the block that was last unpacked among those that share it.
    cache: Vec<Mutex<Option<Unpacked>>>,
}

struct Unpacked {
    number: usize,
    values: Box<[u8; BLOCK]>,
}

impl Databases {
    fn new(found: Vec<Table>) -> Self {
        let most_pieces = found.iter().map(|table| table.material.pieces()).max().unwrap_or(0);
        let (mut tables, mut blocks) = (vec![None; Material::SLOTS], 0);
        for table in found {
            let (slot, first_block) = (table.material.slot(), blocks);
            blocks += table.blocks();
            tables[slot] = Some((table, first_block));
        }
        let places = blocks.next_power_of_two().min(MOST_CACHED_BLOCKS);
        Self { tables, most_pieces, cache: (0..places).map(|_| Mutex::new(None)).collect() }
    }

    #[inline(always)]
    fn probe(&self, position: &Checkers) -> Option<Value> {
        let is_covered = count(position.own | position.enemy) <= self.most_pieces.into();
        if is_covered { self.look_up(position) } else { None }
    }

    fn look_up(&self, position: &Checkers) -> Option<Value> {
        if position.own == 0 {
            return Some(Value::loss_in(0));
        }
        let (material, place) = Material::locate(position);
        let (table, first_block) = self.tables[material.slot()].as_ref()?;
        let number = first_block + place / BLOCK;
        let mut cached = self.cache[number & (self.cache.len() - 1)].lock().ok()?;
        if cached.as_ref().is_none_or(|block| block.number != number) {
            let mut values = cached.take().map_or_else(|| Box::new([0; _]), |it| it.values);
            table.unpack(place / BLOCK, &mut values)?;
            *cached = Some(Unpacked { number, values });
        }
        Some(Value(cached.as_ref()?.values[place % BLOCK]))
    }
}

impl Tablebases<Checkers> for Databases {
    fn value(&self, position: &Checkers) -> Option<Ordering> {
        let value = self.probe(position)?;
        Some(if is_too_slow(value, 0) { Ordering::Equal } else { value.result() })
    }

    fn value_without_move_rule(&self, position: &Checkers) -> Option<Ordering> {
        self.probe(position).map(Value::result)
    }

    fn rate(&self, history: &GameHistory<Checkers>, moves: &[Move]) -> Option<Ratings<Move>> {
        self.probe(history.position())?;
        Ratings::by_dtz(history, moves, FORTY_MOVES, |next| {
            let value = self.probe(next)?;
            let further = if next.reversible_plies() == 0 { 0 } else { value.dtz().into() };
            Some(value.result().reverse() as i32 * (1 + further))
        })
    }

    fn describe(&self, position: &Checkers) -> Option<String> {
        let value = self.probe(position)?;
        let rule = if is_too_slow(value, position.quiet_plies) {
            "; the forty-move rule makes it a draw"
        } else {
            ""
        };
        Some(match value.result() {
            Ordering::Greater => format!("win, DTZ {}{rule}", value.dtz()),
            Ordering::Equal => "draw".into(),
            Ordering::Less => format!("loss, DTZ {}{rule}", value.dtz()),
        })
    }
}

/// The tables know no rule against long games, but their distances tell where it comes first.
fn is_too_slow(value: Value, quiet_plies: u32) -> bool {
    quiet_plies + u32::from(value.dtz()) > MOST_QUIET_PLIES
}
