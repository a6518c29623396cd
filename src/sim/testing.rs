//! Builds workloads and models for tests, through the same checks as an experiment file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde_json::{Map, Value as Json, json};

use super::rng::{Generator, Rng, Stream};
use super::workload::{Environment, MAX_OPERATIONS, Recipe, Workload, declarations};
use super::{AnyModel, Declaration, Keeper, ModelKind, Run};
use crate::diagnostic::Problem;
use crate::expr::Value;
use crate::host::models;
use crate::machine::{Folder, MemoryFiles};

pub type Measured = Map<String, Json>;

pub fn expression(text: &str) -> Json {
    json!({"expression": text, "params": {}})
}

/// `base`, with the fields of `changes` in place of its own.
pub fn with(mut base: Json, changes: Json) -> Json {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn accepted(declaration: &Declaration, fields: &Json) -> Result<Map<String, Json>, Problem> {
    let accept = |(name, json): (&String, &Json)| {
        let field = declaration.field(name).unwrap_or_else(|| panic!("no field {name}"));
        let is_formula = field.formula_variables().is_some();
        Ok((name.clone(), if is_formula { json.clone() } else { field.accept(&Value::from_json(json).unwrap())? }))
    };
    fields.as_object().unwrap().iter().map(accept).collect()
}

pub fn environment(folder: &Folder) -> Environment<'_> {
    Environment { folder, replicate: 0, max_operations: MAX_OPERATIONS }
}

pub fn recipe_in(
    environment: &Environment<'_>,
    kind: &str,
    fields: &Json,
    parts: &[&Arc<Recipe>],
) -> Result<Arc<Recipe>, Problem> {
    let declaration = declarations().iter().find(|declaration| declaration.kind == kind).unwrap();
    let mut fields = accepted(declaration, fields)?;
    if declaration.field("of").is_some() {
        fields.insert("of".to_owned(), vec!["part"; parts.len()].into());
    }
    Recipe::new(kind, &fields, parts.iter().copied().cloned().collect(), environment).map(Arc::new)
}

pub fn recipe(kind: &str, fields: Json, parts: &[&Arc<Recipe>]) -> Result<Arc<Recipe>, Problem> {
    recipe_in(&environment(&MemoryFiles::folder(&[])), kind, &fields, parts)
}

pub fn workload(kind: &str, fields: Json) -> Workload {
    recipe(kind, fields, &[]).unwrap().build().unwrap()
}

/// Loads a trace file with this name and these bytes.
pub fn trace(name: &str, bytes: impl AsRef<[u8]>, fields: Json) -> Result<Workload, Problem> {
    trace_recipe(name, bytes, fields)?.build()
}

pub fn trace_recipe(name: &str, bytes: impl AsRef<[u8]>, fields: Json) -> Result<Arc<Recipe>, Problem> {
    let folder = MemoryFiles::folder_of_bytes(&[(name, bytes.as_ref())]);
    recipe_in(&environment(&folder), "trace", &with(fields, json!({"path": name})), &[])
}

/// The key of each operation, a write's with `=` after it and a delete's with `-`.
pub fn spelled(workload: &Workload) -> String {
    let words = workload.operations().map(|operation| {
        String::from_utf8_lossy(&workload.key_text(operation.key())).into_owned()
            + if operation.is_delete() {
                "-"
            } else if operation.is_write() {
                "="
            } else {
                ""
            }
    });
    words.collect::<Vec<_>>().join(" ")
}

pub fn sizes(workload: &Workload) -> Vec<u32> {
    workload.operations().enumerate().map(|(index, operation)| workload.size(index, operation.key())).collect()
}

pub fn configure(kind: &str, fields: &Json) -> Result<Arc<dyn AnyModel>, Problem> {
    static MODELS: LazyLock<Vec<ModelKind>> = LazyLock::new(models);
    let model = MODELS.iter().find(|model| model.declaration.kind == kind).unwrap();
    (model.configure)(&accepted(&model.declaration, fields)?)
}

pub fn try_measure(
    kind: &str,
    fields: &Json,
    workload: &Workload,
    keeper: Option<&dyn Keeper>,
) -> Result<Measured, Problem> {
    let model = configure(kind, fields)?;
    model.check(&Default::default())?;
    model.run(&Run { workload, seed: 0, params: &Map::new(), folder: Path::new("."), remark: None, keeper, rows: None })
}

pub fn measure(kind: &str, fields: &Json, workload: &Workload) -> Measured {
    try_measure(kind, fields, workload, None).unwrap()
}

pub fn count(measured: &Measured, metric: &str) -> u64 {
    measured[metric].as_u64().unwrap()
}

/// The rows of a file in `tests/reference`.
pub fn reference(name: &str) -> Vec<Map<String, Json>> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name));
    let text = text.unwrap();
    let cell = |cell: &str| cell.parse().unwrap_or_else(|_| Json::from(cell));
    let header: Vec<String> = text.lines().next().unwrap().split(',').map(str::to_owned).collect();
    let rows = text.lines().skip(1).map(|line| header.iter().cloned().zip(line.split(',').map(cell)).collect());
    let rows: Vec<_> = rows.collect();
    assert!(!rows.is_empty());
    rows
}

/// Runs each row of a reference file, whose first `field_count` columns are settings and the rest metrics.
pub fn assert_reference(kind: &str, field_count: usize, workload: &Workload) {
    for row in reference(&format!("{kind}.csv")) {
        let fields = Json::Object(row.clone().into_iter().take(field_count).collect());
        let measured = measure(kind, &fields, workload);
        for (metric, expected) in row.iter().skip(field_count) {
            assert_eq!(&measured[metric], expected, "{metric} for {fields}");
        }
    }
}

/// Seeded, so that a failure repeats.
pub fn cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// `original` with a few bytes changed, added or removed. Half of the new ones mean something to a parser.
pub fn mutated(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    const TELLING: &[u8] = b"\",\n\r \t\xEF\0.-e9";
    let mut pick = |count: usize| rng.pick(count as u64) as usize;
    let mut bytes = original.to_vec();
    for _ in 0..=pick(4) {
        let (place, byte) = (pick(bytes.len()), [TELLING[pick(TELLING.len())], pick(256) as u8][pick(2)]);
        match pick(3) {
            0 => bytes[place] = byte,
            1 => bytes.insert(place, byte),
            _ => _ = bytes.remove(place),
        }
    }
    bytes
}

pub fn seeded_rng() -> Rng {
    Rng::new(Generator::Default, 1, Stream::Keys)
}
