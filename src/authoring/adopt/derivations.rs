//! Binds a number that the author worked out, such as a percent or a ratio, where one explanation stands out. With so
//! many pairs to try, one often fits by chance, so a weaker one is only proposed.

use super::binding::{Binder, Proposal, Refusals, Verdict, suffix_note};
use super::template::Edit;
use super::values::{Form, Values};
use super::wording::Wording;
use crate::expr::Number;
use crate::maps::HashMap;
use crate::statements::{Amount, AmountForm, Explanation, Hedge, Mention, Pairing, is_conventional, is_year, toml_key};

/// The least chance of being meant at which an explanation is bound.
const SURE: f64 = 0.85;
/// Less will do for a comparison of like with like, or for a rounding, if no rival has more than this share of its chance.
const LIKELY: f64 = 0.5;
const RIVAL: f64 = 0.25;

/// An explanation that a tag can print as it is typed.
struct Printable<'a> {
    explanation: &'a Explanation,
    form: Form,
    wording: Wording,
}

/// `explained` has the explanations of some mentions, the likeliest first.
pub fn derive(
    binder: &Binder<'_>,
    explained: &HashMap<usize, Vec<Explanation>>,
    refused: &Refusals,
    verdicts: &mut [Verdict],
    values: &mut Values,
) {
    let mentions = &binder.reading.prose.mentions;
    let is_in_sources = |index: usize, amount: &Amount| {
        let (typed, literal) = (&mentions[index].number, |number: f64| binder.literals.contains_key(&number.to_bits()));
        match amount.form {
            AmountForm::Plain => amount.value >= 100.0 && literal(amount.value),
            AmountForm::Percent => amount.hedge == Hedge::None && literal(typed.quantity() / 100.0),
            AmountForm::Fraction | AmountForm::Multiple => false,
        }
    };
    let is_open = |index: &usize| verdicts[*index].binding.is_none() && !mentions[*index].place.is_code();
    let open: Vec<(usize, &Amount)> = (0..mentions.len())
        .filter(is_open)
        .filter_map(|index| Some((index, binder.reading.amounts[index].as_ref()?)))
        .filter(|(_, amount)| matches!(amount.hedge, Hedge::None | Hedge::About))
        // What a program prints or has typed is likelier than a sum that happens to equal it.
        .filter(|(index, amount)| amount.form != AmountForm::Plain || !verdicts[*index].is_printed)
        .filter(|(index, amount)| !is_in_sources(*index, amount))
        .collect();
    let printable = |index: usize, amount: &Amount| -> Vec<Printable<'_>> {
        let own = explained.get(&index).into_iter().flatten();
        // A number that is simply equal has been weighed already, by more than its cost.
        let is_rounded = |own: &Explanation| amount.misfit(own.number) > 0.0 && amount.value.abs() > 12.0;
        // Beside the exact number, a rounder one is something else, unless the text calls it rough.
        let is_other = |own: &Explanation| own.terms[0].is_quoted && amount.hedge == Hedge::None;
        let is_rounding = |own: &Explanation| ["a", "a / 100"].contains(&own.formula.as_str());
        let own = own.filter(|own| !is_rounding(own) || (is_rounded(own) && !is_other(own)));
        own.filter_map(|own| Printable::new(binder, &mentions[index], amount, own)).collect()
    };

    // A summary repeats a number of the text, far from what it was made of.
    let mut sure: HashMap<usize, &Explanation> = HashMap::default();
    let mut by_amount: HashMap<_, &Explanation> = HashMap::default();
    let key = |index: usize, amount: &Amount| {
        let is_telling = amount.form != AmountForm::Plain || mentions[index].number.significant_digits() >= 3;
        let unit = binder.reading.prose.unit_of(&mentions[index]).filter(|_| !is_telling).map(str::to_owned);
        (amount.value.to_bits(), amount.form as u8, unit)
    };
    for &(index, amount) in &open {
        let best = standing_out(&mentions[index], amount, &printable(index, amount));
        if let Some(best) = best.filter(|best| makes_sense(binder, &mentions[index], amount, best)) {
            sure.insert(index, best);
            by_amount.entry(key(index, amount)).or_insert(best);
        }
    }
    for &(index, amount) in &open {
        let (mention, verdict) = (&mentions[index], &mut verdicts[index]);
        let has_own = printable(index, amount).first().is_some_and(|own| own.explanation.chance >= LIKELY / 2.0);
        let chosen = sure.get(&index).or_else(|| by_amount.get(&key(index, amount)).filter(|_| !has_own));
        let chosen = chosen.filter(|_| binder.may_add_values && !refused.contains_key(&index));
        if let Some(Printable { explanation, form, wording }) =
            chosen.and_then(|own| Printable::new(binder, mention, amount, own))
        {
            let (expression, wish) = expression(binder, explanation, form, values, true);
            let name = values.name(&expression, form, &[wish]);
            let notes = [format!("worked out as {expression}")].into_iter().chain(suffix_note(&wording)).collect();
            let edit = Edit { text: wording.text(&name), range: wording.range, keeps_text: true };
            *verdict = Verdict::worked_out(edit, notes);
        } else if let Some(best) = printable(index, amount).first() {
            verdict.proposal = Some(propose(binder, mention, best, values));
        }
    }
}

/// `found` has the likeliest first.
fn standing_out<'a>(mention: &Mention, amount: &Amount, found: &[Printable<'a>]) -> Option<&'a Explanation> {
    let best = found.first()?.explanation;
    let is_quoted = best.terms.iter().all(|term| term.is_quoted);
    // One digit equals some ratio of settings by chance, as in "ln 2".
    let is_far_fetched =
        mention.number.significant_digits() < 2 && best.terms.iter().all(|term| term.is_setting && !term.is_quoted);
    if amount.counts_things() || is_far_fetched || ((is_conventional(mention) || is_year(mention)) && !is_quoted) {
        return None;
    }
    // `a / c` and `1 - b / c` are one explanation where `a` and `b` add up to `c`.
    let is_same = |other: &&Explanation| (other.number - best.number).abs() < 1e-9 && amount.form != AmountForm::Plain;
    let (same, rivals): (Vec<_>, Vec<_>) = found.iter().skip(1).map(|other| other.explanation).partition(is_same);
    let chance = best.chance + same.iter().map(|other| other.chance).sum::<f64>();
    let is_comparison = match best.formula.contains('b') {
        true => amount.form != AmountForm::Plain || best.formula == "a - b",
        false => amount.hedge == Hedge::About && amount.form == AmountForm::Plain,
    };
    let is_of_like = best.pairing != Pairing::Neither || best.terms.iter().any(|term| term.is_quoted);
    let leads = rivals.iter().all(|rival| rival.chance <= RIVAL * chance);
    (chance >= SURE || (chance >= LIKELY && is_comparison && is_of_like && leads)).then_some(best)
}

/// Whether its terms belong together. A count divided by a latency fits a number as easily as two latencies do.
fn makes_sense(binder: &Binder<'_>, mention: &Mention, amount: &Amount, explanation: &Explanation) -> bool {
    let Explanation { terms: [a, b], formula, pairing, .. } = explanation;
    let has_param = binder.experiment.files.params.iter().any(|param| param.given.name == b.expression);
    let is_ratio = formula == "a / b";
    match pairing {
        _ if !formula.contains('b') || (has_param && formula == "a - b") => true,
        // A share of a param is common, but some param divides any count into a rounded number.
        _ if has_param && is_ratio => {
            amount.form != AmountForm::Plain || b.is_quoted || amount.misfit(explanation.number) < 1e-9
        }
        // Some two cells of a column are always about twice each other.
        Pairing::Column => mention.number.significant_digits() >= 2 || a.is_quoted || b.is_quoted,
        Pairing::Row => mention.number.significant_digits() >= 2 || (is_ratio && a.is_quoted && b.is_quoted),
        Pairing::Neither if amount.form == AmountForm::Plain && formula.contains(['/', '*']) => {
            mention.number.significant_digits() >= 3
        }
        Pairing::Neither => {
            let least_digits = if a.is_setting { 3 } else { 2 };
            mention.number.significant_digits() >= least_digits || (a.is_quoted && b.is_quoted)
        }
    }
}

impl<'a> Printable<'a> {
    fn new(binder: &Binder<'_>, mention: &Mention, amount: &Amount, explanation: &'a Explanation) -> Option<Self> {
        let (text, locale) = (binder.reading.text, binder.locale);
        let is_whole =
            !explanation.formula.contains('/') && explanation.terms.iter().all(|term| term.number.fract() == 0.0);
        let result = Number::Float(explanation.number);
        let number = result.whole().filter(|_| is_whole).map_or(result, Number::Int);
        let rough = || Form::roughly(text, mention, number, locale).filter(|_| amount.hedge == Hedge::About);
        let (form, wording) = Form::as_typed(text, mention, number, false, locale).or_else(rough)?;
        Some(Self { explanation, form, wording })
    }
}

/// With a wish for its name. If `names_terms`, each term that is still a mere cell becomes a value.
fn expression(
    binder: &Binder<'_>,
    explanation: &Explanation,
    form: Form,
    values: &mut Values,
    names_terms: bool,
) -> (String, String) {
    let [a, b] = explanation.terms.each_ref().map(|term| {
        let expression = binder.experiment.following_params(&term.expression);
        match values.unscaled_name(&expression) {
            Some(name) => name,
            None if names_terms && expression.contains('(') && !term.label.is_empty() => {
                values.name(&expression, Form::default(), std::slice::from_ref(&term.label))
            }
            None => expression,
        }
    });
    let noun = match explanation.formula.as_str() {
        "a" => "rounded",
        "a / b" if form.format.percent => "share",
        "a / b" => "ratio",
        "1 - a / b" => "saving",
        "a / b - 1" => "growth",
        "a + b" => "sum",
        "a * b" => "product",
        formula if formula.contains("a - b") => "difference",
        formula if formula.starts_with("1 -") => "rest",
        _ => "scaled",
    };
    let first = if a.contains('(') { &explanation.terms[0].label } else { &a };
    let expression = explanation.with_terms(&a, &b);
    (if form.shift > 0 { format!("({expression})") } else { expression }, format!("{first} {noun}"))
}

fn propose(binder: &Binder<'_>, mention: &Mention, best: &Printable<'_>, values: &mut Values) -> Proposal {
    let (expression, wish) = expression(binder, best.explanation, best.form, values, false);
    let definition = best.form.definition(&expression);
    let name = values.propose(&definition, wish);
    let text = binder.reading.text;
    let before = text.get(mention.range.start..best.wording.range.start).unwrap_or_default();
    let after = text.get(best.wording.range.end..mention.range.end).unwrap_or_default();
    Proposal {
        value: format!("{} = {definition}", toml_key(&name)),
        tag: format!("{before}{}{after}", best.wording.text(&name)),
    }
}
