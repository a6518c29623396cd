//! The params' values at one point of a grid.

use super::setting::{Form, evaluation_order, locate};
use super::{Experiment, ModelSpec, Setting};
use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::expr::{Row, Scope, Value};
use crate::maps::{HashMap, HashSet, IndexMap};

const MAX_PARAM_CELLS: usize = 1_000_000;

/// The experiments that this one uses, by alias.
pub type Imports = IndexMap<String, Import>;

#[derive(Debug, Clone)]
pub struct Import {
    /// Its params and values.
    pub row: Row,
    /// Its params that rest on a number like `200.000`.
    pub thousands_points: HashMap<String, Span>,
}

pub(super) struct Bindings<'a> {
    experiment: &'a Experiment,
    imports: &'a Imports,
    /// The declared values, which a grid's `x = "= x * 2"` reads.
    declared: Option<&'a Bindings<'a>>,
    /// What the grid and the case set, params and model fields alike.
    changes: IndexMap<&'a str, &'a Setting>,
    values: HashMap<&'a str, Bound>,
}

struct Bound {
    value: Value,
    /// A number like `200.000` that it rests on.
    thousands_point: Option<Span>,
}

impl<'a> Bindings<'a> {
    pub fn declared(experiment: &'a Experiment, imports: &'a Imports) -> Result<Self, Diagnostic> {
        Self { experiment, imports, declared: None, changes: IndexMap::default(), values: HashMap::default() }.resolve()
    }

    /// The declared params, with these changes and everything that follows from them.
    pub fn with(&'a self, changes: IndexMap<&'a str, &'a Setting>) -> Result<Self, Diagnostic> {
        Self {
            experiment: self.experiment,
            imports: self.imports,
            declared: Some(self),
            changes,
            values: HashMap::default(),
        }
        .resolve()
    }

    fn resolve(mut self) -> Result<Self, Diagnostic> {
        let params: IndexMap<&str, &Setting> =
            self.experiment.params.keys().filter_map(|name| Some((name.as_str(), self.param(name)?))).collect();
        let order = evaluation_order(&params, |own, param| param.names().filter(move |name| *name != own))?;
        let mut cells = 0;
        for (name, param) in order.into_iter().filter_map(|index| params.get_index(index)) {
            let bound = Bound { value: self.eval(param)?, thousands_point: self.thousands_point(param) };
            cells += bound.value.cells();
            if cells > MAX_PARAM_CELLS {
                let problem = Problem::new("with this one, the params hold more than the limit of a million items");
                return Err(problem.hint("shorten their lists").at(&param.span));
            }
            self.values.insert(name, bound);
        }
        Ok(self)
    }

    /// What a param is set to here.
    pub fn param(&self, name: &str) -> Option<&'a Setting> {
        let declared = self.experiment.params.get(name)?;
        Some(self.changes.get(name).copied().unwrap_or(declared))
    }

    fn bound(&self, name: &str) -> Option<&Bound> {
        self.values.get(name).or_else(|| self.declared?.bound(name))
    }

    /// What the grid and the case set that is no param.
    pub fn changed_fields(&self) -> impl Iterator<Item = (&'a str, &'a Setting)> {
        let changes = self.changes.iter().map(|(name, setting)| (*name, *setting));
        changes.filter(|(name, _)| !self.experiment.params.contains_key(*name))
    }

    /// What a field of the model is set to here, if anything.
    pub fn field_setting(&self, model: Option<&'a ModelSpec>, name: &str) -> Option<&'a Setting> {
        let changed = self.changes.get(name).copied().filter(|_| !self.experiment.params.contains_key(name));
        changed.or_else(|| model?.fields.get(name))
    }

    pub fn eval(&self, setting: &Setting) -> Result<Value, Diagnostic> {
        setting.eval(self).map_err(|problem| self.locate(problem, setting))
    }

    /// Points a problem at the setting that has it, or at the param that caused it.
    pub fn locate(&self, problem: Problem, setting: &Setting) -> Diagnostic {
        let params = setting.names().filter_map(|name| self.experiment.params.get_key_value(name));
        let reached = self.reach(params.map(|(name, _)| name.as_str()));
        locate(problem, setting, reached.into_iter().filter_map(|name| self.param(name)))
    }

    /// Each item of a list, worked out, with the nearest place that the file has for it.
    pub fn literals(&self, list: &Setting) -> Result<Vec<Setting>, Diagnostic> {
        let literal = |value: Value, source: &Setting| Setting {
            key: source.key.clone(),
            span: source.span.clone(),
            form: Form::Literal(value),
            thousands_point: self.thousands_point(source),
        };
        match &list.form {
            Form::List(items) => items.iter().map(|item| Ok(literal(self.eval(item)?, item))).collect(),
            _ => Ok(self.eval(list)?.choices().iter().map(|value| literal(value.clone(), list)).collect()),
        }
    }

    /// A number like `200.000` that the setting rests on, directly or through params.
    pub fn thousands_point(&self, setting: &Setting) -> Option<Span> {
        let through = |name: &str| match self.imports.get(name) {
            Some(import) => setting.columns().find_map(|param| import.thousands_points.get(param).cloned()),
            None => self.bound(name)?.thousands_point.clone(),
        };
        setting.thousands_point.clone().or_else(|| setting.names().find_map(through))
    }

    /// The params, in the order of the file.
    pub fn params(&self) -> impl Iterator<Item = (&'a String, &Value)> {
        self.experiment.params.keys().filter_map(|name| Some((name, &self.bound(name)?.value)))
    }

    pub fn thousands_points(&self) -> HashMap<String, Span> {
        self.values
            .iter()
            .filter_map(|(name, bound)| Some(((*name).to_owned(), bound.thousands_point.clone()?)))
            .collect()
    }

    /// These names, and every param that they read in turn.
    pub fn reach(&self, names: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
        let (mut reached, mut pending) = (HashSet::default(), names.collect::<Vec<_>>());
        while let Some(name) = pending.pop() {
            if reached.insert(name) {
                pending.extend(self.param(name).into_iter().flat_map(Setting::names));
            }
        }
        reached
    }
}

impl Scope for Bindings<'_> {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        let imported = || self.imports.get(name).map(|import| Value::Row(import.row.clone()));
        self.bound(name)
            .map(|bound| bound.value.clone())
            .or_else(imported)
            .ok_or_else(|| Problem::unknown("param", name, self.experiment.params.keys()))
    }
}
