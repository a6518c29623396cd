//! Lends workers things to change, where [`Workers`] itself only hands out numbers.

use std::sync::Mutex;

use crate::machine::Workers;

/// Gives each item to `work`, in any order, and returns when all are done.
pub(super) fn for_each<T: Send>(workers: &dyn Workers, items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    let slots: Vec<Mutex<Option<T>>> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    workers.for_each(slots.len(), &|index| {
        if let Some(item) = slots[index].lock().ok().and_then(|mut slot| slot.take()) {
            work(item);
        }
    });
}
