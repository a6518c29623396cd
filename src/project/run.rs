//! Runs one experiment, for exploring. `output/` is left alone.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::Project;
use crate::course::experiments::{self, Experiments};
use crate::course::layout::{self, EXPERIMENTS, NamedFiles, portable};
use crate::course::measure::{self, PointRunner};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::experiment::Override;
use crate::host::runner::{Shard, Tally};
use crate::publish::{spreadsheet, terminal};
use crate::results::{Results, Table};

/// What to change for one [`Project::run`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Params or model fields to replace, each as `NAME=VALUE`.
    pub set: Vec<String>,
    /// A folder in which each point leaves its files, such as what a crash left on the disk.
    pub keep_files: Option<PathBuf>,
}

/// What an experiment measured.
#[derive(Debug)]
pub struct Measurements {
    pub(crate) results: Results,
    warnings: Diagnostics,
    pub(crate) tally: Tally,
}

impl Project {
    /// Runs an experiment, given by its name or by the path of any `.toml` file.
    pub fn run(&self, experiment: &str, options: &RunOptions) -> Result<Measurements, Diagnostics> {
        self.install(|| {
            let (mut diagnostics, mut runner) = (Diagnostics::default(), self.runner());
            let (name, experiments) = self.load_one(experiment, &options.set, &mut diagnostics)?;
            let Some(planned) =
                measure::plan_last(&self.environment(), &experiments, &name, &mut runner, &mut diagnostics)
            else {
                return Err(diagnostics);
            };
            let outcomes = runner.run(&planned.tasks(options.keep_files.as_deref()));
            let mut faults = Diagnostics::default();
            let results = diagnostics.keep(planned.finish(&outcomes, &mut faults));
            // New settings may well leave a value or a table without its row.
            diagnostics.extend(if options.set.is_empty() {
                faults
            } else {
                faults.map(|fault| fault.with_severity(Severity::Warning))
            });
            runner.warn_if_not_stored(&mut diagnostics);
            let Some(results) = results.filter(|_| !diagnostics.fails()) else { return Err(diagnostics) };
            for (name, claim) in results.claims.iter().filter(|(_, claim)| !claim.holds) {
                diagnostics.push(claim.failure(name, None).with_severity(Severity::Warning));
            }
            Ok(Measurements { results, warnings: diagnostics, tally: runner.tally() })
        })
    }

    /// Computes one share of an experiment's points into the store.
    pub(crate) fn run_shard(
        &self,
        experiment: &str,
        set: &[String],
        shard: Shard,
    ) -> Result<(Tally, Diagnostics), Diagnostics> {
        self.install(|| {
            let (mut diagnostics, mut runner) = (Diagnostics::default(), self.runner());
            let (name, experiments) = self.load_one(experiment, set, &mut diagnostics)?;
            let Some(planned) =
                measure::plan_last(&self.environment(), &experiments, &name, &mut runner, &mut diagnostics)
            else {
                return Err(diagnostics);
            };
            let tasks = planned.tasks(None);
            let outcomes = runner.run_share(&tasks, shard);
            diagnostics.extend(planned.report(&outcomes));
            runner.store_problem().into_iter().for_each(|problem| diagnostics.push(problem));
            Ok((runner.tally(), diagnostics))
        })
    }

    /// The experiment's name, and it with all that it uses.
    pub(crate) fn load_one(
        &self,
        experiment: &str,
        set: &[String],
        diagnostics: &mut Diagnostics,
    ) -> Result<(String, Experiments), Diagnostics> {
        let overrides = set.iter().map(|text| Override::parse(text)).collect::<Result<Vec<_>, _>>()?;
        let mut files = layout::find(&self.environment().root, EXPERIMENTS, "toml")?;
        let composed: String = experiment.nfc().collect();
        let name = match experiment.strip_suffix(".toml") {
            _ if files.contains_key(&composed) => composed,
            Some(name) if files.contains_key(name) && !Path::new(experiment).exists() => name.to_owned(),
            Some(_) => add_by_path(&self.root, Path::new(experiment), &mut files)?,
            None => return Err(Problem::unknown("experiment", experiment, files.keys()).into()),
        };
        let adjust = |experiment: &mut crate::experiment::Experiment| {
            let mut faults = Diagnostics::default();
            if experiment.name == name {
                overrides.iter().filter_map(|change| experiment.set(change).err()).for_each(|fault| faults.push(fault));
            }
            faults.or(())
        };
        let experiments =
            experiments::load(&self.environment(), &files, [name.clone()].into_iter(), adjust, diagnostics);
        Ok((name, experiments))
    }
}

/// Adds a file given by its path, and gives its name. One from outside the project can also use those beside it.
fn add_by_path(root: &Path, path: &Path, files: &mut NamedFiles) -> Result<String, Problem> {
    let path = resolve(root, path).map_err(|error| Problem::new(format!("cannot read {}: {error}", path.display())))?;
    if let Some((name, _)) = files.iter().find(|(_, known)| **known == path) {
        return Ok(name.clone());
    }
    let stem = |path: &Path| portable(Path::new(path.file_stem().unwrap_or_default()));
    // In a folder that can't be listed, the file itself still runs.
    if let Ok(neighbours) = path.parent().unwrap_or(root).read_dir() {
        for neighbour in neighbours.flatten().map(|entry| entry.path()) {
            if neighbour.extension().is_some_and(|extension| extension == "toml") {
                files.insert(stem(&neighbour), neighbour);
            }
        }
    }
    files.insert(stem(&path), path.clone());
    Ok(stem(&path))
}

/// A path from the current folder or, failing that, from the project's. The file itself may be a link.
fn resolve(root: &Path, path: &Path) -> std::io::Result<PathBuf> {
    let path = if path.exists() { std::path::absolute(path)? } else { root.join(path) };
    path.metadata()?;
    Ok(crate::host::real_path(path.parent().unwrap_or(&path))?.join(path.file_name().unwrap_or_default()))
}

impl Measurements {
    /// The unrounded rows, values and claims: `{"grids": {NAME: [ROW…]}, "values": {…}, "claims": {…}}`.
    pub fn to_json(&self) -> String {
        self.results.to_json(None)
    }

    /// False claims, and what the changed settings left without its rows.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// A table, or else a grid's overview, by name. Gives nothing for a table that the settings left without its rows.
    fn table(&self, name: &str) -> Result<Table, Problem> {
        let results = &self.results;
        let grid = results.experiment.tables.get(name).map_or(name, |table| &table.selection.grid.text);
        let table = results.tables.get(name).cloned().or_else(|| Some(results.overview(results.grids.get(grid)?)));
        table.ok_or_else(|| {
            Problem::unknown(
                "table",
                name,
                results.tables.keys().chain(results.grids.keys().filter(|grid| !results.tables.contains_key(*grid))),
            )
        })
    }

    pub(crate) fn text(&self, table: Option<&str>) -> Result<String, Problem> {
        terminal::report(&self.results, table.map(|name| self.table(name)).transpose()?.as_ref())
    }

    pub(crate) fn csv(&self, table: Option<&str>) -> Result<String, Problem> {
        spreadsheet::results_csv(&self.results, table.map(|name| self.table(name)).transpose()?.as_ref())
    }

    pub(crate) fn json(&self, table: Option<&str>) -> Result<String, Problem> {
        Ok(self.results.to_json(table.map(|name| self.table(name)).transpose()?.as_ref()))
    }
}
