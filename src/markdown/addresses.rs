//! Web and e-mail addresses that stand bare in a sentence, which GitHub makes links of.

const OPENINGS: [&str; 3] = ["https://", "http://", "www."];

/// The length of the address that `text` starts with, and what it lacks to be a link's destination.
pub(super) fn bare_address(before: &str, text: &str) -> Option<(usize, &'static str)> {
    // Chinese and Japanese put no space before an address.
    if before.ends_with(|c: char| c.is_ascii_alphanumeric() || "./@+-".contains(c)) {
        return None;
    }
    let opens = |opening: &&str| text.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening));
    match OPENINGS.into_iter().find(opens) {
        Some(opening) if text[opening.len()..].starts_with(char::is_alphanumeric) => {
            Some((web_address(text).len(), if opening == "www." { "http://" } else { "" }))
        }
        Some(_) => None,
        None => Some((mail_address_length(text)?, "mailto:")),
    }
}

fn web_address(text: &str) -> &str {
    let is_outside = |c: char| c.is_whitespace() || "<`|".contains(c) || !(c.is_ascii() || c.is_alphanumeric());
    let ends =
        |(at, c): &(usize, char)| is_outside(*c) || ["[^", "{%"].iter().any(|next| text[*at..].starts_with(next));
    let mut address = &text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)];
    let unopened = |opening: char, closing: char| {
        address.matches(closing).count().saturating_sub(address.matches(opening).count())
    };
    let (mut parentheses, mut brackets) = (unopened('(', ')'), unopened('[', ']'));
    // What ends the sentence, or closes something that opened before the address, is no part of it.
    while let Some(last) = address.chars().next_back() {
        match last {
            '?' | '!' | '.' | ',' | ':' | ';' | '*' | '_' | '~' | '\'' | '"' | '\\' | '>' => {}
            ')' if parentheses > 0 => parentheses -= 1,
            ']' if brackets > 0 => brackets -= 1,
            _ => break,
        }
        address = &address[..address.len() - 1];
    }
    address
}

fn mail_address_length(text: &str) -> Option<usize> {
    const LONGEST_NAME: usize = 64;
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b".-_+".contains(byte);
    let name = text.bytes().take(LONGEST_NAME).take_while(is_part).count();
    let after = text[name..].strip_prefix('@').filter(|_| name > 0)?;
    let host = after[..after.bytes().take_while(is_part).count()].trim_end_matches(['.', '_']);
    // The `1.2.3` of `package@1.2.3` is no host.
    let (_, ending) = host.rsplit_once('.')?;
    ending.bytes().all(|byte| byte.is_ascii_alphabetic()).then_some(name + 1 + host.len())
}
