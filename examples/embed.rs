//! Compiles a bot, plays it against a stock one, and draws the board.
//!
//! `cargo run --example embed --no-default-features`

use muster::{Error, Game, Script, Seat, Setup};

const BOT: &str = r#"
script of every army
  on act
    put the nearest neutral city into prize
    if prize is empty then explore with me else attack prize with me
  end act
end script

on captured
  put "took" && the name of the target
end captured
"#;

fn main() -> Result<(), Error> {
    // Mistakes come as data, and can be drawn.
    if let Err(Error::Mistakes(mistakes)) =
        Script::compile("typo.muster", &BOT.replace("k prize", "k prise"))
    {
        for mistake in mistakes {
            println!("{} on line {}:\n{mistake}", mistake.code(), mistake.start().0);
        }
    }

    // These bytes are a `.musterc` file.
    let bytes = Script::compile("settler.muster", BOT)?.save()?;
    let settler = Script::load(&bytes)?;
    let idle = Script::stock("idle").expect("a stock bot");

    let mut game = Game::new(&Setup::new(7).days(60), [&settler, &idle]);
    while game.step().is_some() {}
    draw(&game);
    for entry in game.log() {
        println!("day {}: {}", entry.day(), entry.text().escape_debug());
    }
    println!("{:?} on day {}", game.outcome().expect("the game is over"), game.day());
    Ok(())
}

fn draw(game: &Game) {
    let ((width, height), objects) = (game.size(), game.objects());
    let symbol = |cell| match objects.iter().find(|it| it.location() == cell).map(|it| it.owner()) {
        Some(Some(Seat::One)) => '1',
        Some(Some(Seat::Two)) => '2',
        Some(None) => '*',
        None if game.is_land(cell) => '+',
        None => '.',
    };
    for y in 1..=height {
        println!("{}", (1..=width).map(|x| symbol((x, y))).collect::<String>());
    }
}
