//! From the TOML tree to an [`Experiment`]: the form of each section. Names are checked in `names`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::tree::{self, check_keys, optional};
use super::{
    CASE, Case, Column, Content, Experiment, Format, GridSpec, Item, ModelSpec, NamedValue, Setting, Settings, Table,
    WORKLOAD, WorkloadSpec, keys, views,
};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source};
use crate::expr::{Number, Value};
use crate::machine::Folder;
use crate::sim::{Declaration, Field, ModelKind, workload};

/// The one grid of an experiment that has a model and declares none.
const IMPLIED_GRID: &str = "default";
/// Each is tried on every point.
const MAX_EXCLUDES: usize = 200;

impl Experiment {
    /// Reads as much as it can, so that `found` gets every fault at once. Gives nothing if it isn't TOML.
    pub fn read(
        name: &str,
        folder: &Folder,
        source: Arc<Source>,
        models: &[ModelKind],
        found: &mut Diagnostics,
    ) -> Option<Self> {
        let tree = found.keep(tree::parse(&source))?;
        check_keys(&tree, keys::SECTIONS, found);
        let mut experiment = Self {
            uses: section(&tree, "use", found, |_, item, found| found.keep(item.text())),
            params: section(&tree, "params", found, |_, item, found| Some(setting(item, false, found))),
            workloads: section(&tree, "workloads", found, |_, item, found| read_workload(item, found)),
            model: tree.get("model").and_then(|item| read_model(item, models, found)),
            columns: section(&tree, "columns", found, read_column),
            tables: section(&tree, "tables", found, views::read_table),
            charts: section(&tree, "charts", found, views::read_chart),
            values: section(&tree, "values", found, |_, item, found| read_value(item, found)),
            claims: section(&tree, "claims", found, |_, item, found| read_claim(item, found)),
            source,
            ..Self::empty(name, folder)
        };
        experiment.grids = section(&tree, "grids", found, |name, item, found| experiment.read_grid(name, item, found));
        match (&experiment.model, tree.get("grids")) {
            (Some(model), None)
                if !experiment.params.contains_key(IMPLIED_GRID) && !experiment.values.contains_key(IMPLIED_GRID) =>
            {
                experiment.grids.insert(IMPLIED_GRID.to_owned(), GridSpec::empty(&model.span));
            }
            (None, Some(grids)) if !tree.contains_key("model") => {
                found.push(
                    Problem::new("there is no `[model]` for the grids to run")
                        .hint("add one; `deney models` lists the kinds")
                        .at(&grids.key),
                );
            }
            _ => {}
        }
        tree.values().for_each(|item| warn_of_decimal_commas(item, &mut experiment.warnings));
        experiment.tree = tree;
        Some(experiment)
    }

    /// What a lesson with no experiment file reads.
    pub fn empty(name: &str, folder: &Folder) -> Self {
        Self {
            name: name.to_owned(),
            folder: folder.clone(),
            source: Source::new(name, ""),
            tree: Table::new(),
            uses: IndexMap::new(),
            params: IndexMap::new(),
            workloads: IndexMap::new(),
            model: None,
            columns: IndexMap::new(),
            grids: IndexMap::new(),
            tables: IndexMap::new(),
            charts: IndexMap::new(),
            values: IndexMap::new(),
            claims: IndexMap::new(),
            warnings: Diagnostics::default(),
            is_overridden: false,
            swept: Default::default(),
        }
    }

    fn read_grid(&self, name: &str, item: &Item, found: &mut Diagnostics) -> Option<GridSpec> {
        let mut grid = GridSpec::empty(&item.key);
        for (key, item) in found.keep(item.table())? {
            match key.as_str() {
                "cases" => {
                    grid.cases_position = grid.settings.len();
                    grid.cases = self.read_cases(name, item, found);
                }
                "exclude" if item.items().len() > MAX_EXCLUDES => {
                    found.push(
                        Problem::new(format!("`exclude` is past the limit of {MAX_EXCLUDES} entries"))
                            .hint("one entry can list several values: { capacity = [1, 2] }")
                            .at(&item.key),
                    );
                }
                "exclude" => {
                    grid.exclude =
                        item.items().iter().map(|item| (item.span.clone(), read_settings(item, found))).collect()
                }
                "replicates" => grid.replicates = Some(setting(item, false, found)),
                _ => grid.settings.extend(self.read_grid_key(key, item, keys::GRID_RESERVED, found)),
            }
        }
        for (name, setting) in grid.exclude.iter().flat_map(|(_, filter)| filter) {
            if !self.is_settable(name) && (name != CASE || grid.cases.is_empty()) {
                found.push(Problem::unknown("axis", name, grid.settings.keys()).at(&setting.key));
            }
        }
        Some(grid)
    }

    fn read_grid_key(
        &self,
        key: &str,
        item: &Item,
        reserved: &[keys::Key],
        found: &mut Diagnostics,
    ) -> Option<(String, Setting)> {
        if self.model.is_some() && !self.is_settable(key) {
            found.push(self.not_settable(key, reserved).at(&item.key));
            return None;
        }
        Some((key.to_owned(), setting(item, self.model_field(key).is_some_and(Field::is_literal), found)))
    }

    pub(super) fn not_settable(&self, key: &str, reserved: &[keys::Key]) -> Problem {
        let problem =
            Problem::unknown("param or model field", key, self.settable().chain(reserved.iter().map(|key| key.name)));
        if self.workloads.values().any(|workload| workload.declaration.field(key).is_some()) {
            return problem.hint(format!("a workload's field varies through a param: declare `{key}` in [params] and write `{key} = \"= {key}\"` in the workload"));
        }
        problem
    }

    fn read_cases(&self, grid: &str, list: &Item, found: &mut Diagnostics) -> IndexMap<String, Case> {
        let mut cases = IndexMap::new();
        if list.items().is_empty() {
            found.push(
                Problem::new("`cases` is empty")
                    .hint("add a case such as { name = \"off\" }, or remove the key")
                    .at(&list.span),
            );
        }
        for item in list.items() {
            let Some(table) = found.keep(item.table()) else { continue };
            let Some(name) =
                found.keep(table.get("name").ok_or_else(|| item.lacks("name", "\"off\"")).and_then(Item::text))
            else {
                continue;
            };
            let label =
                optional(table, "label", found, |label| label.label(format!("grids.{grid}.cases.{}.label", name.text)));
            let own = table.iter().filter(|(key, _)| keys::CASE.iter().all(|reserved| reserved.name != *key));
            let settings = own.filter_map(|(key, item)| self.read_grid_key(key, item, keys::CASE, found)).collect();
            if cases.insert(name.text.clone(), Case { label, settings }).is_some() {
                found.push(
                    Problem::new(format!("the case `{}` is declared twice", name.text))
                        .hint("rename one")
                        .at(&name.span),
                );
            }
        }
        cases
    }
}

impl GridSpec {
    fn empty(span: &crate::diagnostic::Span) -> Self {
        Self {
            span: span.clone(),
            settings: Settings::new(),
            cases: IndexMap::new(),
            cases_position: 0,
            exclude: Vec::new(),
            replicates: None,
        }
    }
}

fn section<T>(
    tree: &Table,
    name: &str,
    found: &mut Diagnostics,
    read: impl Fn(&str, &Item, &mut Diagnostics) -> Option<T>,
) -> IndexMap<String, T> {
    let entries = tree.get(name).and_then(|item| found.keep(item.table()));
    entries
        .into_iter()
        .flatten()
        .filter_map(|(name, item)| Some((name.clone(), (!found.is_full()).then(|| read(name, item, found))??)))
        .collect()
}

/// A bad setting is reported and stands as 0, so that its name isn't also reported as unknown wherever it is used.
fn setting(item: &Item, literal: bool, found: &mut Diagnostics) -> Setting {
    found.keep(Setting::read_as(item, literal)).unwrap_or_else(|| Setting {
        key: item.key.clone(),
        span: item.span.clone(),
        form: super::setting::Form::Literal(Value::int(0)),
        suspect: None,
    })
}

pub(super) fn read_settings(item: &Item, found: &mut Diagnostics) -> Settings {
    found
        .keep(item.table())
        .into_iter()
        .flatten()
        .map(|(name, item)| (name.clone(), setting(item, false, found)))
        .collect()
}

fn read_kind<'a, T>(
    item: &Item,
    what: &str,
    kinds: &'a [T],
    declaration: fn(&T) -> &Declaration,
) -> Result<&'a T, Diagnostic> {
    let names = || kinds.iter().map(|kind| declaration(kind).kind);
    let example = names().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(" | ");
    let name = item.table()?.get("kind").ok_or_else(|| item.lacks("kind", &example))?.text()?;
    kinds
        .iter()
        .find(|kind| declaration(kind).kind == name.text)
        .ok_or_else(|| Problem::unknown(what, &name.text, names()).at(&name.span))
}

fn read_fields(table: &Table, declaration: &Declaration, extra: Option<&str>, found: &mut Diagnostics) -> Settings {
    let mut fields = Settings::new();
    for (name, item) in table.iter().filter(|(name, _)| *name != "kind") {
        let field = declaration.field(name);
        if field.is_none() && extra != Some(name) {
            let known = declaration.fields.iter().map(|field| field.name.as_str()).chain(extra);
            found.push(Problem::unknown(&format!("{} field", declaration.kind), name, known).at(&item.key));
        } else if let Some(setting) = found.keep(Setting::read_as(item, field.is_some_and(Field::is_literal))) {
            // Constants are checked here too, so that their faults come together with the misspelt keys.
            if let (Some(field), Some(value)) =
                (field.filter(|field| field.formula_variables().is_none()), setting.constant())
            {
                found.keep(super::fields::accept(field, &value, &setting, setting.suspect.as_ref()));
            }
            fields.insert(name.clone(), setting);
        }
    }
    fields
}

fn read_workload(item: &Item, found: &mut Diagnostics) -> Option<WorkloadSpec> {
    let declaration =
        found.keep(read_kind(item, "workload kind", workload::declarations(), |declaration| declaration))?;
    Some(WorkloadSpec {
        declaration,
        fields: read_fields(item.table().ok()?, declaration, None, found),
        span: item.key.clone(),
    })
}

fn read_model(item: &Item, models: &[ModelKind], found: &mut Diagnostics) -> Option<ModelSpec> {
    let kind = found.keep(read_kind(item, "model kind", models, |model| &model.declaration))?;
    let table = item.table().ok()?;
    let fields = read_fields(table, &kind.declaration, (!kind.external).then_some(WORKLOAD), found);
    Some(ModelSpec { kind: Arc::new(kind.clone()), fields, span: table.get("kind")?.span.clone() })
}

fn read_format(table: &Table, found: &mut Diagnostics) -> Option<Format> {
    let decimals = optional(table, "decimals", found, |item| match item.content {
        Content::Scalar(Value::Number(Number::Int(count))) if (0..=keys::MAX_DECIMALS.into()).contains(&count) => {
            Ok(count as u8)
        }
        _ => Err(item.must_be(&format!("a whole number from 0 to {}", keys::MAX_DECIMALS), "decimals = 2")),
    });
    let (percent, group) = (optional(table, "percent", found, Item::flag), optional(table, "group", found, Item::flag));
    (decimals.is_some() || percent.is_some() || group.is_some()).then(|| Format {
        decimals,
        percent: percent.unwrap_or(false),
        group: group.unwrap_or(true),
        ..Format::default()
    })
}

fn read_column(name: &str, item: &Item, found: &mut Diagnostics) -> Option<Column> {
    let table = item.table_of(keys::COLUMN, found)?;
    Some(Column {
        key: item.key.clone(),
        label: optional(table, "label", found, |label| label.label(format!("columns.{name}.label"))),
        format: read_format(table, found),
        labels: section(table, "labels", found, |value, label, found| {
            found.keep(label.label(format!("columns.{name}.labels.{value}")))
        }),
        value: table.get("value").map(|value| Setting { key: item.key.clone(), ..setting(value, false, found) }),
    })
}

fn read_value(item: &Item, found: &mut Diagnostics) -> Option<NamedValue> {
    let Content::Table(table) = &item.content else {
        return Some(NamedValue { setting: setting(item, false, found), format: None });
    };
    check_keys(table, keys::VALUE, found);
    let value = found.keep(table.get("value").ok_or_else(|| item.lacks("value", "\"= a / b\"")))?;
    Some(NamedValue {
        setting: Setting { key: item.key.clone(), ..setting(value, false, found) },
        format: read_format(table, found),
    })
}

fn read_claim(item: &Item, found: &mut Diagnostics) -> Option<Setting> {
    let claim = found.keep(Setting::read(item))?;
    if claim.expression().is_none() {
        found.push(item.must_be("an expression, which starts with `=`", "\"= decreasing(grid.misses)\""));
    }
    Some(claim)
}

/// `[0,5, 1,5]` is valid TOML, and four numbers.
fn warn_of_decimal_commas(item: &Item, warnings: &mut Diagnostics) {
    match &item.content {
        Content::Scalar(_) => {}
        Content::Table(table) => table.values().for_each(|item| warn_of_decimal_commas(item, warnings)),
        Content::Array(items) => {
            let all_whole =
                items.iter().all(|item| matches!(item.content, Content::Scalar(Value::Number(Number::Int(_)))));
            let tight =
                items.windows(2).filter(|pair| pair[1].span.range().start == pair[0].span.range().end + 1).count();
            if all_whole && tight > 0 && tight + 1 < items.len() {
                let problem = Problem::new(format!("this list is read as {} whole numbers", items.len()))
                    .hint("if some commas are decimal commas, use points: 0.25; if none is, put a space after each");
                warnings.push(problem.at(&item.span).with_severity(Severity::Warning));
            }
        }
    }
}
