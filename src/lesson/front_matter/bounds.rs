//! Where the front matter is in a text.

use std::ops::Range;

/// It is low, since the YAML is parsed again to find the place of each text.
pub(super) const MAX_BYTES: usize = 16 << 10;

/// The YAML between the `---` lines at the start of a text, and where the rest begins.
pub fn split(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line.trim_end(), *end - line.len(), *end))
    });
    let (_, _, start) = lines.find(|(line, ..)| !line.is_empty()).filter(|(line, ..)| *line == "---")?;
    lines.find(|(line, ..)| *line == "---" || *line == "...").map(|(_, closing, end)| (start..closing, end))
}

/// Where a text goes on after its front matter, or 0 if it has none.
pub fn body_start(text: &str) -> usize {
    split(text).map_or(0, |(_, end)| end)
}
