//! How near a label's words stand to a typed number.

use std::ops::Range;

use super::phrase::{Phrase, are_alike, may_share_root};
use super::prose::{Mention, Prose, Token, TokenKind};

/// How many words before and after a number are read.
const WORDS_BEFORE: usize = 60;
const WORDS_AFTER: usize = 20;

/// Where a word stands, from the farthest to the nearest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Nearness {
    #[default]
    Absent,
    /// Later in the paragraph, or in the section's heading.
    Section,
    /// Earlier in the paragraph.
    Paragraph,
    /// In a later clause, or attached to another number.
    Aside,
    Sentence,
    Clause,
    /// Next to the number, or in the heading of its column.
    Beside,
}

impl Nearness {
    fn weight(self) -> f64 {
        match self {
            Self::Absent => 0.0,
            Self::Section => 0.08,
            Self::Paragraph => 0.25,
            Self::Aside => 0.2,
            Self::Sentence => 0.45,
            Self::Clause => 0.7,
            Self::Beside => 1.0,
        }
    }
}

/// How well a phrase fits the words around a number.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    /// From 0 to 1.
    pub score: f64,
    /// Of its nearest word, and of its farthest.
    pub nearest: Nearness,
    pub farthest: Nearness,
}

struct NearWord<'a> {
    word: &'a str,
    nearness: Nearness,
    weight: f64,
}

/// The words around one number.
pub struct Context<'a>(Vec<NearWord<'a>>);

impl<'a> Context<'a> {
    pub fn of(prose: &'a Prose, mention: &'a Mention) -> Self {
        let mut words = Vec::new();
        for index in window(prose, mention) {
            if let TokenKind::Word(word) = &prose.tokens[index].kind {
                let nearness = nearness(&prose.tokens, mention, index);
                let distance = index.abs_diff(mention.token) as f64;
                words.push(NearWord { word, nearness, weight: nearness.weight() / (1.0 + distance / 30.0) });
            }
        }
        let column = mention.column.iter().map(|heading| (heading, Nearness::Beside));
        for (heading, nearness) in column.chain([(&mention.section, Nearness::Section)]) {
            words.extend(heading.words.iter().map(|word| NearWord { word, nearness, weight: nearness.weight() }));
        }
        Self(words)
    }

    /// Half for its nearest word and half for all of them, so that a whole label beats a part of one.
    pub fn fit(&self, phrase: &Phrase) -> Fit {
        self.fit_without(phrase, &[])
    }

    /// The `spent` words already speak for something else.
    pub fn fit_without(&self, phrase: &Phrase, spent: &[String]) -> Fit {
        let mut fit = Fit::default();
        let (mut best, mut sum) = (0.0_f64, 0.0);
        for (index, word) in phrase.words.iter().enumerate() {
            let (mut weight, mut nearness) = (0.0_f64, Nearness::Absent);
            for near in self.0.iter().filter(|_| !spent.contains(word)) {
                if are_alike(near.word, word) {
                    (weight, nearness) = (weight.max(near.weight), nearness.max(near.nearness));
                } else if may_share_root(near.word, word) {
                    weight = weight.max(near.weight / 4.0);
                }
            }
            (best, sum) = (best.max(weight), sum + weight);
            fit.nearest = fit.nearest.max(nearness);
            fit.farthest = if index == 0 { nearness } else { fit.farthest.min(nearness) };
        }
        fit.score = (best + sum / phrase.words.len().max(1) as f64) / 2.0;
        fit
    }

    pub fn best_fit(&self, phrases: &[Phrase], spent: &[String]) -> Fit {
        let fits = phrases.iter().map(|phrase| self.fit_without(phrase, spent));
        fits.max_by(|a, b| a.score.total_cmp(&b.score)).unwrap_or_default()
    }
}

/// The other numbers of a mention's block, each with how near it stands.
pub fn neighbours<'a>(prose: &'a Prose, mention: &'a Mention) -> impl Iterator<Item = (usize, Nearness)> {
    let own = &prose.tokens[mention.token];
    window(prose, mention).filter_map(move |index| {
        let token = &prose.tokens[index];
        let TokenKind::Number(other) = token.kind else { return None };
        let nearness = if token.clause == own.clause || mention.place.is_row() {
            Nearness::Clause
        } else if token.sentence == own.sentence {
            Nearness::Sentence
        } else {
            Nearness::Paragraph
        };
        (index != mention.token).then_some((other, nearness))
    })
}

/// The indices of the tokens around a mention, within its block.
fn window(prose: &Prose, mention: &Mention) -> Range<usize> {
    let is_in_block = |token: &&Token| token.block == prose.tokens[mention.token].block;
    let (before, after) = prose.tokens.split_at(mention.token);
    let start = mention.token - before.iter().rev().take(WORDS_BEFORE).take_while(is_in_block).count();
    start..mention.token + after.iter().take(WORDS_AFTER + 1).take_while(is_in_block).count()
}

fn nearness(tokens: &[Token], mention: &Mention, index: usize) -> Nearness {
    let (own, word) = (&tokens[mention.token], &tokens[index]);
    let is_before = index < mention.token;
    let follows_other_number = index.checked_sub(1).is_some_and(|previous| {
        let token = &tokens[previous];
        previous != mention.token && token.clause == word.clause && matches!(token.kind, TokenKind::Number(_))
    });
    if word.sentence != own.sentence {
        if is_before { Nearness::Paragraph } else { Nearness::Section }
    } else if word.clause != own.clause {
        if is_before && !follows_other_number { Nearness::Sentence } else { Nearness::Aside }
    } else if index == mention.token + 1 || (index + 1 == mention.token && !follows_other_number) {
        Nearness::Beside
    } else if follows_other_number && index + 1 != mention.token {
        Nearness::Aside
    } else {
        Nearness::Clause
    }
}
