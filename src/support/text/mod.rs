//! Text as people write it: file encodings, near misses, and quoting in messages.

mod encoding;

use nom::Parser;
use nom::character::complete::{char, digit0, digit1, one_of};
use nom::combinator::{all_consuming, opt};

pub use encoding::{
    LARGEST_FILE_MEBIBYTES, content_lines, decode, is_blank, line_ends, read_file, read_stream,
    without_utf16,
};

/// `text` in quotes for a one-line message: shortened, with control characters escaped.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 100;
    let mut shown = String::from("'");
    for character in text.chars().take(LONGEST) {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push_str("...");
    }
    shown + "'"
}

/// Someone else's text for a terminal, where a control character could move the cursor.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 40;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    let slips_allowed = (word.len() / 3).clamp(1, 3);
    known
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(slips, candidate)| slips <= slips_allowed && slips < candidate.len())
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, candidate)| candidate)
}

/// The end of a message about an unknown word: `; did you mean 'depth'?`, or nothing.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map(|near| format!("; did you mean '{near}'?")).unwrap_or_default()
}

/// A whole number. One that is too large saturates, and a fraction is dropped.
pub fn integer(text: &str) -> Option<i64> {
    let number = (opt(one_of::<_, _, ()>("+-")), digit1, opt((char('.'), digit0)));
    let (_, (sign, digits, _)) = all_consuming(number).parse(text).ok()?;
    let size = digits.parse().unwrap_or(i64::MAX);
    Some(if sign == Some('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_keeps_a_message_on_one_short_line() {
        assert_eq!(quoted("a\nb"), r"'a\nb'");
        assert_eq!(quoted(&"é".repeat(500)), format!("'{}...'", "é".repeat(100)));
    }

    #[test]
    fn only_near_misses_get_a_suggestion() {
        assert_eq!(nearest("Depht", ["nodes", "depth"]), Some("depth"));
        assert_eq!(nearest("banana", ["nodes", "depth"]), None);
        assert_eq!(nearest("x", ["d"]), None);
    }
}
