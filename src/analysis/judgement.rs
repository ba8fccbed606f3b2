//! How bad a move is.

use super::{Assessment, Halt, Reason, Runner, reasons};
use crate::engine::Board;
use crate::game::Score;
use crate::games::Yardstick;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    /// PGN's number for the sign.
    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// A move beside the best one.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub played: Assessment,
    pub best: Assessment,
    /// By the game's yardstick, and never negative.
    pub loss: f64,
    pub judgement: Option<Judgement>,
    /// Only for a move that has a judgement.
    pub reason: Option<Reason>,
}

impl Verdict {
    /// Both assessments are of moves on `board`.
    pub fn new(
        runner: &mut dyn Runner,
        board: &Board,
        mut played: Assessment,
        mut best: Assessment,
    ) -> Result<Self, Halt> {
        if played.score > best.score || played.line[0] == best.line[0] {
            best = played.clone();
        }
        if judge(board.game().lore.yardstick, &played, &best).1.is_some() {
            runner.finish_line(board, &mut played)?;
            runner.finish_line(board, &mut best)?;
        }
        Ok(Self::of_lines(board, played, best))
    }

    /// From the lines as they are, with no more searches.
    pub fn of_lines(board: &Board, played: Assessment, best: Assessment) -> Self {
        let (loss, judgement) = judge(board.game().lore.yardstick, &played, &best);
        let reason = judgement.and_then(|_| reasons::why_worse(board, &played, &best));
        Self { played, best, loss, judgement, reason }
    }

    pub fn is_best(&self) -> bool {
        self.played.line[0] == self.best.line[0]
    }
}

/// What a move loses against the best one, and what that is called.
pub fn judge(
    yardstick: Yardstick,
    played: &Assessment,
    best: &Assessment,
) -> (f64, Option<Judgement>) {
    let (after, before) = (played.score, best.score);
    let loss = (yardstick.worth(before) - yardstick.worth(after)).max(0.0);
    let reached = yardstick.thresholds().iter().filter(|&&least| loss >= least).count();
    let severity = match yardstick {
        Yardstick::Chances { .. } => reached.max(severity_of_mate(yardstick, before, after)),
        Yardstick::Margin { .. }
            if best.is_proven && played.is_proven && before.0.signum() > after.0.signum() =>
        {
            1 + before.0.signum().abs_diff(after.0.signum()) as usize
        }
        Yardstick::Margin { thresholds: [.., blunder] } => {
            let is_decided = yardstick.worth(after).max(-yardstick.worth(before)) > 2.0 * blunder;
            reached.saturating_sub(is_decided.into())
        }
    };
    (loss, severity.checked_sub(1).map(|index| Judgement::ALL[index]))
}

/// Allowing or missing a forced win is a blunder, and less where the game was decided anyway. A
/// lead that leaves no hope at all is taken for a mate that the search has not yet reached.
fn severity_of_mate(yardstick: Yardstick, before: Score, after: Score) -> usize {
    /// Nobody is blamed for a longer one in a game that is decided.
    const SHORT_MATE: i32 = 5;
    const NO_HOPE: f64 = 0.005;
    let severity = |(doomed, spared): (Score, Score)| {
        let (is_mate, is_short) = (doomed.is_loss(), doomed.mate_moves() >= Some(-SHORT_MATE));
        match yardstick.expectation(spared) {
            _ if spared.is_loss() => 0,
            0.05.. if is_mate => 3,
            0.008.. if is_mate => 2,
            _ if is_mate && is_short => 2,
            0.02.. if yardstick.expectation(doomed) < NO_HOPE => 2,
            _ => 0,
        }
    };
    severity((after, before)).max(severity((-before, -after)))
}

#[cfg(test)]
mod tests {
    use super::Judgement::{Blunder, Inaccuracy, Mistake};
    use super::*;

    #[test]
    fn a_loss_counts_for_less_once_the_game_is_decided() {
        let chances = Yardstick::Chances { width: 220.0 };
        let discs = Yardstick::Margin { thresholds: [4.0, 8.0, 12.0] };
        for (yardstick, before, after, is_proven, judgement) in [
            (chances, Score(0), Score(-40), false, None),
            (chances, Score(0), Score(-60), false, Some(Inaccuracy)),
            (chances, Score(80), Score(-80), false, Some(Blunder)),
            (chances, Score(960), Score(800), false, None),
            (chances, Score(-500), Score::loss_in(4), false, Some(Blunder)),
            (chances, Score(-900), Score::loss_in(4), false, Some(Mistake)),
            (chances, Score::win_in(3), Score(2000), false, Some(Mistake)),
            (chances, Score(-700), Score(-1500), false, Some(Mistake)),
            (chances, Score(-1100), Score(-2500), false, None),
            (chances, Score::win_in(31), Score(2000), false, None),
            (chances, Score::win_in(3), Score::win_in(9), true, None),
            (discs, Score(200), Score(-100), false, None),
            (discs, Score(200), Score(0), true, Some(Mistake)),
            (discs, Score(200), Score(-200), true, Some(Blunder)),
            (discs, Score(1400), Score(200), true, Some(Blunder)),
            (discs, Score(4400), Score(3200), true, Some(Mistake)),
        ] {
            let assess = |score| Assessment { score, is_proven, ..Assessment::default() };
            assert_eq!(
                judge(yardstick, &assess(after), &assess(before)).1,
                judgement,
                "{before} to {after}"
            );
        }
    }
}
