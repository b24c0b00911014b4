//! Attacks, and the destruction of pieces.

use super::{CityIndex, News, PieceIndex, World};
use crate::combat::{Combatant, fight};
use crate::ids::Seat;
use crate::map::Point;
use crate::rules::Kind;

/// The kind of the enemy that destroyed a piece, if one did.
pub type Cause = Option<Kind>;

impl World {
    /// Attacks the piece that defends a cell.
    pub fn attack_piece(&mut self, attacker: PieceIndex, defender: PieceIndex) {
        self.open_fire(attacker);
        if self[attacker].id.kind.is_projectile() {
            self.explode(attacker, self[defender].at);
        } else {
            self.duel(attacker, defender);
        }
    }

    pub fn attack_city(&mut self, attacker: PieceIndex, city: CityIndex) {
        self.open_fire(attacker);
        let (seat, kind, at) = (self[attacker].owner, self[attacker].id.kind, self[city].at);
        let garrison = self.occupants[at]
            .iter()
            .copied()
            .filter(|&piece| self[piece].id.kind == Kind::Army)
            .min();
        if kind.is_projectile() {
            for told in [Some(seat), self[city].owner].into_iter().flatten() {
                self.tell(told, News::Bombed(city));
            }
            self.explode(attacker, at);
            self.hand_over(city, None);
        } else if let Some(garrison) = garrison {
            self.duel(attacker, garrison);
        } else {
            if self.forces[seat.index()].dice.chance(self.rules.capture) {
                self.capture(city, seat, kind);
            }
            self.destroy(attacker, None);
        }
    }

    fn open_fire(&mut self, attacker: PieceIndex) {
        self[attacker].hidden = false;
        self.spend_move(attacker);
    }

    fn duel(&mut self, attacker: PieceIndex, defender: PieceIndex) {
        let [mut ours, mut theirs] = [attacker, defender].map(|piece| Combatant {
            hits: self[piece].hits,
            strength: self.rules[self[piece].id.kind].strength,
        });
        let seat = self[attacker].owner;
        fight(&mut ours, &mut theirs, &mut self.forces[seat.index()].dice);
        if theirs.hits > 0 {
            self.tell(seat.other(), News::Hit(defender, self[attacker].id.kind));
        }
        self.wound(attacker, ours.hits, self[defender].id.kind);
        self.wound(defender, theirs.hits, self[attacker].id.kind);
    }

    fn wound(&mut self, piece: PieceIndex, hits_left: u16, enemy: Kind) {
        if hits_left == 0 {
            return self.destroy(piece, Some(enemy));
        }
        self[piece].hits = hits_left;
        self.record_piece(piece);
    }

    fn explode(&mut self, missile: PieceIndex, at: Point) {
        self.clear_cell(at, self[missile].id.kind);
        self.destroy(missile, None);
    }

    fn capture(&mut self, city: CityIndex, seat: Seat, by: Kind) {
        self.tell(seat, News::Captured(city));
        if let Some(loser) = self[city].owner {
            self.tell(loser, News::Lost(city));
        }
        self.clear_cell(self[city].at, by);
        self.hand_over(city, Some(seat));
    }

    fn hand_over(&mut self, city: CityIndex, owner: Option<Seat>) {
        if let Some(loser) = std::mem::replace(&mut self[city].owner, owner) {
            self.forces[loser.index()].cities -= 1;
        }
        if let Some(winner) = owner {
            self.forces[winner.index()].cities += 1;
        }
        (self[city].builds, self[city].work) = (Some(Kind::Army), 0);
        self.record_city(city);
    }

    fn clear_cell(&mut self, at: Point, by: Kind) {
        let mut victims = self.occupants[at].clone();
        victims.sort_unstable();
        victims.into_iter().for_each(|victim| self.destroy(victim, Some(by)));
    }

    /// Removes a piece with its cargo. It keeps its last state, but for its hits.
    pub fn destroy(&mut self, piece: PieceIndex, cause: Cause) {
        if self[piece].hits == 0 {
            return;
        }
        self[piece].hits = 0;
        self.lift(piece);
        if let Some(ship) = self[piece].aboard {
            self[ship].cargo.retain(|&passenger| passenger != piece);
        }
        self.record_piece(piece);
        self.tell(self[piece].owner, News::Destroyed(piece, cause));
        for passenger in std::mem::take(&mut self[piece].cargo) {
            self.destroy(passenger, cause);
        }
    }
}
