//! Finds the one label and format that a value was declared with, wherever it is shown.

use super::Results;
use crate::diagnostic::Problem;
use crate::experiment::{CASE, CI_SUFFIX, Column, Experiment, GridSpec, Label};
use crate::expr::{Columns, Value};
use crate::locale::Format;

/// Where a value comes from.
#[derive(Debug, Clone)]
pub struct Origin {
    experiment: String,
    /// None for a param or a value.
    grid: Option<String>,
    pub name: String,
}

impl Origin {
    pub fn new(columns: &Columns, name: &str) -> Self {
        Self { experiment: columns.experiment.clone(), grid: columns.grid.clone(), name: name.to_owned() }
    }
}

pub struct Style<'a> {
    /// The experiment that declares these labels.
    pub experiment: &'a Experiment,
    pub format: Format,
    pub label: Option<&'a Label>,
    /// For an interval with no label of its own, the column that it belongs to.
    pub interval_of: Option<Origin>,
    column: Option<&'a Column>,
    cases: Option<&'a GridSpec>,
}

impl<'a> Style<'a> {
    pub fn label_of(&self, value: &Value) -> Option<&'a Label> {
        let spelling = value.to_string();
        let of_case = self.cases.and_then(|grid| grid.cases.get(&spelling)?.label.as_ref());
        of_case.or_else(|| self.column?.labels.get(&spelling))
    }
}

impl Results {
    /// The origin of one of its params or values.
    pub fn origin_of(&self, name: &str) -> Origin {
        Origin { experiment: self.experiment.name.clone(), grid: None, name: name.to_owned() }
    }

    /// The results of the experiment that an origin names: a used one's, or else these.
    pub(crate) fn owner(&self, experiment: &str) -> &Self {
        self.used.get(experiment).map_or(self, |used| used)
    }

    /// Whether it makes sense to ask if a value from there is `word`.
    pub fn check_word(&self, origin: &Origin, word: &str) -> Result<(), Problem> {
        let owner = self.owner(&origin.experiment);
        if origin.grid.is_none() && owner.experiment.values.contains_key(&origin.name) {
            return owner.origins.get(&origin.name).map_or(Ok(()), |cell| self.check_word(cell, word));
        }
        owner.experiment.check_word(&origin.name, word)
    }

    pub fn style(&self, origin: &Origin) -> Style<'_> {
        let owner = self.owner(&origin.experiment);
        let experiment = &*owner.experiment;
        let own_format = origin.grid.is_none().then(|| experiment.values.get(&origin.name)?.format).flatten();
        if let Some(cell) = owner.origins.get(&origin.name).filter(|_| origin.grid.is_none()) {
            let inherited = self.style(cell);
            return Style { format: own_format.unwrap_or(inherited.format), ..inherited };
        }
        let column = experiment.columns.get(&origin.name);
        let mean = origin
            .name
            .strip_suffix(CI_SUFFIX)
            .filter(|mean| owner.is_measured(mean) || experiment.columns.contains_key(*mean));
        let format_of = |name: &str| experiment.columns.get(name)?.format;
        let label = column.and_then(|column| column.label.as_ref());
        Style {
            experiment,
            format: own_format.or_else(|| format_of(&origin.name)).or_else(|| format_of(mean?)).unwrap_or_default(),
            label,
            interval_of: mean
                .filter(|_| label.is_none())
                .map(|mean| Origin { name: mean.to_owned(), ..origin.clone() }),
            column,
            cases: origin.grid.as_ref().filter(|_| origin.name == CASE).and_then(|grid| experiment.grids.get(grid)),
        }
    }
}
