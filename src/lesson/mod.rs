//! Lessons: a template and an experiment's results become Markdown and charts in one language.

mod cache_phrases;
pub mod document;
mod edition;
mod figure;
mod fill;
pub mod front_matter;
mod listing;
mod parsed;
mod phrase;
mod render;
#[cfg(test)]
mod tests;
mod unit_phrases;
mod units;
mod words;

pub use document::Document;
pub use edition::{
    COURSE_CONTEXT, CatalogEntry, Edition, HiddenUnit, SECTION_CONTEXT, Translation, Translator, is_shared_context,
};
pub use fill::past_closing_marks;
pub use parsed::{Lesson, Partials};
pub use phrase::Phrase;
pub use render::Rendered;
pub use units::Unit;
pub use words::{Words, setting_texts};
