//! Finds the files in an old lesson's code blocks, and the programs whose output it shows.

use std::rc::Rc;
use std::sync::Arc;

use super::blocks::{Block, Excerpt, fenced_blocks, stem};
use super::commands;
use super::earlier::Earlier;
use super::program_file::ProgramFile;
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::maps::{HashMap, IndexMap, IndexSet};
use crate::statements::{Names, is_output_label};

/// The labels of a block that may be output, beside those of plain text.
const DATA_LABELS: [&str; 4] = ["json", "jsonl", "yaml", "error"];
const PYTHON_LABELS: [&str; 3] = ["python", "python3", "py"];
const PROMPT: &str = "$ ";
/// Runs the Python blocks that have no file name.
const STEPS: (&str, &str) = ("steps.py", include_str!("steps.py"));

pub struct File {
    pub name: String,
    pub text: String,
    /// Where the lesson shows it, unless it is ours.
    pub shown: Option<std::ops::Range<usize>>,
    /// A lesson that shows a file again, changed, starts another folder. They count from 0.
    pub version: usize,
}

#[derive(Clone)]
pub struct Program {
    pub name: String,
    pub version: usize,
    pub run: Vec<String>,
    /// What the lesson says that it prints.
    pub pasted: Excerpt,
    /// The files of earlier versions that it loads, by their places in [`Programs::files`].
    pub older_files: Vec<usize>,
    /// Those of earlier lessons.
    pub shared_files: Vec<Rc<ProgramFile>>,
    /// Whether it is a block with no file name, which may be a mere sketch.
    pub is_step: bool,
}

impl Program {
    /// For messages.
    pub fn command(&self) -> String {
        self.run.join(" ")
    }
}

#[derive(Default)]
pub struct Programs {
    pub files: Vec<File>,
    pub programs: Vec<Program>,
}

struct Finder<'a> {
    found: Programs,
    names: &'a mut Names,
    earlier: &'a Earlier<'a>,
    version: usize,
    /// The last file of each name. Some disks don't tell `A.py` from `a.py`, so the names are in lower case.
    current: IndexMap<String, usize>,
    /// The files since the last output.
    unrun: Vec<String>,
    /// The SQL files that printed nothing of their own.
    sql_setup: Vec<String>,
    /// The command that the lesson has just shown, and the file that it names.
    shown: Option<(Vec<String>, String)>,
    /// The Python blocks with no file name so far, and how many of them are files by now.
    steps: Vec<Excerpt>,
    steps_kept: usize,
}

impl Programs {
    pub fn find(source: &Arc<Source>, names: &mut Names, earlier: &Earlier<'_>, diagnostics: &mut Diagnostics) -> Self {
        let mut finder = Finder {
            found: Self::default(),
            names,
            earlier,
            version: 0,
            current: IndexMap::default(),
            unrun: Vec::new(),
            sql_setup: Vec::new(),
            shown: None,
            steps: Vec::new(),
            steps_kept: 0,
        };
        let mut warn = |problem: Problem, block: &Block| {
            let place = source.span(block.lines.first().map_or(0..0, |line| line.range.clone()));
            diagnostics.push(problem.at(&place).with_severity(Severity::Warning));
        };
        let blocks = fenced_blocks(source.text());
        for (index, block) in blocks.iter().enumerate() {
            let follows_step = index.checked_sub(1).is_some_and(|before| step_in(&blocks[before]).is_some());
            let count = finder.found.programs.len();
            match block.file() {
                Some((name, _)) if name.split('/').any(|part| part.is_empty() || part.starts_with(['.', '-'])) => {
                    let problem = Problem::new(format!("`{name}` is hidden or outside the lesson's folder"));
                    warn(
                        problem.hint("this block stays as it is typed; give the file a plain name to have it written"),
                        block,
                    );
                }
                Some((name, code)) => finder.add_file(name, code),
                None => finder.read_other(block, follows_step),
            }
            if block.language == "output" && finder.found.programs.len() == count {
                let problem = Problem::new("this output stays as it is typed, since no file above it gives it");
                warn(problem.hint("to have its program run, name that in its first line, as in `// demo.mjs`"), block);
            }
        }
        finder.found
    }
}

fn step_in(block: &Block) -> Option<Excerpt> {
    let is_step = PYTHON_LABELS.contains(&block.language.as_str()) && block.file().is_none();
    Excerpt::of(&block.lines).filter(|code| is_step && !code.text.starts_with(">>>"))
}

impl Finder<'_> {
    fn files(&self) -> impl DoubleEndedIterator<Item = &File> {
        self.current.values().map(|file| &self.found.files[*file])
    }

    fn add_file(&mut self, name: &str, code: Excerpt) {
        self.keep(name, code.text, Some(code.range));
        self.unrun.push(name.to_owned());
        self.shown = None;
    }

    fn keep(&mut self, name: &str, text: String, shown: Option<std::ops::Range<usize>>) {
        let is_again = self.current.shift_remove(&name.to_lowercase()).is_some();
        let has_borrowed = |program: &Program| program.shared_files.iter().any(|file| file.name == name);
        let of_version = self.found.programs.iter().rev().take_while(|program| program.version == self.version);
        if is_again || of_version.into_iter().any(has_borrowed) {
            self.version += 1;
        }
        self.current.insert(name.to_lowercase(), self.found.files.len());
        self.found.files.push(File { name: name.to_owned(), text, shown, version: self.version });
    }

    /// A block that is no file: a session at a prompt, a command, output, or something of no concern.
    fn read_other(&mut self, block: &Block, follows_step: bool) {
        let is_text = is_output_label(&block.language);
        let is_shell = commands::is_shell_label(&block.language);
        if (is_text || is_shell) && block.lines.first().is_some_and(|line| line.text.starts_with(PROMPT)) {
            return self.read_session(block);
        }
        self.steps.extend(step_in(block));
        let lines: Vec<&str> = block.lines.iter().map(|line| line.text.as_str()).collect();
        if is_shell && let Some(command) = self.command_in(&lines) {
            self.shown = Some(command);
        } else if (is_text || DATA_LABELS.contains(&block.language.as_str()))
            && let Some(pasted) = Excerpt::of(&block.lines)
        {
            match self.shown.take().or_else(|| self.usual_command()) {
                Some((run, file)) => self.add_program(run, &file, pasted, false),
                None if follows_step && (is_text || block.language == "error") => self.add_step(pasted),
                None => {}
            }
        }
    }

    fn read_session(&mut self, block: &Block) {
        let mut typed: Vec<&str> = Vec::new();
        for step in block.lines.chunk_by(|_, next| !next.text.starts_with(PROMPT)) {
            typed.push(&step[0].text[PROMPT.len()..]);
            self.shown = self.command_in(&typed);
            if let Some(pasted) = Excerpt::of(&step[1..]) {
                if let Some((run, file)) = self.shown.take() {
                    self.add_program(run, &file, pasted, false);
                }
                typed.clear();
            }
        }
    }

    /// Only lines that name a file of the course are run, which leaves out such as `pip install`.
    fn command_in(&self, lines: &[&str]) -> Option<(Vec<String>, String)> {
        let named = |line: &str| {
            let shared = commands::loaded_words(line).into_iter().filter_map(|word| self.earlier.file(word));
            let mut names = self.files().map(|file| &file.name).chain(shared.map(|file| &file.name));
            names.find(|name| commands::names(line, name)).cloned()
        };
        let is_command = |line: &&str| !line.trim_start().starts_with('#') && named(line).is_some();
        let lines: Vec<&str> = lines.iter().copied().filter(is_command).collect();
        Some((commands::typed(&lines), named(lines.last()?)?))
    }

    fn add_step(&mut self, pasted: Excerpt) {
        if self.steps_kept == 0 {
            self.keep(STEPS.0, STEPS.1.trim_end().to_owned(), None);
        }
        let name_of = |step: usize| format!("step-{step}.py");
        while let Some(code) = self.steps.get(self.steps_kept).cloned() {
            self.steps_kept += 1;
            self.keep(&name_of(self.steps_kept), code.text, Some(code.range));
        }
        let run = [commands::usual(STEPS.0, &[]), vec![self.steps_kept.to_string()]].concat();
        self.add_program(run, &name_of(self.steps_kept), pasted, true);
    }

    fn add_program(&mut self, run: Vec<String>, file: &str, pasted: Excerpt, is_step: bool) {
        let setup = self.unrun.drain(..).filter(|other| commands::is_sql(other) && other != file);
        self.sql_setup.extend(setup);
        let name = self.names.take(&[stem(file).to_owned()]);
        let (older_files, shared_files) = self.files_from_elsewhere(&run, is_step);
        let version = self.version;
        self.found.programs.push(Program { name, version, run, pasted, older_files, shared_files, is_step });
    }

    /// Those that the command loads, directly or not. The lesson's data files count as loaded, since a program may
    /// find them by a pattern.
    fn files_from_elsewhere(&self, run: &[String], is_step: bool) -> (Vec<usize>, Vec<Rc<ProgramFile>>) {
        let files = &self.found.files;
        let mut by_word: HashMap<&str, usize> = HashMap::default();
        for index in self.current.values().copied() {
            let name = &files[index].name;
            by_word.extend([(stem(name), index), (name.rsplit('/').next().unwrap_or(name), index)]);
        }
        let is_needed = |file: &File| !commands::is_runnable(&file.name) || (is_step && file.name.starts_with("step"));
        let mut own: IndexSet<usize> = self.current.values().copied().filter(|own| is_needed(&files[*own])).collect();
        let mut shared: IndexMap<&str, &Rc<ProgramFile>> = IndexMap::default();
        let command = run.join(" ");
        let mut unread: Vec<&str> = own.iter().map(|own| files[*own].text.as_str()).chain([command.as_str()]).collect();
        while let Some(source) = unread.pop() {
            for word in commands::loaded_words(source) {
                match (by_word.get(word), self.earlier.file(word)) {
                    (Some(index), _) => unread.extend(own.insert(*index).then(|| files[*index].text.as_str())),
                    (None, Some(file)) if !self.current.contains_key(&file.name.to_lowercase()) => {
                        unread.extend(shared.insert(&file.name, file).is_none().then_some(file.text.as_str()));
                    }
                    _ => {}
                }
            }
        }
        own.retain(|index| files[*index].version != self.version);
        (own.into_iter().collect(), shared.into_values().cloned().collect())
    }

    /// Runs the last new file that no other loads. If only a library is new, that is the last one that loads it.
    fn usual_command(&self) -> Option<(Vec<String>, String)> {
        let runnable = || self.files().rev().filter(|file| commands::is_runnable(&file.name));
        let loader_of = |name: &str| runnable().find(|other| other.name != name && commands::loads(&other.text, name));
        let new = || runnable().filter(|file| self.unrun.contains(&file.name));
        let main = new().find(|file| loader_of(&file.name).is_none());
        let main = main.or_else(|| self.unrun.iter().rev().find_map(|name| loader_of(name)))?;

        let mut setup: Vec<&str> = Vec::new();
        for file in self.sql_setup.iter().chain(&self.unrun) {
            let is_read = commands::loads(&main.text, file) || setup.contains(&file.as_str());
            if commands::is_sql(file) && *file != main.name && !is_read {
                setup.push(file);
            }
        }
        let run = match main.text.starts_with("#!/bin/sh") {
            true => vec!["sh".to_owned(), main.name.clone()],
            false => commands::usual(&main.name, &setup),
        };
        Some((run, main.name.clone()))
    }
}
