//! A catalog comes from other hands than the author's, so a translation may run nothing that its lesson doesn't.
//!
//! The finished lesson is what is checked, since tags and plural forms could piece the markup together.

use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::lesson::Document;
use crate::lesson::document::Wording;
use crate::maps::HashSet;
use crate::markdown::{ActiveMarkup, ActiveMarkupFinder, Tree};

/// A fault in the translated front matter is told at `front_matter`.
pub fn refuse_added_markup(original: &Document, translated: &Document, front_matter: &Span, found: &mut Diagnostics) {
    let finder = ActiveMarkupFinder::new(translated.tree());
    let mut suspects: Vec<(ActiveMarkup, &Span)> = Vec::new();
    for block in translated.blocks.iter().filter(|block| block.wording != Wording::Original) {
        let span = block.entry.as_ref().unwrap_or(&block.span);
        suspects.extend(finder.find(block.range.clone()).into_iter().map(|markup| (markup, span)));
    }
    suspects.extend(in_front_matter(translated).into_iter().map(|markup| (markup, front_matter)));
    if suspects.is_empty() {
        return;
    }

    let finder = ActiveMarkupFinder::new(original.tree());
    let of_blocks = original.blocks.iter().flat_map(|block| finder.find(block.range.clone()));
    let authors: HashSet<(String, bool)> =
        of_blocks.chain(in_front_matter(original)).map(|markup| (markup.signature, markup.is_quoted)).collect();
    for (ActiveMarkup { opening, signature, is_quoted }, span) in suspects {
        // What the author only shows in code must stay in code.
        if authors.contains(&(signature.clone(), false)) || authors.contains(&(signature, is_quoted)) {
            continue;
        }
        let part =
            if std::ptr::eq(span, front_matter) { "a translation of the front matter" } else { "the translation" };
        let problem =
            Problem::new(format!("{part} adds or changes `{opening}`, which a browser or a site generator runs"))
                .hint("keep such markup exactly as the source has it, and add none");
        found.push(problem.at(&span.narrow(&opening)).with_severity(Severity::Failure));
    }
}

/// Themes put a title in their pages as it is, so nothing in it counts as quoted.
fn in_front_matter(document: &Document) -> Vec<ActiveMarkup> {
    let tree = Tree::parse(&document.front_matter);
    let found = ActiveMarkupFinder::new(&tree).find(0..document.front_matter.len());
    found.into_iter().map(|markup| ActiveMarkup { is_quoted: false, ..markup }).collect()
}
