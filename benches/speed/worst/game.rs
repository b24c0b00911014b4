//! The worst that can be done with the game's words, with all the pieces that a player may have.

use super::Row;

const ALL: &str = "put every piece into t ; put last army into a ; put last fighter into b";
const GROUPED: &str = "put every piece into t ; put last army into a ; form group \"all\" from t";
const NAMED: &str = "repeat for each piece p ; set the name of p to doubled(\"É\", 4) & p & \"x\" ; end repeat ; \
                     put last army into a ; put the name of a into u";

#[rustfmt::skip]
pub const CROWDED: &[Row] = &[
    // Look-ups and selectors.
    (ALL, "get piece \"1001-01-900\""),
    (ALL, "get city id 1001"),
    (ALL, "get \"Home Army 900\" is a piece or there is an army \"Home 900\""),
    (NAMED, "get the id of u"),
    (NAMED, "set the mission of u to 1 ; get there is a u"),
    (ALL, "try ; get piece \"nobody\" ; catch e ; end try"),
    (ALL, "try ; get army 5000 of continent 1 ; catch e ; end try"),
    (ALL, "get the hits of current army 900 of continent 1"),
    (ALL, "get last land piece"),
    ("tag every piece as raider", "get any raider piece is a raider"),
    (ALL, "get number of land pieces in this continent made in city 1 within 200 of a"),
    (NAMED, "get number of pieces named u"),
    (ALL, "get number of pieces where its hits > 1"),
    (ALL, "get every piece"),
    (ALL, "get every enemy piece"),
    (ALL, "get there is a raider piece"),
    (ALL, "repeat for each piece p ; end repeat"),
    (ALL, "get every cell"),
    (ALL, "get number of shore cells in continent 1"),
    (ALL, "get number of cells within 3 of a"),
    (ALL, "add 1 to n ; get number of pieces in (n mod 250 + 1,3)"),
    (ALL, "get the nearest enemy city to a"),
    (ALL, "get the nearest unexplored cell to a"),
    (ALL, "get the nearest piece to (200,200)"),
    (ALL, "get the nearest piece where its hits > 0"),
    (ALL, "get the nearest shoreline to b"),
    (ALL, "get the nearest continent to ocean 1"),
    (ALL, "get the nearest land cell to (999,999)"),
    (ALL, "get number of pieces within 300 of ocean 1 + number of continents within 300 of a"),
    (ALL, "try ; get city \"Alderwack\" ; catch e ; end try"),
    // Properties and functions.
    (ALL, "get the name of a"),
    (ALL, "get the classes of a"),
    (ALL, "get [the kind of a, the owner of a, the location of a, the loc of a, the region of a, the base of a, the origin of a]"),
    (ALL, "get [the age of a, the moves of a, the fuel of a, the hidden of a, the orders of a, the destination of a, the priority of a]"),
    (ALL, "get the speed of a + the range of fighter + the maxHits of submarine + the strength of a + the capacity of a + the buildTime of a"),
    ("put city 1 into a", "get [the port of a, the production of a, the daysLeft of a, the lastSeen of a, the terrain of (5,5)]"),
    (ALL, "get [the day, the lastDay, the mapWidth, the mapHeight, the seat, the capital, the budget]"),
    (ALL, "get distance(a, ocean 1)"),
    (ALL, "add 1 to n ; get travel(a, (n mod 200 + 20,251))"),
    (ALL, "add 1 to n ; get route(army, (5,3), (n mod 200 + 20,251))"),
    (ALL, "add 1 to n ; get travel(destroyer, (1,1), (256,n mod 200 + 20))"),
    (ALL, "get neighbors(a)"),
    (ALL, "get odds(battleship, carrier)"),
    (ALL, "get sequence(a, continent 1)"),
    (ALL, "set the mission of a to n ; get the mission of a ; get variables(a, \"*i*i*?x\")"),
    // Labels.
    (ALL, "add 1 to n ; set the name of a to \"é\" & n"),
    (ALL, "add 1 to n ; set the name of city 1 to \"é\" & n ; get the name of a"),
    (ALL, "tag t as raider ; untag t as raider"),
    (ALL, "increase priority of any piece by random(9) ; get army 1 of continent 1"),
    (ALL, "decrease priority of t ; get current army 1"),
    (ALL, "set the priority of any piece to random(999) ; get number of pieces in (5,3) + sequence(a)"),
    (ALL, "reset t"),
    (ALL, "form group \"g\" from t ; get army 1 of \"g\" ; dissolve \"g\""),
    (ALL, "form grid \"g\" from t with 40 columns ; move \"g\" to (100,100) ; dissolve \"g\""),
    (GROUPED, "dismiss army 1 of \"all\" ; assign t to \"all\""),
    (GROUPED, "dismiss a ; assign a to \"all\" ; get number of armies in \"all\""),
    (ALL, "form group \"g\" from a ; dissolve \"g\""),
    // Commands.
    (ALL, "add 1 to n ; move any army to (n mod 200 + 20,251)"),
    (ALL, "add 1 to n ; move t to (n mod 200 + 20,251)"),
    (ALL, "move any fighter 1 unit south ; get current number of fighters in continent 1"),
    (ALL, "attack enemy city 1 with t"),
    (ALL, "explore with t"),
    (ALL, "patrol t from (5,3) to (200,251)"),
    (ALL, "halt t ; hide t ; show t"),
    (ALL, "disband any piece ; get current number of pieces"),
    (ALL, "play t"),
    (ALL, "send ping to t"),
    (ALL, "build fighter in every city ; build army in every city"),
    (ALL, "mark a with \"here\""),
    (ALL, "resign"),
];

#[rustfmt::skip]
pub const FOGGY: &[Row] = &[
    (ALL, "explore with t"),
    (ALL, "add 1 to n ; move any fighter to (n mod 200 + 20,251)"),
    (ALL, "add 1 to n ; move t to (n mod 200 + 20,251)"),
    (ALL, "get the nearest unexplored cell to a"),
    (ALL, "get every unexplored cell"),
];
