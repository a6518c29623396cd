//! A whole page: the head, the header and the menus, around a text. Its markup is in `frames/page.hbs`.

use serde_json::{Value, json};

use super::frames::FRAMES;
use super::html::{data_element, encode_path};
use super::links::Links;
use super::markup::Section;
use super::outline::Outline;
use super::{assets, search};
use crate::locale::Locale;
use crate::publish::frames;

/// It is in the page itself, so it holds on a host that sends no headers. Formulas and tables have inline styles.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'";

pub struct Page<'a> {
    pub outline: &'a Outline<'a>,
    pub links: &'a Links<'a>,
    /// Its place in the outline, or none for a page that is no lesson.
    pub lesson: Option<usize>,
    /// Its name in each language's folder, if it is neither a lesson nor the contents.
    pub name: Option<String>,
    /// Those that it exists in.
    pub languages: Vec<&'a Locale>,
    pub blocks: Vec<String>,
    pub sections: Vec<Section>,
    /// Under the text: controls, and data for the scripts.
    pub below: String,
    pub extras: Extras,
}

/// What the preview adds, as HTML.
#[derive(Default)]
pub struct Extras {
    pub head: String,
    pub in_header: String,
    pub above: String,
}

fn head(title: &str, description: Option<&str>, links: &Links<'_>, extras: &Extras) -> Value {
    json!({
        "title": title,
        "description": description,
        "policy": POLICY,
        "assets": assets::addresses(links),
        "extra": extras.head,
        "author": null,
        "logo": null,
        "canonical": null,
        "translations": [],
    })
}

/// A page in English with no header or menus, for when there is no course to show.
pub fn bare_page(title: &str, html: &str, links: &Links<'_>, extras: &Extras) -> String {
    FRAMES.render("bare", json!({ "head": head(title, None, links, extras), "above": extras.above, "text": html }))
}

impl Page<'_> {
    pub fn html(&self) -> String {
        FRAMES.render("page", self.data())
    }

    /// What `page.hbs` and its partials read.
    fn data(&self) -> Value {
        let Self { outline, links, lesson, .. } = self;
        let tag = outline.locale.tag();
        let for_scripts = json!({
            "root": links.root,
            "path": encode_path(&self.path(tag)),
            "query": links.query(),
            "source": outline.about.source,
            "index": links.file(&search::path(tag)),
            "words": outline.words.for_scripts(),
        });
        json!({
            "head": self.head(),
            "language": frames::language(outline.locale),
            "header": {
                "logo": self.logo(),
                "heading": outline.heading(*lesson),
                "extra": self.extras.in_header,
                "languages": self.language_links(),
            },
            "words": outline.words.for_frames(),
            "about": outline.about,
            "home": links.page(tag, None),
            "menu": lesson.map(|index| outline.menu(index, &self.sections, links)),
            "neighbours": lesson.map(|index| outline.neighbours(index, links)),
            "blocks": self.blocks,
            "below": self.below,
            "above": self.extras.above,
            "settings": data_element("page", &for_scripts),
        })
    }

    fn head(&self) -> Value {
        let entry = self.lesson.map(|index| &self.outline.lessons[index]);
        let title = match entry.map(|entry| (entry.title(), &entry.summary.course)) {
            Some((title, Some(course))) => format!("{title} · {course}"),
            Some((title, None)) => title.to_owned(),
            None => self.outline.heading(None).to_owned(),
        };
        let description = entry.and_then(|entry| entry.summary.description.as_deref());
        let mut head = head(&title, description, self.links, &self.extras);
        head["author"] = json!(self.outline.about.author);
        head["logo"] = json!(self.logo());
        if let Some(url) = self.outline.about.url {
            let address = |tag: &str| format!("{url}{}", encode_path(&self.path(tag)));
            let translation = |locale: &&Locale| json!({ "tag": locale.tag(), "href": address(locale.tag()) });
            head["canonical"] = address(self.outline.locale.tag()).into();
            head["translations"] = self.languages.iter().map(translation).collect();
        }
        head
    }

    fn logo(&self) -> Option<String> {
        self.outline.about.logo.as_ref().map(|path| self.links.file(path))
    }

    fn name(&self) -> Option<&str> {
        self.lesson.map(|index| self.outline.lessons[index].name).or(self.name.as_deref())
    }

    /// Of this page in a language, from the top of the site.
    fn path(&self, tag: &str) -> String {
        format!("{tag}/{}.html", self.name().unwrap_or(self.links.contents))
    }

    fn language_links(&self) -> Value {
        let name = self.name();
        let link = |locale: &&Locale| {
            json!({
                "tag": locale.tag(),
                "name": locale.native_name(),
                "href": self.links.page(locale.tag(), name),
                "is_current": locale.tag() == self.outline.locale.tag(),
            })
        };
        self.languages.iter().map(link).collect()
    }
}
