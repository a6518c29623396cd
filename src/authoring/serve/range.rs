//! The `Range` header, with which a browser seeks in audio and video (RFC 9110, section 14).

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub enum Asked {
    /// Also for several ranges and for a header that makes no sense, both of which a server may ignore.
    Whole,
    Part(Range<usize>),
    PastTheEnd,
}

pub fn asked(header: &str, length: usize) -> Asked {
    let Some((first, last)) = header.strip_prefix("bytes=").and_then(|range| range.trim().split_once('-')) else {
        return Asked::Whole;
    };
    let part = match (first.parse::<usize>(), last.parse::<usize>()) {
        (Ok(first), Ok(last)) if first <= last => first..length.min(last.saturating_add(1)),
        (Ok(first), _) if last.is_empty() => first..length,
        (_, Ok(count)) if first.is_empty() => length.saturating_sub(count)..length,
        _ => return Asked::Whole,
    };
    if part.is_empty() { Asked::PastTheEnd } else { Asked::Part(part) }
}
