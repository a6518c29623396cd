//! Finds the one label and format that a value was declared with, wherever it is shown.

use super::Results;
use crate::diagnostic::Problem;
use crate::experiment::{CASE, CI_SUFFIX, Column, Experiment, GridSpec, Label, Setting};
use crate::expr::{Columns, Value};
use crate::locale::Format;

/// Where a value comes from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Origin {
    pub experiment: String,
    /// None for a param or a value.
    pub grid: Option<String>,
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
    /// Whether its values are a model's own words, such as `hit` and `miss`, which have translations.
    pub is_tool_word: bool,
    /// The formula of a derived column.
    pub(super) derived_by: Option<&'a Setting>,
    column: Option<&'a Column>,
    cases: Option<&'a GridSpec>,
}

impl<'a> Style<'a> {
    fn has_value_labels(&self) -> bool {
        self.cases.is_some() || self.column.is_some_and(|column| !column.labels.is_empty())
    }

    pub fn label_of(&self, value: &Value) -> Option<&'a Label> {
        if !self.has_value_labels() {
            return None;
        }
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

    /// Whether it makes sense to ask if a value from there is `word`.
    pub fn check_word(&self, origin: &Origin, word: &str) -> Result<(), Problem> {
        let owner = self.owner(&origin.experiment);
        if origin.grid.is_none() && owner.experiment.values.contains_key(&origin.name) {
            return owner.source_cells.get(&origin.name).map_or(Ok(()), |cell| owner.check_word(&cell.column, word));
        }
        owner.experiment.check_word(&origin.name, word)
    }

    pub fn style(&self, origin: &Origin) -> Style<'_> {
        let owner = self.owner(&origin.experiment);
        let experiment = &*owner.experiment;
        let value = experiment.values.get(&origin.name).filter(|_| origin.grid.is_none());
        let (own_format, own_label) =
            (value.and_then(|value| value.format), value.and_then(|value| value.label.as_ref()));
        if let Some(cell) = value.and_then(|_| owner.source_cells.get(&origin.name)) {
            let mut style = owner.style(&cell.column);
            style.format = own_format.unwrap_or(style.format);
            // All of a style's labels are from one experiment, and those of the values matter most.
            if own_label.is_some() && (std::ptr::eq(style.experiment, experiment) || !style.has_value_labels()) {
                style = Style { experiment, label: own_label, interval_of: None, ..style };
            }
            return style;
        }
        let column = experiment.columns.get(&origin.name);
        let mean = origin
            .name
            .strip_suffix(CI_SUFFIX)
            .filter(|mean| owner.is_measured(mean) || experiment.columns.contains_key(*mean));
        let format_of = |name: &str| experiment.columns.get(name)?.format;
        let label = own_label.or(column.and_then(|column| column.label.as_ref()));
        let grid = origin.grid.as_ref().and_then(|grid| experiment.grids.get(grid));
        let names = origin.grid.as_ref().and_then(|grid| owner.names.grids.get(grid));
        let is_derived = names.is_some_and(|names| names.derived.contains(&origin.name));
        let is_metric = names.is_some_and(|names| names.metrics.contains(&origin.name));
        let mut of_rows = grid.iter().flat_map(|grid| &grid.rows).flat_map(|rows| &rows.table.columns);
        Style {
            experiment,
            is_tool_word: is_metric && of_rows.any(|field| field.name == origin.name && !field.words().is_empty()),
            derived_by: column.and_then(|column| column.value.as_ref()).filter(|_| is_derived),
            format: own_format.or_else(|| format_of(&origin.name)).or_else(|| format_of(mean?)).unwrap_or_default(),
            label,
            interval_of: mean
                .filter(|_| label.is_none())
                .map(|mean| Origin { name: mean.to_owned(), ..origin.clone() }),
            column,
            cases: grid.filter(|_| origin.name == CASE),
        }
    }
}
