//! The bytecode for the forms that matter most, pinned beside their source.

use muster_runtime::vocabulary;

use crate::{compile, link};

fn listing(script: &str) -> String {
    link(compile(script)).bytecode().disassemble(vocabulary())
}

#[test]
fn resolvers() {
    insta::assert_snapshot!(listing(
        r#"on turn k
  get piece "1205-02-007"
  get continent id 12
  get fighter "Red Baron"
  get the location of "Red Baron"
  get fighter k of continent "America"
  get current last enemy city
  get number of fighters in continent k
  get current number of fighters in continent k
  get there is an army 2 of transport 1
end turn"#
    ));
}

#[test]
fn selectors_and_commands() {
    insta::assert_snapshot!(listing(
        r#"class raider
on turn
  get every raider fighter within 5 of "Boston" where its fuel < 10
  move it to the nearest friendly city
end turn"#
    ));
}

#[test]
fn the_message_path() {
    insta::assert_snapshot!(listing(
        r#"script of every fighter
  on contact with enemy transport
    attack it with me
    pass contact
  end contact
end script
on contact
end contact"#
    ));
}

#[test]
fn a_hot_loop() {
    insta::assert_snapshot!(listing(
        r#"constant W = 100, N = W * 60
function relax @cost, wall
  repeat with i = W + 1 to N
    if wall[i] = 1 or cost[i] <= cost[i - W] + 1 then next repeat
    put cost[i - W] + 1 into cost[i]
    add 1 to changes
  end repeat
  return changes
end relax"#
    ));
}
