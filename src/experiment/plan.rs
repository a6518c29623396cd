//! Expands each grid into its points.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::bindings::Bindings;
use super::job::{JobMaker, thousands_point};
use super::overrides::COMMAND_LINE;
use super::setting::Form;
use super::{CASE, Experiment, GridSpec, Imports, Job, Names, Setting, Settings};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::expr::{Columns, Key, Row, Scope, Value};
use crate::sim::Field;

/// In one experiment, with replicates counted, before `exclude`.
const MAX_POINTS: u128 = 100_000;

pub struct Plan {
    /// The params as declared.
    pub params: Vec<(String, Value)>,
    pub suspects: HashMap<String, Span>,
    pub grids: IndexMap<String, GridPlan>,
}

pub struct GridPlan {
    pub columns: Arc<Columns>,
    pub replicates: usize,
    pub points: Vec<Point>,
}

pub struct Point {
    /// Its params, model fields and case; the measured cells are still absent.
    pub row: Row,
    /// One for each replicate.
    pub jobs: Vec<Job>,
}

enum Axis<'a> {
    Values { name: &'a str, key: &'a Span, values: Vec<Setting> },
    Cases,
}

/// A grid whose axes are known, so that its size is known before any point is made.
struct Layout<'a> {
    spec: &'a GridSpec,
    fixed: IndexMap<&'a str, &'a Setting>,
    axes: Vec<Axis<'a>>,
    replicates: u64,
}

impl Experiment {
    pub fn plan(&self, names: &Names, imports: &Imports, max_operations: u64) -> Result<Plan, Diagnostics> {
        let declared = Bindings::declared(self, imports)?;
        let mut found = Diagnostics::default();
        let mut layouts = Vec::new();
        let mut total = 0;
        for (name, spec) in &self.grids {
            let Some(layout) = found.keep(self.layout(spec, &declared)) else { continue };
            total = layout.size().saturating_mul(layout.replicates.into()).saturating_add(total);
            if total > MAX_POINTS {
                let problem = Problem::new(format!(
                    "with this grid the experiment has {total} points, past the limit of 100,000"
                ));
                return Err(problem
                    .hint("shorten an axis, lower `replicates`, or split the experiment")
                    .at(&spec.span)
                    .into());
            }
            layouts.push((name, layout));
        }
        let mut grids = IndexMap::new();
        if let Some(model) = &self.model {
            let mut maker = JobMaker::new(self, model, max_operations);
            for (name, layout) in &layouts {
                let template = &names.grids[*name];
                let axes = layout.axes.iter().map(|axis| axis.name().to_owned()).collect();
                let columns = Arc::new(Columns {
                    experiment: self.name.clone(),
                    grid: template.grid.clone(),
                    names: template.names.clone(),
                    axes,
                });
                let points = self.expand(layout, &columns, &declared, &mut maker, &mut found);
                grids.insert((*name).clone(), GridPlan { columns, replicates: layout.replicates as usize, points });
            }
        }
        let params = declared.params().map(|(name, value)| (name.clone(), value.clone())).collect();
        found.or(Plan { params, suspects: declared.suspects(), grids })
    }

    fn layout<'a>(&'a self, spec: &'a GridSpec, declared: &'a Bindings<'a>) -> Result<Layout<'a>, Diagnostic> {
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

    fn expand<'a>(
        &'a self,
        layout: &Layout<'a>,
        columns: &Arc<Columns>,
        declared: &Bindings<'a>,
        maker: &mut JobMaker<'a>,
        found: &mut Diagnostics,
    ) -> Vec<Point> {
        const MOST_FAULTS: usize = 20;
        let faults_before = found.len();
        let mut grid = Expansion {
            experiment: self,
            layout,
            columns,
            seen: HashSet::new(),
            excludes_used: vec![false; layout.spec.exclude.len()],
            idle_axes: layout.idle_candidates(self),
        };
        let mut points = Vec::new();
        for index in 0..layout.size() as usize {
            points.extend(found.keep(grid.point(index, declared, maker)).flatten());
            if found.len() >= faults_before + MOST_FAULTS {
                break;
            }
        }
        if found.len() == faults_before {
            grid.report_unused(points.is_empty(), found);
        }
        points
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
    fn name(&self) -> &str {
        if let Self::Values { name, .. } = self { name } else { CASE }
    }
}

impl<'a> Layout<'a> {
    fn length(&self, axis: &Axis<'_>) -> usize {
        if let Axis::Values { values, .. } = axis { values.len() } else { self.spec.cases.len() }
    }

    fn size(&self) -> u128 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(self.length(axis) as u128))
    }

    /// What the point with this index sets, and its case. The last axis varies fastest.
    fn changes(&self, mut index: usize) -> (IndexMap<&str, &Setting>, Option<&str>) {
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

    /// The axes that do nothing unless something reads them: params, when the model isn't handed all of those.
    fn idle_candidates(&self, experiment: &Experiment) -> Vec<(&'a str, &'a Span)> {
        let reads_all = experiment.model.as_ref().is_some_and(|model| model.kind.external);
        let of_file = self.axes.iter().filter_map(|axis| match axis {
            Axis::Values { name, key, .. } if key.source().name() != COMMAND_LINE => Some((*name, *key)),
            _ => None,
        });
        of_file.filter(|(name, _)| !reads_all && experiment.params.contains_key(*name)).collect()
    }
}

struct Expansion<'a, 'g> {
    experiment: &'a Experiment,
    layout: &'g Layout<'a>,
    columns: &'g Arc<Columns>,
    seen: HashSet<Vec<Option<Key>>>,
    excludes_used: Vec<bool>,
    idle_axes: Vec<(&'a str, &'a Span)>,
}

impl<'a> Expansion<'a, '_> {
    /// Gives nothing for a point that is excluded, or that repeats an earlier one.
    fn point(
        &mut self,
        index: usize,
        declared: &Bindings<'a>,
        maker: &mut JobMaker<'a>,
    ) -> Result<Option<Point>, Diagnostics> {
        let (changes, case) = self.layout.changes(index);
        let mut row = Row::new(Arc::clone(self.columns), vec![None; self.columns.names.len()]);
        row.put(CASE, case.map(Value::text));
        for (name, setting) in &changes {
            row.put(name, setting.constant());
        }
        let has_axes = !self.columns.axes.is_empty();
        let at_point = |row: &Row, diagnostic: Diagnostic| {
            if has_axes { diagnostic.note(format!("at the point with {}", row.identity())) } else { diagnostic }
        };
        let bindings = declared.with(changes).map_err(|diagnostic| at_point(&row, diagnostic))?;
        for (name, value) in bindings.params() {
            row.put(name, Some(value.clone()));
        }
        if self.is_excluded(&mut row, &bindings).map_err(|diagnostic| at_point(&row, diagnostic))? {
            return Ok(None);
        }
        let resolved = maker
            .resolve(&bindings, self.layout.replicates)
            .map_err(|found| found.map(|diagnostic| at_point(&row, diagnostic)))?;
        for (name, value) in resolved.fields.into_iter().filter(|(name, _)| !self.experiment.params.contains_key(*name))
        {
            row.put(name, Some(value));
        }
        if !self.idle_axes.is_empty() {
            let derived = self.experiment.derived().map(|(_, value)| value);
            let reached = bindings.reach(resolved.read.into_iter().chain(derived).flat_map(Setting::names));
            self.idle_axes.retain(|(name, _)| !reached.contains(name));
        }
        Ok(self.seen.insert(row.key(&self.columns.axes)).then_some(Point { row, jobs: resolved.jobs }))
    }

    /// Decided before the point is validated, since `exclude` is how an author leaves out a meaningless one.
    fn is_excluded(&mut self, row: &mut Row, bindings: &Bindings<'_>) -> Result<bool, Diagnostic> {
        let mut excluded = false;
        for (used, (_, filter)) in self.excludes_used.iter_mut().zip(&self.layout.spec.exclude) {
            for name in filter.keys().filter(|name| *name != CASE && !self.experiment.params.contains_key(*name)) {
                let given = bindings.model_setting(name).map(|setting| bindings.eval(setting)).transpose()?;
                row.put(name, given.or_else(|| self.experiment.model_field(name)?.default()));
            }
            if row.matches(&eval_filter(filter, bindings)?) {
                (*used, excluded) = (true, true);
            }
        }
        Ok(excluded)
    }

    fn report_unused(&self, is_empty: bool, found: &mut Diagnostics) {
        let spec = self.layout.spec;
        // `--set` may well take away the points that an `exclude` is about.
        let is_changed = spec
            .settings
            .values()
            .chain(self.experiment.params.values())
            .any(|setting| setting.key.source().name() == COMMAND_LINE);
        if is_changed {
            return;
        }
        for ((span, _), _) in spec.exclude.iter().zip(&self.excludes_used).filter(|(_, used)| !**used) {
            found.push(
                Problem::new("this `exclude` matches no point")
                    .hint("check its values against the axes, or remove it")
                    .at(span),
            );
        }
        if is_empty {
            return found
                .push(Problem::new("`exclude` leaves this grid with no point").hint("exclude less").at(&spec.span));
        }
        for (name, key) in &self.idle_axes {
            let problem =
                Problem::new(format!("the axis `{name}` reaches neither the model, its workload nor a derived column"));
            found.push(
                problem
                    .hint(format!("it sets the param `{name}`; read that in a field, as in `FIELD = \"= {name}\"`"))
                    .at(key),
            );
        }
    }
}

/// The values of a `where` or an `exclude`.
pub fn eval_filter(filter: &Settings, scope: &dyn Scope) -> Result<Vec<(String, Value)>, Diagnostic> {
    filter
        .iter()
        .map(|(name, setting)| Ok((name.clone(), setting.eval(scope).map_err(|problem| problem.at(&setting.span))?)))
        .collect()
}
