//! Expands each grid into its points.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::bindings::Bindings;
use super::job::JobMaker;
use super::{Experiment, Imports, Job, Names};
use crate::diagnostic::{Diagnostics, Problem, Span};
use crate::expr::{Columns, MAX_CELLS, Row, Value};

/// In one experiment, with replicates counted, before `exclude`.
const MAX_POINTS: u128 = 100_000;

pub struct Plan {
    /// The params as declared, less those that `--set` gave several values.
    pub params: Vec<(String, Value)>,
    pub suspects: HashMap<String, Span>,
    pub grids: IndexMap<String, GridPlan>,
    pub warnings: Diagnostics,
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

impl Experiment {
    pub fn plan(&self, names: &Names, imports: &Imports, max_operations: u64) -> Result<Plan, Diagnostics> {
        let declared = Bindings::declared(self, imports)?;
        let mut found = Diagnostics::default();
        let mut layouts = Vec::new();
        let mut total = 0;
        if self.grids.len() * self.params.len() > MAX_CELLS {
            return Err(Problem::new("these grids and params make more than the limit of 10 million cells")
                .hint("split the experiment")
                .at(&self.grids[0].span)
                .into());
        }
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
            let mut cells = 0;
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
                let points = self.expand(layout, &columns, &declared, &mut maker, &mut cells, &mut found);
                if cells > MAX_CELLS || found.is_full() {
                    return Err(found);
                }
                grids.insert((*name).clone(), GridPlan { columns, replicates: layout.replicates as usize, points });
            }
            found.extend(maker.recipes.warnings);
        }
        if found.fails() {
            return Err(found);
        }
        let is_settled = |name: &str| {
            self.swept.is_empty() || !declared.reach([name].into_iter()).iter().any(|read| self.swept.contains(*read))
        };
        let params = declared
            .params()
            .filter(|(name, _)| is_settled(name))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        Ok(Plan { params, suspects: declared.suspects(), grids, warnings: found })
    }
}
