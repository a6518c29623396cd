//! An experiment file: TOML with spans, read into sections, checked, and expanded into a plan of points.

mod bindings;
mod expansion;
mod fields;
mod job;
mod keys;
mod layout;
mod names;
mod overrides;
mod plan;
mod read;
mod recipes;
mod schema;
mod setting;
mod tree;
mod views;
mod vocabulary;

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

pub use bindings::{Import, Imports};
pub use job::Job;
pub use names::{CI_SUFFIX, Names};
pub use overrides::Override;
pub use plan::{GridPlan, Plan, Point};
pub use schema::json_schema;
pub use setting::{Setting, Settings};
pub use tree::{Content, Item, Table};
pub use views::{ChartKind, ChartSpec, Reduce, Selection, TableColumn, TableSpec};

use crate::diagnostic::{Diagnostics, Source, Span};
use crate::locale::Format;
use crate::machine::Folder;
use crate::sim::{Declaration, ModelKind};

/// The size limit of an experiment or a template.
pub const MAX_FILE_MIB: u64 = 4;
/// The column that holds the name of a row's case.
pub const CASE: &str = "case";
/// The key of `[model]` that names its workload.
const WORKLOAD: &str = "workload";

#[derive(Debug, Clone)]
pub struct Experiment {
    /// Its path under `experiments/`, with no extension.
    pub name: String,
    /// Where its traces and commands are looked for.
    pub folder: Folder,
    pub source: Arc<Source>,
    pub tree: Table,
    pub uses: IndexMap<String, Text>,
    pub params: Settings,
    workloads: IndexMap<String, WorkloadSpec>,
    pub model: Option<ModelSpec>,
    pub columns: IndexMap<String, Column>,
    pub grids: IndexMap<String, GridSpec>,
    pub tables: IndexMap<String, TableSpec>,
    pub charts: IndexMap<String, ChartSpec>,
    pub values: IndexMap<String, NamedValue>,
    pub claims: Settings,
    pub warnings: Diagnostics,
    /// Whether `--set` has changed it.
    is_overridden: bool,
    /// The names that `--set` has made into axes.
    swept: HashSet<String>,
}

/// A string of the file, taken as typed.
#[derive(Debug, Clone)]
pub struct Text {
    pub text: String,
    pub span: Span,
}

/// Words that reach a lesson's reader, and so its translators.
#[derive(Debug, Clone)]
pub struct Label {
    /// Where it stands, such as `columns.misses.label`.
    pub key: String,
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Clone)]
struct WorkloadSpec {
    declaration: &'static Declaration,
    fields: Settings,
    span: Span,
}

#[derive(Debug, Clone)]
pub struct ModelSpec {
    pub kind: Arc<ModelKind>,
    fields: Settings,
    /// Where `kind` is given.
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub key: Span,
    pub label: Option<Label>,
    pub format: Option<Format>,
    /// For its values, by their plain spelling.
    pub labels: IndexMap<String, Label>,
    /// Makes it a derived column.
    pub value: Option<Setting>,
}

#[derive(Debug, Clone)]
pub struct GridSpec {
    pub span: Span,
    settings: Settings,
    pub cases: IndexMap<String, Case>,
    /// How many of `settings` come before `cases` in the file.
    cases_position: usize,
    exclude: Vec<(Span, Settings)>,
    replicates: Option<Setting>,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub label: Option<Label>,
    settings: Settings,
}

#[derive(Debug, Clone)]
pub struct NamedValue {
    pub setting: Setting,
    pub format: Option<Format>,
}

impl ModelSpec {
    /// `workload`, where the model takes one, then the model's own fields.
    fn field_names(&self) -> impl Iterator<Item = &str> {
        let own = self.kind.declaration.fields.iter().map(|field| field.name.as_str());
        (!self.kind.external).then_some(WORKLOAD).into_iter().chain(own)
    }
}

impl Experiment {
    /// Every label, in the order of the file.
    pub fn labels(&self) -> Vec<&Label> {
        let of_columns = self.columns.values().flat_map(|column| column.label.iter().chain(column.labels.values()));
        let of_cases = self.grids.values().flat_map(|grid| grid.cases.values()).flat_map(|case| &case.label);
        let of_tables = self.tables.values().flat_map(|table| &table.columns).flat_map(|column| &column.label);
        let of_charts =
            self.charts.values().flat_map(|chart| [&chart.title, &chart.alt, &chart.x_label, &chart.y_label]).flatten();
        let mut labels: Vec<&Label> = of_columns.chain(of_cases).chain(of_tables).chain(of_charts).collect();
        labels.sort_by_key(|label| label.span.range().start);
        labels
    }

    /// The derived columns.
    pub fn derived(&self) -> impl Iterator<Item = (&String, &Setting)> {
        self.columns.iter().filter_map(|(name, column)| Some((name, column.value.as_ref()?)))
    }

    /// What a grid, a case or `--set` can set: the params, then the model's fields.
    fn settable(&self) -> impl Iterator<Item = &str> {
        self.params.keys().map(String::as_str).chain(self.model.iter().flat_map(ModelSpec::field_names))
    }

    fn is_settable(&self, name: &str) -> bool {
        self.params.contains_key(name) || self.model.iter().flat_map(ModelSpec::field_names).any(|field| field == name)
    }

    /// Whether the model or one of the workloads has a field with this name.
    fn is_field_name(&self, name: &str) -> bool {
        self.model.iter().flat_map(ModelSpec::field_names).any(|field| field == name)
            || self.workloads.values().any(|workload| workload.declaration.field(name).is_some())
    }

    /// The declaration of the model field that a grid's key sets, unless a param hides it.
    fn model_field(&self, name: &str) -> Option<&crate::sim::Field> {
        self.model.as_ref().filter(|_| !self.params.contains_key(name))?.kind.declaration.field(name)
    }
}
