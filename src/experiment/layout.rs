//! Tells a grid's axes from its fixed settings.

use indexmap::IndexMap;

use super::bindings::Bindings;
use super::fields::thousands_point;
use super::setting::Form;
use super::{CASE, Experiment, GridSpec, Setting};
use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::expr::Value;
use crate::sim::Field;

pub(super) enum Axis<'a> {
    Values { name: &'a str, key: &'a Span, values: Vec<Setting> },
    Cases,
}

/// A grid whose axes are known, so that its size is known before any point is made.
pub(super) struct Layout<'a> {
    pub spec: &'a GridSpec,
    fixed: IndexMap<&'a str, &'a Setting>,
    pub axes: Vec<Axis<'a>>,
    pub replicates: u64,
}

impl Experiment {
    pub(super) fn layout<'a>(
        &'a self,
        spec: &'a GridSpec,
        declared: &'a Bindings<'a>,
    ) -> Result<Layout<'a>, Diagnostic> {
        let can_vary = |name: &str| !self.model_field(name).is_some_and(Field::takes_list);
        let is_list = |setting: &Setting| {
            matches!(setting.form, Form::List(_)) || matches!(declared.eval(setting), Ok(Value::List(_)))
        };
        let (varying, fixed): (IndexMap<&str, &Setting>, IndexMap<&str, &Setting>) = spec
            .settings
            .iter()
            .map(|(name, setting)| (name.as_str(), setting))
            .partition(|(name, setting)| can_vary(name) && is_list(setting));
        let bindings = declared.with(fixed.clone())?;
        let set_by_cases: IndexMap<&str, &Setting> = spec
            .cases
            .values()
            .flat_map(|case| &case.settings)
            .map(|(name, setting)| (name.as_str(), setting))
            .collect();

        let mut axes = Vec::new();
        for (&name, &setting) in &varying {
            if let Some(other) = set_by_cases.get(name) {
                let problem =
                    Problem::new(format!("`{name}` is both an axis and set by a case")).hint("keep one of the two");
                return Err(problem.at(&other.key).related(&setting.key, "the axis"));
            }
            let values = match &setting.form {
                Form::List(items) => items.clone(),
                _ => {
                    let reach = bindings.reach(setting.names());
                    if let Some(other) = varying
                        .keys()
                        .chain(set_by_cases.keys())
                        .find(|other| **other != name && reach.contains(*other))
                    {
                        let problem = Problem::new(format!(
                            "the axis `{name}` cannot depend on `{other}`, which varies in this grid"
                        ));
                        return Err(problem
                            .hint(format!("make the axis a share or a factor, and compute `{name}` from it"))
                            .at(&setting.span));
                    }
                    let suspect = bindings.suspect(setting);
                    let item = |value: &Value| Setting {
                        form: Form::Literal(value.clone()),
                        suspect: suspect.clone(),
                        ..setting.clone()
                    };
                    bindings.eval(setting)?.choices().iter().map(item).collect()
                }
            };
            if values.is_empty() {
                return Err(Problem::new(format!("the axis `{name}` is empty"))
                    .hint("give it at least one value, or remove it")
                    .at(&setting.span));
            }
            axes.push(Axis::Values { name, key: &setting.key, values });
        }
        if !spec.cases.is_empty() {
            axes.insert(
                spec.settings
                    .keys()
                    .take(spec.cases_position)
                    .filter(|name| varying.contains_key(name.as_str()))
                    .count(),
                Axis::Cases,
            );
        }
        let replicates = spec.replicates.as_ref().map_or(Ok(1), |setting| replicate_count(setting, &bindings))?;
        Ok(Layout { spec, fixed, axes, replicates })
    }
}

fn replicate_count(setting: &Setting, bindings: &Bindings<'_>) -> Result<u64, Diagnostic> {
    if let Some(number) = bindings.suspect(setting) {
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

impl Axis<'_> {
    pub fn name(&self) -> &str {
        if let Self::Values { name, .. } = self { name } else { CASE }
    }
}

impl<'a> Layout<'a> {
    fn length(&self, axis: &Axis<'_>) -> usize {
        if let Axis::Values { values, .. } = axis { values.len() } else { self.spec.cases.len() }
    }

    pub fn size(&self) -> u128 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(self.length(axis) as u128))
    }

    /// What the point with this index sets, and its case. The last axis varies fastest.
    pub fn changes(&self, mut index: usize) -> (IndexMap<&str, &Setting>, Option<&str>) {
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
