//! One point's settings, resolved and validated into something that can run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value as Json};

use super::bindings::Bindings;
use super::fields::{blame, resolve_fields, thousands_point};
use super::grids::RowsSpec;
use super::inputs::InputFinder;
use super::recipes::{Nesting, Recipes};
use super::{Experiment, ModelSpec, Setting, WORKLOAD};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::expr::{MAX_CELLS, Scope, Value};
use crate::maps::IndexMap;
use crate::sim::workload::{Extent, Recipe};
use crate::sim::{AnyModel, ModelKind, RowTable};

/// The param from which the seeds of a model with no workload count.
const SEED: &str = "seed";

/// Equal for the same work on the same files. An outcome is tied to its job by this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct JobId(blake3::Hash);

/// One run of a model: a point and a replicate.
#[derive(Clone)]
pub struct Job {
    pub id: JobId,
    /// Equal for equal work in any copy of the project, as long as the contents of `files` are equal.
    pub identity: blake3::Hash,
    pub kind: Arc<ModelKind>,
    pub model: Arc<dyn AnyModel>,
    /// The model's fields, as the author gave them.
    pub fields: Arc<Map<String, Json>>,
    pub workload: Option<Arc<Recipe>>,
    pub seed: u64,
    /// The point's params, for a model that reads them.
    pub params: Arc<Map<String, Json>>,
    pub folder: Arc<Path>,
    /// The files whose contents decide the result.
    pub files: Vec<PathBuf>,
    pub rows: Option<RowRequest>,
}

/// The rows that a job is asked for.
#[derive(Clone)]
pub struct RowRequest {
    pub table: Arc<RowTable>,
    /// Shared by all of an experiment's jobs, so that they stop at the limit before they fill the memory.
    cells_so_far: Arc<AtomicUsize>,
}

impl RowRequest {
    /// Counts more cells toward the experiment's limit.
    pub fn count(&self, cells: usize) -> Result<(), Problem> {
        if self.cells_so_far.fetch_add(cells, Ordering::Relaxed) + cells <= MAX_CELLS {
            return Ok(());
        }
        let problem = Problem::new("with these rows the experiment is past the limit of 10 million cells");
        Err(problem.hint("ask for fewer rows, or give this grid fewer points").field("rows"))
    }
}

/// Turns points into jobs.
pub(super) struct JobMaker<'a> {
    experiment: &'a Experiment,
    inputs: InputFinder<'a>,
    row_cells: Arc<AtomicUsize>,
    pub recipes: Recipes<'a>,
}

/// What resolving one point gives.
pub(super) struct Resolved<'a> {
    /// The model's fields, defaults included.
    pub fields: Vec<(&'a str, Value)>,
    pub jobs: Vec<Job>,
    /// The settings that the model and its workload read.
    pub read: Vec<&'a Setting>,
}

impl<'a> Resolved<'a> {
    /// The grid's own keys take the place of fields, and there is nothing to run.
    pub fn without_model(bindings: &Bindings<'a>) -> Result<Self, Diagnostics> {
        let mut resolved = Self { fields: Vec::new(), jobs: Vec::new(), read: Vec::new() };
        for (name, setting) in bindings.changed_fields() {
            resolved.fields.push((name, bindings.eval(setting)?));
            resolved.read.push(setting);
        }
        Ok(resolved)
    }
}

impl<'a> JobMaker<'a> {
    pub fn new(experiment: &'a Experiment, max_operations: u64) -> Self {
        Self {
            experiment,
            inputs: InputFinder::new(&experiment.folder),
            row_cells: Arc::default(),
            recipes: Recipes::new(experiment, max_operations),
        }
    }

    pub fn resolve<'b>(
        &mut self,
        spec: &'a ModelSpec,
        rows: Option<&RowsSpec>,
        bindings: &Bindings<'b>,
        replicates: u64,
    ) -> Result<Resolved<'b>, Diagnostics>
    where
        'a: 'b,
    {
        let ModelSpec { kind, span, .. } = spec;
        let setting_of = |name: &str| bindings.field_setting(Some(spec), name);
        let at_field = |problem| blame(problem, setting_of, span);
        let mut read = Vec::new();
        let given = Arc::new(resolve_fields(&kind.declaration, setting_of, span, bindings, &mut read)?);
        let model = (kind.configure)(&given).map_err(at_field)?;
        let inputs = self.inputs.of(spec, &*model, &given)?;

        let mut fields = with_defaults(kind, &given);
        let mut params = Map::new();
        if kind.reads_params {
            params.extend(bindings.params().map(|(name, value)| (name.clone(), value.to_json())));
        }
        let settings = self.settings_text(kind, &fields, &params, rows);
        let params = Arc::new(params);
        let workload = if kind.takes_workload { Some(self.workload_name(spec, bindings, &mut read)?) } else { None };
        fields.extend(workload.iter().map(|(name, _)| (WORKLOAD, name.clone())));
        let first_seed = if workload.is_none() { first_seed(bindings, &mut read)? } else { 0 };

        let mut jobs = Vec::new();
        for replicate in 0..replicates {
            let mut nesting = Nesting { bindings, replicate, met: IndexMap::default(), read: &mut read };
            let recipe = match &workload {
                Some((name, place)) => Some(self.recipes.recipe(&name.to_string(), place, &mut nesting)?),
                None => None,
            };
            let extent = recipe.as_ref().map_or_else(Extent::default, |recipe| recipe.extent());
            model.check(&extent).map_err(at_field)?;
            if let Some(rows) = rows {
                model
                    .check_rows(&rows.table.name, &extent)
                    .map_err(|problem| blame(problem, setting_of, &rows.span))?;
            }
            let seed = recipe.as_ref().map_or(first_seed + replicate, |recipe| recipe.seed());
            let requests = recipe.as_ref().map_or("", |recipe| recipe.identity());
            let identity = blake3::hash(format!("{settings} {seed} {requests}").as_bytes());
            let files: Vec<PathBuf> = recipe.iter().flat_map(|recipe| recipe.files()).chain(inputs.clone()).collect();
            jobs.push(Job {
                id: JobId::new(identity, &files),
                identity,
                kind: Arc::clone(kind),
                model: Arc::clone(&model),
                fields: Arc::clone(&given),
                workload: recipe,
                seed,
                params: Arc::clone(&params),
                folder: Arc::clone(&self.experiment.folder.path),
                files,
                rows: rows.map(|rows| RowRequest {
                    table: Arc::clone(&rows.table),
                    cells_so_far: Arc::clone(&self.row_cells),
                }),
            });
        }
        Ok(Resolved { fields, jobs, read })
    }

    /// Everything but the workload, the seed and the files that can change a result.
    fn settings_text(
        &self,
        kind: &ModelKind,
        fields: &[(&str, Value)],
        params: &Map<String, Json>,
        rows: Option<&RowsSpec>,
    ) -> String {
        let fields: Vec<_> = fields.iter().map(|(name, value)| (name, value.key())).collect();
        let mut text = format!("{} {fields:?}", kind.declaration.kind);
        if kind.reads_params {
            text += &format!(" {}", Json::from(params.clone()));
        }
        if kind.needs_permission {
            // The same command means another program in another folder.
            text += &format!(" {:?}", Path::new(&self.experiment.name).parent());
        }
        if let Some(RowsSpec { table, .. }) = rows {
            let columns: Vec<&String> = table.columns.iter().map(|column| &column.name).collect();
            text += &format!(" {:?} {columns:?}", table.name);
        }
        text
    }

    fn workload_name<'b>(
        &self,
        spec: &'b ModelSpec,
        bindings: &Bindings<'b>,
        read: &mut Vec<&'b Setting>,
    ) -> Result<(Value, Span), Diagnostic> {
        let Some(setting) = bindings.field_setting(Some(spec), WORKLOAD) else {
            let example = self.experiment.workloads.keys().next().map_or("NAME", String::as_str);
            let hint = format!("add `workload = \"{example}\"`, naming a `[workloads.{example}]`");
            return Err(Problem::new("the model has no `workload`").hint(hint).at(&spec.span));
        };
        read.push(setting);
        Ok((bindings.eval(setting)?, setting.span.clone()))
    }
}

impl JobId {
    /// The same path means another file in another folder, so whole paths are part of it.
    fn new(identity: blake3::Hash, files: &[PathBuf]) -> Self {
        if files.is_empty() { Self(identity) } else { Self(blake3::hash(format!("{identity} {files:?}").as_bytes())) }
    }
}

fn with_defaults<'a>(kind: &'a ModelKind, given: &Map<String, Json>) -> Vec<(&'a str, Value)> {
    let mut fields = Vec::new();
    for field in &kind.declaration.fields {
        let value = given.get(&field.name).and_then(Value::from_json).or_else(|| field.default());
        fields.extend(value.map(|value| (field.name.as_str(), value)));
    }
    fields
}

/// The param `seed`, or 0 if there is none.
fn first_seed<'a>(bindings: &Bindings<'a>, read: &mut Vec<&'a Setting>) -> Result<u64, Diagnostic> {
    let (Some(setting), Ok(value)) = (bindings.param(SEED), bindings.get(SEED)) else { return Ok(0) };
    read.push(setting);
    if let Some(number) = bindings.thousands_point(setting) {
        return Err(thousands_point(SEED, &number));
    }
    value.whole().ok().and_then(|seed| u64::try_from(seed).ok()).ok_or_else(|| {
        Problem::new(format!("`{SEED}` must be a whole number of at least 0, not {}", value.describe()))
            .hint("each replicate's number is added to it; a param that means something else needs another name")
            .at(&setting.span)
    })
}
