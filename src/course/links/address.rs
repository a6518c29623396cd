//! A link's destination, where it is a place in the course.

use crate::text::percent_decoded;

pub struct Address<'a> {
    /// Decoded. Empty for a link within the page.
    pub path: String,
    /// With its `?`, or empty.
    pub query: &'a str,
    /// As typed, without its `#`.
    pub fragment: Option<&'a str>,
}

impl<'a> Address<'a> {
    /// Gives nothing for another site, a path from a site's root, a folder, or another tool's placeholder.
    pub fn parse(destination: &'a str) -> Option<Self> {
        let (rest, fragment) = match destination.split_once('#') {
            Some((rest, fragment)) => (rest, Some(fragment)),
            None => (destination, None),
        };
        let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let has_scheme = path.split('/').next().is_some_and(|first| first.contains(':'));
        let is_folder = path.ends_with('/') || matches!(path.rsplit('/').next(), Some("." | ".."));
        if has_scheme || is_folder || path.starts_with('/') || destination.contains('{') {
            return None;
        }
        Some(Self { path: percent_decoded(path), query, fragment })
    }

    /// The destination with another path, which is encoded already.
    pub fn with(&self, path: &str, fragment: Option<&str>) -> String {
        let fragment = fragment.map(|fragment| format!("#{fragment}")).unwrap_or_default();
        format!("{path}{}{fragment}", self.query)
    }
}

/// Where `relative` leads from the folder of the file `from`, if that is not above the folder that `from` starts in.
pub fn follow(from: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The way from the folder of the file `from` to the file `to`.
pub fn relative(from: &str, to: &str) -> String {
    let (from, to): (Vec<&str>, Vec<&str>) = (from.split('/').collect(), to.split('/').collect());
    let folders = &from[..from.len() - 1];
    let shared = folders.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(folders.len() - shared) + &to[shared..].join("/")
}
