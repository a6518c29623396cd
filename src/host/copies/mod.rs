//! The private copies that programs run in. Each holds real copies of the files, so nothing that a program does to it
//! reaches the author's. Large ones are kept in `.deney/copies/`, and the next build only brings them up to date.

mod alarm;
mod copy;
mod digests;
mod notes;
mod unused;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

pub use digests::Contents;

use super::private;
use crate::diagnostic::Problem;
use crate::experiment::Workspace;
use crate::maps::HashMap;
use copy::PrivateCopy;
use digests::Digests;

/// A lighter workspace is copied anew by each build.
const WEIGHT_WORTH_KEEPING: u64 = 16 << 20;
/// The copies of one folder stay within this many bytes, but for the first two. Further points wait for their turn.
const MOST_WEIGHT: u64 = 8 << 30;
const MOST_KEPT: usize = 64;
/// In the project's private folder.
const COPIES: &str = "copies";

#[derive(Default)]
pub struct Copies {
    /// The project's private folder. Without it, every copy is temporary.
    store: Option<PathBuf>,
    /// By the largest part of their workspaces.
    pools: HashMap<PathBuf, Pool>,
}

/// Copies that hold much the same.
#[derive(Default)]
struct Pool {
    /// Where they are kept.
    folder: Option<PathBuf>,
    digests: Digests,
    most: usize,
    stock: Mutex<Stock>,
    has_room: Condvar,
}

#[derive(Default)]
struct Stock {
    idle: Vec<PrivateCopy>,
    in_use: usize,
}

/// What came of a run in a copy.
pub struct Visit<T> {
    pub result: T,
    /// The places of the files that it wrote.
    pub written: Vec<PathBuf>,
    /// Whether the copy held just the contents that were asked for. If not, the result belongs under no key.
    pub was_exact: bool,
}

impl Copies {
    pub fn new(store: Option<PathBuf>) -> Self {
        if let Some(store) = &store {
            unused::clear_all(&store.join(COPIES));
        }
        Self { store, pools: HashMap::default() }
    }

    /// Reads the files that have changed since they were last read.
    pub fn read(&mut self, workspace: &Arc<Workspace>) -> Result<Contents, Problem> {
        let pool = self.pools.entry(workspace.largest_part.clone()).or_insert_with(|| {
            let weight = Contents::weight(workspace);
            let folder = self.store.as_ref().and_then(|store| kept_folder(store, workspace, weight));
            let digests = folder.as_ref().map(|folder| Digests::kept_in(folder.join("digests"))).unwrap_or_default();
            Pool { folder, digests, most: (MOST_WEIGHT / weight.max(1)).max(2) as usize, ..Pool::default() }
        });
        pool.digests.read(workspace)
    }

    /// Calls `work` with the top of a copy that holds just these contents, and that nothing else is using.
    pub fn visit<T>(&self, contents: &Contents, work: impl FnOnce(&Path) -> T) -> Result<Visit<T>, Problem> {
        let pool = &self.pools[&contents.workspace.largest_part];
        let mut copy = pool.take_turn();
        let visit = pool.visit(&mut copy, contents, work);
        pool.end_turn(copy);
        visit.map_err(|error| {
            let folder = pool.folder.clone().unwrap_or_else(std::env::temp_dir);
            Problem::new(format!("cannot copy the program's folder to {}: {error}", folder.display()))
                .hint("make room there, or give the program a `folder` with only what it needs")
        })
    }
}

/// None if the workspace is light, or if nothing can be written there.
fn kept_folder(store: &Path, workspace: &Workspace, weight: u64) -> Option<PathBuf> {
    let part = workspace.largest_part.strip_prefix(&workspace.top).unwrap_or(&workspace.largest_part);
    let name = blake3::hash(part.as_os_str().as_encoded_bytes()).to_hex();
    let folder = store.join(COPIES).join(&name[..16]);
    let is_behind_link = folder.ancestors().take(2).any(Path::is_symlink);
    if is_behind_link || weight < WEIGHT_WORTH_KEEPING {
        return None;
    }
    private::prepare(store).and_then(|()| unused::note_use(&folder, &workspace.largest_part)).ok()?;
    Some(folder)
}

impl Pool {
    /// Gives an idle copy, if there is one.
    fn take_turn(&self) -> Option<PrivateCopy> {
        let stock = self.stock.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.has_room.wait_while(stock, |stock| stock.in_use >= self.most);
        let mut stock = waited.unwrap_or_else(PoisonError::into_inner);
        stock.in_use += 1;
        stock.idle.pop()
    }

    fn end_turn(&self, copy: Option<PrivateCopy>) {
        let mut stock = self.stock.lock().unwrap_or_else(PoisonError::into_inner);
        stock.in_use -= 1;
        stock.idle.extend(copy);
        self.has_room.notify_one();
    }

    /// Leaves a copy in `idle` only if it is fit for another run.
    fn visit<T>(
        &self,
        idle: &mut Option<PrivateCopy>,
        contents: &Contents,
        work: impl FnOnce(&Path) -> T,
    ) -> io::Result<Visit<T>> {
        let mut copy = idle.take().map_or_else(|| self.open(), Ok)?;
        let was_exact = copy.fill(contents)?;
        let result = work(copy.top());
        // This fails if the program has locked a file or a folder. Its result is good all the same.
        let written = copy.undo_changes().ok();
        *idle = written.is_some().then_some(copy);
        Ok(Visit { result, written: written.unwrap_or_default(), was_exact })
    }

    /// A kept copy if one can be had, which it can't on a disk with no locks.
    fn open(&self) -> io::Result<PrivateCopy> {
        let numbered =
            self.folder.iter().flat_map(|folder| (0..MOST_KEPT).map(|number| folder.join(number.to_string())));
        for folder in numbered {
            match PrivateCopy::kept(&folder) {
                Ok(Some(copy)) => return Ok(copy),
                Ok(None) => {}
                Err(_) => break,
            }
        }
        PrivateCopy::temporary()
    }
}
