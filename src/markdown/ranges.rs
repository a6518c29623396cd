//! Lists of ranges that are in order and don't overlap.

use std::ops::Range;

/// The one that holds the position.
pub fn around(ranges: &[Range<usize>], position: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= position)).filter(|range| range.start <= position)
}

/// Whether one of them holds the position.
pub fn covers(ranges: &[Range<usize>], position: usize) -> bool {
    around(ranges, position).is_some()
}

/// Puts any ranges in order, and makes one of those that overlap.
pub(super) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start < last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

/// The parts of `range` that lie outside `holes`.
pub fn without(range: &Range<usize>, holes: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), range.start);
    let first = holes.partition_point(|hole| hole.end <= range.start);
    for hole in holes[first..].iter().take_while(|hole| hole.start < range.end) {
        parts.push(start..hole.start);
        start = hole.end;
    }
    parts.push(start..range.end);
    parts.retain(|part| !part.is_empty());
    parts
}
