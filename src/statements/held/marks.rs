//! Finds the held sentences in each language's document.

use std::ops::Range;

use super::Held;
use super::reading::block_at;
use crate::lesson::Document;
use crate::lesson::document::ProseBlock;
use crate::maps::HashMap;
use crate::statements::markdown::passages_of;
use crate::statements::sentences::{Sentence, sentences};

/// Where each is in a translation: the sentence at the same place in its paragraph, or the whole paragraph if the
/// translator has split or joined some.
pub fn places_in_translation(held: &[Held], original: &Document, translation: &Document) -> Vec<Option<Range<usize>>> {
    let [own, translated] = [original, translation]
        .map(|document| Vec::from_iter(sentences(&passages_of(document.tree(), 0)).iter().map(Sentence::range)));
    let mut blocks: HashMap<Source<'_>, [Vec<&ProseBlock>; 2]> = HashMap::default();
    for (side, document) in [original, translation].into_iter().enumerate() {
        document.blocks.iter().for_each(|block| blocks.entry(source_of(block)).or_default()[side].push(block));
    }
    let place = |held: &Held| {
        let range = held.range.as_ref()?;
        // A program's output is the same in every language.
        if let Some(index) = original.outputs.iter().position(|output| output.range.contains(&range.start)) {
            let start = translation.outputs.get(index)?.range.start + range.start - original.outputs[index].range.start;
            return translation.body.get(start..start + range.len()).map(|_| start..start + range.len());
        }
        let block = block_at(original, range.start)?;
        // A loop writes one block several times.
        let [turns, translated_turns] = &blocks[&source_of(block)];
        let counterpart = translated_turns.get(turns.partition_point(|turn| turn.range.start < block.range.start))?;
        let (own, translated) = (within(&own, &block.range), within(&translated, &counterpart.range));
        match own.iter().position(|sentence| sentence == range) {
            Some(place) if own.len() == translated.len() => Some(translated[place].clone()),
            _ => Some(translated.first()?.start..translated.last()?.end),
        }
    };
    held.iter().map(place).collect()
}

/// A file's name and an offset in it.
type Source<'a> = (&'a str, usize);

fn source_of(block: &ProseBlock) -> Source<'_> {
    (block.span.source().name(), block.span.range().start)
}

fn within<'a>(sentences: &'a [Range<usize>], block: &Range<usize>) -> &'a [Range<usize>] {
    let first = sentences.partition_point(|sentence| sentence.end <= block.start);
    &sentences[first..sentences.partition_point(|sentence| sentence.start < block.end).max(first)]
}
