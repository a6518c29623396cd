//! A text as the editor shows it: words, and a chip for each tag, with the number that it prints and its label.

use serde::Serialize;
use serde_json::{Value, json};

use crate::diagnostic::Span;
use crate::expr::Number;
use crate::lesson::Unit;
use crate::locale::{Format, Locale};
use crate::maps::{HashMap, IndexMap};
use crate::template::{Argument, Call, Fragment, Node, inside_of_tag, tag_ranges, walk};
use crate::translation::{Language, Today};

/// What the tags of one text stand for.
#[derive(Default)]
pub struct Chips {
    by_call: HashMap<String, Meaning>,
    /// By the name that a tag prints, in digits and with its unit.
    by_name: IndexMap<String, Meaning>,
    /// Each claim's formula, by its name.
    claims: HashMap<String, String>,
}

#[derive(Clone, Default, Serialize)]
struct Meaning {
    shown: String,
    label: String,
    /// Its row, or a claim's formula.
    detail: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Piece {
    Text { text: String },
    Chip(Box<Chip>),
}

#[derive(Serialize)]
pub struct Chip {
    /// As it is typed.
    tag: String,
    kind: Kind,
    /// Chips with one key can stand in for each other. One that a translation may leave out has none.
    key: Option<String>,
    #[serde(flatten)]
    meaning: Meaning,
    forms: Option<Forms>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Value,
    Open,
    Else,
    Close,
    Comment,
    Other,
}

/// A `plural`, an `ordinal` or a `count`.
#[derive(Serialize)]
struct Forms {
    helper: String,
    argument: String,
    /// By category.
    words: IndexMap<String, String>,
}

impl Chips {
    pub fn new(unit: &Unit<'_>, today: Option<&Today<'_>>, language: &Language) -> Self {
        let mut chips = Self::default();
        let Some((prose, today)) = unit.prose.zip(today) else { return chips };
        walk(&prose.nodes, &mut |node| {
            if let Node::Inline { call, span, .. } = node {
                chips.add(call, span, today, &language.locale);
            }
        });
        let guards = today.rendered().document.guards.iter();
        chips.claims = guards.map(|guard| (guard.claim.clone(), guard.formula.clone())).collect();
        chips
    }

    fn add(&mut self, call: &Call, span: &Span, today: &Today<'_>, locale: &Locale) {
        let rendered = today.rendered();
        let Some(shown) = rendered.shown_at(span) else { return };
        let row: Vec<String> = shown.row.iter().map(ToString::to_string).collect();
        let label = shown.quantity.as_ref().map(|quantity| quantity.label.as_ref().unwrap_or(&quantity.name).clone());
        let mut meaning =
            Meaning { shown: shown.text.clone(), label: label.unwrap_or_default(), detail: row.join(", ") };
        self.by_call.entry(call.to_string()).or_insert_with(|| meaning.clone());

        let Some(name) = call.printed() else { return };
        let mut values = rendered.document.values.iter();
        let value = values.find(|value| value.span.file_and_offset() == span.file_and_offset());
        if let Some(value) = value.filter(|_| name != call.to_string())
            && let Ok(number) = value.value.number()
        {
            meaning.shown = locale.number(number, Format { bare: false, ..value.format });
        }
        self.by_name.entry(name).or_insert(meaning);
    }

    pub fn pieces(&self, text: &str) -> Vec<Piece> {
        let (mut pieces, mut from) = (Vec::new(), 0);
        let words = |text: &str| (!text.is_empty()).then(|| Piece::Text { text: text.to_owned() });
        for tag in tag_ranges(text) {
            pieces.extend(words(&text[from..tag.start]));
            from = tag.end;
            pieces.push(Piece::Chip(Box::new(self.chip(&text[tag]))));
        }
        pieces.extend(words(&text[from..]));
        pieces
    }

    /// As plain text, with today's numbers, and with both sides of each `{{else}}`.
    pub fn filled_in(&self, text: &str) -> String {
        let plain = |piece| match piece {
            Piece::Text { text } => text,
            Piece::Chip(chip) => match chip.kind {
                Kind::Value | Kind::Other => chip.meaning.shown,
                Kind::Else => " | ".to_owned(),
                _ => String::new(),
            },
        };
        self.pieces(text).into_iter().map(plain).collect()
    }

    /// The source's numbers as plain chips, each with its spelling as a helper's argument.
    pub fn numbers(&self) -> Vec<Value> {
        let numbers = self.by_name.iter().filter(|(_, meaning)| meaning.shown.contains(char::is_numeric));
        let number = |(name, _): (&String, _)| {
            let argument = if name.contains(' ') { format!("({name})") } else { name.clone() };
            json!({ "argument": argument, "chip": self.chip(&format!("{{{{{name}}}}}")) })
        };
        numbers.map(number).collect()
    }

    fn chip(&self, tag: &str) -> Chip {
        let inside = inside_of_tag(tag);
        let as_typed = Meaning { shown: inside.to_owned(), ..Meaning::default() };
        let mut chip = Chip { tag: tag.to_owned(), kind: Kind::Other, key: None, meaning: as_typed, forms: None };
        if let Some(call) = Fragment::new(tag).inline_calls().next() {
            let known = self.by_call.get(&call.to_string()).or_else(|| self.by_name.get(&call.printed()?));
            let (meaning, forms) = (known.cloned().unwrap_or(chip.meaning), forms_of(call));
            return Chip { kind: Kind::Value, key: call.printed(), meaning, forms, ..chip };
        }
        let mut words = inside.split_whitespace();
        chip.kind = match words.next().unwrap_or_default() {
            "else" | "^" => Kind::Else,
            first if first.starts_with(['#', '^']) => Kind::Open,
            first if first.starts_with('/') => Kind::Close,
            first if first.starts_with('!') => Kind::Comment,
            _ => Kind::Other,
        };
        if matches!(chip.kind, Kind::Open | Kind::Other) {
            chip.key = Some(inside.replace('\'', "\"").split_whitespace().collect());
        }
        if let Some(quoted) = inside.strip_prefix("#claim ") {
            let name = quoted.trim_matches([' ', '"', '\'']);
            let detail = self.claims.get(name).cloned().unwrap_or_default();
            chip.meaning = Meaning { shown: name.to_owned(), label: String::new(), detail };
        }
        chip
    }
}

fn forms_of(call: &Call) -> Option<Forms> {
    let argument = call.arguments.first().filter(|_| call.has_forms())?.to_string();
    let word = |(category, word): &(String, Argument)| match word {
        Argument::Literal(word) => (category.clone(), word.to_string()),
        Argument::Call(_) => (category.clone(), String::new()),
    };
    Some(Forms { helper: call.name().to_owned(), argument, words: call.options.iter().map(word).collect() })
}

/// The forms that a language's words take after a number and after an ordinal, each with some numbers that take it.
pub fn categories(locale: &Locale) -> Value {
    const MOST_EXAMPLES: usize = 4;
    let format = Format::default();
    let with_examples = |names: Vec<&'static str>, category_of: &dyn Fn(Number) -> &'static str| {
        let examples = |name: &'static str| {
            let numbers = (1..=111).chain([0]).map(Number::Int).chain([Number::Float(1.5)]);
            let taking = numbers.filter(|number| category_of(*number) == name).take(MOST_EXAMPLES);
            (name, taking.map(|number| locale.number(number, format)).collect::<Vec<_>>().join("; "))
        };
        names.into_iter().map(examples).collect::<Vec<_>>()
    };
    json!({
        "plural": with_examples(locale.common_plural_categories(), &|number| locale.plural(number, format)),
        "ordinal": with_examples(locale.ordinal_categories(), &|number| locale.ordinal(number, format)),
    })
}
