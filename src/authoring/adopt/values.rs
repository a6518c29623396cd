//! The `[values]` of the new experiment: each number, in each format that the lesson typed it in.

use super::earlier::Earlier;
use super::trial::Trial;
use super::wording::Wording;
use crate::course::layout::experiment_of;
use crate::diagnostic::Problem;
use crate::expr::Number;
use crate::locale::{Format, Locale};
use crate::maps::IndexMap;
use crate::statements::{Mention, Names, toml_key};

/// What is done to a number before it is shown.
#[derive(Clone, Copy, Default)]
pub struct Form {
    /// The power of ten that it is divided by: 2 for a percent that was printed as 92, and 3 for `58 bin`.
    pub shift: u8,
    /// Code shows a number unrounded, so there the value itself is rounded.
    pub rounding: Option<u8>,
    pub format: Format,
}

impl Form {
    /// The plainest form in which a tag prints the number as the mention has it.
    pub fn as_typed(
        lesson: &str,
        mention: &Mention,
        number: Number,
        is_rescaled: bool,
        locale: &Locale,
    ) -> Option<(Self, Wording)> {
        let [grouped, ungrouped, rounded] = Self::like(mention, number, is_rescaled);
        let formatted =
            |form: Self| Some((form, Wording::find(lesson, mention, form.number(number), form.format, locale)?));
        let plain = || Some((rounded, Wording::plain(lesson, mention, rounded.number(number), locale)?));
        formatted(grouped).or_else(|| formatted(ungrouped)).or_else(plain)
    }

    /// For "about 2,600", which has fewer digits than the number.
    pub fn roughly(lesson: &str, mention: &Mention, number: Number, locale: &Locale) -> Option<(Self, Wording)> {
        let digits = u8::try_from(mention.number.significant_digits()).ok().filter(|digits| *digits > 0);
        let format = Format { digits, percent: mention.number.percent, ..Format::default() };
        let form = Self { shift: mention.number.scale, rounding: None, format };
        Some((form, Wording::find(lesson, mention, form.number(number), format, locale)?))
    }

    /// For a setting, which must not be rounded: "1%" has to become "0.5%" when it is halved.
    pub fn unrounded(
        self,
        lesson: &str,
        mention: &Mention,
        number: Number,
        locale: &Locale,
    ) -> Option<(Self, Wording)> {
        let format = Format { digits: Some(9), decimals: None, ..self.format };
        let may_round = self.rounding.is_none() && (format.percent || self.format.decimals.is_some());
        let wording = Wording::find(lesson, mention, self.number(number), format, locale).filter(|_| may_round)?;
        Some((Self { format, ..self }, wording))
    }

    pub fn is_default(&self) -> bool {
        self.shift == 0 && self.rounding.is_none() && self.format == Format::default()
    }

    fn like(mention: &Mention, number: Number, is_rescaled: bool) -> [Self; 3] {
        let typed = &mention.number;
        let percent = typed.percent || is_rescaled;
        let shift = if typed.percent && is_rescaled { 2 } else { typed.scale };
        let needs_decimals = typed.decimals > 0 || !percent && (shift > 0 || matches!(number, Number::Float(_)));
        let format = Format { decimals: needs_decimals.then_some(typed.decimals), percent, ..Format::default() };
        let form = Self { shift, rounding: None, format };
        let rounded = Self { shift: typed.scale, rounding: Some(typed.decimals), format: Format::default() };
        [form, Self { format: Format { group: false, ..format }, ..form }, rounded]
    }

    pub fn number(&self, number: Number) -> Number {
        let shifted = match self.shift {
            0 => number,
            shift => Number::Float(number.to_f64() / libm::exp10(shift.into())),
        };
        let Some(decimals) = self.rounding else { return shifted };
        let scale = libm::exp10(decimals.into());
        Number::Float((shifted.to_f64() * scale).round() / scale)
    }

    /// The right side of the value's line.
    pub fn definition(&self, expression: &str) -> String {
        let mut expression = expression.to_owned();
        if self.shift > 0 {
            expression += &format!(" / 1{}", "0".repeat(self.shift.into()));
        }
        if let Some(decimals) = self.rounding {
            expression = format!("round({expression}, {decimals})");
        }
        let value = toml_text(&format!("= {expression}"));
        let mut settings = Vec::new();
        settings.extend(self.format.percent.then(|| "percent = true".to_owned()));
        settings.extend(self.format.decimals.map(|decimals| format!("decimals = {decimals}")));
        settings.extend(self.format.digits.map(|digits| format!("digits = {digits}")));
        settings.extend((!self.format.group).then(|| "group = false".to_owned()));
        if settings.is_empty() { value } else { format!("{{ value = {value}, {} }}", settings.join(", ")) }
    }

    /// What tells its value from another of the same number.
    fn adjective(&self) -> &'static str {
        match self {
            Self { format: Format { percent: true, .. }, .. } => "percent",
            Self { shift: 3, .. } => "thousands",
            Self { shift: 6, .. } => "millions",
            Self { format: Format { group: false, .. }, .. } => "ungrouped",
            Self { rounding: None, format: Format { decimals: None, digits: None, .. }, .. } => "exact",
            _ => "rounded",
        }
    }
}

/// A string in double quotes. JSON's escapes are TOML's too.
pub fn toml_text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[derive(Clone, Default)]
pub struct Values {
    /// All of the experiment's.
    pub names: Names,
    /// The alias of each experiment that it uses, by that one's name.
    pub uses: IndexMap<String, String>,
    /// Each one's name, by its definition.
    defined: IndexMap<String, String>,
    /// The same for those that are only proposed.
    proposed: IndexMap<String, String>,
    /// The first name of each expression.
    first_names: IndexMap<String, String>,
    /// The same among the values that neither divide nor round it.
    unscaled: IndexMap<String, String>,
    /// By their lessons' places among the earlier ones.
    quotes: IndexMap<usize, Quote>,
}

/// What is read from an earlier lesson.
#[derive(Clone)]
pub struct Quote {
    /// That lesson's, with those that it now needs too, since `use` shows only params and values.
    pub values: Values,
    numbers: IndexMap<String, Number>,
}

impl Values {
    /// Adds the value unless it is there, and gives its name.
    pub fn name(&mut self, expression: &str, form: Form, wishes: &[String]) -> String {
        let definition = form.definition(expression);
        if let Some(name) = self.defined.get(&definition) {
            return name.clone();
        }
        let name = match self.first_names.get(expression) {
            Some(first) => self.names.take(&[format!("{first} {}", form.adjective())]),
            // The value is a param in another format.
            None if wishes.iter().any(|wish| wish.replace(' ', "_") == expression) => {
                self.names.take(&[format!("{expression} {}", form.adjective())])
            }
            None => self.names.take(wishes),
        };
        self.first_names.entry(expression.to_owned()).or_insert_with(|| name.clone());
        if form.shift == 0 && form.rounding.is_none() {
            self.unscaled.entry(expression.to_owned()).or_insert_with(|| name.clone());
        }
        self.defined.insert(definition, name.clone());
        name
    }

    /// The name of a value that is just this expression, in whatever format.
    pub fn unscaled_name(&self, expression: &str) -> Option<String> {
        self.unscaled.get(expression).cloned()
    }

    /// Gives its name.
    pub fn propose(&mut self, definition: &str, wish: String) -> String {
        self.proposed.entry(definition.to_owned()).or_insert_with(|| self.names.take(&[wish])).clone()
    }

    /// Starts to use an earlier lesson, unless it does.
    pub fn alias(&mut self, lesson: usize, earlier: &Earlier<'_>) -> String {
        let used = &earlier.lessons[lesson];
        self.quotes
            .entry(lesson)
            .or_insert_with(|| Quote { values: used.values.clone(), numbers: IndexMap::default() });
        let name = &used.report.name;
        let words = name.rsplit('/').next().unwrap_or(name).trim_start_matches(|c: char| !c.is_alphabetic());
        let wishes = [words.to_owned(), format!("lesson {name}")];
        self.uses
            .entry(name.clone())
            .or_insert_with(|| self.names.take(&wishes[usize::from(words.is_empty())..]))
            .clone()
    }

    /// Gives an earlier lesson a value for one of its numbers, and says how this one reads it.
    pub fn quote(
        &mut self,
        lesson: usize,
        earlier: &Earlier<'_>,
        expression: &str,
        number: Number,
        wishes: &[String],
    ) -> String {
        let alias = self.alias(lesson, earlier);
        let quote = &mut self.quotes[&lesson];
        let name = quote.values.name(expression, Form::default(), wishes);
        quote.numbers.insert(name.clone(), number);
        format!("{alias}.{name}")
    }

    pub fn take_quotes(&mut self) -> IndexMap<usize, Quote> {
        std::mem::take(&mut self.quotes)
    }

    /// So that trying a lesson costs the same however many lessons lie behind it.
    pub fn write_stand_ins(&self, trial: &Trial<'_>, earlier: &Earlier<'_>) -> Result<(), Problem> {
        for (lesson, quote) in &self.quotes {
            let used = &earlier.lessons[*lesson];
            trial.write(&experiment_of(&used.report.name), &used.experiment.stand_in(&quote.numbers))?;
        }
        Ok(())
    }

    /// Their parts of the experiment file.
    pub fn sections(&self) -> Vec<String> {
        let lines = |values: &IndexMap<String, String>, mark: &str| -> String {
            values.iter().map(|(definition, name)| format!("{mark}{} = {definition}\n", toml_key(name))).collect()
        };
        let mut sections = Vec::new();
        if !self.defined.is_empty() || !self.proposed.is_empty() {
            sections.push(format!("[values]\n{}", lines(&self.defined, "")));
        }
        if !self.proposed.is_empty() {
            let heading =
                "# Each of these gives a number that is still typed. If it is what was meant, use it in the lesson.";
            sections.push(format!("{heading}\n{}", lines(&self.proposed, "# ")));
        }
        sections
    }
}
