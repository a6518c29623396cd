//! The title that the site and the exports give a callout which has none.

use super::site::words;
use crate::lesson::Phrase;
use crate::markdown::{Callout, Fold, Look};

pub(super) fn usual_title(callout: Callout, translate: impl Fn(Phrase) -> String) -> Option<String> {
    if let Some(name) = callout.own_name {
        return Some(name.to_owned());
    }
    Some(translate(match callout.look {
        Look::Note => words::NOTE,
        Look::Tip => words::TIP,
        Look::Important => words::IMPORTANT,
        Look::Warning => words::WARNING,
        Look::Caution => words::CAUTION,
        Look::Solution => words::SOLUTION,
        // A callout that folds needs some title, for the reader to click on.
        Look::Plain => return (callout.fold != Fold::Never).then(|| "…".to_owned()),
    }))
}
