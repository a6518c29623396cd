//! PO text to a catalog.

use std::ops::Range;
use std::sync::Arc;

use super::{Catalog, ESCAPES, Entry, ISOLATE, Layout, flags};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, Span};
use crate::maps::HashMap;

/// A file with more faults than this is not a catalog, and the rest of it is not read.
const MOST_ERRORS: usize = 100;
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

impl Catalog {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostics> {
        let mut reader = Reader::new(source);
        let mut start = 0;
        for line in source.text().split('\n') {
            if let Err(error) = reader.line(start..start + line.len()) {
                reader.errors.push(error);
                reader.damaged = true;
            }
            if reader.errors.len() >= MOST_ERRORS {
                return Err(reader.errors);
            }
            start += line.len() + 1;
        }
        reader.finish()
    }
}

/// The parts of an entry that hold a string, in the order that they must come in.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Field {
    PreviousContext,
    PreviousSource,
    PreviousPlural,
    Context,
    Source,
    Plural,
    Translation(usize),
}

impl Field {
    fn named(keyword: &str, previous: bool) -> Option<Self> {
        Some(match (keyword, previous) {
            ("msgctxt", true) => Self::PreviousContext,
            ("msgid", true) => Self::PreviousSource,
            ("msgid_plural", true) => Self::PreviousPlural,
            (_, true) => return None,
            ("msgctxt", _) => Self::Context,
            ("msgid", _) => Self::Source,
            ("msgid_plural", _) => Self::Plural,
            ("msgstr", _) => Self::Translation(0),
            _ => Self::Translation(keyword.strip_prefix("msgstr[")?.strip_suffix(']')?.parse::<u8>().ok()?.into()),
        })
    }

    fn may_follow(self, last: Option<Self>, entry: &Entry) -> bool {
        match self {
            Self::Plural => last == Some(Self::Source),
            Self::Translation(0) => matches!(last, Some(Self::Source | Self::Plural)),
            Self::Translation(form) => entry.plural_source.is_some() && last == Some(Self::Translation(form - 1)),
            _ => last < Some(self),
        }
    }

    fn text(self, entry: &mut Entry) -> &mut String {
        match self {
            Self::PreviousContext => entry.previous_context.get_or_insert_default(),
            Self::PreviousSource => entry.previous_source.get_or_insert_default(),
            Self::PreviousPlural => entry.previous_plural_source.get_or_insert_default(),
            Self::Context => entry.context.get_or_insert_default(),
            Self::Source => &mut entry.source,
            Self::Plural => entry.plural_source.get_or_insert_default(),
            Self::Translation(0) => &mut entry.translation,
            Self::Translation(form) => {
                entry.plural_translations.resize(form, String::new());
                &mut entry.plural_translations[form - 1]
            }
        }
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    entries: Vec<Entry>,
    errors: Diagnostics,
    entry: Entry,
    /// The last keyword of `entry`, and its place.
    field: Option<(Field, Range<usize>)>,
    awaits_string: bool,
    /// Comments that no keyword has followed yet, so that it is not known which entry they are of.
    comments: Vec<(&'a str, Range<usize>)>,
    /// An error was reported in `entry`, so what else is wrong with it is likely an echo.
    damaged: bool,
    /// Where the last comment starts.
    last_comment: usize,
    /// From the first keyword of `entry` through its last string so far, unless a comment stands in between.
    texts: Option<Range<usize>>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Arc<Source>) -> Self {
        Self {
            source,
            entries: Vec::new(),
            errors: Diagnostics::default(),
            entry: Entry::default(),
            field: None,
            awaits_string: false,
            comments: Vec::new(),
            damaged: false,
            last_comment: 0,
            texts: None,
        }
    }

    fn error(&self, range: Range<usize>, message: impl Into<String>, hint: &str) -> Diagnostic {
        Problem::new(message).hint(hint).at(&self.source.span(range))
    }

    fn line(&mut self, range: Range<usize>) -> Result<(), Diagnostic> {
        let line = self.source.text()[range.clone()].trim_start();
        if CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
            let hint = "keep the right version of these lines, and delete the other and the marker lines";
            return Err(self.error(range, "this catalog has an unresolved merge conflict", hint));
        }
        let prefix = ["#~|", "#~ |", "#~", "#|"].into_iter().find(|prefix| line.starts_with(prefix)).unwrap_or("");
        let (obsolete, previous) = (prefix.contains('~'), prefix.contains('|'));
        let mut rest = line[prefix.len()..].trim_start();
        let mut after_string = false;
        // Where the part that is being read starts. The first takes the line's prefix with it.
        let mut from = range.end - line.len();
        while !rest.is_empty() {
            let at = range.end - rest.len();
            if let Some(comment) = rest.strip_prefix('#') {
                self.comments.push((comment.trim_end(), from..range.end));
                self.last_comment = at;
                if after_string {
                    self.attach_comments();
                }
                break;
            }
            let length = if rest.starts_with('"') {
                after_string = true;
                self.string(at..range.end, obsolete, previous)?
            } else {
                let word = rest.split(|c: char| c == '"' || c.is_whitespace()).next().unwrap_or(rest);
                let field = Field::named(word, previous).ok_or_else(|| self.stray(at..range.end, after_string))?;
                self.keyword(field, at..at + word.len(), obsolete)?;
                word.len()
            };
            self.take_up(from..at + length);
            from = at + length;
            rest = rest[length..].trim_start();
        }
        Ok(())
    }

    fn stray(&self, range: Range<usize>, after_string: bool) -> Diagnostic {
        if after_string {
            self.error(range, "text after the closing quote", "write a quote inside the text as `\\\"`")
        } else if self.awaits_string {
            self.error(range, "this text is not in quotes", "put it between straight double quotes: \"…\"")
        } else {
            let hint = "a line starts with `msgctxt`, `msgid`, `msgstr`, `#` or, to go on with a text, `\"`";
            self.error(range, "this line is not part of an entry", hint)
        }
    }

    fn keyword(&mut self, field: Field, range: Range<usize>, obsolete: bool) -> Result<(), Diagnostic> {
        self.check_string_came();
        if field <= Field::Source && !field.may_follow(self.last_field(), &self.entry) {
            self.end_entry();
        }
        let last = self.last_field();
        if !field.may_follow(last, &self.entry) {
            let hint = "an entry is one `msgctxt`, one `msgid` and one `msgstr`, in that order";
            let error = self.error(range, "this keyword is out of place", hint);
            return if self.damaged { Ok(()) } else { Err(error) };
        }
        if last < Some(Field::Context) {
            self.entry.obsolete = obsolete;
            self.texts = Some(range.clone()).filter(|_| !obsolete);
        }
        self.attach_comments();
        field.text(&mut self.entry);
        if field == Field::Translation(0) {
            self.entry.span = Some(self.source.span(range.clone()));
        }
        (self.field, self.awaits_string) = (Some((field, range)), true);
        Ok(())
    }

    /// Reads the string that starts `range`, and gives its length.
    fn string(&mut self, range: Range<usize>, obsolete: bool, previous: bool) -> Result<usize, Diagnostic> {
        self.awaits_string = false;
        let (text, length) = unquote(&self.source.text()[range.clone()]).map_err(|(problem, within)| {
            problem.at(&self.source.span(range.start + within.start..range.start + within.end))
        })?;
        let range = range.start..range.start + length;
        match self.last_field() {
            Some(field) if previous == (field < Field::Context) && (previous || obsolete == self.entry.obsolete) => {
                match field.text(&mut self.entry) {
                    so_far if so_far.is_empty() => *so_far = text,
                    so_far => so_far.push_str(&text),
                }
            }
            _ if self.damaged => {}
            _ => {
                let hint = "put it after `msgid` or `msgstr`; `#~` or `#|` starts all lines of a text or none";
                return Err(self.error(range, "this text does not belong to the lines above it", hint));
            }
        }
        if let Some(span) = &mut self.entry.span {
            *span = self.source.span(span.range().start..range.end);
        }
        self.texts =
            self.texts.take().filter(|texts| self.last_comment <= texts.start).map(|texts| texts.start..range.end);
        Ok(length)
    }

    fn last_field(&self) -> Option<Field> {
        self.field.as_ref().map(|(field, _)| *field)
    }

    fn complain_of_keyword(&mut self, message: &str, hint: &str) {
        if let Some((_, range)) = self.field.as_ref().filter(|_| !self.damaged) {
            self.errors.push(self.error(range.clone(), message, hint));
            self.damaged = true;
        }
    }

    fn check_string_came(&mut self) {
        if std::mem::take(&mut self.awaits_string) {
            self.complain_of_keyword("no text follows this keyword", "write `\"\"` for an empty text");
        }
    }

    fn attach_comments(&mut self) {
        for (comment, range) in std::mem::take(&mut self.comments) {
            add_comment(&mut self.entry, comment);
            self.take_up(range);
        }
    }

    fn take_up(&mut self, range: Range<usize>) {
        self.entry.extent.get_or_insert(range.clone()).end = range.end;
    }

    fn end_entry(&mut self) {
        if self.entry.span.is_none() {
            self.complain_of_keyword("this entry has no `msgstr`", "end it with `msgstr \"\"`, or delete it");
        }
        let mut entry = std::mem::take(&mut self.entry);
        entry.layout = self.texts.take().map(|texts| Layout { span: self.source.span(texts), digest: entry.digest() });
        if !std::mem::take(&mut self.damaged) && entry.span.is_some() {
            self.entries.push(entry);
        }
        self.field = None;
    }

    fn finish(mut self) -> Result<Catalog, Diagnostics> {
        self.check_string_came();
        // Comments at the end of the file join the last entry, so that they are written again.
        let only_comments = self.field.is_none() && !self.comments.is_empty();
        self.attach_comments();
        if only_comments {
            self.entries.push(std::mem::take(&mut self.entry));
        }
        self.end_entry();
        let Self { mut entries, mut errors, .. } = self;
        check_duplicates(&entries, &mut errors);
        let header = entries.iter().position(|entry| entry.key() == (None, "") && !entry.obsolete);
        let catalog = Catalog { header: header.map(|at| entries.remove(at)), entries };
        errors.keep(check_charset(&catalog));
        errors.or(catalog)
    }
}

/// Files a comment, given without its `#`, by its kind.
fn add_comment(entry: &mut Entry, comment: &str) {
    let text = |text: &str| text.strip_prefix(' ').unwrap_or(text).to_owned();
    if let Some(extracted) = comment.strip_prefix('.') {
        entry.extracted_comments.push(text(extracted));
    } else if comment.starts_with(flags::MARKS) {
        entry.flags.lines.push(comment.to_owned());
    } else if let Some(references) = comment.strip_prefix(':') {
        let mut isolated = false;
        let references = references.split(|c: char| {
            isolated = c == ISOLATE.0 || (isolated && c != ISOLATE.1);
            c.is_whitespace() && !isolated
        });
        let references = references.map(|reference| reference.replace([ISOLATE.0, ISOLATE.1], "").trim().to_owned());
        entry.references.extend(references.filter(|reference| !reference.is_empty()));
    } else {
        entry.translator_comments.push(text(comment));
    }
}

/// The string that starts `line` and its length as typed, or what is wrong and where.
fn unquote(line: &str) -> Result<(String, usize), (Problem, Range<usize>)> {
    let mut bytes = Vec::new();
    let mut at = 1;
    while let Some(plain) = memchr::memchr2(b'"', b'\\', &line.as_bytes()[at..]) {
        bytes.extend_from_slice(&line.as_bytes()[at..at + plain]);
        at += plain + 1;
        if line[..at].ends_with('"') {
            let problem = || Problem::new("the escapes in this text are not UTF-8").hint("type the letters themselves");
            return String::from_utf8(bytes).map(|text| (text, at)).map_err(|_| (problem(), 0..at));
        }
        let (byte, length) = unescape(&line[at..]).ok_or_else(|| {
            let problem = Problem::new("unknown escape").hint("write a backslash as `\\\\`, and a quote as `\\\"`");
            (problem, at - 1..line.len().min(at + 1))
        })?;
        bytes.push(byte);
        at += length;
    }
    let hint = "end the line with a straight `\"`; a text that goes on has quotes around each of its lines";
    Err((Problem::new("this quote is never closed").hint(hint), 0..line.len()))
}

/// The byte that the text after a backslash stands for, and how much of the text does so.
fn unescape(text: &str) -> Option<(u8, usize)> {
    if let Some((_, meaning)) = ESCAPES.iter().find(|(letter, _)| text.starts_with(*letter)) {
        return Some((*meaning as u8, 1));
    }
    let (start, radix) = if text.starts_with('x') { (1, 16) } else { (0, 8) };
    let end = start + text[start..].chars().take(3 - start).take_while(|c| c.is_digit(radix)).count();
    Some((u8::from_str_radix(&text[start..end], radix).ok()?, end))
}

/// An obsolete entry may repeat another: nothing is read from it, and a merge folds the two.
fn check_duplicates(entries: &[Entry], errors: &mut Diagnostics) {
    let mut seen: HashMap<_, &Span> = HashMap::default();
    for entry in entries.iter().filter(|entry| !entry.obsolete) {
        if let Some(span) = &entry.span
            && let Some(first) = seen.insert(entry.key(), span)
            && errors.len() < MOST_ERRORS
        {
            let problem = Problem::new("this entry is in the catalog twice").hint("keep one, and delete the other");
            errors.push(problem.at(span).related(first, "it is also here"));
        }
    }
}

fn check_charset(catalog: &Catalog) -> Result<(), Diagnostic> {
    // ASCII is a part of UTF-8, and `CHARSET` is what a fresh template says.
    const READABLE: [&str; 5] = ["UTF-8", "UTF8", "ASCII", "US-ASCII", "CHARSET"];
    let span = catalog.header.as_ref().and_then(|header| header.span.as_ref());
    let content_type = catalog.header_field("Content-Type").and_then(|value| value.split_once("charset="));
    match span.zip(content_type.map(|(_, charset)| charset.trim_matches([' ', ';', '"']))) {
        Some((span, charset)) if !READABLE.iter().any(|known| known.eq_ignore_ascii_case(charset)) => {
            Err(Problem::new(format!("this catalog says that its charset is `{charset}`"))
                .hint("save it as UTF-8, with `charset=UTF-8` in its header; `msgconv --to-code=UTF-8` does both")
                .at(&span.narrow(charset)))
        }
        _ => Ok(()),
    }
}
