//! Hands out ranges of consecutive numbers.

use std::ops::Range;

use range_alloc::RangeAllocator;

#[derive(Debug)]
pub struct Ranges(RangeAllocator<u32>);

impl Ranges {
    pub fn with_capacity(capacity: u32) -> Self {
        Self(RangeAllocator::new(0..capacity))
    }

    pub fn try_take(&mut self, len: u32) -> Option<Range<u32>> {
        if len == 0 { Some(0..0) } else { self.0.allocate_range(len).ok() }
    }

    /// For numbers that the import limits keep far below the capacity.
    pub fn take(&mut self, len: u32) -> Range<u32> {
        self.try_take(len).expect("memory runs out before 32-bit ids do")
    }

    pub fn give_back(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.0.free_range(range);
        }
    }

    /// How many numbers are out.
    pub fn taken(&self) -> u32 {
        self.0.initial_range().end - self.0.total_available()
    }

    pub fn is_unused(&self) -> bool {
        self.0.is_empty()
    }
}

impl Default for Ranges {
    fn default() -> Self {
        Self::with_capacity(u32::MAX)
    }
}

impl Clone for Ranges {
    fn clone(&self) -> Self {
        let (mut clone, mut gaps, mut end) = (Self::with_capacity(self.0.initial_range().end), Vec::new(), 0);
        for taken in self.0.allocated_ranges() {
            gaps.push(end..taken.start);
            end = clone.take(taken.end - end).end;
        }
        gaps.into_iter().for_each(|gap| clone.give_back(gap));
        clone
    }
}

impl PartialEq for Ranges {
    fn eq(&self, other: &Self) -> bool {
        self.0.initial_range() == other.0.initial_range() && self.0.allocated_ranges().eq(other.0.allocated_ranges())
    }
}
