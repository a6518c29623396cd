//! Users' text, written so that it stays that text. There is one function for each kind of place.

use super::math;

/// For running text. A backslash goes only where a character could be taken for markup, so the source reads well too.
pub fn text(text: &str) -> String {
    with_backslashes(text, ["](", "][", "]:", "[^"].iter().any(|link| text.contains(link)))
}

/// For the text of a link, where any bracket matters.
pub fn link_text(text: &str) -> String {
    with_backslashes(text, true)
}

fn with_backslashes(text: &str, brackets: bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        match c {
            '[' if brackets && would_open_formula(after) => escaped += "&#91;",
            '[' | ']' if brackets => escaped.extend(['\\', c]),
            '\\' | '`' | '*' | '~' | '$' => escaped.extend(['\\', c]),
            '_' if !is_within_word(text, at) => escaped += "\\_",
            '<' if !after.starts_with(char::is_whitespace) => escaped += "\\<",
            '&' if continues_entity(after) => escaped += "\\&",
            // Other tools' attributes and tags, which no backslash stops: `{#id}`, `{: .note}`, `{% raw %}`.
            '{' if after.starts_with(['#', '.', ':', '%']) => escaped += "&#123;",
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// For running text in an export, with only the escapes that mdBook, MkDocs and Hugo all know.
pub fn portable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '_' if is_within_word(text, at) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '{' | '}' | '#' | '|' => escaped.extend(['\\', c]),
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '~' => escaped += "&#126;",
            '\n' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Keeps what [`portable`] gave from opening a block, where it starts a line.
pub fn portable_line_start(text: &str) -> String {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let markers = if digits.is_empty() { "-+=:>! \t" } else { ".)" };
    let Some(after) = rest.strip_prefix(|c| markers.contains(c)) else { return text.to_owned() };
    let is_number = !digits.is_empty() && !after.is_empty() && !after.starts_with(' ');
    if is_number { text.to_owned() } else { format!("{digits}{}{after}", with_references(&rest[..1], markers)) }
}

/// An underscore between two letters marks no emphasis.
fn is_within_word(text: &str, underscore: usize) -> bool {
    text[..underscore].ends_with(char::is_alphanumeric) && text[underscore + 1..].starts_with(char::is_alphanumeric)
}

/// Whether `\[` before this text would be read as TeX's.
fn would_open_formula(text: &str) -> bool {
    text.find(['[', ']']).is_some_and(|end| math::is_tex_in_brackets(&text[..end]))
}

/// Whether an `&` before this text would start a character reference.
fn continues_entity(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';')
}

/// What stands around a value on its line.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub opens_line: bool,
}

/// For a value within a sentence. With `brackets`, any bracket in it could be part of a link.
pub fn prose(text: &str, around: Around<'_>, brackets: bool) -> String {
    let Around { before, after, opens_line } = around;
    let may_link = brackets
        || (opens_line && text.starts_with('['))
        || after.starts_with(['(', '['])
        || before.ends_with(['[', ']']);
    let mut escaped = if may_link { link_text(text) } else { self::text(text) };
    let ends_line = after.is_empty() || after.starts_with('\n');
    // The `#` would close a heading, and the `!` would make a picture of a link.
    if (ends_line && escaped.ends_with('#') && escaped.trim_end_matches('#').ends_with(' '))
        || (escaped.ends_with('!') && after.starts_with('['))
    {
        escaped.insert(escaped.len() - 1, '\\');
    }
    if opens_line {
        escaped = line_start(&escaped);
    }
    // Spaces at its edges would indent a line, break one, or undo the emphasis around it.
    if escaped.starts_with(' ') && (opens_line || before.ends_with(['*', '_'])) {
        escaped.replace_range(..1, "&#32;");
    }
    if escaped.ends_with(' ') && (ends_line || after.starts_with(['*', '_'])) {
        escaped.replace_range(escaped.len() - 1.., "&#32;");
    }
    escaped
}

/// Keeps it from opening a list, heading, quote, rule, table or callout, or from underlining the line above.
fn line_start(text: &str) -> String {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let markers: &[char] = if digits.is_empty() { &['#', '-', '+', '=', ':', '|', '!', '?'] } else { &['.', ')'] };
    let beyond = rest.trim_start_matches(markers);
    let is_marker = beyond.len() < rest.len() && (beyond.is_empty() || beyond.starts_with(' '));
    if is_marker || text.starts_with('>') || text.starts_with(":::") || text.starts_with("///") {
        format!("{digits}\\{rest}")
    } else {
        text.to_owned()
    }
}

/// For a code span, in which nothing can be escaped.
pub fn one_line(text: &str) -> String {
    text.replace(['\n', '\r'], " ")
}

/// Its further lines start with `margin`, and so stay in their code block.
pub fn code_lines(text: &str, margin: &str) -> String {
    let mut lines = text.split('\n');
    let mut written = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        written.push('\n');
        written += if line.is_empty() { margin.trim_end() } else { margin };
        written += line;
    }
    written
}

/// A code block whose fence is longer than any run of backticks inside it.
pub fn code_block(language: &str, code: &str) -> String {
    let fence = "`".repeat(longest_backticks(code).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end_matches('\n'))
}

pub fn code_span(code: &str) -> String {
    let fence = "`".repeat(longest_backticks(code) + 1);
    // Markdown drops one space on each side.
    let is_padded = code.starts_with('`') || code.ends_with('`') || (code.starts_with(' ') && code.ends_with(' '));
    let padding = if is_padded && !code.trim().is_empty() { " " } else { "" };
    format!("{fence}{padding}{code}{padding}{fence}")
}

fn longest_backticks(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// For Markdown in a table's cell: escapes each pipe that isn't escaped yet.
pub fn cell(markdown: &str) -> String {
    markdown.replace("\\|", "|").replace('|', "\\|")
}

/// A file's relative path as a link's destination.
pub fn path(path: &str) -> String {
    let needs_code = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"/-._".contains(c);
    path.chars().map(|c| if needs_code(c) { percent_encoded(c) } else { c.to_string() }).collect()
}

/// A whole address keeps its meaning: only what would end the destination, or isn't allowed in one, is encoded.
pub fn destination(address: &str) -> String {
    let mut encoded = String::new();
    for (at, c) in address.char_indices() {
        let after = &address[at + c.len_utf8()..];
        let is_stray_percent = c == '%' && after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() < 2;
        if is_stray_percent || c.is_control() || c.is_whitespace() || "()<>[]\"\\`|".contains(c) {
            encoded += &percent_encoded(c);
        } else if c == '&' && continues_entity(after) {
            encoded += "&amp;";
        } else {
            encoded.push(c);
        }
    }
    encoded
}

fn percent_encoded(c: char) -> String {
    c.encode_utf8(&mut [0; 4]).bytes().map(percent_encoding::percent_encode_byte).collect()
}

/// For a link's title, in any of its quotes.
pub fn title(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        if "\\\"'()&".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// For a page's text, and for an attribute's value in double quotes.
pub fn html(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            _ => escaped.push(c),
        }
    }
    escaped
}

/// For HTML within Markdown, where a blank line would end the block and an attribute may have any quotes or none.
pub fn html_in_markdown(text: &str, is_unquoted_attribute: bool) -> String {
    with_references(&html(text), if is_unquoted_attribute { "'\n\r \t=`" } else { "'\n\r" })
}

/// With a reference such as `&#42;` for each of these characters. Every reader of Markdown or HTML knows those.
pub fn with_references(text: &str, characters: &str) -> String {
    text.chars().map(|c| if characters.contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }).collect()
}

/// For a string of JavaScript, in any of its quotes.
pub fn script(text: &str) -> String {
    let needs_code = |c: char| c.is_control() || "\\\"'`<$".contains(c);
    text.chars().map(|c| if needs_code(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

/// Takes out the backslash before each punctuation mark.
pub(super) fn undo(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    let mut characters = markdown.chars().peekable();
    while let Some(c) = characters.next() {
        text.push(characters.next_if(|next| c == '\\' && next.is_ascii_punctuation()).unwrap_or(c));
    }
    text
}
