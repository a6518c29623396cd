//! Keeps a row from showing a setting that didn't run. That can happen in two ways: a param has the name of a field
//! that runs with another value, or a workload overrides a field of the model.

use super::bindings::Bindings;
use super::{Experiment, GridPlan, GridSpec, Job, ModelSpec, Setting, WORKLOAD, WorkloadSpec};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::expr::{Row, Value};
use crate::maps::{HashSet, IndexMap, IndexSet};
use crate::sim::Field;

const THE_MODEL: &str = "the model";

/// Looks at one grid's points.
pub(super) struct Overruled<'a> {
    experiment: &'a Experiment,
    model: &'a ModelSpec,
    /// The params that have the name of a field of the model or of a workload.
    namesakes: Vec<&'a str>,
    /// The params that any model or workload of the experiment reads.
    running: HashSet<&'a str>,
    /// Running params that a field of their name contradicts, each with the error for reading it from a row.
    pub ambiguous: IndexMap<String, Problem>,
}

/// A field of a point's model or of one of its workloads.
struct FieldInUse<'a> {
    /// Such as "the workload `w`".
    owner: String,
    field: &'a Field,
    setting: Option<&'a Setting>,
}

impl FieldInUse<'_> {
    /// None if it is unset, or differs from key to key.
    fn value(&self, bindings: &Bindings<'_>) -> Option<Value> {
        let Some(setting) = self.setting else { return self.field.default() };
        let variables = self.field.formula_variables().unwrap_or_default();
        if setting.names().any(|name| variables.contains(&name)) { None } else { bindings.eval(setting).ok() }
    }

    fn describe(&self, bindings: &Bindings<'_>) -> String {
        let Self { owner, field, setting } = self;
        match (self.value(bindings), setting) {
            (Some(value), _) => format!("{owner} runs with `{}` = {value:.60}", field.name),
            (None, Some(_)) => format!("{owner} has a `{}` of its own", field.name),
            (None, None) => format!("{owner} runs with no `{}`", field.name),
        }
    }
}

impl<'a> Overruled<'a> {
    /// Nothing, for a grid with no model.
    pub fn new(experiment: &'a Experiment, grid: &'a GridSpec, declared: &Bindings<'a>) -> Option<Self> {
        let model = grid.model.as_deref()?;
        let declarations = experiment.workloads.values().map(|workload| workload.declaration);
        let fields = declarations.chain([&model.kind.declaration]).flat_map(|declaration| &declaration.fields);
        let names: IndexSet<&str> = fields.map(|field| field.name.as_str()).collect();
        let is_namesake = |name: &&str| experiment.params.contains_key(*name) && !model.kind.reads_params;
        let namesakes: Vec<&str> = names.into_iter().filter(is_namesake).collect();
        let running = if namesakes.is_empty() { HashSet::default() } else { running_params(experiment, declared) };
        Some(Self { experiment, model, namesakes, running, ambiguous: IndexMap::default() })
    }

    /// Makes `row` show what `job` runs with, or says why it can't. `read` are the settings that the job read.
    pub fn check(
        &mut self,
        row: &mut Row,
        job: &Job,
        read: &[&Setting],
        bindings: &Bindings<'_>,
    ) -> Result<(), Diagnostic> {
        for name in overruled_fields(job) {
            let is_axis = row.columns().axes.iter().any(|axis| axis == name);
            if !is_axis && !self.experiment.params.contains_key(name) {
                row.put(name, self.shared_value_in_workloads(name, bindings));
            }
        }
        for name in self.namesakes.clone() {
            self.check_param(name, row, read, bindings)?;
        }
        Ok(())
    }

    fn check_param(
        &mut self,
        name: &str,
        row: &Row,
        read: &[&Setting],
        bindings: &Bindings<'_>,
    ) -> Result<(), Diagnostic> {
        let (experiment, Some(value)) = (self.experiment, row.get(name)) else { return Ok(()) };
        let is_running = self.running.contains(name);
        let mut fields = self.workload_fields(name, bindings);
        let setting = self.model.fields.get(name);
        let of_model = self.model.kind.declaration.field(name);
        fields.extend(of_model.map(|field| FieldInUse { owner: THE_MODEL.to_owned(), field, setting }));

        // A control that no run reads would contradict the field as soon as a reader moved it.
        let is_idle_control = !is_running && experiment.explore.contains_key(name);
        let agrees = |field: &FieldInUse<'_>| {
            reaches(field.setting, name, bindings)
                || (!is_idle_control && field.value(bindings).as_ref() == Some(value))
        };
        if fields.iter().any(agrees) {
            return Ok(());
        }
        // An author may not know of a field that they didn't set, and may mean something else by its name.
        let contradicts = |field: &&FieldInUse<'_>| match field.setting {
            Some(_) => true,
            None if reaches(read.iter().copied(), name, bindings) => false,
            None if field.field.default().is_some() => true,
            None => field.owner == THE_MODEL && !is_read_after_run(experiment, name),
        };
        let Some(field) = fields.iter().filter(contradicts).min_by_key(|field| field.setting.is_none()) else {
            return Ok(());
        };
        let other = field.describe(bindings);
        if is_running {
            let problem = Problem::new(format!("`{name}` has two values: the param is {value:.60}, and {other}"));
            self.ambiguous.entry(name.to_owned()).or_insert(problem.hint("rename the param"));
            return Ok(());
        }
        let problem = Problem::new(format!("rows would show the param `{name}`, which no run reads: {other}"))
            .hint(format!("write `{name} = \"= {name}\"` in {}, or rename the param", field.owner));
        let diagnostic = problem.at(&experiment.params[name].key);
        Err(match field.setting {
            Some(setting) => diagnostic.related(&setting.span, "this is what runs"),
            None => diagnostic,
        })
    }

    /// The value that all of the point's workloads that set this field give it.
    fn shared_value_in_workloads(&self, name: &str, bindings: &Bindings<'_>) -> Option<Value> {
        let fields = self.workload_fields(name, bindings);
        let mut values = fields.iter().filter(|field| field.setting.is_some()).map(|field| field.value(bindings));
        let first = values.next()?;
        if values.all(|value| value == first) { first } else { None }
    }

    /// The field with this name, of the point's workload and of each one that it is made of.
    fn workload_fields(&self, name: &str, bindings: &Bindings<'_>) -> Vec<FieldInUse<'a>> {
        let named_by = |setting: &Setting| bindings.eval(setting).map_or(Vec::new(), |names| names.choices().to_vec());
        let mut pending = bindings.field_setting(Some(self.model), WORKLOAD).map(named_by).unwrap_or_default();
        let mut workloads: IndexMap<&str, &WorkloadSpec> = IndexMap::default();
        while let Some(next) = pending.pop() {
            if let Some((own_name, spec)) = self.experiment.workloads.get_key_value(&next.to_string())
                && workloads.insert(own_name, spec).is_none()
            {
                let lists = spec.declaration.fields.iter().filter(|field| field.names_workloads());
                pending.extend(lists.filter_map(|field| spec.fields.get(&field.name)).flat_map(named_by));
            }
        }
        let in_use = |(own_name, spec): (&str, &'a WorkloadSpec)| {
            let owner = format!("the workload `{own_name}`");
            Some(FieldInUse { owner, field: spec.declaration.field(name)?, setting: spec.fields.get(name) })
        };
        workloads.into_iter().filter_map(in_use).collect()
    }
}

/// Whether any of the settings reads the param, directly or through others.
fn reaches<'s>(settings: impl IntoIterator<Item = &'s Setting>, param: &str, bindings: &'s Bindings<'_>) -> bool {
    bindings.reach(settings.into_iter().flat_map(Setting::names)).contains(param)
}

fn running_params<'a>(experiment: &'a Experiment, declared: &Bindings<'a>) -> HashSet<&'a str> {
    if experiment.all_models().any(|model| model.kind.reads_params) {
        return experiment.params.keys().map(String::as_str).collect();
    }
    let of_workloads = experiment.workloads.values().flat_map(|workload| workload.fields.values());
    let of_models = experiment.all_models().flat_map(|model| model.fields.values());
    let of_grids = experiment.grids.values().flat_map(GridSpec::all_settings);
    let mut running = declared.reach(of_workloads.chain(of_models).chain(of_grids).flat_map(Setting::names));
    // A param that a grid sets to no effect has a message of its own.
    running.extend(experiment.params.keys().map(String::as_str).filter(|name| experiment.a_grid_sets(name)));
    running
}

fn is_read_after_run(experiment: &Experiment, name: &str) -> bool {
    let values = experiment.values.values().map(|value| &value.setting);
    let after_run = experiment.derived().map(|(_, value)| value).chain(values).chain(experiment.claims.values());
    after_run.chain(experiment.params.values()).flat_map(Setting::names).any(|read| read == name)
}

/// The model's fields for which the workload has a value of its own in every operation.
fn overruled_fields(job: &Job) -> impl Iterator<Item = &str> {
    let yielding = job.kind.declaration.fields.iter().filter(|field| field.yields_to_workload());
    let names = yielding.map(|field| field.name.as_str());
    names.filter(|name| job.workload.as_ref().is_some_and(|recipe| recipe.sets(name)))
}

/// Refuses a model's field that is overruled wherever it is set, or that a grid varies where it is overruled.
pub(super) fn check_model_fields(
    experiment: &Experiment,
    grids: &IndexMap<String, GridPlan>,
    diagnostics: &mut Diagnostics,
) {
    fn jobs_of(grid: &GridPlan) -> impl Iterator<Item = &Job> {
        grid.points.iter().filter_map(|point| point.jobs.first())
    }
    let is_overruled = |job: &Job, name: &str| overruled_fields(job).any(|overruled| overruled == name);
    let names: IndexSet<&str> = grids.values().flat_map(jobs_of).flat_map(overruled_fields).collect();
    for name in names {
        let mut all_jobs = grids.values().flat_map(jobs_of);
        let ever_runs = all_jobs.any(|job| job.fields.contains_key(name) && !is_overruled(job, name));
        for (grid_name, grid) in grids {
            let overruled = jobs_of(grid).filter(|job| is_overruled(job, name));
            let mut values = overruled.filter_map(|job| job.fields.get(name));
            let Some(first) = values.next() else { continue };
            let is_varied = values.any(|value| value != first);
            if ever_runs && !is_varied {
                continue;
            }
            let spec = &experiment.grids[grid_name];
            let setting = spec.settings.get(name).or(spec.model.as_ref().and_then(|model| model.fields.get(name)));
            let fault = if is_varied { "this grid varies" } else { "this sets" };
            let problem = Problem::new(format!("{fault} the model's `{name}`, but the workload's own `{name}` wins"))
                .hint("remove one of the two; to vary the workload's, make it read a param");
            // Picking one workload with `--set` or a control may well leave the model's field idle.
            let severity = if experiment.is_overridden && !is_varied { Severity::Warning } else { Severity::Error };
            diagnostics.push(problem.at(setting.map_or(&spec.span, |setting| &setting.key)).with_severity(severity));
        }
    }
}
