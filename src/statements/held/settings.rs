//! What the author has set: the params, the fields and axes of the experiment file, and the constants of its programs.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::lock::{Rounded, SectionRecord, TableRecord, word_of};
use crate::diagnostic::Problem;
use crate::experiment::{Content, Item, Table};
use crate::expr::{Expr, Row, Scope, Value};
use crate::maps::{HashSet, IndexMap, IndexSet};
use crate::results::Results;
use crate::statements::constants::{constants, numbers_in_texts};
use crate::statements::phrase::{Phrase, are_alike};

/// The row through which a recorded expression reads a setting that is no param.
const ROW: &str = "_setting";
/// The sections of an experiment file that say what is run. The others only say how it is shown.
pub const RUN_SECTIONS: [&str; 4] = ["workloads", "model", "models", "grids"];
/// What a record has for a param that is a number, so that it is noticed when that becomes a word.
const ANY_NUMBER: &str = "#";
/// In a record, this stands before a word that a formula gave.
pub const WORKED_OUT: &str = "= ";
/// A smaller number in a program's text is too often a width or a part of a name.
const LEAST_ECHOED: f64 = 100.0;
/// Bounds the work for one sentence, and the size of the lock.
const MOST_SINGLE: usize = 96;

pub struct Settings<'a> {
    results: &'a Results,
    /// Those that hold a number or a list of numbers.
    pub numeric: Vec<Setting>,
    pub sections: Vec<SectionRecord>,
    /// Numbers that a program has typed inside a text, so that it prints them whatever its settings are.
    echoed: HashSet<u64>,
    row: Row,
    record: OnceCell<TableRecord>,
}

pub struct Setting {
    pub expression: String,
    /// Its name, and its label if it has one.
    pub names: Vec<Phrase>,
    pub value: Value,
    /// Whether it is only the numbers that stand in a formula.
    pub is_formula: bool,
}

impl Setting {
    /// Takes a sentence's folded words.
    pub fn is_named_in(&self, words: &[String]) -> bool {
        self.share_named_in(words) > 0.0
    }

    /// How much of its name is among a sentence's folded words, from 0 to 1.
    pub fn share_named_in(&self, words: &[String]) -> f64 {
        let is_there = |own: &&String| words.iter().any(|word| are_alike(word, own));
        let share = |name: &Phrase| name.words.iter().filter(is_there).count() as f64 / name.words.len().max(1) as f64;
        self.names.iter().map(share).fold(0.0, f64::max)
    }

    /// Authors change a seed often, and seldom speak of it.
    pub fn is_seed(&self) -> bool {
        self.names.iter().any(Phrase::names_a_seed)
    }
}

impl<'a> Settings<'a> {
    /// `listings` are the programs that the lesson shows.
    pub fn of(results: &'a Results, listings: &[&str]) -> Self {
        let mut finder = Finder::default();
        finder.params(results);
        for (name, item) in &results.experiment.tree {
            match &item.content {
                Content::Table(table) if RUN_SECTIONS.contains(&name.as_str()) => finder.section(results, name, table),
                _ => {}
            }
            finder.formulas(name, item);
        }
        let experiment = &results.experiment;
        let scripts = experiment.programs.keys().filter_map(|name| experiment.input_file(name));
        let scripts: Vec<_> = scripts.filter_map(|path| results.input_text(&path, "").ok()).collect();
        let sources: IndexSet<&str> =
            listings.iter().copied().chain(scripts.iter().map(String::as_str)).map(str::trim).collect();
        let mut echoed = HashSet::default();
        // A listing of the experiment itself has nothing new.
        for source in sources.into_iter().filter(|source| toml::from_str::<toml::Table>(source).is_err()) {
            finder.program(source);
            let numbers = numbers_in_texts(source).into_iter().filter(|number| *number >= LEAST_ECHOED);
            echoed.extend(numbers.map(f64::to_bits));
        }
        let sections = finder.sections.into_iter().map(|(section, words)| SectionRecord { section, words }).collect();
        let row = Row::from_pairs("", finder.cells);
        Self { results, numeric: finder.numeric, sections, echoed, row, record: OnceCell::new() }
    }

    /// Those that hold one number, each with it.
    pub fn single_numbers(&self) -> impl Iterator<Item = (&Setting, f64)> {
        self.numeric
            .iter()
            .filter_map(|setting| Some((setting, setting.value.number().ok()?.to_f64())))
            .take(MOST_SINGLE)
    }

    /// The single numbers, as a table of one row.
    pub fn record(&self) -> &TableRecord {
        self.record.get_or_init(|| {
            let column =
                |(setting, number): (&Setting, f64)| (readable(&setting.expression), vec![Rounded::new(number)]);
            TableRecord::new("[settings]", Vec::new(), self.single_numbers().map(column).collect())
        })
    }

    pub fn is_echoed(&self, number: f64) -> bool {
        self.echoed.contains(&number.to_bits())
    }

    /// The numbers that a recorded expression gives today: one, several for a list, or none if it has no value any more.
    pub fn evaluate(&self, expression: &str) -> Vec<f64> {
        Expr::parse(expression).and_then(|expr| expr.eval(self)).map(|value| numbers_of(&value)).unwrap_or_default()
    }
}

impl Scope for Settings<'_> {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        if name == ROW { Ok(Value::Row(self.row.clone())) } else { self.results.get(name) }
    }
}

pub fn numbers_of(value: &Value) -> Vec<f64> {
    value.choices().iter().filter_map(|item| Some(item.number().ok()?.to_f64())).collect()
}

/// A recorded expression as a message shows it.
pub fn readable(expression: &str) -> String {
    let mut parts = expression.split(&format!("{ROW}[\"")).map(str::to_owned).collect::<Vec<_>>();
    parts.iter_mut().skip(1).for_each(|part| *part = part.replacen("\"]", "", 1));
    parts.concat()
}

#[derive(Default)]
struct Finder {
    numeric: Vec<Setting>,
    sections: IndexMap<String, IndexMap<String, String>>,
    cells: IndexMap<String, Value>,
}

impl Finder {
    fn params(&mut self, results: &Results) {
        let used = results.uses.0.iter().map(|(alias, used)| (format!("{alias}."), &**used));
        for (prefix, owner) in [(String::new(), results)].into_iter().chain(used) {
            for (name, value) in owner.experiment.params.keys().filter_map(|name| owner.named.get_key_value(name)) {
                let label = owner.style(&owner.origin_of(name)).label.map(|label| Phrase::new(&label.text));
                let names = [Phrase::new(name)].into_iter().chain(label).collect();
                let expression = format!("{prefix}{name}");
                if prefix.is_empty() {
                    let word = word_of(value).unwrap_or_else(|| ANY_NUMBER.to_owned());
                    self.sections.entry("params".to_owned()).or_default().insert(name.clone(), word);
                }
                self.numeric.push(Setting { expression, names, value: value.clone(), is_formula: false });
            }
        }
    }

    fn add(&mut self, path: String, name: &str, value: Value, is_formula: bool) {
        let expression = format!("{ROW}[{}]", Value::text(&path).to_json());
        if !numbers_of(&value).is_empty() && !self.cells.contains_key(&path) {
            self.numeric.push(Setting { expression, names: vec![Phrase::new(name)], value: value.clone(), is_formula });
            self.cells.insert(path, value);
        }
    }

    fn section(&mut self, results: &Results, path: &str, table: &Table) {
        for (name, item) in table {
            let own = format!("{path}.{name}");
            match &item.content {
                Content::Table(inner) => self.section(results, &own, inner),
                _ if name == "label" => {}
                _ if let Some(formula) = formula(item) => {
                    let word = Expr::parse(formula).and_then(|expr| expr.eval(results)).ok().as_ref().and_then(word_of);
                    let words = self.sections.entry(path.to_owned()).or_default();
                    words.extend(word.map(|word| (name.clone(), format!("{WORKED_OUT}{word}"))));
                }
                Content::Scalar(value) => {
                    let words = self.sections.entry(path.to_owned()).or_default();
                    words.extend(word_of(value).map(|word| (name.clone(), word)));
                    self.add(own, name, value.clone(), false);
                }
                Content::Array(items) => {
                    let mut values = Vec::new();
                    for item in items {
                        match &item.content {
                            Content::Scalar(value) => values.push(value.clone()),
                            Content::Table(case) => {
                                if let Some(Content::Scalar(case_name)) = case.get("name").map(|name| &name.content) {
                                    self.section(results, &format!("{own}.{case_name}"), case);
                                }
                            }
                            Content::Array(_) => {}
                        }
                    }
                    // A model's lists are its command and the like. A grid's are its axes.
                    let choices: BTreeSet<String> =
                        values.iter().filter(|_| path.starts_with("grids")).filter_map(word_of).collect();
                    let words = self.sections.entry(path.to_owned()).or_default();
                    words.extend((!choices.is_empty()).then(|| (name.clone(), Vec::from_iter(choices).join(", "))));
                    self.add(own, name, Value::List(values.into()), false);
                }
            }
        }
    }

    /// The 2 of `= 2 * days` is a setting too, which a sentence may call "twice".
    fn formulas(&mut self, path: &str, item: &Item) {
        match (&item.content, formula(item)) {
            (Content::Table(table), _) if path != "claims" => {
                table.iter().for_each(|(name, inner)| self.formulas(&format!("{path}.{name}"), inner));
            }
            (_, Some(formula)) => {
                let mut operands = Vec::new();
                let words: Vec<&str> = formula.split_whitespace().map(|word| word.trim_matches(['(', ')'])).collect();
                for pair in words.windows(2) {
                    if let ["*" | "/", number] | [number, "*"] = pair {
                        operands
                            .extend(number.replace('_', "").parse().ok().and_then(|number| Value::float(number).ok()));
                    }
                }
                self.add(path.to_owned(), path, Value::List(operands.into()), true);
            }
            _ => {}
        }
    }

    fn program(&mut self, source: &str) {
        for constant in constants(source) {
            if let Some(word) = word_of(&constant.value) {
                let words = self.sections.entry("constants".to_owned()).or_default();
                words.entry(constant.name.to_owned()).or_insert(word);
            }
            // A listing shows a param's number where the program has a tag.
            let is_it =
                |known: &Setting| known.value == constant.value && known.expression.eq_ignore_ascii_case(constant.name);
            if self.numeric.iter().any(is_it) {
                continue;
            }
            // Another program's constant of the same name is known by its turn.
            let mut paths = (1..).map(|turn| format!("{}{}", constant.name, "'".repeat(turn - 1))).take(8);
            if let Some(path) = paths.find(|path| !self.cells.contains_key(path)) {
                self.add(path, constant.name, constant.value, false);
            }
        }
    }
}

fn formula(item: &Item) -> Option<&str> {
    match &item.content {
        Content::Scalar(Value::Text(text)) => text.strip_prefix('='),
        _ => None,
    }
}
