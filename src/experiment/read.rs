//! From the TOML tree to an [`Experiment`]: the form of each section. Names are checked in `names`.

use std::ops::RangeInclusive;

use super::data::Data;
use super::tree::{check_keys, optional};
use super::{
    Column, Content, Experiment, GridSpec, Item, NamedValue, Setting, Table, data, grids, keys, models, views,
};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::expr::{Number, Value};
use crate::locale::{Format, Unit};
use crate::maps::IndexMap;
use crate::sim::ModelKind;

/// The one grid of an experiment that has a `[model]` and declares none.
const IMPLIED_GRID: &str = "default";

pub(super) fn sections(experiment: &mut Experiment, tree: &Table, kinds: &[ModelKind], diagnostics: &mut Diagnostics) {
    check_keys(tree, keys::SECTIONS, diagnostics);
    let setting = |_: &str, item: &Item, diagnostics: &mut _| Some(Setting::read_or_zero(item, None, diagnostics));
    experiment.uses = section(tree, "use", diagnostics, |_, item, diagnostics| diagnostics.keep(item.text()));
    experiment.params = section(tree, "params", diagnostics, setting);
    experiment.workloads =
        section(tree, "workloads", diagnostics, |_, item, faults| models::read_workload(item, faults));
    experiment.model = tree.get("model").and_then(|item| models::read_model(item, kinds, diagnostics));
    experiment.models = section(tree, "models", diagnostics, |_, item, faults| models::read_model(item, kinds, faults));
    experiment.programs =
        section(tree, "programs", diagnostics, |_, item, faults| models::read_program(item, kinds, faults));
    experiment.columns = section(tree, "columns", diagnostics, read_column);
    experiment.tables = section(tree, "tables", diagnostics, views::read_table);
    experiment.charts = section(tree, "charts", diagnostics, views::read_chart);
    experiment.values = section(tree, "values", diagnostics, read_value);
    experiment.claims = section(tree, "claims", diagnostics, |_, item, faults| read_claim(item, faults));
    experiment.explore = section(tree, "explore", diagnostics, setting);

    let mut warnings = Diagnostics::default();
    let all_data =
        section(tree, "data", diagnostics, |_, item, faults| data::read(experiment, item, faults, &mut warnings));
    for (name, data) in all_data {
        match data {
            Data::Read(data) => experiment.data.extend([(name, data)]),
            Data::Awaited(options) => experiment.awaited_data.extend([(name, options)]),
        }
    }
    tree.values().for_each(|item| refuse_decimal_commas(item, diagnostics));
    experiment.warnings = warnings;

    read_grids(experiment, tree, diagnostics);
}

/// A grid's keys depend on its model, so this comes after the other sections.
fn read_grids(experiment: &mut Experiment, tree: &Table, diagnostics: &mut Diagnostics) {
    let has_all = |section: &str, read: usize| {
        tree.get(section).is_none_or(|item| item.table().is_ok_and(|all| all.len() == read))
    };
    let has_models =
        experiment.model.is_some() == tree.contains_key("model") && has_all("models", experiment.models.len());
    if has_models {
        experiment.grids =
            section(tree, "grids", diagnostics, |name, item, faults| grids::read_grid(experiment, name, item, faults));
    }
    let lacks_model = !experiment.workloads.is_empty() && experiment.all_models().next().is_none();
    let grids_without_model = tree.get("grids").filter(|_| has_models && lacks_model);
    if let Some(grids) = grids_without_model {
        let problem = Problem::new("there is no `[model]` for the grids to run on these workloads");
        diagnostics.push(problem.hint("add one; `deney models` lists the kinds").at(&grids.key));
    }
    experiment.is_whole = has_models
        && grids_without_model.is_none()
        && has_all("grids", experiment.grids.len())
        && has_all("data", experiment.data.len() + experiment.awaited_data.len())
        && has_all("programs", experiment.programs.len());

    let is_taken = experiment.params.contains_key(IMPLIED_GRID) || experiment.values.contains_key(IMPLIED_GRID);
    if let Some(model) = experiment.model.clone().filter(|_| !tree.contains_key("grids") && !is_taken) {
        experiment.grids.insert(IMPLIED_GRID.to_owned(), GridSpec::new(&model.span.clone(), Some(model)));
    }
}

/// The entries of a table that can be read.
fn section<T>(
    tree: &Table,
    name: &str,
    diagnostics: &mut Diagnostics,
    mut read: impl FnMut(&str, &Item, &mut Diagnostics) -> Option<T>,
) -> IndexMap<String, T> {
    let mut entries = IndexMap::default();
    let table = tree.get(name).and_then(|item| diagnostics.keep(item.table()));
    for (name, item) in table.into_iter().flatten() {
        if diagnostics.is_full() {
            break;
        }
        if let Some(entry) = read(name, item, diagnostics) {
            entries.insert(name.clone(), entry);
        }
    }
    entries
}

fn read_digit_count(item: &Item, allowed: RangeInclusive<u8>) -> Result<u8, Diagnostic> {
    let count = item.whole().and_then(|count| u8::try_from(count).ok()).filter(|count| allowed.contains(count));
    let wanted = format!("a whole number from {} to {}", allowed.start(), allowed.end());
    count.ok_or_else(|| item.must_be(&wanted, &format!("{} = 2", item.key.text())))
}

fn read_format(table: &Table, diagnostics: &mut Diagnostics) -> Option<Format> {
    let decimals = optional(table, "decimals", diagnostics, |item| read_digit_count(item, 0..=keys::MAX_DECIMALS));
    let percent = optional(table, "percent", diagnostics, Item::flag);
    let group = optional(table, "group", diagnostics, Item::flag);
    let digits = optional(table, "digits", diagnostics, |item| read_digit_count(item, 1..=keys::MAX_DECIMALS));
    let unit =
        optional(table, "unit", diagnostics, |item| item.word(&Unit::NAMES.map(|name| (name, Unit::from_name(name)))));
    let clashes = [
        (["decimals", "digits"], decimals.and(digits).is_some()),
        (["percent", "unit"], percent == Some(true) && unit.is_some()),
    ];
    for ([one, other], _) in clashes.into_iter().filter(|(_, clashes)| *clashes) {
        let problem = Problem::new(format!("a number cannot have both `{one}` and `{other}`"));
        diagnostics.push(problem.hint("keep one of the two").at(&table[other].key));
    }
    let is_given = decimals.or(digits).is_some() || percent.or(group).is_some() || unit.is_some();
    is_given.then(|| Format {
        decimals,
        digits,
        percent: percent.unwrap_or(false),
        unit: unit.flatten(),
        group: group.unwrap_or(true),
        ..Format::default()
    })
}

/// The `value` of a column's or a value's table, with that one's name as its key.
fn read_inner_value(owner: &Item, value: &Item, diagnostics: &mut Diagnostics) -> Setting {
    Setting { key: owner.key.clone(), ..Setting::read_or_zero(value, None, diagnostics) }
}

fn read_column(name: &str, item: &Item, diagnostics: &mut Diagnostics) -> Option<Column> {
    let table = item.table_of(keys::COLUMN, diagnostics)?;
    Some(Column {
        key: item.key.clone(),
        label: optional(table, "label", diagnostics, |label| label.label(format!("columns.{name}.label"))),
        format: read_format(table, diagnostics),
        labels: section(table, "labels", diagnostics, |value, label, diagnostics| {
            diagnostics.keep(label.label(format!("columns.{name}.labels.{value}")))
        }),
        value: table.get("value").map(|value| read_inner_value(item, value, diagnostics)),
    })
}

fn read_value(name: &str, item: &Item, diagnostics: &mut Diagnostics) -> Option<NamedValue> {
    let Content::Table(table) = &item.content else {
        return Some(NamedValue { setting: Setting::read_or_zero(item, None, diagnostics), label: None, format: None });
    };
    check_keys(table, keys::VALUE, diagnostics);
    let value = diagnostics.keep(table.get("value").ok_or_else(|| item.lacks("value", "\"= a / b\"")))?;
    Some(NamedValue {
        setting: read_inner_value(item, value, diagnostics),
        label: optional(table, "label", diagnostics, |label| label.label(format!("values.{name}.label"))),
        format: read_format(table, diagnostics),
    })
}

fn read_claim(item: &Item, diagnostics: &mut Diagnostics) -> Option<Setting> {
    let claim = diagnostics.keep(Setting::read_for(item, None))?;
    if claim.expression().is_none() {
        diagnostics.push(item.must_be("an expression, which starts with `=`", "\"= decreasing(grid.misses)\""));
    }
    Some(claim)
}

/// `[0,5, 1,5]` is valid TOML, and four numbers.
fn refuse_decimal_commas(item: &Item, diagnostics: &mut Diagnostics) {
    match &item.content {
        Content::Scalar(_) => {}
        Content::Table(table) => table.values().for_each(|item| refuse_decimal_commas(item, diagnostics)),
        Content::Array(items) => {
            let all_whole =
                items.iter().all(|item| matches!(item.content, Content::Scalar(Value::Number(Number::Int(_)))));
            let tight =
                items.windows(2).filter(|pair| pair[1].span.range().start == pair[0].span.range().end + 1).count();
            if all_whole && tight > 0 && tight + 1 < items.len() {
                let problem = Problem::new(format!("this list is read as {} whole numbers", items.len()))
                    .hint("if some commas are decimal commas, use points: 0.25; if none is, put a space after each");
                diagnostics.push(problem.at(&item.span));
            }
        }
    }
}
