//! A number that is tuned, and the line in which OpenBench writes one.

use std::fmt;

use crate::arena::engines::options::Declared;
use crate::support::text::{content_lines, line_ends, quoted};

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub is_whole: bool,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    /// How far either side of the value the two engines stand at the end: OpenBench's `c_end`.
    pub step: f64,
    /// The share of a step that one more win moves the value at the end: OpenBench's `r_end`.
    pub rate: f64,
}

impl Parameter {
    /// With the step and the rate that suit most options.
    pub fn whole(name: &str, value: i64, min: i64, max: i64) -> Self {
        let [value, min, max] = [value, min, max].map(|number| number as f64);
        // A step below one half would round to the same whole number on both sides.
        let step = ((max - min) / 20.0).max(0.5);
        Self { name: name.into(), is_whole: true, value, min, max, step, rate: 0.002 }
    }

    pub(super) fn declared(name: &str, options: &Declared) -> Result<Self, String> {
        let (range, default) = options.spin(name)?;
        Ok(Self::whole(name, default, *range.start(), *range.end()))
    }

    /// One on each line.
    pub fn read_all(text: &str) -> Result<Vec<Self>, String> {
        let read = |line: &str| {
            let number = || 1 + line_ends(&text[..nom::Offset::offset(text, line)]);
            Self::read(line).map_err(|why| format!("line {}: {why}", number()))
        };
        content_lines(text).map(read).collect()
    }

    fn read(line: &str) -> Result<Self, String> {
        let fields: Vec<_> = line.split(',').map(str::trim).collect();
        let [name, kind, value, min, max, step, rate] = fields[..] else {
            return Err(format!(
                "{} is not 'name, int, value, min, max, c_end, r_end'",
                quoted(line)
            ));
        };
        let number = |text: &str| {
            let number = text.parse().ok().filter(|number: &f64| number.abs() < 1e15);
            number.ok_or_else(|| format!("{} is not a number", quoted(text)))
        };
        let is_whole = match kind.to_lowercase().as_str() {
            "int" => true,
            "float" => false,
            _ => return Err(format!("the type is int or float, not {}", quoted(kind))),
        };
        let (value, min, max) = (number(value)?, number(min)?, number(max)?);
        let (name, step, rate) = (name.to_owned(), number(step)?, number(rate)?);
        if !(min..=max).contains(&value) {
            Err(format!("the value {value} is not from {min} to {max}"))
        } else if is_whole && (min.fract() != 0.0 || max.fract() != 0.0) {
            Err("the limits of an int have to be whole numbers".into())
        } else if step <= 0.0 || rate <= 0.0 {
            Err("c_end and r_end have to be above 0".into())
        } else {
            Ok(Self { name, is_whole, value, min, max, step, rate })
        }
    }

    pub fn rounded(&self) -> f64 {
        // Adding zero turns -0 into 0.
        if self.is_whole { self.value.round() + 0.0 } else { self.value }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, min, max, step, rate, .. } = self;
        let kind = if self.is_whole { "int" } else { "float" };
        write!(out, "{name}, {kind}, {}, {min}, {max}, {step}, {rate}", self.rounded())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_read_back_and_a_bad_one_is_named() {
        let lines =
            ["Move Overhead, int, 10, -5, 50, 2.5, 0.002", "scale, float, 0.75, 0, 1, 0.05, 0.01"];
        let read =
            Parameter::read_all(&format!("# mine\r\n{}\r\n\r\n", lines.join("\r\n"))).unwrap();
        assert_eq!(Vec::from_iter(read.iter().map(Parameter::to_string)), lines);
        for (line, cause) in [
            ("a, int, 1, 0, 2", "is not 'name, int"),
            ("a, bool, 1, 0, 2, 1, 1", "not 'bool'"),
            ("a, int, 3, 0, 2, 1, 1", "3 is not from 0 to 2"),
            ("a, int, nan, 0, 2, 1, 1", "'nan' is not a number"),
            ("a, int, 1, 0, 2, 0, 1", "above 0"),
        ] {
            let error = Parameter::read_all(&format!("\n{line}")).unwrap_err();
            assert!(error.starts_with("line 2: ") && error.contains(cause), "{error}");
        }
    }
}
