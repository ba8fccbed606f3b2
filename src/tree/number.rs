//! Arithmetic that keeps ties tied, and numbers as people write them.

/// The sum of `terms`, with its rounding error removed where the true sum is a simple fraction.
/// So 0.1 + 0.2 ties with 0.3, and three thirds with 1.
pub fn tidy_sum(terms: impl IntoIterator<Item = f64>) -> f64 {
    let (mut sum, mut lost, mut size) = (0.0_f64, 0.0, 0.0);
    for term in terms {
        // Knuth's two-sum, so that the error does not grow with the number of terms.
        let next = sum + term;
        let added = next - sum;
        lost += (sum - (next - added)) + (term - added);
        (sum, size) = (next, size + term.abs());
    }
    if sum.is_infinite() {
        return sum;
    }
    let sum = sum + lost;
    simple_fraction(sum, size).map_or(sum, |(above, below)| above / below)
}

/// The fraction that `number` is, but for the error of rounding numbers as large as `size`.
fn simple_fraction(number: f64, size: f64) -> Option<(f64, f64)> {
    /// About how often an arbitrary number may pass for a fraction.
    const COINCIDENCE: f64 = 1e-4;
    let error = 4.0 * f64::EPSILON * size;
    // The convergents of the continued fraction, simplest first.
    let (mut previous, mut fraction) = ((1.0, 0.0), (number.floor(), 1.0));
    let mut remainder = number - number.floor();
    while fraction.1 * fraction.1 * error < COINCIDENCE {
        if (fraction.0 / fraction.1 - number).abs() <= error {
            return Some(fraction);
        }
        let whole = remainder.recip().floor();
        remainder = remainder.recip() - whole;
        let next = (whole * fraction.0 + previous.0, whole * fraction.1 + previous.1);
        (previous, fraction) = (fraction, next);
    }
    None
}

/// A short decimal if there is one, else a simple fraction, else all the digits.
pub fn number_text(number: f64) -> String {
    const SHORT: usize = 10;
    if number.is_infinite() {
        return if number > 0.0 { "∞" } else { "-∞" }.into();
    }
    // Adding zero turns -0 into 0.
    let decimal = (number + 0.0).to_string();
    if decimal.len() <= SHORT {
        decimal
    } else if (1e-6..1e16).contains(&number.abs()) {
        fraction_text(number).unwrap_or(decimal)
    } else {
        format!("{number:e}")
    }
}

/// A simple fraction if there is one, else a decimal.
pub fn probability_text(probability: f64) -> String {
    fraction_text(probability).unwrap_or_else(|| number_text(probability))
}

fn fraction_text(number: f64) -> Option<String> {
    let (above, below) = simple_fraction(number, number.abs())?;
    (below > 1.0 && below < 1e6).then(|| format!("{above}/{below}"))
}

/// `1,234,567`.
pub fn grouped(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `1 leaf`, or `1,396 leaves`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "leaf") => format!("{} leaves", grouped(count)),
        _ => format!("{} {noun}s", grouped(count)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_sums_are_equal_numbers() {
        assert_eq!(tidy_sum([0.1, 0.2]), 0.3);
        assert_eq!(tidy_sum([0.1, 0.2, -0.3]), 0.0);
        assert_eq!(tidy_sum([-1.0 / 49.0; 49]), -1.0);
        assert_eq!(tidy_sum(vec![1e-5; 100_000]), 1.0);
    }

    #[test]
    fn different_sums_stay_different() {
        assert_eq!(tidy_sum([1e15, 1.0]), 1_000_000_000_000_001.0);
        assert_eq!(tidy_sum([1.0, 1e-12]), 1.000_000_000_001);
        assert_eq!(tidy_sum([1e-300, 1e-300]), 2e-300);
        assert_eq!(tidy_sum([-1e-300, -1e-300]), -2e-300);
    }

    #[test]
    fn numbers_print_exactly_and_briefly() {
        let texts = [-0.0, 12.8, -2.0 / 3.0, 0.123_456_789_1, 1e100].map(number_text);
        assert_eq!(texts, ["0", "12.8", "-2/3", "0.1234567891", "1e100"]);
        assert_eq!([0.5, 1.0, 379.0 / 384.0].map(probability_text), ["1/2", "1", "379/384"]);
        assert_eq!(counted(1_002_003, "leaf"), "1,002,003 leaves");
    }
}
