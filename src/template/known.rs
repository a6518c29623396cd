//! The tags of a block of prose, as they were parsed.
//!
//! A translation nearly always copies them, and parsing them again in each language would be the slowest step of a build.

use super::syntax;
use super::tag::{Kind, Tag};
use crate::maps::HashMap;

#[derive(Debug, Clone, Default)]
pub struct KnownTags {
    /// By how they were typed.
    inline: HashMap<String, Kind>,
    /// Those that open, divide and close blocks, in their order.
    of_blocks: Vec<(String, Kind)>,
}

impl KnownTags {
    pub(super) fn add(&mut self, typed: &str, kind: &Kind) {
        match kind {
            Kind::Inline(_) if !self.inline.contains_key(typed) => {
                self.inline.insert(typed.to_owned(), kind.clone());
            }
            Kind::Open(..) | Kind::Else(_) | Kind::Close => self.of_blocks.push((typed.to_owned(), kind.clone())),
            _ => {}
        }
    }

    /// The tags of a text that has these blocks in the same order, and otherwise only inline tags. Any other text has
    /// to be parsed whole.
    pub(super) fn copied_in(&self, text: &str) -> Option<Vec<Tag>> {
        let (mut tags, mut from) = (Vec::new(), 0);
        let mut of_blocks = self.of_blocks.iter().peekable();
        while let Some(start) = find(text, from, "{{") {
            if text[..start].ends_with('\\') {
                return None;
            }
            let end = text.len() - text[find(text, start, "}}")?..].trim_start_matches('}').len();
            let typed = &text[start..end];
            let of_block = of_blocks.next_if(|(next, _)| next == typed).map(|(_, kind)| kind);
            let known = of_block.or_else(|| self.inline.get(typed)).cloned();
            tags.push(Tag { range: start..end, kind: known.or_else(|| lone_inline(typed))? });
            from = end;
        }
        of_blocks.next().is_none().then_some(tags)
    }
}

/// Such as a `plural` that a translator added.
fn lone_inline(typed: &str) -> Option<Kind> {
    let Tag { range, kind } = syntax::tags(typed).next()?;
    (range == (0..typed.len()) && matches!(kind, Kind::Inline(_))).then_some(kind)
}

fn find(text: &str, from: usize, braces: &str) -> Option<usize> {
    Some(from + memchr::memmem::find(&text.as_bytes()[from..], braces.as_bytes())?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const INLINE: [&str; 5] =
        ["{{a}}", "{{{b}}}", "{{~ a.b ~}}", "{{count a other=\"# }} {{\"}}", "{{words (bare a)}}"];
    const OF_BLOCKS: [&str; 5] = ["{{#claim \"c\"}}", "{{#if a}}", "{{else if b}}", "{{/if}}", "{{/claim}}"];
    const OTHER: [&str; 14] =
        ["{", "}", "\\", "\"", "(", "\n\n", "şu ", "{{", "}}", "{{!", "{{else}}", "{{/if}}", "{{c d=1}}", "{{> e}}"];

    fn known() -> KnownTags {
        let source = INLINE.concat() + &OF_BLOCKS.concat();
        let mut known = KnownTags::default();
        syntax::tags(&source).for_each(|tag| known.add(&source[tag.range], &tag.kind));
        known
    }

    #[test]
    fn inline_tags_may_move_but_blocks_keep_their_order() {
        let [claim, open, divide, close, close_claim] = OF_BLOCKS;
        let count = |parts: &[&str]| known().copied_in(&parts.join(" x ")).map(|tags| tags.len());
        assert_eq!(count(&["{{{b}}}", claim, open, "{{a}}", divide, close, close_claim, "{{c}}"]), Some(8));
        assert_eq!(count(&[claim, open, divide, close_claim, close]), None);
        assert_eq!(count(&[claim, open, divide, close]), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn copied_tags_are_what_the_parser_finds(
            added in prop::collection::vec((0..10_usize, prop::sample::select([&INLINE[..], &OTHER].concat())), 0..6),
        ) {
            let mut parts = OF_BLOCKS.to_vec();
            for (at, part) in added {
                parts.insert(at.min(parts.len()), part);
            }
            let text = parts.concat();
            if let Some(copied) = known().copied_in(&text) {
                prop_assert_eq!(format!("{copied:?}"), format!("{:?}", Vec::from_iter(syntax::tags(&text))));
            }
        }
    }
}
