//! The author's expressions for keys, values, sizes and lifetimes.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::column::Column;
use super::key_table::KeyTable;
use super::keys::Keys;
use super::values::{ValuePlan, ValueSource, with_text};
use super::{Operation, Workload, memory};
use crate::diagnostic::Problem;
use crate::expr::{Formula, Value};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Formulas {
    /// The key's text, from its number `k` and the write's index `i`, as in "= 'user:' ~ k". Equal texts are one
    /// key. Without it, a generated key is its number and a trace's key is as in the file.
    #[schemars(extend("x-formula" = ["k", "i"]))]
    key: Option<Formula>,
    /// The text that a write stores, from `k` and `i`. Without it, each write stores its index.
    #[schemars(extend("x-formula" = ["k", "i"]))]
    value: Option<Formula>,
    /// An entry's size in bytes, from `k`. Without it, the size is what a trace says, or else the bytes of the key
    /// and of `value`.
    #[schemars(extend("x-formula" = ["k"]))]
    pub size: Option<Formula>,
    /// An entry's lifetime in ticks, or "never", from `k`. It wins over the model's `ttl`.
    #[schemars(extend("x-formula" = ["k"]))]
    ttl: Option<Formula>,
}

/// What `k` is.
#[derive(Clone, Copy)]
pub(super) enum Numbering {
    AsGenerated,
    ByFirstUse,
}

/// The operations before `key` renames them, which is what the expressions speak of.
struct Source<'a> {
    workload: &'a Workload,
    numbering: Numbering,
}

impl Source<'_> {
    fn k(&self, key: usize) -> i64 {
        match (&self.workload.keys, self.numbering) {
            (Keys::Numbers(numbers), Numbering::AsGenerated) => numbers[key] as i64,
            _ => key as i64,
        }
    }

    /// Evaluates a formula once for each key.
    fn by_key<T>(&self, formula: &Formula, read: impl Fn(&Value) -> Result<T, Problem>) -> Result<Vec<T>, Problem> {
        let mut results = memory::with_capacity(self.workload.key_count())?;
        for key in 0..self.workload.key_count() {
            results.push(evaluate(formula, self.k(key), 0, &read)?);
        }
        Ok(results)
    }

    fn renamed(&self, formula: &Formula) -> Result<(Keys, Vec<Operation>), Problem> {
        let mut table = KeyTable::new()?;
        let mut id_at = |key, i| evaluate(formula, self.k(key), i, |value| with_text(value, |t| table.id_of_text(t)));
        let once_per_key = !formula.reads("i");
        let (mut ids, mut writes) = (Vec::new(), 0);
        let mut operations = memory::with_capacity(self.workload.operations.len())?;
        for operation in self.workload.operations() {
            let id = match ids.get(operation.key()) {
                Some(id) => *id,
                None => id_at(operation.key(), writes)?,
            };
            if once_per_key && operation.key() == ids.len() {
                memory::push(&mut ids, id)?;
            }
            operations.push(operation.with_key(id));
            writes += i64::from(operation.is_write());
        }
        Ok((table.into_keys(), operations))
    }

    /// Evaluates every value, for its length and so that a fault shows under any model, and keeps none of them.
    fn values(&self, formula: &Formula) -> Result<MeasuredValues, Problem> {
        let shared = Some(Arc::new(formula.clone()));
        let (mut plan, mut lengths, mut first_of_key) = (ValuePlan::default(), Vec::new(), Vec::new());
        let mut add = |plan: &mut ValuePlan, key, i| {
            let k = self.k(key);
            let length = evaluate(formula, k, i, |value| with_text(value, |text| Ok(text.len() as u32)))?;
            memory::push(&mut lengths, length)?;
            plan.add(ValueSource { formula: shared.clone(), k, i })
        };
        let (by_write, by_key) = (formula.reads("i"), formula.reads("k"));
        for operation in self.workload.operations() {
            let (key, write) = (operation.key(), plan.of_write.len() as i64);
            let own = if by_write && operation.is_write() { Some(add(&mut plan, key, write)?) } else { None };
            if key == first_of_key.len() {
                let constant = first_of_key.first().copied().filter(|_| !by_key && !by_write);
                let first = match own.or(constant) {
                    Some(text) => text,
                    None => add(&mut plan, key, 0)?,
                };
                memory::push(&mut first_of_key, first)?;
            }
            if operation.is_write() {
                memory::push(&mut plan.of_write, own.unwrap_or(first_of_key[key]))?;
            }
        }
        Ok(MeasuredValues { plan, lengths, first_of_key })
    }
}

struct MeasuredValues {
    plan: ValuePlan,
    /// Of each of the plan's texts.
    lengths: Vec<u32>,
    /// The text that each key has before its first write.
    first_of_key: Vec<u32>,
}

impl Formulas {
    /// Completes a workload that has its operations and keys, and perhaps sizes.
    pub fn apply(&self, mut workload: Workload, numbering: Numbering) -> Result<Workload, Problem> {
        let source = Source { workload: &workload, numbering };
        let renamed = optional("key", &self.key, |formula| source.renamed(formula))?;
        let values = optional("value", &self.value, |formula| source.values(formula))?;
        let sizes = optional("size", &self.size, |formula| source.by_key(formula, size))?;
        let lifetimes = optional("ttl", &self.ttl, |formula| source.by_key(formula, lifetime))?;

        let (keys, operations) = match &renamed {
            Some((keys, operations)) => (keys, operations),
            None => (&workload.keys, &workload.operations),
        };
        let source_key = |index: usize| workload.operations[index].key();
        if let Some(lifetimes) = lifetimes {
            workload.lifetimes = Column::of(operations, |index| lifetimes[source_key(index)])?;
        }
        if let Some(sizes) = sizes {
            workload.sizes = Column::of(operations, |index| sizes[source_key(index)])?;
        } else if !workload.sizes.is_empty() {
            if renamed.is_some() {
                workload.sizes = Column::of(operations, |index| workload.sizes.at(index, source_key(index)))?;
            }
        } else if let Some(values) = &values {
            workload.sizes = text_sizes(keys, operations, values, source_key)?;
        } else {
            workload.sizes = Column::ByKey(memory::collect((0..keys.len()).map(|key| keys.text_length(key)))?);
        }
        workload.value_plan = values.map(|values| values.plan);
        if let Some(renamed) = renamed {
            (workload.keys, workload.operations) = renamed;
        }
        Ok(workload)
    }
}

/// The bytes of each operation's key, and of the value that the key then has.
fn text_sizes(
    keys: &Keys,
    operations: &[Operation],
    values: &MeasuredValues,
    source_key: impl Fn(usize) -> usize,
) -> Result<Column<u32>, Problem> {
    let (mut lengths, mut writes) = (memory::with_capacity(keys.len())?, 0);
    Column::of(operations, |index| {
        let key = operations[index].key();
        if key == lengths.len() {
            lengths.push(values.lengths[values.first_of_key[source_key(index)] as usize]);
        }
        if operations[index].is_write() {
            lengths[key] = values.lengths[values.plan.of_write[writes] as usize];
            writes += 1;
        }
        keys.text_length(key) + lengths[key]
    })
}

fn optional<T>(
    field: &str,
    formula: &Option<Formula>,
    work: impl FnOnce(&Formula) -> Result<T, Problem>,
) -> Result<Option<T>, Problem> {
    formula.as_ref().map(work).transpose().map_err(|mut problem| {
        problem.message = format!("in `{field}`: {}", problem.message);
        problem.field(field)
    })
}

fn evaluate<T>(
    formula: &Formula,
    k: i64,
    i: i64,
    read: impl FnOnce(&Value) -> Result<T, Problem>,
) -> Result<T, Problem> {
    read(&formula.eval(k, i)?).map_err(|mut problem| {
        if formula.reads("k") {
            problem.message += &format!(" for k = {k}");
        }
        problem
    })
}

/// Like a whole-number field, this forgives the last bits of a product such as `0.1 * 3 * 1000`.
fn whole(value: &Value) -> Option<u64> {
    let float = value.number().ok()?.to_f64();
    (float >= 0.0 && (float - float.round()).abs() <= float.min(1e6) * 1e-12).then(|| float.round() as u64)
}

const WHOLE_HINT: &str = "an expression starts with `=`, and `round(…)` makes its result whole";

fn size(value: &Value) -> Result<u32, Problem> {
    whole(value)
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or_else(|| value.is_not(&format!("a whole number of bytes from 0 to {}", u32::MAX)).hint(WHOLE_HINT))
}

fn lifetime(value: &Value) -> Result<u64, Problem> {
    match value {
        Value::Text(text) if &**text == "never" => Ok(u64::MAX),
        _ => whole(value)
            .filter(|ticks| *ticks > 0)
            .ok_or_else(|| value.is_not("a whole number of at least 1 or \"never\"").hint(WHOLE_HINT)),
    }
}
