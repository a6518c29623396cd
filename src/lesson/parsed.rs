//! A lesson and the partials, parsed and ready to be rendered.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::front_matter::{self, FrontMatter};
use crate::diagnostic::{Diagnostics, Source, Span};
use crate::locale::Locale;
use crate::markdown::ProseKind;
use crate::template::{self, Container, Node, Prose};

#[derive(Debug)]
pub struct Lesson {
    /// Its path under `templates/`, with no extension.
    pub name: String,
    pub source: Arc<Source>,
    /// The language that it is written in.
    pub locale: Locale,
    pub(super) front_matter: FrontMatter,
    /// The front matter's texts, as templates.
    pub(super) texts: Vec<Vec<Node>>,
    pub body: Vec<Node>,
}

/// Shared fragments by name. One that could not be read is `None`, and was reported then.
#[derive(Debug, Default)]
pub struct Partials(pub BTreeMap<String, Option<Vec<Node>>>);

impl Lesson {
    pub fn parse(name: &str, source: &Arc<Source>) -> Result<Self, Diagnostics> {
        let mut found = Diagnostics::default();
        let front_matter = found.keep(FrontMatter::parse(source));
        let locale = front_matter.as_ref().and_then(|front_matter| {
            let (tag, span) = found.keep(front_matter.language(source))?;
            found.keep(Locale::new(tag).map_err(|problem| problem.at(&span.narrow(tag))))
        });
        let texts = front_matter.iter().flat_map(|front_matter| &front_matter.texts);
        let texts = texts.filter_map(|text| found.keep(parse_text(text))).collect();
        let start = front_matter::body_start(source.text());
        let body = found.keep(template::parse(&source.text()[start..], &|range| {
            source.span(start + range.start..start + range.end)
        }));
        match (front_matter, locale, body) {
            (Some(front_matter), Some(locale), Some(body)) if !found.fails() => {
                Ok(Self { name: name.to_owned(), source: Arc::clone(source), locale, front_matter, texts, body })
            }
            _ => Err(found),
        }
    }

    /// Whether its front matter keeps it out of the contents, the site and the exports.
    pub fn is_draft(&self) -> bool {
        self.front_matter.is_draft
    }

    /// Its first `---`, where a message about the lesson as a whole points.
    pub fn opening(&self) -> Span {
        self.source.span(0.."---".len())
    }

    /// Where a chart goes, within a language's folder.
    pub fn chart_file(&self, chart: &str) -> String {
        format!("{}.{chart}.svg", self.name)
    }
}

fn parse_text(text: &front_matter::Text) -> Result<Vec<Node>, Diagnostics> {
    let (place, id) = (ProseKind::FrontMatter, crate::markdown::lines::unwrap_lines(&text.text));
    let nodes = template::Fragment::new(&text.text).parse(place, &text.span)?;
    let has_words = text.is_translated && !id.is_empty();
    let prose = Prose {
        id,
        span: text.span.clone(),
        place,
        container: Container::plain(place),
        has_words,
        notes: Vec::new(),
        nodes,
    };
    Ok(vec![Node::Prose(Box::new(prose))])
}

impl Partials {
    pub fn parse(source: &Arc<Source>) -> Result<Vec<Node>, Diagnostics> {
        template::parse(source.text(), &|range| source.span(range))
    }
}
