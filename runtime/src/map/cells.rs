//! Sets of cells as rows of bits, and tables with an entry for each cell.

use std::ops::{Index, IndexMut};

use super::Point;

/// The extent of a map, and the layout that all its sets and tables share.
///
/// Column 0 and two rows above and below are padding. A shift that carries out of one row therefore
/// lands in padding, and the neighbours of any cell can be read without a bounds test of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
    stride: usize,
}

impl Size {
    /// The longest side that a map may have.
    pub const LIMIT: i32 = 256;

    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, stride: (width as usize + 1).div_ceil(64) }
    }

    pub fn area(self) -> usize {
        (self.width * self.height) as usize
    }

    /// Words in a row.
    pub fn stride(self) -> usize {
        self.stride
    }

    /// Words in a set.
    pub fn words(self) -> usize {
        self.stride * (self.height as usize + 4)
    }

    pub fn contains(self, point: Point) -> bool {
        (1..=self.width).contains(&point.x) && (1..=self.height).contains(&point.y)
    }

    /// The cell nearest to a point that may be off the map.
    pub fn clip(self, x: i64, y: i64) -> Point {
        Point::new(x.clamp(1, self.width.into()) as i32, y.clamp(1, self.height.into()) as i32)
    }

    /// Every cell, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (1..=self.height).flat_map(move |y| (1..=self.width).map(move |x| Point::new(x, y)))
    }

    /// The neighbours that are on the map, clockwise from north.
    pub fn neighbors(self, point: Point) -> impl Iterator<Item = Point> {
        point.around().into_iter().filter(move |&neighbor| self.contains(neighbor))
    }

    /// The bit of a point that is on the map or next to it.
    #[inline]
    pub fn bit(self, point: Point) -> usize {
        (point.y + 1) as usize * self.stride * 64 + point.x as usize
    }

    /// The cells whose bits are set in `word`, which is word number `index` of a set.
    pub fn points_in_word(self, index: usize, mut word: u64) -> impl Iterator<Item = Point> {
        std::iter::from_fn(move || {
            (word != 0).then(|| {
                let x = index % self.stride * 64 + word.trailing_zeros() as usize;
                word &= word - 1;
                Point::new(x as i32, (index / self.stride) as i32 - 1)
            })
        })
    }
}

/// A set of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    size: Size,
    words: Vec<u64>,
}

impl Cells {
    /// A set on no map, which stands in for one that is being worked on.
    pub const EMPTY: Self =
        Self { size: Size { width: 0, height: 0, stride: 0 }, words: Vec::new() };

    pub fn none(size: Size) -> Self {
        Self { size, words: vec![0; size.words()] }
    }

    pub fn all(size: Size) -> Self {
        Self::rectangle(size, Point::new(1, 1), Point::new(size.width, size.height))
    }

    pub fn of(size: Size, points: impl IntoIterator<Item = Point>) -> Self {
        let mut cells = Self::none(size);
        points.into_iter().for_each(|point| cells.insert(point));
        cells
    }

    /// The cells within `reach` of any point, on the map or off it.
    pub fn square(size: Size, center: Point, reach: u32) -> Self {
        let corner =
            |offset: i64| size.clip(i64::from(center.x) + offset, i64::from(center.y) + offset);
        if corner(0).distance(center) > reach {
            return Self::none(size);
        }
        Self::rectangle(size, corner(-i64::from(reach)), corner(reach.into()))
    }

    /// The cells between two corners, both of which are on the map and in the set.
    fn rectangle(size: Size, top_left: Point, bottom_right: Point) -> Self {
        let mut cells = Self::none(size);
        let bits_below = |count: i32| if count >= 64 { u64::MAX } else { (1 << count.max(0)) - 1 };
        for column in 0..size.stride {
            let first_x = column as i32 * 64;
            let word = bits_below(bottom_right.x + 1 - first_x) & !bits_below(top_left.x - first_x);
            for y in top_left.y..=bottom_right.y {
                cells.words[(y + 1) as usize * size.stride + column] = word;
            }
        }
        cells
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Whether the set holds a point that is on the map or next to it.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let bit = self.size.bit(point);
        self.words[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, point: Point) {
        let bit = self.size.bit(point);
        self.words[bit / 64] |= 1 << (bit % 64);
    }

    #[inline]
    pub fn remove(&mut self, point: Point) {
        let bit = self.size.bit(point);
        self.words[bit / 64] &= !(1 << (bit % 64));
    }

    pub fn set(&mut self, point: Point, present: bool) {
        if present { self.insert(point) } else { self.remove(point) }
    }

    /// Whether the set holds this cell or any of its neighbours.
    #[inline]
    pub fn touches(&self, point: Point) -> bool {
        let bit = self.size.bit(Point::new(point.x - 1, point.y - 1));
        let (index, stride) = (bit / 64, self.size.stride);
        let column =
            |at: usize| self.words[at] | self.words[at + stride] | self.words[at + 2 * stride];
        let pair = u128::from(column(index)) | u128::from(column(index + 1)) << 64;
        pair >> (bit % 64) & 0b111 != 0
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The cells in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Point> + '_ {
        self.words
            .iter()
            .enumerate()
            .flat_map(|(index, &word)| self.size.points_in_word(index, word))
    }

    /// The first cell, in reading order, that is in both sets.
    pub fn first_in(&self, other: &Self) -> Option<Point> {
        let shared = self.words.iter().zip(&other.words).map(|(ours, theirs)| ours & theirs);
        let (index, word) = shared.enumerate().find(|&(_, word)| word != 0)?;
        self.size.points_in_word(index, word).next()
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.words.copy_from_slice(&other.words);
    }

    pub fn add(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours | theirs);
    }

    pub fn keep(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & theirs);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & !theirs);
    }

    fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        for (ours, &theirs) in self.words.iter_mut().zip(&other.words) {
            *ours = operation(*ours, theirs);
        }
    }

    /// Those of `candidates` that are in this set or next to it.
    pub fn touching(&self, candidates: &Self) -> Self {
        let mut touched = Self::none(self.size);
        let stride = self.size.stride;
        for index in 2 * stride..self.words.len() - 2 * stride {
            touched.words[index] =
                spread_word(&self.words, index, stride) & candidates.words[index];
        }
        touched
    }
}

/// One word of a set widened by a step in every direction. Bits in the padding may be set.
#[inline]
fn spread_word(words: &[u64], index: usize, stride: usize) -> u64 {
    let column = |at: usize| words[at - stride] | words[at] | words[at + stride];
    spread_sideways(column(index - 1), column(index), column(index + 1))
}

/// A word widened by one bit each way, with the carries from the words beside it.
#[inline]
pub fn spread_sideways(before: u64, word: u64, after: u64) -> u64 {
    word | word << 1 | word >> 1 | before >> 63 | after << 63
}

/// A value for each cell, and for the padding next to the map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<T> {
    size: Size,
    entries: Vec<T>,
}

impl<T: Clone> Table<T> {
    pub fn filled(size: Size, value: T) -> Self {
        Self { size, entries: vec![value; (size.width as usize + 2) * (size.height as usize + 2)] }
    }
}

impl<T> Table<T> {
    #[inline]
    fn position(&self, point: Point) -> usize {
        (point.y * (self.size.width + 2) + point.x) as usize
    }
}

impl<T> Index<Point> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, point: Point) -> &T {
        &self.entries[self.position(point)]
    }
}

impl<T> IndexMut<Point> for Table<T> {
    #[inline]
    fn index_mut(&mut self, point: Point) -> &mut T {
        let position = self.position(point);
        &mut self.entries[position]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbourhoods_cross_words_but_not_edges() {
        for width in [1, 62, 63, 64, 65, 127, 128, 256] {
            let size = Size::new(width, 3);
            let all = Cells::all(size);
            assert!(all.iter().eq(size.points()));
            for center in size.points() {
                let one = Cells::of(size, [center]);
                let near = || size.points().filter(|point| point.distance(center) <= 1);
                assert!(one.touching(&all).iter().eq(near()), "{center} of {width}");
                assert!(size.points().filter(|&point| one.touches(point)).eq(near()));
            }
        }
    }
}
