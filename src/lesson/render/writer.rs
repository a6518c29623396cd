//! Writes what one tag gives, and records where it came from.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::evaluate::Evaluator;
use super::exhibits::{Exhibit, Exhibitor};
use super::origins::{Fingerprint, Ids, Origins};
use super::page::Page;
use super::print::{Piece, Printer, symbol_of};
use super::scope::Scope;
use super::usage;
use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::lesson::document::{
    Branch, Drawing, GuardedText, PrintedValue, ProseBlock, Quantity, RowSetting, ShownOutput, ValuePlace, Wording,
};
use crate::lesson::edition::HiddenUnit;
use crate::lesson::fill::{Content, Kind};
use crate::lesson::parsed::Lesson;
use crate::lesson::phrase::Phrase;
use crate::lesson::words::Words;
use crate::locale::{Format, Locale};
use crate::machine::names::FileNames;
use crate::maps::{HashMap, HashSet};
use crate::markdown::ProseKind;
use crate::markdown::escape;
use crate::template::{Block, Call, Prose};

/// Loops and partials multiply, so a small template could otherwise run for ever or fill the memory.
const MAX_STEPS: usize = 5_000_000;
const MAX_BYTES: usize = 64 << 20;

/// What a placeholder prints, and what that is.
#[derive(Debug, Default)]
pub struct ShownTag {
    pub text: String,
    /// Its percent sign or unit, even if that is not printed.
    pub symbol: Option<&'static str>,
    pub quantity: Option<Arc<Quantity>>,
    pub row: Arc<[RowSetting]>,
}

pub struct Writer<'a> {
    pub words: Words<'a>,
    pub scope: Scope<'a>,
    pub page: Page,
    pub diagnostics: Diagnostics,
    pub claims_used: HashSet<String>,
    /// None unless it is wanted.
    pub shown: Option<HashMap<(String, usize), ShownTag>>,
    lesson: &'a Lesson,
    is_draft: bool,
    origins: Origins<'a>,
    ids: Ids,
    drawings: HashMap<String, Arc<Drawing>>,
    chart_files: FileNames,
    steps: usize,
}

/// Where in a lesson some nodes stand.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    /// In a catalog.
    pub context: &'a str,
    /// Of the source text of the block of prose around them.
    pub paragraph: Fingerprint,
    /// The language of the words around: another than the document's, in an untranslated block.
    pub locale: &'a Locale,
    /// Of the translation that they are in.
    pub hidden_units: &'a [HiddenUnit],
    pub place: ProseKind,
    pub is_taken: bool,
    pub in_code: bool,
}

/// A claim whose text is being written.
pub struct OpenGuard {
    text: GuardedText,
    is_struck_out: bool,
}

impl Position<'_> {
    pub fn taken_if(self, condition: bool) -> Self {
        Self { is_taken: self.is_taken && condition, ..self }
    }

    pub fn inside_code(self, in_code: bool) -> Self {
        Self { in_code: self.in_code || in_code, ..self }
    }

    /// Whether what is written here is read as it is, and not as Markdown.
    fn is_plain(self) -> bool {
        matches!(self.place, ProseKind::FrontMatter | ProseKind::Attribute)
    }
}

impl OpenGuard {
    pub fn takes_body(&self) -> bool {
        self.text.branch == Branch::Body
    }
}

impl<'a> Writer<'a> {
    pub fn new(lesson: &'a Lesson, words: Words<'a>, is_draft: bool) -> Self {
        Self {
            words,
            scope: Scope::new(words.results),
            page: Page::default(),
            diagnostics: Diagnostics::default(),
            claims_used: HashSet::default(),
            shown: None,
            lesson,
            is_draft,
            origins: Origins::new(words),
            ids: Ids::default(),
            drawings: HashMap::default(),
            chart_files: FileNames::default(),
            steps: 0,
        }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { scope: &self.scope, words: self.words }
    }

    /// Counts some work, and says whether it may be done.
    pub fn step(&mut self) -> bool {
        self.steps += if self.page.size() > MAX_BYTES { MAX_STEPS } else { 1 };
        if self.steps > MAX_STEPS {
            let problem =
                Problem::new("this lesson expands past the limit of 5 million steps, a million values or 64 MiB")
                    .hint("look for loops within loops, or partials that each include the next one twice");
            self.diagnostics.push(problem.at(&self.lesson.opening()));
            return false;
        }
        !self.diagnostics.is_full()
    }

    fn is_translation(&self) -> bool {
        self.words.edition.translating(self.words.source).is_some()
    }

    fn warn(&mut self, problem: Problem, span: &Span) {
        self.diagnostics.push(problem.at(span).with_severity(Severity::Warning));
    }

    fn id(&mut self, name: &str, position: Position<'_>) -> String {
        self.ids.next(position.paragraph, name, self.scope.turns())
    }

    /// A placeholder, or a helper with no body.
    pub fn inline(&mut self, call: &Call, span: &Span, position: Position<'_>) -> Result<(), Problem> {
        if call.makes_block() {
            return self.exhibit(call, span, position);
        }
        let mut id = self.id(&call.printed().unwrap_or_default(), position);
        let mut printer =
            Printer { evaluator: self.evaluator(), locale: position.locale, missing_form: None, doubt: None };
        let pieces = printer.print(call)?;
        // A translation shows the same digits, so its tags would only say the same again.
        let doubt = printer.doubt.filter(|_| position.is_taken && !self.is_translation());
        for problem in doubt.into_iter().chain(printer.missing_form) {
            self.warn(problem, span);
        }
        self.note_shown(span, &pieces);
        if !position.is_taken {
            return Ok(());
        }
        if let Some(unit) = position.hidden_units.iter().find(|unit| call.printed().as_ref() == Some(&unit.name))
            && call.hides_unit()
            && let Err(problem) = unit.check(symbol_of(&pieces, self.words))
        {
            self.diagnostics.push(problem.at(span).with_severity(Severity::Failure));
        }
        let content = |text: String, kind: Kind| Content {
            text,
            kind,
            is_triple: call.is_triple,
            grammar: Some((position.locale.clone(), span.clone())),
        };
        for piece in pieces {
            let (start, is_inflected) = (self.page.end(), !matches!(piece, Piece::Value { .. }));
            match piece {
                Piece::Text(text) if position.place == ProseKind::Cell => self.page.write(&escape::cell(&text)),
                Piece::Text(text) => self.page.write(&text),
                Piece::Word(word) => {
                    self.page.slot(content(word, Kind::Markup));
                }
                Piece::Value { text, kind, operand } => {
                    let range = self.page.slot(content(text.clone(), kind));
                    self.page.document.values.push(PrintedValue {
                        range,
                        id: id.clone(),
                        place: ValuePlace::Prose,
                        text,
                        span: span.clone(),
                        quantity: operand.origin.as_ref().map(|origin| self.origins.quantity(origin)),
                        row: self.origins.row(operand.origin.as_ref(), operand.row.as_ref()),
                        format: Format { bare: operand.is_bare, ..self.words.format(operand.origin.as_ref()) },
                        read_from: operand.row,
                        value: operand.value,
                    });
                    // A `count` may show its number twice.
                    id.push('x');
                }
            }
            if is_inflected && self.page.end() > start {
                let range = start..self.page.end();
                self.page.document.inflections.push(range);
            }
        }
        Ok(())
    }

    /// A tag in a loop is known by its first turn.
    fn note_shown(&mut self, span: &Span, pieces: &[Piece]) {
        let Some(all) = &mut self.shown else { return };
        let Entry::Vacant(first) = all.entry((span.source().name().to_owned(), span.range().start)) else { return };
        let shown = first.insert(ShownTag { text: pieces.iter().map(Piece::text).collect(), ..ShownTag::default() });
        shown.symbol = symbol_of(pieces, self.words);
        for piece in pieces {
            if let Piece::Value { operand, .. } = piece {
                shown.quantity = operand.origin.as_ref().map(|origin| self.origins.quantity(origin));
                shown.row = self.origins.row(operand.origin.as_ref(), operand.row.as_ref());
            }
        }
    }

    fn exhibit(&mut self, call: &Call, span: &Span, position: Position<'_>) -> Result<(), Problem> {
        usage::check(call)?;
        let is_in_sentence = position.is_taken && call.name() != "chart" && self.page.line_opening().is_none();
        if position.place != ProseKind::Paragraph || is_in_sentence {
            let article = if call.name() == "output" { "an" } else { "a" };
            return Err(Problem::new(format!("{article} {} cannot stand inside a sentence", call.name()))
                .hint("put it on a line of its own, between blank lines"));
        }
        let exhibit = Exhibit::find(call, self.evaluator(), self.words)?;
        if !position.is_taken {
            return Ok(());
        }
        let output = match &exhibit {
            Exhibit::Code(_) if call.name() == "output" => Some(self.evaluator().quoted(&call.arguments[0])?),
            _ => None,
        };
        let start = self.page.end();
        let mut exhibitor = Exhibitor {
            lesson: self.lesson,
            page: &mut self.page,
            origins: &mut self.origins,
            ids: &mut self.ids,
            drawings: &mut self.drawings,
            chart_files: &mut self.chart_files,
            span,
            in_code: position.in_code,
        };
        for doubt in exhibitor.write(exhibit)? {
            if !self.is_translation() {
                self.warn(doubt, span);
            }
        }
        let range = start..self.page.end();
        self.page.document.outputs.extend(output.map(|name| ShownOutput { range, name, span: span.clone() }));
        Ok(())
    }

    /// Records a block of prose that was written from `start` on.
    pub fn close_prose(
        &mut self,
        start: usize,
        prose: &Prose,
        wording: Wording,
        entry: Option<Span>,
        position: Position<'_>,
    ) {
        if !position.is_taken || self.page.end() == start {
            return;
        }
        let mark = (wording == Wording::Fallback).then(|| {
            let phrase = escape::link_text(&self.words.edition.phrase(Phrase::UNTRANSLATED));
            let mark = if position.is_plain() {
                format!(" [{}]", position.locale.tag())
            } else {
                format!(" *\\[{phrase}\\]*")
            };
            self.page.append(&mark)
        });
        if !position.in_code {
            self.page.document.blocks.push(ProseBlock {
                range: start..self.page.end(),
                span: prose.span.clone(),
                wording,
                mark,
                language: position.locale.clone(),
                entry,
            });
        }
    }

    pub fn open_guard(&mut self, block: &Block, position: Position<'_>) -> Result<OpenGuard, Problem> {
        let name = self.evaluator().quoted(&block.call.arguments[0])?;
        let claims = &self.words.results.claims;
        let claim = claims.get(&name).ok_or_else(|| Problem::unknown("claim", &name, claims.keys()).field(&name))?;
        self.claims_used.insert(name.clone());
        let start = if position.is_taken && !block.stands_alone { self.page.start() } else { self.page.end() };
        let mut guard = OpenGuard {
            text: GuardedText {
                range: start..start,
                id: self.id(&format!("#claim {name}"), position),
                holds: claim.holds,
                branch: if claim.holds || block.otherwise.is_none() { Branch::Body } else { Branch::Else },
                marks: Vec::new(),
                is_block: block.stands_alone,
                formula: claim.formula.trim().to_owned(),
                evidence: self.origins.evidence(&name),
                span: block.span.clone(),
                claim: name,
            },
            is_struck_out: false,
        };
        if claim.holds || block.otherwise.is_some() || !position.is_taken {
            return Ok(guard);
        }
        // A draft's translation would only repeat its source's warning. Any other may have moved the claim out of a
        // branch that its source doesn't take.
        let failure = claim.failure(&guard.text.claim, Some(&block.span));
        if !self.is_draft {
            self.diagnostics.push(failure);
        } else if !self.is_translation() {
            self.diagnostics.push(failure.with_severity(Severity::Warning));
        }
        self.mark_as_false(&mut guard, position);
        Ok(guard)
    }

    fn mark_as_false(&mut self, guard: &mut OpenGuard, position: Position<'_>) {
        let words = format!("{}: {}", self.words.edition.phrase(Phrase::FALSE_CLAIM), guard.text.claim);
        let sign = format!("⚠ **\\[{}\\]**", escape::link_text(&words));
        guard.is_struck_out = !position.is_plain() && !guard.text.is_block;
        let (mark, gap) = match position.place {
            _ if position.is_plain() => (format!("⚠ [{words}] "), ""),
            _ if guard.text.is_block => {
                self.page.write("\n");
                (sign, "\n\n")
            }
            _ => (format!("{sign} <del>"), ""),
        };
        self.page.start();
        guard.text.marks.push(self.page.append(&mark));
        self.page.write(gap);
    }

    pub fn close_guard(&mut self, OpenGuard { mut text, is_struck_out }: OpenGuard, position: Position<'_>) {
        if !position.is_taken {
            return;
        }
        if is_struck_out {
            text.marks.push(self.page.append("</del>"));
        }
        let written = self.page.document.body[text.range.start..].trim_start_matches('\n');
        text.range = self.page.end() - written.len()..self.page.end();
        self.page.document.guards.push(text);
    }
}
