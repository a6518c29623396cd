//! Finds the picture or download that a link means, and its place among the published files.

use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

use super::address::follow;
use crate::course::Environment;
use crate::course::layout::{self, OUTPUT, TEMPLATES};
use crate::diagnostic::Problem;

const MAX_MIB: u64 = 100;
/// Within a language's folder, for files from elsewhere in the project than `templates/`.
const ELSEWHERE: &str = "project-files";

/// A picture or a download.
#[derive(Debug, Clone)]
pub struct Attachment {
    pub source: PathBuf,
    /// The author put it in `output/`, so it is there already.
    pub is_in_output: bool,
}

pub enum Found {
    /// With its path under `output/`.
    Attachment(String, Attachment),
    /// A file of the project that the link reaches from `output/`, as it does in the project's repository.
    InRepository,
    Nothing,
}

/// One link of a lesson in one language.
pub struct Search<'a> {
    pub environment: &'a Environment,
    /// The lesson's name.
    pub lesson: &'a str,
    pub language: &'a str,
    pub source_language: &'a str,
    /// The template or partial that the link stands in, and then the lesson's template, from the project's folder.
    pub written_in: [&'a str; 2],
    pub is_self_contained: bool,
}

impl Search<'_> {
    pub fn find(&self, path: &str) -> Result<Found, Problem> {
        let from_output = |language: &str| follow(&format!("{OUTPUT}/{language}/{}", self.lesson), path);
        if let Some(found) = self.placed_in_output(from_output(self.language))? {
            return Ok(found);
        }
        for template in self.written_in {
            if let Some(file) = follow(template, path)
                && let Some(found) = self.copied(&file)?
            {
                return Ok(found);
            }
        }
        if let Some(found) = self.placed_in_output(from_output(self.source_language))? {
            return Ok(found);
        }
        match from_output(self.language) {
            Some(file) if file.starts_with(&format!("{OUTPUT}/")) => Ok(Found::Nothing),
            Some(file) if self.is_self_contained => Ok(self.copied(&file)?.unwrap_or(Found::Nothing)),
            Some(file) if self.existing(&file).is_some() => Ok(Found::InRepository),
            _ if follow(self.written_in[0], path).is_none() => Err(outside(path)),
            _ => Ok(Found::Nothing),
        }
    }

    /// A file that the author put in `output/` wins over one beside the template, which is a surprise if they differ.
    pub fn check_hidden(&self, path: &str, placed: &Attachment) -> Result<(), Problem> {
        let beside = follow(self.written_in[1], path).and_then(|file| self.existing(&file));
        let Some(beside) = beside.filter(|_| placed.is_in_output && self.language == self.source_language) else {
            return Ok(());
        };
        let root = &self.environment.root;
        let [own, other] = [&placed.source, &beside].map(|file| layout::display_name(root, file));
        if root.read_bytes(&placed.source, &own, MAX_MIB)? == root.read_bytes(&beside, &other, MAX_MIB)? {
            return Ok(());
        }
        Err(Problem::new(format!("{own} hides {other}, which differs from it")).hint(format!("delete {own}")))
    }

    fn placed_in_output(&self, file: Option<String>) -> Result<Option<Found>, Problem> {
        let Some(file) = file else { return Ok(None) };
        let published = file.strip_prefix(OUTPUT).and_then(|rest| rest.strip_prefix('/'));
        let Some(published) = published.filter(|published| !self.environment.copies.contains(*published)) else {
            return Ok(None);
        };
        // `output` may be a link, so what counts is that the file is in it.
        let Some(source) = self.existing(&file) else { return Ok(None) };
        let root = &self.environment.root;
        let source = self.checked(source, &file, root.files.resolve(&root.join(OUTPUT)).ok())?;
        Ok(Some(Found::Attachment(published.to_owned(), Attachment { source, is_in_output: true })))
    }

    /// `NAME.de.png` takes the place of `NAME.png` in German, and in its regional variants.
    fn copied(&self, file: &str) -> Result<Option<Found>, Problem> {
        let mut names = Vec::new();
        if let Some((stem, extension)) = file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')) {
            let mut tag = Some(self.language);
            while let Some(own) = tag {
                names.push(format!("{stem}.{own}.{extension}"));
                tag = own.rsplit_once('-').map(|(parent, _)| parent);
            }
        }
        names.push(file.to_owned());
        let Some(source) = names.iter().find_map(|name| self.existing(name)) else { return Ok(None) };
        let source = self.checked(source, file, None)?;
        let published = match file.strip_prefix(TEMPLATES).and_then(|rest| rest.strip_prefix('/')) {
            Some(beside) => format!("{}/{beside}", self.language),
            None => format!("{}/{ELSEWHERE}/{file}", self.language),
        };
        Ok(Some(Found::Attachment(published, Attachment { source, is_in_output: false })))
    }

    /// A name that was saved on a Mac may have its accents apart.
    fn existing(&self, file: &str) -> Option<PathBuf> {
        let root = &self.environment.root;
        [file.to_owned(), file.nfd().collect()].into_iter().find(|file| root.has_file(file)).map(|file| root.join(file))
    }

    /// Refuses what must not be published. The file must really be `within` that folder, or else in the project.
    fn checked(&self, source: PathBuf, name: &str, within: Option<PathBuf>) -> Result<PathBuf, Problem> {
        let root = &self.environment.root;
        let resolved =
            root.files.resolve(&source).map_err(|error| Problem::new(format!("cannot read {name}: {error}")))?;
        let is_allowed = match within {
            Some(folder) => resolved.starts_with(folder),
            None => layout::is_public(root, &resolved),
        };
        if !is_allowed {
            return Err(outside(name));
        }
        if root.size(&source).is_ok_and(|size| size > MAX_MIB << 20) {
            let problem =
                Problem::new(format!("{name} is larger than the limit of {MAX_MIB} MiB, so it is not published"));
            return Err(problem.hint("put it on another site, and link to it there"));
        }
        Ok(source)
    }
}

fn outside(name: &str) -> Problem {
    Problem::new(format!("{name} is hidden or leads outside the project, so it is not published"))
        .hint("copy the file into the project, beside the template")
}
