//! The usual maps and sets, with a hasher that is faster on short names than the standard one.

use foldhash::fast::RandomState;

pub use foldhash::{HashMap, HashSet};

pub type IndexMap<K, V> = indexmap::IndexMap<K, V, RandomState>;
pub type IndexSet<T> = indexmap::IndexSet<T, RandomState>;
