//! Joining text.

use crate::value::{SCALE, SHORT_BYTES, tag};
use crate::{Context, Outcome, Plain, Value};

/// Short text being put together in a machine word, with no allocation.
#[derive(Clone, Copy, Default)]
pub(crate) struct Short {
    bytes: u128,
    length: usize,
}

impl Short {
    /// Adds short text, or an integer in the default format, if the result is still short.
    #[inline]
    pub(crate) fn with(self, part: &Value) -> Option<Self> {
        let (bytes, length) = match part.tag() {
            tag::EMPTY | tag::SHORT => part.as_plain()?.unpacked(),
            tag::INTEGER => digits(part.as_scaled()? >> SCALE)?,
            _ => return None,
        };
        let joined =
            Self { bytes: self.bytes | bytes << (8 * self.length), length: self.length + length };
        (joined.length <= SHORT_BYTES).then_some(joined)
    }

    #[inline]
    pub(crate) fn finish(self) -> Plain {
        Plain::packed(self.bytes, self.length)
    }
}

/// The text of an integer of up to seven digits, packed.
#[inline]
fn digits(number: i64) -> Option<(u128, usize)> {
    let mut rest = u32::try_from(number.unsigned_abs()).ok().filter(|&size| size < 10_000_000)?;
    let (mut bytes, mut length) = (0_u64, 0);
    loop {
        (bytes, length, rest) =
            (bytes << 8 | u64::from(b'0' + (rest % 10) as u8), length + 1, rest / 10);
        if rest == 0 {
            break;
        }
    }
    if number < 0 {
        (bytes, length) = (bytes << 8 | u64::from(b'-'), length + 1);
    }
    Some((bytes.into(), length))
}

impl Context<'_> {
    /// The text of all the parts, one after another.
    pub fn join<'v>(&mut self, parts: impl Iterator<Item = &'v Value> + Clone) -> Outcome<Value> {
        if self.options[0].is_empty()
            && let Some(short) = parts.clone().try_fold(Short::default(), Short::with)
        {
            return Ok(short.finish().into());
        }
        let length = parts.clone().map(|part| part.as_text().map_or(8, str::len)).sum();
        let known: usize =
            parts.clone().filter_map(|part| part.long_text()).map(|text| text.bytes.len()).sum();
        self.memory().check(known)?;
        self.charge_copy(known)?;
        let mut text = String::with_capacity(length);
        for part in parts {
            self.write_text(&mut text, part)?;
        }
        self.new_string(text)
    }

    /// `put more after target`, in amortised constant time for each byte added.
    pub(crate) fn extend(&mut self, target: &mut Value, more: &Value) -> Outcome<()> {
        if target.long_text().is_some() {
            let more = self.text(more)?;
            if target.extend_in_place(&more, self.account)? {
                return Ok(());
            }
        }
        *target = self.join([&*target, more].into_iter())?;
        Ok(())
    }
}
