//! The tag that prints a number exactly as it was typed, with the suffix that follows it.

use std::ops::Range;

use crate::expr::{Number, Value};
use crate::lesson::past_closing_marks;
use crate::locale::{Format, Locale, Printed};
use crate::statements::{Mention, with_helper};

const APOSTROPHES: [char; 2] = ['\'', '’'];
/// The last two are ablatives, which do a genitive's work right before a number.
const GENITIVES: [&str; 6] = ["in", "ın", "un", "ün", "dan", "den"];
const ORDINAL_FORMS: &str = r#"one="st" two="nd" few="rd" other="th""#;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Helper {
    None,
    Bare,
    Plain,
    Words,
    CapitalWords,
}

/// How some of a lesson's text is written with a tag.
pub struct Wording {
    pub range: Range<usize>,
    helper: Helper,
    /// What follows the tag, as the template must have it.
    suffix: String,
    is_ordinal: bool,
    /// `{{n}}. ` at the start of a line would get a backslash, which the old lesson doesn't have.
    looks_like_list: bool,
}

impl Wording {
    /// Nothing, if no helper prints this number in this format as the mention has it.
    pub fn find(lesson: &str, mention: &Mention, number: Number, format: Format, locale: &Locale) -> Option<Self> {
        let helpers: &[Helper] = if mention.number.in_words {
            &[Helper::Words, Helper::CapitalWords]
        } else if mention.place.is_code() {
            &[Helper::Plain, Helper::None, Helper::Bare]
        } else {
            &[Helper::None, Helper::Bare]
        };
        let typed = Typed { lesson, mention, locale };
        helpers.iter().find_map(|helper| typed.wording(*helper, number, format))
    }

    /// The last resort in prose, since it prints the same in every language.
    pub fn plain(lesson: &str, mention: &Mention, number: Number, locale: &Locale) -> Option<Self> {
        Typed { lesson, mention, locale }.wording(Helper::Plain, number, Format::default())
    }

    /// Whether its suffix is one that we would spell otherwise, and so can't follow the number.
    pub fn has_fixed_suffix(&self) -> bool {
        self.suffix.contains('\\')
    }

    /// `call` is the inside of the number's own tag.
    pub fn text(&self, call: &str) -> String {
        let inside = match self.helper {
            Helper::None => call.to_owned(),
            Helper::Bare => with_helper("bare", call),
            Helper::Plain => with_helper("plain", call),
            Helper::Words => with_helper("words", call),
            Helper::CapitalWords => with_helper("words", call) + " capital=true",
        };
        let mut text = if self.looks_like_list { format!("{{{{{{{inside}}}}}}}") } else { format!("{{{{{inside}}}}}") };
        if self.is_ordinal {
            text += &format!("{{{{{} {ORDINAL_FORMS}}}}}", with_helper("ordinal", call));
        }
        text + &self.suffix
    }
}

struct Typed<'a> {
    lesson: &'a str,
    mention: &'a Mention,
    locale: &'a Locale,
}

impl Typed<'_> {
    fn wording(&self, helper: Helper, number: Number, format: Format) -> Option<Wording> {
        let locale = self.locale;
        let shown = match helper {
            Helper::None => locale.number(number, format),
            Helper::Bare => locale.number(number, Format { bare: true, ..format }),
            Helper::Plain => Value::Number(number).to_string(),
            Helper::Words => locale.words(number, format)?,
            Helper::CapitalWords => locale.capitalized(&locale.words(number, format)?),
        };
        let mut wording =
            Wording { range: 0..0, helper, suffix: String::new(), is_ordinal: false, looks_like_list: false };
        if self.mention.number.in_words {
            (wording.range, wording.suffix) = self.in_words(&shown)?;
            return Some(wording);
        }
        wording.range = self.place_of(&shown)?;
        let (before, after) = (&self.lesson[..wording.range.start], &self.lesson[wording.range.end..]);
        wording.looks_like_list = before.trim_end_matches([' ', '>']).ends_with('\n')
            && shown.bytes().all(|byte| byte.is_ascii_digit())
            && (after.starts_with(". ") || after.starts_with(") "));
        if locale.language() == "en" && ["st", "nd", "rd", "th"].contains(&leading_word(after)) {
            wording.is_ordinal = true;
            wording.range.end += 2;
        } else if locale.is_turkish()
            && let Some((length, suffix)) = self.suffix_after_digits(after, Printed::Digits(number, format))
        {
            wording.suffix = suffix;
            wording.range.end += length;
        }
        Some(wording)
    }

    /// Where `shown` stands in the mention. What is left over is a word or sign, such as `yüzde`, and stays.
    fn place_of(&self, shown: &str) -> Option<Range<usize>> {
        let range = &self.mention.range;
        let typed = self.lesson.get(range.clone())?;
        let in_math = shown.replace(',', "{,}");
        let (start, shown) = [shown, &in_math].into_iter().find_map(|shown| Some((typed.find(shown)?, shown)))?;
        let rest = [&typed[..start], &typed[start + shown.len()..]].concat();
        let is_whole = !rest.contains(|c: char| c.is_numeric() || "-−".contains(c));
        is_whole.then(|| range.start + start..range.start + start + shown.len())
    }

    /// A template parts a Turkish suffix from the tag with an apostrophe, which the lesson then loses.
    fn in_words(&self, shown: &str) -> Option<(Range<usize>, String)> {
        let range = &self.mention.range;
        let suffix = leading_word(self.lesson.get(range.end..)?);
        if suffix.is_empty() {
            return Some((self.place_of(shown)?, String::new()));
        }
        let end = range.end + suffix.len();
        let written = format!("'{}", self.unambiguous(suffix));
        let adjusted =
            self.locale.adjust(Printed::Words(shown), &written).filter(|adjusted| adjusted.fault.is_none())?;
        let whole = adjusted.value.unwrap_or_else(|| shown.to_owned()) + &adjusted.text;
        self.lesson.get(range.start..end)?.ends_with(&whole).then(|| (end - whole.len()..end, written))
    }

    /// How much of `after` to replace, and with what. A suffix that would be respelled is kept as it was typed.
    fn suffix_after_digits(&self, after: &str, printed: Printed<'_>) -> Option<(usize, String)> {
        let rest = past_closing_marks(after);
        let marks = &after[..after.len() - rest.len()];
        let apostrophe = rest.chars().next().filter(|mark| APOSTROPHES.contains(mark))?;
        let suffix = Some(leading_word(&rest[apostrophe.len_utf8()..])).filter(|suffix| !suffix.is_empty())?;
        let (typed, written) = (format!("{apostrophe}{suffix}"), format!("{apostrophe}{}", self.unambiguous(suffix)));
        let adjusted = self.locale.adjust(printed, &written)?;
        let is_same = adjusted.fault.is_none() && adjusted.text == typed;
        Some((
            marks.len() + typed.len(),
            if is_same { format!("{marks}{written}") } else { format!("{marks}\\{typed}") },
        ))
    }

    /// A lone vowel is the accusative or the possessive. The possessive follows a share, or a genitive.
    fn unambiguous<'s>(&self, suffix: &'s str) -> &'s str {
        if !["i", "ı", "u", "ü"].contains(&suffix) {
            return suffix;
        }
        // A word or two may stand between, as in "müşterilerin yalnızca 1.040'ı".
        let clause = self.lesson[..self.mention.range.start].rsplit([',', '.', ';', ':']).next().unwrap_or_default();
        let words = clause.rsplit(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let follows_genitive = words.take(3).enumerate().any(|(distance, word)| {
            let endings: &[&str] = if distance == 0 { &GENITIVES } else { &GENITIVES[..4] };
            !["için", "bütün", "uzun", "yakın", "bugün"].contains(&word)
                && endings.iter().any(|ending| word.ends_with(ending))
        });
        if self.mention.number.percent || follows_genitive { "si" } else { "yi" }
    }
}

fn leading_word(text: &str) -> &str {
    let is_letter = |c: char| c.is_alphabetic() || unicode_normalization::char::is_combining_mark(c);
    &text[..text.len() - text.trim_start_matches(is_letter).len()]
}
