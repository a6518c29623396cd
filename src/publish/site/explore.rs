//! The controls on a page, and the lesson at each of their settings, as data for `assets/explore.js`.

use std::collections::BTreeMap;

use serde_json::json;

use super::frames::FRAMES;
use super::html::{data_element, data_script};
use super::links::Links;
use super::origins::Origins;
use super::outline::Outline;
use super::text::Text;
use super::{Site, attachments, words};
use crate::course::Built;
use crate::course::explore::{self, Control};
use crate::course::layout::template_of;
use crate::course::links::Attachment;
use crate::course::measure::PointRunner;
use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::machine::in_parallel;
use crate::maps::{HashMap, IndexMap};
use crate::publish::{File, FileSet};

const FOLDER: &str = "deney/settings/";
/// Enough to keep the cores busy, and few enough that their documents fit in memory.
const MEASURED_AT_ONCE: usize = 32;

fn folder(tag: &str, name: &str) -> String {
    format!("{FOLDER}{tag}/{name}/")
}

/// The language, the lesson and the setting's number.
pub fn parse_path(path: &str) -> Option<(&str, &str, usize)> {
    let (tag, rest) = path.strip_prefix(FOLDER)?.split_once('/')?;
    let (name, number) = rest.strip_suffix(".js")?.rsplit_once('/')?;
    Some((tag, name, number.parse().ok()?))
}

fn controls(site: &Site<'_>, built: &Built, outline: &Outline<'_>) -> Vec<Control> {
    explore::controls(built, site.course.languages.edition(outline.locale))
}

fn count_settings(controls: &[Control]) -> usize {
    controls.iter().map(|control| control.choices.len()).product()
}

/// Settings are numbered with the last control's choice changing fastest.
fn choices_of(controls: &[Control], mut number: usize) -> Vec<usize> {
    let mut choices = vec![0; controls.len()];
    for (choice, control) in choices.iter_mut().zip(controls).rev() {
        *choice = number % control.choices.len();
        number /= control.choices.len();
    }
    choices
}

/// `NAME=VALUE`, as `--set` takes it, for each control that isn't as declared.
fn moved(built: &Built, controls: &[Control], number: usize) -> Vec<String> {
    let chosen = controls.iter().zip(choices_of(controls, number));
    let moved = chosen.filter(|(control, choice)| *choice != control.declared);
    let setting = |(Control { name, choices, .. }, choice): (&Control, usize)| {
        // A plain `--set` would replace a grid's own values too, and so give other numbers than the page's.
        let is_in_grid = built.results.as_ref().is_some_and(|results| results.experiment.a_grid_sets(name));
        let section = if is_in_grid { "params." } else { "" };
        format!("{section}{name}={}", choices[choice].setting)
    };
    moved.map(setting).collect()
}

/// Nothing, if the lesson has no controls.
pub fn panel(site: &Site<'_>, built: &Built, outline: &Outline<'_>, links: &Links<'_>) -> String {
    let controls = controls(site, built, outline);
    if count_settings(&controls) < 2 {
        return String::new();
    }
    let (mut sliders, mut described) = (Vec::new(), Vec::new());
    for Control { name, label, declared, choices } in &controls {
        let letters = choices.iter().map(|choice| choice.text.chars().count()).max().unwrap_or(0);
        sliders.push(json!({ "label": label, "last": choices.len() - 1, "declared": declared, "letters": letters }));
        let choices: Vec<_> = choices.iter().map(|choice| [&choice.setting, &choice.text]).collect();
        described.push(json!({ "name": name, "label": label, "declared": declared, "choices": choices }));
    }
    let [label, reset] = [words::CONTROLS, words::RESET].map(|phrase| outline.words.get(phrase));
    let html = FRAMES.render_inline("controls", json!({ "label": label, "sliders": sliders, "reset": reset }));
    let folder = links.file(&folder(outline.locale.tag(), &built.name));
    html + &data_element("explore", &json!({ "folder": folder, "controls": described }))
}

/// A lesson's page in one language, which its settings are compared with.
struct Declared<'a> {
    built: &'a Built,
    outline: &'a Outline<'a>,
    links: Links<'a>,
    /// The places of its blocks, by their HTML.
    blocks: HashMap<String, usize>,
}

impl<'a> Declared<'a> {
    fn new(built: &'a Built, outline: &'a Outline<'a>, links: Links<'a>) -> Option<Self> {
        let blocks = Text::new(built, outline, &links)?.write(&mut Origins::default()).markup.blocks;
        Some(Self { built, outline, links, blocks: blocks.into_iter().zip(0..).collect() })
    }

    /// The file of one setting. It has no blocks if the setting failed.
    fn file(&self, variant: Option<&Built>, settings: Vec<String>) -> String {
        let mut links = self.links.clone();
        links.attachments.extend(variant.iter().flat_map(|variant| variant.attachments.keys()).map(String::as_str));
        let Some(mut text) = variant.and_then(|variant| Text::new(variant, self.outline, &links)) else {
            return data_script(&json!({}));
        };
        text.before = self.built.documents.get(self.outline.locale.tag());
        text.rerun.settings = settings;
        let mut origins = Origins::default();
        let written = text.write(&mut origins);
        let mut is_used = vec![false; self.blocks.values().max().map_or(0, |last| last + 1)];
        let mut blocks: Vec<serde_json::Value> = Vec::new();
        for html in written.markup.blocks {
            // The page has one element for each block, which can't stand in two places.
            let place = self.blocks.get(&html).filter(|place| !std::mem::replace(&mut is_used[**place], true));
            blocks.push(place.map_or_else(|| html.into(), |place| (*place).into()));
        }
        data_script(&json!({
            "blocks": blocks,
            "origins": origins.to_json(),
            "changed": written.changed_numbers,
            "falseSentences": text.document.guards.iter().filter(|guard| guard.is_false()).count(),
        }))
    }
}

/// Measures one setting, and gives its file with the pictures and downloads that it shows.
pub fn one_file(
    site: &Site<'_>,
    built: &Built,
    outline: &Outline<'_>,
    links: &Links<'_>,
    number: usize,
    runner: &mut dyn PointRunner,
) -> Option<(String, BTreeMap<String, Attachment>)> {
    let controls = Some(controls(site, built, outline)).filter(|controls| number < count_settings(controls))?;
    let variant = explore::variants(site.course, &built.name, &[choices_of(&controls, number)], runner).pop()?;
    let declared = Declared::new(built, outline, links.clone())?;
    let file = declared.file(variant.as_ref().ok(), moved(built, &controls, number));
    Some((file, variant.map(|variant| variant.attachments).unwrap_or_default()))
}

/// Measures every setting of a lesson, and adds a file for each in each language.
pub(super) fn add_files(
    site: &Site<'_>,
    built: &Built,
    outlines: &BTreeMap<&str, Outline<'_>>,
    runner: &mut dyn PointRunner,
    files: &mut FileSet,
    warnings: &mut Diagnostics,
) {
    let Some(outline) = built.lesson.as_ref().and_then(|lesson| outlines.get(lesson.locale.tag())) else { return };
    let controls = controls(site, built, outline);
    let numbers: Vec<usize> =
        (0..count_settings(&controls)).filter(|n| !moved(built, &controls, *n).is_empty()).collect();
    if numbers.is_empty() {
        return;
    }
    let page = |(tag, outline)| Declared::new(built, outline, site.links(&format!("{tag}/{}.html", built.name)));
    let pages: Vec<Declared<'_>> = outlines.iter().filter_map(page).collect();
    let source = template_of(&built.name);
    let mut failures = Failures::default();
    for numbers in numbers.chunks(MEASURED_AT_ONCE) {
        let choices: Vec<Vec<usize>> = numbers.iter().map(|number| choices_of(&controls, *number)).collect();
        let variants = explore::variants(site.course, &built.name, &choices, runner);
        let variants: Vec<_> = numbers.iter().copied().zip(variants).collect();
        for (number, variant) in &variants {
            match variant {
                Ok(variant) => attachments::add(site, variant, files, warnings),
                Err(errors) => failures.add(moved(built, &controls, *number).join(", "), errors),
            }
        }
        let made = in_parallel(site.course.environment.workers, &variants, warnings, |(number, variant), _| {
            let file = |page: &Declared<'_>| {
                let path = format!("{}{number}.js", folder(page.outline.locale.tag(), &built.name));
                (path, File::text(&source, page.file(variant.as_ref().ok(), moved(built, &controls, *number))))
            };
            pages.iter().map(file).collect::<Vec<_>>()
        });
        files.extend(made.into_iter().flatten());
    }
    failures.report(&built.name, warnings);
}

/// The settings that failed, under their errors' messages, since one bad choice spoils many combinations.
#[derive(Default)]
struct Failures(IndexMap<String, Failure>);

struct Failure {
    span: Option<Span>,
    settings: Vec<String>,
}

impl Failures {
    fn add(&mut self, setting: String, errors: &Diagnostics) {
        let error = errors.iter().find(|error| error.severity() > Severity::Warning);
        let reason = error.map_or("it could not be measured", |error| error.message()).to_owned();
        let first = || Failure { span: error.and_then(|error| error.span()).cloned(), settings: Vec::new() };
        self.0.entry(reason).or_insert_with(first).settings.push(setting);
    }

    fn report(self, name: &str, warnings: &mut Diagnostics) {
        for (reason, Failure { span, settings }) in self.0 {
            let problem = Problem::new(format!("`{name}` fails at {}: {reason}", settings[0]))
                .hint("readers are told that it has no result; mend it, or take the choice out of `[explore]`");
            let mut warning = match span {
                Some(span) => problem.at(&span),
                None => problem.into(),
            };
            if settings.len() > 1 {
                warning = warning.note(format!("and at {} more, such as {}", settings.len() - 1, settings[1]));
            }
            warnings.push(warning.with_severity(Severity::Warning));
        }
    }
}
