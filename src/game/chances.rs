//! From a score to the chances of a win, a draw and a loss.

use super::Score;

/// The chance of winning is a logistic curve of the score, and that of losing its mirror image.
/// Each number is given for an empty board and for a full one, and runs straight between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances {
    /// The score that wins every second game. It is not negative.
    pub middle: [f32; 2],
    /// The points that multiply the odds of a win by e. It is positive.
    pub width: [f32; 2],
}

impl Chances {
    /// `material` is the share that is left, from 0 to 1.
    pub fn middle_at(&self, material: f32) -> f32 {
        between(self.middle, material)
    }

    pub fn of_winning(&self, score: f32, material: f32) -> f64 {
        let log_odds = (score - self.middle_at(material)) / between(self.width, material);
        1.0 / (1.0 + f64::from(-log_odds).exp())
    }

    /// Per thousand.
    pub fn win_draw_loss(&self, score: Score, material: f32) -> [u32; 3] {
        let chance = |lead: Score| (1000.0 * self.of_winning(lead.0 as f32, material)).round();
        let win = chance(score) as u32;
        let loss = (chance(-score) as u32).min(1000 - win);
        [win, 1000 - win - loss, loss]
    }

    pub fn is_valid(&self) -> bool {
        self.middle.iter().all(|middle| (0.0..1e5).contains(middle))
            && self.width.iter().all(|width| (1.0..1e5).contains(width))
    }
}

fn between([empty, full]: [f32; 2], material: f32) -> f32 {
    empty + (full - empty) * material
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_lead_has_other_chances_with_less_material() {
        let chances = Chances { middle: [200.0, 100.0], width: [20.0, 45.0] };
        assert_eq!(chances.win_draw_loss(Score(0), 1.0), [98, 804, 98]);
        assert_eq!(chances.win_draw_loss(Score(-100), 1.0), [12, 488, 500]);
        assert_eq!(chances.win_draw_loss(Score(100), 0.0), [7, 993, 0]);
        assert_eq!(chances.win_draw_loss(Score::win_in(3), 0.5), [1000, 0, 0]);
    }
}
