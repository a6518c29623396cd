//! `[grids.NAME]`: the points to run.

use std::sync::Arc;

use super::models::{Settable, not_settable};
use super::setting::{Form, read_settings};
use super::tree::optional;
use super::{CASE, Experiment, Item, Label, ModelSpec, Setting, Settings, Text, keys};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::expr::Row;
use crate::maps::IndexMap;
use crate::sim::RowTable;

/// Each is tried on every point.
const MAX_EXCLUDES: usize = 200;

#[derive(Debug, Clone)]
pub struct GridSpec {
    pub span: Span,
    /// None for a grid of arithmetic.
    pub model: Option<Arc<ModelSpec>>,
    pub rows: Option<RowsSpec>,
    pub(super) settings: Settings,
    pub cases: IndexMap<String, Case>,
    /// How many of `settings` come before `cases` in the file.
    pub(super) cases_position: usize,
    pub(super) exclude: Vec<(Span, Settings)>,
    pub(super) replicates: Option<Setting>,
}

/// The table of rows that takes the place of each point's one row.
#[derive(Debug, Clone)]
pub struct RowsSpec {
    pub table: Arc<RowTable>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub label: Option<Label>,
    pub(super) settings: Settings,
}

impl Experiment {
    /// What sets a param or a field in one row of a grid: the row's case, or else the grid, `[params]` or the model.
    pub fn setting_in(&self, grid: &str, row: &Row, name: &str) -> Option<&Setting> {
        let grid = self.grids.get(grid)?;
        let case = row.get(CASE).and_then(|case| grid.cases.get(&case.to_string()));
        let of_grid = case.and_then(|case| case.settings.get(name)).or(grid.settings.get(name));
        of_grid.or(self.params.get(name)).or_else(|| grid.model.as_ref()?.fields.get(name))
    }
}

impl GridSpec {
    /// Of one point.
    pub(super) fn new(span: &Span, model: Option<Arc<ModelSpec>>) -> Self {
        Self {
            span: span.clone(),
            model,
            rows: None,
            settings: Settings::default(),
            cases: IndexMap::default(),
            cases_position: 0,
            exclude: Vec::new(),
            replicates: None,
        }
    }

    /// What it and its cases set.
    pub(super) fn keys(&self) -> impl Iterator<Item = (&String, &Setting)> {
        self.settings.iter().chain(self.cases.values().flat_map(|case| &case.settings))
    }

    /// What gives this key its value in one of its rows: the row's case, an item of an axis, or a fixed setting.
    pub(super) fn setting_at(&self, key: &str, row: &Row) -> Option<&Setting> {
        let case = row.get(CASE).and_then(|name| self.cases.get(&name.to_string()));
        let setting = case.and_then(|case| case.settings.get(key)).or(self.settings.get(key))?;
        let Form::List(items) = &setting.form else { return Some(setting) };
        items.iter().find(|item| item.constant().as_ref() == row.get(key)).or(Some(setting))
    }

    /// In a grid with no model, a key needs no declaration: it is then a column of this grid alone.
    pub(super) fn own_keys<'a>(&'a self, params: &'a Settings) -> impl Iterator<Item = (&'a String, &'a Setting)> {
        self.keys().filter(|(name, _)| self.model.is_none() && !params.contains_key(*name))
    }

    pub(super) fn all_settings(&self) -> impl Iterator<Item = &Setting> {
        let of_filters = self.exclude.iter().flat_map(|(_, filter)| filter.values());
        self.keys().map(|(_, setting)| setting).chain(of_filters).chain(&self.replicates)
    }
}

/// Gives nothing if the grid's columns can't be known.
pub(super) fn read_grid(
    experiment: &Experiment,
    name: &str,
    item: &Item,
    diagnostics: &mut Diagnostics,
) -> Option<GridSpec> {
    let table = diagnostics.keep(item.table())?;
    // A param or a field that is called `model` or `rows` hides the key of that name.
    let picked =
        table.get("model").filter(|_| !Settable::new(experiment, experiment.model.as_deref()).contains("model"));
    let model = match picked {
        Some(picked) => Some(diagnostics.keep(pick_model(experiment, picked))?),
        None => experiment.model.clone(),
    };
    let settable = Settable::new(experiment, model.as_deref());
    let mut reader = GridReader { experiment, name, settable, has_unknown_key: false, diagnostics };
    let mut grid = GridSpec::new(&item.key, model.clone());
    for (key, item) in table {
        match key.as_str() {
            "model" if picked.is_some() => {}
            "rows" if !settable.contains(key) && (model.is_some() || item.text().is_ok_and(is_word)) => {
                grid.rows = Some(reader.diagnostics.keep(pick_rows(settable, item))?);
            }
            "cases" => {
                grid.cases_position = grid.settings.len();
                grid.cases = reader.cases(item);
            }
            "exclude" => grid.exclude = reader.excludes(item),
            "replicates" if model.is_none() => {
                let problem = Problem::new("this grid has no model, so its replicates would all be the same");
                reader.diagnostics.push(problem.hint("remove `replicates`").at(&item.key));
            }
            "replicates" => grid.replicates = Some(Setting::read_or_zero(item, None, reader.diagnostics)),
            _ => grid.settings.extend(reader.setting(key, item, keys::GRID_RESERVED)),
        }
    }
    if reader.has_unknown_key {
        return None;
    }
    for (name, setting) in grid.exclude.iter().flat_map(|(_, filter)| filter) {
        let is_set = grid.keys().any(|(key, _)| key == name) || (name == CASE && !grid.cases.is_empty());
        if !is_set && !settable.contains(name) {
            diagnostics.push(Problem::unknown("axis", name, grid.settings.keys()).at(&setting.key));
        }
    }
    Some(grid)
}

/// In arithmetic, `rows` may well be a count. Only a word can have been meant as a table's name.
fn is_word(text: Text) -> bool {
    !text.text.starts_with('=')
}

fn pick_model(experiment: &Experiment, item: &Item) -> Result<Arc<ModelSpec>, Diagnostic> {
    let Text { text, span } = item.text()?;
    experiment.models.get(&text).cloned().ok_or_else(|| {
        let problem = Problem::unknown("model", &text, experiment.models.keys());
        if experiment.models.is_empty() {
            return problem
                .hint(format!("declare it as [models.{text}]; a param named `model` goes in [params]"))
                .at(&span);
        }
        problem.at(&span)
    })
}

fn pick_rows(settable: Settable<'_>, item: &Item) -> Result<RowsSpec, Diagnostic> {
    let Text { text, span } = item.text()?;
    let Some(model) = settable.model else {
        return Err(Problem::new("this grid has no model to give it rows")
            .hint("add a model, or remove `rows`")
            .at(&span));
    };
    let Some(table) = model.row_tables().find(|table| table.name == text) else {
        let problem = Problem::unknown("table of rows", &text, model.row_tables().map(|table| &table.name));
        if model.row_tables().next().is_none() {
            let kind = model.kind.declaration.kind;
            return Err(problem.hint(format!("this model has none; see `deney models {kind}`")).at(&span));
        }
        return Err(problem.at(&span));
    };
    let axis = table.axis();
    if settable.contains(axis) {
        let problem = Problem::new(format!("`{axis}` is the axis of these rows, but a param or field has that name"));
        return Err(problem.hint("rename one").at(settable.params.get(axis).map_or(&span, |param| &param.key)));
    }
    Ok(RowsSpec { table: Arc::new(table.clone()), span })
}

struct GridReader<'a> {
    experiment: &'a Experiment,
    name: &'a str,
    settable: Settable<'a>,
    has_unknown_key: bool,
    diagnostics: &'a mut Diagnostics,
}

impl GridReader<'_> {
    fn setting(&mut self, key: &str, item: &Item, reserved: &[keys::Key]) -> Option<(String, Setting)> {
        if self.settable.model.is_some() && !self.settable.contains(key) {
            let known = self.settable.names().chain(reserved.iter().map(|key| key.name));
            let first_value = item.items().first().map_or("1", |first| first.span.text());
            self.diagnostics.push(not_settable(self.experiment, key, first_value, known).at(&item.key));
            self.has_unknown_key = true;
            return None;
        }
        Some((key.to_owned(), Setting::read_or_zero(item, self.settable.field(key), self.diagnostics)))
    }

    fn excludes(&mut self, list: &Item) -> Vec<(Span, Settings)> {
        if list.items().len() > MAX_EXCLUDES {
            let problem = Problem::new(format!("`exclude` is past the limit of {MAX_EXCLUDES} entries"));
            self.diagnostics
                .push(problem.hint("one entry can list several values: { capacity = [1, 2] }").at(&list.key));
            return Vec::new();
        }
        list.items().iter().map(|item| (item.span.clone(), read_settings(item, self.diagnostics))).collect()
    }

    fn cases(&mut self, list: &Item) -> IndexMap<String, Case> {
        if list.items().is_empty() {
            let problem = Problem::new("`cases` is empty");
            self.diagnostics
                .push(problem.hint("add a case such as { name = \"off\" }, or remove the key").at(&list.span));
        }
        let mut cases = IndexMap::default();
        for item in list.items() {
            let Some((name, case)) = self.case(item) else { continue };
            if cases.insert(name.text.clone(), case).is_some() {
                let problem = Problem::new(format!("the case `{}` is declared twice", name.text));
                self.diagnostics.push(problem.hint("rename one").at(&name.span));
            }
        }
        cases
    }

    fn case(&mut self, item: &Item) -> Option<(Text, Case)> {
        let table = self.diagnostics.keep(item.table())?;
        let name = table.get("name").ok_or_else(|| item.lacks("name", "\"off\"")).and_then(Item::text);
        let name = self.diagnostics.keep(name)?;
        let label_key = format!("grids.{}.cases.{}.label", self.name, name.text);
        let label = optional(table, "label", self.diagnostics, |label| label.label(label_key));
        let mut settings = Settings::default();
        for (key, item) in table.iter().filter(|(key, _)| keys::CASE.iter().all(|reserved| reserved.name != *key)) {
            settings.extend(self.setting(key, item, keys::CASE));
        }
        Some((name, Case { label, settings }))
    }
}
