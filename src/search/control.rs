//! Stopping a search: the signals that other threads send, and the watch that polls them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The search was interrupted, so its score means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// The signals of one search. Each has its own, so a late stop cannot reach the next.
#[derive(Debug, Default)]
pub struct Control {
    stop: AtomicBool,
    /// Unset while pondering, when no time limit applies yet.
    clock_start: OnceLock<Instant>,
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
}

impl Control {
    /// For a search whose time limits count from `start`.
    pub fn timed_from(start: Instant) -> Self {
        Self { clock_start: start.into(), ..Self::default() }
    }

    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub fn stop_flag(&self) -> &AtomicBool {
        &self.stop
    }

    /// Makes time limits count from `start`. Only the first call has an effect.
    pub fn start_clock(&self, start: Instant) {
        self.clock_start.get_or_init(|| start);
    }

    pub fn count_tablebase_hits(&self, hits: u64) {
        self.tablebase_hits.fetch_add(hits, Relaxed);
    }

    pub fn tablebase_hits(&self) -> u64 {
        self.tablebase_hits.load(Relaxed)
    }

    /// As [`Self::has_used`], but a search that `began` before its clock counts its pondering too.
    pub(super) fn has_thought(&self, time: Duration, began: Instant) -> bool {
        self.clock_start.get().is_some_and(|&start| start.min(began).elapsed() >= time)
    }

    pub(super) fn has_used(&self, time: Duration) -> bool {
        self.clock_start.get().is_some_and(|start| start.elapsed() >= time)
    }
}

/// One thread's node counter, which looks at the stop signal and the hard limits now and then.
pub struct Watch<'a> {
    control: &'a Control,
    node_limit: u64,
    time_limit: Option<Duration>,
    nodes: u64,
    shared_nodes: u64,
    next_poll: u64,
    /// Nodes that may be searched whatever the limits say.
    grace: u64,
    pub seldepth: usize,
}

impl<'a> Watch<'a> {
    /// About a tenth of a millisecond.
    const POLL_INTERVAL: u64 = 256;
    /// Enough for depth 1 in all but contrived positions.
    const FIRST_ITERATION_GRACE: u64 = 2000;

    pub fn new(control: &'a Control, nodes: Option<u64>, time: Option<Duration>) -> Self {
        Self {
            control,
            node_limit: nodes.unwrap_or(u64::MAX),
            time_limit: time,
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
            grace: Self::FIRST_ITERATION_GRACE,
            seldepth: 0,
        }
    }

    /// Counts a move that is about to be made, and leads to `ply`.
    #[inline(always)]
    pub fn enter(&mut self, ply: usize) -> Result<(), Stopped> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        self.seldepth = self.seldepth.max(ply);
        Ok(())
    }

    /// Counts nodes that were searched in one short stretch without it.
    #[inline(always)]
    pub fn add(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    /// A probe may have waited for a disk.
    pub fn count_tablebase_hit(&mut self) {
        self.control.count_tablebase_hits(1);
        self.poll_soon();
    }

    /// Makes the next node look at the limits, after one that was slow.
    pub fn poll_soon(&mut self) {
        self.next_poll = self.nodes;
    }

    /// Applies the limits in full, once there is a move to give.
    pub(super) fn end_grace(&mut self) {
        self.grace = 0;
    }

    #[cold]
    pub(super) fn poll(&mut self) -> Result<(), Stopped> {
        let total = self.total_nodes();
        let out_of_time = self.time_limit.is_some_and(|limit| self.control.has_used(limit));
        let over = self.control.is_stopped() || total >= self.node_limit || out_of_time;
        if over && self.nodes >= self.grace {
            return Err(Stopped);
        }
        let allowed = self.node_limit.saturating_sub(total);
        self.next_poll = self.nodes + allowed.min(Self::POLL_INTERVAL);
        Ok(())
    }

    pub fn own_nodes(&self) -> u64 {
        self.nodes
    }

    /// Adds this thread's new nodes to the count of all threads, and returns that.
    pub(super) fn total_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.shared_nodes, self.nodes);
        self.control.nodes.fetch_add(new, Relaxed) + new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pondering_counts_as_thought_but_only_once_the_clock_runs() {
        let (control, now, minute) = (Control::default(), Instant::now(), Duration::from_secs(60));
        assert!(!control.has_thought(Duration::ZERO, now));
        control.start_clock(now + minute);
        let tick = Duration::from_nanos(1);
        while now.elapsed() < tick {}
        assert!(control.has_thought(tick, now) && !control.has_used(tick));
    }
}
