//! Held sentences: one that no claim guards was true of the numbers that it was written for. The lock remembers those,
//! and the sentence is held when they no longer tell the same story.

mod amounts;
mod comparisons;
mod cues;
mod derived;
mod doubt;
mod focus;
mod grids;
mod labels;
mod lines;
mod lock;
mod marks;
mod movement;
mod nearby;
mod own_numbers;
mod reading;
mod reasons;
mod recorded;
mod relevance;
mod settings;
mod subject;
mod switches;
mod tables;
mod then;
mod ties;
mod twins;

use std::cell::LazyCell;
use std::ops::Range;

pub use amounts::{Amount, Form as AmountForm, Hedge, amounts_of};
pub use derived::{Explained, Explanation};
pub use lock::Lock;
pub use marks::places_in_translation;
pub use nearby::Pairing;
pub use reading::block_at;
pub use reasons::{Reason, Shift, in_language};

use self::lock::{SentenceRecord, short_hash};
use self::reading::Statement;
use self::reasons::Cause;
use self::subject::Subject;
use self::switches::Switches;
use self::then::Tables;
use super::markdown::{Passage, Role, passages_of};
use super::prose::Prose;
use super::sentences::Shape;
use crate::diagnostic::{Diagnostic, Problem, Severity, Span};
use crate::lesson::{Document, Lesson, Partials};
use crate::maps::{HashMap, HashSet, IndexMap};
use crate::results::Results;

/// A sentence, or the lesson as a whole, that was written for other numbers.
#[derive(Debug, Clone)]
pub struct Held {
    /// Of its record in the lock.
    pub id: String,
    /// Its bytes in the document's body. None for the lesson as a whole, and for its title or description.
    pub range: Option<Range<usize>>,
    pub span: Span,
    /// As it would read now, and as it read then.
    pub text: String,
    pub before: String,
    /// Never empty.
    pub reasons: Vec<Reason>,
}

/// A sentence that states something of the numbers, outside any claim.
#[derive(Debug, Clone)]
pub struct Unguarded {
    pub span: Span,
    pub text: String,
    /// The word or the typed number that makes it a statement, if it isn't just two numbers side by side.
    pub cue: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Verdict {
    pub held: Vec<Held>,
    pub unguarded: Vec<Unguarded>,
    /// As it should be from now on: with the new sentences, and without those that are gone.
    pub lock: Lock,
}

/// A lesson as it came out in the language that it is written in.
pub struct Examined<'a> {
    pub lesson: &'a Lesson,
    pub partials: &'a Partials,
    pub document: &'a Document,
    /// Its title and its description.
    pub texts: &'a [Document],
    pub results: &'a Results,
}

/// What the lesson is held against.
#[derive(Clone, Copy)]
pub enum Memory<'a> {
    Own(&'a Lock),
    /// Nothing is held, and whatever would be is recorded with today's numbers.
    Accepting(&'a Lock),
    /// Nothing is recorded, so the verdict has only what is held.
    ReadOnly(&'a Lock),
    /// It has no lock. One of these, whose lessons are gone, may be its own under an earlier name.
    Orphans(&'a [Lock]),
}

pub fn examine(examined: &Examined<'_>, memory: Memory<'_>) -> Verdict {
    with_subject(examined, |subject| verdict_on(examined, subject, memory))
}

/// How each number that is typed in a lesson may have been worked out from others.
pub fn explain_typed(examined: &Examined<'_>) -> Vec<Explained> {
    with_subject(examined, derived::explain_all)
}

fn with_subject<T>(examined: &Examined<'_>, work: impl FnOnce(&Subject<'_>) -> T) -> T {
    let (results, locale) = (examined.results, &examined.lesson.locale);
    let (mut document, mut passages) = (examined.document.clone(), passages_of(examined.document.tree(), 0));
    for text in examined.texts {
        passages.extend(passages_of(text.tree(), document.append(text)));
    }
    let is_written = |passage: &&Passage| !matches!(passage.role, Role::Output | Role::SourceCode);
    let generated: Vec<Range<usize>> = document.tables.iter().map(|table| table.range.clone()).collect();
    let prose = Prose::of_passages(passages.iter().filter(is_written), locale, &generated);
    let printouts = super::printouts(results, &prose);
    work(&Subject::new((&document, &passages), &prose, (results, &printouts), examined.lesson))
}

fn verdict_on(examined: &Examined<'_>, subject: &Subject<'_>, memory: Memory<'_>) -> Verdict {
    let no_lock = Lock::default();
    let lock = match memory {
        Memory::Own(lock) | Memory::Accepting(lock) | Memory::ReadOnly(lock) => lock,
        Memory::Orphans(orphans) => inherited(orphans, subject).unwrap_or(&no_lock),
    };
    let mut verdict = Verdict::default();
    examine_settings(examined, subject, lock, matches!(memory, Memory::Accepting(_)), &mut verdict);
    examine_sentences(subject, lock, memory, &mut verdict);
    for held in &mut verdict.held {
        held.range.take_if(|range| range.end > examined.document.body.len());
    }
    verdict
}

/// The lock that has most of its sentences in this lesson.
fn inherited<'a>(orphans: &'a [Lock], subject: &Subject<'_>) -> Option<&'a Lock> {
    let ids: HashSet<&str> = subject.statements.iter().map(|statement| statement.id.as_str()).collect();
    let shared = |lock: &Lock| lock.sentences.iter().filter(|record| ids.contains(record.id.as_str())).count();
    orphans.iter().filter(|lock| 2 * shared(lock) > lock.sentences.len()).max_by_key(|lock| shared(lock))
}

fn examine_settings(examined: &Examined<'_>, subject: &Subject<'_>, lock: &Lock, accepts: bool, verdict: &mut Verdict) {
    let Examined { lesson, partials, document, results, .. } = *examined;
    let read = LazyCell::new(|| switches::names_read(lesson, partials, document, results));
    let recorded: HashMap<&str, _> =
        lock.settings.iter().rev().map(|record| (record.section.as_str(), record)).collect();
    let switches = Switches { experiment: &results.experiment, then: &lock.settings, now: &subject.settings.sections };
    for now in switches.now {
        let then = recorded.get(now.section.as_str()).copied().filter(|_| !accepts).unwrap_or(now);
        let shifts = switches.unread_changes(then, now, &|name| read.contains(name));
        let Some(first) = shifts.first() else {
            verdict.lock.settings.push(now.clone());
            continue;
        };
        let spelled = |word: fn(&Shift) -> &String| {
            shifts.iter().map(|shift| format!("{} = {}", shift.label, word(shift))).collect::<Vec<_>>().join(", ")
        };
        let place = switches::place_of(&results.experiment, &now.section, &first.label);
        verdict.lock.settings.push(then.clone());
        verdict.held.push(Held {
            id: short_hash(&now.section),
            range: None,
            span: place.unwrap_or_else(|| lesson.source.span(0..3)),
            text: spelled(|shift| &shift.now),
            before: spelled(|shift| &shift.then),
            reasons: vec![Reason::new(Cause::Switch, "", shifts)],
        });
    }
}

fn examine_sentences(subject: &Subject<'_>, lock: &Lock, memory: Memory<'_>, verdict: &mut Verdict) {
    let mut tables: Tables = lock.tables.iter().map(|table| (table.id.clone(), table.clone())).collect();
    let is_read_only = matches!(memory, Memory::ReadOnly(_));
    let (mut recorded, mut cases) = (Vec::new(), Vec::new());
    for (statement, known) in subject.statements.iter().zip(recorded::records_of(&subject.statements, lock)) {
        let case = known.as_ref().map(|record| doubt::case(subject, statement, record, &tables)).unwrap_or_default();
        let own = if known.is_some() || is_read_only { known } else { record(subject, statement, &mut tables) };
        if let Some(record) = own {
            recorded.push((statement, record));
            cases.push(case);
        }
    }
    doubt::limit(subject, &mut cases, then::settled(subject, recorded.iter().map(|(_, record)| record), &tables));

    // Once nothing is held, each sentence that was in doubt counts as written for today's numbers.
    let is_settled = match memory {
        Memory::Accepting(_) => true,
        Memory::ReadOnly(_) => false,
        Memory::Own(_) | Memory::Orphans(_) => cases.iter().all(|case| case.reasons.is_empty()),
    };
    let mut records = Vec::new();
    for ((statement, mut own), case) in recorded.into_iter().zip(cases) {
        if is_settled && case.was_in_doubt {
            let Some(anew) = record(subject, statement, &mut tables) else { continue };
            own = anew;
        } else if !case.reasons.is_empty() {
            verdict.held.push(Held {
                id: own.id.clone(),
                range: Some(statement.range.clone()),
                span: statement.span.clone(),
                text: statement.text.clone(),
                before: own.text.clone(),
                reasons: case.reasons,
            });
        }
        verdict.unguarded.extend(unguarded(subject, statement, &own));
        records.push(own);
    }
    let used: HashSet<&String> = records.iter().flat_map(|record| &record.tables).collect();
    verdict.lock.tables = tables.into_values().filter(|table| used.contains(&table.id)).collect();
    verdict.lock.tables.sort_by(|a, b| (&a.name, &a.id).cmp(&(&b.name, &b.id)));
    verdict.lock.sentences = in_recorded_order(records, lock);
}

/// Moving a sentence leaves the lock as it is. A new record goes after that of the sentence before it.
fn in_recorded_order(records: Vec<SentenceRecord>, lock: &Lock) -> Vec<SentenceRecord> {
    let places: HashMap<&str, usize> =
        lock.sentences.iter().zip(1..).map(|(record, place)| (record.id.as_str(), place)).collect();
    let (mut placed, mut last) = (Vec::new(), 0);
    for record in records {
        last = places.get(record.id.as_str()).copied().unwrap_or(last);
        placed.push((last, record));
    }
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, record)| record).collect()
}

/// Nothing, if no change of the numbers could make it false. Its tables are added to `tables`.
fn record(subject: &Subject<'_>, statement: &Statement<'_>, tables: &mut Tables) -> Option<SentenceRecord> {
    let claims = subject.claims_beside(statement);
    let mut record =
        SentenceRecord { id: statement.id.clone(), text: statement.text.clone(), claims, ..SentenceRecord::default() };
    for own in &statement.placeholders {
        record.numbers.insert(own.tag.clone(), own.number);
        record.units.extend(own_numbers::hidden_unit(own).map(|unit| (own.tag.clone(), unit.to_owned())));
    }
    let nearby = if statement.depends_on_others(claims) { nearby::nearby(subject, statement) } else { Vec::new() };
    ties::record(subject, statement, &nearby, &mut record);
    twins::record(subject, statement, &mut record);
    if statement.depends_on_others(claims) {
        then::record(subject, statement, &nearby, &mut record, tables);
    }
    // A typed number that nothing explains is recorded too, so that it isn't tied to some later number by chance.
    let has_typed = !record.typed.is_empty() || (statement.shape != Shape::OutputLine && !statement.amounts.is_empty());
    let has_measured = !(record.numbers.is_empty() && record.paragraph.is_empty() && record.tables.is_empty());
    (has_typed || has_measured).then_some(record)
}

fn unguarded(subject: &Subject<'_>, statement: &Statement<'_>, record: &SentenceRecord) -> Option<Unguarded> {
    let has_numbers = !(record.numbers.is_empty() && record.paragraph.is_empty() && record.tables.is_empty());
    let is_likely = |chances: &IndexMap<String, f64>| chances.values().sum::<f64>() >= ties::LIKELY;
    let typed = record.typed.iter().find(|(_, chances)| is_likely(chances));
    let cue = typed.map(|(text, _)| text.as_str()).or(statement.comparisons.any().filter(|_| has_numbers));
    (cue.is_some() || own_numbers::has_comparable(subject, statement, record)).then(|| Unguarded {
        span: statement.span.clone(),
        text: statement.text.clone(),
        cue: cue.map(str::to_owned),
    })
}

impl Held {
    pub fn is_whole_lesson(&self) -> bool {
        self.reasons[0].cause == Cause::Switch
    }

    pub fn failure(&self, lesson: &str) -> Diagnostic {
        let problem = match self.is_whole_lesson() {
            true => Problem::new(format!("the lesson `{lesson}` is held: it was written for `{}`", self.before)).hint(format!(
                "reread it, and then run `deney review --accept {lesson}`; or print the setting in it, or guard its text with a claim on it"
            )),
            false => Problem::new("this sentence is held: it was written for other numbers").hint(format!(
                "reword it, bind its number or put it in a claim; if it is still true, run `deney review --accept {lesson}`"
            )),
        };
        let mut diagnostic = problem.at(&self.span).with_severity(Severity::Failure);
        if self.before != self.text && !self.is_whole_lesson() {
            diagnostic = diagnostic.note(format!("then: {}", self.before)).note(format!("now:  {}", self.text));
        }
        self.reasons.iter().fold(diagnostic, |diagnostic, reason| diagnostic.note(reason.describe(None)))
    }
}
