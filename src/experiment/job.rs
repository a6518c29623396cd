//! One point's settings, resolved and validated into something that can run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value as Json};

use super::bindings::Bindings;
use super::fields::{blame, resolve_fields, thousands_point};
use super::grids::RowsSpec;
use super::programs::{COMMAND_KIND, Launch, Needs, Step, Workspaces};
use super::recipes::{Nesting, Recipes};
use super::{Experiment, ModelSpec, PROGRAM_KIND, Setting, WORKLOAD};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::expr::{MAX_CELLS, Scope, Value};
use crate::machine::simplified;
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
    /// Equal for equal work in any copy of the project, as long as `files` and what `launch` shows are equal.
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
    /// For a job that starts programs in a private copy.
    pub launch: Option<Arc<Launch>>,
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
    workspaces: Workspaces<'a>,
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
            workspaces: Workspaces::new(experiment),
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
        let inputs = self.input_files(spec, &*model, &given)?;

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
                launch: None,
                rows: rows.map(|rows| RowRequest {
                    table: Arc::clone(&rows.table),
                    cells_so_far: Arc::clone(&self.row_cells),
                }),
            });
        }
        if kind.declaration.kind == COMMAND_KIND {
            let needs = [Needs::of(&given)];
            jobs = jobs
                .into_iter()
                .map(|job| self.launched(job, &[spec], &needs, Vec::new()))
                .collect::<Result<_, _>>()?;
        }
        Ok(Resolved { fields, jobs, read })
    }

    /// One job for the programs of each folder, which run in the file's order. It goes by the first one's name.
    pub fn programs(&mut self, declared: &Bindings<'_>, diagnostics: &mut Diagnostics) -> IndexMap<String, Job> {
        let mut by_folder: IndexMap<PathBuf, Vec<(&String, &ModelSpec, Job)>> = IndexMap::default();
        for (name, spec) in &self.experiment.programs {
            let resolved = diagnostics.keep(self.resolve(spec, None, declared, 1));
            for job in resolved.into_iter().flat_map(|resolved| resolved.jobs) {
                let folder = simplified(&self.experiment.folder.join(Needs::of(&job.fields).folder));
                by_folder.entry(folder).or_default().push((name, spec, job));
            }
        }
        let mut jobs = IndexMap::default();
        for programs in by_folder.into_values() {
            let (mut specs, mut needs, mut steps) = (Vec::new(), Vec::new(), Vec::new());
            let mut identity = blake3::Hasher::new();
            for (name, spec, job) in &programs {
                let own = Needs::of(&job.fields);
                identity.update(format!("{name:?} {}", job.identity).as_bytes());
                steps.push(Step {
                    name: name.to_string(),
                    model: Arc::clone(&job.model),
                    outputs: own.outputs.clone(),
                });
                specs.push(*spec);
                needs.push(own);
            }
            let (name, _, first) = &programs[0];
            let job = Job { identity: identity.finalize(), ..first.clone() };
            jobs.extend(diagnostics.keep(self.launched(job, &specs, &needs, steps)).map(|job| (name.to_string(), job)));
        }
        jobs
    }

    /// The job, run in a copy that holds what these need.
    fn launched(
        &mut self,
        job: Job,
        specs: &[&ModelSpec],
        needs: &[Needs],
        steps: Vec<Step>,
    ) -> Result<Job, Diagnostic> {
        let workspace = self.workspaces.of(specs, needs)?;
        // The templates were read for the plan, and may be saved again before the copy's files are.
        let rendered = workspace.render(&job.params)?.files;
        let identity = blake3::hash(format!("{} {rendered:?}", job.identity).as_bytes());
        let files = [&job.files[..], &workspace.read_in_place].concat();
        // Two experiments in one folder leave different things out of their copies.
        let id = JobId::new(identity, &[&files[..], &[self.experiment.folder.join(&self.experiment.name)]].concat());
        let env = needs.iter().flat_map(|needs| needs.env.clone()).collect();
        Ok(Job { id, identity, files, launch: Some(Arc::new(Launch { workspace, env, steps })), ..job })
    }

    /// The whole paths of the files that a model written in Rust reads.
    fn input_files(
        &self,
        spec: &ModelSpec,
        model: &dyn AnyModel,
        fields: &Map<String, Json>,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let (folder, mut inputs) = (&self.experiment.folder, model.inputs());
        if let Some(missing) = inputs.iter().find(|input| !folder.has_file(input)) {
            let problem = Problem::new(format!("there is no file `{}`", missing.display()));
            let place = spec.place_of(&missing.to_string_lossy());
            return Err(problem.hint("give a file's path from the experiment's folder").at(&place));
        }
        // One that starts a program by itself gets no copy, so the files on its command line count instead.
        if spec.kind.needs_permission && ![COMMAND_KIND, PROGRAM_KIND].contains(&spec.kind.declaration.kind) {
            let words = fields.values().filter_map(Json::as_array).flatten().filter_map(Json::as_str);
            inputs.extend(words.filter(|word| folder.has_file(word)).map(PathBuf::from));
        }
        Ok(inputs.iter().map(|input| folder.join(input)).collect())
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
