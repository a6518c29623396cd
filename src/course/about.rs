//! `templates/site.yaml`: what a course says of itself.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::layout::{self, CONTENTS, SITE_FILE, TEMPLATES};
use super::{Built, Course, links};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source, Span};
use crate::lesson::front_matter::{self, Entry};
use crate::lesson::{Document, Edition, Lesson, Unit};
use crate::locale::Locale;
use crate::machine::{Folder, has_extension};
use crate::markdown::escape;

/// Its name in a catalog's contexts.
const CONTEXT: &str = "site.yaml";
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
    file: Option<Arc<Source>>,
}

impl About {
    /// With no file, it is empty.
    pub fn read(root: &Folder) -> Result<Self, Diagnostics> {
        let (path, misnamed) = (root.join(SITE_FILE), SITE_FILE.replace(".yaml", ".yml"));
        if root.files.resolve(&path).is_err() {
            return match root.files.resolve(&root.join(&misnamed)) {
                Ok(_) => Err(warning(Problem::new(format!("{misnamed} is not read")).hint("name it site.yaml")).into()),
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

    fn texts(&self) -> impl Iterator<Item = &Entry> {
        [&self.title, &self.introduction, &self.author, &self.license].into_iter().flatten()
    }

    /// What a translator gets.
    pub fn units(&self) -> Vec<Unit<'_>> {
        self.texts()
            .map(|entry| Unit {
                context: format!("{CONTEXT}:{}", entry.key),
                key: Some(&entry.key),
                source: &entry.text,
                span: &entry.span,
                prose: None,
                notes: &[],
            })
            .collect()
    }
}

fn warning(problem: impl Into<Diagnostic>) -> Diagnostic {
    problem.into().with_severity(Severity::Warning)
}

fn web_address(entry: &Entry) -> Result<&str, Diagnostic> {
    let host = ["https://", "http://"].into_iter().find_map(|scheme| entry.text.strip_prefix(scheme));
    if host.is_some_and(|host| host.starts_with(|first: char| first != '/') && !host.contains(char::is_whitespace)) {
        return Ok(&entry.text);
    }
    let problem = Problem::new(format!("`{}` is not a whole web address", entry.key));
    Err(problem.hint("start it with https://, without curly quotes, and write a space as %20").at(&entry.span))
}

/// The introduction and the logo, each made like a lesson so that its links and pictures are checked and published.
#[derive(Default)]
pub struct FrontPage {
    pub introduction: Built,
    /// Its one attachment is the picture.
    pub logo: Built,
}

impl FrontPage {
    pub fn parts(&self) -> [&Built; 2] {
        [&self.introduction, &self.logo]
    }
}

impl Course {
    /// A text of `site.yaml` in a language. An untranslated one stays as it is.
    pub fn about_text(&self, entry: &Entry, edition: Edition<'_>) -> String {
        let written_in = self.sources.main_locale().filter(|source| source.tag() != edition.locale.tag());
        let context = format!("{CONTEXT}:{}", entry.key);
        let translated =
            edition.translator.zip(written_in).and_then(|(own, source)| own.label(&context, &entry.text, source));
        translated.unwrap_or_else(|| entry.text.clone())
    }

    /// Feeds a hasher with the file and its translations.
    pub fn hash_front_page(&self, hasher: &mut impl Hasher) {
        let about = &self.sources.about;
        about.file.as_ref().map(|file| file.text()).hash(hasher);
        for language in self.languages.readable.values() {
            about.texts().for_each(|entry| self.about_text(entry, language.edition()).hash(hasher));
        }
    }

    pub(super) fn make_front_page(&self) -> FrontPage {
        let (about, mut page) = (&self.sources.about, FrontPage::default());
        let Some(main) = self.sources.main_locale() else { return page };
        if let Some(entry) = &about.introduction {
            let locales = self.language_tags().into_iter().flat_map(Locale::new);
            let texts = locales.map(|own| (own.tag().to_owned(), self.about_text(entry, self.languages.edition(&own))));
            page.introduction = self.as_lesson(&entry.span, main, texts.collect());
        }
        if let Some(entry) = &about.logo {
            let picture = format!("![]({})", escape::path(&entry.text));
            page.logo = self.as_lesson(&entry.span, main, BTreeMap::from([(main.tag().to_owned(), picture)]));
            // One that is there and can't be published has been reported, with the reason.
            if page.logo.attachments.is_empty()
                && !self.environment.root.has_file(format!("{TEMPLATES}/{}", entry.text))
            {
                let problem = Problem::new(format!("there is no picture `{}` for the logo", entry.text));
                page.logo.diagnostics = warning(problem.hint("give its path from templates/").at(&entry.span)).into();
            }
        }
        page
    }

    /// `texts` are Markdown, by language.
    fn as_lesson(&self, place: &Span, locale: &Locale, texts: BTreeMap<String, String>) -> Built {
        let stub = Source::new(SITE_FILE, &format!("---\nlanguage: \"{}\"\n---\n", locale.tag()));
        let Ok(mut lesson) = Lesson::parse(CONTENTS, &stub) else { return Built::default() };
        lesson.source = Arc::clone(place.source());
        let mut built = Built { name: CONTENTS.to_owned(), lesson: Some(Arc::new(lesson)), ..Built::default() };
        for (tag, text) in texts {
            let mut document = Document::default();
            document.body = text + "\n";
            built.documents.insert(tag, document);
        }
        links::resolve(self, &mut built);
        built
    }

    /// Warns of each of `courses` that no lesson belongs to.
    pub(super) fn report_unknown_courses(&self, diagnostics: &mut Diagnostics) {
        let names = self.built.values().filter_map(|built| built.original()?.summary.course.as_deref());
        let names: Vec<&str> = names.collect();
        // A draft, or a lesson with a fault, may be the one that names it.
        let knows_all =
            self.sources.lesson_files.keys().all(|name| self.built.get(name).is_some_and(|own| own.is_publishable));
        for entry in self.sources.about.courses.iter().filter(|entry| knows_all && !names.contains(&&*entry.text)) {
            diagnostics.push(warning(Problem::unknown("course", &entry.text, &names).at(&entry.span)));
        }
    }
}
