//! Progress on stderr: a bar on a terminal, and a plain line now and then in a log.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(30);
/// Work that is done sooner leaves no lines in a log.
const MOMENT: Duration = Duration::from_secs(2);

pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    last_logged: Instant,
    logs_tenths: bool,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        let template = format!("{{msg}}\n{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left");
        let bar = ProgressBar::new(total)
            .with_style(style(&template))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, unit, last_logged: Instant::now(), logs_tenths: true }
    }

    /// For one of many steps, which a log should only show when it takes long.
    pub fn quietly(self) -> Self {
        Self { logs_tenths: false, ..self }
    }

    /// Counts the work of an earlier run, which says nothing about the pace.
    pub fn skip(&self, steps: u64) {
        self.bar.inc(steps);
        self.bar.reset_eta();
    }

    /// For work whose length is only an estimate.
    pub fn set_total(&self, total: u64) {
        self.bar.update(|state| state.set_len(total));
    }

    pub fn advance(&mut self, steps: u64, status: impl FnOnce() -> String) {
        let tenths = |bar: &ProgressBar| 10 * bar.position() / bar.length().unwrap_or(1).max(1);
        let tenths_before = tenths(&self.bar);
        self.bar.inc(steps);
        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
        // Work that goes on until a time is up can outrun its total, and then has no known end.
        let is_beyond = done > total;
        if is_beyond && done - steps <= total {
            self.bar.set_style(style(&format!("{{msg}}\n{{pos}} {}", self.unit)));
        }
        if !self.bar.is_hidden() {
            self.bar.set_message(status());
        } else if self.last_logged.elapsed() >= LOG_INTERVAL
            || self.logs_tenths && tenths(&self.bar) > tenths_before && self.bar.elapsed() >= MOMENT
        {
            self.last_logged = Instant::now();
            let (unit, status) = (self.unit, status().replace('\n', "; "));
            let left = HumanDuration(self.bar.eta());
            self.note(&match is_beyond {
                true => format!("{done} {unit}, {status}"),
                false => format!("{done}/{total} {unit}, {status}, {left} left"),
            });
        }
    }

    /// Writes a result to stdout, above the bar.
    pub fn print(&self, line: &str) -> io::Result<()> {
        self.bar.suspend(|| writeln!(io::stdout(), "{line}"))
    }

    /// Writes a line that stays, above the bar.
    pub fn note(&self, line: &str) {
        self.bar.suspend(|| note(line));
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

/// Writes a line to stderr. One that cannot be shown is no reason to stop the work.
pub fn note(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
