//! What covers the whole course: its front page, the page that holds every lesson, and the map for search engines.

use serde_json::{Value, json};

use super::frames::FRAMES;
use super::html::encode_path;
use super::links::Links;
use super::markup::marks::Marks;
use super::origins::Origins;
use super::outline::Outline;
use super::page::Page;
use super::text::Text;
use super::{Site, markup};
use crate::maps::IndexSet;

pub const SITEMAP: &str = "sitemap.xml";

impl Site<'_> {
    pub fn front_page<'b>(&'b self, outline: &'b Outline<'b>, links: &'b Links<'b>) -> Page<'b> {
        let tag = outline.locale.tag();
        let documents = || outline.lessons.iter().map(|entry| &self.course.built[entry.name].documents[entry.language]);
        let legend = json!({
            "has_numbers": documents().any(|document| document.values_and_cells().any(|value| value.quantity.is_some())),
            "has_claims": documents().any(|document| !document.guards.is_empty()),
        });
        let more = json!({ "legend": legend, "print": links.page(tag, Some(&self.print_name())) });
        self.plain_page(outline, links, vec![self.contents(outline, links, more)])
    }

    /// A language's lessons on one page, to be printed. `links` are made by [`Self::print_links`].
    pub fn print_page<'b>(&'b self, outline: &'b Outline<'b>, links: &'b Links<'b>) -> Page<'b> {
        let mut blocks = vec![self.contents(outline, links, json!({ "legend": null, "print": null }))];
        for entry in &outline.lessons {
            let built = &self.course.built[entry.name];
            let Some(prefix) = links.prefix_on_page(outline.locale.tag(), entry.name) else { continue };
            let own = self.links(&format!("{}/{}.html", outline.locale.tag(), entry.name));
            let own = Links { root: links.root.clone(), on_this_page: links.on_this_page.clone(), ..own };
            let Some(text) = Text::new(built, outline, &own) else { continue };
            let text = Text { id_prefix: &prefix, explains: false, ..text };
            let mut written = text.write(&mut Origins::default()).markup.blocks;
            written[0].insert_str(0, &FRAMES.render("lesson-start", json!({ "id": prefix })));
            blocks.extend(written);
        }
        Page { name: Some(self.print_name()), ..self.plain_page(outline, links, blocks) }
    }

    pub fn print_links<'b>(&'b self, outline: &Outline<'b>) -> Links<'b> {
        let tag = outline.locale.tag();
        let own = outline.lessons.iter().filter(|entry| entry.language == tag);
        let pages = own.map(|entry| format!("{tag}/{}", entry.name));
        Links { on_this_page: pages.collect::<IndexSet<_>>().into(), ..self.links(&format!("{tag}/print.html")) }
    }

    /// The name of the page that holds every lesson. It gives way to a lesson's.
    pub fn print_name(&self) -> String {
        let mut name = "print".to_owned();
        while self.course.built.keys().any(|lesson| lesson.eq_ignore_ascii_case(&name)) {
            name += "-all";
        }
        name
    }

    /// The title, the introduction and the list of lessons, with what `more` adds for `contents.hbs`.
    fn contents(&self, outline: &Outline<'_>, links: &Links<'_>, more: Value) -> String {
        let (tag, introduction) = (outline.locale.tag(), &self.course.front_page.introduction);
        let attachments = introduction.attachments.keys().map(String::as_str).collect();
        let in_folder = Links { folder: tag.to_owned(), attachments, ..links.clone() };
        let blocks = introduction
            .documents
            .get(tag)
            .map(|document| markup::render(document.tree(), &Marks::default(), &in_folder, &outline.words, "").blocks);
        let data = json!({
            "heading": outline.heading(None),
            "introduction": blocks,
            "courses": outline.contents(links),
            "words": outline.words.for_frames(),
            "more": more,
        });
        FRAMES.render("contents", data)
    }

    /// Nothing, unless `site.yaml` says where the site is.
    pub fn sitemap(&self) -> Option<String> {
        let url = self.course.sources.about.url.as_ref()?;
        let mut pages = Vec::new();
        for tag in self.languages.keys() {
            let lessons = self.course.built.values().filter(|built| built.documents.contains_key(*tag));
            let names = [self.contents_name()].into_iter().chain(lessons.map(|built| built.name.as_str()));
            pages.extend(names.map(|name| format!("{url}{}", encode_path(&format!("{tag}/{name}.html")))));
        }
        Some(FRAMES.render("sitemap", json!({ "pages": pages })))
    }
}
