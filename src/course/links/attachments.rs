//! Finds the picture or download that a link means, and its place among the published files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::address::follow;
use crate::course::Environment;
use crate::course::layout::{self, OUTPUT, TEMPLATES};
use crate::diagnostic::Problem;
use crate::machine::Folder;
use crate::machine::names::folded;
use crate::results::Results;

const MAX_MIB: u64 = 100;
/// Within a language's folder, for files from elsewhere in the project than `templates/`.
pub const ELSEWHERE: &str = "project-files";

/// A picture or a download.
#[derive(Debug, Clone)]
pub struct Attachment {
    pub source: PathBuf,
    /// The author put it in `output/`, so it is there already.
    pub is_in_output: bool,
    /// What a program wrote as `source`, which need not be on the disk.
    pub written: Option<Arc<[u8]>>,
}

impl Attachment {
    /// Messages call it `name`.
    pub fn read(&self, root: &Folder, name: &str, limit_mib: u64) -> Result<Vec<u8>, Problem> {
        match &self.written {
            Some(bytes) => Ok(bytes.to_vec()),
            None => root.read_bytes(&self.source, name, limit_mib),
        }
    }
}

pub enum Found {
    /// A file that a program wrote and didn't list. Whatever lies there on the disk is another run's.
    Unlisted(Problem),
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
    /// What the lesson shows, and the same at the settings that it is written for.
    pub results: Option<&'a Results>,
    pub declared: Option<&'a Results>,
}

impl Search<'_> {
    pub fn find(&self, path: &str) -> Result<Found, Problem> {
        let from_output = |language: &str| follow(&format!("{OUTPUT}/{language}/{}", self.lesson), path);
        let from_templates = self.written_in.map(|template| follow(template, path));
        for file in from_templates.into_iter().chain([from_output(self.language)]).flatten() {
            if let Some(found) = self.written(&file)? {
                return Ok(found);
            }
        }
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
            Some(file) if file.starts_with(&format!("{OUTPUT}/")) => self.only_output_named(path),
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
        let Some(published) =
            published.filter(|published| !self.environment.copied_attachments.contains(&folded(published)))
        else {
            return Ok(None);
        };
        // `output` may be a link, so what counts is that the file is in it.
        let Some(source) = self.existing(&file) else { return Ok(None) };
        let root = &self.environment.root;
        let source = self.checked(source, &file, root.files.resolve(&root.join(OUTPUT)).ok())?;
        Ok(Some(Found::Attachment(published.to_owned(), Attachment { source, is_in_output: true, written: None })))
    }

    /// A file that a program of the lesson's experiment wrote, or of one that it uses.
    fn written(&self, file: &str) -> Result<Option<Found>, Problem> {
        let root = &self.environment.root;
        let written_for = |results: Option<&Results>, name: &str| {
            results?.with_used().find_map(|results| results.written.get(&root.join(name), name))
        };
        let Some(own) = written_for(self.results, file) else { return Ok(None) };
        let names = self.in_own_language(file);
        let translated = names.iter().find_map(|name| Some((name.as_str(), written_for(self.results, name)?.ok()?)));
        let (name, bytes) = match translated.map_or(own.map(|bytes| (file, bytes)), Ok) {
            Ok(found) => found,
            Err(unlisted) => return Ok(Some(Found::Unlisted(unlisted))),
        };
        let source = root.join(name);
        if !layout::is_public(root, &source) {
            return Err(outside(name));
        }
        let mut published = self.published_path(file);
        // At another of a reader's settings, the file goes beside the declared one, in a folder named by its bytes.
        if written_for(self.declared, name).and_then(Result::ok).is_none_or(|declared| declared != bytes) {
            let name_start = published.rfind('/').map_or(0, |slash| slash + 1);
            published.insert_str(name_start, &format!("{}/", &blake3::hash(&bytes).to_hex()[..16]));
        }
        Ok(Some(Found::Attachment(published, Attachment { source, is_in_output: false, written: Some(bytes) })))
    }

    /// A link that leads nowhere else can give just the end of an output's path, such as `plot.svg`.
    fn only_output_named(&self, path: &str) -> Result<Found, Problem> {
        let listed = self.results.iter().flat_map(|results| results.written.listed());
        let named: Vec<&Path> = listed.filter(|file| file.ends_with(path.trim_start_matches("./"))).collect();
        let [file] = named[..] else { return Ok(Found::Nothing) };
        Ok(self.written(&layout::project_path(&self.environment.root, file))?.unwrap_or(Found::Nothing))
    }

    /// `NAME.de.png` takes the place of `NAME.png` in German, and in its regional variants. The file itself comes last.
    fn in_own_language(&self, file: &str) -> Vec<String> {
        let mut names = Vec::new();
        if let Some((stem, extension)) = file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')) {
            let mut tag = Some(self.language);
            while let Some(own) = tag {
                names.push(format!("{stem}.{own}.{extension}"));
                tag = own.rsplit_once('-').map(|(parent, _)| parent);
            }
        }
        names.push(file.to_owned());
        names
    }

    fn copied(&self, file: &str) -> Result<Option<Found>, Problem> {
        let Some(source) = self.in_own_language(file).iter().find_map(|name| self.existing(name)) else {
            return Ok(None);
        };
        let attachment = Attachment { source: self.checked(source, file, None)?, is_in_output: false, written: None };
        Ok(Some(Found::Attachment(self.published_path(file), attachment)))
    }

    fn published_path(&self, file: &str) -> String {
        match file.strip_prefix(TEMPLATES).and_then(|rest| rest.strip_prefix('/')) {
            Some(beside) => format!("{}/{beside}", self.language),
            None => format!("{}/{ELSEWHERE}/{file}", self.language),
        }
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
