//! Walks a template's tree, and writes its text with a marker for each value.
//!
//! A branch that isn't taken is walked too, with its text thrown away, so that a misspelt name in it is found today
//! and not on the day that a measurement changes.

use std::rc::Rc;

use super::origins::Fingerprint;
use super::partials::{Inclusions, InlinePartial, Partial};
use super::scope::{Binding, Frame, Operand, Turn};
use super::usage;
use super::writer::{Position, Writer};
use crate::diagnostic::{Problem, Span};
use crate::expr::Value;
use crate::lesson::document::Wording;
use crate::markdown::ProseKind;
use crate::template::{Argument, Block, BlockKind, Call, Node, Prose};

pub struct Walker<'a> {
    pub writer: Writer<'a>,
    pub inclusions: Inclusions<'a>,
}

/// A tag that includes a partial.
struct Inclusion<'a> {
    call: &'a Call,
    /// Of a partial block.
    body: Option<Rc<InlinePartial>>,
    /// Its line is the partial's alone, and so is that line's end.
    takes_line: bool,
}

impl Walker<'_> {
    pub fn nodes(&mut self, nodes: &[Node], position: Position<'_>) {
        let defined = self.inclusions.defined.len();
        self.inclusions.define(nodes, position.context, self.writer.scope.frames.len());
        for node in nodes {
            if !self.writer.step() {
                break;
            }
            match node {
                Node::Text { text, .. } if position.is_taken => self.writer.page.write(text),
                Node::Text { .. } => {}
                Node::Inline { span, call, in_code } => {
                    let outcome = self.writer.inline(call, span, position.inside_code(*in_code));
                    self.report(outcome, span, position);
                }
                Node::Block(block) => {
                    let outcome = self.block(block, position);
                    self.report(outcome, &block.span, position);
                }
                Node::Partial { span, call, in_code, takes_line } => {
                    let inclusion = Inclusion { call, body: None, takes_line: *takes_line };
                    let outcome = self.partial(inclusion, position.inside_code(*in_code));
                    self.report(outcome, span, position);
                }
                Node::Prose(prose) => self.prose(prose, position),
                Node::Slip(slip) => {
                    let results = self.writer.words.results;
                    let is_column = |name: &str| results.grids.values().any(|grid| grid.columns().names.contains(name));
                    let exists = |name: &str| results.named.contains_key(name) || is_column(name);
                    if slip.if_name_exists.as_deref().is_none_or(exists) {
                        self.writer.diagnostics.push(slip.warning.clone());
                    }
                }
            }
        }
        self.inclusions.defined.truncate(defined);
    }

    fn report(&mut self, outcome: Result<(), Problem>, span: &Span, position: Position<'_>) {
        let Err(problem) = outcome else { return };
        // A missing cell, or a cell of another type, may be the very reason that a branch isn't taken.
        let may_be_guarded = problem.is_absence || (problem.field.is_none() && self.writer.scope.loops_over_row());
        if position.is_taken || !may_be_guarded {
            let span = span.narrow(problem.field.as_deref().unwrap_or_default());
            self.writer.diagnostics.push(problem.at(&span));
        }
    }

    fn prose(&mut self, prose: &Prose, position: Position<'_>) {
        let (source, edition) = (self.writer.words.source, self.writer.words.edition);
        let translator = edition.translating(source).filter(|_| prose.has_words && !position.in_code);
        let entry = translator.and_then(|translator| translator.entry(position.context, &prose.id, source).span);
        let translation = translator
            .and_then(|translator| translator.prose(position.context, prose, source, &mut self.writer.diagnostics));
        let (wording, locale) = match translation.as_ref().map(|translation| translation.fallback) {
            _ if translator.is_none() => (Wording::Original, edition.locale),
            Some(None) => (Wording::Translated, edition.locale),
            Some(Some(fallback)) => (Wording::Fallback, fallback),
            None => (Wording::Fallback, source),
        };
        let (nodes, hidden_units) = match &translation {
            Some(translation) => (&translation.nodes, translation.hidden_units.as_slice()),
            None => (&prose.nodes, &[][..]),
        };
        let place = if position.place == ProseKind::Paragraph { prose.place } else { position.place };
        let paragraph = Fingerprint::of(prose.id.as_bytes());
        let position = Position { place, locale, paragraph, hidden_units, ..position };
        let start = if position.is_taken { self.writer.page.start() } else { 0 };
        self.nodes(nodes, position);
        self.writer.close_prose(start, prose, wording, entry, position);
    }

    fn block(&mut self, block: &Block, position: Position<'_>) -> Result<(), Problem> {
        let call = &block.call;
        match block.kind {
            BlockKind::Definition => return Ok(()),
            BlockKind::Partial => {
                let body = self.inclusions.block_body(&block.body, position.context, self.writer.scope.frames.len());
                let inclusion = Inclusion { call, body: Some(body), takes_line: block.stands_alone };
                return self.partial(inclusion, position.inside_code(block.in_code));
            }
            BlockKind::Helper if call.is_placeholder() => return self.section(block, position),
            BlockKind::Helper => usage::check(call)?,
        }
        match call.name() {
            "claim" => self.claim(block, position)?,
            "if" | "unless" => {
                let is_true = self.present(&call.arguments[0])?.is_some_and(|operand| operand.value.is_truthy());
                self.branches(block, is_true == (call.name() == "if"), position);
            }
            "with" => {
                let this = self.subject(block, position)?;
                // In Handlebars, zero is a value like any other here.
                let is_something = |this: &Operand| this.value.is_truthy() || matches!(this.value, Value::Number(_));
                let takes_body = this.as_ref().is_some_and(is_something);
                self.with(block, this.filter(|_| takes_body), position);
            }
            "each" => {
                let list = self.subject(block, position)?;
                self.each(block, list, position)?;
            }
            _ => return Err(usage::misused(call)),
        }
        Ok(())
    }

    /// None for a cell that has no value.
    fn present(&self, argument: &Argument) -> Result<Binding, Problem> {
        match self.writer.evaluator().binding(argument) {
            Err(problem) if problem.is_absence => Ok(None),
            other => other,
        }
    }

    /// What a `with` or an `each` is about. That it has no value is an error, unless the author has an `else` for it.
    fn subject(&self, block: &Block, position: Position<'_>) -> Result<Binding, Problem> {
        let argument = &block.call.arguments[0];
        if position.is_taken && block.otherwise.is_none() {
            self.writer.evaluator().binding(argument)
        } else {
            self.present(argument)
        }
    }

    /// `{{#name}}` loops over a list, asks whether a flag is set, and opens anything else.
    fn section(&mut self, block: &Block, position: Position<'_>) -> Result<(), Problem> {
        let subject = self.present(&Argument::Call(block.call.clone()))?;
        match subject.as_ref().map(|subject| &subject.value) {
            Some(Value::List(_) | Value::Grid(_)) => self.each(block, subject, position)?,
            Some(Value::Bool(flag)) => self.branches(block, *flag, position),
            _ => self.with(block, subject, position),
        }
        Ok(())
    }

    fn branches(&mut self, block: &Block, takes_body: bool, position: Position<'_>) {
        self.nodes(&block.body, position.taken_if(takes_body));
        self.otherwise(block, position.taken_if(!takes_body));
    }

    fn otherwise(&mut self, block: &Block, position: Position<'_>) {
        self.nodes(block.otherwise.as_deref().unwrap_or_default(), position);
    }

    fn within(&mut self, frame: Frame, nodes: &[Node], position: Position<'_>) {
        self.writer.scope.frames.push(frame);
        self.nodes(nodes, position);
        self.writer.scope.frames.pop();
    }

    fn with(&mut self, block: &Block, this: Binding, position: Position<'_>) {
        let takes_body = this.is_some();
        let aliases = block.call.aliases.iter().map(|alias| (alias.clone(), this.clone())).collect();
        let is_transparent = block.call.arguments.first().is_some_and(Argument::is_this);
        let frame = Frame { this: Some(this), aliases, is_transparent, ..Frame::default() };
        self.within(frame, &block.body, position.taken_if(takes_body));
        self.otherwise(block, position.taken_if(!takes_body));
    }

    fn each(&mut self, block: &Block, list: Binding, position: Position<'_>) -> Result<(), Problem> {
        let keys = list.as_ref().map(Operand::keys).transpose()?.unwrap_or_default();
        let frame = |item: Binding, turn: Turn| {
            let aliased = [item.clone(), Some(turn.key.clone().into())];
            let aliases = block.call.aliases.iter().cloned().zip(aliased).collect();
            Frame { this: Some(item), aliases, turn: Some(turn), ..Frame::default() }
        };
        let count = keys.len();
        for (index, key) in keys.into_iter().enumerate() {
            if !self.writer.step() {
                break;
            }
            if index > 0 && position.is_taken {
                self.writer.page.write(&block.between);
            }
            let item = list.as_ref().map(|list| list.entry(&key)).transpose()?;
            self.within(frame(item, Turn { index, count, key }), &block.body, position);
        }
        if count == 0 {
            let turn = Turn { index: 0, count, key: Value::int(0) };
            self.within(frame(None, turn), &block.body, position.taken_if(false));
        }
        self.otherwise(block, position.taken_if(count == 0));
        Ok(())
    }

    fn claim(&mut self, block: &Block, position: Position<'_>) -> Result<(), Problem> {
        let guard = self.writer.open_guard(block, position)?;
        self.branches(block, guard.takes_body(), position);
        self.writer.close_guard(guard, position);
        Ok(())
    }

    fn partial(
        &mut self,
        Inclusion { call, body, takes_line }: Inclusion<'_>,
        position: Position<'_>,
    ) -> Result<(), Problem> {
        // A partial block's body stands in for a partial that isn't there.
        let found = self.inclusions.find(call.name())?.or_else(|| body.clone().map(Partial::Inline));
        let partial = found.ok_or_else(|| self.inclusions.unknown(call.name()))?;
        let frame = self.partial_frame(call, &partial, position)?;
        self.inclusions.enter(&partial)?;

        let (defined, outer_block) = (self.inclusions.defined.len(), self.inclusions.block.clone());
        match (&partial, body) {
            (Partial::Inline(own), _) if partial.is_block_body() => self.inclusions.block = own.outer_block.clone(),
            (_, Some(body)) => {
                self.inclusions.define(&body.nodes, &body.context, body.depth);
                self.inclusions.block = Some(body);
            }
            (_, None) => {}
        }
        let page = &mut self.writer.page;
        let (length, was_indented, margin) = (page.len(), !page.is_line_empty(), page.indent());
        self.within(frame, partial.nodes(), Position { context: partial.context(), ..position });
        let page = &mut self.writer.page;
        page.unindent(margin);
        let has_written = page.len() > length;
        if takes_line && position.is_taken && !page.ends_line() && (has_written || was_indented) {
            page.write("\n");
        } else if !takes_line && has_written && !partial.is_block_body() {
            page.rejoin_line();
        }

        self.inclusions.defined.truncate(defined);
        self.inclusions.block = outer_block;
        self.inclusions.leave();
        Ok(())
    }

    fn partial_frame(&self, call: &Call, partial: &Partial<'_>, position: Position<'_>) -> Result<Frame, Problem> {
        if call.arguments.len() > 1 {
            return Err(Problem::new("a partial takes at most one unnamed argument")
                .hint(format!("name them, as in {{{{> {} row=best}}}}", call.name())));
        }
        let bind = |argument: &Argument| {
            if position.is_taken { self.writer.evaluator().binding(argument) } else { self.present(argument) }
        };
        let mut frame = Frame { written: partial.written(), ..Frame::default() };
        frame.this = call.arguments.first().map(bind).transpose()?;
        for (name, value) in &call.options {
            frame.options.push((name.clone(), bind(value)?));
        }
        frame.is_transparent = self.writer.scope.keeps_this(&frame);
        Ok(frame)
    }
}
