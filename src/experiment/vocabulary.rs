//! Refuses a comparison with a word that the column can never hold: `eviction != 'lur'` would be true whatever was
//! measured, and so would `!= 'LRU'`, which is only the label of `lru`.

use super::{CASE, Experiment, Label, Setting, WORKLOAD};
use crate::diagnostic::{Diagnostics, Problem};
use crate::expr::{Shapes, Subject};
use crate::maps::{HashMap, HashSet, IndexSet};
use crate::sim::Field;

/// Whether it makes sense to ask if a param or a row's column is `word`.
pub(super) fn check_word(experiment: &Experiment, column: &str, word: &str) -> Result<(), Problem> {
    let is_case = column == CASE && experiment.grids.values().any(|grid| grid.cases.contains_key(word));
    if is_case || experiment.columns.get(column).is_some_and(|column| column.labels.contains_key(word)) {
        return Ok(());
    }
    let words = words_of(experiment, column);
    if words.contains(word) {
        return Ok(());
    }
    match labels_of(experiment, column).find(|(_, label)| label.text == word) {
        Some((name, _)) => Err(is_label(word, name)),
        None if words.is_empty() => Ok(()),
        None => Err(Problem::unknown(column, word, words).field(word)),
    }
}

/// The declarations, in the models and their rows, of what has this name.
fn fields_named<'a>(experiment: &'a Experiment, column: &'a str) -> impl Iterator<Item = &'a Field> {
    let of_models = experiment.all_models().flat_map(|model| &model.kind.declaration.fields);
    let of_rows = experiment.grids.values().flat_map(|grid| &grid.rows).flat_map(|rows| &rows.table.columns);
    of_models.chain(of_rows).filter(move |field| field.name == column)
}

/// Whether the author or a program can put any word in the column.
fn is_open(experiment: &Experiment, column: &str) -> bool {
    experiment.params.contains_key(column)
        || experiment.columns.get(column).is_some_and(|column| column.value.is_some())
        || experiment.all_models().flat_map(|model| &model.extra_metrics).any(|metric| metric.text == column)
        || experiment.grids.values().flat_map(|grid| grid.own_keys(&experiment.params)).any(|(key, _)| key == column)
        || fields_named(experiment, column).any(|field| field.words().is_empty())
}

/// Every word that the column can hold; none if it can hold any.
fn words_of<'a>(experiment: &'a Experiment, column: &'a str) -> IndexSet<&'a str> {
    let mut words = IndexSet::default();
    if is_open(experiment, column) {
        return words;
    }
    words.extend(fields_named(experiment, column).flat_map(Field::words).map(|(word, _)| word));
    words.extend(experiment.data.values().flat_map(|data| data.words_of(column)));
    match column {
        CASE => words.extend(experiment.grids.values().flat_map(|grid| grid.cases.keys()).map(String::as_str)),
        WORKLOAD => words.extend(experiment.workloads.keys().map(String::as_str)),
        _ => {}
    }
    words
}

/// Each of the column's values that has a label.
fn labels_of<'a>(experiment: &'a Experiment, column: &str) -> impl Iterator<Item = (&'a String, &'a Label)> + use<'a> {
    let grids = (column == CASE).then(|| experiment.grids.values()).into_iter().flatten();
    let of_cases = grids.flat_map(|grid| &grid.cases).filter_map(|(name, case)| Some((name, case.label.as_ref()?)));
    experiment.columns.get(column).into_iter().flat_map(|column| &column.labels).chain(of_cases)
}

pub(super) fn check(
    experiment: &Experiment,
    shapes: &Shapes,
    measured: &HashSet<String>,
    diagnostics: &mut Diagnostics,
) {
    check_labelled_words(experiment, diagnostics);
    check_labels_in_claims(experiment, measured, diagnostics);
    let values = experiment.values.values().map(|value| &value.setting);
    let settings = experiment.derived().map(|(_, value)| value).chain(values).chain(experiment.claims.values());
    for (expr, span) in settings.flat_map(Setting::expressions) {
        for (subject, word) in expr.compared_words(shapes) {
            if let Some(column) = column_of(experiment, subject, shapes) {
                diagnostics
                    .keep(check_word(experiment, column, word).map_err(|problem| problem.at(&span.narrow(word))));
            }
        }
    }
}

/// A field that holds only words can have labels for only those.
fn check_labelled_words(experiment: &Experiment, diagnostics: &mut Diagnostics) {
    for (name, column) in experiment.columns.iter().filter(|(_, column)| !column.labels.is_empty()) {
        let fields: Vec<&Field> = fields_named(experiment, name).collect();
        let is_in_data = experiment.data.values().any(|data| data.columns.contains(name));
        if fields.is_empty()
            || is_in_data
            || is_open(experiment, name)
            || fields.iter().any(|field| field.takes_number())
        {
            continue;
        }
        let words = words_of(experiment, name);
        for (value, label) in column.labels.iter().filter(|(value, _)| !words.contains(value.as_str())) {
            diagnostics.push(Problem::unknown(name, value, &words).at(&label.span));
        }
    }
}

/// The param or column of this experiment that is meant, also through a value that is just that.
fn column_of<'a>(experiment: &'a Experiment, subject: Subject<'a>, shapes: &Shapes) -> Option<&'a str> {
    let values = &experiment.values;
    let subject = match subject {
        Subject::Name(name) if values.contains_key(name) => values[name].setting.expression()?.subject(shapes)?,
        other => other,
    };
    match subject {
        Subject::Name(name) => (!values.contains_key(name)).then_some(name),
        Subject::Column(columns, name) => (columns.experiment == experiment.name).then_some(name),
    }
}

/// However a claim comes by its text, a label in it is a mistake, unless it is what a program printed.
fn check_labels_in_claims(experiment: &Experiment, measured: &HashSet<String>, diagnostics: &mut Diagnostics) {
    let columns = experiment.columns.keys().map(String::as_str).chain([CASE]);
    let labelled: Vec<(&String, &Label)> = columns.flat_map(|name| labels_of(experiment, name)).collect();
    let mut names: HashMap<&str, &String> = labelled.iter().map(|(name, label)| (label.text.as_str(), *name)).collect();
    for (name, _) in labelled {
        names.remove(name.as_str());
    }
    for (expr, span) in experiment.claims.values().flat_map(Setting::expressions) {
        if expr.names().iter().any(|name| experiment.programs.contains_key(name)) {
            continue;
        }
        let texts = expr.texts().into_iter().filter(|text| !measured.contains(*text));
        for (label, name) in texts.filter_map(|text| names.get_key_value(text)) {
            diagnostics.push(is_label(label, name).at(&span.narrow(label)));
        }
    }
}

fn is_label(label: &str, name: &str) -> Problem {
    Problem::new(format!("`{label}` is a label, and comparisons see names"))
        .hint(format!("write `{name}` in its place"))
        .field(label)
}
