//! One point's settings, resolved and validated into something that can run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value as Json};

use super::bindings::Bindings;
use super::fields::{blame, resolve_fields};
use super::recipes::{Nesting, Recipes};
use super::{Content, Experiment, ModelSpec, Setting, WORKLOAD};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::expr::{Row, Value};
use crate::sim::workload::{Extent, Recipe};
use crate::sim::{AnyModel, Field};

/// One run of a model: a point and a replicate.
#[derive(Clone)]
pub struct Job {
    /// Equal for equal work, as long as the contents of `files` are equal.
    pub identity: blake3::Hash,
    pub model: Arc<dyn AnyModel>,
    /// The model's fields, as the author gave them.
    pub fields: Arc<Map<String, Json>>,
    pub workload: Option<Arc<Recipe>>,
    pub seed: u64,
    /// The point's params, for an external model.
    pub params: Arc<Map<String, Json>>,
    pub folder: Arc<Path>,
    /// The files whose contents decide the result.
    pub files: Vec<PathBuf>,
}

impl Experiment {
    /// The metrics that `[model]` itself declares, each with its place.
    pub(super) fn declared_metrics(&self) -> Vec<(String, Span)> {
        let Some(ModelSpec { kind, fields, span }) = &self.model else { return Vec::new() };
        let constants = fields.iter().filter_map(|(name, setting)| {
            Some((name.clone(), kind.declaration.field(name)?.accept(&setting.constant()?).ok()?))
        });
        let names = (kind.configure)(&constants.collect()).map(|model| model.extra_metrics()).unwrap_or_default();
        let place = |name: &str| {
            let listing = fields
                .values()
                .find(|setting| setting.constant().is_some_and(|value| value.choices().contains(&Value::text(name))));
            listing.map_or(span, |setting| &setting.span).narrow(name)
        };
        names.iter().map(|name| (name.clone(), place(name))).collect()
    }

    /// Points a problem that came up while running at the model's or a workload's field that it names.
    pub fn blame(&self, problem: Problem, row: &Row) -> Diagnostic {
        let used = row.get(WORKLOAD).and_then(|name| self.workloads.get(&name.to_string()));
        let fields = self
            .model
            .iter()
            .map(|model| &model.fields)
            .chain(used.into_iter().chain(self.workloads.values()).map(|workload| &workload.fields));
        let fallback = self.model.as_ref().map_or_else(|| self.source.span(0..0), |model| model.span.clone());
        blame(problem, |name| fields.clone().find_map(|fields| fields.get(name)), &fallback)
    }

    /// The model's input files, as `[model]` names them.
    pub fn names_input(&self, path: &str) -> bool {
        let Some(Content::Table(model)) = self.tree.get("model").map(|item| &item.content) else { return false };
        let is_external = self.model.as_ref().is_some_and(|model| model.kind.external);
        is_external
            && model.values().flat_map(|item| item.items()).any(|item| item.text().is_ok_and(|text| text.text == path))
    }
}

/// Turns points into jobs.
pub(super) struct JobMaker<'a> {
    experiment: &'a Experiment,
    model: &'a ModelSpec,
    folder: Arc<Path>,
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

impl<'a> JobMaker<'a> {
    pub fn new(experiment: &'a Experiment, model: &'a ModelSpec, max_operations: u64) -> Self {
        Self {
            experiment,
            model,
            folder: Arc::clone(&experiment.folder.path),
            recipes: Recipes::new(experiment, max_operations),
        }
    }

    pub fn resolve<'b>(&mut self, bindings: &Bindings<'b>, replicates: u64) -> Result<Resolved<'b>, Diagnostics>
    where
        'a: 'b,
    {
        let ModelSpec { kind, span, .. } = self.model;
        let at_field = |problem| blame(problem, |name| bindings.model_setting(name), span);
        let mut read = Vec::new();
        let given = Arc::new(resolve_fields(
            &kind.declaration,
            |name| bindings.model_setting(name),
            span,
            bindings,
            &mut read,
        )?);
        let model = (kind.configure)(&given).map_err(at_field)?;
        let value_of = |field: &'a Field| {
            Some((field.name.as_str(), given.get(&field.name).and_then(Value::from_json).or_else(|| field.default())?))
        };
        let mut fields: Vec<(&str, Value)> = kind.declaration.fields.iter().filter_map(value_of).collect();

        let mut settings = format!(
            "{} {:?}",
            kind.declaration.kind,
            fields.iter().map(|(name, value)| (name, value.key())).collect::<Vec<_>>()
        );
        let mut params = Map::new();
        let mut workload = None;
        if kind.external {
            params.extend(bindings.params().map(|(name, value)| (name.clone(), value.to_json())));
            // The same command means another program in another folder.
            settings += &format!(" {} {:?}", Json::from(params.clone()), Path::new(&self.experiment.name).parent());
        } else {
            let (name, place) = self.workload_name(bindings, &mut read)?;
            fields.insert(0, (WORKLOAD, name.clone()));
            workload = Some((name.to_string(), place));
        }
        let first_seed = params.get("seed").and_then(Json::as_u64).unwrap_or(0);
        let params = Arc::new(params);

        let inputs = self.inputs(&*model, &given, bindings)?;
        let mut jobs = Vec::new();
        for replicate in 0..replicates {
            let mut nesting = Nesting { bindings, replicate, met: IndexMap::new(), read: &mut read };
            let recipe =
                workload.as_ref().map(|(name, place)| self.recipes.recipe(name, place, &mut nesting)).transpose()?;
            model.check(&recipe.as_ref().map_or_else(Extent::default, |recipe| recipe.extent())).map_err(at_field)?;
            let seed = recipe.as_ref().map_or(first_seed + replicate, |recipe| recipe.seed());
            let identity = blake3::hash(
                format!("{settings} {seed} {}", recipe.as_ref().map_or("", |recipe| recipe.identity())).as_bytes(),
            );
            let files = recipe.iter().flat_map(|recipe| recipe.files()).chain(inputs.iter().cloned()).collect();
            jobs.push(Job {
                identity,
                model: Arc::clone(&model),
                fields: Arc::clone(&given),
                workload: recipe,
                seed,
                params: Arc::clone(&params),
                folder: Arc::clone(&self.folder),
                files,
            });
        }
        Ok(Resolved { fields, jobs, read })
    }

    /// The model's inputs. For a program, so is any file among its arguments, even if the author forgot to say so.
    fn inputs(
        &self,
        model: &dyn AnyModel,
        fields: &Map<String, Json>,
        bindings: &Bindings<'_>,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let words = fields.iter().flat_map(|(field, json)| {
            json.as_array().into_iter().flatten().filter_map(move |word| Some((field, word.as_str()?)))
        });
        let mut inputs = model.inputs();
        if let Some(missing) = inputs.iter().find(|input| !self.experiment.folder.has_file(input)) {
            let named = words
                .clone()
                .rfind(|(_, word)| Path::new(word) == missing)
                .and_then(|(field, word)| Some(bindings.model_setting(field)?.span.narrow(word)));
            let problem = Problem::new(format!("there is no file `{}`", missing.display()))
                .hint("give a file's path from the experiment's folder");
            return Err(problem.at(named.as_ref().unwrap_or(&self.model.span)));
        }
        inputs.extend(
            words
                .map(|(_, word)| PathBuf::from(word))
                .filter(|word| self.model.kind.external && word.is_relative() && self.experiment.folder.has_file(word)),
        );
        Ok(inputs.iter().map(|input| self.folder.join(input)).collect())
    }

    fn workload_name<'b>(
        &self,
        bindings: &Bindings<'b>,
        read: &mut Vec<&'b Setting>,
    ) -> Result<(Value, Span), Diagnostic> {
        let Some(setting) = bindings.model_setting(WORKLOAD) else {
            let example = self.experiment.workloads.keys().next().map_or("NAME", String::as_str);
            let hint = format!("add `workload = \"{example}\"`, naming a `[workloads.{example}]`");
            return Err(Problem::new("the model has no `workload`").hint(hint).at(&self.model.span));
        };
        read.push(setting);
        Ok((bindings.eval(setting)?, setting.span.clone()))
    }
}
