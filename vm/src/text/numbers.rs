//! Numbers to text and back.

use super::is_blank;
use crate::Point;

pub const DEFAULT_FORMAT: &str = "0.######";

/// The longest `numberFormat`, which bounds the cost of writing a number.
const FORMAT_BYTES: usize = 100;

/// Whole numbers with no more digits than this are exact as doubles.
const EXACT_DIGITS: usize = 15;

/// The number that text reads as: a sign, digits and at most one point, with or without blanks.
#[inline]
pub fn read_number(text: &str) -> Option<f64> {
    let digit =
        |number: u64, byte: u8| byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'));
    if (1..=EXACT_DIGITS).contains(&text.len())
        && let Some(number) = text.bytes().try_fold(0, digit)
    {
        return Some(number as f64);
    }
    may_be_number(text).then(|| read_any_number(text))?
}

/// Whether the first byte leaves it open that the text reads as a number or a point.
#[inline]
pub fn may_be_number(text: &str) -> bool {
    // The last is how a no-break space begins.
    matches!(
        text.as_bytes().first(),
        Some(b'0'..=b'9' | b'-' | b'+' | b'.' | b' ' | b'\t' | b'\n' | 0xc2)
    )
}

fn read_any_number(text: &str) -> Option<f64> {
    let text = text.trim_matches(is_blank);
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return None;
    }
    text.parse::<f64>().ok().map(|number| number + 0.0)
}

/// The point that text reads as: two items that read as whole numbers.
pub fn read_point(text: &str) -> Option<Point> {
    let coordinate = |text| {
        read_number(text).filter(|&number| f64::from(number as i32) == number).map(|n| n as i32)
    };
    let (x, y) = text.split_once(',')?;
    Some(Point { x: coordinate(x)?, y: coordinate(y)? })
}

pub fn is_format(format: &str) -> bool {
    format.len() <= FORMAT_BYTES
        && format.bytes().all(|byte| matches!(byte, b'0' | b'#' | b'.'))
        && format.matches('.').count() <= 1
}

/// Writes a whole number as the default format does.
#[inline]
pub fn write_whole(out: &mut String, number: i64) {
    out.push_str(itoa::Buffer::new().format(number));
}

/// Writes a number by a format in which `0` forces a digit and `#` allows one.
pub fn write_number(out: &mut String, number: f64, format: &str) {
    if !number.is_finite() {
        return out.push_str(if number.is_nan() {
            "NAN"
        } else if number > 0.0 {
            "INF"
        } else {
            "-INF"
        });
    }
    let (before, after) = format.split_once('.').unwrap_or((format, ""));
    let least_before = before.find('0').map_or(0, |first| before.len() - first);
    let least_after = after.rfind('0').map_or(0, |last| last + 1);

    let digits = format!("{:.*}", after.len(), number.abs());
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let (whole, needed) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    let fraction = &fraction[..needed.len().max(least_after)];
    if number < 0.0 && !(whole.is_empty() && needed.is_empty()) {
        out.push('-');
    }
    let width = least_before.max(usize::from(fraction.is_empty()));
    out.extend(std::iter::repeat_n('0', width.saturating_sub(whole.len())));
    out.push_str(whole);
    if !fraction.is_empty() {
        out.push('.');
        out.push_str(fraction);
    }
}

/// A number for a message, with all the digits that tell it from its neighbours.
pub fn describe_number(number: f64) -> String {
    if !number.is_finite() {
        let mut text = String::new();
        write_number(&mut text, number, DEFAULT_FORMAT);
        text
    } else if number != 0.0 && !(1e-9..1e21).contains(&number.abs()) {
        format!("{number:e}")
    } else {
        (number + 0.0).to_string()
    }
}
