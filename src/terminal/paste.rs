//! Telling a pasted record from commands. A terminal may hand it over whole, or a line at a time.

use crate::records::{begins_record, winner_in};

#[derive(Default)]
pub struct Paste {
    /// The lines of a record that has not ended yet.
    open: String,
}

impl Paste {
    /// What is to be done of `text`, piece by piece. A piece is a line or a whole record.
    pub fn pieces(&mut self, text: &str) -> Vec<String> {
        let is_whole = text.trim().contains('\n');
        if self.open.is_empty() && !begins_record(text) {
            let is_movetext = is_whole && text.trim_start().starts_with("1.");
            return if is_movetext {
                vec![text.into()]
            } else {
                text.lines().map(String::from).collect()
            };
        }
        let last_line = self.open.lines().last().unwrap_or("[").trim();
        let is_closed = text.trim().is_empty() && !last_line.starts_with('[');
        self.open += text;
        self.open += "\n";
        let count = |bracket| self.open.matches(bracket).count();
        let last_word = text.split_whitespace().next_back().unwrap_or_default();
        let has_ended = match self.open.trim_start().starts_with('(') {
            true => last_word.ends_with(')') && count('(') <= count(')'),
            false => {
                (last_word == "*" || winner_in(last_word).is_some()) && count('{') <= count('}')
            }
        };
        Vec::from_iter((is_whole || is_closed || has_ended).then(|| std::mem::take(&mut self.open)))
    }

    pub fn has_just_begun(&self) -> bool {
        self.open.lines().count() == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_one_piece_however_it_arrives() {
        for record in [
            "[Event \"a\"]\n\n1. e4 {as in 1-0\n} e5 *",
            "[Event \"a\"]\n[Site \"b\"]\n\n1. e4\ne5\n",
            "(;GM[1]\n(;B[aa])\n(;B[bb]))",
        ] {
            let mut paste = Paste::default();
            let by_line =
                Vec::from_iter(record.split('\n').chain(["d"]).flat_map(|it| paste.pieces(it)));
            assert_eq!(by_line, [format!("{record}\n"), "d".into()]);
            assert_eq!(paste.pieces(record), by_line[..1]);
        }
        assert_eq!(Paste::default().pieces("e4\n[[1,2],[3,4]]").len(), 2);
    }
}
