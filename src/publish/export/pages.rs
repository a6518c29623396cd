//! The pages and files of an export, laid out as in `output/`: a folder for each language.

use std::collections::BTreeMap;

use super::ExportTool;
use super::markdown;
use crate::course::Course;
use crate::course::layout::CONTENTS;
use crate::course::links::address::{Address, follow, relative};
use crate::diagnostic::{Diagnostics, Severity};
use crate::lesson::front_matter::Summary;
use crate::lesson::{Edition, Phrase};
use crate::locale::Locale;
use crate::maps::{HashMap, HashSet};
use crate::markdown::{Replacement, Tree, escape};
use crate::publish::markdown::linked_data;
use crate::publish::{Content, contents};

const INDEX: &str = "index";

pub(super) struct Book {
    /// The one that most lessons are written in comes first.
    pub languages: Vec<Language>,
    /// Charts, pictures, downloads and data, by their paths beside the pages.
    pub assets: BTreeMap<String, Content>,
}

pub(super) struct Language {
    pub locale: Locale,
    /// That of `site.yaml`, or the course's name if it has just one, or else the word for contents.
    pub title: String,
    pub contents: Page,
    /// In order.
    pub lessons: Vec<Page>,
}

pub(super) struct Page {
    /// The same in every language.
    pub key: String,
    /// With its language's folder, and with no extension.
    pub path: String,
    pub title: String,
    pub description: Option<String>,
    pub course: Option<String>,
    pub section: Option<String>,
    /// In the tool's own dialect.
    pub body: String,
}

struct Builder<'a> {
    course: &'a Course,
    tool: ExportTool,
    /// The file name of each lesson and of the contents, by the name that it has in `output/`.
    keys: HashMap<&'a str, String>,
    assets: BTreeMap<String, Content>,
    diagnostics: &'a mut Diagnostics,
}

impl Book {
    pub fn new(course: &Course, tool: ExportTool, diagnostics: &mut Diagnostics) -> Self {
        let mut builder = Builder { course, tool, keys: keys(course), assets: BTreeMap::new(), diagnostics };
        let mut locales: Vec<Locale> = course.language_tags().into_iter().flat_map(Locale::new).collect();
        let written_in = |tag: &str| {
            course.built.values().flat_map(|built| &built.lesson).filter(|own| own.locale.tag() == tag).count()
        };
        locales.sort_by_cached_key(|locale| std::cmp::Reverse(written_in(locale.tag())));
        let languages = locales.into_iter().map(|locale| builder.language(locale)).collect();
        Self { languages, assets: builder.assets }
    }

    /// For a tool that knows nothing of languages: a page's body under links to its translations.
    pub fn with_switch(&self, page: &Page) -> String {
        let mut links = Vec::new();
        for language in &self.languages {
            let Some(twin) = language.pages().find(|twin| twin.key == page.key) else { continue };
            let name = escape::portable(&language.locale.native_name());
            let destination = escape::path(&relative(&page.path, &twin.path));
            links.push(if twin.path == page.path {
                format!("**{name}**")
            } else {
                format!("[{name}]({destination}.md)")
            });
        }
        if links.len() < 2 { page.body.clone() } else { format!("{}\n\n{}", links.join(" · "), page.body) }
    }

    /// The page above the languages' folders, which lists every language's lessons.
    pub fn front_page(&self) -> String {
        let mut text = format!("# {}\n", escape::portable(&self.languages[0].title));
        for language in &self.languages {
            if self.languages.len() > 1 {
                text += &format!("\n## {}\n", escape::portable(&language.locale.native_name()));
            }
            text += "\n";
            for (page, number) in language.lessons.iter().zip(1..) {
                text += &format!("{number}. [{}]({}.md)\n", escape::portable(&page.title), escape::path(&page.path));
            }
        }
        text
    }
}

impl Language {
    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        [&self.contents].into_iter().chain(&self.lessons)
    }

    /// Its lessons under the names of their courses, if it has several.
    pub fn courses(&self) -> Vec<(Option<&str>, &[Page])> {
        let courses: Vec<&[Page]> = self.lessons.chunk_by(|a, b| a.course == b.course).collect();
        courses.iter().map(|pages| (pages[0].course.as_deref().filter(|_| courses.len() > 1), *pages)).collect()
    }
}

/// A course's lessons, under the names of their sections.
pub(super) fn sections(pages: &[Page]) -> impl Iterator<Item = (Option<&str>, &[Page])> {
    pages.chunk_by(|a, b| a.section == b.section).map(|pages| (pages[0].section.as_deref(), pages))
}

/// Each tool reads meaning into dots, spaces and names such as `index`, so those are left out of a page's name.
fn keys(course: &Course) -> HashMap<&str, String> {
    let mut keys = HashMap::from_iter([(CONTENTS, INDEX.to_owned())]);
    let mut taken = HashSet::default();
    for name in course.sources.lessons.keys() {
        let mut key = name.replace(|c: char| !c.is_alphanumeric() && !"-_/".contains(c), "-");
        let is_special = |key: &str| {
            let file = key.rsplit('/').next().unwrap_or_default().to_lowercase();
            [INDEX, "_index", "readme"].contains(&file.as_str())
        };
        while is_special(&key) || !taken.insert(key.to_lowercase()) {
            key += "-lesson";
        }
        keys.insert(name, key);
    }
    keys
}

impl Builder<'_> {
    fn language(&mut self, locale: Locale) -> Language {
        let (course, tag) = (self.course, locale.tag());
        let edition = course.languages.edition(&locale);
        let listed = course.contents(tag);
        let mut lessons = Vec::new();
        for listed in listed.values().flatten().filter(|listed| listed.language == tag) {
            let (built, document) = (listed.built, listed.document);
            let Some(lesson) = &built.lesson else { continue };
            for chart in &document.charts {
                let path = self.place(&format!("{tag}/{}", lesson.chart_file(&chart.name)));
                self.assets.insert(path, Content::Text(chart.drawing.svg.clone()));
            }
            for (path, results) in linked_data(course, built) {
                self.assets.entry(path).or_insert_with(|| Content::Text(results.to_json(None)));
            }
            for (path, attachment) in &built.attachments {
                self.assets.insert(self.place(path), Content::from(attachment));
            }
            lessons.push(self.page(&built.name, listed.title(), document.tree().clone(), &document.summary, edition));
        }

        let body = contents::page(course, tag, |_| true).unwrap_or_default();
        let word = edition.phrase(Phrase::CONTENTS);
        let contents = self.page(CONTENTS, &word, Tree::parse(&body), &Summary::default(), edition);
        let title = match listed.keys().flatten().collect::<Vec<_>>()[..] {
            [only] => (*only).to_owned(),
            _ => word,
        };
        let title = course.sources.about.title.as_ref().map_or(title, |own| course.about_text(own, edition));
        Language { locale, title, contents, lessons }
    }

    fn page(&mut self, name: &str, title: &str, mut tree: Tree, summary: &Summary, edition: Edition<'_>) -> Page {
        let tag = edition.locale.tag();
        let key = self.keys[name].clone();
        let path = self.place(&format!("{tag}/{key}"));
        let mut replacements = Vec::new();
        for link in tree.links() {
            let moved = self.destination(&link.destination, &format!("{tag}/{name}"), &path, link.is_html);
            replacements.extend(moved.map(|destination| Replacement::new(link.range, destination)));
        }
        tree.relink(replacements);

        let (mut body, faults) = markdown::rewrite(&tree, self.tool, edition);
        if let Some(lesson) = self.course.sources.lessons.get(name) {
            for fault in faults {
                let span = lesson.source.whole().narrow(fault.field.as_deref().unwrap_or_default());
                let span = if span.range().start == 0 { lesson.opening() } else { span };
                self.diagnostics.push(fault.at(&span).with_severity(Severity::Warning));
            }
        }
        if tree.headings().all(|heading| heading.level > 1) {
            body = format!("# {}\n\n{body}", escape::portable(title));
        }
        let (description, course) = (summary.description.clone(), summary.course.clone());
        Page { key, path, title: title.to_owned(), description, course, section: summary.section.clone(), body }
    }

    /// Where a file of `output/` goes. Hugo names a language's folder in lower case.
    fn place(&self, file: &str) -> String {
        match file.split_once('/') {
            Some((folder, rest)) if self.tool == ExportTool::Hugo => format!("{}/{rest}", folder.to_lowercase()),
            _ => file.to_owned(),
        }
    }

    /// For a link from `own_file` in `output/`, on the page that is now at `own_path`.
    fn destination(&self, typed: &str, own_file: &str, own_path: &str, is_html: bool) -> Option<String> {
        let address = Address::parse(typed).filter(|address| !address.path.is_empty())?;
        let file = follow(own_file, &address.path)?;
        let (folder, within) = file.split_once('/')?;
        let name = [".md", ".html", ""].iter().find_map(|extension| self.keys.get(within.strip_suffix(extension)?));
        // mdBook and MkDocs check a Markdown link to a page's source, and turn it into one to the page.
        let extension = if is_html || self.tool == ExportTool::Hugo { "html" } else { "md" };
        let target = self.place(&name.map_or_else(|| file.clone(), |key| format!("{folder}/{key}.{extension}")));
        Some(address.with(&escape::path(&relative(own_path, &target)), address.fragment))
    }
}
