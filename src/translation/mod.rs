//! Catalogs: extract, merge, validate, apply.

mod added_markup;
mod adopted;
mod choices;
mod comments;
mod editing;
mod extract;
mod hidden_units;
mod language;
mod merge;
mod migration;
mod po;
mod progress;
mod quotes;
mod renames;
mod respelled;
mod slips;
mod source_texts;
mod tags;
mod translations;
mod validate;
mod via;

pub use adopted::{Candidate, Reception, check_translation};
pub use choices::Choices;
pub use comments::{Comments, Today};
pub use editing::Stored;
pub use extract::Extractor;
pub use language::{Language, State};
pub use po::Catalog;
pub use progress::Progress;
pub use source_texts::SourceTexts;
pub use translations::Translations;
pub use validate::check_finished;

pub const MAX_CATALOG_MIB: u64 = 64;
