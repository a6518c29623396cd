//! Joins workloads into one, in which equal key texts are one key.

use super::key_table::KeyTable;
use super::recipe::Context;
use super::values::{ValuePlan, ValueSource};
use super::{Extent, Workload, memory};
use crate::diagnostic::Problem;
use crate::maps::HashMap;

/// The extent of all the parts together.
pub(super) fn extent(context: &Context, parts: &[Extent]) -> Result<Extent, Problem> {
    if parts.is_empty() {
        return Err(Problem::new("`of` names no workload")
            .hint("list other workloads of this file, as in `of = [\"day\", \"night\"]`")
            .field("of"));
    }
    let operations = parts.iter().map(|part| part.operations).sum();
    context.limit.check(operations, "operations").map_err(|problem| problem.field("of"))?;
    let lacks_times = parts.iter().any(|part| part.lacks_times);
    Ok(Extent { operations, max_writes: parts.iter().map(Extent::max_writes).sum(), lacks_times })
}

/// The new numbers of one workload's keys and values, shared by all the places where it is named.
#[derive(Default)]
struct Renumbering {
    keys: Vec<u32>,
    first_value: u32,
}

#[derive(Clone, Copy)]
struct Cursor {
    operations: usize,
    writes: usize,
    renumbering: usize,
}

/// Takes the next operation of each part that `order` names.
pub(super) fn merge(parts: &[&Workload], order: impl Iterator<Item = usize>) -> Result<Workload, Problem> {
    let has_lifetimes = parts.iter().any(|part| part.has_lifetimes());
    let mut plan = parts.iter().any(|part| part.value_plan.is_some()).then(ValuePlan::default);
    let mut merged = Workload::default();
    let (mut renumberings, mut cursors, mut seen) = (Vec::new(), Vec::new(), HashMap::default());
    for part in parts {
        let renumbering = *seen.entry(std::ptr::from_ref(*part)).or_insert(renumberings.len());
        if renumbering == renumberings.len() {
            let first_value = plan.as_mut().map_or(Ok(0), |plan| copy_values(part, plan))?;
            renumberings.push(Renumbering { keys: Vec::new(), first_value });
            copy_warnings(part, &mut merged.warnings);
        }
        cursors.push(Cursor { operations: 0, writes: 0, renumbering });
    }

    let mut table = KeyTable::new()?;
    for number in order {
        let (part, cursor) = (parts[number], &mut cursors[number]);
        let Renumbering { keys, first_value } = &mut renumberings[cursor.renumbering];
        let (index, operation) = (cursor.operations, part.operations[cursor.operations]);
        if operation.key() == keys.len() {
            memory::push(keys, table.id_of_text(&part.key_text(operation.key()))?)?;
        }
        let key = keys[operation.key()];
        merged.sizes.push(&merged.operations, key as usize, part.size(index, operation.key()))?;
        if has_lifetimes {
            let lifetime = part.lifetime(index, operation.key()).unwrap_or(0);
            merged.lifetimes.push(&merged.operations, key as usize, lifetime)?;
        }
        if let Some(plan) = plan.as_mut().filter(|_| operation.is_write()) {
            let text = match &part.value_plan {
                Some(own) => *first_value + own.of_write[cursor.writes],
                None => plan.add(ValueSource { formula: None, k: 0, i: plan.of_write.len() as i64 })?,
            };
            memory::push(&mut plan.of_write, text)?;
            cursor.writes += 1;
        }
        memory::push(&mut merged.operations, operation.with_key(key))?;
        cursor.operations += 1;
    }
    Ok(Workload { keys: table.into_keys(), value_plan: plan, ..merged })
}

/// Adds the sources of a part's values, and gives the number of the first.
fn copy_values(part: &Workload, plan: &mut ValuePlan) -> Result<u32, Problem> {
    let first = plan.sources.len() as u32;
    for source in part.value_plan.iter().flat_map(|own| &own.sources) {
        plan.add(source.clone())?;
    }
    Ok(first)
}

fn copy_warnings(part: &Workload, warnings: &mut Vec<Problem>) {
    for warning in part.warnings() {
        if !warnings.contains(warning) {
            warnings.push(warning.clone());
        }
    }
}
