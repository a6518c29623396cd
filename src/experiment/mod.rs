//! An experiment file: TOML with spans, read into sections, checked, and expanded into a plan of points.

mod bindings;
mod columns;
mod data;
mod expansion;
mod explore;
mod fields;
mod grids;
mod job;
mod keys;
mod layout;
mod models;
mod names;
mod outcomes;
mod overrides;
mod overruled;
mod plan;
mod programs;
mod read;
mod recipes;
mod schema;
mod setting;
mod syntax;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod tree;
mod unused;
mod views;
mod vocabulary;

use std::sync::Arc;

pub use bindings::{Import, Imports};
pub use columns::GridNames;
pub use data::DataSpec;
pub use explore::Exploration;
pub use grids::GridSpec;
pub use job::{Job, JobId};
pub use keys::DATA as DATA_KEYS;
pub use models::{ModelSpec, PROGRAM_KIND};
pub use names::Names;
pub use outcomes::{Measurement, Outcome, Outcomes, Place, PlannedRun, WrittenFile, WrittenFiles};
pub use overrides::Override;
pub use plan::{GridPlan, Plan, Point};
pub use programs::{COMMAND_KIND, Copied, Launch, Neighbours, Step, Workspace, under, weight_of};
pub use schema::json_schema;
pub use setting::{Setting, Settings, locate};
pub use tree::{Content, Item, Table};
pub use views::{ChartKind, ChartSpec, Reduce, Selection, TableColumn, TableSpec};

use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, Span};
pub use crate::expr::CI_SUFFIX;
use crate::expr::{Shapes, Value};
use crate::locale::Format;
use crate::machine::Folder;
use crate::maps::{HashSet, IndexMap};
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
    /// Where its traces, data and commands are looked for.
    pub folder: Folder,
    /// What its programs' copies leave out.
    pub neighbours: Arc<Neighbours>,
    pub source: Arc<Source>,
    pub tree: Table,
    pub uses: IndexMap<String, Text>,
    pub params: Settings,
    workloads: IndexMap<String, WorkloadSpec>,
    /// `[model]`, which a grid runs unless it picks one of `models`.
    pub model: Option<Arc<ModelSpec>>,
    pub models: IndexMap<String, Arc<ModelSpec>>,
    pub programs: IndexMap<String, Arc<ModelSpec>>,
    pub columns: IndexMap<String, Column>,
    pub grids: IndexMap<String, GridSpec>,
    pub data: IndexMap<String, Arc<DataSpec>>,
    /// The rest of `[data]`, until the programs have run.
    awaited_data: IndexMap<String, Arc<data::Options>>,
    pub tables: IndexMap<String, TableSpec>,
    pub charts: IndexMap<String, ChartSpec>,
    pub values: IndexMap<String, NamedValue>,
    pub claims: Settings,
    /// The choices of each param that a reader can move.
    pub explore: Settings,
    pub warnings: Diagnostics,
    /// False if a model, grid, program or data file couldn't be read, so that right names would look unknown.
    is_whole: bool,
    /// Whether `--set` or `[explore]` has changed it.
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
pub struct NamedValue {
    pub setting: Setting,
    pub label: Option<Label>,
    pub format: Option<Format>,
}

impl Experiment {
    /// Reads as much as it can, so that `diagnostics` gets every fault at once. Gives nothing if it isn't TOML.
    pub fn read(
        name: &str,
        folder: &Folder,
        source: Arc<Source>,
        kinds: &[ModelKind],
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let tree = diagnostics.keep(tree::parse(&source))?;
        let mut experiment = Self { source, ..Self::empty(name, folder) };
        read::sections(&mut experiment, &tree, kinds, diagnostics);
        Some(Self { tree, ..experiment })
    }

    /// What a lesson with no experiment file reads.
    pub fn empty(name: &str, folder: &Folder) -> Self {
        Self {
            name: name.to_owned(),
            folder: folder.clone(),
            neighbours: Arc::default(),
            source: Source::new(name, ""),
            tree: Table::default(),
            uses: IndexMap::default(),
            params: IndexMap::default(),
            workloads: IndexMap::default(),
            model: None,
            models: IndexMap::default(),
            programs: IndexMap::default(),
            columns: IndexMap::default(),
            grids: IndexMap::default(),
            data: IndexMap::default(),
            awaited_data: IndexMap::default(),
            tables: IndexMap::default(),
            charts: IndexMap::default(),
            values: IndexMap::default(),
            claims: IndexMap::default(),
            explore: IndexMap::default(),
            warnings: Diagnostics::default(),
            is_whole: true,
            is_overridden: false,
            swept: HashSet::default(),
        }
    }

    /// Replaces a param or model field everywhere. A list becomes an axis of every grid.
    pub fn set(&mut self, change: &Override) -> Result<(), Diagnostic> {
        change.apply(self)
    }

    /// `imports` has the shape of each `use` alias.
    pub fn check_names(&self, imports: Shapes, diagnostics: &mut Diagnostics) -> Names {
        if self.is_whole { names::check(self, imports, diagnostics) } else { Names::default() }
    }

    /// Whether it makes sense to ask if a param or a row's column is `word`.
    pub fn check_word(&self, column: &str, word: &str) -> Result<(), Problem> {
        vocabulary::check_word(self, column, word)
    }

    pub fn plan(&self, names: &Names, imports: &Imports, max_operations: u64) -> Result<Plan, Diagnostics> {
        Plan::new(self, names, imports, max_operations)
    }

    /// Every label, in the order of the file.
    pub fn labels(&self) -> Vec<&Label> {
        let of_columns = self.columns.values().flat_map(|column| column.label.iter().chain(column.labels.values()));
        let of_cases = self.grids.values().flat_map(|grid| grid.cases.values()).flat_map(|case| &case.label);
        let of_tables = self.tables.values().flat_map(|table| &table.columns).flat_map(|column| &column.label);
        let of_charts =
            self.charts.values().flat_map(|chart| [&chart.title, &chart.alt, &chart.x_label, &chart.y_label]).flatten();
        let mut labels: Vec<&Label> = of_columns.chain(of_cases).chain(of_tables).chain(of_charts).collect();
        labels.extend(self.values.values().flat_map(|value| &value.label));
        labels.sort_by_key(|label| label.span.range().start);
        labels
    }

    /// The derived columns.
    pub fn derived(&self) -> impl Iterator<Item = (&String, &Setting)> {
        self.columns.iter().filter_map(|(name, column)| Some((name, column.value.as_ref()?)))
    }

    /// The params and values that a setting reads, directly or not.
    pub fn settings_read_by<'a>(&'a self, setting: &'a Setting) -> impl Iterator<Item = &'a Setting> {
        let (mut read, mut pending) = (IndexMap::default(), vec![setting]);
        while let Some(reader) = pending.pop() {
            for name in reader.names() {
                let named = self.params.get(name).or(self.values.get(name).map(|value| &value.setting));
                pending.extend(named.filter(|named| read.insert(name, *named).is_none()));
            }
        }
        read.into_values()
    }

    /// `[model]`, then each of `[models]`.
    pub fn all_models(&self) -> impl Iterator<Item = &ModelSpec> {
        self.model.iter().chain(self.models.values()).map(|model| &**model)
    }

    /// What a field of one of its models or workloads is when it is left out.
    pub fn default_of(&self, field: &str) -> Option<Value> {
        let of_models = self.all_models().map(|model| &model.kind.declaration);
        let mut declarations = of_models.chain(self.workloads.values().map(|workload| workload.declaration));
        declarations.find_map(|declaration| declaration.field(field)?.default())
    }

    /// Whether a grid or one of its cases has its own value for this name.
    pub fn a_grid_sets(&self, name: &str) -> bool {
        let in_cases = |grid: &GridSpec| grid.cases.values().any(|case| case.settings.contains_key(name));
        self.grids.values().any(|grid| grid.settings.contains_key(name) || in_cases(grid))
    }

    /// The first model or program that runs only with the user's permission.
    pub fn needing_permission(&self) -> Option<&ModelSpec> {
        let programs = self.programs.values().map(|program| &**program);
        self.all_models().chain(programs).find(|model| model.kind.needs_permission)
    }
}
