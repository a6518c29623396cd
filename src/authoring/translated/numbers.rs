//! Finds what a source's tags print among the numbers that its translation has typed.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::reference::{Passage, Tag};
use crate::expr::{Number, Value};
use crate::locale::{Format, Locale, PERCENT_SIGNS, TypedNumber, Unit};
use crate::maps::{HashSet, IndexMap};
use crate::markdown::{self, Replacement};
use crate::template::{Argument, Call, Node, walk};

/// A tag in the place of what it prints.
pub struct Binding {
    pub range: Range<usize>,
    pub tag: String,
    /// What it should give. That is the page's text, but for the language's own spelling of a number.
    pub prints: String,
}

/// A tag of the source, as it prints in the page's language.
struct Wanted<'a> {
    tag: &'a Tag<'a>,
    /// What a helper would be given to print it another way.
    name: String,
    /// With its labels translated.
    text: String,
    /// Its format has its percent sign or unit.
    number: Option<(Number, Format)>,
    /// Its number's digits, read back.
    digits: Option<TypedNumber>,
    is_percent: bool,
}

/// Where the page may have a tag's number or text.
#[derive(Clone)]
struct Spot {
    range: Range<usize>,
    /// None where the tag's text was found letter for letter.
    number: Option<TypedNumber>,
}

struct Binder<'a> {
    passage: &'a Passage<'a>,
    page: &'a str,
    locale: &'a Locale,
    /// The page's numbers, in order.
    typed: Vec<TypedNumber>,
    /// The source without what its tags print, and the numbers in that.
    source_words: String,
    source_numbers: Vec<TypedNumber>,
    /// The names whose number picks a word in the source.
    counted: HashSet<String>,
    bindings: Vec<Binding>,
    doubts: &'a mut Vec<String>,
}

pub fn tag_of(call: &Call) -> String {
    if call.is_triple { format!("{{{{{{{call}}}}}}}") } else { format!("{{{{{call}}}}}") }
}

/// `spell_out` translates the labels in what a tag prints.
pub fn bind(
    passage: &Passage<'_>,
    page: &str,
    (written_in, locale): (&Locale, &Locale),
    spell_out: &dyn Fn(&str) -> String,
    doubts: &mut Vec<String>,
) -> Vec<Binding> {
    let counted = counted_names(passage, locale, doubts);
    if passage.tags.is_empty() {
        return Vec::new();
    }
    let blanks = passage.tags.iter().map(|tag| Replacement::new(tag.range.clone(), " ; "));
    let source_words = markdown::edit(passage.text, blanks.collect()).text;
    let (typed, source_numbers) = (all_numbers(page, locale), all_numbers(&source_words, written_in));
    let mut binder =
        Binder { passage, page, locale, typed, source_words, source_numbers, counted, bindings: Vec::new(), doubts };

    let mut wanted: Vec<Wanted<'_>> =
        passage.tags.iter().map(|tag| Wanted::new(tag, passage.text, (written_in, locale), spell_out)).collect();
    // A text may have a number in it, so texts are found first, and the longest of them first.
    wanted.sort_by_key(|own| std::cmp::Reverse(if own.digits.is_none() { own.text.len() } else { 0 }));
    let mut alike: IndexMap<(String, bool), Vec<&Wanted<'_>>> = IndexMap::default();
    for own in &wanted {
        let printed = own.digits.as_ref().map_or_else(|| own.text.clone(), |digits| format!("#{}", digits.value()));
        alike.entry((printed, own.is_percent)).or_default().push(own);
    }
    let mut unfound: Vec<&Wanted<'_>> = alike.values().flat_map(|alike| binder.bind_alike(alike)).collect();
    unfound.sort_by_key(|own| own.tag.range.start);
    binder.bind_unfound(&unfound);
    binder.bindings
}

fn all_numbers(text: &str, locale: &Locale) -> Vec<TypedNumber> {
    let mut numbers = [locale.numbers_in(text), locale.numbers_in_words(text)].concat();
    numbers.sort_by_key(|number| number.range.start);
    numbers
}

/// Whether a noun's form follows its number.
fn inflects(locale: &Locale) -> bool {
    locale.plural_categories().len() > 1 && !locale.counts_in_singular()
}

fn counted_names(passage: &Passage<'_>, locale: &Locale, doubts: &mut Vec<String>) -> HashSet<String> {
    let mut names = HashSet::default();
    walk(&passage.prose.nodes, &mut |node| {
        if let Node::Inline { call, .. } = node
            && inflects(locale)
            && call.has_forms()
            && call.name() != "ordinal"
            && let Some(Argument::Call(number)) = call.arguments.first()
        {
            let name = argument(number);
            doubts.push(forms_doubt(&name));
            names.insert(name);
        }
    });
    names
}

fn forms_doubt(name: &str) -> String {
    format!("a word may follow the number `{name}`, and the page has only one of its forms")
}

fn argument(call: &Call) -> String {
    let printed = call.printed().unwrap_or_default();
    if printed.contains(' ') { format!("({printed})") } else { printed }
}

impl<'a> Wanted<'a> {
    fn new(
        tag: &'a Tag<'a>,
        source: &str,
        (written_in, locale): (&Locale, &Locale),
        spell_out: &dyn Fn(&str) -> String,
    ) -> Self {
        let (text, format) = (spell_out(&tag.value.text), tag.value.format);
        let is_label = text != tag.value.text;
        let number = match tag.value.value {
            Value::Number(number) if !is_label => Some((number, Format { bare: false, ..format })),
            _ => None,
        };
        let bare = number.map(|(number, format)| locale.number(number, Format { bare: true, ..format }));
        let digits = bare.and_then(|bare| locale.numbers_in(&bare).pop());
        let has_typed_sign = written_in.is_percent_between(&source[..tag.range.start], &source[tag.range.end..]);
        let is_percent = number.is_some() && (format.percent || has_typed_sign);
        Self { tag, name: argument(tag.call), text, number, digits, is_percent }
    }

    fn has_digits_of(&self, typed: &TypedNumber) -> bool {
        self.digits.as_ref().is_some_and(|own| own.value() == typed.value() && own.decimals == typed.decimals)
    }
}

impl Binder<'_> {
    fn is_free(&self, range: &Range<usize>) -> bool {
        self.bindings.iter().all(|binding| !overlap(&binding.range, range))
    }

    fn free_numbers(&self, is_wanted: impl Fn(&TypedNumber) -> bool) -> Vec<Spot> {
        let numbers = self.typed.iter().filter(|number| is_wanted(number) && self.is_free(&number.range));
        numbers.map(|number| Spot { range: number.range.clone(), number: Some(number.clone()) }).collect()
    }

    /// Where the page has what these tags all print, in order.
    fn spots(&self, alike: &[&Wanted<'_>]) -> Vec<Spot> {
        let first = alike[0];
        let literally = |text: &str| {
            let free = occurrences(self.page, text).into_iter().filter(|range| self.is_free(range));
            free.map(|range| Spot { range, number: None }).collect::<Vec<_>>()
        };
        // A formula or a link escapes what a tag prints, as in `2{,}5`.
        let written = alike.iter().map(|own| (&self.passage.text[own.tag.range.clone()], &own.text));
        let mut spots: Vec<Spot> =
            written.filter(|(written, text)| written != text).flat_map(|(written, _)| literally(written)).collect();
        spots.extend(self.free_numbers(|typed| first.has_digits_of(typed) && typed.percent == first.is_percent));
        if first.digits.is_none() {
            spots.extend(literally(&first.text));
        } else if spots.is_empty() {
            // Digits within a name, as in `p99`, aren't read as a number.
            spots = literally(&first.text);
            spots.retain(|spot| self.typed.iter().all(|typed| !overlap(&typed.range, &spot.range)));
        }
        spots.sort_by_key(|spot| spot.range.start);
        spots.dedup_by(|later, earlier| overlap(&later.range, &earlier.range));
        spots
    }

    /// Binds tags that all print the same, and gives those that the page doesn't have.
    fn bind_alike<'w>(&mut self, alike: &[&'w Wanted<'w>]) -> Vec<&'w Wanted<'w>> {
        let (first, mut spots) = (alike[0], self.spots(alike));
        let text = &first.text;
        let is_typed_in_source = self.source_numbers.iter().any(|typed| first.has_digits_of(typed))
            || !occurrences(&self.source_words, text).is_empty();
        if spots.is_empty() {
            return alike.to_vec();
        } else if let Some(other) = alike.iter().find(|other| other.name != first.name) {
            let [one, other] = [first, other].map(|own| tag_of(own.tag.call));
            self.doubts.push(format!("{one} and {other} both print {text}, so which is which is a guess"));
        } else if is_typed_in_source || spots.len() > alike.len() {
            let tag = tag_of(first.tag.call);
            self.doubts.push(format!("{tag} prints {text}, which also stands here for something else"));
        }
        let is_in_digits = |spot: &Spot| spot.number.as_ref().is_none_or(|number| !number.in_words);
        if spots.iter().filter(|spot| is_in_digits(spot)).count() >= alike.len() {
            spots.retain(is_in_digits);
        }
        let mut bound = HashSet::default();
        for (wanted, spot) in self.assigned(alike, spots) {
            self.bind_at(wanted, &spot);
            bound.insert(&wanted.name);
        }
        alike.iter().copied().filter(|own| !bound.contains(&own.name)).collect()
    }

    /// The page's remaining numbers may be what these tags once printed.
    fn bind_unfound(&mut self, unfound: &[&Wanted<'_>]) {
        let is_in_source = |typed: &TypedNumber| self.source_numbers.iter().any(|own| own.value() == typed.value());
        let spots = self.free_numbers(|typed| !typed.in_words && !is_in_source(typed));
        let numbers: Vec<&Wanted<'_>> = unfound.iter().copied().filter(|own| own.digits.is_some()).collect();
        let assigned = self.assigned(&numbers, spots);
        let mut doubts = Vec::new();
        for wanted in unfound {
            let (tag, text) = (tag_of(wanted.tag.call), &wanted.text);
            match assigned.iter().find(|(own, _)| std::ptr::eq(*own, *wanted)) {
                Some((_, spot)) => {
                    doubts.push(format!("the page has {} where {tag} prints {text}", &self.page[spot.range.clone()]));
                    self.bind_at(wanted, spot);
                }
                None => doubts.push(format!("the page doesn't have {text}, so {tag} is still to be put in")),
            }
        }
        // These matter most, so they are told first.
        self.doubts.splice(0..0, doubts);
    }

    /// In order if there are as many of each, and otherwise by their places in their texts.
    fn assigned<'w>(&self, wanted: &[&'w Wanted<'w>], mut spots: Vec<Spot>) -> Vec<(&'w Wanted<'w>, Spot)> {
        if wanted.len() == spots.len() {
            return wanted.iter().copied().zip(spots).collect();
        }
        let mut assigned = Vec::new();
        for own in wanted {
            let expected = own.tag.range.start * self.page.len() / self.passage.text.len().max(1);
            let nearest = (0..spots.len()).min_by_key(|at| spots[*at].range.start.abs_diff(expected));
            assigned.extend(nearest.map(|at| (*own, spots.remove(at))));
        }
        assigned
    }

    fn bind_at(&mut self, wanted: &Wanted<'_>, spot: &Spot) {
        let as_typed = self.page[spot.range.clone()].to_owned();
        let mut binding = match (&spot.number, wanted.number) {
            (Some(typed), Some(number)) if typed.in_words => self.in_words(wanted, typed, number),
            (Some(typed), Some(number)) => self.in_digits(wanted, typed, number),
            (None, Some(_)) if wanted.tag.call.has_forms() => {
                Binding { range: spot.range.clone(), tag: spelled(&wanted.name), prints: as_typed }
            }
            _ => Binding { range: spot.range.clone(), tag: tag_of(wanted.tag.call), prints: as_typed },
        };
        if let Some(number) = wanted.number {
            self.follow_grammar(wanted, number, &mut binding);
        }
        self.bindings.push(binding);
    }

    fn in_words(&self, wanted: &Wanted<'_>, typed: &TypedNumber, (number, format): (Number, Format)) -> Binding {
        let words = self.locale.words(number, format).unwrap_or_default();
        let name = &wanted.name;
        let argument = if format.symbol(number).is_some() { format!("(bare {name})") } else { name.clone() };
        let text = &self.page[typed.range.clone()];
        for (prints, option) in [(words.clone(), ""), (self.locale.capitalized(&words), " capital=true")] {
            if let Some(start) = text.find(&prints).map(|at| typed.range.start + at) {
                let tag = format!("{{{{words {argument}{option}}}}}");
                return Binding { range: start..start + prints.len(), tag, prints };
            }
        }
        // It is spelled in another way, which the trial will show.
        Binding { range: typed.range.clone(), tag: format!("{{{{words {argument}}}}}"), prints: text.to_owned() }
    }

    fn in_digits(&mut self, wanted: &Wanted<'_>, typed: &TypedNumber, (number, format): (Number, Format)) -> Binding {
        let text = &self.page[typed.range.clone()];
        let start = typed.range.start + text.find(|c: char| c.is_numeric() || "-−–‑.".contains(c)).unwrap_or(0);
        let end = typed.range.start + text.trim_end_matches(|c: char| !c.is_numeric()).len();
        let (full, bare) =
            (self.locale.number(number, format), self.locale.number(number, Format { bare: true, ..format }));
        let whole = |range| Binding { range, tag: spelled(&wanted.name), prints: full.clone() };
        let is_scaled = typed.scale > 0 && !wanted.has_digits_of(typed);
        if is_scaled || format.percent && text.contains(PERCENT_SIGNS) {
            return whole(typed.range.clone());
        }
        if format.symbol(number).is_none() {
            return whole(start..end);
        }
        let after = self.page[end..].trim_start();
        let next_word = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        if full.strip_prefix(&bare).map(str::trim) == Some(next_word) {
            return whole(start..self.page.len() - after.len() + next_word.len());
        }
        let is_symbol = Unit::ALL.into_iter().any(|unit| unit.symbols().contains(&next_word));
        if !format.percent && (is_symbol || next_word.is_empty() && !wanted.tag.call.hides_unit()) {
            self.doubts.push(format!("the page has {text} without the unit of {full}"));
        }
        Binding { range: start..end, tag: format!("{{{{bare {}}}}}", wanted.name), prints: bare }
    }

    /// The words after a number must still be right when the number changes.
    fn follow_grammar(&mut self, wanted: &Wanted<'_>, (number, format): (Number, Format), binding: &mut Binding) {
        let (name, after) = (&wanted.name, &self.page[binding.range.end..]);
        let is_korean = self.locale.language() == "ko";
        if after.starts_with(|c: char| c.is_alphabetic() && (is_korean || !is_wide(c))) {
            self.doubts.push(format!("the ending after `{name}` may have to follow the number"));
            return;
        }
        let Some(rest) = after.strip_prefix(char::is_whitespace) else { return };
        let word = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let has_own_symbol = format.symbol(number).is_some() && !binding.tag.contains("bare ");
        let forms = self.locale.common_plural_categories();
        // With two forms, the one for "other" is right for nearly every number.
        let is_rare_form = forms.len() > 2 || self.locale.plural(number, format) != "other";
        let needs_forms = inflects(self.locale) && (is_rare_form || self.counted.contains(name));
        if needs_forms && !word.is_empty() && !has_own_symbol {
            let gap = &after[..after.len() - rest.len()];
            let forms: Vec<String> = forms.iter().map(|form| format!("{form}=\"{word}\"")).collect();
            binding.tag += &format!("{gap}{{{{plural {name} {}}}}}", forms.join(" "));
            binding.prints.extend([gap, word]);
            binding.range.end += gap.len() + word.len();
            self.doubts.push(forms_doubt(name));
        }
    }
}

/// The tag that prints an argument.
fn spelled(name: &str) -> String {
    format!("{{{{{}}}}}", name.strip_prefix('(').and_then(|call| call.strip_suffix(')')).unwrap_or(name))
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// Scripts with wide characters put no spaces between words.
fn is_wide(c: char) -> bool {
    c.width() == Some(2)
}

/// Where `text` has `part`, and not as a piece of a longer word or number.
fn occurrences(text: &str, part: &str) -> Vec<Range<usize>> {
    let (Some(first), Some(last)) = (part.chars().next(), part.chars().next_back()) else { return Vec::new() };
    let continues = |edge: char, beyond: &mut dyn Iterator<Item = char>| match (beyond.next(), beyond.next()) {
        (Some('.' | ','), Some(next)) => edge.is_numeric() && next.is_numeric(),
        (Some(next), _) if edge.is_numeric() => next.is_numeric(),
        (Some(next), _) => edge.is_alphabetic() && next.is_alphabetic() && !is_wide(next),
        (None, _) => false,
    };
    let stands_alone = |range: &Range<usize>| {
        !continues(first, &mut text[..range.start].chars().rev()) && !continues(last, &mut text[range.end..].chars())
    };
    text.match_indices(part).map(|(at, _)| at..at + part.len()).filter(stands_alone).collect()
}
