//! Measures and wraps text without a font, since the reader's is not known.

use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub bold: bool,
}

pub(super) const TITLE: Font = Font { size: 16.0, bold: true };
pub(super) const LABEL: Font = Font { size: 14.0, bold: false };
pub(super) const SMALL: Font = Font { size: 13.0, bold: false };

/// Text broken into lines.
pub(super) struct Block {
    pub lines: Vec<String>,
    pub font: Font,
    /// A word had to be cut.
    pub cut: bool,
}

impl Block {
    pub fn width(&self) -> f64 {
        self.lines.iter().map(|line| self.font.width(line)).fold(0.0, f64::max)
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * self.font.line_height()
    }
}

impl Font {
    pub fn line_height(self) -> f64 {
        (self.size * 1.35).ceil()
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(advance).sum::<f64>() * self.size * if self.bold { 1.14 } else { 1.0 }
    }

    pub fn line(self, text: &str) -> Block {
        self.fill(text, f64::INFINITY)
    }

    /// As few lines as fit, made even so that no word is left alone on the last.
    pub fn wrap(self, text: &str, width: f64) -> Block {
        let full = self.fill(text, width);
        let lines = full.lines.len();
        let narrower = (11..20).filter(|_| lines > 1).map(|twentieths| width * f64::from(twentieths) / 20.0);
        let mut evener = narrower.map(|width| self.fill(text, width));
        evener.find(|block| block.lines.len() == lines && block.cut == full.cut).unwrap_or(full)
    }

    /// Breaks where Unicode allows it, and inside a word only if that word is wider than a line.
    fn fill(self, text: &str, width: f64) -> Block {
        let text = printable(text);
        let mut block = Block { lines: Vec::new(), font: self, cut: false };
        let (mut start, mut used) = (0, f64::INFINITY);
        for (end, _) in unicode_linebreak::linebreaks(&text) {
            let word = &text[start..end];
            let too_wide = self.width(word.trim_end()) > width;
            block.cut |= too_wide;
            for piece in word.split_inclusive(|_| too_wide) {
                let needed = self.width(piece.trim_end());
                match block.lines.last_mut() {
                    Some(line) if needed == 0.0 || used + needed <= width => line.push_str(piece),
                    _ => {
                        block.lines.push(piece.to_owned());
                        used = 0.0;
                    }
                }
                used += self.width(piece);
            }
            start = end;
        }
        block.lines.iter_mut().for_each(|line| line.truncate(line.trim_end().len()));
        block
    }
}

/// One line, without the characters that XML forbids.
pub(super) fn printable(text: &str) -> String {
    let words = text.split(|c: char| c.is_ascii_whitespace() || c == '\u{2028}' || c == '\u{2029}');
    let words = words.map(|word| word.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', ""));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// In ems, about that of DejaVu Sans, the widest of the usual sans-serif fonts.
fn advance(c: char) -> f64 {
    match c {
        ' ' | '\u{a0}' | '\u{202f}' | 'i' | 'ı' | 'j' | 'l' | 'I' | 'İ' | '.' | ',' | ':' | ';' | '\'' | '|' => 0.34,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' | '!' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | 'æ' | 'œ' | 'ж' | 'ш' | 'щ' | 'ю' | 'ы' | 'ф' | '—' | '…' => {
            1.02
        }
        'Æ' | 'Œ' | 'Ж' | 'Ш' | 'Щ' | 'Ю' | 'Ы' | 'Ф' | 'М' => 1.1,
        '\u{61c}' => 0.0,
        _ if c.width() == Some(2) => 1.2,
        // A mark on a Latin letter takes no room, but a vowel sign in an Indian script may.
        _ if c.width() == Some(0) && !('\u{900}'..'\u{e00}').contains(&c) => 0.0,
        _ if c.is_uppercase() => 0.8,
        _ if c.is_ascii_alphanumeric() || ('ß'..='ž').contains(&c) => 0.64,
        // Greek, Cyrillic, Armenian, Hebrew and Arabic.
        '\u{370}'..'\u{700}' => 0.72,
        _ => 0.9,
    }
}
