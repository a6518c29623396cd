//! The addresses on a page. A lesson's links are written for `output/`, and the site has the same folders.

use std::sync::Arc;

use super::html::{attribute, encode_path};
use crate::course::layout;
use crate::maps::IndexSet;

const SCHEMES: [&str; 6] = ["http", "https", "mailto", "tel", "ftp", "sms"];
/// A browser would show these as pages of the site, scripts and all.
const ACTIVE_EXTENSIONS: [&str; 14] =
    ["html", "htm", "shtml", "xhtml", "xht", "xml", "xsl", "xslt", "svgz", "mht", "mhtml", "rdf", "rss", "atom"];

#[derive(Debug, Clone)]
pub struct Links<'a> {
    /// The way from this page to the top of the site: `../`, or `/`.
    pub root: String,
    /// Where the text's relative links start, such as `tr/extra`.
    pub folder: String,
    /// The name of each language's list of lessons.
    pub contents: &'static str,
    /// A link to one of these is to a download, even if it ends in `.md`.
    pub attachments: Vec<&'a str>,
    /// Side by side, every link to a lesson leads to this pair of languages.
    pub pair: Option<Pair<'a>>,
    /// As `tr/cache`: the lessons that the page of the whole course holds. A link to one of them stays on it.
    pub on_this_page: Arc<IndexSet<String>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Pair<'a> {
    pub source: &'a str,
    pub translation: &'a str,
}

/// The path on the site of a lesson's picture or download.
pub fn published_path(path: &str) -> String {
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let extension = decoded.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_active = ACTIVE_EXTENSIONS.iter().any(|active| active.eq_ignore_ascii_case(extension));
    format!("{path}{}", if is_active { ".txt" } else { "" })
}

enum Url<'a> {
    Relative {
        path: &'a str,
        suffix: &'a str,
    },
    /// It starts from the host's own root.
    Absolute,
    OtherHost,
    Scheme(String),
}

/// As a browser reads it, which is without tabs and line ends, and with `\` for `/`.
fn clean(url: &str) -> String {
    url.trim_matches(|c: char| c <= ' ').replace(['\t', '\n', '\r'], "").replace('\\', "/")
}

fn parse(url: &str) -> Url<'_> {
    let (path, suffix) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    match path.split('/').next().and_then(|start| start.split_once(':')) {
        Some((scheme, _)) => Url::Scheme(scheme.to_ascii_lowercase()),
        None if path.starts_with("//") => Url::OtherHost,
        None if path.starts_with('/') => Url::Absolute,
        None => Url::Relative { path, suffix },
    }
}

impl Links<'_> {
    pub fn file(&self, path: &str) -> String {
        format!("{}{}", self.root, encode_path(path))
    }

    /// A lesson's page, or with no name the contents.
    pub fn page(&self, language: &str, name: Option<&str>) -> String {
        if let Some(prefix) = name.and_then(|name| self.prefix_on_page(language, name)) {
            return format!("#{prefix}");
        }
        self.file(&format!("{language}/{}.html", name.unwrap_or(self.contents))) + &self.query()
    }

    /// What a lesson's ids start with, if it is on this page. Its own start has just that for an id.
    pub fn prefix_on_page(&self, language: &str, name: &str) -> Option<String> {
        self.on_this_page.get_index_of(&format!("{language}/{name}")).map(|place| format!("lesson{}-", place + 1))
    }

    pub fn query(&self) -> String {
        self.pair.map(|pair| format!("?compare={}", pair.source)).unwrap_or_default()
    }

    /// The attributes of a link in the text, or none if its address could run a script.
    pub fn attributes(&self, url: &str, id_prefix: &str) -> Option<String> {
        let url = clean(url);
        let (path, suffix) = match parse(&url) {
            Url::Scheme(scheme) if !SCHEMES.contains(&scheme.as_str()) => return None,
            Url::Relative { path: "", suffix } => {
                return Some(attribute("href", &suffix.replacen('#', &format!("#{id_prefix}"), 1)));
            }
            Url::Relative { path, suffix } => (self.resolve(path), suffix),
            _ => return Some(attribute("href", &url)),
        };
        let decoded = percent_encoding::percent_decode_str(&path).decode_utf8_lossy();
        let is_attachment = self.attachments.contains(&&*decoded);
        if !is_attachment && let Some((language, name)) = path.strip_suffix(".md").and_then(|page| page.split_once('/'))
        {
            let language = self.pair.map_or(language, |pair| pair.translation);
            let name = if name == layout::CONTENTS { self.contents } else { name };
            let (query, fragment) = suffix.split_at(suffix.find('#').unwrap_or(suffix.len()));
            let decoded_name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
            if let Some(prefix) = self.prefix_on_page(language, &decoded_name) {
                return Some(attribute("href", &format!("#{prefix}{}", fragment.trim_start_matches('#'))));
            }
            let query = if self.pair.is_some() { self.query() } else { query.to_owned() };
            return Some(attribute("href", &format!("{}{language}/{name}.html{query}{fragment}", self.root)));
        }
        let published = if is_attachment { published_path(&path) } else { path.clone() };
        let mut attributes = attribute("href", &format!("{}{published}{suffix}", self.root));
        if published != path {
            attributes += &attribute("download", decoded.rsplit('/').next().unwrap_or_default());
        }
        Some(attributes)
    }

    /// The address of a picture, or none if it is on another host.
    pub fn picture(&self, url: &str) -> Option<String> {
        let url = clean(url);
        match parse(&url) {
            Url::Relative { path, suffix } => Some(format!("{}{}{suffix}", self.root, self.resolve(path))),
            Url::Absolute => Some(url),
            Url::Scheme(_) if url.starts_with("data:image/") => Some(url),
            Url::Scheme(_) | Url::OtherHost => None,
        }
    }

    /// From the top of the site, and still encoded as the author wrote it.
    fn resolve(&self, relative: &str) -> String {
        let folder = encode_path(&self.folder);
        let mut parts: Vec<&str> = Vec::new();
        for part in folder.split('/').chain(relative.split('/')) {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => parts.truncate(parts.len() - 1),
                _ => parts.push(part),
            }
        }
        parts.join("/").replace(':', "%3A")
    }
}
