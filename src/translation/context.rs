//! Catalog contexts: a lesson's or a partial's name, then a colon and a key for a title or a label.

/// A course's name is in each of its lessons, and has one entry, so that the course can't split in two.
pub(super) const COURSE: &str = "course";

/// The context that the catalog has for a lesson's.
pub fn shared(context: &str) -> &str {
    if context.ends_with(COURSE) && context.split_once(':').is_some_and(|(_, key)| key == COURSE) {
        COURSE
    } else {
        context
    }
}
