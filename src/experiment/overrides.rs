//! `--set NAME=VALUE`: a change to an experiment for one run.

use super::bindings::Bindings;
use super::setting::Form;
use super::{Experiment, Imports, Item, Setting, TableColumn, Text, tree};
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

impl Experiment {
    /// Replaces a param or model field everywhere. A list becomes an axis of every grid.
    pub fn set(&mut self, change: &Override) -> Result<(), Diagnostic> {
        let Override { name, item } = change;
        if !self.is_settable(name) {
            return Err(self.not_settable(name, &[]).at(&item.key));
        }
        let setting = Setting::read_as(item, self.model_field(name).is_some_and(Field::is_literal))?;
        let is_list = matches!(setting.form, Form::List(_)) || matches!(setting.constant(), Some(Value::List(_)));
        let is_axis = is_list && !self.holds_list(name);
        if is_axis {
            self.show_in_tables(name, item);
            self.swept.insert(name.clone());
        }
        self.is_overridden = true;
        for grid in self.grids.values_mut() {
            grid.cases.values_mut().for_each(|case| drop(case.settings.shift_remove(name)));
            match grid.settings.get_mut(name) {
                // A one-value axis keeps its column in what `run` prints.
                Some(old) if !is_list && matches!(old.form, Form::List(_)) => {
                    *old = Setting { form: Form::List(vec![setting.clone()]), ..setting.clone() }
                }
                Some(old) => *old = setting.clone(),
                None if is_axis || !self.params.contains_key(name) => {
                    drop(grid.settings.insert(name.clone(), setting.clone()))
                }
                None => {}
            }
        }
        if let Some(param) = self.params.get_mut(name).filter(|_| !is_axis) {
            *param = setting;
        }
        Ok(())
    }

    /// Whether its own value is a list, so that a new list replaces it whole.
    fn holds_list(&self, name: &str) -> bool {
        let declared = Bindings::declared(self, &Imports::new()).ok().and_then(|params| params.get(name).ok());
        matches!(declared, Some(Value::List(_)))
            || self.params.get(name).is_some_and(|param| matches!(param.form, Form::List(_)))
            || self.model_field(name).is_some_and(Field::takes_list)
    }

    /// A new axis needs a column, or the rows that it adds to a table could not be told apart.
    fn show_in_tables(&mut self, name: &str, item: &Item) {
        for table in self.tables.values_mut() {
            let is_new = self
                .grids
                .get(&table.selection.grid.text)
                .is_some_and(|grid| grid.settings.get(name).is_none_or(|old| matches!(old.form, Form::Literal(_))));
            if is_new && table.columns.iter().all(|column| column.column.text != name) {
                table.columns.insert(0, TableColumn::plain(Text { text: name.to_owned(), span: item.key.clone() }));
            }
        }
    }
}
