//! Data that a program prints or writes, and which can be read only once that has run.

use std::sync::Arc;

use super::{Options, RowSource, from_file, from_sheet, json, printed, read_file};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::experiment::programs::Needs;
use crate::experiment::{DataSpec, Experiment, WrittenFiles};
use crate::expr::Value;
use crate::machine::simplified;
use crate::maps::IndexMap;

/// A file that isn't there may be one that a program writes, here or in an experiment that this one uses.
pub(super) fn is_awaited(experiment: &Experiment, options: &Options) -> bool {
    let RowSource::File(path) = &options.rows_from else { return true };
    let whole = simplified(&experiment.folder.join(&path.text));
    let lists_it = |needs: Needs| {
        needs.outputs.iter().any(|output| simplified(&experiment.folder.join(needs.folder.join(output))) == whole)
    };
    let may_be_written = experiment.needing_permission().is_some() || !experiment.uses.is_empty();
    experiment.programs.values().map(|program| Needs::declared(program)).any(lists_it)
        || (may_be_written && !experiment.folder.has_file(&path.text))
}

impl Experiment {
    pub fn awaits_data(&self) -> bool {
        !self.awaited_data.is_empty()
    }

    /// The files that `[data]` names, from the experiment's folder.
    pub(in crate::experiment) fn data_paths(&self) -> impl Iterator<Item = &str> {
        self.data.values().filter_map(|data| data.path.as_deref())
    }

    /// The experiment with all of its data. `printed` has each program's output.
    pub fn with_data(
        &self,
        printed: &IndexMap<String, Value>,
        written: &[&WrittenFiles],
        warnings: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let (mut whole, mut faults) = (self.clone(), Diagnostics::default());
        for (name, options) in std::mem::take(&mut whole.awaited_data) {
            let data = faults.keep(self.read_awaited(&options, printed, written, warnings));
            whole.data.extend(data.map(|data| (name, Arc::new(DataSpec { was_awaited: true, ..data }))));
        }
        whole.data.sort_by(|_, one, _, other| one.span.range().start.cmp(&other.span.range().start));
        faults.or(whole)
    }

    fn read_awaited(
        &self,
        options: &Options,
        printed: &IndexMap<String, Value>,
        written: &[&WrittenFiles],
        warnings: &mut Diagnostics,
    ) -> Result<DataSpec, Diagnostics> {
        match &options.rows_from {
            RowSource::Program(program) => {
                let output = printed.get(&program.text).map(Value::to_string).unwrap_or_default();
                let mut source = Source::new(format!("the output of `{}`", program.text), &output);
                if printed::is_json(&output, options) {
                    source = json::made_valid(source);
                }
                from_sheet(&printed::read(&source, options)?, options, warnings)
            }
            RowSource::File(path) => {
                let whole = self.folder.join(&path.text);
                let bytes = match written.iter().find_map(|files| files.get(&whole, &path.text)) {
                    Some(bytes) => bytes.map_err(|problem| problem.at(&path.span))?.to_vec(),
                    None => read_file(self, path)?,
                };
                from_file(self, path, &bytes, options, warnings)
            }
        }
    }

    /// Refuses data that was read from the disk though a program writes that file, since it is another run's.
    pub fn check_data_is_not_written<'a>(
        &self,
        written: impl Iterator<Item = &'a WrittenFiles>,
    ) -> Result<(), Diagnostics> {
        let mut faults = Diagnostics::default();
        for files in written {
            for data in self.data.values().filter(|data| !data.was_awaited) {
                let Some(path) = &data.path else { continue };
                let left_over = |_| {
                    Problem::new(format!("`{path}` is left from an earlier run of a program that now writes it anew"))
                        .hint("delete it, and this run's is read")
                };
                if let Some(bytes) = files.get(&self.folder.join(path), path) {
                    faults.push(bytes.map_or_else(|unlisted| unlisted, left_over).at(&data.span));
                }
            }
        }
        faults.or(())
    }
}
