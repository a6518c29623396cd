//! The site's pages, with the author's tools on them.

use super::compare;
use super::messages::{self, Here, counted};
use super::snapshot::Snapshot;
use crate::locale::Locale;
use crate::publish::site::html::attribute;
use crate::publish::site::links::{Links, Pair};
use crate::publish::site::origins::Origins;
use crate::publish::site::outline::Outline;
use crate::publish::site::page::{Extras, bare_page};
use crate::publish::site::text::Text;
use crate::publish::site::{INDEX, Site, explore};

/// Whether an address asks for two languages.
#[derive(Clone, Copy, PartialEq)]
pub enum View<'a> {
    OneLanguage,
    BesideSource,
    Beside(&'a str),
}

pub struct Pages<'a> {
    pub snapshot: &'a Snapshot,
    pub site: Site<'a>,
}

/// A page with nothing but a sentence and the build's messages. It reloads like any other, since the lesson that was
/// asked for may be about to appear.
pub fn notice(snapshot: &Snapshot, title: &str, lesson: Option<&str>) -> String {
    let links = Links { root: "/".to_owned(), folder: String::new(), contents: INDEX, attachments: vec![], pair: None };
    let panel = messages::panel(snapshot, lesson.map(|name| Here { name, document: None, warnings: &[] }), &links);
    let onward = if snapshot.shown.is_empty() { "" } else { "<p><a href=\"/\">Go to the contents</a></p>" };
    bare_page(title, onward, &links, &extras(snapshot, "", &panel))
}

fn extras(snapshot: &Snapshot, tools: &str, panel: &str) -> Extras {
    Extras {
        head: format!(
            "\n<link rel=\"stylesheet\" href=\"/_deney/style.css\">\n\
             <script src=\"/_deney/reload.js\" data-version=\"{}\" defer></script>",
            snapshot.version
        ),
        in_header: String::new(),
        above: format!(
            "<aside class=\"author\" lang=\"en\" dir=\"ltr\" aria-label=\"Preview\">\
             <div><span class=\"pill\" role=\"status\" data-part=\"building\"></span>{tools}</div>{panel}</aside>"
        ),
    }
}

impl<'a> Pages<'a> {
    /// They start from the server's root, since one page has several addresses.
    pub fn links(&self, tag: &str, name: &str, pair: Option<Pair<'a>>) -> Links<'a> {
        Links { root: "/".to_owned(), pair, ..self.site.links(&format!("{tag}/{name}.html")) }
    }

    /// `written_in` is the language that is meant where the address names none.
    fn pair(&self, view: View<'_>, written_in: Option<&str>, tag: &str) -> Option<Pair<'a>> {
        let source = match view {
            View::OneLanguage => None,
            View::BesideSource => written_in,
            View::Beside(source) => Some(source),
        };
        let known = |tag: &str| self.site.languages.get_key_value(tag).map(|(tag, _)| *tag);
        Some(Pair { source: known(source?)?, translation: known(tag)? }).filter(|pair| pair.source != pair.translation)
    }

    pub fn contents(&self, tag: &str, view: View<'_>) -> Option<String> {
        let outline = self.site.outline(tag)?;
        let links = self.links(tag, self.site.contents_name(), self.pair(view, self.site.main_language(), tag));
        let mut page = self.site.plain_page(&outline, &links, outline.contents(&links));
        page.extras = extras(self.snapshot, "", &messages::panel(self.snapshot, None, &links));
        Some(page.html())
    }

    pub fn lesson(&self, tag: &str, name: &str, view: View<'_>) -> Option<String> {
        let shown = self.snapshot.shown.get(name)?;
        let written_in = shown.built.lesson.as_ref()?.locale.tag();
        let outline = self.site.outline(tag)?;
        let place = outline.place_of(name)?;
        let links = self.links(tag, name, self.pair(view, Some(written_in), tag));
        let source = links.pair.map(|pair| pair.source).filter(|source| shown.built.documents.contains_key(*source));

        let mut origins = Origins::default();
        let text = Text {
            before: shown.before.as_ref().and_then(|before| before.documents.get(tag)),
            names_catalog_lines: source.is_some(),
            ..Text::new(&shown.built, &outline, &links)?
        };
        let mut written = text.write(&mut origins);
        let mut tools = String::new();
        if written.changed_numbers > 0 {
            let count = counted(written.changed_numbers, "number changed", "numbers changed");
            tools += &format!("<button class=\"pill changed\" data-part=\"next-change\">{count}</button>");
        }
        if let Some(source) = source {
            let (locale, blocks) = self.source_side(source, name, &links, &mut origins)?;
            written.markup.blocks =
                compare::side_by_side([(locale, &blocks), (outline.locale, &written.markup.blocks)]);
            tools += &compare::progress(&self.site, &outline, place, &links);
        }

        let here = Here { name, document: Some(text.document), warnings: &written.warnings };
        let panel = messages::panel(self.snapshot, Some(here), &links);
        let mut page = self.site.lesson_page(&outline, &links, place, written, &origins);
        if source.is_none() {
            page.below += &explore::panel(&self.site, &shown.built, &outline, &links);
        }
        page.extras = extras(self.snapshot, &tools, &panel);
        page.extras.in_header = self.view_switch(&outline, name, written_in, source.is_some());
        Some(page.html())
    }

    fn source_side(
        &self,
        tag: &str,
        name: &str,
        links: &Links<'a>,
        origins: &mut Origins,
    ) -> Option<(&Locale, Vec<String>)> {
        let outline = self.site.outline(tag)?;
        let links = self.links(tag, name, links.pair);
        let text = Text { id_prefix: "source-", ..Text::new(&self.snapshot.shown.get(name)?.built, &outline, &links)? };
        Some((outline.locale, text.write(origins).markup.blocks))
    }

    /// The link between one language and two.
    fn view_switch(&self, outline: &Outline<'_>, name: &str, written_in: &str, is_side_by_side: bool) -> String {
        let tag = outline.locale.tag();
        let languages = self.snapshot.shown[name].built.documents.keys().map(String::as_str);
        let translation = [tag].into_iter().chain(languages).find(|other| *other != written_in);
        let (target, pair, text) = match translation {
            _ if is_side_by_side => (tag, None, "One language"),
            Some(translation) => {
                (translation, self.pair(View::BesideSource, Some(written_in), translation), "Side by side")
            }
            None => return String::new(),
        };
        let href = attribute("href", &self.links(tag, name, pair).page(target, Some(name)));
        format!("<a class=\"tool view\" lang=\"en\" data-keeps-place{href}>{text}</a>")
    }
}
