//! Joins workloads into one, in which equal key texts are one key.

use std::collections::HashMap;

use super::built::Values;
use super::key_table::KeyTable;
use super::recipe::Context;
use super::{Extent, Workload};
use crate::diagnostic::Problem;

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
pub(super) fn merge(parts: &[&Workload], order: impl Iterator<Item = usize>) -> Workload {
    let has_lifetimes = parts.iter().any(|part| part.has_lifetimes());
    let mut values = parts.iter().any(|part| part.values.is_some()).then(Values::default);
    let (mut renumberings, mut seen) = (Vec::new(), HashMap::new());
    let mut start = |part: &&Workload| {
        let renumbering = *seen.entry(std::ptr::from_ref(*part)).or_insert_with(|| {
            let first_value = values.as_mut().map_or(0, |values| copy_values(part, values));
            renumberings.push(Renumbering { keys: Vec::new(), first_value });
            renumberings.len() - 1
        });
        Cursor { operations: 0, writes: 0, renumbering }
    };
    let mut cursors: Vec<Cursor> = parts.iter().map(&mut start).collect();

    let (mut merged, mut table) = (Workload::default(), KeyTable::new());
    for number in order {
        let (part, cursor) = (parts[number], &mut cursors[number]);
        let Renumbering { keys, first_value } = &mut renumberings[cursor.renumbering];
        let (index, operation) = (cursor.operations, part.operations[cursor.operations]);
        if operation.key() == keys.len() {
            keys.push(table.id_of_text(&part.key_text(operation.key())));
        }
        let key = keys[operation.key()];
        merged.sizes.push(&merged.operations, key as usize, part.size(index, operation.key()));
        if has_lifetimes {
            merged.lifetimes.push(&merged.operations, key as usize, part.lifetime(index, operation.key()).unwrap_or(0));
        }
        if let Some(values) = values.as_mut().filter(|_| operation.is_write()) {
            let text = match &part.values {
                Some(own) => *first_value + own.of_write[cursor.writes],
                None => {
                    values.texts.push(values.of_write.len().to_string().as_bytes());
                    values.texts.len() as u32 - 1
                }
            };
            values.of_write.push(text);
            cursor.writes += 1;
        }
        merged.operations.push(operation.with_key(key));
        cursor.operations += 1;
    }
    for warning in parts.iter().flat_map(|part| part.warnings()) {
        if !merged.warnings.contains(warning) {
            merged.warnings.push(warning.clone());
        }
    }
    Workload { keys: table.into_keys(), values, ..merged }
}

/// Adds the texts of a part's values, and gives the number of the first.
fn copy_values(part: &Workload, values: &mut Values) -> u32 {
    let first = values.texts.len() as u32;
    if let Some(own) = &part.values {
        (0..own.texts.len()).for_each(|text| values.texts.push(own.texts.get(text)));
    }
    first
}
