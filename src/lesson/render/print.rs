//! What a placeholder prints, and the helpers that put a number into words.

use super::evaluate::Evaluator;
use super::scope::Operand;
use super::usage;
use crate::diagnostic::Problem;
use crate::expr::{Number, Value};
use crate::lesson::fill::Kind;
use crate::lesson::words::Words;
use crate::locale::{Format, Locale};
use crate::template::{Argument, Call};

/// One part of what a tag prints.
pub enum Piece {
    Value {
        text: String,
        kind: Kind,
        operand: Operand,
    },
    /// The author's word for a number, from `plural` or `ordinal`.
    Word(String),
    /// The author's text around the number of a `count`.
    Text(String),
}

pub struct Printer<'a> {
    pub evaluator: Evaluator<'a>,
    /// The language of the words around the tag.
    pub locale: &'a Locale,
    /// A form that today's number needs and the tag lacks.
    pub missing_form: Option<Problem>,
    /// A number that misleads as it is shown.
    pub doubt: Option<Problem>,
}

impl Piece {
    pub fn text(&self) -> &str {
        match self {
            Self::Value { text, .. } | Self::Word(text) | Self::Text(text) => text,
        }
    }
}

/// The percent sign or unit of the number among these, whether or not it is printed.
pub fn symbol_of(pieces: &[Piece], words: Words<'_>) -> Option<&'static str> {
    pieces.iter().find_map(|piece| {
        let Piece::Value { operand, .. } = piece else { return None };
        words.format(operand.origin.as_ref()).symbol(operand.value.number().ok()?)
    })
}

/// The warning for a number that rounding makes "none" or "all" of.
pub fn rounding_doubt(name: &str, number: Number, format: Format, shown: &str) -> Option<Problem> {
    // What floating point leaves of an exact zero or one.
    const NOISE: f64 = 1e-12;
    let size = number.to_f64().abs();
    let is_noise = |exact: f64| (size - exact).abs() < NOISE;
    let prints_as = if size < 1.0 && !(is_noise(0.0) && format.decimals.is_some()) && format.shows_zero(number) {
        "zero"
    } else if !is_noise(1.0) && format.shows_all(number) {
        shown
    } else {
        return None;
    };
    let problem = Problem::new(format!("`{name}` is {}, but prints as {prints_as}", Value::Number(number).brief()));
    Some(problem.hint(if format.decimals.is_some() { "give it more `decimals`" } else { "declare its `decimals`" }))
}

impl Printer<'_> {
    pub fn print(&mut self, call: &Call) -> Result<Vec<Piece>, Problem> {
        if call.is_placeholder() {
            if self.evaluator.scope.is_root(&call.path) {
                return Err(
                    Problem::new("`this` means something only inside `each` or `with`").hint("name a param or a value")
                );
            }
        } else {
            usage::check(call)?;
            match call.name() {
                "plural" | "ordinal" => return Ok(vec![Piece::Word(self.form(call)?.0)]),
                "count" => return self.count(call),
                "words" => return Ok(vec![self.words(call)?]),
                _ => {}
            }
        }
        Ok(vec![self.value(self.evaluator.call(call)?, call)?])
    }

    fn format(&self, operand: &Operand) -> Format {
        Format { bare: operand.is_bare, ..self.evaluator.words.format(operand.origin.as_ref()) }
    }

    fn value(&mut self, operand: Operand, call: &Call) -> Result<Piece, Problem> {
        let Evaluator { scope, words } = self.evaluator;
        let origin = operand.origin.as_ref().filter(|_| !operand.is_bare);
        if let Some(label) = origin.and_then(|origin| words.value_label(&operand.value, origin)) {
            return Ok(Piece::Value { text: label, kind: Kind::Text, operand });
        }
        // A cell that is a list, such as a cache's contents, is printed as a table shows it.
        if let (Value::List(_), Some(origin), Some(_)) = (&operand.value, origin, &operand.row)
            && (words.is_measured(origin) || scope.loops_over_row())
        {
            return Ok(Piece::Value { text: words.value(&operand.value, origin), kind: Kind::Text, operand });
        }
        let hint = match &operand.value {
            Value::Number(number) => return Ok(self.digits(*number, operand, call)),
            Value::Bool(_) | Value::Text(_) => {
                return Ok(Piece::Value { text: operand.value.to_string(), kind: Kind::Text, operand });
            }
            Value::Row(row) => {
                let field = row.iter().last().map_or("NAME", |(name, _)| name);
                format!("pick one of its fields, as in {{{{{call}.{field}}}}}")
            }
            Value::List(_) => {
                format!("pick an item with {{{{{call}.[0]}}}}, or go through it with {{{{#each {call}}}}}")
            }
            Value::Grid(_) => "show it with {{table \"NAME\"}}, or name one of its rows in [values]".to_owned(),
        };
        Err(Problem::new(format!("`{call}` is {}, which cannot be printed", operand.value.describe())).hint(hint))
    }

    fn digits(&mut self, number: Number, operand: Operand, call: &Call) -> Piece {
        let format = self.format(&operand);
        let text = self.locale.number(number, format);
        self.check_rounding(call, number, format, &text);
        Piece::Value { text, kind: Kind::Digits(number, format), operand }
    }

    fn check_rounding(&mut self, call: &Call, number: Number, format: Format, shown: &str) {
        if number.whole().is_none() {
            let name = call.printed().unwrap_or_else(|| call.to_string());
            self.doubt = rounding_doubt(&name, number, format, shown);
        }
    }

    /// Where words would be wrong or we have none, digits keep the sentence true.
    fn words(&mut self, call: &Call) -> Result<Piece, Problem> {
        let argument = &call.arguments[0];
        let operand = self.evaluator.argument(argument)?;
        let (number, format) = (operand.value.number()?, self.format(&operand));
        let is_capital = match call.option("capital") {
            None => false,
            Some(Argument::Literal(Value::Bool(is_capital))) => *is_capital,
            Some(_) => {
                return Err(Problem::new("`capital` is true or false").hint("write capital=true").field("capital"));
            }
        };
        let fault = if !format.shows_whole(number) {
            Problem::new(format!("`{argument}` is not a whole number, so it is printed in digits"))
                .hint("round it in [values], or leave out `words`")
        } else if !format.bare && (format.percent || format.unit.is_some()) {
            Problem::new(format!("`{argument}` has a percent sign or a unit, so it is printed in digits"))
                .hint(format!("write {{{{words (bare {argument})}}}}, and type the word for the sign or unit"))
        } else if let Some(words) = self.locale.words(number, format) {
            let text = if is_capital { self.locale.capitalized(&words) } else { words };
            self.check_rounding(call, number, format, &text);
            return Ok(Piece::Value { text, kind: Kind::Words, operand });
        } else {
            return Ok(self.digits(number, operand, call));
        };
        let piece = self.digits(number, operand, call);
        self.doubt = Some(fault);
        Ok(piece)
    }

    fn count(&mut self, call: &Call) -> Result<Vec<Piece>, Problem> {
        let (form, operand) = self.form(call)?;
        if !matches!(call.option("other"), Some(other) if self.evaluator.quoted(other)?.contains('#')) {
            return Err(Problem::new("the `other` form of this `count` leaves the number out")
                .hint("put # where the number goes, as in other=\"# entries\"")
                .field("other"));
        }
        let mut pieces = Vec::new();
        for (index, text) in form.split('#').enumerate() {
            if index > 0 {
                pieces.push(self.digits(operand.value.number()?, operand.clone(), call));
            }
            pieces.push(Piece::Text(text.to_owned()));
        }
        Ok(pieces)
    }

    /// The form that the tag's number takes, and that number.
    fn form(&mut self, call: &Call) -> Result<(String, Operand), Problem> {
        let operand = self.evaluator.argument(&call.arguments[0])?;
        let (number, format) = (operand.value.number()?, self.format(&operand));
        let is_ordinal = call.name() == "ordinal";
        let category =
            if is_ordinal { self.locale.ordinal(number, format) } else { self.locale.plural(number, format) };
        let other = call.option("other").ok_or_else(|| {
            Problem::new(format!("this `{}` has no `other`", call.name()))
                .hint("add other=\"…\", which every language falls back on")
        })?;
        // Many languages keep the noun as it is after "one", so there only a further form is worth a warning.
        if call.option(category).is_none() && (is_ordinal || category != "one") {
            let all = if is_ordinal { self.locale.ordinal_categories() } else { self.locale.plural_categories() };
            let tag = self.locale.tag();
            let problem = Problem::new(format!("this number takes the form `{category}` in {tag}, which isn't given"));
            self.missing_form = Some(problem.hint(format!("give each of: {}", all.join(", "))));
        }
        for (_, form) in &call.options {
            self.evaluator.quoted(form)?;
        }
        Ok((self.evaluator.quoted(call.option(category).unwrap_or(other))?, operand))
    }
}
