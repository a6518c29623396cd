//! A project folder: finds its files, drives the pipeline, and writes `output/`.

mod build;
pub(crate) mod explore;
mod export;
pub(crate) mod locks;
pub(crate) mod output;
mod review;
pub(crate) mod run;
mod site;
pub(crate) mod translate;
pub(crate) mod verify;

use std::path::{Path, PathBuf};

pub use build::{BuildOptions, Report};
pub use run::{Measurements, RunOptions};

use crate::course::Environment;
use crate::course::layout::{EXPERIMENTS, STORE};
use crate::diagnostic::{Diagnostics, Problem, native};
use crate::host::runner::{Permission, Runner, Store};
use crate::host::{Disk, private, real_path, threads};
use crate::sim::workload::MAX_OPERATIONS;
use crate::sim::{Model, ModelKind};

/// A folder that holds `experiments/` and, usually, `templates/`.
#[derive(Debug, Clone)]
pub struct Project {
    root: PathBuf,
    models: Vec<ModelKind>,
    /// How its experiments are run.
    pub settings: Settings,
}

/// How a [`Project`] runs experiments. None of these changes a result.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Settings {
    /// How many threads to use; 0 is one for each core.
    pub jobs: usize,
    /// Whether to read and write stored results in `.deney/`.
    pub use_store: bool,
    /// Whether a `command` model may start its program.
    pub allow_commands: bool,
    /// The most operations or keys that one workload may have.
    pub max_operations: u64,
    /// Whether a long run shows a progress bar, when stderr is a terminal.
    pub show_progress: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { jobs: 0, use_store: true, allow_commands: false, max_operations: MAX_OPERATIONS, show_progress: false }
    }
}

impl Project {
    /// The project in `folder`, or in the nearest folder above it that has `experiments/`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let start = Self::at(folder.as_ref())?;
        let root =
            start.root.ancestors().find(|folder| folder.join(EXPERIMENTS).is_dir()).map(Path::to_owned).ok_or_else(
                || {
                    Problem::new(format!("there is no `experiments` folder in {} or above it", start.root.display()))
                        .hint("go to your project, name it with `-C DIR`, or start one with `deney init`")
                },
            )?;
        Ok(Self { root, ..start })
    }

    /// Takes `folder` as the project, whatever it holds.
    pub(crate) fn at(folder: &Path) -> Result<Self, Diagnostics> {
        let root =
            real_path(folder).map_err(|error| Problem::new(format!("cannot open {}: {error}", native(folder))))?;
        Ok(Self { root, models: crate::host::models(), settings: Settings::default() })
    }

    /// Lets this project's experiments use a model of your own. It hides a built-in one of the same kind.
    #[must_use]
    pub fn with_model<M: Model>(mut self) -> Self {
        self.models.insert(0, ModelKind::of::<M>());
        self
    }

    /// The folder that holds `experiments/`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What the pipeline needs of it. Use that inside [`Self::install`].
    pub(crate) fn environment(&self) -> Environment {
        Environment {
            root: Disk::folder(&self.root),
            models: self.models.as_slice().into(),
            workers: &threads::Pool,
            max_operations: self.settings.max_operations,
            copied_attachments: output::copied_attachments(self).into(),
        }
    }

    /// Runs `work` on this project's own threads.
    pub(crate) fn install<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Diagnostics> + Send,
    ) -> Result<T, Diagnostics> {
        threads::with_pool(self.settings.jobs, work)
    }

    pub(crate) fn runner(&self) -> Runner {
        let store = self.settings.use_store.then(|| Store::new(self.root.join(STORE)));
        let mut runner = Runner::new(store, self.settings.show_progress);
        runner.programs = if self.settings.allow_commands { Permission::Start } else { Permission::Refuse };
        runner
    }

    /// Keeps other processes from writing generated files and catalogs until it is dropped.
    pub(crate) fn lock(&self) -> Result<std::fs::File, Problem> {
        private::lock(&self.root.join(STORE))
    }
}
