//! Lessons rendered from files in memory, with an experiment that needs no run.

mod document;
mod handlebars;
mod numbers;
mod places;

use std::sync::Arc;

use super::{CatalogEntry, Edition, Lesson, Partials, Rendered, Translation, Translator};
use crate::diagnostic::{Diagnostics, Source};
use crate::experiment::{Experiment, Imports, Outcomes};
use crate::locale::Locale;
use crate::machine::MemoryFiles;
use crate::results::{Results, Uses};
use crate::template::{self, Prose};

const EXPERIMENT: &str = r#"
[params]
a = 12
b = 34
zero = 0
yes = true
no = false
empty = ""
xs = [1, 2]
none = []
capacity = 7
quarter = 0.25
text = "TEXT"

[columns]
capacity = { label = "kapasite" }
twice = { value = "= capacity * 2", label = "iki katı" }

[grids.g]
capacity = [10, 20, 30]

[tables.g]
columns = ["capacity", "twice"]

[charts.g]
x = "capacity"
y = "twice"

[values]
row = "= g.at(capacity=20)"
best = "= row.twice"
share = { value = "= 0.71", percent = true }
size = { value = "= 1_500_000", unit = "bytes" }

[claims]
grows = "= best > a"
shrinks = "= best < a"
"#;

struct Fixture {
    experiment: String,
    language: &'static str,
    partials: Vec<(&'static str, &'static str)>,
}

/// Translations by source text, all in one language.
struct Catalog {
    entries: Vec<(&'static str, &'static str)>,
    fallback: Option<Locale>,
}

impl Fixture {
    fn new(language: &'static str) -> Self {
        Self { experiment: EXPERIMENT.to_owned(), language, partials: Vec::new() }
    }

    fn with(self, from: &str, to: &str) -> Self {
        assert!(self.experiment.contains(from), "{from}");
        Self { experiment: self.experiment.replacen(from, to, 1), ..self }
    }

    /// With this as the param `text`.
    fn with_text(self, text: &str) -> Self {
        self.with("\"TEXT\"", &serde_json::Value::from(text).to_string())
    }

    fn with_partials(self, partials: &[(&'static str, &'static str)]) -> Self {
        Self { partials: partials.to_vec(), ..self }
    }

    fn results(&self) -> Results {
        let mut faults = Diagnostics::default();
        let source = Source::new("size.toml", &self.experiment);
        let experiment = Experiment::read("size", &MemoryFiles::folder(&[]), source, &[], &mut faults).unwrap();
        let names = experiment.check_names(Default::default(), &mut faults);
        assert!(!faults.fails(), "{faults}");
        let plan = experiment.plan(&names, &Imports::default(), u64::MAX).unwrap();
        let results = Results::new(
            &experiment.into(),
            &Arc::new(names),
            &plan,
            &Outcomes::default(),
            Uses::default(),
            &mut faults,
        );
        assert!(!faults.fails(), "{faults}");
        results.unwrap()
    }

    fn parsed_partials(&self) -> Partials {
        let parse = |(name, text): &(&str, &str)| {
            ((*name).to_owned(), Some(Partials::parse(&Source::new(*name, text)).unwrap()))
        };
        Partials(self.partials.iter().map(parse).collect())
    }

    fn render_into(&self, body: &str, language: &str, catalog: Option<&Catalog>) -> Rendered {
        let source = Source::new("size.md.hbs", &format!("---\nlanguage: {}\n---\n{body}\n", self.language));
        let lesson = match Lesson::parse("size", &source) {
            Ok(lesson) => lesson,
            Err(diagnostics) => return Rendered { diagnostics, ..Rendered::default() },
        };
        let partials = self.parsed_partials();
        let translator = catalog.map(|catalog| catalog as &dyn Translator);
        lesson.render(
            &partials,
            &self.results(),
            Edition { locale: &Locale::new(language).unwrap(), translator },
            false,
        )
    }

    fn render(&self, body: &str) -> Rendered {
        self.render_into(body, self.language, None)
    }

    /// Each template gives its text, and no message.
    #[track_caller]
    fn gives(&self, cases: &[(&str, &str)]) {
        for (template, expected) in cases {
            let Rendered { document, diagnostics, .. } = self.render(template);
            assert!(diagnostics.is_empty(), "{template}\n{diagnostics}");
            assert_eq!(document.body.trim_end_matches('\n'), *expected, "{template}");
        }
    }

    /// Each template gets one message, which holds these words.
    #[track_caller]
    fn says(&self, cases: &[(&str, &str)]) {
        for (template, words) in cases {
            let diagnostics = self.render(template).diagnostics;
            assert!(diagnostics.len() == 1 && diagnostics.to_string().contains(words), "{template}\n{diagnostics}");
        }
    }
}

impl Catalog {
    fn of(entries: &[(&'static str, &'static str)]) -> Self {
        Self { entries: entries.to_vec(), fallback: None }
    }

    fn find(&self, source: &str) -> Option<&'static str> {
        self.entries.iter().find(|(known, _)| *known == source).map(|(_, translation)| *translation)
    }
}

impl Translator for Catalog {
    fn prose(&self, _: &str, prose: &Prose, _: &Locale, _: &mut Diagnostics) -> Option<Translation<'_>> {
        let source = Source::new("catalog", self.find(&prose.id)?);
        let nodes = template::Fragment::fitted(source.text(), prose).parse(prose.place, &source.whole()).unwrap();
        Some(Translation { nodes, fallback: self.fallback.as_ref(), hidden_units: Vec::new() })
    }

    fn label(&self, _: &str, text: &str, _: &Locale) -> Option<String> {
        self.find(text).map(str::to_owned)
    }

    fn entry(&self, _: &str, _: &str, _: &Locale) -> CatalogEntry<'_> {
        CatalogEntry { span: None, fallback: self.fallback.as_ref() }
    }
}
