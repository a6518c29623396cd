//! Refuses a comparison with a word that the column can never hold: `eviction != 'lur'` would be true whatever was
//! measured, and so would `!= 'LRU'`, which is only the label of `lru`.

use std::collections::{HashMap, HashSet};

use super::{CASE, Experiment, Label, Setting, WORKLOAD};
use crate::diagnostic::{Diagnostics, Problem};
use crate::expr::{Shapes, Subject};

impl Experiment {
    /// Whether it makes sense to ask if a param or a row's column is `word`.
    pub fn check_word(&self, column: &str, word: &str) -> Result<(), Problem> {
        let is_case = column == CASE && self.grids.values().any(|grid| grid.cases.contains_key(word));
        if is_case || self.columns.get(column).is_some_and(|column| column.labels.contains_key(word)) {
            return Ok(());
        }
        let words = self.words_of(column);
        if words.contains(&word) {
            return Ok(());
        }
        match self.labels_of(column).find(|(_, label)| label.text == word) {
            Some((name, _)) => Err(is_label(word, name)),
            None if words.is_empty() => Ok(()),
            None => Err(Problem::unknown(column, word, words).field(word)),
        }
    }

    /// Every word that the column can hold. A param or a derived column can hold any, and has none here.
    fn words_of(&self, column: &str) -> Vec<&str> {
        let is_derived = self.columns.get(column).is_some_and(|column| column.value.is_some());
        match self.model_field(column) {
            _ if is_derived || self.params.contains_key(column) => Vec::new(),
            Some(field) => field.words().into_iter().map(|(word, _)| word).collect(),
            None if column == CASE => {
                self.grids.values().flat_map(|grid| grid.cases.keys()).map(|name| &**name).collect()
            }
            None if column == WORKLOAD => self.workloads.keys().map(String::as_str).collect(),
            None => Vec::new(),
        }
    }

    /// Each of the column's values that has a label.
    fn labels_of(&self, column: &str) -> impl Iterator<Item = (&String, &Label)> {
        let grids = (column == CASE).then(|| self.grids.values()).into_iter().flatten();
        let of_cases = grids.flat_map(|grid| &grid.cases).filter_map(|(name, case)| Some((name, case.label.as_ref()?)));
        self.columns.get(column).into_iter().flat_map(|column| &column.labels).chain(of_cases)
    }

    pub(super) fn check_words(&self, shapes: &Shapes, measured: &HashSet<String>, found: &mut Diagnostics) {
        self.check_labels_in_claims(measured, found);
        let values = self.values.values().map(|value| &value.setting);
        let settings = self.derived().map(|(_, value)| value).chain(values).chain(self.claims.values());
        for (expr, span) in settings.flat_map(Setting::expressions) {
            for (subject, word) in expr.compared_words(shapes) {
                let checked = self.column_of(subject, shapes).map_or(Ok(()), |column| self.check_word(column, word));
                found.keep(checked.map_err(|problem| problem.at(&span.narrow(word))));
            }
        }
    }

    /// The param or column of this experiment that is meant, also through a value that is just that.
    fn column_of<'a>(&'a self, subject: Subject<'a>, shapes: &Shapes) -> Option<&'a str> {
        let subject = match subject {
            Subject::Name(name) if self.values.contains_key(name) => {
                self.values[name].setting.expression()?.subject(shapes)?
            }
            other => other,
        };
        match subject {
            Subject::Name(name) => (!self.values.contains_key(name)).then_some(name),
            Subject::Column(columns, name) => (columns.experiment == self.name).then_some(name),
        }
    }

    /// However a claim comes by its text, a label in it is a mistake.
    fn check_labels_in_claims(&self, measured: &HashSet<String>, found: &mut Diagnostics) {
        let labelled = || self.columns.keys().map(String::as_str).chain([CASE]).flat_map(|name| self.labels_of(name));
        let mut names: HashMap<&str, &String> = labelled().map(|(name, label)| (label.text.as_str(), name)).collect();
        for (name, _) in labelled() {
            names.remove(name.as_str());
        }
        for (expr, span) in self.claims.values().flat_map(Setting::expressions) {
            let texts = expr.texts().into_iter().filter(|text| !measured.contains(*text));
            for (label, name) in texts.filter_map(|text| names.get_key_value(text)) {
                found.push(is_label(label, name).at(&span.narrow(label)));
            }
        }
    }
}

fn is_label(label: &str, name: &str) -> Problem {
    Problem::new(format!("`{label}` is a label, and comparisons see names"))
        .hint(format!("write `{name}` in its place"))
        .field(label)
}
