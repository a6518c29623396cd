//! `[model]`, `[models.NAME]`, `[programs.NAME]` and `[workloads.NAME]`: tables whose keys a declaration gives.

use std::sync::Arc;

use super::tree::optional;
use super::{Experiment, Item, Setting, Settings, Table, Text, WORKLOAD, WorkloadSpec, fields};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::sim::{Declaration, Field, ModelKind, RowTable, workload};

/// The kind of the model that runs each of `[programs]`. No `[model]` can name it.
pub const PROGRAM_KIND: &str = "programs";

#[derive(Debug, Clone)]
pub struct ModelSpec {
    pub kind: Arc<ModelKind>,
    pub fields: Settings,
    /// Where `kind` is given, or a program's name.
    pub span: Span,
    /// The metrics that the file itself names.
    pub(super) extra_metrics: Vec<Text>,
    /// The tables of rows that the file itself names.
    pub(super) extra_row_tables: Vec<RowTable>,
}

impl ModelSpec {
    fn new(kind: &ModelKind, fields: Settings, span: Span) -> Self {
        let accepted = |(name, setting): (&String, &Setting)| {
            let json = kind.declaration.field(name)?.accept(&setting.constant()?).ok()?;
            Some((name.clone(), json))
        };
        let model = (kind.configure)(&fields.iter().filter_map(accepted).collect()).ok();
        let mut spec = Self {
            kind: Arc::new(kind.clone()),
            fields,
            span,
            extra_metrics: Vec::new(),
            extra_row_tables: model.iter().flat_map(|model| model.extra_row_tables()).collect(),
        };
        let metrics = model.iter().flat_map(|model| model.extra_metrics());
        spec.extra_metrics = metrics.map(|text| Text { span: spec.place_of(&text), text }).collect();
        spec
    }

    /// Where a name stands in quotes among its fields.
    pub(super) fn place_of(&self, name: &str) -> Span {
        let holds_name =
            |span: &&Span| ['"', '\''].iter().any(|quote| span.text().contains(&format!("{quote}{name}{quote}")));
        let last = self.fields.values().rev().map(|setting| &setting.span).find(holds_name);
        last.map_or_else(|| self.span.clone(), |span| span.narrow(name))
    }

    /// `workload`, where the model takes one, then the model's own fields.
    pub(super) fn field_names(&self) -> impl Iterator<Item = &str> {
        let own = self.kind.declaration.fields.iter().map(|field| field.name.as_str());
        self.kind.takes_workload.then_some(WORKLOAD).into_iter().chain(own)
    }

    pub(super) fn row_tables(&self) -> impl Iterator<Item = &RowTable> {
        self.kind.row_tables.iter().chain(&self.extra_row_tables)
    }

    /// Whether a field has a value though no grid sets it. One that hasn't is a feature that the author may not know
    /// of, so a param with its name is no sign of a mistake.
    pub(super) fn has_in_effect(&self, name: &str) -> bool {
        let field = self.kind.declaration.field(name);
        self.fields.contains_key(name) || field.is_some_and(|field| field.required || field.default().is_some())
    }
}

/// What a grid, a case or `--set` can set: the params, then the fields of the grid's model.
#[derive(Clone, Copy)]
pub(super) struct Settable<'a> {
    pub params: &'a Settings,
    pub model: Option<&'a ModelSpec>,
}

impl<'a> Settable<'a> {
    pub fn new(experiment: &'a Experiment, model: Option<&'a ModelSpec>) -> Self {
        Self { params: &experiment.params, model }
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.params.keys().map(String::as_str).chain(self.model.into_iter().flat_map(ModelSpec::field_names))
    }

    pub fn contains(self, name: &str) -> bool {
        self.params.contains_key(name) || self.model.is_some_and(|model| model.field_names().any(|field| field == name))
    }

    /// The declaration of the model field that a key sets, unless a param hides it.
    pub fn field(self, name: &str) -> Option<&'a Field> {
        self.model.filter(|_| !self.params.contains_key(name))?.kind.declaration.field(name)
    }
}

/// For a key that sets nothing, where `known` are those that do. `example` is one of its values, as typed.
pub(super) fn not_settable<'a>(
    experiment: &Experiment,
    key: &str,
    example: &str,
    known: impl Iterator<Item = &'a str>,
) -> Problem {
    let problem = Problem::unknown("param or model field", key, known);
    if experiment.workloads.values().any(|workload| workload.declaration.field(key).is_some()) {
        return problem.hint(format!(
            "a workload's field varies through a param: declare `{key}` in [params] and write `{key} = \"= {key}\"` in the workload"
        ));
    }
    let otherwise = problem.hint.clone().unwrap_or_default();
    problem.hint(format!("{otherwise}\nif it is a setting of your own, add `{key} = {example:.60}` to [params]"))
}

/// The place, among `declarations`, of the one that the table's `kind` names.
fn read_kind(item: &Item, what: &str, declarations: &[&Declaration]) -> Result<usize, Diagnostic> {
    let names = || declarations.iter().map(|declaration| declaration.kind);
    let example = names().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(" | ");
    let name = item.table()?.get("kind").ok_or_else(|| item.lacks("kind", &example))?.text()?;
    names().position(|kind| kind == name.text).ok_or_else(|| Problem::unknown(what, &name.text, names()).at(&name.span))
}

/// `also` are the keys that the table may have beside the declaration's fields.
fn read_fields(table: &Table, declaration: &Declaration, also: &[&str], diagnostics: &mut Diagnostics) -> Settings {
    let mut settings = Settings::default();
    for (name, item) in table {
        let field = declaration.field(name);
        if field.is_none() && !also.contains(&name.as_str()) {
            let known = declaration.fields.iter().map(|field| field.name.as_str()).chain(also.iter().copied());
            diagnostics.push(Problem::unknown(&format!("{} field", declaration.kind), name, known).at(&item.key));
            continue;
        }
        let Some(setting) = diagnostics.keep(Setting::read_for(item, field)) else { continue };
        // Constants are checked here too, so that their faults come together with the misspelt keys.
        if let Some(field) = field.filter(|field| field.formula_variables().is_none())
            && let Some(value) = setting.constant()
        {
            diagnostics.keep(fields::accept(field, &value, &setting, setting.thousands_point.as_ref()));
        }
        settings.insert(name.clone(), setting);
    }
    settings.shift_remove("kind");
    settings
}

pub(super) fn read_workload(item: &Item, diagnostics: &mut Diagnostics) -> Option<WorkloadSpec> {
    let declarations: Vec<&'static Declaration> = workload::declarations().iter().collect();
    let declaration = declarations[diagnostics.keep(read_kind(item, "workload kind", &declarations))?];
    let fields = read_fields(item.table().ok()?, declaration, &["kind"], diagnostics);
    Some(WorkloadSpec { declaration, fields, span: item.key.clone() })
}

pub(super) fn read_model(item: &Item, kinds: &[ModelKind], diagnostics: &mut Diagnostics) -> Option<Arc<ModelSpec>> {
    let kinds: Vec<&ModelKind> = kinds.iter().filter(|kind| kind.declaration.kind != PROGRAM_KIND).collect();
    let declarations: Vec<&Declaration> = kinds.iter().map(|kind| &kind.declaration).collect();
    let kind = kinds[diagnostics.keep(read_kind(item, "model kind", &declarations))?];
    let table = item.table().ok()?;
    let also: &[&str] = if kind.takes_workload { &["kind", WORKLOAD] } else { &["kind"] };
    let fields = read_fields(table, &kind.declaration, also, diagnostics);
    let span = optional(table, "kind", diagnostics, Item::text)?.span;
    Some(Arc::new(ModelSpec::new(kind, fields, span)))
}

pub(super) fn read_program(item: &Item, kinds: &[ModelKind], diagnostics: &mut Diagnostics) -> Option<Arc<ModelSpec>> {
    let kind = kinds.iter().find(|kind| kind.declaration.kind == PROGRAM_KIND);
    let kind = diagnostics.keep(kind.ok_or_else(|| Problem::new("programs cannot be run here").at(&item.key)))?;
    let fields = read_fields(diagnostics.keep(item.table())?, &kind.declaration, &[], diagnostics);
    Some(Arc::new(ModelSpec::new(kind, fields, item.key.clone())))
}
