//! A finished lesson with all that the rules ask about it: its statements, settings and tables.

use std::cell::OnceCell;
use std::ops::Range;

use super::amounts::Form;
use super::reading::{MOST_NUMBERS, Placeholder, Reader, Statement, numbers_in};
use super::settings::Settings;
use super::tables::{self, Focus, Table};
use crate::lesson::document::PrintedValue;
use crate::lesson::{Document, Lesson};
use crate::locale::Locale;
use crate::maps::{HashMap, HashSet};
use crate::results::Results;
use crate::statements::chance::{Likelihood, judge};
use crate::statements::markdown::{Passage, Role};
use crate::statements::matching::Matches;
use crate::statements::printout::Printout;
use crate::statements::prose::{Mention, Prose};
use crate::statements::ranking::{Choice, rank};
use crate::statements::sentences::sentences;

/// How many sentences on each side of one count as its paragraph.
const MOST_NEIGHBOURS: usize = 8;
/// A sentence may discuss this many tables at once.
const MOST_DISCUSSED: usize = 3;

pub struct Subject<'a> {
    pub document: &'a Document,
    pub results: &'a Results,
    pub locale: &'a Locale,
    template_name: &'a str,
    pub statements: Vec<Statement<'a>>,
    pub settings: Settings<'a>,
    pub tables: Vec<Table<'a>>,
    tables_by_name: HashMap<String, usize>,
    /// Where each heading starts.
    headings: Vec<usize>,
    /// The sections whose text has a number in digits, each by how many headings are above it.
    reporting_sections: HashSet<usize>,
    prose: &'a Prose,
    printouts: &'a [Printout<'a>],
    /// For each typed number. Matching visits every result, so it waits until a new sentence needs it.
    matched: OnceCell<Vec<Option<String>>>,
}

impl<'a> Subject<'a> {
    pub fn new(
        (document, passages): (&'a Document, &[Passage]),
        prose: &'a Prose,
        (results, printouts): (&'a Results, &'a [Printout<'a>]),
        lesson: &'a Lesson,
    ) -> Self {
        let locale = &lesson.locale;
        let mut reader = Reader::new(document, prose, locale);
        let of_role =
            |role: Role| passages.iter().filter(move |passage| passage.role == role && !passage.text.is_empty());
        let listings: Vec<&str> = of_role(Role::SourceCode).map(|passage| passage.text.as_str()).collect();
        let tables = tables::tables(document, printouts);
        let statements: Vec<_> = sentences(passages).iter().filter_map(|sentence| reader.read(sentence)).collect();
        let headings: Vec<usize> = of_role(Role::Heading).map(|heading| heading.in_file(&(0..1)).start).collect();
        let has_number =
            |own: &&Statement<'_>| !own.placeholders.is_empty() || own.amounts.iter().any(|amount| !amount.in_words);
        let section_of = |own: &Statement<'_>| headings.partition_point(|heading| *heading <= own.range.start);
        Self {
            reporting_sections: statements.iter().filter(has_number).map(section_of).collect(),
            statements,
            settings: Settings::of(results, &listings),
            tables_by_name: tables.iter().enumerate().map(|(place, table)| (table.name.clone(), place)).collect(),
            headings,
            document,
            results,
            locale,
            template_name: lesson.source.name(),
            tables,
            prose,
            printouts,
            matched: OnceCell::new(),
        }
    }

    /// The expression of the measurement that a typed number was likely copied from.
    pub fn matched(&self, mention: usize) -> Option<&str> {
        let matched = self.matched.get_or_init(|| {
            let matches = Matches::new(self.prose, Some(self.results), self.printouts);
            let best = |(mention, choices): (&Mention, Vec<Choice<'_>>)| {
                let is_likely = |best: &&Choice<'_>| judge(mention, best, matches.candidate_count) > Likelihood::Chance;
                choices.first().filter(is_likely)?.found.candidate.any_expression(&matches.rows)
            };
            self.prose.mentions.iter().zip(rank(self.prose, &matches)).map(best).collect()
        });
        matched[mention].as_deref()
    }

    pub fn mention(&self, index: usize) -> &Mention {
        &self.prose.mentions[index]
    }

    pub fn table_named(&self, name: &str) -> Option<&Table<'a>> {
        self.tables_by_name.get(name).map(|place| &self.tables[*place])
    }

    /// The statements around one, itself among them: those of its paragraph, and of so many paragraphs on each side.
    pub fn around(&self, statement: &Statement<'_>, paragraphs: usize) -> &[Statement<'a>] {
        let place = self.statements.partition_point(|other| other.range.start < statement.range.start);
        let reach = MOST_NEIGHBOURS * (1 + paragraphs);
        let near = &self.statements[place.saturating_sub(reach)..self.statements.len().min(place + reach + 1)];
        let first = near.partition_point(|other| other.paragraph + paragraphs < statement.paragraph);
        &near[first..near.partition_point(|other| other.paragraph <= statement.paragraph + paragraphs)]
    }

    fn paragraph_range(&self, statement: &Statement<'_>) -> Range<usize> {
        let paragraph = self.around(statement, 0);
        paragraph.first().zip(paragraph.last()).map_or(0..0, |(first, last)| first.range.start..last.range.end)
    }

    /// The numbers that tags printed in the rest of its paragraph, within claims too.
    pub fn others_in_paragraph(&self, statement: &Statement<'_>) -> Vec<Placeholder<'a>> {
        let mut others = numbers_in(self.document, &self.paragraph_range(statement));
        others.retain(|other| !statement.placeholders.iter().any(|own| own.printed.range == other.printed.range));
        others
    }

    /// What of a table the sentence points to, and what its whole paragraph does.
    pub fn focus(&self, statement: &Statement<'_>, table: &Table<'_>) -> (Focus, Focus) {
        let focus_of = |statements: &[&Statement<'_>], printed: &[Placeholder<'_>]| {
            let words: Vec<String> = statements.iter().flat_map(|own| &own.names).cloned().collect();
            let typed = statements.iter().flat_map(|own| &own.amounts).filter(|amount| amount.form != Form::Multiple);
            let numbers = printed.iter().map(|own| own.number.0).chain(typed.map(|amount| amount.value));
            table.focus(&words, &numbers.take(2 * MOST_NUMBERS).collect::<Vec<_>>())
        };
        let paragraph: Vec<&Statement<'_>> = self.around(statement, 0).iter().collect();
        let in_paragraph = numbers_in(self.document, &self.paragraph_range(statement));
        (focus_of(&[statement], &statement.placeholders), focus_of(&paragraph, &in_paragraph))
    }

    /// The tables that a sentence is most likely about, by its numbers, its words and its place.
    pub fn discussed(&self, statement: &Statement<'_>) -> Vec<&Table<'a>> {
        const ENOUGH: f64 = 1.0;
        const AS_LIKELY: f64 = 0.75;
        // A partial serves many lessons, and with no number of this one it can't be reporting a table.
        if statement.span.source().name() != self.template_name
            && self.around(statement, 0).iter().all(|own| own.placeholders.is_empty())
        {
            return Vec::new();
        }
        let offset = statement.range.start;
        let near = &self.tables[tables::near(&self.tables, offset)];
        let last_above = near.iter().rfind(|table| table.is_shown && table.offset < offset).map(|table| table.offset);
        let section_has_numbers = self.reporting_sections.contains(&self.headings_above(offset));
        let mut weighed = Vec::new();
        for table in near {
            let (own, around) = self.focus(statement, table);
            let is_above = table.is_shown && table.offset < offset;
            let of_place = match self.headings_above(offset).abs_diff(self.headings_above(table.offset)) {
                0 | 1 if is_above && Some(table.offset) == last_above => 1.0,
                _ if is_above && section_has_numbers && Some(table.offset) == last_above => 1.0,
                _ if is_above && section_has_numbers => 0.5,
                // A section with no numbers, or before the table, mostly explains and doesn't report.
                _ if is_above => -1.0,
                _ => -1.5,
            };
            let of_quotes = if around.quotes_a_cell { 1.0 } else { 0.0 };
            weighed.push((own.weight + around.weight.min(4.0) / 4.0 + of_quotes + of_place, table));
        }
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = weighed.first().map_or(ENOUGH, |(best, _)| (best - AS_LIKELY).max(ENOUGH));
        weighed
            .into_iter()
            .filter(|(weight, _)| *weight >= least)
            .map(|(_, table)| table)
            .take(MOST_DISCUSSED)
            .collect()
    }

    fn headings_above(&self, offset: usize) -> usize {
        self.headings.partition_point(|heading| *heading <= offset)
    }

    /// Whether two placeholders show one column, if that is known of both.
    pub fn have_same_column(&self, a: Option<&PrintedValue>, b: Option<&PrintedValue>) -> Option<bool> {
        let (a, b) = (self.columns_of(a?), self.columns_of(b?));
        (!a.is_empty() && !b.is_empty()).then(|| a.iter().any(|column| b.contains(column)))
    }

    /// A number that a program printed has no declared column, so it is looked for in the tables.
    fn columns_of(&self, printed: &PrintedValue) -> Vec<String> {
        let (Some(quantity), Ok(number)) = (&printed.quantity, printed.value.number()) else { return Vec::new() };
        if let Some(column) = &quantity.column {
            return vec![column.clone()];
        }
        let mut columns = Vec::new();
        for table in &self.tables[tables::near(&self.tables, printed.range.start)] {
            let places = table.places_of(number.to_f64()).into_iter();
            columns.extend(places.map(|(_, column)| table.columns[column].measure().to_owned()));
        }
        columns
    }
}
