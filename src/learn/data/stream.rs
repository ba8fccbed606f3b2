//! Shuffling more positions than memory holds.
//!
//! The positions of one game are alike, so a buffer of whole games would hold few that differ. An
//! epoch therefore goes over the files several times, in random stretches, and each pass takes other
//! turns of every game. What a buffer has gathered is shuffled and handed out.

use std::io::Read;

use fastrand::Rng;
use rayon::prelude::*;

use super::dataset::{Dataset, DatasetError, Stretch};
use super::games_file::{GamesError, GamesReader, StoredGame};
use super::samples::{Sample, Selection, extract};
use crate::game::mix;
use crate::learn::Model;

const BUFFER_BYTES: usize = 256 << 20;
/// About how many samples a pass takes from a game.
const SAMPLES_A_VISIT: u64 = 256;
const MOST_PASSES: u64 = 32;
const STRETCHES_AT_A_TIME: usize = 32;

type Samples<M> = Vec<Sample<<M as Model>::Input>>;

impl<M: Model> Dataset<M> {
    /// Gives `train` batches of about `batch` samples, in groups, until it returns false, the epoch
    /// is over, or there have been about `most`.
    pub fn for_each_batch(
        &self,
        (batch, mut most): (usize, u64),
        random: &mut Rng,
        mut train: impl FnMut(&[&[Sample<M::Input>]]) -> bool,
    ) -> Result<(), DatasetError> {
        let passes = (self.training / self.games.max(1) / SAMPLES_A_VISIT).clamp(1, MOST_PASSES);
        let (salt, mut order) = (random.u64(..), random.fork());
        let mut visits = (0..passes).flat_map(|pass| {
            let mut stretches: Vec<_> = self.stretches.iter().collect();
            order.shuffle(&mut stretches);
            stretches.into_iter().map(move |stretch| (pass, stretch))
        });
        let visit = |&(pass, stretch): &(u64, &Stretch)| {
            self.read(stretch, |game| {
                let first_turn = ((mix(game.id ^ salt) % passes + pass) % passes) as usize;
                let selection =
                    Selection { first_turn, turn_step: passes as usize, has_interior: true };
                (!self.is_held_out(game)).then_some(selection)
            })
        };
        while most > 0 {
            let room = most.min((BUFFER_BYTES / size_of::<Sample<M::Input>>()) as u64) as usize;
            let (mut buffer, mut held) = (Vec::new(), 0);
            while held < room
                && let next @ [_, ..] =
                    &Vec::from_iter(visits.by_ref().take(STRETCHES_AT_A_TIME))[..]
            {
                let read = next.par_iter().map(visit).collect::<Result<Vec<_>, _>>()?;
                held += read.iter().map(Vec::len).sum::<usize>();
                buffer.extend(read);
            }
            let mut groups: Vec<_> = buffer.iter().flat_map(|it| it.chunks(M::GROUP)).collect();
            random.shuffle(&mut groups);
            // All alike, since a small last one would make a noisy step.
            let length = groups.len().div_ceil(held.div_ceil(batch).max(1)).max(1);
            if held == 0 || !groups.chunks(length).all(&mut train) {
                break;
            }
            most = most.saturating_sub(held as u64);
        }
        Ok(())
    }

    /// What `measure` says of the held-out samples of each stretch, added up in order.
    pub fn sum_over_held_out<const N: usize>(
        &self,
        measure: impl Fn(&[Sample<M::Input>]) -> [f64; N] + Sync,
    ) -> Result<[f64; N], DatasetError> {
        let played = Selection { first_turn: 0, turn_step: 1, has_interior: false };
        let of_stretch = |stretch| {
            Ok(measure(&self.read(stretch, |game| self.is_held_out(game).then_some(played))?))
        };
        let mut sums = [0.0; N];
        for stretches in self.stretches.chunks(1024) {
            for terms in stretches.par_iter().map(of_stretch).collect::<Result<Vec<_>, _>>()? {
                sums = std::array::from_fn(|index| sums[index] + terms[index]);
            }
        }
        Ok(sums)
    }

    fn read(
        &self,
        Stretch { source, bytes }: &Stretch,
        select: impl Fn(&StoredGame) -> Option<Selection>,
    ) -> Result<Samples<M>, DatasetError> {
        let source = &self.sources[*source];
        let read = || {
            let mut content = vec![0; (bytes.end - bytes.start) as usize];
            source.place.read_from(bytes.start, |file| Read::read_exact(file, &mut content))??;
            let (mut reader, mut samples) =
                (GamesReader::at(&content[..], bytes.start), Vec::new());
            while reader.offset() < bytes.end {
                let start = reader.offset();
                let game = reader.next_game()?.ok_or(GamesError::Damaged(start))?;
                if let Some(selection) = select(&game) {
                    extract::<M>(
                        &game,
                        (source.score_scale, self.targets),
                        selection,
                        &mut samples,
                    )
                    .ok_or(GamesError::IllegalMove(start))?;
                }
            }
            samples.shrink_to_fit();
            Ok(samples)
        };
        read().map_err(|cause| DatasetError { name: source.name.clone(), cause })
    }
}

#[cfg(test)]
mod tests {
    use super::super::dataset::Place;
    use super::super::samples::Targets;
    use super::*;
    use crate::learn::chess::ChessModel;

    #[test]
    fn an_epoch_in_several_passes_gives_every_sample_once() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/training/v1.games");
        let targets = Targets { result_weight: 0.1, lookahead: 0.8 };
        let mut data = Dataset::<ChessModel>::new(targets, false);
        data.add_file("sample".into(), Place::Path(path.into())).unwrap();
        assert_eq!(
            data.add_file("twin".into(), Place::Path(path.into())).unwrap().repeated_games,
            2
        );
        assert!(data.training / data.games > 2 * SAMPLES_A_VISIT);

        let describe = |sample: &Sample<_>| (sample.target().to_bits(), sample.bound as u8);
        let all = Selection { first_turn: 0, turn_step: 1, has_interior: true };
        let mut expected: Vec<_> =
            data.read(&data.stretches[0], |_| Some(all)).unwrap().iter().map(describe).collect();
        let mut streamed = Vec::new();
        let keep = |groups: &[&[Sample<_>]]| {
            streamed.extend(groups.iter().copied().flatten().map(describe));
            true
        };
        data.for_each_batch((100, u64::MAX), &mut Rng::with_seed(1), keep).unwrap();
        assert_ne!(streamed, expected);
        [&mut streamed, &mut expected].into_iter().for_each(|samples| samples.sort_unstable());
        assert_eq!((streamed.len() as u64, streamed), (data.training, expected));
    }
}
