//! Code and formulas.

use std::ops::Range;

use super::Writer;
use super::highlight::Tokens;
use super::lines::Lines;
use super::marks::starting_in;
use crate::markdown::without;
use crate::publish::site::html::{attribute, escape};
use crate::publish::site::{math, words};

impl Writer<'_> {
    pub(super) fn code_block(&mut self, info: &str, lines: &Lines) {
        // As in `rust,ignore`, `{python}` and `js title="a.js"`.
        let language = info.trim_start_matches(['{', '.']).split([' ', ',', '}', '{', ':']).next().unwrap_or("");
        self.add_plain_text(&lines.text);
        self.output.open_block("div", " class=\"code\"");
        self.output.open_block("pre", " tabindex=\"0\"");
        let class =
            if language.is_empty() { String::new() } else { attribute("class", &format!("language-{language}")) };
        self.output.open_block("code", &class);
        for (range, class) in Tokens::of(&lines.text, language).0 {
            for (text, source) in lines.parts(range) {
                match source {
                    Some(source) => self.output.text(self.tree.source(), &source, class),
                    None => self.output.push(&escape(text)),
                }
            }
        }
        self.output.close();
        self.output.close();
        if language == "mermaid" {
            self.output.push(&format!("<div class=\"under\">{}</div>", escape(self.words.get(words::DIAGRAM))));
        }
        self.output.close();
    }

    pub(super) fn code_span(&mut self, code: &str, source: &Range<usize>) {
        self.add_plain_text(code);
        let Some(at) = self.tree.source()[source.clone()].find(code) else {
            return self.as_one_piece(&format!("<code>{}</code>", escape(code)), "", source);
        };
        self.output.open_inline("code", "", source);
        for part in without(&(source.start + at..source.start + at + code.len()), &self.marks.omitted) {
            self.output.text(self.tree.source(), &part, None);
        }
        self.output.close();
    }

    pub(super) fn formula_block(&mut self, tex: &str, source: &Range<usize>) {
        self.output.open_block("p", "");
        self.formula(tex, true, source);
        self.output.finish_spans(source.end);
        self.output.close();
    }

    pub(super) fn formula(&mut self, tex: &str, is_display: bool, source: &Range<usize>) {
        self.add_plain_text(" ");
        let html = math::mathml(tex, is_display).unwrap_or_else(|reason| {
            let first_line = tex.trim().lines().next().unwrap_or_default();
            self.remark(first_line, format!("the formula `{first_line:.60}` is shown as its source: {reason}"));
            format!("<code>{}</code>", escape(tex.trim()))
        });
        // A wide formula scrolls, which the keyboard must be able to do.
        self.as_one_piece(&html, if is_display { " class=\"formula\" tabindex=\"0\"" } else { "" }, source);
    }

    /// For HTML in which the numbers can't be told apart: the whole of it opens the origins of them all.
    fn as_one_piece(&mut self, html: &str, attributes: &str, source: &Range<usize>) {
        let inside = starting_in(&self.marks.spans, source);
        let origins: Vec<String> = inside.iter().filter_map(|span| Some(span.with.origin?.to_string())).collect();
        let mut attributes = attributes.to_owned();
        if !origins.is_empty() {
            attributes += &attribute("data-origin", &origins.join(" "));
        }
        if inside.iter().any(|span| span.with.is_changed) {
            attributes += " data-was=\"\"";
        }
        self.output.enter(source);
        self.output.push(&format!("<span{attributes}>{html}</span>"));
    }
}
