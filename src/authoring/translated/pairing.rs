//! Pairs the source's blocks with the page's, in order, by the cheapest way through both.
//!
//! A pair is sure only if every way that does without it costs clearly more.

use std::ops::Range;

use super::likeness::Likeness;
use crate::diagnostic::Problem;

/// How many blocks of the source and of the page one step may take, and what that costs in itself.
const STEPS: [(usize, usize, f64); 7] =
    [(1, 1, 0.0), (1, 0, 3.5), (0, 1, 3.5), (1, 2, 4.0), (2, 1, 4.0), (1, 3, 6.5), (3, 1, 6.5)];
const MOST_JOINED: usize = 3;
/// How many blocks the page may run ahead or lag, beyond what it has more or fewer in all.
const MOST_DRIFT: usize = 60;
const MOST_PLACES: usize = 4_000_000;
/// By how much a pair must beat every other way, and by how much beside a block that has no partner.
const LEAD: f64 = 2.5;
const LEAD_BESIDE_GAP: f64 = 4.5;
/// A pair that costs more than this is a poor fit, even if nothing fits better.
const POOR_FIT: f64 = 3.5;

/// Either side may be empty.
pub struct Pair {
    pub source: Range<usize>,
    pub page: Range<usize>,
    pub doubt: Option<&'static str>,
}

/// How many blocks of the source and of the page lie behind.
type Place = (usize, usize);

#[derive(Clone, Copy)]
struct Step {
    from: Place,
    to: Place,
    cost: f64,
}

impl Step {
    fn sizes(self) -> (usize, usize) {
        (self.to.0 - self.from.0, self.to.1 - self.from.1)
    }
}

/// For each block: itself, then joined with the next one, and so on.
type Runs = Vec<Vec<Likeness>>;

fn runs(blocks: &[Likeness]) -> Runs {
    let from = |at: usize| (1..=MOST_JOINED).map_while(|count| Likeness::joined(blocks.get(at..at + count)?)).collect();
    (0..blocks.len()).map(from).collect()
}

struct Ways {
    source: Runs,
    page: Runs,
    /// How many times as long the page's language is.
    growth: f64,
}

/// A cost for each place that is within the drift.
struct Costs {
    rows: Vec<(Range<usize>, Vec<f64>)>,
}

impl Costs {
    fn get(&self, (source, page): Place) -> f64 {
        let (columns, costs) = &self.rows[source];
        if columns.contains(&page) { costs[page - columns.start] } else { f64::INFINITY }
    }

    fn lower(&mut self, (source, page): Place, cost: f64) {
        let (columns, costs) = &mut self.rows[source];
        if columns.contains(&page) {
            costs[page - columns.start] = costs[page - columns.start].min(cost);
        }
    }
}

pub fn pair(source: &[Likeness], page: &[Likeness]) -> Result<Vec<Pair>, Problem> {
    let mut ways = Ways { source: runs(source), page: runs(page), growth: 1.0 };
    if ways.places().nth(MOST_PLACES).is_some() {
        let (ours, theirs) = (source.len(), page.len());
        let problem = Problem::new(format!("the lesson's {ours} blocks and the page's {theirs} are too many to pair"));
        return Err(problem.hint("is it the right page? If so, split the lesson"));
    }
    // A first round shows how much longer the page's language is.
    let (mut ours, mut theirs) = (200, 200);
    for step in ways.cheapest(&ways.costs_to_end()) {
        if step.sizes() == (1, 1) && source[step.from.0].shape.is_running_text() {
            ours += source[step.from.0].length;
            theirs += page[step.from.1].length;
        }
    }
    ways.growth = theirs as f64 / ours as f64;

    let to_end = ways.costs_to_end();
    let steps = ways.cheapest(&to_end);
    let leads = ways.leads(&steps, &to_end);
    let mut pairs = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|index| steps.get(index));
        let doubt = match step.sizes() {
            (0, _) | (_, 0) => None,
            (1, 1) => ways.doubt(*step, leads[step.from.0], neighbours.copied()),
            (1, _) => Some("the page seems to split this paragraph, so its parts were joined"),
            _ => Some("the page seems to join this paragraph with another, so it was cut where they may meet"),
        };
        pairs.push(Pair { source: step.from.0..step.to.0, page: step.from.1..step.to.1, doubt });
    }
    Ok(pairs)
}

impl Ways {
    fn end(&self) -> Place {
        (self.source.len(), self.page.len())
    }

    fn columns(&self, source: usize) -> Range<usize> {
        let (ours, theirs) = self.end();
        let first = source.saturating_sub(ours.saturating_sub(theirs) + MOST_DRIFT);
        first..theirs.min(source + theirs.saturating_sub(ours) + MOST_DRIFT) + 1
    }

    /// In an order in which every step leads to a later one.
    fn places(&self) -> impl DoubleEndedIterator<Item = Place> {
        (0..=self.source.len()).flat_map(|source| self.columns(source).map(move |page| (source, page)))
    }

    fn costs_from(&self, free: Place) -> Costs {
        let row = |source| (self.columns(source), vec![f64::INFINITY; self.columns(source).len()]);
        let mut costs = Costs { rows: (0..=self.source.len()).map(row).collect() };
        costs.lower(free, 0.0);
        costs
    }

    fn steps(&self, from: Place) -> impl Iterator<Item = Step> {
        STEPS.into_iter().filter_map(move |(ours, theirs, mut cost)| {
            let to = (from.0 + ours, from.1 + theirs);
            if to.0 > self.source.len() || to.1 > self.page.len() {
                return None;
            }
            if ours > 0 && theirs > 0 {
                cost += self.source[from.0].get(ours - 1)?.cost(self.page[from.1].get(theirs - 1)?, self.growth)?;
            }
            Some(Step { from, to, cost })
        })
    }

    fn costs_to_end(&self) -> Costs {
        let mut costs = self.costs_from(self.end());
        for step in self.places().rev().flat_map(|place| self.steps(place)) {
            costs.lower(step.from, step.cost + costs.get(step.to));
        }
        costs
    }

    fn cheapest(&self, to_end: &Costs) -> Vec<Step> {
        let in_all = |step: &Step| step.cost + to_end.get(step.to);
        let (mut steps, mut place) = (Vec::new(), (0, 0));
        while let Some(step) = self.steps(place).min_by(|one, other| in_all(one).total_cmp(&in_all(other))) {
            steps.push(step);
            place = step.to;
        }
        steps
    }

    /// For each block of the source, how much more the cheapest way costs that takes it by another step.
    fn leads(&self, chosen: &[Step], to_end: &Costs) -> Vec<f64> {
        let own: Vec<&Step> = chosen.iter().flat_map(|step| std::iter::repeat_n(step, step.sizes().0)).collect();
        let mut leads = vec![f64::INFINITY; self.source.len()];
        let mut from_start = self.costs_from((0, 0));
        for step in self.places().flat_map(|place| self.steps(place)) {
            let so_far = from_start.get(step.from) + step.cost;
            from_start.lower(step.to, so_far);
            let excess = so_far + to_end.get(step.to) - to_end.get((0, 0));
            for block in step.from.0..step.to.0 {
                if (own[block].from, own[block].to) != (step.from, step.to) {
                    leads[block] = leads[block].min(excess);
                }
            }
        }
        leads
    }

    /// Of a step that takes one block of each.
    fn doubt(&self, step: Step, lead: f64, mut neighbours: impl Iterator<Item = Step>) -> Option<&'static str> {
        let (ours, theirs) = (&self.source[step.from.0][0], &self.page[step.from.1][0]);
        let could_be_confused = |other: &Likeness| ours.cost(other, self.growth).is_some();
        let is_gap = |other: Step| match other.sizes() {
            (0, _) => could_be_confused(&self.page[other.from.1][0]),
            (1, 1) if other.cost <= POOR_FIT => false,
            _ => could_be_confused(&self.source[other.from.0][0]),
        };
        let is_beside_gap = neighbours.any(is_gap);
        let has_only_its_length = ours.shared_landmarks(theirs) == 0;
        if step.cost > POOR_FIT {
            Some("it is unlike its source in length, numbers or marks, and may translate something else")
        } else if lead < LEAD || is_beside_gap && (lead < LEAD_BESIDE_GAP || has_only_its_length) {
            Some("the page's blocks differ from the source's near here, so this may translate another text, or a part")
        } else {
            None
        }
    }
}
