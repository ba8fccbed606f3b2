//! Making a folder of tables, or the rest of one.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::{MOST_PIECES, Material};
use super::retrograde::Solved;
use super::table::{EXTENSION, Table, pack};
use crate::games::{Census, TablebaseMaker, TablebaseNews};
use crate::support::memory;
use crate::support::stored::{self, FormatError};

pub const MAKER: TablebaseMaker = TablebaseMaker { pieces: [2, MOST_PIECES], make };

fn make(pieces: u8, folder: &Path, tell: &mut dyn FnMut(TablebaseNews)) -> Result<(), String> {
    check_memory(pieces)?;
    tell(TablebaseNews::Total(Material::up_to(pieces).map(|it| it.places() as u64).sum()));
    let mut making = Making { folder, tell, solved: Solved::new() };
    for total in 2..=pieces {
        for fewer in 1..=total / 2 {
            let made = making.make_split(fewer, total - fewer)?;
            // Only a capture leads from one split to another.
            if total == pieces {
                made.into_iter().for_each(|material| making.solved.forget(material));
            }
        }
    }
    Ok(())
}

/// Linux grants more than it has, and kills the process that uses it.
fn check_memory(pieces: u8) -> Result<(), String> {
    let held_with = |fewer: u8| -> u64 {
        let is_held =
            |it: &Material| it.pieces() < pieces || it.0.iter().any(|it| it.pieces() == fewer);
        Material::up_to(pieces).filter(is_held).map(|it| it.places() as u64).sum()
    };
    // A quarter more is for the table that is being solved and packed.
    let needed = (1..=pieces / 2).map(held_with).max().unwrap_or(0) * 5 / 4;
    match memory::available().filter(|&free| free < needed) {
        Some(free) => Err(format!(
            "{pieces} pieces need {} MiB of memory, and only {} MiB are free",
            needed >> 20,
            free >> 20
        )),
        None => Ok(()),
    }
}

struct Making<'a> {
    folder: &'a Path,
    tell: &'a mut dyn FnMut(TablebaseNews),
    solved: Solved,
}

impl Making<'_> {
    /// The tables of so many pieces against so many, with either side to move.
    fn make_split(&mut self, fewer: u8, more: u8) -> Result<Vec<Material>, String> {
        let mut made = Vec::<(Material, Census)>::new();
        for material in Material::all(fewer, more) {
            if made.iter().all(|&(twin, _)| twin != material) {
                made.extend(self.make_twins(material)?);
            }
        }
        for own in [fewer, more].into_iter().take(if fewer == more { 1 } else { 2 }) {
            let tables = made.iter().filter(|(material, _)| material.0[0].pieces() == own);
            let census = tables.map(|&(_, census)| census).sum();
            (self.tell)(TablebaseNews::Split([own, fewer + more - own], census));
        }
        Ok(made.into_iter().map(|(material, _)| material).collect())
    }

    fn make_twins(&mut self, material: Material) -> Result<Vec<(Material, Census)>, String> {
        let (mut twins, mut found) = (vec![material, material.swapped()], Vec::new());
        twins.dedup();
        for &twin in &twins {
            self.solved.make_room(twin).map_err(|why| format!("cannot make {twin}: {why}"))?;
            found.extend(self.find(twin)?);
        }
        let unpack = |it: &Table| it.unpack_all(self.solved.table(it.material)).is_some();
        if found.len() == twins.len() && found.iter().all(unpack) {
            (self.tell)(TablebaseNews::Found(twins.iter().map(|it| it.places() as u64).sum()));
            return Ok(found.into_iter().map(|table| (table.material, table.census)).collect());
        }
        drop(found);
        let name = &material.to_string();
        self.solved
            .solve(material, &mut |places| (self.tell)(TablebaseNews::Solved(name, places as u64)));
        let write = |twin| {
            let ((bytes, census), path) = (pack(twin, self.solved.table(twin)), self.path(twin));
            let written = stored::replace(&path, &bytes).map(|()| (twin, census));
            written.map_err(|why| format!("cannot write {}: {why}", path.display()))
        };
        twins.into_iter().map(write).collect()
    }

    fn path(&self, material: Material) -> PathBuf {
        self.folder.join(format!("{material}.{EXTENSION}"))
    }

    /// What an earlier run left. A damaged table is made again, but nothing else is written over.
    fn find(&mut self, material: Material) -> Result<Option<Table>, String> {
        let path = self.path(material);
        let refusal = |why: &dyn std::fmt::Display| {
            format!(
                "cannot go on from {}: {why}; delete it or choose another --out",
                path.display()
            )
        };
        let tables = match stored::map(&path) {
            Err(why) if why.kind() == io::ErrorKind::NotFound => return Ok(None),
            mapped => Table::read_all(Arc::new(mapped.map_err(|why| refusal(&why))?)),
        };
        match tables {
            Ok(mut tables) if tables.len() == 1 && tables[0].material == material => {
                Ok(tables.pop())
            }
            Ok(_) => Err(refusal(&"it holds other material than its name says")),
            Err(why @ FormatError::Checksum) => {
                let warning = format!("making {} again, since {why}", path.display());
                (self.tell)(TablebaseNews::Warning(warning));
                Ok(None)
            }
            Err(why) => Err(refusal(&why)),
        }
    }
}
