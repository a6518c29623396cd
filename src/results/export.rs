//! Results as JSON, unrounded and under their names.

use serde::Serialize;

use super::{Results, Table};
use crate::expr::{Row, Value};
use crate::maps::IndexMap;

/// The document that `deney run --format json` prints and `output/data` holds.
#[derive(Serialize)]
struct Document<'a> {
    grids: IndexMap<&'a str, &'a [Row]>,
    values: IndexMap<&'a String, &'a Value>,
    claims: IndexMap<&'a str, bool>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    programs: IndexMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Vec<IndexMap<String, Value>>>,
}

impl Results {
    /// With a table, its rows are added under `table`.
    pub fn to_json(&self, table: Option<&Table>) -> String {
        let document = Document {
            grids: self.grids.iter().map(|(name, grid)| (name.as_str(), grid.rows())).collect(),
            values: self.values().collect(),
            claims: self.claims.iter().map(|(name, claim)| (name.as_str(), claim.holds)).collect(),
            programs: self
                .experiment
                .programs
                .keys()
                .filter_map(|name| Some((name.as_str(), self.output(name)?)))
                .collect(),
            table: table.map(Table::records),
        };
        serde_json::to_string_pretty(&document).unwrap_or_default() + "\n"
    }
}

impl Table {
    fn records(&self) -> Vec<IndexMap<String, Value>> {
        let keys: Vec<String> = self.headings.iter().map(super::Heading::key).collect();
        let record = |cells: &Vec<super::Cell>| {
            let fields = keys.iter().zip(cells).flat_map(|(key, cell)| {
                let interval = cell.ci.map(|ci| (format!("{key}{}", crate::experiment::CI_SUFFIX), Value::Number(ci)));
                cell.value.clone().map(|value| (key.clone(), value)).into_iter().chain(interval)
            });
            fields.collect()
        };
        self.rows.iter().map(record).collect()
    }
}
