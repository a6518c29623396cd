//! `--set NAME=VALUE`: a change to an experiment for one run.

use super::bindings::Bindings;
use super::models::{Settable, not_settable};
use super::setting::Form;
use super::{Experiment, GridSpec, Imports, Item, Setting, TableColumn, Text, tree};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source};
use crate::expr::{Scope, Value};
use crate::sim::Field;

/// The name that messages give the command line, where they would give a file's.
const COMMAND_LINE: &str = "--set";

#[derive(Debug, Clone)]
pub struct Override {
    name: String,
    item: Item,
}

impl Override {
    pub fn parse(text: &str) -> Result<Self, Diagnostics> {
        let (name, value) = text.split_once('=').map(|(name, value)| (name.trim(), value.trim())).unwrap_or_default();
        if name.is_empty() || value.is_empty() || text.contains('\n') {
            return Err(Problem::new(format!("`--set {text}` is not NAME=VALUE"))
                .hint("as in `--set capacity=500`")
                .into());
        }
        let parse = |value: &str| {
            let table = tree::parse(&Source::new(COMMAND_LINE, &format!("{} = {value}", quoted_key(name))))?;
            table
                .into_values()
                .next()
                .ok_or_else(|| Diagnostics::from(Problem::new(format!("cannot read `--set {text}`"))))
        };
        let item = parse(value).or_else(|error| parse(&quote_bare_words(value).ok_or(error)?))?;
        Ok(Self { name: name.to_owned(), item })
    }

    pub(super) fn apply(&self, experiment: &mut Experiment) -> Result<(), Diagnostic> {
        let Self { name, item } = self;
        // As a reader's control does, this leaves alone the grids that set the param themselves.
        if let Some(param) = name.strip_prefix("params.").filter(|param| experiment.params.contains_key(*param)) {
            experiment.params[param] = Setting::read_for(item, None)?;
            experiment.is_overridden = true;
            return Ok(());
        }
        let mut known: Vec<&str> = experiment.params.keys().map(String::as_str).collect();
        known.extend(experiment.all_models().flat_map(|model| model.field_names()));
        known.extend(
            experiment.grids.values().flat_map(|grid| grid.own_keys(&experiment.params)).map(|(key, _)| &**key),
        );
        if !known.contains(&name.as_str()) {
            return Err(not_settable(
                experiment,
                name,
                item.items().first().map_or("1", |first| first.span.text()),
                known.into_iter(),
            )
            .at(&item.key));
        }
        let field = experiment.all_models().find_map(|model| Settable::new(experiment, Some(model)).field(name));
        let setting = Setting::read_for(item, field)?;
        let is_axis = is_list(&setting) && !field.is_some_and(Field::takes_list) && !param_is_list(experiment, name);
        if is_axis {
            show_in_tables(experiment, name, item);
            experiment.swept.insert(name.clone());
        }
        experiment.is_overridden = true;
        let is_param = experiment.params.contains_key(name);
        for grid in experiment.grids.values_mut().filter(|grid| is_param || has_field(grid, name)) {
            for case in grid.cases.values_mut() {
                case.settings.shift_remove(name);
            }
            match grid.settings.get_mut(name) {
                // A one-value axis keeps its column in what `run` prints.
                Some(old) if !is_list(&setting) && matches!(old.form, Form::List(_)) => {
                    *old = Setting { form: Form::List(vec![setting.clone()]), ..setting.clone() };
                }
                Some(old) => *old = setting.clone(),
                None if is_axis || !is_param => grid.settings.extend([(name.clone(), setting.clone())]),
                None => {}
            }
        }
        if is_param && !is_axis {
            experiment.params[name] = setting;
        }
        Ok(())
    }
}

fn quoted_key(name: &str) -> String {
    if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
        name.to_owned()
    } else {
        toml::Value::from(name).to_string()
    }
}

/// `lru` and `[lru,arc]`, as a shell leaves them. `0,25` stays an error.
fn quote_bare_words(value: &str) -> Option<String> {
    let quote = |word: &str| match word.parse::<toml::Value>() {
        Ok(_) => Some(word.to_owned()),
        Err(_) => word.contains(|c: char| c.is_alphabetic() || c == '=').then(|| toml::Value::from(word).to_string()),
    };
    match value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(items) => Some(format!(
            "[{}]",
            items.split(',').map(|item| quote(item.trim())).collect::<Option<Vec<_>>>()?.join(", ")
        )),
        None => quote(value),
    }
}

fn is_list(setting: &Setting) -> bool {
    matches!(setting.form, Form::List(_)) || matches!(setting.constant(), Some(Value::List(_)))
}

/// Whether the name is a field of the grid's model or, if it has none, one of its own keys.
fn has_field(grid: &GridSpec, name: &str) -> bool {
    match &grid.model {
        Some(model) => model.field_names().any(|field| field == name),
        None => grid.keys().any(|(key, _)| key == name),
    }
}

/// Whether a param's own value is a list, so that a new list replaces it whole.
fn param_is_list(experiment: &Experiment, name: &str) -> bool {
    let declared = Bindings::declared(experiment, &Imports::default()).ok().and_then(|params| params.get(name).ok());
    matches!(declared, Some(Value::List(_))) || experiment.params.get(name).is_some_and(is_list)
}

/// A new axis needs a column, or the rows that it adds to a table could not be told apart.
fn show_in_tables(experiment: &mut Experiment, name: &str, item: &Item) {
    for table in experiment.tables.values_mut() {
        let Some(grid) = experiment.grids.get(&table.selection.grid.text) else { continue };
        let gets_it = experiment.params.contains_key(name) || has_field(grid, name);
        let is_new = grid.settings.get(name).is_none_or(|old| matches!(old.form, Form::Literal(_)));
        if gets_it && is_new && table.columns.iter().all(|column| column.column.text != name) {
            table.columns.insert(0, TableColumn::plain(Text { text: name.to_owned(), span: item.key.clone() }));
        }
    }
}
