//! Opening a folder: a new one, one to continue, or one of which only the weights are left.

use std::path::Path;

use fastrand::Rng;

use super::folder::{self, Folder};
use super::{Error, Plan};
use crate::game::{Evaluation, Game, Weights, WeightsFile};
use crate::learn::Model;
use crate::support::text::quoted;

pub fn open<M: Model>(plan: &Plan<M::Game>, note: &mut dyn FnMut(String)) -> Result<Folder, Error> {
    let Plan { out, from, seed, disk_bytes, .. } = plan;
    // Before the folder is made, so that a slip leaves nothing behind.
    let has_weights = folder::has_weights(out);
    let first = (!has_weights).then(|| first_weights::<M>(plan)).transpose()?;
    let (mut folder, is_new) = Folder::open(out, M::Game::NAME, *disk_bytes)?;
    let history = &mut folder.history;
    if is_new {
        history.from.clone_from(from);
        history.seed = seed.unwrap_or(history.seed);
    }
    let conflict = |flag, was: String| {
        let advice = "leave the flag out to continue it, or choose another --out";
        Error(format!("{} began with another {flag} ({was}); {advice}", out.display()))
    };
    if from.is_some() && *from != history.from {
        return Err(conflict("--from", history.from.as_deref().map_or("none".into(), quoted)));
    } else if seed.is_some_and(|seed| seed != history.seed) {
        return Err(conflict("--seed", history.seed.to_string()));
    }
    let (generation, best) = (history.next_generation, folder.best());
    match first {
        Some(_) if !folder.history.generations.is_empty() => {
            let advice = "put it back, or choose another --out";
            return Err(Error(format!("{} is gone; {advice}", best.display())));
        }
        Some(weights) => folder::write(&best, &weights)?,
        None if is_new => {
            super::with_file::<M, _>(&best, |_| Ok(()))?;
            note(format!("going on from {}", best.display()));
        }
        None => note(format!("continuing with generation {generation}")),
    }
    if is_new {
        let weights = WeightsFile::read(&best).map_err(Error::cannot("read", &best))?;
        folder::write(&folder.first(), &weights)?;
    }
    folder.save()?;
    Ok(folder)
}

/// The file that `--from` stands for.
fn first_weights<M: Model>(plan: &Plan<M::Game>) -> Result<Vec<u8>, Error> {
    let random = &mut Rng::with_seed(plan.seed.unwrap_or(1));
    let mut make = || -> Result<_, String> {
        let file = match (plan.from.as_deref(), <M::Game as Evaluation>::Weights::BUILT_IN) {
            (None, Some(built_in)) => built_in.to_vec(),
            (None | Some("scratch"), _) => {
                let start = M::start(None, plan.size, random)?;
                let body = start.model.export(&start.parameters);
                WeightsFile::unlearned(&body).to_bytes(M::Game::NAME)
            }
            (Some(name), _) => M::file_named(name)?,
        };
        M::start(Some(WeightsFile::parse(&file, M::Game::NAME)?.body), plan.size, random)?;
        Ok(file)
    };
    let name = Path::new(plan.from.as_deref().unwrap_or("the built-in weights"));
    make().map_err(Error::cannot("start from", name))
}
