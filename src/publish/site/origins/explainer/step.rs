//! What one step tells a reader: its value, how that came about, its row, and the command that gives it again.

use super::{Explainer, Subject, Within, key_of};
use crate::experiment::CI_SUFFIX;
use crate::expr::{Key, Row, Value};
use crate::locale::{Format, Unit};
use crate::maps::IndexMap;
use crate::publish::site::origins::{About, Command, Line, Settings, Step, rerun};
use crate::publish::site::words;
use crate::publish::unshown::ReadBy;
use crate::results::{Derivation, Origin};

/// Enough to check a calculation whose operands are shown rounded.
const EXACT_DIGITS: u8 = 6;

impl Explainer<'_> {
    pub(super) fn write(&mut self, subject: &Subject, read_by: ReadBy) -> Step {
        let (results, own) = (self.results(), &subject.origin);
        // A value that is just one cell keeps its label, and is explained as that cell.
        let provenance = results.provenance(own);
        let origin = provenance.column.unwrap_or(own);
        let (row, rows) = match &subject.place {
            Within::Row(row) => (Some(row), std::slice::from_ref(row)),
            Within::Rows(grid) => (None, grid.rows()),
            Within::Experiment => (provenance.row, provenance.row.map_or(&[][..], std::slice::from_ref)),
        };
        let derivation = results.derivation(origin, row);
        let notes = self.notes(&derivation, origin, rows);
        let mut about = About { lesson: self.lesson_of(&origin.experiment), ..self.about(own, notes) };
        let mut formula = provenance.formula;
        let mut line = Line::new();
        if let Derivation::Worked { formula: expression, terms } = &derivation {
            formula = formula.or(Some(expression.text()));
            let public = self.discretion.formula(expression.text());
            line = self.line(terms, results.owner(&origin.experiment), row, read_by, &public);
        }
        if let Some(formula) = formula {
            about.code += &format!(" = {}", self.discretion.formula(formula));
        }
        let interval = row.and_then(|row| row.get(&format!("{}{CI_SUFFIX}", origin.name)));
        let interval = interval.filter(|_| {
            let column = Origin { name: format!("{}{CI_SUFFIX}", origin.name), ..origin.clone() };
            matches!(results.derivation(&column, row), Derivation::Interval)
        });
        let (text, settings) = (self.text_of(&subject.value, own), self.settings(rows));
        Step {
            exact: self.exact(&subject.value, own).filter(|exact| *exact != text),
            interval: interval.map(|interval| self.labels().value(interval, own)),
            text,
            quantity: self.origins.quantities.insert_full(about).0,
            row: self.origins.rows.insert_full(settings).0,
            run: Some(self.rerun(subject)),
            line,
        }
    }

    pub(super) fn text_of(&self, value: &Value, origin: &Origin) -> String {
        match value {
            Value::Bool(flag) if self.labels().value_label(value, origin).is_none() => {
                self.say(if *flag { words::TRUE } else { words::FALSE }, "")
            }
            _ => self.labels().brief(value, origin),
        }
    }

    fn exact(&self, value: &Value, origin: &Origin) -> Option<String> {
        let number = value.number().ok().filter(|_| self.labels().value_label(value, origin).is_none())?;
        let shown = self.labels().format(Some(origin));
        let is_scaled = matches!(shown.unit, Some(Unit::Bytes | Unit::BinaryBytes));
        if number.whole().is_some() && !is_scaled && shown.digits.is_none() {
            return None;
        }
        let is_long = number.whole().is_some() || number.to_f64().abs() >= 10_u32.pow(EXACT_DIGITS.into()).into();
        let (decimals, digits) = if is_long { (Some(0), None) } else { (None, Some(EXACT_DIGITS)) };
        let unit = shown.unit.filter(|_| !is_scaled);
        Some(self.page.outline.locale.number(number, Format { decimals, digits, unit, ..shown }))
    }

    fn notes(&mut self, derivation: &Derivation<'_>, origin: &Origin, rows: &[Row]) -> Vec<String> {
        let mut notes = Vec::new();
        let repeats = self.repeats(origin, rows);
        match derivation {
            Derivation::Given => notes.push(self.say(words::GIVEN, "")),
            Derivation::Setting => notes.push(self.say(words::RUN_SETTING, "")),
            Derivation::Interval => notes.push(self.say(words::INTERVAL, "")),
            Derivation::Measured { model } => {
                notes.push(self.say(words::MEASURED_BY, model));
                let workloads = rows.iter().map(|row| row.get("workload")).collect::<Vec<_>>();
                if let [Some(Value::Text(workload)), ..] = workloads[..]
                    && workloads.iter().all(|other| *other == workloads[0])
                {
                    notes.push(self.say(words::WORKLOAD, workload));
                }
                notes.push(match repeats {
                    Some(runs @ 2..) => self.say(words::MEAN_OF_RUNS, &self.count(runs)),
                    _ => self.say(words::ONE_RUN, ""),
                });
            }
            Derivation::ReadFromFile => {
                notes.push(self.say(words::FROM_FILE, origin.grid.as_deref().unwrap_or_default()));
                let is_key = self.labels().is_axis(origin);
                let lines = repeats.filter(|lines| *lines > 1 && !is_key);
                notes.extend(lines.map(|lines| self.say(words::MEAN_OF_LINES, &self.count(lines))));
            }
            Derivation::Worked { terms, .. } => {
                notes.extend(terms.is_empty().then(|| self.say(words::WORKED_BY_ROW, "")));
                let runs = repeats.filter(|runs| *runs > 1 && self.labels().is_measured(origin));
                notes.extend(runs.map(|runs| self.say(words::WORKED_FROM_MEANS, &self.count(runs))));
            }
        }
        notes
    }

    /// How many runs, or lines of a file, stand behind each of these cells, if that is the same for all.
    fn repeats(&mut self, origin: &Origin, rows: &[Row]) -> Option<usize> {
        if !self.discretion.is_file(origin) {
            return Some(rows.first()?.columns().replicates);
        }
        let results = self.results();
        let lines = self.lines_in_files.entry(origin.clone()).or_insert_with(|| results.lines_behind(origin));
        let first = lines.get(&key_of(rows.first()?))?;
        rows.iter().all(|row| lines.get(&key_of(row)) == Some(first)).then_some(*first)
    }

    /// Each axis, with the values that these rows have for it.
    fn settings(&self, rows: &[Row]) -> Settings {
        let mut settings = Settings::new();
        let Some(columns) = rows.first().map(Row::columns) else { return settings };
        for axis in &columns.axes {
            let origin = Origin::new(columns, axis);
            let cells = rows.iter().filter_map(|row| row.get(axis));
            let values: IndexMap<Key, Value> = cells.map(|cell| (cell.key(), cell.clone())).collect();
            let text = match values.first() {
                None => continue,
                Some((_, only)) if values.len() == 1 => self.text_of(only, &origin),
                Some(_) => self.text_of(&Value::List(values.into_values().collect()), &origin),
            };
            if self.discretion.allows_setting(&origin, &text) {
                settings.push((self.labels().column(&origin), text));
            }
        }
        settings
    }

    fn rerun(&mut self, Subject { origin, place, .. }: &Subject) -> Command {
        let grids = &self.results().owner(&origin.experiment).grids;
        let Some((name, grid)) = origin.grid.as_ref().and_then(|grid| grids.get_key_value(grid)) else {
            return self.command(&origin.experiment, "--value", &origin.name);
        };
        let places = self.row_places.entry((origin.experiment.clone(), name.clone()));
        let places = places.or_insert_with(|| grid.rows().iter().map(key_of).zip(0..).collect());
        let row = if let Within::Row(row) = place { places.get(&key_of(row)).copied() } else { None };
        self.command(&origin.experiment, "--value", &rerun::expression(name, row, &origin.name))
    }
}
