//! Finding and counting one byte, many at a time. Items are short, so there is no set-up to pay.

/// Bytes that are counted in one step, which the compiler turns into vector instructions.
const BLOCK: usize = 32;
const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

pub(super) fn count(bytes: &[u8], wanted: u8) -> usize {
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    blocks.iter().map(|block| count_few(block, wanted)).sum::<usize>() + count_few(rest, wanted)
}

/// Where the byte comes after `skipped` others like it, or else how many there are in all.
#[inline]
pub(super) fn find(bytes: &[u8], wanted: u8, skipped: usize) -> Result<usize, usize> {
    let (mut start, mut left) = (0, skipped);
    while let Some(block) = bytes[start..].first_chunk::<BLOCK>().filter(|_| left > 2) {
        let Some(fewer) = left.checked_sub(count_few(block, wanted)) else { break };
        (start, left) = (start + BLOCK, fewer);
    }
    while let Some(&word) = bytes[start..].first_chunk() {
        let mut matches = matches(u64::from_le_bytes(word), wanted);
        let count = ((matches >> 7).wrapping_mul(EACH_BYTE) >> 56) as usize;
        if count > left {
            (0..left).for_each(|_| matches &= matches - 1);
            return Ok(start + matches.trailing_zeros() as usize / 8);
        }
        (start, left) = (start + 8, left - count);
    }
    for position in (start..bytes.len()).filter(|&position| bytes[position] == wanted) {
        let Some(fewer) = left.checked_sub(1) else { return Ok(position) };
        left = fewer;
    }
    Err(skipped - left)
}

#[inline]
fn count_few(bytes: &[u8], wanted: u8) -> usize {
    bytes.iter().fold(0_u8, |count, &byte| count.wrapping_add(u8::from(byte == wanted))).into()
}

/// The high bit of each byte that is the wanted one.
#[inline]
fn matches(word: u64, wanted: u8) -> u64 {
    let different = word ^ (EACH_BYTE * u64::from(wanted));
    !(((different & LOW_BITS) + LOW_BITS) | different | LOW_BITS)
}
