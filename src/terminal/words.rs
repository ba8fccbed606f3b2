//! Numbers, scores and lines as people like to read them.

use console::measure_text_width;
use console::{Term, style};

use crate::analysis::wording;
use crate::engine::GameKind;
use crate::game::Score;

/// Wide enough for `loses in 10`.
pub const SCORE_WIDTH: usize = 11;

/// In a column, green or red where it is decisive or worth a whole unit.
pub fn score_cell(value: Score, game: GameKind) -> String {
    let text = style(format!("{:>SCORE_WIDTH$}", wording::score(value, &game)));
    match value.0 {
        100.. => text.green(),
        ..=-100 => text.red(),
        _ => text,
    }
    .to_string()
}

/// At most five characters, such as `12.3M`.
pub fn count(count: u64) -> String {
    let units = [(1e12, 'T'), (1e9, 'G'), (1e6, 'M'), (1e3, 'k')];
    match units.iter().find(|(size, _)| count as f64 >= size * 0.9995 && count > 9999) {
        Some((size, unit)) if count as f64 / size < 99.95 => {
            format!("{:.1}{unit}", count as f64 / size)
        }
        Some((size, unit)) => format!("{:.0}{unit}", count as f64 / size),
        None => count.to_string(),
    }
}

/// One less than the terminal has, since a full row makes some of them wrap.
pub fn columns() -> usize {
    Term::stdout().size_checked().map_or(80, |(_, columns)| usize::from(columns)).saturating_sub(1)
}

/// `start`, and as many whole items as fit beside it; at least one.
pub fn row(start: &str, items: &[String]) -> String {
    let (mut room, mut row) =
        (columns().saturating_sub(measure_text_width(start)), start.to_owned());
    for (nth, item) in items.iter().enumerate() {
        if nth > 0 && measure_text_width(item) >= room {
            break;
        }
        room = room.saturating_sub(measure_text_width(item) + 1);
        row = format!("{row} {item}");
    }
    row
}

/// All items, in as many rows as they need.
pub fn paragraph(items: &[String]) -> String {
    hanging("", items.iter().map(String::as_str))
}

/// `start` and all items, which go on under the first one.
pub fn hanging<'a>(start: &str, items: impl IntoIterator<Item = &'a str>) -> String {
    let indent = measure_text_width(start);
    let (width, mut rows) = (columns().saturating_sub(indent), Vec::<String>::new());
    for item in items {
        match rows
            .last_mut()
            .filter(|row| measure_text_width(row) + measure_text_width(item) < width)
        {
            Some(row) => *row = format!("{row} {item}"),
            None => rows.push(item.into()),
        }
    }
    start.to_owned() + &rows.join(&format!("\n{:indent$}", ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_never_outgrows_its_column() {
        let counts = [9999, 10_000, 99_949, 99_950, 999_499, 999_999, 12_345_678];
        assert_eq!(counts.map(count), ["9999", "10.0k", "99.9k", "100k", "999k", "1.0M", "12.3M"]);
    }
}
