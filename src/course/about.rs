//! `templates/site.yaml`: what a course says of itself.

use std::sync::Arc;

use super::layout::{self, SITE_FILE};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source};
use crate::lesson::Unit;
use crate::lesson::front_matter::{self, Entry};
use crate::machine::{Folder, has_extension};

const KEYS: [&str; 8] = ["title", "introduction", "author", "license", "logo", "url", "source", "courses"];
/// As people often spell them.
const OTHER_SPELLINGS: [(&str, &str); 3] = [("description", "introduction"), ("name", "title"), ("repo", "source")];
const PICTURES: [&str; 9] = ["svg", "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "bmp"];

#[derive(Default)]
pub struct About {
    pub title: Option<Entry>,
    /// Markdown.
    pub introduction: Option<Entry>,
    pub author: Option<Entry>,
    pub license: Option<Entry>,
    /// A path from `templates/`.
    pub logo: Option<Entry>,
    /// It ends in `/`.
    pub url: Option<String>,
    pub source: Option<String>,
    /// In the order of the contents.
    pub courses: Vec<Entry>,
    pub(super) file: Option<Arc<Source>>,
}

impl About {
    /// With no file, it is empty.
    pub fn read(root: &Folder) -> Result<Self, Diagnostics> {
        let (path, misnamed) = (root.join(SITE_FILE), SITE_FILE.replace(".yaml", ".yml"));
        if root.files.resolve(&path).is_err() {
            return match root.files.resolve(&root.join(&misnamed)) {
                Ok(_) => Err(Problem::new(format!("{misnamed} is not read"))
                    .hint("name it site.yaml")
                    .with_severity(Severity::Warning)
                    .into()),
                Err(_) => Ok(Self::default()),
            };
        }
        let file = layout::read_source(root, &path, 1)?;
        let (mut about, mut faults) =
            (Self { file: Some(Arc::clone(&file)), ..Self::default() }, Diagnostics::default());
        for entry in front_matter::entries(&file)? {
            faults.keep(about.take(entry));
        }
        faults.or(about)
    }

    fn take(&mut self, mut entry: Entry) -> Result<(), Diagnostic> {
        let key = entry.key.clone();
        if !KEYS.contains(&key.as_str()) {
            let mut problem = Problem::unknown("key", &key, KEYS);
            if let Some((_, ours)) = OTHER_SPELLINGS.iter().find(|(other, _)| *other == key) {
                problem = problem.hint(format!("did you mean `{ours}`?"));
            }
            return Err(problem.at(&entry.key_span));
        }
        if !entry.is_whole_value && key != "courses" {
            let problem = Problem::new(format!("`{key}` is one text, not a list or a mapping"));
            return Err(problem
                .hint("write it as `A, B`, and in \"quotes\" if it starts with `[` or `{`")
                .at(&entry.key_span));
        }
        entry.text = entry.text.trim().to_owned();
        match key.as_str() {
            _ if entry.text.is_empty() => {}
            "title" => self.title = Some(entry),
            "introduction" => self.introduction = Some(entry),
            "author" => self.author = Some(entry),
            "license" => self.license = Some(entry),
            "logo" if !PICTURES.iter().any(|kind| has_extension(entry.text.as_ref(), kind)) => {
                let hint = format!("give a path, without curly quotes, that ends in one of: {}", PICTURES.join(", "));
                return Err(Problem::new("`logo` is not a picture").hint(hint).at(&entry.span));
            }
            "logo" => self.logo = Some(Entry { text: entry.text.replace('\\', "/"), ..entry }),
            "url" if entry.text.contains(['?', '#']) => {
                let problem = Problem::new("`url` is the address of the site's folder, so it has no `?` or `#`");
                return Err(problem.hint("as in `url: https://example.org/course/`").at(&entry.span));
            }
            "url" => {
                // As it is copied from a browser, it may name the front page.
                let folder = web_address(&entry)?.trim_end_matches("/index.html").trim_end_matches('/');
                self.url = Some(format!("{folder}/"));
            }
            "source" => self.source = Some(web_address(&entry)?.to_owned()),
            _ => self.courses.push(entry),
        }
        Ok(())
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &Entry> {
        [&self.title, &self.introduction, &self.author, &self.license].into_iter().flatten()
    }

    /// What a translator gets.
    pub fn units(&self) -> Vec<Unit<'_>> {
        self.texts()
            .map(|entry| Unit {
                context: context_of(entry),
                key: Some(&entry.key),
                source: &entry.text,
                span: &entry.span,
                prose: None,
                notes: &[],
            })
            .collect()
    }
}

/// What a catalog files one of the texts under.
pub(super) fn context_of(entry: &Entry) -> String {
    format!("site.yaml:{}", entry.key)
}

fn web_address(entry: &Entry) -> Result<&str, Diagnostic> {
    let host = ["https://", "http://"].into_iter().find_map(|scheme| entry.text.strip_prefix(scheme));
    if host.is_some_and(|host| host.starts_with(|first: char| first != '/') && !host.contains(char::is_whitespace)) {
        return Ok(&entry.text);
    }
    let problem = Problem::new(format!("`{}` is not a whole web address", entry.key));
    Err(problem.hint("start it with https://, without curly quotes, and write a space as %20").at(&entry.span))
}
