//! `[data.NAME]`: a grid whose rows are those of a file, as a spreadsheet or a benchmark saved it, or of a table
//! that a program printed.

mod awaited;
mod delimited;
mod hidden_keys;
mod json;
mod options;
mod printed;
mod rows;
mod sheet;
#[cfg(test)]
mod tests;
mod values;

use std::path::Path;
use std::sync::Arc;

pub(super) use self::options::Options;
use self::options::RowSource;
use self::rows::from_sheet;
use super::{Experiment, Item, Text};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, Span};
use crate::expr::Value;
use crate::maps::IndexSet;
use crate::sim::rows::Cells;

const MAX_FILE_MIB: u64 = 32;

#[derive(Debug)]
pub struct DataSpec {
    /// Its name in the experiment.
    pub span: Span,
    /// From the experiment's folder. A printed table has none.
    pub path: Option<String>,
    /// Whether it was read after the programs ran.
    was_awaited: bool,
    pub keys: Vec<String>,
    pub columns: IndexSet<String>,
    pub rows: Vec<Cells>,
    /// Whether any two rows have equal keys.
    pub has_replicates: bool,
}

impl DataSpec {
    /// The texts in a column.
    pub(super) fn words_of(&self, column: &str) -> impl Iterator<Item = &str> {
        let cells = self
            .columns
            .get_index_of(column)
            .into_iter()
            .flat_map(|index| self.rows.iter().map(move |row| &row[index]));
        cells.filter_map(|cell| if let Some(Value::Text(text)) = cell { Some(&**text) } else { None })
    }
}

/// One `[data.NAME]`.
pub(super) enum Data {
    Read(Arc<DataSpec>),
    Awaited(Arc<Options>),
}

pub(super) fn read(
    experiment: &Experiment,
    item: &Item,
    diagnostics: &mut Diagnostics,
    warnings: &mut Diagnostics,
) -> Option<Data> {
    let mut faults = Diagnostics::default();
    let options = Options::read(experiment, item, &mut faults).filter(|_| faults.is_empty());
    diagnostics.extend(faults);
    let options = options?;
    match &options.rows_from {
        RowSource::File(path) if !awaited::is_awaited(experiment, &options) => {
            diagnostics.keep(extension_of(path, &options))?;
            let bytes = diagnostics.keep(read_file(experiment, path))?;
            diagnostics
                .keep(from_file(experiment, path, &bytes, &options, warnings))
                .map(|data| Data::Read(data.into()))
        }
        _ => Some(Data::Awaited(options.into())),
    }
}

/// In lower case. It must be that of a format which can be read with these options.
fn extension_of(path: &Text, options: &Options) -> Result<String, Diagnostic> {
    let extension = Path::new(&path.text).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_delimited = ["csv", "tsv"].contains(&&*extension) || (extension == "txt" && options.delimiter.is_some());
    if !is_delimited && !["json", "jsonl", "ndjson"].contains(&&*extension) {
        let problem = Problem::new(format!("`{}` is not a .csv, .tsv, .json or .jsonl file", path.text));
        return Err(problem.hint("save the sheet as CSV, in UTF-8").at(&path.span));
    }
    match options.list.as_ref().filter(|_| extension != "json") {
        Some(list) => Err(Problem::new("`list` picks rows only in a .json file").hint("remove it").at(&list.span)),
        None => Ok(extension),
    }
}

/// As messages call it.
fn file_name(experiment: &Experiment, path: &Text) -> String {
    Path::new(experiment.source.name()).with_file_name(&path.text).to_string_lossy().replace('\\', "/")
}

fn read_file(experiment: &Experiment, path: &Text) -> Result<Vec<u8>, Diagnostic> {
    let bytes = experiment.folder.read_bytes(&path.text, &file_name(experiment, path), MAX_FILE_MIB);
    bytes.map_err(|problem| match problem.hint {
        Some(_) => problem.at(&path.span),
        None => problem.hint("give the file's path from the experiment's folder").at(&path.span),
    })
}

fn from_file(
    experiment: &Experiment,
    path: &Text,
    bytes: &[u8],
    options: &Options,
    warnings: &mut Diagnostics,
) -> Result<DataSpec, Diagnostics> {
    let extension = extension_of(path, options)?;
    let mut source = Source::decode(&file_name(experiment, path), bytes)?;
    sheet::refuse_leftovers_of_git(&source)?;
    if extension.contains("json") {
        source = json::made_valid(source);
    }
    let sheet = match &*extension {
        "json" => json::list(&source, options)?,
        "jsonl" | "ndjson" => json::lines(&source)?,
        "tsv" => delimited::read(&source, options.delimiter.unwrap_or('\t'), options)?,
        _ => delimited::read(&source, options.delimiter.unwrap_or(','), options)?,
    };
    from_sheet(&sheet, options, warnings)
}
