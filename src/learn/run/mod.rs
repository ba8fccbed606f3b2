//! The learning loop: play, train on the recent games, test the result against the best, repeat.
//!
//! Every step leaves its work in the folder, so a run that is killed goes on where it was.

mod chart;
mod folder;
mod history;
mod pace;
mod setup;
mod trial;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
pub use history::{Generation, History};

use self::folder::{Folder, Kind};
use self::pace::Pace;
use self::trial::Verdict;
use super::data::MoveCode;
use super::data::dataset::{Dataset, DatasetError, Place};
use super::selfplay::{Conditions, game_id};
use super::trainer::{Schedule, Trainer};
use super::{Model, Recipe, Size};
use crate::engine::Board;
use crate::game::{Game, Weights, WeightsFile, mix};
use crate::search::{Searcher, WeightsOf};

/// The fewest and the most that a generation plays.
const GENERATION_GAMES: [u64; 2] = [200, 50_000];

pub struct Plan<G> {
    pub out: PathBuf,
    /// A file of weights, or `scratch`.
    pub from: Option<String>,
    pub minutes: Option<f64>,
    pub size: Size,
    pub recipe: Recipe,
    /// For self-play.
    pub conditions: Conditions<G>,
    /// For the games in the folder.
    pub disk_bytes: u64,
    pub seed: Option<u64>,
}

pub enum News<'a> {
    /// A step of a generation begins, with `done` of its `total` units behind it.
    Step {
        generation: u32,
        name: &'static str,
        unit: &'static str,
        done: u64,
        total: u64,
    },
    Advance(u64),
    Note(String),
    Finished(&'a Generation),
}

/// Why learning cannot begin or go on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn cannot<E: Display>(verb: &'static str, path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self(format!("cannot {verb} {}: {cause}", path.display()))
    }
}

impl From<DatasetError> for Error {
    fn from(error: DatasetError) -> Self {
        Self(error.to_string())
    }
}

pub struct Run<'a, S: Searcher, M> {
    plan: Plan<S::Game>,
    folder: Folder,
    pace: Pace<'a>,
    tell: &'a mut (dyn FnMut(News) + Send),
    model: std::marker::PhantomData<M>,
}

impl<'a, S: Searcher<Game: MoveCode>, M: Model<Game = S::Game>> Run<'a, S, M> {
    /// Takes the folder, and gives it weights if it has none. Setting `stop` ends the run.
    pub fn open(
        plan: Plan<S::Game>,
        stop: &'a AtomicBool,
        tell: &'a mut (dyn FnMut(News) + Send),
    ) -> Result<Self, Error> {
        let pace = Pace::new(plan.minutes, stop);
        let folder = setup::open::<M>(&plan, &mut |note| tell(News::Note(note)))?;
        let mut run = Self { plan, folder, pace, tell, model: Default::default() };
        run.settle()?;
        let parent = run.folder.parent();
        let start = |file: WeightsFile| M::start(Some(file.body), run.plan.size, &mut Rng::new());
        with_file::<M, _>(&parent, start)?;
        Ok(run)
    }

    pub fn history(&self) -> &History {
        &self.folder.history
    }

    /// Adds the games of a file from elsewhere to the next generation, unless it had them before.
    pub fn import(
        &mut self,
        name: &Path,
        source: &mut dyn std::io::Read,
        start: &Board,
    ) -> Result<(), Error> {
        let notes =
            self.folder.import::<S::Game>(source, start).map_err(Error::cannot("import", name))?;
        notes
            .into_iter()
            .for_each(|note| (self.tell)(News::Note(format!("{}: {note}", name.display()))));
        Ok(())
    }

    /// Until the time is up, or it is stopped.
    pub fn learn(&mut self) -> Result<(), Error> {
        while !self.pace.is_over() {
            self.pace.begin_generation();
            if !self.folder.candidate().exists() {
                self.play()?;
                self.train()?;
            }
            if self.folder.candidate().exists() {
                self.test()?;
            }
        }
        self.folder.save()
    }

    fn generation(&self) -> u32 {
        self.folder.history.next_generation
    }

    /// Each step of each generation has a seed of its own.
    fn seed(&self, kind: Kind) -> u64 {
        mix(self.folder.history.seed) ^ u64::from(self.generation()) << 8 ^ kind as u64
    }

    /// How many games stand behind the weights that training goes on from.
    fn experience(&self) -> Result<u64, Error> {
        let usual = self.plan.recipe.usual_games;
        with_file::<M, _>(&self.folder.parent(), |file| Ok(file.games.unwrap_or(usual)))
    }

    fn games_wanted(&self) -> Result<u64, Error> {
        let [fewest, most] = GENERATION_GAMES;
        Ok(((self.experience()? as f64 * self.plan.recipe.cadence.growth) as u64)
            .clamp(fewest, most))
    }

    fn step(&mut self, name: &'static str, unit: &'static str, done: u64, total: u64) {
        let generation = self.generation();
        (self.tell)(News::Step { generation, name, unit, done, total });
    }

    fn play(&mut self) -> Result<(), Error> {
        let (weights, wanted) = (load::<S>(&self.folder.best())?, self.games_wanted()?);
        let (mut file, present) = self.folder.open_games(Kind::Play)?;
        let before = self.folder.imported_games()? + present.len() as u64;
        self.step("playing", "games", before, wanted);
        let (seed, games, is_full) =
            (self.seed(Kind::Play), AtomicU64::new(before), AtomicBool::new(false));
        let Self { plan, folder, pace, tell, .. } = self;
        let goes_on = |_: &u64| {
            pace.may_play(games.fetch_add(1, Relaxed) >= wanted) && !is_full.load(Relaxed)
        };
        let ids = (0..).map(|index| game_id(seed, index)).filter(|id| !present.contains(id));
        let played = plan.conditions.self_play::<S>(&weights, ids.take_while(goes_on), |game| {
            is_full.fetch_or(!folder.append(&mut file, &[game])?, Relaxed);
            tell(News::Advance(1));
            Ok(())
        });
        played.map_err(Error::cannot("add games to", &file.path))
    }

    /// Makes the candidate, unless the run ends first.
    fn train(&mut self) -> Result<(), Error> {
        if self.pace.is_over() {
            return Ok(());
        }
        let (recipe, experience) = (self.plan.recipe, self.experience()?);
        let (mut data, mut new_games, mut new_positions) =
            (Dataset::<M>::new(recipe.targets, false), 0, 0);
        if let Some(scale) = recipe.held_scale.filter(|_| experience >= recipe.usual_games) {
            data.hold_scale(scale);
        }
        let window = |new_games| (experience + new_games) as f64 * recipe.cadence.window;
        for (path, is_new) in self.folder.games_newest_first()? {
            if !is_new && data.games as f64 >= window(new_games) || self.pace.is_over() {
                break;
            }
            data.add_file(path.display().to_string(), Place::Path(path))?;
            if is_new {
                (new_games, new_positions) = (data.games, data.training);
            }
        }
        if self.pace.is_over() {
            return Ok(());
        } else if new_positions == 0 {
            return Err(Error("the games hold no position to train on".into()));
        }
        // With fewer games than the weights have seen, the full rate would make them forget.
        let rate = recipe.rate * (data.games as f64 / window(new_games)).sqrt().min(1.0) as f32;
        let positions = (new_positions as f64 * f64::from(recipe.reuse)).ceil() as u64;
        let seed = self.seed(Kind::Import);
        let schedule = Schedule { positions, rate, weight_decay: recipe.weight_decay, seed };
        let (start, chances) = with_file::<M, _>(&self.folder.parent(), |file| {
            Ok((
                M::start(Some(file.body), self.plan.size, &mut Rng::with_seed(seed))?,
                file.chances,
            ))
        })?;
        let trainer = Trainer::new(start, data, schedule, self.plan.conditions.threads);
        let mut trainer =
            trainer.map_err(|cause| Error(format!("cannot start the training: {cause}")))?;

        self.step("training", "positions", 0, positions);
        let (time_used, tell) = (self.pace.training(), &mut self.tell);
        while !trainer.is_finished() {
            trainer.train_epoch(|count| {
                tell(News::Advance(count as u64));
                time_used()
            })?;
        }
        if self.pace.is_over() {
            return Ok(());
        }
        let games = self.folder.new_games::<S::Game>()?.take_while(|_| !self.pace.is_over());
        let body = &M::calibrate(self.export(&trainer, experience + new_games)?, games);
        let file = WeightsFile { games: Some(experience + new_games), chances, body };
        let history = &mut self.folder.history;
        (history.new_games, history.new_positions) = (new_games, new_positions);
        self.folder.save()?;
        folder::write(&self.folder.candidate(), &file.to_bytes(S::Game::NAME))
    }

    /// The body of a candidate with this many `games` behind it. Weights that train on few games
    /// learn their accidents, so the first weights stand in for the games before the folder's own.
    fn export(&self, trainer: &Trainer<M>, games: u64) -> Result<Vec<u8>, Error> {
        let (first, recipe) = (self.folder.first(), self.plan.recipe);
        if !first.exists() {
            return Ok(trainer.export());
        }
        with_file::<M, _>(&first, |file| {
            let earlier = file.games.unwrap_or(recipe.usual_games);
            match recipe.cadence.share_of_window(earlier, games) {
                0.0 => Ok(trainer.export()),
                share => trainer.export_averaged(file.body, share as f32),
            }
        })
    }

    /// Matches the candidate against the best, and ends the generation if enough games are played.
    fn test(&mut self) -> Result<(), Error> {
        let candidate = self.folder.candidate();
        let Some(Verdict { games, elo, elo_error, chances }) = self.trial()? else { return Ok(()) };
        if let Some(chances) = chances.filter(|_| M::MARGIN_SCALE.is_none()) {
            let with_curve = |file: WeightsFile| {
                Ok(WeightsFile { chances: Some(chances), ..file }.to_bytes(S::Game::NAME))
            };
            folder::write(&candidate, &with_file::<M, _>(&candidate, with_curve)?)?;
        }
        self.folder.count_time();
        self.folder.history.end_generation(games, elo, elo_error);
        self.folder.save()?;
        self.settle()?;
        self.folder
            .history
            .generations
            .last()
            .into_iter()
            .for_each(|it| (self.tell)(News::Finished(it)));
        Ok(())
    }

    /// Makes the files agree with the history, whether or not a kill came between the two.
    fn settle(&mut self) -> Result<(), Error> {
        self.folder.place_last_candidate()?;
        folder::write(&self.folder.plot(), chart::svg(&self.folder.history).as_bytes())
    }
}

fn load<S: Searcher>(path: &Path) -> Result<WeightsOf<S>, Error> {
    let loaded = WeightsFile::read(path).and_then(|bytes| Weights::from_file(&bytes));
    loaded.map_err(Error::cannot("load", path))
}

fn with_file<M: Model, T>(
    path: &Path,
    work: impl FnOnce(WeightsFile) -> Result<T, String>,
) -> Result<T, Error> {
    let read = WeightsFile::read(path).and_then(|it| work(WeightsFile::parse(&it, M::Game::NAME)?));
    read.map_err(Error::cannot("go on from", path))
}
