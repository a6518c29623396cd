//! A calculation's terms in the page's language.

use super::{Line, Piece};
use crate::expr::{Grid, Number, Reading, Term, Value};
use crate::lesson::Phrase;
use crate::locale::{Format, Locale};
use crate::publish::site::words::{self, Words};
use crate::publish::unshown::Discretion;

/// Stands for what has no value, or may not be shown.
pub(super) const WITHHELD: &str = "…";
/// As many as a number typed in a formula can have.
const CONSTANT_DIGITS: u8 = 15;

pub(super) enum Operand<'a> {
    Read(&'a Reading),
    Rows(&'a Grid),
}

pub(super) struct Writer<'a> {
    pub locale: &'a Locale,
    pub words: &'a Words,
    pub discretion: &'a Discretion<'a>,
}

impl Writer<'_> {
    pub fn line(&self, terms: &[Term], operand: &mut dyn FnMut(Operand<'_>) -> Piece) -> Line {
        let mut line = Line::new();
        for term in terms {
            match term {
                Term::Sign(sign) => push_text(&mut line, sign),
                Term::Constant(value) => push_text(&mut line, &self.constant(value)),
                Term::Share(share) => push_text(&mut line, &self.number(*share, true)),
                Term::Unknown => push_text(&mut line, WITHHELD),
                Term::Read(reading) => push(&mut line, operand(Operand::Read(reading))),
                Term::Rows(grid) => push(&mut line, operand(Operand::Rows(grid))),
                Term::Worded(name, arguments) => {
                    let arguments: Vec<Line> = arguments.iter().map(|terms| self.line(terms, operand)).collect();
                    self.worded(name, arguments).into_iter().for_each(|piece| push(&mut line, piece));
                }
            }
        }
        line
    }

    fn number(&self, number: Number, percent: bool) -> String {
        self.locale.number(number, Format { digits: Some(CONSTANT_DIGITS), percent, ..Format::default() })
    }

    fn constant(&self, value: &Value) -> String {
        match value {
            Value::Number(number) => self.number(*number, false),
            Value::Bool(flag) => self.words.get(if *flag { words::TRUE } else { words::FALSE }).to_owned(),
            Value::Text(text) => format!("“{}”", self.discretion.quoted(text)),
            _ => format!("[{}]", value.choices().iter().map(|item| self.constant(item)).collect::<Vec<_>>().join("; ")),
        }
    }

    /// In its phrase, whose `{1}`, `{2}` and `{3}` stand for the arguments. With no phrase, as `name(a; b)`.
    fn worded(&self, name: &str, mut arguments: Vec<Line>) -> Line {
        let separated = |arguments: &[Line]| arguments.join(&Piece::Text("; ".to_owned()));
        if LIST_FUNCTIONS.iter().any(|(own, _)| *own == name) {
            arguments = vec![separated(&arguments)];
        }
        let phrase = LIST_FUNCTIONS.iter().chain(&OTHER_FORMS).find(|(own, _)| *own == name);
        let places = |pattern: &str| ["{1}", "{2}", "{3}"].map(|place| pattern.matches(place).count());
        let wanted = [1, 2, 3].map(|place| usize::from(place <= arguments.len()));
        // A translation that lost a place would lose a number.
        let mut patterns = phrase.into_iter().flat_map(|(_, phrase)| [self.words.get(*phrase), phrase.english]);
        let Some(pattern) = patterns.find(|pattern| places(pattern) == wanted) else {
            let (opening, closing) = (Piece::Text(format!("{name}(")), Piece::Text(")".to_owned()));
            return [vec![opening], separated(&arguments), vec![closing]].concat();
        };
        let mut line = vec![Piece::Text(String::new())];
        let mut rest = pattern;
        while let Some(letter) = rest.chars().next() {
            match ["{1}", "{2}", "{3}"].iter().position(|place| rest.starts_with(place)) {
                Some(argument) => {
                    line.append(&mut arguments[argument]);
                    rest = &rest["{1}".len()..];
                }
                None => {
                    push_text(&mut line, &rest[..letter.len_utf8()]);
                    rest = &rest[letter.len_utf8()..];
                }
            }
        }
        line
    }
}

/// They take a list, or its items one by one.
const LIST_FUNCTIONS: [(&str, Phrase); 9] = [
    ("min", words::MIN),
    ("max", words::MAX),
    ("sum", words::SUM),
    ("mean", words::MEAN),
    ("median", words::MEDIAN),
    ("stdev", words::STDEV),
    ("len", words::LEN),
    ("increasing", words::INCREASING),
    ("decreasing", words::DECREASING),
];

const OTHER_FORMS: [(&str, Phrase); 13] = [
    ("and", words::AND),
    ("or", words::OR),
    ("not", words::NOT),
    ("in", words::IN),
    ("not in", words::NOT_IN),
    ("because", words::BECAUSE),
    ("about", words::ABOUT),
    ("apart", words::APART),
    ("round", words::ROUND),
    ("floor", words::FLOOR),
    ("ceil", words::CEIL),
    ("abs", words::ABS),
    ("percentile", words::PERCENTILE),
];

fn push(line: &mut Line, piece: Piece) {
    match piece {
        Piece::Text(text) => push_text(line, &text),
        Piece::Step(_) => line.push(piece),
    }
}

fn push_text(line: &mut Line, text: &str) {
    match line.last_mut() {
        Some(Piece::Text(last)) => *last += text,
        _ if text.is_empty() => {}
        _ => line.push(Piece::Text(text.to_owned())),
    }
}
