//! Helpers with a body, and partials.

use super::helpers::{check, misused};
use super::operand::{Frame, Operand};
use super::{Position, Renderer};
use crate::diagnostic::{Problem, Severity};
use crate::expr::Value;
use crate::lesson::{Phrase, markdown};
use crate::template::{Block, Call, Node, Place};

const MAX_PARTIAL_DEPTH: usize = 32;

impl Renderer<'_> {
    pub(super) fn block(&mut self, block: &Block, position: Position<'_>) -> Result<(), Problem> {
        let call = &block.call;
        check(call)?;
        match call.name() {
            "claim" => self.claim(block, position)?,
            "if" | "unless" => {
                let is_true = match self.argument(&call.arguments[0]) {
                    Err(problem) if problem.is_absence => false,
                    other => other?.value.is_truthy(),
                };
                self.branches(block, is_true == (call.name() == "if"), position);
            }
            "with" => {
                let this = self.argument(&call.arguments[0])?;
                let names = call.aliases.iter().map(|alias| (alias.clone(), this.clone())).collect();
                self.within(Frame { this: Some(this), names }, &block.body, position);
                self.otherwise(block, false, position);
            }
            "each" => self.each(block, position)?,
            _ => return Err(misused(call)),
        }
        Ok(())
    }

    fn branches(&mut self, block: &Block, takes_body: bool, position: Position<'_>) {
        self.nodes(&block.body, Position { is_taken: position.is_taken && takes_body, ..position });
        self.otherwise(block, !takes_body, position);
    }

    fn otherwise(&mut self, block: &Block, is_taken: bool, position: Position<'_>) {
        self.nodes(
            block.otherwise.as_deref().unwrap_or_default(),
            Position { is_taken: position.is_taken && is_taken, ..position },
        );
    }

    fn within(&mut self, frame: Frame, nodes: &[Node], position: Position<'_>) {
        self.frames.push(frame);
        self.nodes(nodes, position);
        self.frames.pop();
    }

    fn claim(&mut self, block: &Block, position: Position<'_>) -> Result<(), Problem> {
        let name = self.quoted(&block.call.arguments[0])?;
        let claims = &self.words.results.claims;
        let claim = claims.get(&name).ok_or_else(|| Problem::unknown("claim", &name, claims.keys()).field(&name))?;
        self.rendered.claims_used.insert(name.clone());
        if claim.holds || block.otherwise.is_some() || !position.is_taken {
            self.branches(block, claim.holds, position);
            return Ok(());
        }
        // A translation has the source's claims, so its sentences would only say the same again.
        if self.words.edition.translating(&self.lesson.locale).is_none() {
            let failure = claim.failure(&name, Some(&block.span));
            self.rendered.diagnostics.push(if self.is_draft {
                failure.with_severity(Severity::Warning)
            } else {
                failure
            });
        }
        let mark = format!("{}: {name}", self.words.edition.phrase(Phrase::FalseClaim));
        let escaped = markdown::escape_link_text(&mark);
        let (before, after) = match position.place {
            Place::FrontMatter => (format!("⚠ [{mark}] "), ""),
            _ if block.stands_alone => (format!("\n⚠ **\\[{escaped}\\]**\n\n"), ""),
            _ => (format!("⚠ **\\[{escaped}\\]** <del>"), "</del>"),
        };
        self.page.verbatim(&before);
        self.nodes(&block.body, position);
        self.page.verbatim(after);
        Ok(())
    }

    fn each(&mut self, block: &Block, position: Position<'_>) -> Result<(), Problem> {
        let list = self.argument(&block.call.arguments[0])?;
        let count = match &list.value {
            Value::List(items) => items.len(),
            Value::Grid(grid) => grid.rows().len(),
            other => return Err(other.is_not("a list or a grid").hint("`with` opens a single row").field("each")),
        };
        for index in 0..count {
            if !self.step() {
                break;
            }
            let number = Value::int(index as i64);
            let item = Operand { value: list.value.item(&number)?, origin: list.origin.clone() };
            let aliases = block.call.aliases.iter().cloned().zip([item.clone(), number.clone().into()]);
            let counters =
                [("@index", number), ("@first", Value::Bool(index == 0)), ("@last", Value::Bool(index + 1 == count))];
            let names = aliases.chain(counters.map(|(name, value)| (name.to_owned(), value.into()))).collect();
            self.within(Frame { this: Some(item), names }, &block.body, position);
        }
        self.otherwise(block, count == 0, position);
        Ok(())
    }

    pub(super) fn partial(&mut self, call: &Call, position: Position<'_>) -> Result<(), Problem> {
        let partials = &self.partials.0;
        let (name, nodes) = partials.get_key_value(call.name()).ok_or_else(|| {
            let problem = Problem::unknown("partial", call.name(), partials.keys()).field(call.name());
            if partials.is_empty() {
                problem.hint(format!("write it as templates/partials/{}.hbs", call.name()))
            } else {
                problem
            }
        })?;
        let nodes = nodes
            .as_ref()
            .ok_or_else(|| Problem::new(format!("the partial `{name}` has errors")).hint("mend those first"))?;
        if let Some(start) = self.including.iter().position(|open| open == name) {
            let problem = Problem::new(format!(
                "these partials include each other in a cycle: {} → {name}",
                self.including[start..].join(" → ")
            ));
            return Err(problem.hint("remove one of the inclusions"));
        }
        if self.including.len() == MAX_PARTIAL_DEPTH {
            return Err(Problem::new(format!("partials are nested past the limit of {MAX_PARTIAL_DEPTH}"))
                .hint("include them side by side"));
        }
        if call.arguments.len() > 1 {
            return Err(Problem::new("a partial takes at most one unnamed argument")
                .hint(format!("name them, as in {{{{> {name} row=best}}}}")));
        }
        let names = call
            .options
            .iter()
            .map(|(name, value)| Ok((name.clone(), self.argument(value)?)))
            .collect::<Result<_, Problem>>()?;
        let frame = Frame { this: call.arguments.first().map(|this| self.argument(this)).transpose()?, names };
        let position = Position { context: name, ..position };
        self.including.push(name);
        if self.page.is_indented() && position.is_taken {
            let text = self.apart(|renderer| renderer.within(frame, nodes, position));
            self.page.lines(text.trim_end_matches('\n'));
        } else {
            self.within(frame, nodes, position);
        }
        self.including.pop();
        Ok(())
    }
}
