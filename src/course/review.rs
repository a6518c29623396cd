//! What an author should read after an edit: the sentences that are false, those that are held, and those whose
//! numbers have changed. Its words are in each lesson's own language, where the tool has them.

use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;

use super::Built;
use crate::diagnostic::Span;
use crate::lesson::Document;
use crate::lesson::document::GuardedText;
use crate::locale::Locale;
use crate::maps::IndexSet;
use crate::statements::{self, Changed, Shift, in_language};

const CLAIM_IS_FALSE: [&str; 3] = ["the claim `#` is false", "`#` iddiası yanlış", "die Behauptung `#` ist falsch"];
const SAYS: [&str; 3] = ["it says “#”", "“#” diyor", "er sagt „#“"];
const HAS_NUMBERS: [&str; 3] =
    ["it sets numbers side by side", "sayıları yan yana koyuyor", "er stellt Zahlen nebeneinander"];

/// One lesson's part of a review.
pub struct Review {
    pub lesson: String,
    pub title: String,
    pub locale: Option<Locale>,
    /// Where accepting its held sentences writes.
    pub lock: Option<PathBuf>,
    pub false_sentences: Vec<Entry>,
    pub held: Vec<Entry>,
    pub changed: Vec<Entry>,
    pub unguarded: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    pub lesson: String,
    pub file: String,
    pub line: usize,
    /// As it would print now.
    pub text: String,
    /// As it printed then, if that is known.
    pub before: Option<String>,
    pub why: String,
}

impl Review {
    /// `earlier` is the lesson's Markdown file to compare it with.
    pub fn of(built: &Built, earlier: Option<&str>) -> Self {
        let locale = built.lesson.as_ref().map(|lesson| lesson.locale.clone());
        let entry = |span: &Span, text: &str, before: Option<&str>, why: String| Entry {
            lesson: built.name.clone(),
            file: span.source().name().to_owned(),
            line: span.line(),
            text: text.to_owned(),
            before: before.map(str::to_owned),
            why,
        };
        let say = |texts, subject: &str| in_language(texts, locale.as_ref()).replace('#', subject);
        let no_lesson = Document::default();
        let document = built.original().filter(|_| built.results.is_some()).unwrap_or(&no_lesson);
        let mut changed = earlier.map(|earlier| statements::changed(earlier, document)).unwrap_or_default();

        let guards: Vec<&GuardedText> = document.guards.iter().filter(|guard| guard.is_false()).collect();
        let texts = statements::texts_in(document, &Vec::from_iter(guards.iter().map(|guard| guard.range.clone())));
        let mut false_sentences = Vec::new();
        for (guard, text) in guards.iter().zip(&texts) {
            let old: Vec<&str> = overlapping(&changed, &guard.range).iter().map(|own| own.before.as_str()).collect();
            let before = if old.is_empty() { earlier.map(|_| text.clone()) } else { Some(old.join(" ")) };
            let facts: Vec<String> =
                guard.evidence.iter().map(|fact| format!("{}: {}", fact.description(), fact.text)).collect();
            let why = format!("{} (`{}`; {})", say(CLAIM_IS_FALSE, &guard.claim), guard.formula, facts.join("; "));
            false_sentences.push(entry(&guard.span, text, before.as_deref(), why));
        }
        for name in &built.unused_false_claims {
            let claim = built.results.iter().find_map(|results| results.experiment.claims.get(name));
            false_sentences
                .extend(claim.map(|claim| entry(&claim.span, claim.span.text(), None, say(CLAIM_IS_FALSE, name))));
        }

        let mut held = Vec::new();
        for own in &built.verdict.held {
            let reasons: Vec<String> = own.reasons.iter().map(|reason| reason.describe(locale.as_ref())).collect();
            held.push(entry(&own.span, &own.text, Some(&own.before), reasons.join("; ")));
        }
        let mut is_listed = vec![false; changed.len()];
        for range in
            guards.iter().map(|guard| &guard.range).chain(built.verdict.held.iter().flat_map(|held| &held.range))
        {
            is_listed[places_of(&changed, range)].fill(true);
        }
        let mut is_listed = is_listed.into_iter();
        changed.retain(|_| is_listed.next() == Some(false));

        let shifts = |changed: &Changed| changed.shifts.iter().map(Shift::to_string).collect::<Vec<_>>().join("; ");
        let cue = |cue: &Option<String>| cue.as_ref().map_or_else(|| say(HAS_NUMBERS, ""), |cue| say(SAYS, cue));
        Self {
            lesson: built.name.clone(),
            title: document.summary.title.clone().unwrap_or_else(|| built.name.clone()),
            changed: changed.iter().map(|own| entry(&own.span, &own.text, Some(&own.before), shifts(own))).collect(),
            unguarded: built
                .verdict
                .unguarded
                .iter()
                .map(|own| entry(&own.span, &own.text, None, cue(&own.cue)))
                .collect(),
            lock: built.lock_file.as_ref().map(|file| file.path.clone()),
            false_sentences,
            held,
            locale,
        }
    }
}

/// What has changed in a lesson, each number once, and those of its prose first.
pub fn shifts(document: &Document, earlier: &str) -> Vec<String> {
    let mut changed = statements::changed(earlier, document);
    changed.sort_by_key(|changed| !changed.is_prose);
    let shifts = changed.iter().flat_map(|changed| &changed.shifts).filter(|shift| !shift.label.is_empty());
    shifts.map(Shift::to_string).collect::<IndexSet<_>>().into_iter().collect()
}

fn places_of(changed: &[Changed], range: &Range<usize>) -> Range<usize> {
    let first = changed.partition_point(|own| own.range.end <= range.start);
    first..changed.partition_point(|own| own.range.start < range.end).max(first)
}

fn overlapping<'a>(changed: &'a [Changed], range: &Range<usize>) -> &'a [Changed] {
    &changed[places_of(changed, range)]
}
