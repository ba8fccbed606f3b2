//! Static exchange evaluation: what a move wins once all captures on its square are made.

use super::{Move, MoveKind, Position, Role, attacks};

impl Position {
    /// The material that a legal move wins at once.
    #[inline(always)]
    pub fn immediate_gain(&self, mv: Move) -> i32 {
        if mv.is(MoveKind::Plain) {
            return self.role_at(mv.to()).map_or(0, Role::worth);
        }
        let promotion = mv.promotion().map_or(0, |role| role.worth() - Role::Pawn.worth());
        promotion + self.victim(mv).map_or(0, Role::worth)
    }

    /// Whether `mv` gains at least `threshold`, when each side may recapture with its cheapest
    /// piece or stop. Pins are ignored.
    #[inline(always)]
    pub fn static_exchange_reaches(&self, mv: Move, threshold: i32) -> bool {
        let surplus = self.immediate_gain(mv) - threshold;
        if surplus < 0 || mv.is(MoveKind::Castle) {
            return surplus >= 0;
        }
        // From here on: the lead of the side that captured last, were it to lose its piece.
        let mut lead = surplus - mv.promotion().unwrap_or(self.mover(mv).role).worth();
        if lead >= 0 {
            return true;
        }
        let to = mv.to();
        let mut occupied = self.occupied() ^ mv.from().bit();
        if mv.is(MoveKind::EnPassant) {
            occupied ^= mv.from().with_file(to.file()).bit();
        }
        let mut attackers = self.attackers(to, occupied) & occupied;
        let mut last_to_capture = self.to_move;
        loop {
            let ready = attackers & self.side(!last_to_capture);
            if ready.is_empty() {
                break;
            }
            let mut cheapest = Role::King;
            for role in Role::ALL {
                if (ready & self.role(role)).any() {
                    cheapest = role;
                    break;
                }
            }
            if cheapest == Role::King && (attackers & self.side(last_to_capture)).any() {
                break;
            }
            occupied ^= (ready & self.role(cheapest)).first().bit();
            last_to_capture = !last_to_capture;
            // A tie goes to the side that moved, hence the 1.
            lead = -lead - 1 - cheapest.worth();
            if lead >= 0 {
                break;
            }
            attackers |= attacks::bishop(to, occupied) & self.diagonal_sliders()
                | attacks::rook(to, occupied) & self.straight_sliders();
            attackers &= occupied;
        }
        last_to_capture == self.to_move
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;

    #[test]
    fn exchanges_have_their_counted_value() {
        for (fen, mv, value) in [
            ("4k3/8/8/3p4/4P3/8/8/4K3 w - -", "e4d5", 100),
            ("4k3/8/2p5/3p4/8/8/3R4/4K3 w - -", "d2d5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", -400),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6", "e5d6", 0),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7b8q", -100),
            ("4k3/8/2p5/8/8/2N5/8/4K3 w - -", "c3d5", -300),
        ] {
            let position = Position::parse_position(fen).unwrap();
            let mv = position.parse_move(mv).unwrap();
            assert!(position.static_exchange_reaches(mv, value), "{fen}");
            assert!(!position.static_exchange_reaches(mv, value + 1), "{fen}");
        }
    }
}
