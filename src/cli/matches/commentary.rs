//! The lines that fastchess and cutechess-cli print as games end, and that scripts read.

use crate::arena::{Played, Report};
use crate::engine::GameKind;
use crate::records::{Termination, result_tag};

#[derive(Clone, Copy)]
pub struct Commentary {
    /// Whether the running score is told, as cutechess-cli does.
    pub tells_score: bool,
    /// After how many games each is told. With 0 it never is.
    pub score_interval: u64,
    pub rating_interval: u64,
}

impl Commentary {
    /// `games` have ended so far, and `report` is that of the last one's pairing.
    pub fn lines(self, played: &Played, report: &Report, games: u64, game: GameKind) -> String {
        let Played { number, players: [first, second], ending, culprit, .. } = played;
        let culprit = culprit.map_or("", |side| game.side_names[side.index()]);
        // Scripts count forfeits by these words.
        let reason = match ending.termination {
            Termination::TimeForfeit => format!("{culprit} loses on time"),
            Termination::IllegalMove => format!("{culprit} makes an illegal move"),
            Termination::Abandoned => format!("{culprit} disconnects"),
            Termination::Normal | Termination::Adjudication => ending.description.clone(),
        };
        let result = result_tag(ending.winner);
        let mut lines =
            format!("Finished game {number} ({first} vs {second}): {result} {{{reason}}}");
        let Report { engine, opponent, standing } = report;
        if self.tells_score && games.is_multiple_of(self.score_interval) {
            let ([losses, draws, wins], share) =
                (standing.results, standing.score_percent() / 100.0);
            let games = standing.games();
            lines += &format!(
                "\nScore of {engine} vs {opponent}: {wins} - {losses} - {draws}  [{share:.3}] {games}"
            );
        }
        if games.is_multiple_of(self.rating_interval) {
            lines += &format!("\n{engine} {}", report.brief());
        }
        lines
    }
}
