//! A declarative experiment runner: TOML in, lessons with measured numbers out.
//!
//! Most people use the `deney` program. From Rust, open a [`Project`], then run one experiment or build the course:
//!
//! ```no_run
//! use deney::{BuildOptions, Project, RunOptions};
//!
//! let project = Project::open("my-course")?;
//! let mut options = RunOptions::default();
//! options.set.push("capacity=[500, 1000]".to_owned());
//! println!("{}", project.run("my-experiment", &options)?.to_json());
//! assert!(project.build(&BuildOptions::default()).is_success());
//! # Ok::<(), deney::Diagnostics>(())
//! ```
//!
//! To measure something else, implement [`Model`] and add it with [`Project::with_model`].

mod authoring;
mod chart;
mod cli;
mod course;
mod diagnostic;
mod experiment;
mod expr;
mod host;
mod lesson;
mod locale;
mod machine;
mod maps;
mod markdown;
mod project;
mod publish;
mod results;
mod sim;
mod statements;
mod template;
mod text;
mod translation;

pub use cli::main;
pub use diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
#[doc(hidden)]
pub use host::Allocator;
pub use project::{BuildOptions, Measurements, Project, Report, RunOptions, Settings};
pub use publish::export::ExportTool;
pub use sim::workload::{Extent, Operation, Workload};
pub use sim::{Model, RowTable, Run};
