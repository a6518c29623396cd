//! A whole page: the head, the header and the menus, around a text.

use super::html::{attribute, data_element, escape, language_attributes};
use super::links::Links;
use super::markup::Section;
use super::outline::Outline;
use super::{assets, search, words};
use crate::locale::Locale;

/// It is in the page itself, so it holds on a host that sends no headers. Formulas and tables have inline styles.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'";

const MENU_ICON: &str = "M3 5h14M3 10h14M3 15h14";
const SEARCH_ICON: &str = "M3.5 9a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M13 13l4 4";
const LANGUAGE_ICON: &str =
    "M10 2.5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 1 0 0-15c-4.5 4-4.5 11 0 15c4.5-4 4.5-11 0-15M2.5 10h15";
const THEME_ICON: &str = "M8.5 3a7.2 7.2 0 1 0 8.5 8.5a6 6 0 0 1-8.5-8.5z";

pub struct Page<'a> {
    pub outline: &'a Outline<'a>,
    pub links: &'a Links<'a>,
    /// Its place in the outline, or none for a page that is no lesson.
    pub lesson: Option<usize>,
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

fn icon(path: &str) -> String {
    format!("<svg class=\"icon\" viewBox=\"0 0 20 20\" aria-hidden=\"true\"><path d=\"{path}\"/></svg>")
}

fn head(title: &str, description: Option<&str>, links: &Links<'_>, extras: &Extras) -> String {
    let description = description.map(|text| format!("<meta name=\"description\"{}>\n", attribute("content", text)));
    format!(
        r#"<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="deney">
<title>{title}</title>
{description}{assets}{extra}
</head>"#,
        title = escape(title),
        description = description.unwrap_or_default(),
        assets = assets::tags(links),
        extra = extras.head,
    )
}

/// A page in English with no header or menus, for when there is no course to show.
pub fn bare_page(title: &str, html: &str, links: &Links<'_>, extras: &Extras) -> String {
    let (head, above, title) = (head(title, None, links, extras), &extras.above, escape(title));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n{head}\n<body>\n{above}\n\
         <main><article><section><h1>{title}</h1>{html}</section></article></main>\n</body>\n</html>\n"
    )
}

impl Page<'_> {
    pub fn html(&self) -> String {
        let Self { outline, links, below, .. } = self;
        let words = &outline.words;
        let mut menu = String::new();
        let mut neighbours = String::new();
        if let Some(index) = self.lesson {
            let label = attribute("aria-label", words.get(words::LESSONS));
            let list = outline.menu(index, &self.sections, links);
            menu = format!("<nav class=\"menu\" id=\"deney-menu\" data-part=\"menu\" popover{label}>{list}</nav>");
            neighbours = outline.neighbours(index, links);
        }
        let text: String = self.blocks.iter().map(|block| format!("<section>{block}</section>\n")).collect();
        let settings = serde_json::json!({
            "root": links.root,
            "query": links.query(),
            "index": links.file(&search::path(outline.locale.tag())),
            "words": words.for_scripts(),
        });
        format!(
            r##"<!doctype html>
<html{language}>
{head}
<body>
<a class="skip" href="#deney-text">{skip}</a>
{header}
{above}
{menu}
<main id="deney-text" tabindex="-1">
<article data-part="text">
{text}</article>
{neighbours}
{below}
</main>
{search}
{settings}
</body>
</html>
"##,
            language = language_attributes(outline.locale),
            head = self.head(),
            skip = words.html(words::SKIP),
            header = self.header(),
            above = self.extras.above,
            search = self.search_dialog(),
            settings = data_element("page", &settings),
        )
    }

    fn head(&self) -> String {
        let entry = self.lesson.map(|index| &self.outline.lessons[index]);
        let title = match entry.map(|entry| (entry.title(), &entry.summary.course)) {
            Some((title, Some(course))) => format!("{title} · {course}"),
            Some((title, None)) => title.to_owned(),
            None => self.outline.heading(None).to_owned(),
        };
        let description = entry.and_then(|entry| entry.summary.description.as_deref());
        head(&title, description, self.links, &self.extras)
    }

    fn header(&self) -> String {
        let Self { outline, links, .. } = self;
        let name = |phrase| format!("<span class=\"name\">{}</span>", outline.words.html(phrase));
        let label = |phrase| attribute("aria-label", outline.words.get(phrase));
        let mut html = "<header data-part=\"header\">".to_owned();
        if self.lesson.is_some() {
            let (label, icon) = (label(words::LESSONS), icon(MENU_ICON));
            html += &format!("<button class=\"tool opens-menu\" popovertarget=\"deney-menu\"{label}>{icon}</button>");
        }
        let home = attribute("href", &links.page(outline.locale.tag(), None));
        html += &format!("<a class=\"home\" dir=\"auto\"{home}>{}</a>", escape(outline.heading(self.lesson)));
        html += "<span class=\"gap\"></span>";
        html += &self.extras.in_header;
        html += &format!(
            "<button class=\"tool wide needs-script\" data-part=\"open-search\">{}{}<kbd aria-hidden=\"true\">/</kbd></button>",
            icon(SEARCH_ICON),
            name(words::SEARCH)
        );
        if self.languages.len() > 1 {
            html += &format!(
                "<button class=\"tool\" popovertarget=\"deney-languages\">{}<span class=\"name\">{}</span></button>",
                icon(LANGUAGE_ICON),
                escape(&outline.locale.native_name())
            );
            html += &format!(
                "<nav class=\"languages\" id=\"deney-languages\" data-part=\"languages\" popover{}>{}</nav>",
                label(words::LANGUAGE),
                self.language_links()
            );
        }
        let (label, icon) = (label(words::THEME), icon(THEME_ICON));
        html + &format!("<button class=\"tool needs-script\" data-part=\"theme\"{label}>{icon}</button></header>")
    }

    fn language_links(&self) -> String {
        let name = self.lesson.map(|index| self.outline.lessons[index].name);
        let mut html = String::new();
        for locale in &self.languages {
            let href = attribute("href", &self.links.page(locale.tag(), name));
            let state = if locale.tag() == self.outline.locale.tag() { " aria-current=\"true\"" } else { "" };
            let (tag, own_name) = (locale.tag(), escape(&locale.native_name()));
            html += &format!("<a{href} data-keeps-place hreflang=\"{tag}\" lang=\"{tag}\"{state}>{own_name}</a>");
        }
        html
    }

    fn search_dialog(&self) -> String {
        let words = &self.outline.words;
        let (search, close) = (words.html(words::SEARCH), words.html(words::CLOSE));
        format!(
            "<dialog class=\"search\" data-part=\"search\" aria-label=\"{search}\"><div>{}\
             <input type=\"search\" aria-label=\"{search}\" placeholder=\"{search}\" autocomplete=\"off\">\
             <button class=\"tool\" aria-label=\"{close}\">×</button></div>\
             <p role=\"status\" data-part=\"found\"></p><ol data-part=\"results\"></ol></dialog>",
            icon(SEARCH_ICON)
        )
    }
}
