//! A program written against the first release, which uses every public item of it.

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use deney::{
    BuildOptions, Diagnostic, Diagnostics, Extent, Measurements, Model, Operation, Problem, Project, Report, Run,
    RunOptions, Settings, Severity, Workload,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Counts a workload's operations.
#[derive(Deserialize, JsonSchema)]
struct Census {
    /// The most writes that it accepts.
    most_writes: u64,
}

#[derive(Serialize, JsonSchema)]
struct Counts {
    reads: usize,
    writes: usize,
    keys: usize,
    last_key: usize,
}

impl Model for Census {
    const KIND: &'static str = "census";
    type Metrics = Counts;

    fn check(&self, workload: &Extent) -> Result<(), Problem> {
        match workload.max_writes() {
            Some(writes) if writes > self.most_writes => {
                Err(Problem::new("too many writes").hint("allow more").field("most_writes"))
            }
            _ => Ok(()),
        }
    }

    fn run(&self, run: &Run<'_>) -> Result<Counts, Problem> {
        let workload: &Workload = run.workload();
        let reads = workload.operations().filter(|operation| operation.is_read()).count();
        let writes = workload.operations().filter(|operation| operation.is_write()).count();
        assert_eq!(reads + writes, workload.operations().len());
        let last_key = workload.operations().map(Operation::key).last().unwrap_or(0);
        Ok(Counts { reads, writes, keys: workload.key_count(), last_key })
    }
}

/// Stands for someone's program.
#[derive(Deserialize, JsonSchema)]
struct Outside {}

impl Model for Outside {
    const KIND: &'static str = "outside";
    const EXTERNAL: bool = true;
    type Metrics = serde_json::Map<String, serde_json::Value>;

    fn run(&self, run: &Run<'_>) -> Result<Self::Metrics, Problem> {
        Ok([("drawn".to_owned(), run.seed().into())].into_iter().collect())
    }

    fn extra_metrics(&self) -> Vec<String> {
        vec!["drawn".to_owned()]
    }

    fn inputs(&self) -> Vec<PathBuf> {
        vec!["census.toml".into()]
    }
}

fn is_shareable<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
fn is_plain<T: Clone + Default>() {}
fn is_error<T: std::error::Error + Display + Clone + 'static>() {}
fn is_ordered<T: Copy + Ord + std::hash::Hash>() {}
fn is_comparable<T: Clone + Eq>() {}
fn is_copy<T: Copy>() {}

fn traits() {
    is_shareable::<(BuildOptions, RunOptions, Settings, Project, Report, Problem, Diagnostic, Diagnostics, Severity)>();
    is_shareable::<(Measurements, Extent, Operation, Workload, Run<'static>)>();
    is_plain::<(BuildOptions, RunOptions, Settings, Diagnostics, Extent)>();
    is_error::<Problem>();
    is_error::<Diagnostics>();
    is_ordered::<Severity>();
    is_comparable::<(Problem, Operation)>();
    is_copy::<(Operation, Run<'static>)>();
    let _: fn() -> ExitCode = deney::main;
    assert!(Report::default().is_success() && Workload::default().key_count() == 0);
}

/// `folder` is empty.
pub fn main(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    traits();
    let census = "[workloads.w]\nkind = \"scan\"\nreads = 8\nwrites_per_read = 0.5\nkeys = 5\n\
                  [model]\nkind = \"census\"\nworkload = \"w\"\nmost_writes = 10\n";
    std::fs::create_dir_all(folder.join("experiments"))?;
    std::fs::write(folder.join("experiments/census.toml"), census)?;
    std::fs::write(folder.join("experiments/outside.toml"), "[params]\nseed = 41\n[model]\nkind = \"outside\"\n")?;

    let mut project: Project = Project::open(folder)?.with_model::<Census>().with_model::<Outside>();
    assert_eq!(project.root(), folder.canonicalize()?);
    let refused: Diagnostics = project.run("outside", &RunOptions::default()).err().ok_or("it ran unasked")?;
    assert_eq!(refused.worst().map(Severity::exit_status), Some(2));
    let settings: &mut Settings = &mut project.settings;
    (settings.jobs, settings.use_store, settings.allow_commands) = (1_usize, false, true);
    (settings.max_operations, settings.show_progress) = (100_u64, false);
    assert!(project.clone().run("outside", &RunOptions::default())?.to_json().contains("\"drawn\": 41"));

    let mut options = RunOptions::default();
    options.keep_files = Some(folder.join("kept"));
    let measured: Measurements = project.run("census", &options)?;
    let json: serde_json::Value = serde_json::from_str(&measured.to_json())?;
    let row = &json["grids"]["default"][0];
    assert_eq!([&row["reads"], &row["writes"], &row["keys"], &row["last_key"]], [8, 4, 5, 1]);
    assert_eq!(measured.warnings().iter().count(), 0);

    options.set.push("most_writes=1".to_owned());
    let faults = project.run("census", &options).err().ok_or("it was not checked")?;
    let fault: &Diagnostic = faults.iter().next().ok_or("no message")?;
    assert_eq!((fault.severity(), fault.message()), (Severity::Error, "too many writes"));
    assert!(fault.to_string().contains("allow more"));
    assert_eq!(Diagnostics::from(Diagnostic::from(Problem::new("own"))).iter().count(), 1);

    assert_eq!(project.check(true).diagnostics.worst(), Some(Severity::Failure));
    let mut options = BuildOptions::default();
    options.names.extend(["census".to_owned(), "outside".to_owned()]);
    (options.language, options.draft, options.force) = (None::<String>, true, true);
    let report: Report = project.build(&options);
    assert!(report.is_success() && report.diagnostics.worst() < Some(Severity::Warning));
    assert_eq!(report.written, ["output/data/census.json", "output/data/outside.json"].map(PathBuf::from));
    assert_eq!(report.removed, Vec::<PathBuf>::new());
    assert!(project.check(false).is_success());
    Ok(())
}
