//! A finished lesson with all that the rules ask about it: its statements, settings and tables.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::focus::Focus;
use super::lock::{Claims, Rounded, TableRecord};
use super::reading::{Placeholder, Reader, Statement, numbers_in};
use super::settings::Settings;
use super::tables::{self, Table};
use crate::expr::Value;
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
use crate::statements::sentences::{Shape, sentences};

/// How many sentences on each side of one count as its paragraph.
const MOST_NEIGHBOURS: usize = 8;
/// After a longer output, no paragraph counts as right under it.
const MOST_OUTPUT_LINES: usize = 64;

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
    /// The bits of each setting that a tag prints.
    printed_settings: HashSet<u64>,
    prose: &'a Prose,
    printouts: &'a [Printout<'a>],
    /// For each typed number. Matching visits every result, so it waits until a new sentence needs it.
    matched: OnceCell<Vec<Option<String>>>,
    /// By statement and table. Each of a statement's neighbours asks for them too.
    focuses: RefCell<HashMap<(usize, usize), Rc<Focus>>>,
}

impl<'a> Subject<'a> {
    pub fn new(
        (document, passages): (&'a Document, &[Passage]),
        prose: &'a Prose,
        (results, printouts): (&'a Results, &'a [Printout<'a>]),
        lesson: &'a Lesson,
    ) -> Self {
        let locale = &lesson.locale;

        let of_role =
            |role: Role| passages.iter().filter(move |passage| passage.role == role && !passage.text.is_empty());
        let listings: Vec<&str> = of_role(Role::SourceCode).map(|passage| passage.text.as_str()).collect();
        let tables = tables::tables(document, printouts);
        let mut reader = Reader::new(document, prose, locale, &tables);
        let statements: Vec<_> = sentences(passages).iter().filter_map(|sentence| reader.read(sentence)).collect();
        let headings: Vec<usize> = of_role(Role::Heading).map(|heading| heading.in_file(&(0..1)).start).collect();
        let has_number =
            |own: &&Statement<'_>| !own.placeholders.is_empty() || own.amounts.iter().any(|amount| !amount.in_words);
        let section_of = |own: &Statement<'_>| headings.partition_point(|heading| *heading <= own.range.start);
        let printed = statements.iter().flat_map(|own| &own.placeholders).filter(|own| own.is_setting());
        Self {
            printed_settings: printed.map(|own| own.number.0.to_bits()).collect(),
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
            focuses: RefCell::default(),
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

    /// The index of the table that has its name, or else its columns.
    pub fn table_recorded_as(&self, record: &TableRecord) -> Option<usize> {
        let has_columns = |table: &Table<'_>| table.columns.iter().map(|column| &column.name).eq(record.columns.keys());
        let named = self.tables_by_name.get(&record.name).copied();
        named
            .filter(|index| has_columns(&self.tables[*index]))
            .or_else(|| self.tables.iter().position(has_columns))
            .or(named)
    }

    /// The statements around one, itself among them: those of its paragraph, and of so many paragraphs on each side.
    pub fn around(&self, statement: &Statement<'_>, paragraphs: usize) -> &[Statement<'a>] {
        let (place, reach) = (statement.place, MOST_NEIGHBOURS * (1 + paragraphs));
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

    pub fn focus(&self, statement: &Statement<'_>, table: usize) -> Rc<Focus> {
        let focus = || Rc::new(Focus::of(statement, &self.tables[table]));
        Rc::clone(self.focuses.borrow_mut().entry((statement.place, table)).or_insert_with(focus))
    }

    /// From its place alone, how likely a sentence is about a table.
    pub fn weight_of_place(&self, statement: &Statement<'_>, table: usize) -> f64 {
        let (offset, table) = (statement.range.start, &self.tables[table]);
        let above = &self.tables[..self.tables.partition_point(|table| table.offset < offset)];
        let is_last_above = above.last().is_some_and(|last| last.offset == table.offset);
        let is_in_next_section = self.headings_above(offset) <= self.headings_above(table.offset) + 1;
        let section_has_numbers = self.reporting_sections.contains(&self.headings_above(offset));
        match table.is_shown && table.offset < offset {
            true if is_last_above && (is_in_next_section || section_has_numbers) => 1.0,
            // A section with no numbers, or before the table, mostly explains and doesn't report.
            true if is_last_above || section_has_numbers => 0.4,
            _ => 0.1,
        }
    }

    /// Whether it is in the first paragraph after the table, with no heading between them.
    pub fn is_right_under(&self, statement: &Statement<'_>, table: &Table<'_>) -> bool {
        let after = &self.statements[self.statements.partition_point(|other| other.range.start < table.offset)..];
        let mut written = after.iter().take(MOST_OUTPUT_LINES).filter(|other| other.shape != Shape::OutputLine);
        table.is_shown && written.next().is_some_and(|first| first.paragraph == statement.paragraph)
    }

    /// A partial serves many lessons, and with no number of this one it can't be reporting a table.
    pub fn is_shared_text(&self, statement: &Statement<'_>) -> bool {
        statement.span.source().name() != self.template_name
            && self.around(statement, 0).iter().all(|own| own.placeholders.is_empty())
    }

    pub fn has_claims(&self) -> bool {
        !self.document.guards.is_empty()
    }

    pub fn claims_beside(&self, statement: &Statement<'_>) -> Claims {
        let (near, guards) = (self.around(statement, 2), &self.document.guards);
        let (start, end) =
            near.first().zip(near.last()).map_or((0, 0), |(first, last)| (first.range.start, last.range.end));
        match guards.get(guards.partition_point(|guard| guard.range.start < start)) {
            Some(guard) if guard.range.start < end => Claims::Near,
            _ if self.has_claims() => Claims::Elsewhere,
            _ => Claims::None,
        }
    }

    /// Whether any tag prints this number as a setting.
    pub fn prints(&self, value: &Value) -> bool {
        value.number().is_ok_and(|number| self.printed_settings.contains(&Rounded::new(number.to_f64()).0.to_bits()))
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
