//! A translation beside the language that its translator reads.

use std::cell::LazyCell;

use serde_json::{Value, json};

use super::editor::{Chips, id_of, units};
use super::frames::FRAMES;
use super::words::Words;
use crate::course::languages::translates;
use crate::course::{Built, Course};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::lesson::document::ProseBlock;
use crate::lesson::{Lesson, Unit};
use crate::locale::Locale;
use crate::maps::{HashMap, HashSet, IndexMap};
use crate::publish::frames;
use crate::publish::site::html::attribute;
use crate::publish::site::outline::Outline;
use crate::translation::{Language, Progress, State, Today};

const ID_ATTRIBUTE: &str = "data-text";

/// A translation has the blocks of its source, one for one.
pub fn side_by_side(sides: [(&Locale, &[String]); 2]) -> Vec<String> {
    let rows = sides.iter().map(|(_, blocks)| blocks.len()).max().unwrap_or(0);
    let languages = sides.map(|(locale, _)| frames::language(locale));
    let pair = |row: usize| {
        let sides = [0, 1].map(|side| json!({ "language": languages[side], "block": sides[side].1.get(row) }));
        FRAMES.render("pair", json!({ "sides": sides }))
    };
    (0..rows).map(pair).collect()
}

/// The texts of one lesson in one language, each with its state.
pub struct Entries<'a> {
    course: &'a Course,
    built: &'a Built,
    lesson: &'a Lesson,
    language: &'a Language,
    progress: Progress,
    by_id: IndexMap<String, Entry<'a>>,
    /// By a file's name and an offset in it. Equal texts share an entry.
    ids: HashMap<(&'a str, usize), String>,
}

struct Entry<'a> {
    unit: Unit<'a>,
    state: State,
    /// It is approved, and has a fault.
    is_broken: bool,
}

impl<'a> Entries<'a> {
    /// None unless the language gets this lesson through its catalog.
    pub fn new(course: &'a Course, built: &'a Built, tag: &str) -> Option<Self> {
        let lesson = built.lesson.as_deref()?;
        let language = course.languages.readable.get(tag).filter(|language| translates(language, lesson))?;
        let units = units(course, lesson, language);
        let progress = Progress::of_lesson(language, &units, &lesson.locale);
        // Some faults, such as an unknown suffix, show only when the lesson is written out.
        let faults = built.diagnostics.iter().filter(|message| message.severity() > Severity::Warning);
        let faults: Vec<&Span> = faults.filter_map(Diagnostic::span).collect();
        let (mut by_id, mut ids) = (IndexMap::default(), HashMap::default());
        for unit in units {
            let id = id_of(&unit);
            ids.insert(unit.span.file_and_offset(), id.clone());
            let has_fault =
                language.line_of(&unit).is_some_and(|line| faults.iter().any(|fault| is_within(fault, line)));
            let is_broken = has_fault || language.is_broken(&unit, &lesson.locale);
            by_id.entry(id).or_insert(Entry { state: language.state(&unit, &lesson.locale), is_broken, unit });
        }
        Some(Self { course, built, lesson, language, progress, by_id, ids })
    }

    /// What makes a block of the translation one that can be edited.
    pub fn attributes(&self, block: &ProseBlock) -> String {
        let id = self.ids.get(&block.span.file_and_offset());
        id.map(|id| self.attributes_of(id)).unwrap_or_default()
    }

    fn attributes_of(&self, id: &str) -> String {
        let Entry { unit, state, is_broken } = &self.by_id[id];
        let state = match state {
            State::Fuzzy => "fuzzy",
            _ if *is_broken => "broken",
            State::Missing => "missing",
            State::Translated => "translated",
        };
        let line = self.language.line_of(unit).map(|line| attribute("data-entry", &line.file_and_line()));
        attribute(ID_ATTRIBUTE, id) + &attribute("data-state", state) + &line.unwrap_or_default()
    }

    /// More blocks for both sides, with the texts that have none among `shown`: titles, labels, and what the lesson
    /// says only at other numbers.
    pub fn other_blocks(&self, shown: &[String], left: &Locale, words: &Words) -> [Vec<String>; 2] {
        let opening = format!(" {ID_ATTRIBUTE}=\"");
        let on_page = shown.iter().flat_map(|block| block.split(&opening).skip(1));
        let on_page: HashSet<&str> = on_page.filter_map(|rest| rest.split('"').next()).collect();
        let (partials, written_in) = (&self.course.sources.partials, &self.lesson.locale);
        let results = self.built.results.as_deref();
        let today = LazyCell::new(|| results.map(|results| Today::new(self.lesson, partials, results, self.language)));

        let block = |unit: &Unit<'_>, language: Option<&Language>, attributes: String| {
            let wording = language.and_then(|language| language.wording(unit, written_in));
            let (text, locale) = wording.unwrap_or((unit.source, written_in));
            let text = match text.contains("{{") {
                true => Chips::new(unit, today.as_ref(), self.language).filled_in(text),
                false => text.to_owned(),
            };
            let language = frames::language(locale);
            let data = json!({ "text": text, "language": language, "key": unit.key, "attributes": attributes });
            FRAMES.render("other-text", data)
        };
        let mut sides = [Vec::new(), Vec::new()];
        for (id, Entry { unit, .. }) in self.by_id.iter().filter(|(id, _)| !on_page.contains(id.as_str())) {
            sides[0].push(block(unit, self.course.languages.readable.get(left.tag()), String::new()));
            sides[1].push(block(unit, Some(self.language), self.attributes_of(id)));
        }
        if !sides[0].is_empty() {
            let heading = json!({ "text": words.get("other_texts"), "language": words.get("language") });
            sides[0].insert(0, FRAMES.render("other-texts", heading));
            sides[1].insert(0, String::new());
        }
        sides
    }

    /// For `bar.hbs`. `page_of` gives a lesson's address.
    pub fn progress(&self, outline: &Outline<'_>, words: &Words, page_of: impl Fn(&str) -> String) -> Value {
        let Progress { translated, fuzzy, missing, .. } = self.progress;
        let broken = self.by_id.values().filter(|entry| entry.is_broken).count();
        let counts = [("missing", missing), ("fuzzy", fuzzy), ("broken", broken)].into_iter();
        let counts = counts.filter(|(_, count)| *count > 0);
        let gaps: Vec<Value> = counts
            .map(|(state, count)| json!({ "state": state, "text": words.counted(&format!("count_{state}"), count) }))
            .collect();
        let total = (translated + fuzzy + missing).to_string();
        let next_lesson = self.next_with_gap(outline).map(|name| page_of(name) + "#deney-gap");
        json!({
            "translated": words.get("count_translated").replace('#', &translated.to_string()).replace('$', &total),
            "has_gap": !gaps.is_empty() || next_lesson.is_some(),
            "gaps": gaps,
            "next_lesson": next_lesson,
            "is_behind": self.by_id.values().any(|entry| self.language.line_of(&entry.unit).is_none()),
        })
    }

    /// The nearest lesson after this one, and then from the first on, that has a text left to translate or to mend.
    fn next_with_gap<'b>(&self, outline: &Outline<'b>) -> Option<&'b str> {
        let (place, tag) = (outline.place_of(&self.lesson.name)?, self.language.locale.tag());
        let has_gap = |name: &&str| {
            let built = &self.course.built[*name];
            let Some(lesson) = built.lesson.as_deref().filter(|lesson| translates(self.language, lesson)) else {
                return false;
            };
            let is_unfinished = |unit: &Unit<'_>| self.language.state(unit, &lesson.locale) != State::Translated;
            built.failed_languages.contains(tag) || units(self.course, lesson, self.language).iter().any(is_unfinished)
        };
        outline.lessons[place + 1..].iter().chain(&outline.lessons[..place]).map(|entry| entry.name).find(has_gap)
    }
}

fn is_within(inner: &Span, outer: &Span) -> bool {
    inner.source().name() == outer.source().name() && outer.range().contains(&inner.range().start)
}
