//! The way in for fuzz targets, to the readers that are private to a match.

use std::path::Path;

use super::engines::options::Declared;
use super::engines::{nboard, uci};
use super::statistics::chart;
use super::storage::folder::Folder;
use super::tournament::openings::Openings;
use super::tournament::schedule::Schedule;
use super::{Report, Sprt};
use crate::engine::GameKind;
use crate::protocol::Protocol;
use crate::records::MoveNote;

/// Reads a line as each kind of thing that an engine says.
pub fn hear(line: &str) {
    Declared::default().read(line);
    nboard::read_answer(line);
    for protocol in [Protocol::Uci, Protocol::Ugi] {
        uci::read_info(line, protocol, &mut MoveNote::default());
    }
}

/// Opens the folder of a match with no settings and two opponents, and reports on it. Returns
/// whether it could be continued.
pub fn resume(path: &Path, game: GameKind) -> bool {
    let mut schedule = Schedule::new(2, Some(10), Sprt::from_keys(&[]).ok());
    let (terms, mut openings) = (Default::default(), Openings::new(game.start(), 1, None));
    let is_open =
        Folder::open(path, game.record_format, &terms, &mut schedule, &mut openings).is_ok();
    if is_open && schedule.games() > 0 {
        let report = Report { engine: "a", opponent: "b", standing: &schedule.standings()[0] };
        assert!(report.json().is_object() && report.details("discs").contains("Elo"));
        assert!(!report.verdict().is_empty() && chart::svg(&[report]).contains("<svg"));
        assert!(schedule.expected_games() >= schedule.games());
    }
    is_open
}
