//! A course's front page, made from `site.yaml` in each language.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::about::context_of;
use super::layout::{CONTENTS, SITE_FILE, TEMPLATES};
use super::{Built, Course, links};
use crate::diagnostic::{Diagnostics, Problem, Severity, Source, Span};
use crate::lesson::front_matter::Entry;
use crate::lesson::{Document, Edition, Lesson};
use crate::locale::Locale;
use crate::markdown::escape;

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
        let context = context_of(entry);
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
                page.logo.diagnostics = problem
                    .hint("give its path from templates/")
                    .at(&entry.span)
                    .with_severity(Severity::Warning)
                    .into();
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
            diagnostics
                .push(Problem::unknown("course", &entry.text, &names).at(&entry.span).with_severity(Severity::Warning));
        }
    }
}
