//! What a reader of the course may see: the generated lessons and their charts.

use std::collections::BTreeMap;

use super::output::Output;
use super::{Project, TEMPLATES};
use crate::diagnostic::Source;
use crate::experiment::MAX_FILE_MIB;
use crate::lesson::front_matter::FrontMatter;
use crate::locale::Locale;

#[derive(Hash)]
pub(crate) struct Published {
    /// By path under `output/`.
    pub files: BTreeMap<String, String>,
    /// The language that each lesson is written in, by its name.
    pub source_languages: BTreeMap<String, String>,
}

impl Project {
    /// Only files that carry their own marker count, and no link is followed.
    pub(crate) fn published(&self) -> Published {
        let output = Output::scan(&self.root);
        let files = output.ours.keys().filter(|file| file.ends_with(".md") || file.ends_with(".svg"));
        Published {
            files: files.filter_map(|file| Some((file.clone(), output.read(file)?))).collect(),
            source_languages: self.source_languages(),
        }
    }

    /// By lesson. One whose front matter can't be read is left out; building it says why.
    pub(super) fn source_languages(&self) -> BTreeMap<String, String> {
        let language = |(name, path): (String, std::path::PathBuf)| {
            let source = Source::read(&path, &name, MAX_FILE_MIB).ok()?;
            let locale = Locale::new(FrontMatter::parse(&source).ok()?.language(&source).ok()?.0).ok()?;
            Some((name, locale.tag().to_owned()))
        };
        self.find(TEMPLATES, super::course::LESSON_EXTENSION).into_iter().flatten().filter_map(language).collect()
    }
}
