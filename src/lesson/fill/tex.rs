//! A number or a text inside TeX math.

/// TeX takes `%` for a comment, sets a space after a comma, drops spaces and slants letters.
pub fn number(shown: &str, before: &str) -> String {
    if is_in_text(before) {
        return specials(shown);
    }
    let unit_start = shown.find(char::is_alphabetic).unwrap_or(shown.len());
    let (digits, unit) = shown.split_at(unit_start);
    let mut tex = String::new();
    for c in digits.chars() {
        match c {
            '%' => tex += "\\%",
            ',' => tex += "{,}",
            '\u{2212}' => tex.push('-'),
            '\'' | '’' => tex += "\\text{’}",
            // The marks that set a number's direction.
            '\u{200e}' | '\u{200f}' | '\u{61c}' => {}
            _ if c.is_whitespace() => tex += "\\,",
            _ => tex.push(c),
        }
    }
    if unit.is_empty() { tex } else { format!("{tex}\\text{{{}}}", specials(unit)) }
}

/// What TeX can set as math, such as `n` or `a+b`, is left as it is.
pub fn text(text: &str, before: &str) -> String {
    let escaped = specials(text);
    let is_math = escaped == text && text.chars().all(|c| c.is_ascii_graphic());
    if is_math || is_in_text(before) { escaped } else { format!("\\text{{{escaped}}}") }
}

/// Whether only the next character or group would count here, as in `x^` or `\sqrt`.
pub fn takes_argument(before: &str) -> bool {
    before.ends_with(['^', '_']) || ends_with_command(before)
}

pub fn ends_with_command(before: &str) -> bool {
    let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    stem.len() < before.len() && stem.ends_with('\\')
}

fn is_in_text(before: &str) -> bool {
    let Some(brace) = before.rfind(['{', '}', '$']).filter(|at| before[*at..].starts_with('{')) else { return false };
    let command = before[..brace].rsplit('\\').next().unwrap_or_default();
    ["text", "textrm", "textbf", "textit", "textsf", "texttt", "mbox"].contains(&command)
}

fn specials(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '%' | '#' | '&' | '_' | '$' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
