//! Quotes in a tag that a word processor has curled.

/// What word processors and phones make of a straight quote.
const CURLY_QUOTES: [char; 11] = ['“', '”', '„', '«', '»', '‘', '’', '‚', '「', '」', '＂'];

/// The first tag that has a curly quote around an argument, as it is typed and as it should be.
pub(super) fn with_curly_quotes<'a>(tags: impl Iterator<Item = &'a str>) -> Option<(&'a str, String)> {
    let mut tags =
        tags.filter(|tag| tag.contains(CURLY_QUOTES) && !tag.trim_start_matches(['{', '~']).starts_with('!'));
    tags.find_map(|tag| Some((tag, straightened(tag))).filter(|(typed, mended)| typed != mended))
}

/// A curly quote that opens or closes an argument is made straight. One within an argument is a part of its text.
fn straightened(tag: &str) -> String {
    let mut mended = String::new();
    let mut rest = tag;
    while let Some((start, opening)) = rest.char_indices().find(|(_, c)| is_quote(*c)) {
        let inside = &rest[start + opening.len_utf8()..];
        let ends_argument = |after: &str| {
            let next = after.trim_start().split(is_quote).next().unwrap_or_default();
            next.starts_with(['}', '~', ')']) || next.trim_end().ends_with('=')
        };
        let mut quotes = inside.char_indices().filter(|(_, c)| is_quote(*c));
        let closing = match inside.find(opening) {
            Some(end) if opening.is_ascii() && !inside[..end].ends_with('=') => Some((end, opening)),
            _ => quotes.find(|(at, quote)| ends_argument(&inside[at + quote.len_utf8()..])),
        };
        let Some((end, closing)) = closing else { break };
        let quote = if opening.is_ascii() && closing.is_ascii() { [opening, closing] } else { ['"'; 2] };
        mended += &format!("{}{}{}{}", &rest[..start], quote[0], &inside[..end], quote[1]);
        rest = &inside[end + closing.len_utf8()..];
    }
    mended + rest
}

fn is_quote(c: char) -> bool {
    c == '"' || c == '\'' || CURLY_QUOTES.contains(&c)
}
