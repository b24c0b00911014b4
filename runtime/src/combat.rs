//! A fight between two pieces, and its odds.

use crate::dice::Dice;

/// One side of a fight.
#[derive(Clone, Copy, Debug)]
pub struct Combatant {
    pub hits: u16,
    pub strength: u16,
}

/// Trades blows until one side has no hits left. The attacker's strength is at least 1.
pub fn fight(attacker: &mut Combatant, defender: &mut Combatant, dice: &mut Dice) {
    while attacker.hits > 0 && defender.hits > 0 {
        if dice.chance(50) {
            defender.hits = defender.hits.saturating_sub(attacker.strength);
        } else {
            attacker.hits = attacker.hits.saturating_sub(defender.strength);
        }
    }
}

/// The chance that the attacker wins: that it lands all the blows it needs before the defender does.
pub fn odds(attacker: Combatant, defender: Combatant) -> f64 {
    if attacker.hits == 0 || attacker.strength == 0 {
        return 0.0;
    }
    if defender.hits == 0 || defender.strength == 0 {
        return 1.0;
    }
    let needed = defender.hits.div_ceil(attacker.strength);
    let fatal = attacker.hits.div_ceil(defender.strength);
    // `term` is the chance of winning after taking exactly `taken` blows.
    let mut term = libm::ldexp(1.0, -i32::from(needed));
    let mut total = 0.0;
    for taken in 0..fatal {
        total += term;
        term = term * f64::from(needed + taken) / f64::from(2 * (taken + 1));
    }
    total.min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Stream;

    fn side(hits: u16, strength: u16) -> Combatant {
        Combatant { hits, strength }
    }

    #[test]
    fn odds_match_the_fights_that_can_be_counted_by_hand() {
        assert_eq!(odds(side(1, 1), side(1, 1)), 0.5);
        assert_eq!(odds(side(1, 1), side(3, 1)), 0.125);
        assert_eq!(odds(side(2, 3), side(3, 1)), 0.75);
        assert_eq!(odds(side(10, 2), side(10, 2)), 0.5);
        assert_eq!(odds(side(1, 1), side(1, 0)), 1.0);
        assert!((odds(side(1000, 1), side(1000, 1)) - 0.5).abs() < 1e-9);
    }

    #[test]
    fn fights_come_out_as_the_odds_say() {
        let mut dice = Dice::new(7, Stream::Map);
        let (submarine, battleship) = (side(2, 3), side(10, 2));
        let wins = (0..20_000).filter(|_| {
            let (mut attacker, mut defender) = (submarine, battleship);
            fight(&mut attacker, &mut defender, &mut dice);
            defender.hits == 0
        });
        assert!((wins.count() as f64 / 20_000.0 - odds(submarine, battleship)).abs() < 0.005);
    }
}
