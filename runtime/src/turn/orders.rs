//! Standing orders: giving them, and what each asks of a piece next.

use muster_vm::{Handle, Plain};

use super::travel::{Plan, Walk};
use super::{Refusal, Turn, Unit, Verdict};
use crate::map::Point;
use crate::nouns::{Field, short};
use crate::player::{Message, Place, Player};
use crate::prices::{CANDIDATES_PER_OP, STEP};
use crate::route::Arrival;
use crate::rules::Domain;
use crate::world::PieceIndex;

/// What a piece of the player's own is about.
#[derive(Debug, Default)]
pub struct Duty {
    pub orders: Option<Orders>,
    pub(super) plan: Option<Plan>,
    /// The base that an exploring or patrolling air piece has turned back to.
    pub(super) homing: Option<Point>,
    /// The last day on which it had its go.
    pub(super) played: u32,
    /// The last day on which it planned past the budget.
    pub(super) planned: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orders {
    /// To a cell, or after a piece.
    Move(Place),
    Attack(Handle),
    /// With the cell that it is making for.
    Explore(Point),
    Patrol {
        toward: Point,
        back: Point,
    },
}

/// Where orders lead at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Course {
    pub goal: Point,
    pub arrival: Arrival,
    /// The ship to board there.
    pub ship: Option<PieceIndex>,
}

/// How far one look at its orders has brought a piece.
enum Progress {
    Going,
    /// It has no more to do for now.
    Resting,
}

impl Orders {
    pub fn name(self) -> &'static str {
        self.spellings().0
    }

    fn word(self) -> Plain {
        self.spellings().1
    }

    fn spellings(self) -> (&'static str, Plain) {
        const fn both(name: &'static str) -> (&'static str, Plain) {
            (name, short(name))
        }
        match self {
            Self::Move(_) => const { both("move") },
            Self::Attack(_) => const { both("attack") },
            Self::Explore(_) => const { both("explore") },
            Self::Patrol { .. } => const { both("patrol") },
        }
    }
}

impl Player {
    pub fn orders(&self, piece: Handle) -> Option<Orders> {
        self.piece(piece)?.duty.as_ref()?.orders
    }

    pub fn destination(&self, piece: Handle) -> Option<Point> {
        match self.orders(piece)? {
            Orders::Move(Place::Object(other)) | Orders::Attack(other) => self[other].now.at,
            Orders::Move(Place::Point(at))
            | Orders::Explore(at)
            | Orders::Patrol { toward: at, .. } => Some(at),
        }
    }

    pub(super) fn duty(&mut self, unit: Unit) -> &mut Duty {
        self.piece_mut(unit.handle).duty.get_or_insert_default()
    }

    pub fn set_orders(&mut self, unit: Unit, orders: Option<Orders>) {
        let duty = self.duty(unit);
        (duty.orders, duty.plan, duty.homing) = (orders, None, None);
        self.set_field(unit.handle, Field::Orders, orders.map(Orders::word));
    }
}

impl Turn<'_> {
    /// Gives a piece orders and starts it on them, unless they are impossible already.
    pub fn order(&mut self, unit: Unit, orders: Orders) -> Verdict {
        let plan = self.course(unit, orders).and_then(|course| self.plan(unit, course))?;
        self.player.set_orders(unit, Some(orders));
        self.player.duty(unit).plan = Some(plan);
        self.advance(unit);
        Ok(())
    }

    /// Says whether a piece could get to a cell.
    pub fn check_route(&mut self, unit: Unit, goal: Point) -> Verdict {
        self.course_to(unit, goal).and_then(|course| self.plan(unit, course)).map(drop)
    }

    pub fn nearest_unexplored(&mut self, unit: Unit) -> Verdict<Point> {
        let (piece, chart) = (&self.world[unit.index], &mut self.player.chart);
        let nearest = chart.nearest(piece.id.kind.domain(), piece.at, chart.unexplored().clone());
        self.pay_for_planning();
        nearest.and_then(|(_, cells)| cells.first().copied()).ok_or(Refusal::NoRoute)
    }

    /// Spends a piece's moves on its orders. Says whether something that it met has cut that short.
    pub fn advance(&mut self, unit: Unit) -> bool {
        let mut walk = Walk::default();
        while let Some(orders) = self.player.orders(unit.handle) {
            match self.pursue(unit, orders, &mut walk) {
                Ok(Progress::Going) => {}
                Ok(Progress::Resting) => break,
                Err(_) => self.end_orders(unit, Message::Stopped),
            }
        }
        if self.world[unit.index].id.kind.domain() == Domain::Air
            && !self.player.is_gone(unit.handle)
        {
            self.land(unit);
        }
        walk.is_interrupted
    }

    fn end_orders(&mut self, unit: Unit, message: Message) {
        self.player.set_orders(unit, None);
        self.player.mail.post(message, Some(unit.handle), Plain::EMPTY);
    }

    fn pursue(&mut self, unit: Unit, orders: Orders, walk: &mut Walk) -> Verdict<Progress> {
        let can_step = !walk.is_interrupted && self.can_step(unit);
        if let Orders::Explore(cell) = orders
            && self.player.chart.is_known(cell)
        {
            if walk.is_interrupted || !self.may_plan(unit, walk) {
                return Ok(Progress::Resting);
            }
            self.player.duty(unit).orders = Some(Orders::Explore(self.nearest_unexplored(unit)?));
            return Ok(Progress::Going);
        }
        let course = self.course(unit, orders)?;
        if course.is_reached_from(self.world[unit.index].at) {
            return Ok(self.arrive(unit, orders, course, walk));
        }
        let watches_fuel = matches!(orders, Orders::Explore(_) | Orders::Patrol { .. });
        let has_moved = can_step && self.travel(unit, course, watches_fuel, walk)?;
        Ok(if has_moved { Progress::Going } else { Progress::Resting })
    }

    fn arrive(&mut self, unit: Unit, orders: Orders, course: Course, walk: &mut Walk) -> Progress {
        let has_moves = self.world[unit.index].moves > 0;
        match orders {
            Orders::Move(place) => {
                if !self.settle(unit, place, course.ship) {
                    return Progress::Resting;
                }
                self.end_orders(unit, Message::Arrived);
            }
            Orders::Attack(_) if has_moves && !walk.is_interrupted => {
                self.player.set_orders(unit, None);
                self.attack(unit, course.goal);
            }
            // Both ends of a patrol can be reached without a step, as when they are one cell.
            Orders::Patrol { toward, back } if !std::mem::replace(&mut walk.has_turned, true) => {
                self.player.duty(unit).orders = Some(Orders::Patrol { toward: back, back: toward });
            }
            _ => return Progress::Resting,
        }
        Progress::Going
    }

    /// Boards the ship that a piece was sent to, or leaves its ship for the port that it was sent to.
    /// Says whether that is done.
    fn settle(&mut self, unit: Unit, place: Place, ship: Option<PieceIndex>) -> bool {
        let piece = &self.world[unit.index];
        let is_in_port = self.world.city_at(piece.at).is_some();
        let is_sent_ashore = is_in_port && place == Place::Point(piece.at);
        if piece.aboard == ship || ship.is_none() && !is_sent_ashore {
            return true;
        }
        let is_free = !is_in_port && piece.id.kind.domain() == Domain::Air;
        if !is_free && piece.moves == 0 {
            return false;
        }
        match ship {
            Some(ship) => self.world.embark(unit.index, ship),
            None => self.world.disembark(unit.index),
        }
        if !is_free {
            self.world.spend_move(unit.index);
        }
        self.player.refresh_piece(self.world, unit.index);
        true
    }

    fn attack(&mut self, unit: Unit, at: Point) {
        let defenders = self.player.enemies_at(self.world, at);
        self.account.charge_untested(STEP + (defenders.len() / CANDIDATES_PER_OP) as u32);
        let defender =
            self.player.defender(self.world, at).and_then(|defender| self.player.piece(defender));
        match (self.world.city_at(at), defender) {
            (Some(city), _) => self.world.attack_city(unit.index, city),
            (None, Some(defender)) => self.world.attack_piece(unit.index, defender.index),
            (None, None) => unreachable!("the target is there, and stays put during the turn"),
        }
        self.player.see_attack(self.world, unit.index, at, &defenders);
    }

    fn course(&mut self, unit: Unit, orders: Orders) -> Verdict<Course> {
        match orders {
            Orders::Move(Place::Object(leader)) => self.course_after(unit, leader),
            Orders::Move(Place::Point(goal)) => match self.ship_waiting_at(unit, goal) {
                Some(ship) => self.course_aboard(unit, ship),
                None => self.course_to(unit, goal),
            },
            Orders::Attack(target) => self.course_against(unit, target),
            Orders::Explore(goal) | Orders::Patrol { toward: goal, .. } => {
                self.course_to(unit, goal)
            }
        }
    }

    fn course_to(&self, unit: Unit, goal: Point) -> Verdict<Course> {
        let piece = &self.world[unit.index];
        let arrival = self
            .player
            .chart
            .arrival(piece.id.kind.domain(), piece.at, goal)
            .ok_or(Refusal::NoRoute)?;
        Ok(Course { goal, arrival, ship: None })
    }

    /// The transport that a land piece must mean when it is sent to a cell of the sea.
    fn ship_waiting_at(&mut self, unit: Unit, goal: Point) -> Option<PieceIndex> {
        let piece = &self.world[unit.index];
        let is_to_sea = piece.id.kind.domain() == Domain::Land
            && self.player.chart.is_land(goal) == Some(false);
        if !is_to_sea || piece.at == goal || !self.world.held_by(piece.owner).contains(goal) {
            return None;
        }
        let ships = self.world.occupants(goal);
        self.account.charge_untested((ships.len() / CANDIDATES_PER_OP) as u32);
        let any_carrier =
            || ships.iter().copied().find(|&ship| self.world[ship].id.kind.carries(piece.id.kind));
        self.world.ship_for(piece.id.kind, piece.owner, goal).or_else(any_carrier)
    }

    fn course_after(&self, unit: Unit, leader: Handle) -> Verdict<Course> {
        let goal = self.player[leader]
            .now
            .at
            .filter(|_| !self.player.is_gone(leader))
            .ok_or(Refusal::NoTarget)?;
        match self.player.unit(leader) {
            Ok(ship) if self.world[ship.index].id.kind.carries(self.world[unit.index].id.kind) => {
                self.course_aboard(unit, ship.index)
            }
            _ => self.course_to(unit, goal),
        }
    }

    fn course_aboard(&self, unit: Unit, ship: PieceIndex) -> Verdict<Course> {
        let goal = self.world[ship].at;
        if self.world[unit.index].aboard != Some(ship) && !self.world.has_room(ship) {
            return Err(Refusal::Full);
        }
        if self.world.city_at(goal).is_some() {
            self.course_to(unit, goal)?;
        }
        Ok(Course { goal, arrival: Arrival::On, ship: Some(ship) })
    }

    fn course_against(&self, unit: Unit, target: Handle) -> Verdict<Course> {
        let is_target = !self.player.is_gone(target) && !self.player.is_friendly(target);
        let goal = self.player[target].now.at.filter(|_| is_target).ok_or(Refusal::NoTarget)?;
        let piece = &self.world[unit.index];
        let is_able = match self.player.city(target) {
            Some(_) => piece.id.kind.attacks_cities(),
            None => piece.id.kind.attacks_over(self.player.chart.is_land(goal) == Some(true)),
        };
        if !is_able || piece.id.kind.domain() == Domain::Land && piece.aboard.is_some() {
            return Err(Refusal::Cannot);
        }
        self.course_to(unit, goal)
    }
}

impl Course {
    fn is_reached_from(self, at: Point) -> bool {
        at.distance(self.goal) <= u32::from(self.arrival == Arrival::Beside)
    }
}
