//! Whole pages: a lesson or two side by side, the ways to the others, and the last build's messages.

use std::collections::BTreeSet;

use super::html::{Document, address, escape};
use super::{Snapshot, Status};
use crate::locale::Locale;

/// The query that shows a translation beside its source.
pub(super) const COMPARE: &str = "compare";
const CONTENTS: &str = "README";

/// One lesson, or the contents, in one language.
struct Page<'a> {
    snapshot: &'a Snapshot,
    locale: Locale,
    name: &'a str,
    markdown: &'a str,
}

/// The page at a path under `output/`. A language's folder gives its contents, and the root the main language's.
pub(super) fn at(snapshot: &Snapshot, path: &str, compare: bool) -> Option<String> {
    let (tag, file) = path.split_once('/').unwrap_or((path, ""));
    let name = if file.is_empty() { CONTENTS } else { file.strip_suffix(".md")? };
    if !path.is_empty() {
        return Page::find(snapshot, tag, name).map(|page| page.render(compare));
    }
    let home = snapshot.main_language().and_then(|tag| Page::find(snapshot, tag, CONTENTS));
    Some(home.map_or_else(|| notice(snapshot, "No lesson has been built yet", ""), |page| page.render(false)))
}

/// It reloads like any other page, since the lesson may be about to appear.
pub(super) fn missing(snapshot: &Snapshot) -> String {
    notice(snapshot, "There is no lesson here", r#"<p><a href="/">Go to the contents</a></p>"#)
}

fn notice(snapshot: &Snapshot, title: &str, more: &str) -> String {
    frame(snapshot, r#"lang="en" dir="ltr""#, title, &format!("<main><h1>{title}</h1>{more}</main>"))
}

fn frame(snapshot: &Snapshot, attributes: &str, title: &str, body: &str) -> String {
    let panel = |class: &str, open: &str, summary: &str, messages: &str| {
        let text = escape(messages.trim_end());
        format!(
            r#"<details id="messages" class="{class}" lang="en" dir="ltr"{open}><summary>{summary}</summary><pre>{text}</pre></details>"#
        )
    };
    let messages = match &snapshot.status {
        Status::Fine => String::new(),
        Status::Building => r#"<p id="messages" lang="en" dir="ltr">Building…</p>"#.to_owned(),
        Status::Warned(text) => panel("warned", "", "Built with warnings", text),
        Status::Failed(text) => {
            panel("failed", " open", "The build failed. What it could not update is as it was.", text)
        }
    };
    let (title, version) = (escape(title), &snapshot.version);
    // The script and the messages come before the lesson, whose raw HTML may leave a tag open.
    format!(
        r#"<!doctype html>
<html {attributes}>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/_deney/style.css">
<script src="/_deney/reload.js" data-version="{version}"></script>
</head>
<body>
{messages}
{body}
</body>
</html>
"#
    )
}

impl Snapshot {
    fn languages(&self) -> BTreeSet<&str> {
        self.published.files.keys().filter_map(|file| Some(file.split_once('/')?.0)).collect()
    }

    /// The one that most lessons are written in.
    fn main_language(&self) -> Option<&str> {
        let sources = &self.published.source_languages;
        self.languages().into_iter().max_by_key(|tag| sources.values().filter(|source| source == tag).count())
    }
}

impl<'a> Page<'a> {
    fn find(snapshot: &'a Snapshot, tag: &str, name: &'a str) -> Option<Self> {
        let markdown = snapshot.file(&format!("{tag}/{name}.md"))?;
        Some(Self { snapshot, locale: Locale::new(tag).ok()?, name, markdown })
    }

    fn file(&self) -> String {
        format!("{}/{}.md", self.locale.tag(), self.name)
    }

    fn document(&self) -> Document {
        Document::new(&self.file(), self.markdown)
    }

    fn title(&self) -> String {
        self.document().title.unwrap_or_else(|| self.name.to_owned())
    }

    fn attributes(&self) -> String {
        format!(r#"lang="{}" dir="{}""#, self.locale.tag(), if self.locale.is_right_to_left() { "rtl" } else { "ltr" })
    }

    fn link(&self, compare: bool, attributes: &str, text: &str) -> String {
        let query = if compare { format!("?{COMPARE}") } else { String::new() };
        format!(r#"<a href="{}{query}" {attributes}>{}</a>"#, address(&self.file()), escape(text))
    }

    /// This lesson in the language that it is written in.
    fn source(&self) -> Option<Self> {
        let written_in = self.snapshot.published.source_languages.get(self.name).map(String::as_str);
        Self::find(self.snapshot, written_in.or_else(|| self.snapshot.main_language())?, self.name)
    }

    fn render(&self, compare: bool) -> String {
        let document = self.document();
        let main = match self.source().filter(|source| compare && source.file() != self.file()) {
            Some(source) => format!("<main class=\"compare\" dir=\"ltr\">\n{}</main>", self.beside(&source)),
            None => format!("<main>\n{}\n</main>", document.blocks.join("\n")),
        };
        let contents = Self::find(self.snapshot, self.locale.tag(), CONTENTS);
        let home = contents.as_ref().map(|page| page.link(false, r#"rel="contents""#, &page.title()));
        let neighbours = contents.map(|contents| self.neighbours(&contents, compare));
        let body = format!(
            "<header>{}<nav>{}</nav></header>\n{main}\n<footer>{}</footer>",
            home.unwrap_or_default(),
            self.language_switch(compare),
            neighbours.unwrap_or_default()
        );
        frame(self.snapshot, &self.attributes(), document.title.as_deref().unwrap_or(self.name), &body)
    }

    /// A translation has the blocks of its source, one for one.
    fn beside(&self, source: &Self) -> String {
        let sides = [source, self].map(|page| (page.attributes(), page.document().blocks));
        let rows = sides.iter().map(|(_, blocks)| blocks.len()).max().unwrap_or(0);
        let row = |index: usize| {
            let cells = sides.iter().map(|(attributes, blocks)| {
                format!("<section {attributes}>{}</section>", blocks.get(index).map_or("", String::as_str))
            });
            format!("<article>{}</article>\n", cells.collect::<String>())
        };
        (0..rows).map(row).collect()
    }

    fn language_switch(&self, compare: bool) -> String {
        let editions: Vec<Self> =
            self.snapshot.languages().into_iter().filter_map(|tag| Self::find(self.snapshot, tag, self.name)).collect();
        let source = self.source().map(|source| source.file());
        let is_translation = |page: &&Self| source.as_ref().is_some_and(|source| *source != page.file());
        let mut links = String::new();
        for page in &editions {
            let current = if page.file() == self.file() { r#" aria-current="page""# } else { "" };
            let attributes = page.attributes() + current;
            links += &page.link(compare && is_translation(&page), &attributes, &page.locale.native_name());
        }
        if let Some(translation) = std::iter::once(self).chain(&editions).find(is_translation) {
            let is_on = compare && is_translation(&self);
            let text = if is_on { "One language" } else { "Side by side" };
            links += &translation.link(!is_on, r#"class="mode" lang="en""#, text);
        }
        links
    }

    /// The lessons before and after this one in the contents.
    fn neighbours(&self, contents: &Self, compare: bool) -> String {
        let listed = contents.document().links;
        let Some(own) = listed.iter().position(|link| *link == address(&self.file())) else { return String::new() };
        let link = |(index, relation): (Option<usize>, &str)| {
            let file = percent_encoding::percent_decode_str(listed.get(index?)?).decode_utf8_lossy();
            let (tag, name) = file.strip_prefix('/')?.strip_suffix(".md")?.split_once('/')?;
            let page = Page::find(self.snapshot, tag, name)?;
            Some(page.link(compare, &format!(r#"rel="{relation}""#), &page.title()))
        };
        [(own.checked_sub(1), "prev"), (Some(own + 1), "next")].into_iter().filter_map(link).collect()
    }
}
