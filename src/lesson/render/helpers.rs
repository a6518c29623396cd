//! Placeholders, and the helpers that have no body.

use std::ops::RangeInclusive;

use super::operand::Operand;
use super::page::Stem;
use super::{Position, Renderer};
use crate::chart;
use crate::diagnostic::{Problem, Severity, Span};
use crate::expr::{Number, Value};
use crate::lesson::{figure, listing, markdown};
use crate::results::Origin;
use crate::template::{Argument, Call, Place};

const PLURAL_CATEGORIES: &[&str] = &["zero", "one", "two", "few", "many", "other"];

/// A helper's name, how it is written, how many arguments it takes, and its options: none given means any.
struct Helper(&'static str, &'static str, RangeInclusive<usize>, Option<&'static [&'static str]>);

const NONE: Option<&[&str]> = Some(&[]);

const HELPERS: &[Helper] = &[
    Helper("table", "{{table \"NAME\"}}", 1..=1, NONE),
    Helper("chart", "{{chart \"NAME\"}}", 1..=1, NONE),
    Helper("listing", "{{listing \"grids.NAME\"}}", 1..=usize::MAX, NONE),
    Helper("plural", "{{plural n one=\"read\" other=\"reads\"}}", 1..=1, Some(PLURAL_CATEGORIES)),
    Helper("plain", "{{plain number}}", 1..=1, NONE),
    Helper("label", "{{label \"COLUMN\"}}", 1..=1, NONE),
    Helper("cell", "{{cell \"GRID\" \"COLUMN\" axis=value}}", 2..=2, None),
    Helper("claim", "{{#claim \"NAME\"}}…{{/claim}}", 1..=1, NONE),
    Helper("if", "{{#if value}}…{{/if}}", 1..=1, NONE),
    Helper("unless", "{{#unless value}}…{{/unless}}", 1..=1, NONE),
    Helper("each", "{{#each grid}}…{{/each}}", 1..=1, NONE),
    Helper("with", "{{#with row}}…{{/with}}", 1..=1, NONE),
    Helper("lookup", "{{lookup row \"COLUMN\"}}", 2..=2, NONE),
    Helper("len", "{{len list}}", 1..=1, NONE),
    Helper("not", "(not a)", 1..=1, NONE),
    Helper("and", "(and a b)", 2..=usize::MAX, NONE),
    Helper("or", "(or a b)", 2..=usize::MAX, NONE),
    Helper("eq", "(eq a b)", 2..=2, NONE),
    Helper("ne", "(ne a b)", 2..=2, NONE),
    Helper("gt", "(gt a b)", 2..=2, NONE),
    Helper("gte", "(gte a b)", 2..=2, NONE),
    Helper("lt", "(lt a b)", 2..=2, NONE),
    Helper("lte", "(lte a b)", 2..=2, NONE),
];

pub(super) fn usage(name: &str) -> Option<&'static str> {
    HELPERS.iter().find(|helper| helper.0 == name).map(|helper| helper.1)
}

/// Checks that the helper exists, and is given what it takes.
pub(super) fn check(call: &Call) -> Result<(), Problem> {
    let name = call.name();
    let found = HELPERS.iter().find(|helper| helper.0 == name);
    let Helper(_, usage, count, options) =
        found.ok_or_else(|| Problem::unknown("helper", name, HELPERS.iter().map(|helper| helper.0)).field(name))?;
    if let Some((known, (option, _))) = options
        .and_then(|known| Some((known, call.options.iter().find(|(option, _)| !known.contains(&option.as_str()))?)))
    {
        let problem = Problem::unknown(&format!("`{name}` option"), option, known).field(option);
        return Err(if known.is_empty() { problem.hint(format!("it takes none: {usage}")) } else { problem });
    }
    if count.contains(&call.arguments.len()) { Ok(()) } else { Err(misused(call)) }
}

pub(super) fn misused(call: &Call) -> Problem {
    Problem::new(format!("`{}` is not written this way", call.name()))
        .hint(format!("write {}", usage(call.name()).unwrap_or_default()))
        .field(call.name())
}

impl Renderer<'_> {
    /// An argument that names something in the experiment.
    pub(super) fn quoted(&self, argument: &Argument) -> Result<String, Problem> {
        match self.argument(argument).map(|operand| operand.value) {
            Ok(Value::Text(text)) => Ok(text.to_string()),
            _ => Err(Problem::new(format!("expected a name in quotes, found {argument}"))
                .hint(format!("write \"{argument}\""))
                .field(argument.to_string())),
        }
    }

    pub(super) fn inline(
        &mut self,
        call: &Call,
        span: &Span,
        in_code: bool,
        position: Position<'_>,
    ) -> Result<(), Problem> {
        if call.makes_block() {
            check(call)?;
            if position.place != Place::Paragraph
                || (call.name() != "chart" && position.is_taken && !self.page.is_at_line_start())
            {
                return Err(Problem::new(format!("a {} cannot stand inside a sentence", call.name()))
                    .hint("put it on a line of its own, between blank lines"));
            }
            let block = self.block_helper(call, position)?;
            match call.name() {
                _ if !position.is_taken => {}
                "table" => self.page.table(&block),
                _ => self.page.lines(&block),
            }
            return Ok(());
        }
        let (text, is_number) = if call.is_plural() {
            (self.plural(call, span, position)?, false)
        } else {
            self.show(call, span, position)?
        };
        self.rendered
            .shown
            .entry((span.source().name().to_owned(), span.range().start))
            .or_insert_with(|| text.clone());
        // A number needs no escaping, and a plural's words are the author's own Markdown.
        let mut written = text.clone();
        if !is_number && !in_code && !position.is_plain() && !call.is_plural() {
            written = markdown::escape(&text);
            if self.page.is_at_line_start() {
                written = markdown::escape_line_start(&written);
            }
        }
        if position.place == Place::Cell {
            written = written.replace('|', "\\|");
        }
        if position.is_taken {
            self.page.placeholder(
                &written,
                position.locale.is_turkish().then(|| Stem { number: is_number.then_some(text), span: span.clone() }),
            );
        }
        Ok(())
    }

    /// A placeholder's text, and whether that is a number.
    fn show(&mut self, call: &Call, span: &Span, position: Position<'_>) -> Result<(String, bool), Problem> {
        let Operand { value, origin } = self.operand(call)?;
        if let Some(label) = origin.as_ref().and_then(|origin| self.words.value_label(&value, origin)) {
            return Ok((label, false));
        }
        let unprintable = |hint: String| {
            Err(Problem::new(format!("`{call}` is {}, which cannot be printed", value.describe())).hint(hint))
        };
        match &value {
            Value::Number(number) => {
                let format = self.words.format(origin.as_ref());
                let shown = position.locale.number(*number, format);
                if position.is_taken
                    && format.decimals.is_none()
                    && number.to_f64() != 0.0
                    && shown == position.locale.number(Number::Int(0), format)
                {
                    let problem = Problem::new(format!("`{call}` is {}, but prints as zero", value.brief()))
                        .hint("declare its `decimals`");
                    self.rendered.diagnostics.push(problem.at(span).with_severity(Severity::Warning));
                }
                Ok((shown, true))
            }
            Value::Bool(_) | Value::Text(_) => Ok((value.to_string(), false)),
            Value::Row(row) => unprintable(format!(
                "pick one of its fields, as in {{{{{call}.{}}}}}",
                row.iter().last().map_or("NAME", |(name, _)| name)
            )),
            Value::List(_) => {
                unprintable(format!("pick an item with {{{{{call}.[0]}}}}, or go through it with {{{{#each {call}}}}}"))
            }
            Value::Grid(_) => {
                unprintable("show it with {{table \"NAME\"}}, or name one of its rows in [values]".to_owned())
            }
        }
    }

    fn plural(&mut self, call: &Call, span: &Span, position: Position<'_>) -> Result<String, Problem> {
        check(call)?;
        let count = self.argument(&call.arguments[0])?;
        let category = position.locale.plural(count.value.number()?, self.words.format(count.origin.as_ref()));
        let word = |category: &str| call.options.iter().find(|(name, _)| name == category).map(|(_, word)| word);
        let other = word("other").ok_or_else(|| {
            Problem::new("this `plural` has no `other`").hint("add other=\"…\", which every language falls back on")
        })?;
        // Many languages keep the noun as it is after "one", so only a further form is worth a warning.
        if word(category).is_none() && category != "one" {
            let problem = Problem::new(format!(
                "this number takes the form `{category}` in {}, which isn't given",
                position.locale.tag()
            ));
            let hint = format!("give each of: {}", position.locale.plural_categories().join(", "));
            self.rendered.diagnostics.push(problem.hint(hint).at(span).with_severity(Severity::Warning));
        }
        call.options.iter().try_for_each(|(_, word)| self.quoted(word).map(drop))?;
        self.quoted(word(category).unwrap_or(other))
    }

    fn block_helper(&mut self, call: &Call, position: Position<'_>) -> Result<String, Problem> {
        let names = call.arguments.iter().map(|argument| self.quoted(argument)).collect::<Result<Vec<_>, _>>()?;
        let (results, name) = (self.words.results, &names[0]);
        match call.name() {
            "table" => {
                let table = results
                    .tables
                    .get(name)
                    .ok_or_else(|| Problem::unknown("table", name, results.tables.keys()).field(name))?;
                Ok(self.words.table(table, markdown::escape))
            }
            "chart" => {
                let data = results
                    .charts
                    .get(name)
                    .ok_or_else(|| Problem::unknown("chart", name, results.charts.keys()).field(name))?;
                let figure = figure::figure(&results.experiment.charts[name], data, self.words);
                if position.is_taken && !self.rendered.charts.contains_key(name) {
                    self.rendered.charts.insert(name.clone(), chart::draw(&figure, self.words.edition.locale)?);
                }
                let file = self.lesson.chart_file(name);
                let beside = file.rsplit('/').next().unwrap_or_default();
                Ok(format!(
                    "![{}]({})",
                    markdown::escape_link_text(&figure.description),
                    markdown::link_destination(beside)
                ))
            }
            _ => listing::listing(&names, self.words),
        }
    }

    /// A helper that gives a value, and so can stand in parentheses.
    pub(super) fn value_helper(&self, call: &Call) -> Result<Operand, Problem> {
        check(call)?;
        match call.name() {
            "cell" => return self.cell(call),
            "label" => return self.label(&self.quoted(&call.arguments[0])?),
            _ => {}
        }
        let operands = call.arguments.iter().map(|argument| self.argument(argument)).collect::<Result<Vec<_>, _>>()?;
        let values: Vec<&Value> = operands.iter().map(|operand| &operand.value).collect();
        let truth = match (call.name(), &values[..]) {
            ("lookup", [_, key]) => return operands[0].part(&key.to_string()),
            ("len", [value]) => return crate::expr::function("len", (*value).clone()).map(Operand::from),
            ("plain", [value]) => return value.number().map(|_| Value::text(&value.to_string()).into()),
            ("not", [a]) => !a.is_truthy(),
            ("and", _) => values.iter().all(|value| value.is_truthy()),
            ("or", _) => values.iter().any(|value| value.is_truthy()),
            ("eq" | "ne", _) => self.are_equal(&operands[0], &operands[1])? == (call.name() == "eq"),
            ("gt", [a, b]) => a.compare(b)?.is_gt(),
            ("gte", [a, b]) => a.compare(b)?.is_ge(),
            ("lt", [a, b]) => a.compare(b)?.is_lt(),
            ("lte", [a, b]) => a.compare(b)?.is_le(),
            _ => return Err(misused(call)),
        };
        Ok(Value::Bool(truth).into())
    }

    /// Refuses a comparison that would come out the same whatever was measured.
    fn are_equal(&self, a: &Operand, b: &Operand) -> Result<bool, Problem> {
        for (measured, typed) in [(a, b), (b, a)] {
            if let (Some(origin), None, Value::Text(word)) = (&measured.origin, &typed.origin, &typed.value) {
                self.words.results.check_word(origin, word)?;
            }
        }
        crate::expr::equal(&a.value, &b.value)
    }

    fn cell(&self, call: &Call) -> Result<Operand, Problem> {
        let (grids, name) = (&self.words.results.grids, self.quoted(&call.arguments[0])?);
        let grid = grids.get(&name).ok_or_else(|| Problem::unknown("grid", &name, grids.keys()).field(&name))?;
        let filter = call
            .options
            .iter()
            .map(|(axis, value)| Ok((axis.clone(), self.argument(value)?.value)))
            .collect::<Result<Vec<_>, Problem>>()?;
        Operand::from(Value::Row(grid.at(&filter)?)).part(&self.quoted(&call.arguments[1])?)
    }

    fn label(&self, column: &str) -> Result<Operand, Problem> {
        let results = self.words.results;
        let columns = results.grids.values().map(|grid| grid.columns()).find(|columns| columns.names.contains(column));
        let columns = columns
            .ok_or_else(|| Problem::unknown("column", column, results.experiment.columns.keys()).field(column))?;
        Ok(Value::text(&self.words.column(&Origin::new(columns, column))).into())
    }
}
