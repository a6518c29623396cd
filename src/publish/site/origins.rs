//! Where a page's numbers came from, and what its sentences claim, as data for `assets/origins.js`.

use serde::Serialize;

use crate::lesson::document::{GuardedText, PrintedValue, Quantity, RowSetting};
use crate::maps::IndexSet;

/// What `deney run` needs, besides an experiment's name, to give a page's numbers.
#[derive(Debug, Clone, Default)]
pub struct Rerun {
    /// The lesson's own.
    pub experiment: String,
    /// `NAME=VALUE` for each control that has been moved.
    pub settings: Vec<String>,
    pub needs_permission: bool,
}

/// What many numbers share is listed once, to keep the page small.
#[derive(Debug, Default, Serialize)]
pub struct Origins {
    numbers: Vec<serde_json::Value>,
    quantities: IndexSet<About>,
    rows: IndexSet<Settings>,
    commands: IndexSet<String>,
    claims: Vec<serde_json::Value>,
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
struct About {
    label: String,
    name: String,
    formula: Option<String>,
    /// The word above its name.
    kind: &'static str,
}

/// Labels and values.
type Settings = Vec<(String, String)>;

fn settings(row: &[RowSetting]) -> Settings {
    row.iter().map(|setting| (setting.label.clone(), setting.text.clone())).collect()
}

impl Rerun {
    fn command(&self, experiment: &str, flags: &[&str]) -> String {
        let mut words = vec!["deney", "run", experiment];
        if experiment == self.experiment {
            words.extend(self.settings.iter().flat_map(|setting| ["--set", setting]));
        }
        words.extend(flags);
        words.extend(self.needs_permission.then_some("--allow-commands"));
        let quoted: Vec<String> = words.into_iter().map(for_shell).collect();
        quoted.join(" ")
    }
}

/// `shlex` alone would also quote every `=` and every letter outside ASCII.
fn for_shell(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=".contains(c)) {
        word.to_owned()
    } else {
        shlex::try_quote(word).unwrap_or_default().into_owned()
    }
}

impl Origins {
    /// Gives the number's place in the list. `table` is the one that it is a cell of.
    pub fn add_number(
        &mut self,
        value: &PrintedValue,
        quantity: &Quantity,
        table: Option<&str>,
        was: Option<&str>,
        rerun: &Rerun,
    ) -> usize {
        let kind = match (&quantity.formula, quantity.is_measured) {
            (Some(_), _) => "formula",
            (None, true) => "measured",
            (None, false) => "setting",
        };
        let label = quantity.label.as_ref().unwrap_or(&quantity.name).clone();
        let about = About { label, name: quantity.name.clone(), formula: quantity.formula.clone(), kind };
        let flags: &[&str] = match table {
            Some(table) => &["--table", table],
            // No table need have its column.
            None if quantity.grid.is_some() => &["--format", "json"],
            None => &[],
        };
        let mut number: Vec<serde_json::Value> = vec![
            value.text.as_str().into(),
            self.quantities.insert_full(about).0.into(),
            self.rows.insert_full(settings(&value.row)).0.into(),
            self.commands.insert_full(rerun.command(&quantity.experiment, flags)).0.into(),
        ];
        number.extend(was.map(Into::into));
        self.numbers.push(number.into());
        self.numbers.len() - 1
    }

    /// Gives the claim's place in the list.
    pub fn add_claim(&mut self, guard: &GuardedText, rerun: &Rerun) -> usize {
        let evidence = guard.evidence.iter().map(|fact| {
            serde_json::json!({
                "label": fact.label, "spelling": fact.spelling, "row": settings(&fact.row), "text": fact.text,
            })
        });
        self.claims.push(serde_json::json!({
            "name": guard.claim,
            "holds": guard.holds,
            "formula": guard.formula,
            "evidence": evidence.collect::<Vec<_>>(),
            "command": rerun.command(&rerun.experiment, &[]),
        }));
        self.claims.len() - 1
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}
