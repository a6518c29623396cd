//! What `verify` takes and prints.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Outcome, counted};
use crate::lesson::markdown;
use crate::project::Project;
use crate::project::verify::{Compared, Verification};

#[derive(Args)]
pub(super) struct Verify {
    /// An experiment's name, or the path of any .toml file
    pub experiment: String,
    /// The server's program [default: redis-server, else valkey-server, from the PATH]
    #[arg(long, value_name = "PATH")]
    server: Option<PathBuf>,
    /// Replace a param or model field everywhere; a list makes it an axis
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

pub(super) fn verify(project: &Project, arguments: &Verify, console: Console) -> Outcome {
    let (verification, mut found) =
        project.verify(&arguments.experiment, &arguments.set, arguments.server.as_deref())?;
    if !verification.points.is_empty() {
        console.print(&table(&verification))?;
    }
    if let Some(system) = &verification.system {
        let [same, different, skipped] = [Some(true), Some(false), None].map(|agrees| verification.count(agrees));
        let replayed = counted(same + different, "distinct point");
        console
            .status(&format!("{replayed} replayed on {system}: {same} same, {different} different; {skipped} skipped"));
    }
    verification.fault().into_iter().for_each(|fault| found.push(fault));
    Ok(found)
}

fn table(Verification { metrics, points, .. }: &Verification) -> String {
    let mut headings = vec!["grid".to_owned(), "point".to_owned()];
    headings.extend(metrics.iter().flat_map(|metric| [(*metric).to_owned(), "server".to_owned()]));
    headings.push("result".to_owned());
    let is_number: Vec<bool> = (0..headings.len()).map(|column| (2..headings.len() - 1).contains(&column)).collect();
    markdown::table(&headings, &points.iter().map(row).collect::<Vec<_>>(), &is_number) + "\n"
}

fn row(point: &Compared) -> Vec<String> {
    let mut cells = [&point.grid, &point.settings].map(|text| text.replace(char::is_control, " ")).to_vec();
    for (index, model) in point.model.iter().enumerate() {
        let real = point.real.as_ref().ok().and_then(|real| real.get(index));
        cells.extend([model.to_string(), real.map(ToString::to_string).unwrap_or_default()]);
    }
    cells.push(match &point.real {
        Err(reason) => format!("skipped: {reason}"),
        Ok(_) if point.agrees() == Some(true) => "same".to_owned(),
        Ok(_) => "DIFFERENT".to_owned(),
    });
    cells
}
