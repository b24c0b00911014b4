//! Selectors: counting, listing and testing what fits one.

use std::borrow::Cow;

use muster_vm::bytecode::{Filter, Selector};
use muster_vm::{Account, Category, FaultKind, Handle, Noun, Outcome, Query, Value, When};

use super::places::Place;
use super::{Facts, Player, Spot, Standing};
use crate::map::{Cells, Point};
use crate::nouns::{self, CELL, PIECE, SHORE, SHORELINE};
use crate::prices::{CANDIDATES_PER_OP, LOOKUP, WORDS_PER_OP};

/// A filter whose operands have been looked up.
pub enum Test {
    In(Handle),
    /// At most this far from a point. A point as a container is a reach of 0.
    Near(Point, u32),
    Among(Cells),
    MadeIn(Handle),
    /// Is this object, or is in this group.
    Named(Handle),
    Never,
}

impl Player {
    /// Looks up the filters of a query. If `optional`, a container that is not there gives `None`.
    pub fn tests(
        &mut self,
        account: &mut Account,
        query: Query<'_>,
        optional: bool,
    ) -> Outcome<Option<Vec<Test>>> {
        let mut tests = Vec::with_capacity(query.filters.len());
        for filter in query.filters {
            tests.push(match filter {
                Filter::In(container) => match account.with(&self.view).read_point(container)? {
                    Some(point) => Test::Near(point.into(), 0),
                    None if !optional => Test::In(self.object(account, container)?),
                    None => match self.try_object(account, container)? {
                        Some(container) => Test::In(container),
                        None => return Ok(None),
                    },
                },
                Filter::MadeIn(city) => Test::MadeIn(self.object(account, city)?),
                Filter::Named(name) => self.name_test(account, name, query.selector.noun)?,
                Filter::Within(distance, place) => self.distance_test(account, distance, place)?,
            });
        }
        Ok(Some(tests))
    }

    fn name_test(
        &mut self,
        account: &mut Account,
        name: &Value,
        noun: Option<Noun>,
    ) -> Outcome<Test> {
        let name = account.with(&self.view).text(name)?;
        account.charge(LOOKUP)?;
        account.charge_scan(name.len())?;
        Ok(self.look_up(&name, noun).map_or(Test::Never, Test::Named))
    }

    fn distance_test(
        &mut self,
        account: &mut Account,
        distance: &Value,
        place: &Value,
    ) -> Outcome<Test> {
        let distance = account.with(&self.view).number(distance)?;
        Ok(match self.spot_of_value(account, place)? {
            _ if distance.is_nan() || distance < 0.0 => Test::Never,
            Spot::Point(center) => Test::Near(center, distance as u32),
            Spot::Area(cells) => Test::Among(self.widened(account, cells, distance as u32)?),
        })
    }

    /// Whether an object fits an owner, classes and a noun at present. No owner means any.
    pub(super) fn fits_selector(
        &self,
        object: Handle,
        Selector { owner, classes, noun }: Selector,
    ) -> bool {
        let row = &self.view[object];
        row.nouns & noun.map_or(u16::MAX, Noun::bit) != 0
            && row.classes & classes == classes
            && (owner.is_none() || owner == row.owner)
    }

    pub(super) fn passes_now(
        &mut self,
        object: Handle,
        selector: Selector,
        tests: &[Test],
    ) -> bool {
        self.fits_selector(object, selector)
            && match self[object].facts {
                Facts::Region(_) => self.region_passes(object, tests),
                _ => tests.iter().all(|test| self.passes(object, &self[object].now, test)),
            }
    }

    #[inline]
    fn passes(&self, object: Handle, standing: &Standing, test: &Test) -> bool {
        match *test {
            Test::In(container) => self[object].containers(standing).contains(&Some(container)),
            Test::Near(center, reach) => standing.is_near(center, reach),
            Test::Among(ref cells) => standing.at.is_some_and(|at| cells.contains(at)),
            Test::MadeIn(maker) => {
                let origin = self.piece(object).and_then(|piece| piece.origin);
                origin.is_some_and(|city| city == maker || self[city].now.region == Some(maker))
            }
            Test::Named(named) => {
                object == named || self[object].group.is_some_and(|member| member.group == named)
            }
            Test::Never => false,
        }
    }

    /// A region is near whatever one of its known cells is near.
    fn region_passes(&mut self, region: Handle, tests: &[Test]) -> bool {
        tests.iter().all(|test| match (test, &self[region].facts) {
            (Test::Near(..) | Test::Among(_), &Facts::Region(id)) => {
                let mut cells = self.chart.region_cells(id);
                self.narrow(&mut cells, test);
                !cells.is_empty()
            }
            _ => self.passes(region, &self[region].now, test),
        })
    }

    /// The objects that fit, in sequence order.
    pub fn fitting(
        &mut self,
        account: &mut Account,
        when: When,
        selector: Selector,
        tests: &[Test],
    ) -> Outcome<Cow<'_, [Handle]>> {
        let category = Category { owner: selector.owner, noun: selector.noun.unwrap_or(PIECE) };
        let container = self.narrowest_container(when, category.noun, tests);
        let candidates = self.members(when, container, category).len();
        if selector.classes == 0 && matches!(tests, [] | [Test::In(_)]) {
            return Ok(self.built(when, container, category).into());
        }
        account.charge(candidates * tests.len().max(1) / CANDIDATES_PER_OP)?;
        let has_classes =
            |standing: &&Standing| standing.classes & selector.classes == selector.classes;
        let mut list = self.built(when, container, category).to_vec();
        if matches!(category.noun, nouns::CONTINENT | nouns::OCEAN) {
            list.retain(|&region| {
                self[region].standing(when).filter(has_classes).is_some()
                    && self.region_passes(region, tests)
            });
            self.pay_for_chart(account)?;
        } else {
            // One filter at a time keeps each loop tight.
            if selector.classes != 0 {
                list.retain(|&object| self[object].standing(when).filter(has_classes).is_some());
            }
            for test in tests {
                let standing = |object: Handle| self[object].standing(when);
                match *test {
                    Test::In(other) if other == container => {}
                    Test::Near(center, reach) => list.retain(|&object| {
                        standing(object).is_some_and(|it| it.is_near(center, reach))
                    }),
                    _ => list.retain(|&object| {
                        standing(object).is_some_and(|it| self.passes(object, it, test))
                    }),
                }
            }
        }
        Ok(list.into())
    }

    /// The smallest container that is sure to hold all that pass.
    fn narrowest_container(&self, when: When, noun: Noun, tests: &[Test]) -> Handle {
        let container = |test: &Test| match *test {
            Test::In(container) => Some(container),
            Test::Near(at, 0) if nouns::is_piece(noun) => self.region_at(at),
            _ => None,
        };
        let containers = tests.iter().filter_map(container);
        containers
            .min_by_key(|&container| self.contents(when, container).len())
            .unwrap_or(Handle::PLAYER)
    }

    /// The cells that fit.
    pub(super) fn fitting_cells(
        &mut self,
        account: &mut Account,
        selector: Selector,
        tests: &[Test],
    ) -> Outcome<Cells> {
        let mut cells = self.chart.cells(cell_classes(selector));
        if selector.owner.is_some() {
            cells.clear();
        }
        tests.iter().for_each(|test| self.narrow(&mut cells, test));
        self.pay_for_chart(account)?;
        Ok(cells)
    }

    fn narrow(&mut self, cells: &mut Cells, test: &Test) {
        self.chart.count_passes(2);
        match *test {
            Test::In(Handle::PLAYER) => {}
            Test::In(container) => match self.spot_of(Place::Object(container)) {
                Some(Spot::Area(area)) => cells.keep(&area),
                Some(Spot::Point(at)) => self.narrow(cells, &Test::Near(at, 0)),
                None => cells.clear(),
            },
            Test::Near(center, reach) => {
                cells.keep(&Cells::square(self.chart.size(), center, reach))
            }
            Test::Among(ref area) => cells.keep(area),
            Test::MadeIn(_) | Test::Named(_) | Test::Never => cells.clear(),
        }
    }

    fn required_tests(&mut self, account: &mut Account, query: Query<'_>) -> Outcome<Vec<Test>> {
        self.tests(account, query, false).map(Option::unwrap_or_default)
    }

    pub fn count(&mut self, account: &mut Account, query: Query<'_>) -> Outcome<usize> {
        let tests = self.required_tests(account, query)?;
        if is_of_cells(query.selector) {
            return Ok(self.fitting_cells(account, query.selector, &tests)?.count());
        }
        Ok(self.fitting(account, query.when, query.selector, &tests)?.len())
    }

    pub fn select(&mut self, account: &mut Account, query: Query<'_>) -> Outcome<Value> {
        let tests = self.required_tests(account, query)?;
        if is_of_cells(query.selector) {
            let cells = self.fitting_cells(account, query.selector, &tests)?;
            account
                .charge(cells.count() / CANDIDATES_PER_OP + cells.words().len() / WORDS_PER_OP)?;
            return account.new_list(cells.iter().collect::<Vec<_>>());
        }
        let objects = self.fitting(account, query.when, query.selector, &tests)?;
        account.new_list(objects.iter().copied())
    }

    /// Whether any value at all fits. No owner means any.
    pub fn fits(
        &mut self,
        account: &mut Account,
        candidate: &Value,
        query: Query<'_>,
    ) -> Outcome<bool> {
        let tests = self.required_tests(account, query)?;
        let fits = match account.with(&self.view).read_point(candidate)? {
            Some(point) => self.cell_fits(account, point.into(), query.selector, &tests)?,
            None => self
                .try_object(account, candidate)?
                .is_some_and(|object| self.passes_now(object, query.selector, &tests)),
        };
        self.pay_for_chart(account)?;
        Ok(fits)
    }

    fn cell_fits(
        &mut self,
        account: &mut Account,
        at: Point,
        selector: Selector,
        tests: &[Test],
    ) -> Outcome<bool> {
        let classes = cell_classes(selector);
        let fits = nouns::is_cell(selector.noun.unwrap_or(CELL))
            && selector.owner.is_none()
            && self.chart.size().contains(at)
            && self.chart.classes_at(at) & classes == classes;
        Ok(fits && (tests.is_empty() || self.fitting_cells(account, selector, tests)?.contains(at)))
    }

    /// `sequence(X, container)`, where the container may be a point.
    pub fn sequence_in(
        &mut self,
        account: &mut Account,
        object: Handle,
        container: &Value,
    ) -> Outcome<usize> {
        match (self.place_of(account, container)?, self.category_of(object)) {
            (Some(Place::Object(container)), _) => Ok(self.sequence(object, container)),
            (Some(Place::Point(at)), Some(Category { owner, noun })) => {
                let selector = Selector { owner, classes: 0, noun: Some(noun) };
                let list = self.fitting(account, When::Roll, selector, &[Test::Near(at, 0)])?;
                Ok(list
                    .iter()
                    .position(|&other| other == object)
                    .map_or(0, |position| position + 1))
            }
            _ => Ok(0),
        }
    }

    /// The city, continent or ocean that is `me`, or held it at the roll.
    pub fn this(&self, noun: Noun, me: Handle) -> Outcome<Handle> {
        let subject = if me == Handle::PLAYER { self.capital } else { Some(me) };
        let standing = subject
            .map(|subject| self[subject].then.unwrap_or(self[subject].now))
            .unwrap_or_default();
        let mut candidates = [subject, standing.city, standing.region].into_iter().flatten();
        candidates.find(|&object| self.view[object].nouns & noun.bit() != 0).ok_or_else(|| {
            let singular = nouns::word(noun).singular;
            let why = match subject {
                Some(subject) => {
                    format!("{} was in no {singular} at the roll", self.label(subject))
                }
                None => "you have no capital".into(),
            };
            muster_vm::Fault::new(
                FaultKind::NotFound,
                format!("there is no `this {singular}`: {why}"),
            )
        })
    }
}

pub(super) fn is_of_cells(selector: Selector) -> bool {
    selector.noun.is_some_and(nouns::is_cell)
}

fn cell_classes(selector: Selector) -> u64 {
    selector.classes | if selector.noun == Some(SHORELINE) { SHORE } else { 0 }
}
