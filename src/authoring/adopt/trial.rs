//! Runs and builds the new lesson in a folder of its own, before anything is written to the project.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::experiment::{Folders, program_section};
use super::programs::{File, Program, Programs};
use crate::course::layout::{self, EXPERIMENTS, experiment_of, template_of};
use crate::course::{experiments, measure};
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::lesson::{Edition, Lesson, Partials};
use crate::machine::Folder;
use crate::maps::HashSet;
use crate::project::Project;
use crate::results::Results;
use crate::statements::{Printout, Prose};

const MOST_LINES_SHOWN: usize = 3;

pub struct Trial<'a> {
    project: &'a Project,
    name: &'a str,
    folder: tempfile::TempDir,
}

/// A program of the lesson that ran.
pub struct Running {
    pub program: Program,
    pub files: Vec<File>,
    /// Its part of the experiment file.
    pub section: String,
    pub output: String,
    /// Whether that is not what was pasted.
    pub has_changed: bool,
}

impl<'a> Trial<'a> {
    pub fn new(project: &'a Project, name: &'a str) -> Result<Self, Problem> {
        Ok(Self { project, name, folder: tempfile::tempdir().map_err(unwritable)? })
    }

    /// `file` is a path from the project's folder.
    fn write(&self, file: &str, text: &str) -> Result<(), Problem> {
        let path = self.folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).map_err(unwritable)?;
        std::fs::write(path, text).map_err(unwritable)
    }

    /// Runs each after those of its folder that work, so that one that fails leaves the others. Such a one is reported, and stays typed.
    pub fn run(
        &self,
        lesson: &Arc<Source>,
        programs: &Programs,
        folders: &Folders<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Running>, Problem> {
        for (version, files) in programs.used_versions() {
            for file in files {
                self.write(&format!("{}/{}", folders.in_project(version), file.name), &file.contents())?;
            }
        }
        let mut running: Vec<Running> = Vec::new();
        for program in &programs.programs {
            let section = program_section(program, programs, folders);
            let first_line = program.pasted.text.lines().next().unwrap_or_default();
            let place = lesson.span(program.pasted.range.start..program.pasted.range.start + first_line.len());
            let mut report = |problem: Problem| diagnostics.push(problem.at(&place).with_severity(Severity::Failure));
            let stays_typed = "its blocks stay as they are typed; to adopt them, mend that and run `adopt` again";
            let earlier = running.iter().filter(|earlier| earlier.program.version == program.version);
            let sections: String = earlier.map(|earlier| earlier.section.as_str()).chain([section.as_str()]).collect();
            let output = match self.measure(Some(&sections)) {
                Ok(results) => results.output(&program.name).unwrap_or_default().to_owned(),
                Err(faults) => {
                    let cause = faults.iter().map(|fault| fault.message()).collect::<Vec<_>>().join("\n");
                    report(Problem::new(format!("`{}` did not run: {cause}", program.command())).hint(stays_typed));
                    continue;
                }
            };
            let own = Running {
                program: program.clone(),
                files: programs.versions[program.version].clone(),
                section,
                has_changed: !read_alike(&output, &program.pasted.text),
                output,
            };
            if own.has_changed {
                let problem =
                    Problem::new(format!("`{}` no longer prints this{}", program.command(), own.differences()));
                if !own.resembles_pasted() {
                    report(problem.hint(stays_typed));
                    continue;
                }
                report(problem.hint("the lesson will show what it prints now, so read the sentences about it again"));
            }
            running.push(own);
        }
        Ok(running)
    }

    /// With no `experiment` text, the lesson has the project's experiment of its name, or none.
    fn measure(&self, experiment: Option<&str>) -> Result<Arc<Results>, Diagnostics> {
        self.project.install(|| {
            let mut environment = self.project.environment();
            let mut files = layout::find(&environment.root, EXPERIMENTS, "toml")?;
            if let Some(text) = experiment {
                self.write(&experiment_of(self.name), text)?;
                files.insert(self.name.to_owned(), self.folder.path().join(experiment_of(self.name)));
                environment.root = Folder::new(self.folder.path(), environment.root.files);
            } else if !files.contains_key(self.name) {
                return measure::no_results(&environment, self.name).ok_or_else(Diagnostics::default);
            }
            let (mut diagnostics, mut runner) = (Diagnostics::default(), self.project.runner());
            let wanted = [self.name.to_owned()].into_iter();
            let checked = experiments::load(&environment, &files, wanted, |_| Ok(()), &mut diagnostics);
            let mut measured = measure::measure(&environment, checked.values(), &mut runner, &mut diagnostics);
            measured.remove(self.name).ok_or(diagnostics)
        })
    }

    /// The Markdown that each template gives.
    pub fn build<const N: usize>(
        &self,
        experiment: Option<&str>,
        templates: [&str; N],
    ) -> Result<[String; N], Diagnostics> {
        let results = self.measure(experiment)?;
        self.project.install(|| {
            let mut built = templates.map(|_| String::new());
            for (template, markdown) in templates.iter().zip(&mut built) {
                let lesson = Lesson::parse(self.name, &Source::new(template_of(self.name), template))?;
                let edition = Edition { locale: &lesson.locale, translator: None };
                let rendered = lesson.render(&Partials::default(), &results, edition, false);
                if rendered.diagnostics.fails() {
                    return Err(rendered.diagnostics);
                }
                *markdown = rendered.document.markdown();
            }
            Ok(built)
        })
    }
}

fn unwritable(error: std::io::Error) -> Problem {
    Problem::new(format!("cannot try the lesson in {}: {error}", std::env::temp_dir().display()))
        .hint("nothing was written; make room there, or name another folder with TMPDIR")
}

/// Spaces at a line's end and blank lines at either end are lost when output is pasted.
fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect()
}

/// Pasting may also change the kind or number of spaces, and the Unicode form of accents.
fn read_alike(one: &str, other: &str) -> bool {
    let words = |line: &str| line.split_whitespace().map(|word| word.nfc().collect()).collect::<Vec<String>>();
    lines(one).into_iter().map(words).eq(lines(other).into_iter().map(words))
}

impl Running {
    /// What the lesson's numbers were copied from.
    pub fn printout(&self, prose: &Prose) -> Printout<'_> {
        let text = if self.has_changed { &self.program.pasted.text } else { &self.output };
        Printout::new(&self.program.name, text, prose.numbers())
    }

    /// Whether `{{output}}` gives the pasted text back to the byte.
    pub fn prints_pasted(&self) -> bool {
        self.output.trim_end_matches('\n') == self.program.pasted.text
    }

    /// A block with none of the output's words is something else, such as a drawing.
    fn resembles_pasted(&self) -> bool {
        let words = |text| str::split(text, |c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let pasted: HashSet<&str> = words(&self.program.pasted.text).collect();
        !self.output.trim().is_empty() && (pasted.is_empty() || words(&self.output).any(|word| pasted.contains(word)))
    }

    fn differences(&self) -> String {
        let (pasted, printed) = (lines(&self.program.pasted.text), lines(&self.output));
        let pairs = (0..pasted.len().max(printed.len())).map(|line| (pasted.get(line), printed.get(line)));
        let mut text = String::new();
        for (count, (old, new)) in pairs.filter(|(old, new)| old != new).enumerate() {
            if count == MOST_LINES_SHOWN {
                return text + "\n…";
            }
            let [old, new] = [old, new].map(|line| line.copied().unwrap_or("(no line)"));
            text += &format!("\npasted: {old:.160}\nnow:    {new:.160}");
        }
        text
    }

    /// The file that has a printed number with the words beside it, as in `print("crash at 55000")`.
    pub fn file_with_text_of(&self, output: &str, number: &Range<usize>) -> Option<&str> {
        const REACH: usize = 6;
        let with_before = &output[output.floor_char_boundary(number.start.saturating_sub(REACH))..number.end];
        let with_after = &output[number.start..output.ceil_char_boundary(number.end + REACH)];
        let is_text = |text: &&str| text.contains(char::is_alphabetic) && !text.contains('\n');
        let texts: Vec<&str> = [with_before, with_after].into_iter().filter(is_text).collect();
        let file = self.files.iter().find(|file| {
            let printing = |line: &&str| line.contains(['"', '\'', '`']);
            !texts.is_empty()
                && file.code.text.lines().filter(printing).any(|line| texts.iter().all(|text| line.contains(text)))
        });
        file.map(|file| file.name.as_str())
    }
}
