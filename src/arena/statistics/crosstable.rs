//! The table of a tournament: each engine's rating, and its points against each of the others.

use unicode_width::UnicodeWidthStr;

use super::ratings;
use super::report::Report;

/// The best engine comes first.
pub fn crosstable(reports: &[Report]) -> String {
    let mut names = Vec::new();
    let mut number = |name| {
        names.iter().position(|&known| known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        })
    };
    let numbered: Vec<_> =
        reports.iter().map(|it| [it.engine, it.opponent].map(&mut number)).collect();
    // Half points and games, by the engine and its opponent.
    let mut cells = vec![vec![(0, 0); names.len()]; names.len()];
    for (&[first, second], Report { standing, .. }) in numbered.iter().zip(reports) {
        let [losses, draws, wins] = standing.results;
        cells[first][second] = (2 * wins + draws, standing.games());
        cells[second][first] = (2 * losses + draws, standing.games());
    }
    let results =
        numbered.iter().zip(reports).map(|(&it, report)| (it, report.standing.pentanomial));
    let ratings = ratings::fit(names.len(), &Vec::from_iter(results));
    let mut order = Vec::from_iter(0..names.len());
    if let Some(ratings) = &ratings {
        order.sort_by(|&a, &b| ratings[b].elo.total_cmp(&ratings[a].elo));
    }
    let points = |half_points: u64| format!("{:.1}", half_points as f64 / 2.0);
    let headings = ["", "Engine", "Elo", "Games", "Points"].map(String::from);
    let mut rows = vec![Vec::from_iter(
        headings.into_iter().chain((1..=names.len()).map(|it| it.to_string())),
    )];
    for (place, &engine) in (1..).zip(&order) {
        let rating = ratings.as_ref().map(|it| it[engine].to_string());
        let (half_points, games) =
            cells[engine].iter().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let mut row = vec![place.to_string(), names[engine].into(), rating.unwrap_or("n/a".into())];
        row.extend([games.to_string(), points(half_points)]);
        let against = order.iter().map(|&opponent| cells[engine][opponent]);
        row.extend(
            against.map(
                |(half_points, games)| if games == 0 { "-".into() } else { points(half_points) },
            ),
        );
        rows.push(row);
    }
    aligned(&rows)
        + "Elo is above the mean of all, fitted to every pair of games, with its 95% error.\n"
}

/// The names stand to the left, and all else to the right.
fn aligned(rows: &[Vec<String>]) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(widest).collect();
    let padded = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if column == 1 { format!("{cell}{padding}") } else { padding + cell }
    };
    rows.iter()
        .map(|row| Vec::from_iter(row.iter().enumerate().map(padded)).join("  ") + "\n")
        .collect()
}
