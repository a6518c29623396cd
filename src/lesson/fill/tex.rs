//! A number or a text inside TeX math.

/// TeX takes `%` for a comment, sets a space after a comma, drops spaces and slants letters.
pub fn number(shown: &str, before: &str) -> String {
    if let Some(command) = text_command(before) {
        return within(command, shown);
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
    tex + &as_text(unit)
}

/// What TeX can set as math, such as `n` or `a+b`, is left as it is.
pub fn text(text: &str, before: &str) -> String {
    match text_command(before) {
        Some(command) => within(command, text),
        None if text.chars().all(|c| c.is_ascii_graphic() && symbol(c).is_none()) => text.to_owned(),
        None => as_text(text),
    }
}

/// Whether only the next character or group would count here, as in `x^` or `\sqrt`.
pub fn takes_argument(before: &str) -> bool {
    before.ends_with(['^', '_']) || ends_with_command(before)
}

pub fn ends_with_command(before: &str) -> bool {
    let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    stem.len() < before.len() && stem.ends_with('\\')
}

/// The command, such as `text`, whose argument is open at the end of `before`.
fn text_command(before: &str) -> Option<&str> {
    let brace = before.rfind(['{', '}', '$']).filter(|at| before[*at..].starts_with('{'))?;
    let command = before[..brace].rsplit('\\').next()?;
    ["text", "textrm", "textbf", "textit", "textsf", "texttt", "mbox"].contains(&command).then_some(command)
}

fn as_text(text: &str) -> String {
    format!("\\text{{{}}}", within("text", text)).replace("\\text{}", "")
}

/// Not every renderer reads escapes inside `\text{…}`, so the command is closed around each one.
fn within(command: &str, text: &str) -> String {
    let mut tex = String::new();
    for c in text.chars() {
        match symbol(c) {
            Some(symbol) => tex.extend(["}", symbol, "\\", command, "{"]),
            None if c.is_control() => tex.push(' '),
            None => tex.push(c),
        }
    }
    tex
}

/// How math shows a character that means something to TeX.
fn symbol(c: char) -> Option<&'static str> {
    Some(match c {
        '%' => "\\%",
        '#' => "\\#",
        '&' => "\\&",
        '_' => "\\_",
        '$' => "\\$",
        '{' => "\\{",
        '}' => "\\}",
        '\\' => "{\\backslash}",
        '^' => "\\hat{}",
        '~' => "{\\sim}",
        _ => return None,
    })
}
