//! Every file of a site.

use std::collections::BTreeMap;

use super::origins::Origins;
use super::outline::Outline;
use super::text::Text;
use super::whole::SITEMAP;
use super::{INDEX, Site, assets, attachments, explore, search};
use crate::course::Built;
use crate::course::layout::{SITE_FILE, TEMPLATES, template_of};
use crate::course::measure::PointRunner;
use crate::diagnostic::{Diagnostics, Problem};
use crate::machine::in_parallel;
use crate::publish::{File, FileSet, markdown};

/// `runner` measures the settings that a reader can move. What goes wrong there is a warning.
pub fn all(site: &Site<'_>, runner: &mut dyn PointRunner, warnings: &mut Diagnostics) -> Result<FileSet, Problem> {
    let outlines: BTreeMap<&str, Outline<'_>> =
        site.languages.iter().map(|(tag, locale)| (*tag, site.outline_in(locale))).collect();
    let main_language = site.main_language().ok_or_else(|| {
        Problem::new("this project has no lesson to make a site of").hint("start one with `deney new NAME`")
    })?;

    let mut files = FileSet::new();
    for built in site.course.built.values() {
        add_linked_files(site, built, &mut files, warnings);
    }
    for (tag, outline) in &outlines {
        add_lessons(site, outline, &mut files, warnings);
        add_contents(site, outline, &format!("{tag}/{}.html", site.contents_name()), &mut files);
        let html = site.print_page(outline, &site.print_links(outline)).html();
        files.insert(format!("{tag}/{}.html", site.print_name()), File::text(TEMPLATES, html));
    }
    for part in site.course.front_page.parts() {
        attachments::add(site, part, &mut files, warnings);
    }
    files.extend(site.sitemap().map(|xml| (SITEMAP.to_owned(), File::text(SITE_FILE, xml))));
    add_contents(site, &outlines[main_language], &format!("{INDEX}.html"), &mut files);
    for built in site.course.built.values() {
        explore::add_files(site, built, &outlines, runner, &mut files, warnings);
    }
    for (path, text) in assets::FILES.iter() {
        files.insert((*path).to_owned(), File::text(TEMPLATES, text.clone()));
    }
    // Without it, GitHub Pages leaves out what starts with `_`, and takes a `.md` download for a page.
    files.insert(".nojekyll".to_owned(), File::text(TEMPLATES, String::new()));
    Ok(files)
}

fn add_contents(site: &Site<'_>, outline: &Outline<'_>, path: &str, files: &mut FileSet) {
    let links = site.links(path);
    let html = site.front_page(outline, &links).html();
    files.insert(path.to_owned(), File::text(TEMPLATES, html));
}

fn add_lessons(site: &Site<'_>, outline: &Outline<'_>, files: &mut FileSet, warnings: &mut Diagnostics) {
    let tag = outline.locale.tag();
    let places: Vec<usize> = (0..outline.lessons.len()).collect();
    let pages = in_parallel(site.course.environment.workers, &places, warnings, |place, warnings| {
        let entry = &outline.lessons[*place];
        let (built, path) = (&site.course.built[entry.name], format!("{tag}/{}.html", entry.name));
        let (links, source, mut origins) = (site.links(&path), template_of(entry.name), Origins::default());
        let written = Text::new(built, outline, &links)?.write(&mut origins);
        written.warnings.iter().for_each(|warning| warnings.push(warning.clone()));
        let for_search = search::entry(&path, entry.title(), &written.markup.sections);
        let mut page = site.lesson_page(outline, &links, *place, written, &origins);
        page.below += &explore::panel(site, built, outline, &links);
        let file = File::text(&source, page.html());
        Some(((path, file), for_search))
    });
    let (pages, for_search): (Vec<_>, _) = pages.into_iter().flatten().unzip();
    files.extend(pages);
    files.insert(search::path(tag), File::text(TEMPLATES, search::file(for_search)));
}

/// The rows, charts, pictures and downloads that a lesson shows or links to.
fn add_linked_files(site: &Site<'_>, built: &Built, files: &mut FileSet, warnings: &mut Diagnostics) {
    let source = template_of(&built.name);
    for (path, results) in markdown::linked_data(site.course, built) {
        files.entry(path).or_insert_with(|| File::text(&source, results.to_json(None)));
    }
    let Some(lesson) = &built.lesson else { return };
    for (tag, document) in &built.documents {
        for chart in &document.charts {
            let path = format!("{tag}/{}", lesson.chart_file(&chart.name));
            files.insert(path, File::text(&source, chart.drawing.svg.clone()));
        }
    }
    attachments::add(site, built, files, warnings);
}
