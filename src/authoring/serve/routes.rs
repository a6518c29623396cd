//! What each address gives. The site's own addresses work, and so does each lesson's path under `output/`.

use super::pages::{self, Pages, View};
use super::snapshot::Snapshot;
use crate::course::layout::CONTENTS;
use crate::project::Project;
use crate::publish::markdown::linked_data;
use crate::publish::site::html::encode_path;
use crate::publish::site::links::published_path;
use crate::publish::site::origins::Origins;
use crate::publish::site::text::Text;
use crate::publish::site::{INDEX, Site, assets, explore, search};

pub const HTML: &str = "text/html; charset=utf-8";
pub const TEXT: &str = "text/plain; charset=utf-8";
const MEDIA_TYPES: [(&str, &str); 21] = [
    ("avif", "image/avif"),
    ("css", "text/css; charset=utf-8"),
    ("csv", "text/csv; charset=utf-8"),
    ("gif", "image/gif"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("js", "text/javascript; charset=utf-8"),
    ("json", "application/json"),
    ("m4a", "audio/mp4"),
    ("mp3", "audio/mpeg"),
    ("mp4", "video/mp4"),
    ("ogg", "audio/ogg"),
    ("opus", "audio/ogg"),
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("txt", TEXT),
    ("vtt", "text/vtt"),
    ("wav", "audio/wav"),
    ("webm", "video/webm"),
    ("webp", "image/webp"),
];
const LARGEST_FILE_MIB: u64 = 256;

pub enum Reply {
    Page(String),
    /// One of the site's own files.
    File(Vec<u8>),
    /// An author's file, or a chart. It may be shown, but not run.
    Attachment(Vec<u8>),
    Moved(String),
    Missing(String),
}

pub fn media_type(path: &str) -> &'static str {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let known = MEDIA_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension));
    known.map_or("application/octet-stream", |(_, media_type)| media_type)
}

/// `path` is decoded, and has no `/` in front.
pub fn reply(project: &Project, snapshot: &Snapshot, path: &str, query: &str) -> Reply {
    let of_site = || assets::FILES.iter().find(|(own, _)| *own == path).map(|(_, text)| text.as_str());
    let own_file = super::assets::FILES.iter().find(|(own, _)| *own == path).map(|(_, text)| *text).or_else(of_site);
    if let Some(text) = own_file {
        return Reply::File(text.into());
    }
    let found = snapshot.course.as_ref().and_then(|course| {
        let pages = Pages { snapshot, site: Site::new(course) };
        attachment(&pages, path)
            .map(Reply::Attachment)
            .or_else(|| data(project, &pages, path).map(|script| Reply::File(script.into())))
            .or_else(|| page(&pages, path, query))
    });
    found.unwrap_or_else(|| missing(snapshot, path))
}

/// A language and a name.
fn page_address(path: &str) -> Option<(&str, &str)> {
    let (tag, file) = path.split_once('/').unwrap_or((path, ""));
    let name = if file.is_empty() { CONTENTS } else { file.strip_suffix(".html").or(file.strip_suffix(".md"))? };
    Some((tag, name))
}

fn page(pages: &Pages<'_>, path: &str, query: &str) -> Option<Reply> {
    let mut view = View::OneLanguage;
    for parameter in query.split('&') {
        match parameter.split_once('=').unwrap_or((parameter, "")) {
            ("compare", "") => view = View::BesideSource,
            ("compare", source) => view = View::Beside(source),
            _ => {}
        }
    }
    if ["", "index.html"].contains(&path) {
        return pages.contents(pages.site.main_language()?, view).map(Reply::Page);
    }
    let (tag, name) = page_address(path)?;
    if name == CONTENTS || name == pages.site.contents_name() {
        return pages.contents(tag, view).map(Reply::Page);
    }
    if name == pages.site.print_name() {
        return pages.print(tag).map(Reply::Page);
    }
    if let Some(new_name) = pages.snapshot.new_name(name) {
        let query = if query.is_empty() { String::new() } else { format!("?{query}") };
        let tag = pages.site.languages.get(tag)?.tag();
        return Some(Reply::Moved(format!("/{tag}/{}.html{query}", encode_path(new_name))));
    }
    pages.lesson(tag, name, view).map(Reply::Page)
}

fn missing(snapshot: &Snapshot, path: &str) -> Reply {
    let name = page_address(path).map(|(_, name)| name);
    let has_template = |name| snapshot.course.as_ref().is_some_and(|c| c.sources.lesson_files.contains_key(name));
    let title = match name {
        _ if snapshot.diagnostics.is_none() => "Building…",
        Some(name) if has_template(name) && !snapshot.shown.contains_key(name) => "This lesson could not be built",
        _ if snapshot.shown.is_empty() => "No lesson has been built yet",
        _ => "There is no lesson here",
    };
    let page = pages::notice(snapshot, title, name);
    if path.is_empty() || path == format!("{INDEX}.html") { Reply::Page(page) } else { Reply::Missing(page) }
}

fn attachment(pages: &Pages<'_>, path: &str) -> Option<Vec<u8>> {
    let course = pages.site.course;
    if let Some(file) = pages.snapshot.setting_files.lock().ok()?.get(path) {
        return file.read(&course.environment.root, path, LARGEST_FILE_MIB).ok();
    }
    for built in course.built.values().map(|built| &**built).chain(course.front_page.parts()) {
        let name = &built.name;
        if let Some((_, file)) = built.attachments.iter().find(|(own, _)| published_path(own) == path) {
            return file.read(&course.environment.root, path, LARGEST_FILE_MIB).ok();
        }
        if let Some((tag, file)) = path.split_once('/').filter(|(_, file)| file.starts_with(name)) {
            let charts = built.documents.get(tag).into_iter().flat_map(|document| &document.charts);
            let is_asked = |chart: &str| built.lesson.as_ref().is_some_and(|lesson| lesson.chart_file(chart) == file);
            if let Some(chart) = charts.into_iter().find(|chart| is_asked(&chart.name)) {
                return Some(chart.drawing.svg.clone().into());
            }
        }
    }
    // An experiment's rows are shown only if a lesson links to them.
    let results = course.built.values().find_map(|built| linked_data(course, built).remove(path))?;
    Some(results.to_json(None).into())
}

/// What the site's scripts load.
fn data(project: &Project, pages: &Pages<'_>, path: &str) -> Option<String> {
    let site = &pages.site;
    if let Some(tag) = site.languages.keys().find(|tag| search::path(tag) == path) {
        let outline = site.outline(tag)?;
        let mut entries = Vec::new();
        for entry in &outline.lessons {
            let links = pages.links(tag, entry.name, None);
            let Some(text) = Text::new(&site.course.built[entry.name], &outline, &links) else { continue };
            let sections = text.write(&mut Origins::default()).markup.sections;
            entries.push(search::entry(&format!("{tag}/{}.html", entry.name), entry.title(), &sections));
        }
        return Some(search::file(entries));
    }
    let (tag, name, number) = explore::parse_path(path)?;
    let (outline, links) = (site.outline(tag)?, pages.links(tag, name, None));
    let built = site.course.built.get(name)?;
    let mut runner = project.runner().showing_stored_programs();
    let (file, attachments) =
        project.install(|| Ok(explore::one_file(site, built, &outline, &links, number, &mut runner))).ok()??;
    let published = attachments.into_iter().map(|(path, attachment)| (published_path(&path), attachment));
    pages.snapshot.setting_files.lock().ok()?.extend(published);
    Some(file)
}
