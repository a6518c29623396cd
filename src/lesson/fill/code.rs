//! Nothing can be escaped in code, so a value that would end its span or block gets longer delimiters around it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::places::{Surroundings, Syntax};
use super::slot::Slot;
use crate::markdown::Replacement;

pub fn delimiters(body: &str, slots: &[Slot], surroundings: &[Surroundings]) -> Vec<Replacement> {
    // By their bounds, with how many characters each delimiter needs to gain.
    let mut spans: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    let mut blocks: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    let mut replacements = Vec::new();
    for (slot, around) in slots.iter().zip(surroundings) {
        let text = &slot.content.text;
        match &around.syntax {
            Syntax::CodeSpan(span) if text.contains('`') => {
                *spans.entry((span.start, span.end)).or_default() += text.matches('`').count();
            }
            // Two backticks with nothing between them are only backticks.
            Syntax::CodeSpan(span) if text.is_empty() && body[span.clone()].trim_matches('`').len() == 1 => {
                replacements.push(Replacement::insertion(slot.range.start, " "));
            }
            Syntax::CodeBlock(Some(block)) => {
                let opening = &body[block.clone()];
                let run = longest_fence(text, fence_character(opening));
                if run >= opening.len() - opening.trim_start_matches(['`', '~']).len() {
                    let gain = blocks.entry((block.start, block.end)).or_default();
                    *gain = run.saturating_sub(2).max(*gain);
                }
            }
            _ => {}
        }
    }
    replacements.extend(spans.into_iter().flat_map(|((start, end), gain)| longer_span(body, start..end, gain)));
    replacements.extend(blocks.into_iter().flat_map(|((start, end), gain)| longer_fences(body, start..end, gain)));
    replacements
}

fn fence_character(block: &str) -> char {
    if block.starts_with('~') { '~' } else { '`' }
}

/// The longest run of `fence` that starts one of its lines.
fn longest_fence(text: &str, fence: char) -> usize {
    text.lines().map(|line| line.trim_start().chars().take_while(|c| *c == fence).count()).max().unwrap_or(0)
}

fn longer_span(body: &str, span: Range<usize>, gain: usize) -> [Replacement; 2] {
    let typed = &body[span.clone()];
    let inside = typed.trim_matches('`');
    let delimiter = (typed.len() - inside.len()) / 2;
    let backticks = "`".repeat(gain + inside.matches('`').count());
    // Markdown drops one space on each side, which keeps a backtick at the edge apart from the delimiter.
    let space = if inside.starts_with(' ') && inside.ends_with(' ') { "" } else { " " };
    [
        Replacement::insertion(span.start + delimiter, format!("{backticks}{space}")),
        Replacement::insertion(span.end - delimiter, format!("{space}{backticks}")),
    ]
}

fn longer_fences(body: &str, block: Range<usize>, gain: usize) -> Vec<Replacement> {
    let typed = body[block.clone()].trim_end();
    let fence = fence_character(typed).to_string();
    let closing = typed.ends_with(&fence.repeat(3)).then_some(block.start + typed.len());
    [block.start].into_iter().chain(closing).map(|at| Replacement::insertion(at, fence.repeat(gain))).collect()
}
