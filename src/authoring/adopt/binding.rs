//! Decides for each typed number which placeholder takes its place, if any does.

use super::template::Edit;
use super::trial::Running;
use super::values::{Form, Values};
use super::wording::Wording;
use crate::locale::Locale;
use crate::maps::HashMap;
use crate::statements::{Candidate, Choice, Kind, Likelihood, Matches, Mention, Prose, judge, rank, wishes};

/// Two scores this close are no reason to prefer one.
const DOUBT: f64 = 0.4;
/// How far below the best a choice may be, and still be taken when the best can't.
const SECOND_BEST: f64 = 0.75;
const MOST_OTHERS: usize = 3;

/// The mentions that must stay typed, each with the reason.
pub type Refusals = HashMap<usize, &'static str>;

/// One supply of numbers, matched with the lesson's.
pub struct Supply<'a> {
    pub matches: &'a Matches<'a>,
    /// For each mention.
    pub choices: Vec<Vec<Choice<'a>>>,
    /// What its names start with in the new lesson.
    pub prefix: String,
}

impl<'a> Supply<'a> {
    pub fn new(prose: &Prose, matches: &'a Matches<'a>, prefix: String) -> Self {
        Self { matches, choices: rank(prose, matches), prefix }
    }

    pub fn expression(&self, candidate: &Candidate<'_>) -> Option<String> {
        candidate.expression(&self.prefix, &self.matches.rows)
    }

    /// A tag for what has a name, and else an expression with the words that it was printed under.
    fn describe(&self, candidate: &Candidate<'_>) -> Option<String> {
        if let Some((_, call)) = candidate.calls(&self.prefix, &self.matches.rows).first() {
            return Some(format!("{{{{{call}}}}}"));
        }
        let column = candidate.column.names.first().filter(|name| !name.is_empty());
        let words = column.map(|name| format!("  ({})", name.text)).unwrap_or_default();
        Some(self.expression(candidate)? + &words)
    }
}

/// What becomes of one typed number.
#[derive(Default)]
pub struct Verdict<'a> {
    pub binding: Option<Binding<'a>>,
    pub is_in_doubt: bool,
    /// What else it equals, the likeliest first.
    pub others: Vec<String>,
    pub notes: Vec<String>,
}

pub struct Binding<'a> {
    pub edit: Edit,
    pub supply: &'a Supply<'a>,
    pub candidate: &'a Candidate<'a>,
}

pub struct Binder<'a> {
    pub lesson: &'a str,
    pub locale: &'a Locale,
    pub prose: &'a Prose,
    /// A number is bound to the first of these that has it.
    pub supplies: &'a [Supply<'a>],
    pub programs: &'a [Running],
    /// False when the lesson's experiment exists already, and can't be written to.
    pub may_add_values: bool,
}

impl<'a> Binder<'a> {
    pub fn verdicts(&self, refused: &Refusals, values: &mut Values) -> Vec<Verdict<'a>> {
        let mut verdicts = Vec::new();
        for index in 0..self.prose.mentions.len() {
            let mut verdict = Verdict::default();
            for supply in self.supplies {
                let own = self.verdict(index, supply, refused.get(&index).copied(), values);
                if verdict.binding.is_none() && (own.binding.is_some() || !verdict.is_in_doubt) {
                    verdict = own;
                }
                if verdict.binding.is_some() {
                    break;
                }
            }
            verdicts.push(verdict);
        }
        verdicts
    }

    fn verdict(
        &self,
        index: usize,
        supply: &'a Supply<'a>,
        refusal: Option<&'static str>,
        values: &mut Values,
    ) -> Verdict<'a> {
        let (mention, choices) = (&self.prose.mentions[index], &supply.choices[index]);
        let likelihood = |choice: &Choice<'_>| judge(mention, choice, supply.matches.candidate_count);
        let described = |choices: Vec<&Choice<'_>>| {
            choices.iter().filter_map(|choice| supply.describe(&choice.found.candidate)).take(MOST_OTHERS).collect()
        };
        let mut verdict = Verdict::default();
        let Some(best) = choices.first() else { return verdict };
        for (place, choice) in choices.iter().enumerate() {
            if likelihood(choice) < Likelihood::Meant || choice.score < best.score - SECOND_BEST {
                continue;
            }
            let edit = match refusal {
                Some(reason) => Err(reason),
                None => self.edit(mention, choice, supply, values, &mut verdict.notes),
            };
            match edit {
                Ok(edit) => {
                    let is_other =
                        |other: &&Choice<'_>| !std::ptr::eq(*other, choice) && likelihood(other) > Likelihood::Chance;
                    let is_close = |other: &Choice<'_>| other.score > choice.score - DOUBT;
                    verdict.is_in_doubt = place > 0 || choices.iter().filter(is_other).any(is_close);
                    verdict.others = described(choices.iter().filter(is_other).collect());
                    verdict.binding = Some(Binding { edit, supply, candidate: &choice.found.candidate });
                    return verdict;
                }
                Err(reason) if !verdict.is_in_doubt => {
                    verdict.is_in_doubt = true;
                    verdict.notes.push(reason.to_owned());
                }
                Err(_) => {}
            }
        }
        let possible: Vec<_> = choices.iter().filter(|choice| likelihood(choice) >= Likelihood::Possible).collect();
        if !possible.is_empty() && !verdict.is_in_doubt {
            verdict.is_in_doubt = true;
            verdict.notes.push("too little around it says that it is more than chance".to_owned());
        }
        verdict.others = described(possible);
        verdict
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
        let (candidate, rows) = (&choice.found.candidate, &supply.matches.rows);
        let wording = |number, format| Wording::find(self.lesson, mention, number, format, self.locale);
        if candidate.column.kind == Kind::Table {
            return Err("it is a cell of a folded table, which only {{table}} shows");
        }
        let plain = |number| Wording::plain(self.lesson, mention, number, self.locale);
        let expression = supply.expression(candidate).filter(|_| self.may_add_values);
        if let Some((_, call)) = candidate.calls(&supply.prefix, rows).first() {
            let as_declared = wording(candidate.number, candidate.column.format);
            if let Some(wording) = as_declared.or_else(|| plain(candidate.number).filter(|_| expression.is_none())) {
                *notes = Vec::from_iter(suffix_note(&wording));
                return Ok(Edit { text: wording.text(call), range: wording.range, keeps_text: true });
            }
        }

        let expression = expression.ok_or(match candidate.column.kind {
            Kind::Printed => "no words tell its line of the output from another",
            _ => "to be printed as it is typed, it needs a value with that format",
        })?;
        let [grouped, ungrouped, rounded] = Form::like(mention, candidate.number, choice.found.is_rescaled);
        let formatted = |form: Form| Some((form, wording(form.number(candidate.number), form.format)?));
        let found = formatted(grouped).or_else(|| formatted(ungrouped));
        let found = found.or_else(|| Some((rounded, plain(rounded.number(candidate.number))?)));
        let (form, wording) = found.ok_or("no tag prints it the way it is typed")?;
        let (keeps_text, own_notes) = self.compare_with_run(mention, candidate)?;
        *notes = own_notes;
        notes.extend(suffix_note(&wording));
        let name = values.name(&expression, form, &wishes(candidate, rows));
        Ok(Edit { text: wording.text(&name), range: wording.range, keeps_text })
    }

    /// Whether the program still prints this number, and what to tell the author about it.
    fn compare_with_run(
        &self,
        mention: &Mention,
        candidate: &Candidate<'_>,
    ) -> Result<(bool, Vec<String>), &'static str> {
        let Some((printout, range)) = candidate.printed() else { return Ok((true, Vec::new())) };
        let gone = "the program no longer prints its line";
        let running = self.programs.iter().find(|running| running.program.name == printout.program).ok_or(gone)?;
        let now = match running.has_changed {
            true => candidate.address().and_then(|(_, address)| address.number_in(&running.output)).ok_or(gone)?,
            false => candidate.number,
        };
        if mention.number.in_words && now.whole().is_none() {
            return Err("the program now prints a fraction here, which has no words");
        }
        let mut notes = Vec::new();
        let is_same = now.compare(candidate.number).is_eq();
        if !is_same {
            notes.push(format!("the program now prints {}", crate::expr::Value::Number(now)));
        }
        if let Some(file) = running.file_with_text_of(printout.text, range) {
            notes.push(format!("{file} has it typed inside a text, so change it there too"));
        }
        Ok((is_same, notes))
    }
}

fn suffix_note(wording: &Wording) -> Option<String> {
    let note = "its suffix seems misspelled, and is kept as typed; without the backslash it would follow the number";
    wording.has_fixed_suffix().then(|| note.to_owned())
}
