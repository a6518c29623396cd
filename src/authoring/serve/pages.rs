//! The site's pages, with the author's tools on them.

use serde::Serialize;
use serde_json::{Value, json};

use super::compare::{self, Entries};
use super::frames::FRAMES;
use super::languages::Menus;
use super::messages::{self, Here};
use super::snapshot::Snapshot;
use super::words::Words;
use crate::lesson::document::ProseBlock;
use crate::locale::Locale;
use crate::publish::frames;
use crate::publish::site::html::data_element;
use crate::publish::site::links::{Links, Pair};
use crate::publish::site::origins::Origins;
use crate::publish::site::page::{Extras, bare_page};
use crate::publish::site::text::Text;
use crate::publish::site::{INDEX, Site, explore};

/// Whether an address asks for two languages.
#[derive(Clone, Copy, PartialEq)]
pub enum View<'a> {
    OneLanguage,
    /// Beside the language that its translator works from.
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

    /// `has` says whether the page exists in a language, and `written_in` is the last resort.
    fn pair(&self, view: View<'_>, tag: &str, written_in: &str, has: impl Fn(&str) -> bool) -> Option<Pair<'a>> {
        let asked = match view {
            View::OneLanguage => return None,
            View::BesideSource => None,
            View::Beside(source) => Some(source),
        };
        let languages = &self.site.course.languages;
        let via = languages.readable.get(tag).and_then(|language| language.own.choices.via.as_ref()).map(Locale::tag);
        let fallbacks = languages.fallbacks(tag).into_iter().filter(|_| tag != written_in);
        let mut sources = asked.into_iter().chain(via).chain(fallbacks).chain([written_in]);
        let source = sources.find(|source| *source != tag && has(source))?;
        let known = |tag: &str| self.site.languages.get_key_value(tag).map(|(tag, _)| *tag);
        Some(Pair { source: known(source)?, translation: known(tag)? })
    }

    pub fn contents(&self, tag: &str, view: View<'_>) -> Option<String> {
        let outline = self.site.outline(tag)?;
        let pair = self.pair(view, tag, self.site.main_language()?, |source| self.site.languages.contains_key(source));
        let links = self.links(tag, self.site.contents_name(), pair);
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
        let (built, written_in) = (&*shown.built, shown.built.lesson.as_ref()?.locale.tag());
        let outline = self.site.outline(tag)?;
        let (place, words) = (outline.place_of(name)?, Words::new(Some(outline.locale)));
        let links =
            self.links(tag, name, self.pair(view, tag, written_in, |source| built.documents.contains_key(source)));
        let source = links.pair.map(|pair| pair.source);
        let entries = source.and_then(|_| Entries::new(self.site.course, built, tag));

        let mut origins = Origins::default();
        let text = Text {
            before: shown.before.as_ref().and_then(|before| before.documents.get(tag)),
            block_attributes: &|block: &ProseBlock| {
                entries.as_ref().map(|all| all.attributes(block)).unwrap_or_default()
            },
            ..Text::new(&shown.built, &outline, &links)?
        };
        let mut written = text.write(&mut origins);
        let mut tools = Tools::default();
        if written.changed_numbers > 0 {
            tools.changed_numbers = Some(words.counted("changed_numbers", written.changed_numbers));
        }
        if let Some(source) = source {
            let (locale, mut left) = self.source_side(source, name, &links, &mut origins)?;
            let right = &mut written.markup.blocks;
            let others = entries.as_ref().map(|entries| entries.other_blocks(right, locale, &words));
            let [others_left, others_right] = others.unwrap_or_default();
            left.resize(left.len().max(right.len()), String::new());
            right.resize(left.len(), String::new());
            left.extend(others_left);
            right.extend(others_right);
            *right = compare::side_by_side([(locale, &left), (outline.locale, right)]);
        }

        let here = Here { name, document: Some(text.document), warnings: &written.warnings };
        tools.panel = messages::panel(self.snapshot, Some(here), &links, Some(outline.locale));
        let mut page = self.site.lesson_page(&outline, &links, place, written, &origins);
        if source.is_none() {
            page.below += &explore::panel(&self.site, &shown.built, &outline, &links);
        }
        page.extras = extras(self.snapshot, Some(name), Some(outline.locale), &tools);
        let menus = Menus { site: &self.site, built, written_in, words: &words };
        page.extras.in_header = FRAMES.render("view-switch", menus.view_switch(tag, source.is_some()));
        page.below += &FRAMES.render("new-language", menus.new_language());
        if let Some(pair) = links.pair {
            let page_of = |name: &str| links.page(tag, Some(name));
            let progress = entries.as_ref().map(|entries| entries.progress(&outline, &words, page_of));
            page.extras.above += &FRAMES.render("bar", menus.bar(pair, progress));
        }
        if entries.is_some() {
            let language = frames::language(outline.locale);
            page.below += &FRAMES.render("editor", json!({ "language": language, "left": source, "words": words }));
        }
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
}
