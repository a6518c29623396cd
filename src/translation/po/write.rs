//! A catalog to PO text, laid out as gettext's own tools do it.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::{Catalog, ESCAPES, Entry, ISOLATE};

const COLUMNS: usize = 79;

impl Display for Catalog {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, entry) in self.header.iter().chain(&self.entries).enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            entry.fmt(f)?;
        }
        Ok(())
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_comments(f, self)?;
        write_texts(f, self)
    }
}

fn write_comments(f: &mut Formatter<'_>, entry: &Entry) -> fmt::Result {
    entry.translator_comments.iter().try_for_each(|comment| write_comment(f, "#", comment))?;
    entry.extracted_comments.iter().try_for_each(|comment| write_comment(f, "#.", comment))?;
    for reference in &entry.references {
        if reference.contains(char::is_whitespace) {
            let is_line = |(_, line): &(&str, &str)| line.bytes().all(|byte| byte.is_ascii_digit());
            let file = reference.rsplit_once(':').filter(is_line).map_or(reference.as_str(), |(file, _)| file);
            write_comment(f, "#:", &format!("{}{file}{}{}", ISOLATE.0, ISOLATE.1, &reference[file.len()..]))?;
        } else {
            write_comment(f, "#:", reference)?;
        }
    }
    entry.flags.lines.iter().try_for_each(|line| writeln!(f, "#{line}{}", if line.ends_with('\\') { " " } else { "" }))
}

fn write_comment(f: &mut Formatter<'_>, mark: &str, text: &str) -> fmt::Result {
    text.split(['\n', '\r']).map(str::trim_end).try_for_each(|line| match line {
        "" => writeln!(f, "{mark}"),
        // gettext joins a line that ends with a backslash to the next, even in a comment.
        _ if line.ends_with('\\') => writeln!(f, "{mark} {line} "),
        _ => writeln!(f, "{mark} {line}"),
    })
}

fn write_texts(f: &mut Formatter<'_>, entry: &Entry) -> fmt::Result {
    let (previous, prefix) = if entry.obsolete { ("#~| ", "#~ ") } else { ("#| ", "") };
    write_given(
        f,
        previous,
        [&entry.previous_context, &entry.previous_source, &entry.previous_plural_source].map(Option::as_ref),
    )?;
    if let Some(layout) = entry.layout.as_ref().filter(|layout| layout.digest == entry.digest()) {
        return writeln!(f, "{}", layout.span.text());
    }
    write_given(f, prefix, [entry.context.as_ref(), Some(&entry.source), entry.plural_source.as_ref()])?;
    if entry.plural_source.is_none() {
        return write_text(f, prefix, "msgstr", &entry.translation);
    }
    let forms = std::iter::once(&entry.translation).chain(&entry.plural_translations);
    forms.enumerate().try_for_each(|(form, text)| write_text(f, prefix, &format!("msgstr[{form}]"), text))
}

fn write_given(f: &mut Formatter<'_>, prefix: &str, texts: [Option<&String>; 3]) -> fmt::Result {
    for (keyword, text) in ["msgctxt", "msgid", "msgid_plural"].into_iter().zip(texts) {
        if let Some(text) = text {
            write_text(f, prefix, keyword, text)?;
        }
    }
    Ok(())
}

fn write_text(f: &mut Formatter<'_>, prefix: &str, keyword: &str, text: &str) -> fmt::Result {
    let room = COLUMNS - prefix.len() - "\"\"".len();
    let paragraphs: Vec<String> = text.split_inclusive('\n').map(escape).collect();
    if let [only] = &paragraphs[..]
        && keyword.len() + 1 + only.width() <= room
    {
        return writeln!(f, "{prefix}{keyword} \"{only}\"");
    }
    writeln!(f, "{prefix}{keyword} \"\"")?;
    for paragraph in &paragraphs {
        let mut width = 0;
        write!(f, "{prefix}\"")?;
        for word in paragraph.split_inclusive(' ') {
            if width > 0 && width + word.width() > room {
                write!(f, "\"\n{prefix}\"")?;
                width = 0;
            }
            f.write_str(word)?;
            width += word.width();
        }
        writeln!(f, "\"")?;
    }
    Ok(())
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match ESCAPES.iter().find(|(_, meaning)| *meaning == c) {
            Some((letter, _)) => escaped.extend(['\\', *letter]),
            None if c.is_ascii_control() => escaped += &format!("\\{:03o}", u32::from(c)),
            None => escaped.push(c),
        }
    }
    escaped
}
