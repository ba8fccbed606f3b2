//! The way in for fuzz targets, to the readers that are private to a match.

use std::path::Path;

use super::engines::options::Declared;
use super::engines::{nboard, uci};
use super::statistics::chart;
use super::storage::folder::Folder;
use super::storage::journal::Settings;
use super::tournament::schedule::Schedule;
use super::{Archive, BookOrder, Format, Openings, Sprt, crosstable};
use crate::engine::GameKind;
use crate::protocol::Protocol;
use crate::records::MoveNote;

/// Reads a line as each kind of thing that an engine says, and as a parameter to tune.
pub fn hear(line: &str) {
    Declared::default().read(line);
    nboard::read_answer(line);
    let _ = super::tuning::Parameter::read_all(line);
    for protocol in [Protocol::Uci, Protocol::Ugi] {
        uci::read_info(line, protocol, &mut MoveNote::default());
    }
}

/// Opens the folder of a match with no settings and two opponents, and reports on it. Returns
/// whether it could be continued.
pub fn resume(path: &Path, game: GameKind) -> bool {
    if let Some(reports) = Archive::read(path).as_ref().ok().map(Archive::reports) {
        assert!(crosstable(&reports).contains("Elo"));
    }
    let mut schedule = Schedule::new(3, Format::default(), Some(10), Sprt::from_keys(&[]).ok());
    let mut openings = Openings::new(game.start(), 1, None, BookOrder::Shuffled);
    let is_open =
        Folder::open(path, game.record_format, &Settings::default(), &mut schedule, &mut openings)
            .is_ok();
    if is_open && schedule.games() > 0 {
        let report = schedule.reports(|_| "a")[0];
        assert!(report.json().is_object() && report.details("discs").contains("Elo"));
        assert!(!report.verdict().is_empty() && chart::svg(&[report]).contains("<svg"));
        assert!(schedule.expected_games() >= schedule.games());
    }
    is_open
}
