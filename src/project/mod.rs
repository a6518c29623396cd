//! A project folder: finds its files, drives the pipeline, and writes `output/`.

mod build;
mod changes;
pub(crate) mod course;
mod experiments;
mod files;
mod marker;
mod measure;
mod output;
mod published;
mod run;
pub(crate) mod site;
mod translate;
mod verify;

use std::path::{Path, PathBuf};

pub use build::{BuildOptions, Report};
pub(crate) use published::Published;
pub use run::{Measurements, RunOptions};
pub(crate) use verify::{Compared, Verification};

use crate::diagnostic::{Diagnostics, Problem};
use crate::host::runner::{Runner, Store};
use crate::sim::workload::MAX_OPERATIONS;
use crate::sim::{Model, ModelKind};

pub(crate) const EXPERIMENTS: &str = "experiments";
pub(crate) const TEMPLATES: &str = "templates";
pub(crate) const PARTIALS: &str = "templates/partials";
pub(crate) const LOCALES: &str = "templates/locales";
pub(crate) const OUTPUT: &str = "output";
pub(crate) const STORE: &str = ".deney";

/// Enough for the deepest expression and template that the limits allow.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// A folder that holds `experiments/` and, usually, `templates/`.
#[derive(Debug, Clone)]
pub struct Project {
    pub(crate) root: PathBuf,
    pub(crate) models: Vec<ModelKind>,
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
        let root = folder
            .canonicalize()
            .map_err(|error| Problem::new(format!("cannot open {}: {error}", folder.display())))?;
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

    /// Runs `work` on this project's own threads.
    pub(crate) fn install<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Diagnostics> + Send,
    ) -> Result<T, Diagnostics> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.settings.jobs).stack_size(STACK_BYTES).build();
        pool.map_err(|error| Problem::new(format!("cannot start threads: {error}")).hint("try a smaller `--jobs`"))?
            .install(work)
    }

    fn runner(&self) -> Runner {
        Runner::new(self.settings.use_store.then(|| Store::new(self.root.join(STORE))), self.settings.show_progress)
    }

    /// Keeps other processes from writing `output/` and the catalogs until it is dropped, or this one dies.
    fn lock(&self) -> Result<std::fs::File, Problem> {
        let folder = self.root.join(STORE);
        let lock = || -> std::io::Result<_> {
            Store::prepare(&folder)?;
            let file = std::fs::File::options().create(true).append(true).open(folder.join("lock"))?;
            match file.lock() {
                // Some network disks have no locks. Each file is still replaced whole there.
                Err(error) if error.kind() != std::io::ErrorKind::Unsupported => Err(error),
                _ => Ok(file),
            }
        };
        lock().map_err(|error| {
            Problem::new(format!("cannot write in {}: {error}", folder.display()))
                .hint("make room on the disk, or allow writing there")
        })
    }
}
