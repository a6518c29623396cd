//! All that `deney` knows of Markdown, and of the HTML in it.
//!
//! The parser reads GitHub's Markdown. Other tools' syntax is first overwritten with Markdown of the same length, so
//! that every range it reports is still a range of the user's text. A [`Survey`] finds the prose of a template that
//! way, and a [`Tree`] is a finished lesson.

mod active;
mod addresses;
mod attributes;
mod callouts;
mod dialects;
mod edit;
pub mod emphasis;
pub mod escape;
pub mod html;
pub mod lines;
mod masked;
mod math;
mod parser;
mod ranges;
mod references;
mod slug;
mod stand_ins;
mod survey;
pub mod table;
mod tree;

pub use active::{ActiveMarkup, ActiveMarkupFinder};
pub use callouts::{Callout, Fold, Look};
pub use edit::{Replacement, edit};
pub use parser::{first_tag_end, opens_block, opens_html_block};
pub use ranges::{around, covers, without};
pub use references::{Reference, references};
pub use slug::slug;
pub use survey::{ProseKind, Run, Survey};
pub use tree::{Alignment, Kind, Link, LinkForm, Node, Target, Tree};
