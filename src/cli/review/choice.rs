//! Which of a file's games are wanted.

use std::ops::RangeInclusive;

use anyhow::ensure;

use crate::engine::Board;
use crate::records::{Heading, Loaded, ReadError, Stream};
use crate::support::text::quoted;

#[derive(clap::Args)]
pub struct Choice {
    /// Only the games of each file with these numbers, as in 1,4-6,10-
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = parse_range)]
    games: Vec<RangeInclusive<usize>>,

    /// Only the games of a player whose name has these words in it
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
}

fn parse_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.trim().is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
    match (first.trim().parse(), last) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("games are numbered from 1, as in 3, 4-6 or 10-"),
    }
}

impl Choice {
    fn last_number(&self) -> usize {
        self.games.iter().map(|range| *range.end()).max().unwrap_or(usize::MAX)
    }

    /// A game that cannot be read may be anyone's.
    fn is_wanted(&self, heading: &Heading) -> bool {
        let has_name = |wanted: &String| {
            let mut names = ["White", "Black"]
                .into_iter()
                .filter_map(|it| heading.tag(it))
                .map(str::to_lowercase);
            names
                .any(|name| wanted.to_lowercase().split([' ', ',']).all(|word| name.contains(word)))
        };
        (self.games.is_empty() || self.games.iter().any(|range| range.contains(&heading.number)))
            && (!heading.is_readable() || self.player.as_ref().is_none_or(has_name))
    }

    /// It reads no further than the last number.
    pub fn next_game(
        &self,
        stream: &mut Stream,
        model: &Board,
    ) -> Option<Result<Loaded, ReadError>> {
        let last = self.last_number();
        let next =
            stream.next_game(model, |heading| heading.number > last || self.is_wanted(heading));
        next.filter(|_| stream.games_passed() <= last)
    }

    /// How many more games will be wanted, after `taken` of the first `passed` of `count`.
    pub fn estimate_to_come(&self, taken: usize, passed: usize, count: usize) -> usize {
        let within = |from: usize, to: usize| match &self.games[..] {
            [] => (to + 1).saturating_sub(from),
            ranges => ranges
                .iter()
                .map(|it| (to.min(*it.end()) + 1).saturating_sub(from.max(*it.start())))
                .sum(),
        };
        within(passed + 1, count) * taken / within(1, passed).max(1)
    }

    /// Once a file has been read to its end, which was after `count` games.
    pub fn check_numbers(&self, file: &str, count: usize) -> anyhow::Result<()> {
        let missing = self.games.iter().map(|range| *range.start()).find(|&first| first > count);
        ensure!(
            missing.is_none(),
            "{file} has no game {}; its last is {count}",
            missing.unwrap_or(0)
        );
        Ok(())
    }

    pub fn why_none(&self) -> String {
        format!(
            "no game has a player called {}",
            quoted(self.player.as_deref().unwrap_or_default())
        )
    }
}
