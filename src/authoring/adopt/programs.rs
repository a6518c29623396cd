//! Finds the files in an old lesson's code blocks, and the programs whose output it shows.

use std::sync::Arc;

use super::blocks::{Block, Excerpt, fenced_blocks, stem};
use super::commands;
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::statements::{Names, is_output_label};

/// The labels of a block that may be output, beside those of plain text.
const DATA_LABELS: [&str; 3] = ["json", "jsonl", "yaml"];
const PROMPT: &str = "$ ";

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub code: Excerpt,
}

impl File {
    pub fn contents(&self) -> String {
        format!("{}\n", self.code.text)
    }
}

#[derive(Clone)]
pub struct Program {
    pub name: String,
    /// Its index in [`Programs::versions`].
    pub version: usize,
    pub run: Vec<String>,
    /// What the lesson says that it prints.
    pub pasted: Excerpt,
}

impl Program {
    /// For messages.
    pub fn command(&self) -> String {
        self.run.join(" ")
    }
}

pub struct Programs {
    /// The files of each folder. A lesson that shows a file again, changed, starts another.
    pub versions: Vec<Vec<File>>,
    pub programs: Vec<Program>,
}

struct Finder<'a> {
    found: Programs,
    names: &'a mut Names,
    /// The files since the last output.
    unrun: Vec<String>,
    /// The SQL files that printed nothing of their own.
    sql_setup: Vec<String>,
    /// The command that the lesson has just shown, and the file that it names.
    shown: Option<(Vec<String>, String)>,
}

impl Programs {
    pub fn find(source: &Arc<Source>, names: &mut Names, diagnostics: &mut Diagnostics) -> Self {
        let found = Self { versions: vec![Vec::new()], programs: Vec::new() };
        let mut finder = Finder { found, names, unrun: Vec::new(), sql_setup: Vec::new(), shown: None };
        for block in fenced_blocks(source.text()) {
            match block.file() {
                Some((name, _)) if name.split('/').any(|part| part.is_empty() || part.starts_with(['.', '-'])) => {
                    let problem = Problem::new(format!("`{name}` is hidden or outside the lesson's folder"))
                        .hint("this block stays as it is typed; give the file a plain name to have it written");
                    diagnostics
                        .push(problem.at(&source.span(block.lines[0].range.clone())).with_severity(Severity::Warning));
                }
                Some((name, code)) => finder.add_file(name, code),
                None => finder.read_other(&block),
            }
        }
        finder.found
    }

    /// The versions that a program runs in.
    pub fn used_versions(&self) -> impl Iterator<Item = (usize, &Vec<File>)> {
        let is_used = |version: usize| self.programs.iter().any(|program| program.version == version);
        self.versions.iter().enumerate().filter(move |(version, _)| is_used(*version))
    }
}

impl Finder<'_> {
    fn files(&self) -> &[File] {
        self.found.versions.last().map_or(&[], Vec::as_slice)
    }

    fn add_file(&mut self, name: &str, code: Excerpt) {
        // Some disks don't tell `A.py` from `a.py`.
        let is_same = |file: &File| file.name.eq_ignore_ascii_case(name);
        if self.files().iter().any(is_same) {
            let kept = self.files().iter().filter(|file| !is_same(file)).cloned().collect();
            self.found.versions.push(kept);
        }
        if let Some(files) = self.found.versions.last_mut() {
            files.push(File { name: name.to_owned(), code });
        }
        self.unrun.push(name.to_owned());
        self.shown = None;
    }

    /// A block that is no file: a session at a prompt, a command, output, or something of no concern.
    fn read_other(&mut self, block: &Block) {
        let is_text = is_output_label(&block.language);
        let is_shell = commands::is_shell_label(&block.language);
        if (is_text || is_shell) && block.lines.first().is_some_and(|line| line.text.starts_with(PROMPT)) {
            return self.read_session(block);
        }
        let lines: Vec<&str> = block.lines.iter().map(|line| line.text.as_str()).collect();
        if is_shell && let Some(command) = self.command_in(&lines) {
            self.shown = Some(command);
        } else if (is_text || DATA_LABELS.contains(&block.language.as_str()))
            && let Some(pasted) = Excerpt::of(&block.lines)
        {
            self.add_program(pasted);
        }
    }

    fn read_session(&mut self, block: &Block) {
        let mut typed: Vec<&str> = Vec::new();
        for step in block.lines.chunk_by(|_, next| !next.text.starts_with(PROMPT)) {
            typed.push(&step[0].text[PROMPT.len()..]);
            self.shown = self.command_in(&typed);
            if let Some(pasted) = Excerpt::of(&step[1..]) {
                if self.shown.is_some() {
                    self.add_program(pasted);
                }
                typed.clear();
            }
        }
    }

    /// Only lines that name one of the lesson's files are run, which leaves out such as `pip install`.
    fn command_in(&self, lines: &[&str]) -> Option<(Vec<String>, String)> {
        let named = |line: &str| self.files().iter().find(|file| commands::names(line, &file.name));
        let is_command = |line: &&str| !line.trim_start().starts_with('#') && named(line).is_some();
        let lines: Vec<&str> = lines.iter().copied().filter(is_command).collect();
        Some((commands::typed(&lines), named(lines.last()?)?.name.clone()))
    }

    fn add_program(&mut self, pasted: Excerpt) {
        let Some((run, file)) = self.shown.take().or_else(|| self.usual_command()) else { return };
        let setup = self.unrun.drain(..).filter(|other| commands::is_sql(other) && *other != file);
        self.sql_setup.extend(setup);
        let name = self.names.take(&[stem(&file).to_owned()]);
        self.found.programs.push(Program { name, version: self.found.versions.len() - 1, run, pasted });
    }

    /// Runs the last new file that no other loads. If only a library is new, that is the last one that loads it.
    fn usual_command(&self) -> Option<(Vec<String>, String)> {
        let runnable = || self.files().iter().rev().filter(|file| commands::is_runnable(&file.name));
        let loader_of =
            |name: &str| runnable().find(|other| other.name != name && commands::loads(&other.code.text, name));
        let new = || runnable().filter(|file| self.unrun.contains(&file.name));
        let main = new().find(|file| loader_of(&file.name).is_none());
        let main = main.or_else(|| self.unrun.iter().rev().find_map(|name| loader_of(name)))?;

        let mut setup: Vec<&str> = Vec::new();
        for file in self.sql_setup.iter().chain(&self.unrun) {
            let is_read = commands::loads(&main.code.text, file) || setup.contains(&file.as_str());
            if commands::is_sql(file) && *file != main.name && !is_read {
                setup.push(file);
            }
        }
        let run = match main.code.text.starts_with("#!/bin/sh") {
            true => vec!["sh".to_owned(), main.name.clone()],
            false => commands::usual(&main.name, &setup),
        };
        Some((run, main.name.clone()))
    }
}
