//! One file of a lesson's programs, with the params that its constants became.

use std::ops::Range;

use crate::statements::Given;

#[derive(Clone, Default)]
pub struct ProgramFile {
    /// As its program opens it.
    pub name: String,
    /// From the project's folder, without `.hbs`.
    pub path: String,
    /// As the lesson shows it.
    pub text: String,
    /// The same with its params, if it has any.
    pub template: Option<String>,
    pub params: Vec<Param>,
    /// Where it has a param's number typed inside a text.
    pub notes: Vec<String>,
    pub version: usize,
    pub shown: Option<Range<usize>>,
    /// Whether some lesson shows it, so that a later one may load it.
    pub is_for_readers: bool,
    /// Whether a program that works needs it. The others stay typed in the lesson.
    pub is_kept: bool,
    /// The earlier lesson that has it in its folder, if one does.
    pub lesson: Option<usize>,
}

impl ProgramFile {
    /// Its path and its contents.
    pub fn stored(&self) -> (String, String) {
        match &self.template {
            Some(template) => (format!("{}.hbs", self.path), format!("{template}\n")),
            None => (self.path.clone(), format!("{}\n", self.text)),
        }
    }
}

#[derive(Clone)]
pub struct Param {
    pub given: Given,
    /// As the experiment file has it.
    pub value: String,
    /// The earlier lesson that declares it.
    pub from: Option<usize>,
}
