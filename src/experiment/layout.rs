//! Tells a grid's axes from its fixed settings.

use super::bindings::Bindings;
use super::fields::thousands_point;
use super::models::Settable;
use super::setting::Form;
use super::{CASE, GridSpec, Setting};
use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::expr::Value;
use crate::maps::IndexMap;
use crate::sim::Field;

/// Settings by name, borrowed from a grid or its cases.
pub(super) type Changes<'a> = IndexMap<&'a str, &'a Setting>;

pub(super) enum Axis<'a> {
    Values { name: &'a str, key: &'a Span, values: Vec<Setting> },
    Cases,
}

impl Axis<'_> {
    pub fn name(&self) -> &str {
        if let Self::Values { name, .. } = self { name } else { CASE }
    }
}

/// A grid whose axes are known, so that its size is known before any point is made.
pub(super) struct Layout<'a> {
    pub spec: &'a GridSpec,
    fixed: Changes<'a>,
    pub axes: Vec<Axis<'a>>,
    pub replicates: u64,
}

impl<'a> Layout<'a> {
    pub fn new(spec: &'a GridSpec, settable: Settable<'_>, declared: &'a Bindings<'a>) -> Result<Self, Diagnostic> {
        let (mut varying, mut fixed) = (Changes::default(), Changes::default());
        for (name, setting) in &spec.settings {
            let is_list = matches!(setting.form, Form::List(_)) || matches!(declared.eval(setting), Ok(Value::List(_)));
            let is_axis = is_list && !settable.field(name).is_some_and(Field::takes_list);
            if is_axis { &mut varying } else { &mut fixed }.insert(name, setting);
        }
        let bindings = declared.with(fixed.clone())?;
        let of_cases = spec.cases.values().flat_map(|case| &case.settings);
        let set_by_cases: Changes<'_> = of_cases.map(|(name, setting)| (name.as_str(), setting)).collect();

        let mut axes = Vec::new();
        for (&name, &setting) in &varying {
            if let Some(other) = set_by_cases.get(name) {
                let problem = Problem::new(format!("`{name}` is both an axis and set by a case"));
                return Err(problem.hint("keep one of the two").at(&other.key).related(&setting.key, "the axis"));
            }
            let others = varying.keys().chain(set_by_cases.keys()).copied().filter(|other| *other != name);
            axes.push(Axis::Values { name, key: &setting.key, values: axis_values(name, setting, others, &bindings)? });
        }
        if !spec.cases.is_empty() {
            let before_cases = spec.settings.keys().take(spec.cases_position);
            axes.insert(before_cases.filter(|name| varying.contains_key(name.as_str())).count(), Axis::Cases);
        }
        let replicates = spec.replicates.as_ref().map_or(Ok(1), |setting| replicate_count(setting, &bindings))?;
        Ok(Self { spec, fixed, axes, replicates })
    }

    fn length(&self, axis: &Axis<'_>) -> usize {
        if let Axis::Values { values, .. } = axis { values.len() } else { self.spec.cases.len() }
    }

    pub fn size(&self) -> u128 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(self.length(axis) as u128))
    }

    /// What the point with this index sets, and its case. The last axis varies fastest.
    pub fn changes(&self, mut index: usize) -> (Changes<'_>, Option<&str>) {
        let (mut changes, mut case_name) = (self.fixed.clone(), None);
        for axis in self.axes.iter().rev() {
            let position = index % self.length(axis);
            index /= self.length(axis);
            if let Axis::Values { name, values, .. } = axis {
                changes.insert(name, &values[position]);
            } else if let Some((name, case)) = self.spec.cases.get_index(position) {
                changes.extend(case.settings.iter().map(|(name, setting)| (name.as_str(), setting)));
                case_name = Some(name.as_str());
            }
        }
        (changes, case_name)
    }
}

/// `others` are the other names that vary in the grid.
fn axis_values<'a>(
    name: &str,
    setting: &'a Setting,
    mut others: impl Iterator<Item = &'a str>,
    bindings: &Bindings<'a>,
) -> Result<Vec<Setting>, Diagnostic> {
    let values = if let Form::List(items) = &setting.form {
        items.clone()
    } else {
        let reach = bindings.reach(setting.names());
        if let Some(other) = others.find(|other| reach.contains(other)) {
            let problem =
                Problem::new(format!("the axis `{name}` cannot depend on `{other}`, which varies in this grid"));
            let hint = format!("make the axis a share or a factor, and compute `{name}` from it");
            return Err(problem.hint(hint).at(&setting.span));
        }
        bindings.literals(setting)?
    };
    if values.is_empty() {
        let problem = Problem::new(format!("the axis `{name}` is empty"));
        return Err(problem.hint("give it at least one value, or remove it").at(&setting.span));
    }
    Ok(values)
}

fn replicate_count(setting: &Setting, bindings: &Bindings<'_>) -> Result<u64, Diagnostic> {
    if let Some(number) = bindings.thousands_point(setting) {
        return Err(thousands_point("replicates", &number));
    }
    let value = bindings.eval(setting)?;
    let count = value.whole().ok().and_then(|count| u64::try_from(count).ok()).filter(|count| *count > 0);
    count.ok_or_else(|| {
        Problem::new(format!("`replicates` must be a whole number of at least 1, not {}", value.describe()))
            .hint("as in `replicates = 10`")
            .at(&setting.span)
    })
}
