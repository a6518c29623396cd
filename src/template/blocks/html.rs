//! Which parts of a lesson's HTML are words, and which must stay as they are.

use std::ops::Range;

/// Each opening with its end. White space matters in them, or they hold no prose.
const RAW: [(&str, &str); 5] = [
    ("<pre", "</pre>"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<textarea", "</textarea>"),
    ("<!--", "-->"),
];
const WORDED_ATTRIBUTES: [&str; 6] = ["alt", "title", "aria-label", "label", "caption", "placeholder"];

/// Finds raw elements. One may run past its Markdown block, since a blank line doesn't end it for a browser.
pub(super) struct RawFinder {
    lower_case: String,
    /// An end that is known not to come isn't searched for again.
    missing: Vec<&'static str>,
    pub found: Vec<Range<usize>>,
}

impl RawFinder {
    pub fn new(text: &str) -> Self {
        Self { lower_case: text.to_ascii_lowercase(), missing: Vec::new(), found: Vec::new() }
    }

    /// Adds those that start in `html`.
    pub fn search(&mut self, html: Range<usize>) {
        for (at, _) in self.lower_case[html.clone()].match_indices('<') {
            let start = html.start + at;
            let rest = &self.lower_case[start..];
            let opens = |opening: &str| {
                let after = rest.strip_prefix(opening);
                after.is_some_and(|after| opening == "<!--" || after.starts_with([' ', '\t', '\n', '>']))
            };
            let Some((_, closing)) = RAW.into_iter().find(|(opening, _)| opens(opening)) else { continue };
            if self.found.last().is_some_and(|last| start < last.end) || self.missing.contains(&closing) {
                continue;
            }
            match rest.find(closing) {
                Some(length) => self.found.push(start..start + length + closing.len()),
                None => self.missing.push(closing),
            }
        }
    }
}

/// Whether a reader sees words in it, as in `<summary>Çözüm</summary>`.
pub(super) fn has_words(html: &str) -> bool {
    let mut after_tags = html.split('<').enumerate().map(|(index, part)| match part.split_once('>') {
        _ if index == 0 => part,
        Some((_, text)) => text,
        None => "",
    });
    after_tags.any(|text| text.contains(char::is_alphabetic))
}

/// Whether a block that starts so holds nothing to translate.
pub(super) fn is_hidden(html: &str) -> bool {
    ["<!", "<?", "<script", "<style", "<pre"].iter().any(|opening| html.trim_start().starts_with(opening))
}

/// The values, between their quotes, of the attributes that a reader sees or hears.
pub(super) fn worded_attributes(html: &str) -> Vec<Range<usize>> {
    let (mut values, mut from) = (Vec::new(), 0);
    while let Some(equals) = html[from..].find('=').map(|at| from + at) {
        let name = html[from..equals].trim_end().rsplit([' ', '\t', '\n', '{']).next().unwrap_or_default();
        let quoted = html[equals + 1..].trim_start();
        from = equals + 1;
        let Some(quote) = quoted.chars().next().filter(|c| ['"', '\''].contains(c)) else { continue };
        let Some((value, _)) = quoted[1..].split_once(quote) else { continue };
        let start = html.len() - quoted.len() + 1;
        from = start + value.len() + 1;
        if WORDED_ATTRIBUTES.iter().any(|known| known.eq_ignore_ascii_case(name)) && value.contains(char::is_alphabetic)
        {
            values.push(start..start + value.len());
        }
    }
    values
}
