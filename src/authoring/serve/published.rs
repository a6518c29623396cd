//! What a reader of the course may see: the generated lessons, their charts, and the images that they show.

use std::collections::{BTreeMap, BTreeSet};

use pulldown_cmark::{Event, Parser, Tag};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::course::Course;
use crate::course::layout::{OUTPUT, portable};
use crate::publish::{Content, markdown};

const MAX_IMAGE_BYTES: u64 = 16 << 20;
const IMAGE_TYPES: [(&str, &str); 7] = [
    ("avif", "image/avif"),
    ("gif", "image/gif"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("webp", "image/webp"),
];

#[derive(Default, Hash)]
pub struct Published {
    /// By path under `output/`.
    pub files: BTreeMap<String, String>,
    /// The author's own, by path under `output/`, with their media types.
    pub images: BTreeMap<String, (&'static str, Vec<u8>)>,
    /// The language that each lesson is written in, by its name.
    pub source_languages: BTreeMap<String, String>,
}

impl Published {
    pub fn new(course: &Course) -> Self {
        let mut all = markdown::files(course);
        markdown::add_contents(course, &mut all, &|_| false);
        let mut files = BTreeMap::new();
        for (path, file) in all.into_iter().filter(|(path, _)| !path.ends_with(".json")) {
            if let Content::Marked(text) = file.content {
                files.insert(path, text);
            }
        }
        let lessons = files.iter().filter(|(file, _)| file.ends_with(".md"));
        let shown = lessons.flat_map(|(file, text)| images_in(file, text)).filter(|image| !files.contains_key(image));
        let languages =
            course.sources.lessons.iter().map(|(name, lesson)| (name.clone(), lesson.locale.tag().to_owned()));
        Self { images: Self::read_images(course, &shown.collect()), files, source_languages: languages.collect() }
    }

    /// Looks among the files that are in `output/`, so that no path in a lesson can lead out of it.
    fn read_images(course: &Course, shown: &BTreeSet<String>) -> BTreeMap<String, (&'static str, Vec<u8>)> {
        let folder = course.environment.root.join(OUTPUT);
        let read = |entry: walkdir::DirEntry| {
            let file = Some(portable(entry.path().strip_prefix(&folder).ok()?)).filter(|file| shown.contains(file))?;
            let extension = entry.path().extension()?;
            let (_, media_type) = IMAGE_TYPES.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
            entry.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_IMAGE_BYTES)?;
            Some((file, (*media_type, std::fs::read(entry.path()).ok()?)))
        };
        WalkDir::new(&folder).into_iter().flatten().filter_map(read).collect()
    }
}

/// The paths under `output/` of the images in the lesson `file`.
fn images_in(file: &str, text: &str) -> impl Iterator<Item = String> {
    Parser::new_ext(text, crate::template::MARKDOWN).filter_map(move |event| {
        let Event::Start(Tag::Image { dest_url, .. }) = event else { return None };
        let relative = percent_encoding::percent_decode_str(dest_url.split(['?', '#']).next()?).decode_utf8_lossy();
        let mut parts: Vec<&str> = file.rsplit_once('/')?.0.split('/').collect();
        for part in relative.split('/') {
            match part {
                "." => {}
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        Some(parts.join("/").nfc().collect())
    })
}
