//! One way in which a folder is not as it should be, and how that is told.

use crate::diagnostic::{Diagnostic, Problem, Severity, native};
use crate::machine::names::Unportable;
use crate::publish::File;

pub struct Difference<'a> {
    /// Within the folder.
    pub path: String,
    pub state: State<'a>,
}

pub enum State<'a> {
    Missing(&'a File),
    Stale(&'a File),
    /// Ours, and changed by hand since.
    Edited(&'a File),
    /// Someone else's file has its name.
    Foreign(&'a File),
    /// A link has its name.
    Link(&'a File),
    Unreadable(String),
    /// Some system can't hold its name, so it is never written.
    Unportable(&'a File, Unportable),
    /// Ours, and no longer made.
    Left,
    LeftAndEdited,
    /// No longer made, but a link put it outside the project, where it may be another project's.
    LeftOutside,
}

impl<'a> Difference<'a> {
    /// What to write there, if writing is allowed.
    pub fn replacement(&self, force: bool) -> Option<&'a File> {
        match self.state {
            State::Missing(file) | State::Stale(file) => Some(file),
            State::Edited(file) | State::Foreign(file) | State::Link(file) if force => Some(file),
            _ => None,
        }
    }

    pub fn is_removal(&self, force: bool) -> bool {
        matches!(self.state, State::Left) || (force && matches!(self.state, State::LeftAndEdited))
    }

    /// `folder` is the folder's name in messages, and `command` the one that writes it.
    pub(super) fn describe(&self, folder: &str, command: &str) -> Diagnostic {
        let name = native(format!("{folder}/{}", self.path));
        let edit_the_source = |file: &File| {
            format!(
                "make the change in {} instead; `deney {command} --force` overwrites this file",
                native(&file.source)
            )
        };
        let (fault, hint) = match &self.state {
            State::Missing(_) => ("is missing".to_owned(), format!("run `deney {command}`")),
            State::Stale(_) => ("is stale".to_owned(), format!("run `deney {command}`")),
            State::Edited(file) => ("was edited by hand".to_owned(), edit_the_source(file)),
            State::Foreign(file) => {
                ("was not written by deney, or has lost its marker".to_owned(), edit_the_source(file))
            }
            State::Link(_) => (
                "is a link, which is never written through".to_owned(),
                format!("remove it; `deney {command} --force` puts the file in its place"),
            ),
            State::Unreadable(reason) => {
                (format!("cannot be read: {reason}"), "it is as it was; allow reading it, or remove it".to_owned())
            }
            State::Unportable(file, reason) => {
                return reason
                    .problem(&name)
                    .hint(format!("its name comes from {}; change it", native(&file.source)))
                    .into();
            }
            State::Left => {
                ("is stale: nothing makes it any more".to_owned(), format!("run `deney {command}` to remove it"))
            }
            State::LeftAndEdited => (
                "is no longer made, but was edited by hand, so it stays".to_owned(),
                "delete it, or delete its marker line to make it yours".to_owned(),
            ),
            State::LeftOutside => (
                "is not made by this project, but a link puts it outside the project, so it stays".to_owned(),
                "delete it yourself, unless it belongs to another project".to_owned(),
            ),
        };
        let severity = match self.state {
            State::Unreadable(_) => Severity::Error,
            State::LeftAndEdited | State::LeftOutside => Severity::Warning,
            _ => Severity::Failure,
        };
        let problem = Problem::new(format!("{name} {fault}")).hint(hint);
        Diagnostic::from(problem).with_severity(severity)
    }
}
