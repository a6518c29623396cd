//! Decides for each typed number which placeholder takes its place, if it is a setting or a result.

use super::earlier::Earlier;
use super::evidence::{NEVER, Owner, Reading, weigh};
use super::experiment::NewExperiment;
use super::grids;
use super::outputs::{Likeness, has_in_text};
use super::template::Edit;
use super::values::{Form, Values};
use super::wording::Wording;
use crate::expr::Value;
use crate::locale::Locale;
use crate::maps::HashMap;
use crate::statements::{Candidate, Choice, Kind, Likelihood, Matches, Mention, are_alike, rank, wishes};

/// Two scores this close are no reason to prefer one.
const DOUBT: f64 = 0.4;
/// How far below the best a choice may be, and still be taken when the best can't.
const SECOND_BEST: f64 = 0.75;
const MOST_OTHERS: usize = 3;
/// The words between the two ends of a range.
const RANGE_WORDS: [&str; 9] = ["and", "ile", "ila", "ilâ", "und", "bis", "-", "–", "--"];

/// The mentions that must stay typed, each with the reason.
pub type Refusals = HashMap<usize, &'static str>;

/// One supply of numbers, matched with the lesson's.
pub struct Supply<'a> {
    matches: &'a Matches<'a>,
    pub owner: Owner,
    /// What its names start with in the new lesson. An earlier lesson has no alias until it is quoted, so this is its name.
    prefix: String,
    /// For each mention.
    pub choices: Vec<Vec<Choice<'a>>>,
    evidence: Vec<Vec<f64>>,
}

impl<'a> Supply<'a> {
    pub fn new(reading: &Reading<'_>, matches: &'a Matches<'a>, owner: Owner, prefix: String) -> Self {
        let choices = rank(reading.prose, matches);
        Self { evidence: weigh(reading, &choices, matches.candidate_count, owner), matches, owner, prefix, choices }
    }

    /// A tag for what has a name, and else an expression with the words that it was printed under.
    fn describe(&self, candidate: &Candidate<'_>) -> Option<String> {
        if let Some((_, call)) = candidate.calls(&self.prefix, &self.matches.rows).first() {
            return Some(format!("{{{{{call}}}}}"));
        }
        let expression = candidate.expression(&self.prefix, &self.matches.rows)?;
        let column = candidate.column.names.first().filter(|name| !name.is_empty() && !expression.contains("column="));
        let words = column.map(|name| format!("  ({})", name.text)).unwrap_or_default();
        let lesson = if self.owner == Owner::Programs { "" } else { self.prefix.trim_end_matches('.') };
        Some(if lesson.is_empty() || candidate.printed().is_none() {
            expression + &words
        } else {
            format!("{expression} in `{lesson}`")
        })
    }
}

/// What becomes of one typed number.
#[derive(Default, Clone)]
pub struct Verdict {
    pub binding: Option<Edit>,
    pub is_in_doubt: bool,
    /// Whether it may be one of several numbers of the lesson's own programs. Then it is no earlier lesson's either.
    pub is_ambiguous: bool,
    /// What else it equals, the likeliest first.
    pub others: Vec<String>,
    pub notes: Vec<String>,
    pub proposal: Option<Proposal>,
    /// Whether a program printed this very number, or was given it.
    pub is_printed: bool,
    /// Whether it is bound to a param.
    pub is_setting: bool,
    /// Whose number it is bound to.
    pub owner: Option<Owner>,
    /// If it is bound to a param or to the key of a row.
    pub setting_use: Option<SettingUse>,
}

impl Verdict {
    pub fn left_typed(reason: &str) -> Self {
        Self { is_in_doubt: true, is_printed: true, notes: vec![reason.to_owned()], ..Self::default() }
    }

    pub fn worked_out(binding: Edit, notes: Vec<String>) -> Self {
        Self { binding: Some(binding), notes, ..Self::default() }
    }
}

/// What tells one use of a setting's number from another.
#[derive(Clone)]
pub struct SettingUse {
    /// Its supply's prefix, and its column there.
    pub column: (String, usize),
    /// The start of the word after it, unless that names the setting.
    pub unit: Option<String>,
    pub score: f64,
}

/// An explanation that is not sure enough to bind.
#[derive(Clone)]
pub struct Proposal {
    /// The line for `[values]`.
    pub value: String,
    /// What to write in place of the number.
    pub tag: String,
}

pub struct Binder<'a> {
    pub reading: &'a Reading<'a>,
    pub locale: &'a Locale,
    /// A number is bound to the first of these that has it.
    pub supplies: &'a [Supply<'a>],
    pub experiment: &'a NewExperiment<'a>,
    pub earlier: &'a Earlier<'a>,
    /// See [`literals`].
    pub literals: HashMap<u64, usize>,
    /// False when the lesson's experiment exists already, and can't be written to.
    pub may_add_values: bool,
}

impl Binder<'_> {
    pub fn verdicts(&self, refused: &Refusals, values: &mut Values) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        while verdicts.len() < self.reading.prose.mentions.len() {
            let index = verdicts.len();
            let is_free = !refused.contains_key(&index) && !refused.contains_key(&(index + 1));
            if is_free && let Some(both) = self.extremes(index, values) {
                verdicts.extend(both);
                continue;
            }
            let mut verdict = Verdict::default();
            for supply in self.supplies {
                let own = self.verdict(index, supply, refused.get(&index).copied(), values);
                if own.binding.is_some() || (!verdict.is_in_doubt && verdict.others.is_empty()) {
                    verdict = own;
                }
                if verdict.binding.is_some() || verdict.is_ambiguous {
                    break;
                }
            }
            verdicts.push(verdict);
        }
        self.reconsider(&mut verdicts, refused, values);
        verdicts
    }

    /// "Between 14 and 190" is about a column, and must follow whichever rows have its least and its greatest.
    fn extremes(&self, first: usize, values: &mut Values) -> Option<[Verdict; 2]> {
        let (Reading { text, prose, .. }, supply) = (self.reading, self.supplies.first()?);
        let [one, other] = [prose.mentions.get(first)?, prose.mentions.get(first + 1)?];
        let between = text.get(one.range.end..other.range.start)?.trim_matches([' ', '\n', '*']);
        let (before, after) = (&text[..one.range.start], &text[other.range.end..]);
        let opens = before.split_whitespace().next_back().map(str::to_lowercase).unwrap_or_default();
        let is_range = ["between", "zwischen"].contains(&opens.as_str())
            || after.split_whitespace().take(3).any(|word| word.starts_with("aras"))
            || between.starts_with(['-', '–']);
        if !is_range || !RANGE_WORDS.contains(&between) {
            return None;
        }
        for a in supply.choices[first].iter().filter(|choice| choice.found.candidate.column.is_measured) {
            let same_column = |b: &&Choice<'_>| b.found.candidate.column.id == a.found.candidate.column.id;
            for b in supply.choices[first + 1].iter().filter(same_column) {
                let Some(expressions) = grids::extremes(&self.experiment.grids, [a, b].map(|own| &own.found.candidate))
                else {
                    continue;
                };
                let [(form_a, wording_a), (form_b, wording_b)] = [self.formatted(one, a)?, self.formatted(other, b)?];
                let column = a.found.candidate.column.names.first().map_or("", |name| &name.text);
                let mut bind = |expression: &str, form, wording: Wording| {
                    let name = values.name(expression, form, &[format!("{column} {}", &expression[..3])]);
                    let edit = Edit { text: wording.text(&name), range: wording.range, keeps_text: true };
                    Verdict { binding: Some(edit), ..Verdict::default() }
                };
                return Some([bind(&expressions[0], form_a, wording_a), bind(&expressions[1], form_b, wording_b)]);
            }
        }
        None
    }

    pub fn verdict(
        &self,
        index: usize,
        supply: &Supply<'_>,
        refusal: Option<&'static str>,
        values: &mut Values,
    ) -> Verdict {
        let (mention, choices) = (&self.reading.prose.mentions[index], &supply.choices[index]);
        let likelihood = |place: usize| Likelihood::of(supply.evidence[index][place]);
        let described = |places: &[usize]| {
            let others = places.iter().filter_map(|place| supply.describe(&choices[*place].found.candidate));
            others.take(MOST_OTHERS).collect()
        };
        let mut verdict = Verdict::default();
        let is_allowed = |place: &usize| supply.evidence[index][*place] > NEVER;
        let Some(best) = (0..choices.len()).find(is_allowed).map(|place| &choices[place]) else { return verdict };
        let possible: Vec<usize> = (0..choices.len()).filter(|place| likelihood(*place) > Likelihood::Chance).collect();
        for (place, choice) in choices.iter().enumerate() {
            if likelihood(place) < Likelihood::Meant || choice.score < best.score - SECOND_BEST {
                continue;
            }
            let taken = self.setting_behind(choice, choices, supply).unwrap_or(choice);
            verdict.is_ambiguous = has_rival_param(taken, choices, is_allowed) || self.has_rival_in_program(taken);
            let edit = match refusal {
                Some(reason) => Err(reason),
                None if verdict.is_ambiguous => {
                    Err("the programs have it more than once, and nothing around it says which is meant")
                }
                None => self.edit(mention, taken, supply, values, &mut verdict.notes),
            };
            match edit {
                Ok(edit) => {
                    let is_other = |other: &usize| *other != place && !std::ptr::eq(&choices[*other], taken);
                    let others: Vec<usize> = possible.iter().copied().filter(is_other).collect();
                    verdict.is_in_doubt = others.iter().any(|other| choices[*other].score > choice.score - DOUBT);
                    verdict.is_setting = taken.found.candidate.column.kind == Kind::Param;
                    verdict.owner = Some(supply.owner);
                    verdict.setting_use = self.setting_use(mention, taken, supply);
                    (verdict.others, verdict.binding) = (described(&others), Some(edit));
                    return verdict;
                }
                Err(reason) if !verdict.is_in_doubt => {
                    verdict.is_in_doubt = true;
                    verdict.notes.push(reason.to_owned());
                }
                Err(_) => {}
            }
        }
        if !possible.is_empty() && !verdict.is_in_doubt {
            verdict.is_in_doubt = true;
            verdict.notes.push("too little around it says that it is more than chance".to_owned());
        }
        let least = if mention.number.in_words { 13.0 } else { 2.0 };
        let is_telling = mention.number.quantity().abs() >= least && supply.owner == Owner::Programs;
        let exact: Vec<usize> = (0..choices.len())
            .filter(is_allowed)
            .filter(|place| is_telling && choices[*place].found.is_exact)
            .collect();
        verdict.is_printed = !exact.is_empty();
        verdict.others = described(if possible.is_empty() { &exact } else { &possible });
        verdict
    }

    fn setting_use(&self, mention: &Mention, choice: &Choice<'_>, supply: &Supply<'_>) -> Option<SettingUse> {
        let column = &choice.found.candidate.column;
        let names_it = |word: &&str| column.names.iter().flat_map(|name| &name.words).any(|own| are_alike(own, word));
        // As in "at depth 4 it misses".
        let needs_no_unit = mention.number.percent || (column.is_axis && choice.is_named_closely());
        let unit = self.reading.prose.unit_of(mention).filter(|word| !names_it(word) && !needs_no_unit);
        (column.kind == Kind::Param || column.is_axis).then(|| SettingUse {
            column: (supply.prefix.clone(), column.id),
            unit: unit.map(|word| word.chars().take(3).collect()),
            score: choice.score,
        })
    }

    /// A number that the program has typed inside a text is a copy of the param that it equals.
    fn setting_behind<'c>(
        &self,
        choice: &Choice<'_>,
        choices: &'c [Choice<'c>],
        supply: &Supply<'_>,
    ) -> Option<&'c Choice<'c>> {
        let candidate = &choice.found.candidate;
        let is_it = |other: &&Choice<'_>| {
            other.found.candidate.column.kind == Kind::Param
                && other.found.candidate.number.compare(candidate.number).is_eq()
        };
        choices
            .iter()
            .find(is_it)
            .filter(|_| supply.owner == Owner::Programs && self.file_with_text_of(candidate).is_some())
    }

    /// Whether it is a short param that its clause doesn't name, and that a program has typed a second time.
    fn has_rival_in_program(&self, taken: &Choice<'_>) -> bool {
        let (candidate, number) = (&taken.found.candidate, taken.found.candidate.number.to_f64());
        let is_unsure = candidate.column.kind == Kind::Param && !taken.is_named_closely() && number < 1000.0;
        is_unsure && self.literals.get(&number.to_bits()).is_some_and(|count| *count > 1)
    }

    fn file_with_text_of(&self, candidate: &Candidate<'_>) -> Option<&str> {
        let (printout, range) = candidate.printed()?;
        let file = self.experiment.files.kept().find(|file| has_in_text(&file.text, printout.text, range));
        file.map(|file| file.name.as_str())
    }

    /// The form in which a value for this choice is printed as it is typed.
    fn formatted(&self, mention: &Mention, choice: &Choice<'_>) -> Option<(Form, Wording)> {
        let number = choice.found.candidate.number;
        let (form, wording) =
            Form::as_typed(self.reading.text, mention, number, choice.found.is_rescaled, self.locale)?;
        let is_setting = choice.found.candidate.column.kind == Kind::Param;
        form.unrounded(self.reading.text, mention, number, self.locale).filter(|_| is_setting).or(Some((form, wording)))
    }

    /// The error says why the number has to stay typed.
    fn edit(
        &self,
        mention: &Mention,
        choice: &Choice<'_>,
        supply: &Supply<'_>,
        values: &mut Values,
        notes: &mut Vec<String>,
    ) -> Result<Edit, &'static str> {
        let (candidate, rows, text) = (&choice.found.candidate, &supply.matches.rows, self.reading.text);
        if candidate.column.kind == Kind::Table {
            return Err("it is a cell of a folded table, which only {{table}} shows");
        }
        let prefix = |values: &mut Values| match supply.owner {
            Owner::Lesson(lesson) => values.alias(lesson, self.earlier) + ".",
            _ => supply.prefix.clone(),
        };
        let expression = candidate.expression("", rows).filter(|_| self.may_add_values);
        if !candidate.calls("", rows).is_empty() {
            let as_declared = Wording::find(text, mention, candidate.number, candidate.column.format, self.locale);
            let plain =
                || Wording::plain(text, mention, candidate.number, self.locale).filter(|_| expression.is_none());
            if let Some(wording) = as_declared.or_else(plain) {
                *notes = Vec::from_iter(suffix_note(&wording));
                let (_, call) = &candidate.calls(&prefix(values), rows)[0];
                return Ok(Edit { text: wording.text(call), range: wording.range, keeps_text: true });
            }
        }

        let expression = expression.ok_or(match candidate.column.kind {
            Kind::Printed => "no words tell its line of the output from another",
            _ => "to be printed as it is typed, it needs a value with that format",
        })?;
        let (form, wording) = self.formatted(mention, choice).ok_or("no tag prints it the way it is typed")?;
        let (wishes, mut keeps_text) = (wishes(candidate, rows), true);
        notes.clear();
        let expression = match (supply.owner, candidate.column.kind) {
            (Owner::Programs, Kind::Printed) => {
                keeps_text = self.compare_with_run(mention, candidate, notes)?;
                self.experiment.following_params(&expression)
            }
            (Owner::Lesson(lesson), Kind::Printed) => {
                let expression = self.earlier.lessons[lesson].experiment.following_params(&expression);
                values.quote(lesson, self.earlier, &expression, candidate.number, &wishes)
            }
            _ => prefix(values) + &expression,
        };
        notes.extend(suffix_note(&wording));
        let is_plain_quote = matches!(supply.owner, Owner::Lesson(_)) && form.is_default();
        let name = if is_plain_quote { expression } else { values.name(&expression, form, &wishes) };
        Ok(Edit { text: wording.text(&name), range: wording.range, keeps_text })
    }

    /// Whether the program still prints this number. What the author should know about it is added to `notes`.
    fn compare_with_run(
        &self,
        mention: &Mention,
        candidate: &Candidate<'_>,
        notes: &mut Vec<String>,
    ) -> Result<bool, &'static str> {
        let gone = "the program no longer prints its line";
        let (printout, address) = candidate.address().ok_or(gone)?;
        let running = self.experiment.running.iter().find(|own| own.program.name == printout.program).ok_or(gone)?;
        let now = match running.likeness {
            Likeness::Changed => address.number_in(&running.output).ok_or(gone)?,
            Likeness::Same | Likeness::SameError => candidate.number,
        };
        if mention.number.in_words && now.whole().is_none() {
            return Err("the program now prints a fraction here, which has no words");
        }
        let is_same = now.compare(candidate.number).is_eq();
        if !is_same {
            notes.push(format!("the program now prints {}", Value::Number(now)));
        }
        if let Some(file) = self.file_with_text_of(candidate) {
            notes.push(format!("{file} has it typed inside a text, so change it there too"));
        }
        Ok(is_same)
    }
}

/// How often the programs have each whole number typed, by its bits as a float.
pub fn literals(experiment: &NewExperiment<'_>) -> HashMap<u64, usize> {
    let mut counts = HashMap::default();
    let is_break = |c: char| !c.is_alphanumeric() && c != '_' && c != '.';
    let words = experiment.files.kept().flat_map(|file| file.text.split(is_break)).flat_map(|word| word.split(".."));
    for word in words.filter(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
        if let Ok(literal) = word.replace('_', "").parse::<f64>() {
            *counts.entry(literal.to_bits()).or_default() += 1;
        }
    }
    counts
}

/// Whether the choice is a param that another one equals, and the sentence names both or neither. The wrong one would
/// print a wrong number, while a typed number is held when either changes.
fn has_rival_param(taken: &Choice<'_>, choices: &[Choice<'_>], is_allowed: impl Fn(&usize) -> bool) -> bool {
    let is_param = |choice: &Choice<'_>| choice.found.candidate.column.kind == Kind::Param;
    let is_rival = |other: &Choice<'_>| {
        is_param(other) && other.found.is_exact && !std::ptr::eq(other, taken) && !taken.is_named_better_than(other)
    };
    is_param(taken) && (0..choices.len()).filter(is_allowed).any(|place| is_rival(&choices[place]))
}

pub fn suffix_note(wording: &Wording) -> Option<String> {
    let note = "its suffix seems misspelled, and is kept as typed; without the backslash it would follow the number";
    wording.has_fixed_suffix().then(|| note.to_owned())
}
