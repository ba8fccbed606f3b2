//! Opening the tables that `SyzygyPath` names.

use std::path::Path;
use std::sync::Arc;

use super::Syzygy;
use super::material::Material;
use super::table::{Metric, Table};
use crate::games::chess::rules::Position;
use crate::search::{Tablebases, open_folders};
use crate::support::stored;

/// The usable tables in a list of folders, if there are any. Whatever is left out gets a warning.
pub fn open(folders: &str, warnings: &mut Vec<String>) -> Option<Arc<dyn Tablebases<Position>>> {
    let mut syzygy = Syzygy::default();
    let add = |path: &Path, kind: usize| syzygy.add(path, [Metric::Wdl, Metric::Dtz][kind]);
    let is_flawless = open_folders(folders, &["rtbw", "rtbz"], add, warnings);
    if is_flawless && !syzygy.tables.is_empty() && syzygy.most_pieces == 0 {
        warnings.push("tablebases: the .rtbz files are of no use without the .rtbw files".into());
    }
    (syzygy.most_pieces > 0).then(|| Arc::new(syzygy) as _)
}

impl Syzygy {
    fn add(&mut self, path: &Path, metric: Metric) -> Result<(), String> {
        let name = path.file_stem().and_then(|name| Material::from_name(name.to_str()?));
        let material = name.ok_or("is not named like KRPvKR")?;
        let content = stored::map(path).map_err(|error| format!("cannot be read: {error}"))?;
        // A probe needs one block, so reading ahead would only crowd the cache.
        #[cfg(unix)]
        let _ = content.advise(memmap2::Advice::Random);
        let table = Table::new(Box::new(content), material, metric)?;
        self.tables.entry((material.either_way(), metric)).or_insert(table);
        if metric == Metric::Wdl {
            self.most_pieces = self.most_pieces.max(material.pieces());
        }
        Ok(())
    }
}
