//! What `verify` takes and prints.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Outcome, counted};
use crate::expr::Value;
use crate::markdown::table;
use crate::project::Project;
use crate::project::verify::{Compared, Comparison, Verdict, VerifyOptions, fault};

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
    /// Spread each replay of `redis-lru` over this time [default: from its evictions, 10 to 600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    seconds: Option<u64>,
}

pub(super) fn verify(project: &Project, arguments: &Verify, console: Console) -> Outcome {
    let Verify { experiment, server, set, seconds } = arguments;
    let options = VerifyOptions { set, program: server.as_deref(), seconds: *seconds };
    let (comparisons, mut diagnostics) = project.verify(experiment, options)?;
    for (index, comparison) in comparisons.iter().enumerate() {
        console.print(&format!("{}{}\n", if index == 0 { "" } else { "\n" }, table(comparison)))?;
        if let Some(system) = &comparison.system {
            let [agreeing, differing, skipped] = comparison.counts();
            let (replayed, agree) = (counted(agreeing + differing, "distinct point"), agreement(comparison));
            let tolerance =
                comparison.tolerance.map(|tolerance| format!(", with a tolerance of {}", tolerance.in_words));
            console.status(&format!(
                "{replayed} replayed on {system}{}: {agreeing} {agree}, {differing} different; {skipped} skipped",
                tolerance.unwrap_or_default()
            ));
        }
    }
    if let Some(fault) = fault(&comparisons) {
        diagnostics.push(fault);
    }
    Ok(diagnostics)
}

fn agreement(comparison: &Comparison) -> String {
    comparison.tolerance.map_or_else(|| "same".to_owned(), |tolerance| format!("within {}", tolerance.most))
}

fn table(comparison: &Comparison) -> String {
    let mut headings = vec!["grid".to_owned(), "point".to_owned()];
    headings.extend(comparison.metrics.iter().flat_map(|metric| [(*metric).to_owned(), "server".to_owned()]));
    headings.push("result".to_owned());
    let is_number: Vec<bool> = (0..headings.len()).map(|column| (2..headings.len() - 1).contains(&column)).collect();
    let rows: Vec<_> = comparison.points.iter().map(|point| row(point, comparison)).collect();
    table::write(&headings, &rows, &is_number)
}

fn row(point: &Compared, comparison: &Comparison) -> Vec<String> {
    let figure = |value: &Value| match value.number() {
        Ok(number) if comparison.tolerance.is_some() => format!("{:.4}", number.to_f64()),
        _ => value.to_string(),
    };
    let mut cells = [&point.grid, &point.settings].map(|text| text.replace(char::is_control, " ")).to_vec();
    for (index, model) in point.model.iter().enumerate() {
        cells.extend([figure(model), point.real.get(index).map(figure).unwrap_or_default()]);
    }
    cells.push(match &point.verdict {
        Verdict::Agrees => agreement(comparison),
        Verdict::Differs => "DIFFERENT".to_owned(),
        Verdict::Skipped(reason) => format!("skipped: {reason}"),
    });
    cells
}
