//! Past the last ply: captures and check evasions, until the position is calm enough to evaluate.

use super::correction::Estimate;
use super::entry::{self, Entry};
use super::history::Context;
use super::picker::Picker;
use super::{ChessSearcher, Shared, parameters, selectivity, weakness};
use crate::game::{Game, Score};
use crate::games::chess::rules::{Bitboard, Position};
use crate::search::{Bound, Stopped, Window};

impl ChessSearcher {
    #[inline(always)]
    pub(super) fn quiesce(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        ply: usize,
        is_pv: bool,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.cpu.run(
            #[inline(always)]
            move || self.quiescence_node(shared, position, ply, is_pv, window),
        )
    }

    #[inline(always)]
    fn quiescence_node(
        &mut self,
        shared: &mut Shared,
        position: &Position,
        ply: usize,
        is_pv: bool,
        mut window: Window,
    ) -> Result<Score, Stopped> {
        self.pv.clear(ply);
        if self.is_settled_by_draw(position, ply, window) {
            return Ok(Score::DRAW);
        }
        let known = entry::probe(shared.table, position.key(), ply);
        if let Some(entry @ Entry { score, bound: Some(bound), .. }) = known
            && !is_pv
            && window.is_settled_by(score, bound)
            && !selectivity::is_late_mate(&entry, position, ply)
        {
            return Ok(score);
        }

        let mut result = Entry::evaluation(0, known.is_some_and(|entry| entry.was_pv));
        let mut best = Score::loss_in(ply);
        let mut picker = Picker::new(None, None);
        // Out of check, the side to move may stand on its evaluation instead of capturing.
        if !position.in_check() {
            let Estimate { raw, corrected, .. } = self.evaluate(position, ply, known);
            (result.raw_eval, best) = (raw, known.map_or(corrected, |it| it.refine(corrected)));
            if best >= window.beta {
                if known.is_none() {
                    entry::store(shared.table, position.key(), ply, result);
                }
                return Ok(selectivity::drawn_to_beta(
                    best,
                    window,
                    parameters::quiescence_blend(),
                ));
            }
            window.alpha = window.alpha.max(best);
            picker.skip_quiet_moves();
        }

        let hope = best + parameters::quiescence_futility_margin();
        // Only quiet moves need the threats.
        let threats = if position.in_check() { position.threats() } else { Bitboard::EMPTY };
        let context =
            Context { side: position.side_to_move(), threats, recent: self.path.frame(ply).recent };
        let mut tried = 0;
        while let Some(mv) = picker.next(position, &self.history, &context) {
            if !best.is_loss() {
                if picker.is_past_good_captures() {
                    break;
                }
                // After the most promising captures, only a recapture is likely to matter.
                if tried >= parameters::quiescence_moves() && !context.recent.ago(1).is_on(mv.to())
                {
                    continue;
                }
                // An even trade cannot make up a large deficit.
                if !position.in_check()
                    && hope <= window.alpha
                    && !position.static_exchange_reaches(mv, 1)
                {
                    best = best.max(hope);
                    continue;
                }
                if let Some(flaws) = &self.briefing.flaws
                    && weakness::overlooks(flaws, position, mv, context.recent.ago(1))
                {
                    continue;
                }
            }
            tried += 1;
            let child = self.descend(shared, position, ply, Some(mv))?;
            let score = -self.quiesce(shared, &child, ply + 1, is_pv, -window)?;
            best = best.max(score);
            if !best.is_loss() {
                picker.skip_quiet_moves();
            }
            if score > window.alpha {
                (window.alpha, result.mv) = (score, Some(mv));
                if is_pv {
                    self.pv.extend(ply, mv);
                }
                if score >= window.beta {
                    break;
                }
            }
        }
        // A side that has just given up its last piece may have done so for a stalemate.
        if tried == 0
            && position.reversible_plies() == 0
            && !selectivity::has_non_pawn_material(position)
            && !position.in_check()
            && position.count_moves() == 0
        {
            return Ok(Score::DRAW);
        }
        let best = selectivity::drawn_to_beta(best, window, parameters::quiescence_blend());
        let bound = Some(if best >= window.beta { Bound::Lower } else { Bound::Upper });
        entry::store(shared.table, position.key(), ply, Entry { score: best, bound, ..result });
        Ok(best)
    }
}
