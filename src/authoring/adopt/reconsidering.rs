//! Each number is first bound alone. This takes back the bindings that the other numbers of the lesson speak against.

use super::binding::{Binder, Refusals, SettingUse, Supply, Verdict};
use super::evidence::Owner;
use super::values::Values;
use crate::maps::{HashMap, HashSet};

impl Binder<'_> {
    pub fn reconsider(&self, verdicts: &mut [Verdict], refused: &Refusals, values: &mut Values) {
        self.doubt_worked_out(verdicts);
        self.doubt_other_units(verdicts);
        self.follow_quoted_lessons(verdicts, refused, values);
    }

    /// In "from 50 to 170, which costs 120", the 120 may be a param or the difference. A wrong tag would print a wrong
    /// number, so it stays typed, and its sentence is held if either changes. In "64 blocks of 32 pages, 2,048 in all",
    /// the last is the product, whichever result equals it.
    fn doubt_worked_out(&self, verdicts: &mut [Verdict]) {
        let prose = self.reading.prose;
        let sentence = |index: usize| prose.tokens[prose.mentions[index].token].sentence;
        let number = |index: usize| prose.mentions[index].number.quantity();
        for index in 2..verdicts.len() {
            let (a, b) = (index - 2, index - 1);
            if [a, b, index].iter().any(|own| sentence(*own) != sentence(index) || verdicts[*own].binding.is_none()) {
                continue;
            }
            match [a, b, index].map(|own| verdicts[own].is_setting) {
                [false, false, true] if (number(a) - number(b)).abs() == number(index) => {
                    verdicts[index] =
                        Verdict::left_typed("it equals a param, and also the difference of the two numbers before it");
                }
                [true, true, false] if number(a) * number(b) == number(index) => verdicts[index] = Verdict::default(),
                _ => {}
            }
        }
    }

    /// A short number equals a setting by chance too. Where a lesson has both "100 µs" and "100 blocks", only the one
    /// that fits the setting best is bound.
    fn doubt_other_units(&self, verdicts: &mut [Verdict]) {
        let mut uses: Vec<SettingUse> = verdicts.iter().filter_map(|verdict| verdict.setting_use.clone()).collect();
        uses.sort_by(|a, b| a.score.total_cmp(&b.score));
        let best: HashMap<_, _> = uses.into_iter().map(|own| (own.column, own.unit)).collect();
        for (index, verdict) in verdicts.iter_mut().enumerate() {
            let typed = &self.reading.prose.mentions[index].number;
            // Two nouns for a thousand things are mostly synonyms, but bytes and seconds aren't.
            let is_measure = self.reading.amounts[index].as_ref().is_some_and(|amount| !amount.units.is_empty());
            let is_short = typed.significant_digits() < 3 && (typed.quantity() < 1000.0 || is_measure);
            let has_other_unit = |own: &SettingUse| own.unit.is_some() && own.unit != best[&own.column];
            if is_short && verdict.setting_use.as_ref().is_some_and(has_other_unit) {
                *verdict = Verdict::left_typed(
                    "it equals a param or a row's name, but the word after it suggests another thing",
                );
            }
        }
    }

    /// A sentence that quotes an earlier lesson's result gives that lesson's setting too, and not a param of this one that
    /// equals it.
    fn follow_quoted_lessons(&self, verdicts: &mut [Verdict], refused: &Refusals, values: &mut Values) {
        let prose = self.reading.prose;
        let sentence = |index: usize| prose.tokens[prose.mentions[index].token].sentence;
        let quoted: HashSet<(usize, Owner)> =
            verdicts.iter().enumerate().filter_map(|(index, own)| Some((sentence(index), own.owner?))).collect();
        for (index, verdict) in verdicts.iter_mut().enumerate() {
            let has_it_too = |supply: &&Supply<'_>| {
                matches!(supply.owner, Owner::Lesson(_))
                    && quoted.contains(&(sentence(index), supply.owner))
                    && supply.choices[index].iter().any(|choice| choice.found.is_exact)
            };
            if verdict.is_setting
                && verdict.owner == Some(Owner::Programs)
                && let Some(earlier) = self.supplies.iter().find(has_it_too)
            {
                *verdict = self.verdict(index, earlier, refused.get(&index).copied(), values);
            }
        }
    }
}
