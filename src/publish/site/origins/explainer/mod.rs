//! Follows one text's numbers and claims back to what was measured or given.

mod step;

use super::calculation::{Operand, WITHHELD, Writer};
use super::rerun::{self, Rerun};
use super::{About, Claim, Command, Line, Origins, Piece, Requirements, Step};
use crate::experiment::Setting;
use crate::expr::{Grid, Key, Number, ReadFrom, Reading, Row, Term, Value};
use crate::lesson::document::{Branch, GuardedText, PrintedValue};
use crate::lesson::{self, Phrase};
use crate::locale::Format;
use crate::maps::HashMap;
use crate::publish::site::links::Links;
use crate::publish::site::outline::Outline;
use crate::publish::site::words;
use crate::publish::unshown::{Discretion, ReadBy};
use crate::results::{Origin, Results};

type RowKey = Vec<Option<Key>>;

/// A param, a value, a cell or a column.
struct Subject {
    origin: Origin,
    value: Value,
    place: Within,
}

enum Within {
    Experiment,
    Row(Row),
    /// A column of these rows.
    Rows(Grid),
}

/// A lesson on its page.
pub struct OnPage<'a> {
    pub name: &'a str,
    pub labels: lesson::Words<'a>,
    pub outline: &'a Outline<'a>,
    pub links: &'a Links<'a>,
    pub rerun: &'a Rerun,
}

pub struct Explainer<'a> {
    page: OnPage<'a>,
    discretion: &'a Discretion<'a>,
    origins: &'a mut Origins,
    /// Each subject's step, by its origin and the keys of its rows.
    steps: HashMap<(Origin, Vec<RowKey>), usize>,
    /// Steps that have a place and are yet to be written. A chain of values may be too long for recursion.
    pending: Vec<(usize, Subject)>,
    /// By name, since a loop may repeat a claim many times.
    claims: HashMap<String, Requirements>,
    /// By experiment and grid.
    row_places: HashMap<(String, String), HashMap<RowKey, usize>>,
    lines_in_files: HashMap<Origin, HashMap<RowKey, usize>>,
}

fn key_of(row: &Row) -> RowKey {
    row.key(&row.columns().axes)
}

impl<'a> Explainer<'a> {
    pub fn new(page: OnPage<'a>, discretion: &'a Discretion<'a>, origins: &'a mut Origins) -> Self {
        let (steps, claims, row_places, lines_in_files) = Default::default();
        Self { page, discretion, origins, steps, pending: Vec::new(), claims, row_places, lines_in_files }
    }

    fn results(&self) -> &'a Results {
        self.page.labels.results
    }

    fn labels(&self) -> lesson::Words<'a> {
        self.page.labels
    }

    fn say(&self, phrase: Phrase, argument: &str) -> String {
        self.page.outline.words.get(phrase).replace("{1}", argument)
    }

    fn count(&self, count: usize) -> String {
        self.page.outline.locale.number(Number::Int(count as i64), Format::default())
    }

    /// Gives the number's place in the list. `cell` is the name of its table, its row and its column, if it is in one.
    pub fn add_number(
        &mut self,
        value: &PrintedValue,
        origin: &Origin,
        cell: Option<(&str, usize, usize)>,
        was: Option<&str>,
    ) -> usize {
        let step = match (&value.read_from, cell) {
            (None, Some(cell)) => self.folded_cell(value, origin, cell),
            (row, _) => {
                let subject = self.subject(origin.clone(), value.value.clone(), row.clone());
                // An item of a list has its list's origin, and must not show the other items.
                if self.is_whole(&subject) { self.step(subject) } else { self.item(value, origin) }
            }
        };
        self.write_pending(ReadBy::Number);
        let number = [step.into()].into_iter().chain(was.map(serde_json::Value::from));
        self.origins.numbers.push(number.collect());
        self.origins.numbers.len() - 1
    }

    /// Gives the claim's place in the list. Add the numbers first, since they may show more of their operands.
    pub fn add_claim(&mut self, guard: &GuardedText, replaced: Option<String>) -> usize {
        let results = self.results();
        let formula = self.discretion.formula(&guard.formula);
        if !self.claims.contains_key(&guard.claim) {
            let expression = results.experiment.claims.get(&guard.claim).and_then(Setting::expression);
            let mut lines = Requirements::new();
            for requirement in expression.map(|expression| expression.requirements(results)).unwrap_or_default() {
                let terms = self.with_shares(requirement.terms);
                lines.push((requirement.holds, self.line(&terms, results, None, ReadBy::Claim, &formula)));
            }
            self.write_pending(ReadBy::Claim);
            self.claims.insert(guard.claim.clone(), lines);
        }
        let claim = Claim {
            holds: guard.holds,
            lines: self.claims[&guard.claim].clone(),
            code: format!("{} = {formula}", guard.claim),
            run: self.command(&results.experiment.name, "--value", &guard.claim),
            otherwise: guard.branch == Branch::Else,
            replaced,
        };
        self.origins.claims.push(claim);
        self.origins.claims.len() - 1
    }

    fn subject(&self, origin: Origin, value: Value, row: Option<Row>) -> Subject {
        match row.filter(|row| row.columns().grid.is_some()) {
            Some(row) if self.results().repeats_param(&row, &origin.name) => {
                Subject { origin: Origin { grid: None, ..origin }, value, place: Within::Experiment }
            }
            Some(row) => Subject { origin, value, place: Within::Row(row) },
            None => Subject { origin, value, place: Within::Experiment },
        }
    }

    /// Whether its value is all that its origin and its row stand for.
    fn is_whole(&self, Subject { origin, value, place }: &Subject) -> bool {
        match place {
            Within::Row(row) => row.get(&origin.name) == Some(value),
            _ => {
                origin.grid.is_none() && self.results().owner(&origin.experiment).named.get(&origin.name) == Some(value)
            }
        }
    }

    fn step(&mut self, subject: Subject) -> usize {
        let rows = match &subject.place {
            Within::Experiment => Vec::new(),
            Within::Row(row) => vec![key_of(row)],
            // The empty key keeps a column of one row apart from that row's cell.
            Within::Rows(grid) => grid.rows().iter().map(key_of).chain([Vec::new()]).collect(),
        };
        *self.steps.entry((subject.origin.clone(), rows)).or_insert_with(|| {
            self.origins.steps.push(Step::default());
            self.pending.push((self.origins.steps.len() - 1, subject));
            self.origins.steps.len() - 1
        })
    }

    /// A step that has no operands.
    fn leaf(&mut self, text: &str, about: About, run: Option<Command>) -> usize {
        let quantity = self.origins.quantities.insert_full(about).0;
        let row = self.origins.rows.insert_full(Vec::new()).0;
        self.origins.steps.push(Step { text: text.to_owned(), quantity, row, run, ..Step::default() });
        self.origins.steps.len() - 1
    }

    fn about(&mut self, origin: &Origin, notes: Vec<String>) -> About {
        let notes = self.origins.notes.insert_full(notes.join(" ")).0;
        let (label, lesson) = (self.labels().column(origin), self.lesson_of(&origin.experiment));
        About { label, notes, code: origin.name.clone(), lesson }
    }

    fn item(&mut self, value: &PrintedValue, list: &Origin) -> usize {
        let about = self.about(list, vec![self.say(words::ITEM, "")]);
        let name =
            list.grid.as_ref().map_or_else(|| list.name.clone(), |grid| rerun::expression(grid, None, &list.name));
        let run = self.command(&list.experiment, "--value", &name);
        self.leaf(&value.text, about, Some(run))
    }

    /// A table's cell that stands for several rows.
    fn folded_cell(
        &mut self,
        value: &PrintedValue,
        origin: &Origin,
        (table, row, column): (&str, usize, usize),
    ) -> usize {
        let (owner, name) = self.results().table_owner(table);
        let run = Some(self.command(&origin.experiment, "--table", name));
        let over = owner.experiment.tables[name].selection.over.as_ref().map_or("", |over| &over.text);
        if self.labels().is_axis(origin) && origin.name != over {
            let about = self.about(origin, vec![self.say(words::RUN_SETTING, "")]);
            return self.leaf(&value.text, about, run);
        }
        let axis = self.labels().column(&Origin { name: over.to_owned(), ..origin.clone() });
        let about = self.about(origin, vec![self.say(words::FOR_EACH, &axis)]);
        let step = self.leaf(&value.text, about, run);
        let column_of = |grid: Grid| {
            let value = grid.column(&origin.name).ok()?;
            Some(Term::Read(Reading {
                spelling: String::new(),
                value,
                source: ReadFrom::Column(grid, origin.name.clone()),
            }))
        };
        let values = owner.folded_rows(name, row, column).and_then(column_of).unwrap_or(Term::Unknown);
        let function = owner.tables[name].headings[column].reduce.unwrap_or("mean");
        let fold = Term::Worded(function.to_owned(), vec![vec![values]]);
        self.origins.steps[step].line = self.line(&[fold], owner, None, ReadBy::Number, "");
        step
    }

    /// With each constant as a percentage, if the terms only compare percentages with constants.
    fn with_shares(&self, terms: Vec<Term>) -> Vec<Term> {
        let is_share = |origin: Origin| self.labels().format(Some(&origin)).percent;
        let fits = |term: &Term| match term {
            Term::Sign(sign) => ["<", "≤", ">", "≥", "=", "≠"].contains(&sign.trim()),
            Term::Constant(_) => true,
            Term::Read(Reading { source: ReadFrom::Name(name), .. }) => is_share(self.results().origin_of(name)),
            Term::Read(Reading { source: ReadFrom::Cell(row, name), .. }) => is_share(Origin::new(row.columns(), name)),
            _ => false,
        };
        if !terms.iter().all(fits) || !terms.iter().any(|term| matches!(term, Term::Read(_))) {
            return terms;
        }
        let as_share = |term| if let Term::Constant(Value::Number(number)) = term { Term::Share(number) } else { term };
        terms.into_iter().map(as_share).collect()
    }

    fn write_pending(&mut self, read_by: ReadBy) {
        while let Some((index, subject)) = self.pending.pop() {
            self.origins.steps[index] = self.write(&subject, read_by);
        }
    }

    fn writer(&self) -> Writer<'a> {
        Writer { locale: self.page.outline.locale, words: &self.page.outline.words, discretion: self.discretion }
    }

    /// `formula` is of the experiment `owner`, and reads `row` if it is a derived column's.
    fn line(&mut self, terms: &[Term], owner: &Results, row: Option<&Row>, read_by: ReadBy, formula: &str) -> Line {
        self.writer().line(terms, &mut |operand| match operand {
            Operand::Read(reading) => Piece::Step(self.operand(reading, owner, row, read_by, formula)),
            Operand::Rows(grid) if self.discretion.is_file(&Origin::new(grid.columns(), "")) => {
                Piece::Text(self.say(words::ROWS, WITHHELD))
            }
            Operand::Rows(grid) => Piece::Text(self.say(words::ROWS, &self.count(grid.rows().len()))),
        })
    }

    fn operand(
        &mut self,
        reading: &Reading,
        owner: &Results,
        row: Option<&Row>,
        read_by: ReadBy,
        formula: &str,
    ) -> usize {
        let value = reading.value.clone();
        let in_row = |row: &Row, name| self.subject(Origin::new(row.columns(), name), value.clone(), Some(row.clone()));
        let subject = match &reading.source {
            ReadFrom::Name(name) => match row.filter(|row| row.get(name).is_some()) {
                Some(row) => in_row(row, name),
                None => Subject { origin: owner.origin_of(name), value, place: Within::Experiment },
            },
            ReadFrom::Cell(row, column) => in_row(row, column),
            ReadFrom::Column(grid, column) => {
                Subject { origin: Origin::new(grid.columns(), column), value, place: Within::Rows(grid.clone()) }
            }
            ReadFrom::Output => {
                let program = owner.origin_of(reading.spelling.split('.').next().unwrap_or_default());
                let about = self.about(&program, vec![self.say(words::PRINTED_BY, &program.name)]);
                return self.leaf(&self.text_of(&value, &program), about, None);
            }
        };
        let text = self.text_of(&subject.value, &subject.origin);
        if self.discretion.allows(&subject.value, &text, &subject.origin, read_by, formula) {
            return self.step(subject);
        }
        let about = self.about(&subject.origin, vec![self.say(words::NOT_PUBLISHED, "")]);
        self.leaf(WITHHELD, about, None)
    }

    fn lesson_of(&self, experiment: &str) -> Option<(String, String)> {
        let entry = self.page.outline.entry(experiment).filter(|entry| entry.name != self.page.name)?;
        Some((self.page.links.page(entry.language, Some(entry.name)), entry.title().to_owned()))
    }

    fn command(&mut self, experiment: &str, flag: &str, last_word: &str) -> Command {
        (self.origins.commands.insert_full(self.page.rerun.command(experiment, flag)).0, rerun::for_shell(last_word))
    }
}
