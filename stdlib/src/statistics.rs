//! Functions of many numbers, given as arguments, as one array or as one comma list.

use muster_vm::bytecode::Binary;
use muster_vm::{Body, Context, Kind, Outcome, Parameter, Type, Value, Word, text};

use crate::FUNCTION;
use crate::chunks::Cutter;

const STATISTIC: Word = Word {
    parameters: &[Parameter::repeated("numbers", Type::Any)],
    growth: "1 for each element of an array; 2 for each item of a comma list, and reading it",
    ..FUNCTION
};

pub(crate) const WORDS: &[Word] = &[
    Word {
        name: "sum",
        manual: "The total of several numbers, of one array or of one comma list.",
        example: "put sum(1, 2, 3) && sum([4, 5]) && sum(\"6,7\") --> 6 9 13",
        body: Body::Pure(|context, numbers| Ok(reduce(context, numbers, add)?.0.into())),
        ..STATISTIC
    },
    Word {
        name: "average",
        manual: "The mean of several numbers, of one array or of one comma list.",
        example: "put average(1, 2, 6) && average([4, 5]) --> 3 4.5",
        body: Body::Pure(|context, numbers| {
            reduce(context, numbers, add).map(|(sum, count)| (sum / count).into())
        }),
        ..STATISTIC
    },
    Word {
        name: "min",
        manual: "The lowest of several numbers, of one array or of one comma list.",
        example: "put min(4, 2, 9) && min(\"7,10\") --> 2 7",
        body: Body::Binary(Binary::Min, |context, numbers| {
            Ok(reduce(context, numbers, lower)?.0.into())
        }),
        ..STATISTIC
    },
    Word {
        name: "max",
        manual: "The highest of several numbers, of one array or of one comma list.",
        example: "put max(4, 2, 9) && max([7, 10]) --> 9 10",
        body: Body::Binary(Binary::Max, |context, numbers| {
            Ok(reduce(context, numbers, higher)?.0.into())
        }),
        ..STATISTIC
    },
];

fn add(left: f64, right: f64) -> f64 {
    left + right
}

fn lower(left: f64, right: f64) -> f64 {
    if left < right || left.is_nan() { left } else { right }
}

fn higher(left: f64, right: f64) -> f64 {
    if left > right || left.is_nan() { left } else { right }
}

/// Combines the numbers from the left, and counts them. `empty` alone is the one number 0.
fn reduce(
    context: &mut Context<'_>,
    arguments: &[Value],
    combine: impl Fn(f64, f64) -> f64,
) -> Outcome<(f64, f64)> {
    let mut state = None;
    let mut take = |number: f64| {
        state = Some(
            state.map_or((number, 1.0), |(so_far, count)| (combine(so_far, number), count + 1.0)),
        );
    };
    match (arguments, arguments[0].kind()) {
        ([_], Kind::Array(array)) => {
            context.charge(array.len())?;
            array.values().try_for_each(|element| context.number(element).map(&mut take))?;
        }
        ([_], Kind::Point(point)) => [point.x, point.y].map(f64::from).into_iter().for_each(take),
        ([_], Kind::Text(list)) => {
            context.charge_scan(list.len())?;
            for item in Cutter::COMMAS.pieces(list) {
                context.charge(2)?;
                take(item_number(context, item)?);
            }
        }
        _ => arguments.iter().try_for_each(|argument| context.number(argument).map(&mut take))?,
    }
    Ok(state.unwrap_or((0.0, 1.0)))
}

fn item_number(context: &mut Context<'_>, item: &str) -> Outcome<f64> {
    text::read_number(item)
        .map_or_else(|| context.new_text(item).and_then(|item| context.number(&item)), Ok)
}
