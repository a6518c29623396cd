//! The numbers that a reader of a lesson sees, with their places and the words around them.

use std::ops::Range;
use std::rc::Rc;

use super::markdown::{self, Passage, Role};
use super::phrase::{Phrase, fold, is_telling};
use super::printout;
use crate::expr::printed::Notation;
use crate::locale::{Locale, TypedNumber};
use crate::maps::HashMap;
use crate::template::tag_ranges;

/// Letters that make no name of the digits before them, as in `13th` and `20k`, each with its power of ten.
const ENDINGS: [(&str, u8); 7] = [("st", 0), ("nd", 0), ("rd", 0), ("th", 0), ("k", 3), ("K", 3), ("M", 6)];

/// Words that number a part of a text, as in "Table 3", without their accents. A large number after one is a count.
const PARTS: &str = "module modul chapter section table figure fig lesson exercise listing version \
    kapitel abschnitt tabelle abbildung lektion aufgabe bolum tablo sekil alistirma";
const MOST_PARTS: f64 = 30.0;

/// The kind of text that a number stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TypedIn {
    Prose,
    FrontMatter,
    /// Of a table's body.
    Cell {
        is_first: bool,
    },
    InlineCode,
    /// A code block of what a program printed.
    Output,
    SourceCode,
}

impl TypedIn {
    pub fn is_code(self) -> bool {
        matches!(self, Self::InlineCode | Self::Output | Self::SourceCode)
    }

    /// Whether the numbers of a sentence here are those of a table's row.
    pub fn is_row(self) -> bool {
        matches!(self, Self::Cell { .. } | Self::Output)
    }
}

/// One typed number.
pub struct Mention {
    pub number: TypedNumber,
    /// As a reader sees it.
    pub text: String,
    /// Its bytes in the file.
    pub range: Range<usize>,
    pub place: TypedIn,
    /// Whether it is typed as `13th` or `20k`.
    pub has_ending: bool,
    /// Whether it numbers a chapter, a table or the like.
    pub numbers_a_part: bool,
    /// Its index in [`Prose::tokens`].
    pub token: usize,
    /// The heading of its table's column.
    pub column: Option<Rc<Phrase>>,
    /// The heading of its section.
    pub section: Rc<Phrase>,
}

/// A word or a number. Each of the three counts runs through the whole lesson.
pub struct Token {
    pub kind: TokenKind,
    /// A paragraph, a table's row, or a line of code.
    pub block: usize,
    pub sentence: usize,
    pub clause: usize,
}

pub enum TokenKind {
    /// Folded.
    Word(String),
    /// With its index in [`Prose::mentions`].
    Number(usize),
}

#[derive(Default)]
pub struct Prose {
    pub mentions: Vec<Mention>,
    pub tokens: Vec<Token>,
    /// For the block of each table row, the folded texts of its cells that have no number.
    pub row_names: HashMap<usize, Vec<String>>,
}

impl Prose {
    /// Numbers and words within `hidden`, which is in order, are left out.
    pub fn read(markdown: &str, locale: &Locale, hidden: &[Range<usize>]) -> Self {
        Self::of_passages(&markdown::passages(markdown), locale, hidden)
    }

    pub(super) fn of_passages<'a>(
        passages: impl IntoIterator<Item = &'a Passage>,
        locale: &Locale,
        hidden: &[Range<usize>],
    ) -> Self {
        let mut reader = Reader {
            locale,
            code_locale: Locale::new("en").unwrap_or_else(|_| locale.clone()),
            hidden,
            prose: Self::default(),
            section: Rc::default(),
            columns: Vec::new(),
            block: 0,
            sentence: 0,
            clause: 0,
        };
        for passage in passages {
            reader.read(passage);
        }
        reader.prose
    }

    /// What stands inside a Handlebars tag is no part of the text.
    pub fn of_template(template: &str, locale: &Locale) -> Self {
        Self::read(template, locale, &tag_ranges(template))
    }

    pub fn numbers(&self) -> impl Iterator<Item = &TypedNumber> {
        self.mentions.iter().map(|mention| &mention.number)
    }

    /// The word right after a number, which often says what it counts.
    pub fn unit_of(&self, mention: &Mention) -> Option<&str> {
        let next = self.tokens.get(mention.token + 1)?;
        match &next.kind {
            TokenKind::Word(word) if next.clause == self.tokens[mention.token].clause => Some(word),
            _ => None,
        }
    }
}

struct Reader<'a> {
    locale: &'a Locale,
    /// Source code has a decimal point in every language.
    code_locale: Locale,
    hidden: &'a [Range<usize>],
    prose: Prose,
    section: Rc<Phrase>,
    /// The headings of the table being read.
    columns: Vec<Rc<Phrase>>,
    block: usize,
    sentence: usize,
    clause: usize,
}

impl Reader<'_> {
    fn read(&mut self, passage: &Passage) {
        match passage.role {
            Role::Cell(1..) => self.clause += 1,
            _ => self.start_block(),
        }
        if let Role::ColumnHeading(column) = passage.role {
            self.columns.truncate(column);
            self.columns.push(Rc::new(Phrase::new(&passage.text)));
        }
        if passage.role == Role::Heading {
            self.section = Rc::new(Phrase::new(&passage.text));
        }

        let numbers = self.numbers_in(passage);
        if numbers.is_empty() {
            match passage.role {
                Role::Cell(_) => self.prose.row_names.entry(self.block).or_default().push(fold(passage.text.trim())),
                _ => return,
            }
        }
        let printed = match passage.role {
            Role::Output => printout::read(&passage.text, Notation::default()),
            _ => Vec::new(),
        };
        let mut from = 0;
        for number in numbers {
            self.add_words(passage, from..number.range.start);
            from = number.range.end;
            let column = match passage.role {
                Role::Cell(column) => self.columns.get(column).cloned(),
                _ => {
                    let same = printed.get(printed.partition_point(|other| other.range.end <= number.range.start));
                    same.filter(|same| same.range.start < from).map(|same| Rc::new(Phrase::new(&same.column)))
                }
            };
            self.add_number(passage, number, column);
        }
        self.add_words(passage, from..passage.text.len());
    }

    fn start_block(&mut self) {
        self.block += 1;
        self.sentence += 1;
        self.clause += 1;
    }

    fn is_hidden(&self, passage: &Passage, range: &Range<usize>) -> bool {
        let range = passage.in_file(range);
        let next = self.hidden.get(self.hidden.partition_point(|hidden| hidden.end <= range.start));
        next.is_some_and(|hidden| hidden.start < range.end)
    }

    /// In order, in digits and in words.
    fn numbers_in(&self, passage: &Passage) -> Vec<TypedNumber> {
        let text = searched_text(passage);
        let is_code = |number: &TypedNumber| place(passage, number).is_code();
        let mut numbers = match passage.role {
            Role::SourceCode => self.code_locale.numbers_in(&text),
            Role::Output => self.numbers_in_output(&text),
            _ => self.locale.numbers_in(&text),
        };
        if !matches!(passage.role, Role::SourceCode | Role::Output) {
            numbers.extend(self.locale.numbers_in_words(&text).into_iter().filter(|number| !is_code(number)));
            numbers.sort_by_key(|number| number.range.start);
        }
        numbers.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        numbers.retain(|number| !self.is_hidden(passage, &number.range));
        numbers
    }

    /// A program may print `1.500` in the lesson's way or in its own language's. Another number usually tells which.
    fn numbers_in_output(&self, text: &str) -> Vec<TypedNumber> {
        let in_code = self.code_locale.numbers_in(text);
        let has_sure_point = |number: &TypedNumber| {
            let typed = &text[number.range.clone()];
            let has_point = typed.rfind(['.', ',']).is_some_and(|last| typed[last..].starts_with('.'));
            has_point && number.decimals > 0 && (number.decimals != 3 || number.value().abs() < 1.0)
        };
        if in_code.iter().any(has_sure_point) { in_code } else { self.locale.numbers_in(text) }
    }

    fn add_number(&mut self, passage: &Passage, mut number: TypedNumber, column: Option<Rc<Phrase>>) {
        let ending = ending(&passage.text[number.range.end..]).filter(|_| !number.in_words);
        if let Some((letter, scale @ 1..)) = ending {
            number.scale = scale;
            number.range.end += letter.len();
        }
        let word_before = passage.text[..number.range.start].split_whitespace().next_back().map(fold);
        let follows_part = word_before.is_some_and(|word| PARTS.split(' ').any(|part| part == word));
        // As in the heading "9.3 Results", but not "93 results".
        let opens_heading = passage.role == Role::Heading
            && passage.text[..number.range.start].trim().is_empty()
            && passage.text[number.range.end..].trim_start_matches(['.', ')', ' ']).starts_with(char::is_uppercase)
            && passage.text.contains(['.', ')']);
        let may_be_part = !number.in_words && !number.percent && number.value() <= MOST_PARTS;
        self.add_token(TokenKind::Number(self.prose.mentions.len()));
        self.prose.mentions.push(Mention {
            text: passage.text[number.range.clone()].replace('\n', " "),
            range: passage.in_file(&number.range),
            place: place(passage, &number),
            token: self.prose.tokens.len() - 1,
            section: Rc::clone(&self.section),
            numbers_a_part: (follows_part || opens_heading) && may_be_part,
            has_ending: ending.is_some(),
            column,
            number,
        });
    }

    fn add_token(&mut self, kind: TokenKind) {
        self.prose.tokens.push(Token { kind, block: self.block, sentence: self.sentence, clause: self.clause });
    }

    /// Reads the text between two numbers.
    fn add_words(&mut self, passage: &Passage, range: Range<usize>) {
        let text = &passage.text;
        let is_in_word = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
        let mut at = range.start;
        while let Some(letter) = text[at..range.end].chars().next() {
            if !is_in_word(letter) {
                at += letter.len_utf8();
                self.follow_punctuation(passage.role, letter, &text[at..]);
                continue;
            }
            let word = at..text[at..range.end].find(|c| !is_in_word(c)).map_or(range.end, |length| at + length);
            at = word.end;
            let before = &text[..word.start];
            let is_suffix = before.strip_suffix(['\'', '’']).is_some_and(|stem| stem.ends_with(is_in_word))
                || (word.start == range.start && before.ends_with(char::is_alphabetic));
            let folded = fold(&text[word.clone()]);
            if !is_suffix && is_telling(&folded) && !self.is_hidden(passage, &word) {
                self.add_token(TokenKind::Word(folded));
            }
        }
    }

    fn follow_punctuation(&mut self, role: Role, mark: char, after: &str) {
        // The point of `20. yazma` and of `e.g. this` ends nothing.
        let next = after.trim_start();
        let starts_sentence = next.len() < after.len() && !next.starts_with(char::is_lowercase);
        let ends_sentence = mark == ';' || mark == '。' || (".!?".contains(mark) && starts_sentence);
        match role {
            Role::Output | Role::SourceCode if mark == '\n' => self.start_block(),
            Role::Paragraph | Role::FrontMatter if ends_sentence => {
                self.sentence += 1;
                self.clause += 1;
            }
            _ if ends_sentence || ",—，、".contains(mark) => self.clause += 1,
            _ => {}
        }
    }
}

fn place(passage: &Passage, number: &TypedNumber) -> TypedIn {
    let code = passage.code.get(passage.code.partition_point(|code| code.end <= number.range.start));
    match passage.role {
        Role::Output => TypedIn::Output,
        Role::SourceCode => TypedIn::SourceCode,
        Role::FrontMatter => TypedIn::FrontMatter,
        _ if code.is_some_and(|code| code.start <= number.range.start) => TypedIn::InlineCode,
        Role::Cell(column) => TypedIn::Cell { is_first: column == 0 },
        _ => TypedIn::Prose,
    }
}

/// The passage's text, with blanks in place of whatever would hide a quantity or be taken for one.
fn searched_text(passage: &Passage) -> String {
    let mut text = String::with_capacity(passage.text.len());
    for word in passage.text.split_inclusive(char::is_whitespace) {
        let is_first = text.is_empty();
        let blanked = match word.find("://").or_else(|| word.find("www.")) {
            Some(address) => address..word.len(),
            None if is_first && passage.role == Role::Heading && is_section_number(word) => 0..word.len(),
            None => ending_in(word).unwrap_or(0..0),
        };
        text += &word[..blanked.start];
        text += &" ".repeat(blanked.len());
        text += &word[blanked.end..];
    }
    text
}

/// The `2.` or `2.1.` that opens a heading is a list marker in all but syntax.
fn is_section_number(word: &str) -> bool {
    let digits = word.trim_end().strip_suffix(['.', ')']);
    digits.is_some_and(|digits| digits.chars().all(|c| c.is_ascii_digit() || c == '.'))
}

/// The ending that the text after some digits starts with.
fn ending(after: &str) -> Option<(&'static str, u8)> {
    let is_whole =
        |letters: &str| after.strip_prefix(letters).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    ENDINGS.into_iter().find(|(letters, _)| is_whole(letters))
}

fn ending_in(word: &str) -> Option<Range<usize>> {
    let start = word.rfind(|c: char| c.is_ascii_digit())? + 1;
    ending(&word[start..]).map(|(letters, _)| start..start + letters.len())
}
