//! Sharing out a run's time, so that it ends with a tested generation and not in the middle of one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// The share of the time that the last generation plays for.
const PLAYING: f64 = 0.6;
/// A generation that has played for more than this share leaves too little for another.
const ROOM_FOR_ANOTHER: f64 = 0.24;
/// The share of what is left after playing that training may take.
const TRAINING: f64 = 0.6;

pub struct Pace<'a> {
    stop: &'a AtomicBool,
    started: Instant,
    seconds: f64,
    generation_began: f64,
    /// Whether this generation has been stretched or cut to the time.
    is_last: AtomicBool,
}

impl<'a> Pace<'a> {
    pub fn new(minutes: Option<f64>, stop: &'a AtomicBool) -> Self {
        let seconds = minutes.map_or(f64::INFINITY, |minutes| 60.0 * minutes);
        Self {
            stop,
            started: Instant::now(),
            seconds,
            generation_began: 0.0,
            is_last: false.into(),
        }
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// The share that has been used of the time that was left at `moment`.
    fn used_since(&self, moment: f64) -> f64 {
        (self.now() - moment) / (self.seconds - moment)
    }

    pub fn is_over(&self) -> bool {
        self.stop.load(Relaxed) || self.now() >= self.seconds
    }

    pub fn begin_generation(&mut self) {
        self.generation_began = self.now();
    }

    pub fn may_play(&self, has_enough_games: bool) -> bool {
        let used = self.used_since(self.generation_began);
        self.is_last.fetch_or(used > ROOM_FOR_ANOTHER, Relaxed);
        let is_done = if self.is_last.load(Relaxed) { used >= PLAYING } else { has_enough_games };
        !is_done && !self.is_over()
    }

    /// Tells what share of its time a training that begins now has used.
    pub fn training(&self) -> impl Fn() -> f64 + Sync {
        let began = self.now();
        move || if self.is_over() { 1.0 } else { self.used_since(began) / TRAINING }
    }

    /// The last match takes all the time that is left.
    pub fn may_test(&self, has_enough_games: bool) -> bool {
        !self.is_over() && (!has_enough_games || self.is_last.load(Relaxed))
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }
}
