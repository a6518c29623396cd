//! The site's pages, with the author's tools on them.

use serde::Serialize;
use serde_json::{Value, json};

use super::compare;
use super::frames::FRAMES;
use super::messages::{self, Here};
use super::snapshot::Snapshot;
use super::words::Words;
use crate::locale::Locale;
use crate::publish::site::html::data_element;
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

/// What `tools.hbs` shows above a page.
#[derive(Default, Serialize)]
struct Tools {
    changed_numbers: Option<String>,
    /// Of the translation, beside its source.
    progress: Option<Value>,
    panel: Option<Value>,
}

/// A page with nothing but a sentence and the build's messages. It reloads like any other, since the lesson that was
/// asked for may be about to appear.
pub fn notice(snapshot: &Snapshot, title: &str, lesson: Option<&str>) -> String {
    let links = Links {
        root: "/".to_owned(),
        folder: String::new(),
        contents: INDEX,
        attachments: vec![],
        pair: None,
        on_this_page: Default::default(),
    };
    let panel =
        messages::panel(snapshot, lesson.map(|name| Here { name, document: None, warnings: &[] }), &links, None);
    let onward = FRAMES.render("notice", json!({ "has_lessons": !snapshot.shown.is_empty() }));
    bare_page(title, &onward, &links, &extras(snapshot, None, None, &Tools { panel, ..Tools::default() }))
}

fn extras(snapshot: &Snapshot, lesson: Option<&str>, locale: Option<&Locale>, tools: &Tools) -> Extras {
    let words = Words::new(locale);
    let for_scripts = json!({
        "version": snapshot.version,
        "secret": snapshot.secret,
        "lesson": lesson,
        "declared": snapshot.declared_settings(lesson.unwrap_or_default()),
        "words": words,
    });
    let mut for_frames = json!(tools);
    for_frames["words"] = json!(words);
    Extras {
        head: FRAMES.render("head", json!({ "data": data_element("preview", &for_scripts) })),
        in_header: String::new(),
        above: FRAMES.render("tools", for_frames),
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
        let mut page = self.site.front_page(&outline, &links);
        let panel = messages::panel(self.snapshot, None, &links, Some(outline.locale));
        page.extras = extras(self.snapshot, None, Some(outline.locale), &Tools { panel, ..Tools::default() });
        Some(page.html())
    }

    pub fn print(&self, tag: &str) -> Option<String> {
        let outline = self.site.outline(tag)?;
        let links = Links { root: "/".to_owned(), ..self.site.print_links(&outline) };
        let mut page = self.site.print_page(&outline, &links);
        page.extras = extras(self.snapshot, None, Some(outline.locale), &Tools::default());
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
            block_attributes: if source.is_some() { &compare::catalog_line } else { &|_| String::new() },
            ..Text::new(&shown.built, &outline, &links)?
        };
        let mut written = text.write(&mut origins);
        let mut tools = Tools::default();
        if written.changed_numbers > 0 {
            tools.changed_numbers =
                Some(Words::new(Some(outline.locale)).counted("changed_numbers", written.changed_numbers));
        }
        if let Some(source) = source {
            let (locale, blocks) = self.source_side(source, name, &links, &mut origins)?;
            written.markup.blocks =
                compare::side_by_side([(locale, &blocks), (outline.locale, &written.markup.blocks)]);
            tools.progress = Some(compare::progress(&self.site, &outline, place, &links));
        }

        let here = Here { name, document: Some(text.document), warnings: &written.warnings };
        tools.panel = messages::panel(self.snapshot, Some(here), &links, Some(outline.locale));
        let mut page = self.site.lesson_page(&outline, &links, place, written, &origins);
        if source.is_none() {
            page.below += &explore::panel(&self.site, &shown.built, &outline, &links);
        }
        page.extras = extras(self.snapshot, Some(name), Some(outline.locale), &tools);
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
        let (target, pair) = match translation {
            _ if is_side_by_side => (tag, None),
            Some(translation) => (translation, self.pair(View::BesideSource, Some(written_in), translation)),
            None => return String::new(),
        };
        let href = self.links(tag, name, pair).page(target, Some(name));
        FRAMES.render("view-switch", json!({ "href": href, "is_side_by_side": is_side_by_side }))
    }
}
