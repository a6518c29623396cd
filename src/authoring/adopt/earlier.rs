//! The lessons that have been adopted so far, whose files a later one can load and whose numbers it can quote.

use std::rc::Rc;

use super::adopted::Adopted;
use super::blocks::stem;
use super::program_file::ProgramFile;
use crate::expr::printed::numbers_in;
use crate::maps::{HashMap, IndexSet};
use crate::statements::Prose;

/// These bound the work for one lesson, however long the course is.
const MOST_QUOTED: usize = 6;
const MOST_RECENT: usize = 3;

#[derive(Default)]
pub struct Earlier<'p> {
    pub lessons: Vec<Adopted<'p>>,
    /// The last file that was shown under each name, by that name with its extension and without.
    files: HashMap<String, Rc<ProgramFile>>,
    /// The last lesson that printed each number, or was given it.
    numbers: HashMap<u64, usize>,
}

impl<'p> Earlier<'p> {
    pub fn add(&mut self, mut adopted: Adopted<'p>) {
        let index = self.lessons.len();
        for (used, quote) in adopted.values.take_quotes() {
            self.lessons[used].values = quote.values;
            self.lessons[used].used_by.insert(adopted.report.name.clone());
        }
        for lender in adopted.experiment.files.borrowed.iter().filter_map(|file| file.lesson) {
            self.lessons[lender].used_by.insert(adopted.report.name.clone());
        }
        for file in adopted.experiment.files.own.iter().filter(|file| file.is_for_readers) {
            let shared = Rc::new(ProgramFile { lesson: file.is_kept.then_some(index), ..file.clone() });
            self.files.insert(stem(&file.name).to_owned(), Rc::clone(&shared));
            self.files.insert(file.name.rsplit('/').next().unwrap_or_default().to_owned(), shared);
        }
        for running in &adopted.experiment.running {
            for line in running.output.lines() {
                let ranges = numbers_in(line, running.notation).into_iter();
                let numbers = ranges.filter_map(|range| running.notation.parse_printed(&line[range]));
                self.numbers.extend(numbers.map(|number| (number.to_f64().to_bits(), index)));
            }
        }
        let params = adopted.experiment.files.params.iter();
        self.numbers.extend(params.map(|param| (param.given.number.to_f64().to_bits(), index)));
        self.lessons.push(adopted);
    }

    pub fn file(&self, word: &str) -> Option<&Rc<ProgramFile>> {
        self.files.get(word)
    }

    /// The lessons that this text may quote, the latest first.
    pub fn quoted_by(&self, prose: &Prose) -> Vec<usize> {
        let telling = prose.numbers().filter(|number| number.significant_digits() >= 3);
        let holders = telling.filter_map(|number| self.numbers.get(&number.quantity().to_bits()).copied());
        let recent = (0..self.lessons.len()).rev().take(MOST_RECENT);
        let mut lessons: Vec<usize> = recent.chain(holders).collect::<IndexSet<_>>().into_iter().collect();
        lessons.truncate(MOST_QUOTED);
        lessons.sort_by(|a, b| b.cmp(a));
        lessons
    }
}
