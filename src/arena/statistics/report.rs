//! A standing in words, in figures and as JSON.

use serde_json::{Value, json};

use super::sprt::Decision;
use super::standing::Standing;

#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub engine: &'a str,
    pub opponent: &'a str,
    pub standing: &'a Standing,
}

impl Report<'_> {
    /// The figures that change from game to game.
    pub fn brief(&self) -> String {
        let ([losses, draws, wins], score) = (self.standing.results, self.standing.score_percent());
        let llr = self.llr().map(|llr| format!(", LLR {llr}")).unwrap_or_default();
        format!(
            "against {}: +{wins} -{losses} ={draws} ({score:.1}%), Elo {}{llr}",
            self.opponent,
            self.elo()
        )
    }

    pub fn details(&self, margin_unit: &str) -> String {
        let Self { engine, opponent, standing } = self;
        let ([losses, draws, wins], pairs) = (standing.results, standing.pentanomial);
        let (games, score) = (standing.games(), standing.score_percent());
        let los = pairs.los().map_or("n/a".into(), |los| format!("{:.1}%", 100.0 * los));
        let mut text = format!(
            "{engine} against {opponent}\n  \
             Games  {games}: {wins} won, {losses} lost, {draws} drawn ({score:.1}%)\n  \
             Pairs  {:?}, from two losses to two wins\n  \
             Elo    {} (95%), likelihood of superiority {los}\n",
            pairs.0,
            self.elo(),
        );
        if let Some(margin) = standing.mean_margin() {
            text += &format!("  Margin {margin:+.2} {margin_unit} a game\n");
        }
        if let Some((sprt, llr)) = standing.sprt().zip(self.llr()) {
            text += &format!("  SPRT   LLR {llr}, {sprt}\n");
        }
        text
    }

    fn elo(&self) -> String {
        match (self.standing.pentanomial.elo(), self.standing.pentanomial.elo_error()) {
            // An error of zero means only that the pairs have not yet varied.
            (Some(elo), Some(error)) if error > 0.0 => format!("{elo:+.1} ± {error:.1}"),
            (Some(elo), _) => format!("{elo:+.1} ± ?"),
            (None, _) => "n/a".into(),
        }
    }

    fn llr(&self) -> Option<String> {
        let [lower, upper] = self.standing.sprt()?.bounds();
        Some(format!("{:.2} ({lower:.2}, {upper:.2})", self.standing.llr().unwrap_or(0.0)))
    }

    /// The result in plain words.
    pub fn verdict(&self) -> String {
        let test = match (self.standing.sprt(), self.standing.decision()) {
            (None, _) => "",
            (_, Decision::Passed) => "SPRT passed: ",
            (_, Decision::Failed) => "SPRT failed: ",
            (_, Decision::Undecided) => "SPRT undecided: ",
        };
        let mut text = format!("{test}{}", self.comparison());
        for (name, forfeits) in [self.engine, self.opponent].into_iter().zip(self.standing.forfeits)
        {
            if forfeits > 0 {
                text +=
                    &format!("; {name} forfeited {forfeits} of {} games", self.standing.games());
            }
        }
        text
    }

    fn comparison(&self) -> String {
        /// With fewer, the results say too little about their own variance.
        const FEWEST_PAIRS: u64 = 10;
        let (pairs, score) = (self.standing.pentanomial, self.standing.score_percent());
        let decision = self.standing.decision();
        if pairs.pairs() < FEWEST_PAIRS && decision == Decision::Undecided {
            return "too few games to tell".into();
        }
        let Some(los) = pairs.los() else {
            return "no difference: every pair of games ended level".into();
        };
        // A lopsided interval can exclude zero although its printed half-width does not.
        let estimate = pairs.elo().zip(pairs.elo_error());
        if !pairs.is_significant() || estimate.is_some_and(|(elo, error)| error >= elo.abs()) {
            let finding = match (self.standing.sprt(), decision) {
                (Some(sprt), Decision::Passed) => {
                    format!("{} is above elo0={}", self.engine, sprt.elo0)
                }
                (Some(sprt), Decision::Failed) => {
                    format!("{} is below elo1={}", self.engine, sprt.elo1)
                }
                _ => "too few games to tell".into(),
            };
            return format!("{finding} (Elo {})", self.elo());
        }
        let (leader, share) =
            if los > 0.5 { (self.engine, score) } else { (self.opponent, 100.0 - score) };
        // Near a clean sweep the error in Elo means nothing.
        match estimate.filter(|&(_, error)| error > 0.0) {
            Some((elo, error)) => {
                let digits = usize::from(error < 5.0);
                format!("{leader} is stronger by {:.digits$} ± {error:.digits$} Elo", elo.abs())
            }
            None => format!("{leader} is stronger, with {share:.1}% of the points"),
        }
    }

    pub fn json(&self) -> Value {
        let Self { engine, opponent, standing } = *self;
        let ([losses, draws, wins], pairs) = (standing.results, standing.pentanomial);
        let sprt = standing.sprt().map(|_| match standing.decision() {
            Decision::Passed => "passed",
            Decision::Failed => "failed",
            Decision::Undecided => "undecided",
        });
        json!({
            "engine": engine,
            "opponent": opponent,
            "games": standing.games(),
            "wins": wins,
            "losses": losses,
            "draws": draws,
            "mean_margin": standing.mean_margin(),
            "pentanomial": pairs.0,
            "elo": pairs.elo(),
            "elo_error": pairs.elo_error(),
            "los": pairs.los(),
            "llr": standing.llr(),
            "sprt": sprt,
            "forfeits": {engine: standing.forfeits[0], opponent: standing.forfeits[1]},
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Sprt;
    use crate::arena::keys::parse_all;

    fn verdict(counts: [usize; 5], sprt: Option<&str>) -> String {
        let mut standing =
            Standing::new(sprt.map(|keys| Sprt::from_keys(&parse_all(keys)).unwrap()));
        for kind in (0..5).flat_map(|kind| vec![kind; counts[kind]]) {
            standing.add(0, kind / 2);
            standing.add(0, kind - kind / 2);
        }
        Report { engine: "new", opponent: "old", standing: &standing }.verdict()
    }

    #[test]
    fn the_verdict_claims_no_more_than_the_games_show() {
        for (counts, words) in [
            ([34, 54, 63, 64, 75], "new is stronger by 56 ± 28 Elo"),
            ([75, 64, 63, 54, 34], "old is stronger by 56 ± 28 Elo"),
            ([332, 433, 498, 333, 334], "too few games to tell (Elo -8.6 ± 10.3)"),
            ([0, 0, 0, 0, 2], "too few games to tell"),
            ([0, 0, 0, 0, 0], "too few games to tell"),
            ([20, 0, 0, 0, 0], "old is stronger, with 100.0% of the points"),
            ([0, 0, 0, 20, 0], "new is stronger, with 75.0% of the points"),
            ([0, 0, 20, 0, 0], "no difference: every pair of games ended level"),
        ] {
            assert_eq!(verdict(counts, None), words);
        }
        assert!(verdict([2, 0, 1, 0, 7], None).starts_with("too few games to tell (Elo +190.8 ± "));
        let even = verdict([10, 200, 400, 200, 10], Some("elo0=0 elo1=30"));
        assert!(even.starts_with("SPRT failed: new is below elo1=30 (Elo +0.0 ±"), "{even}");
    }
}
