//! A model's figures beside those of its real system.

use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::expr::Value;
use crate::host::counterpart::Tolerance;

/// The points of one kind of model.
pub(crate) struct Comparison {
    /// The real system's name and version; none if every point was skipped.
    pub system: Option<String>,
    pub metrics: &'static [&'static str],
    pub tolerance: Option<&'static Tolerance>,
    pub points: Vec<Compared>,
}

/// One replicate of one point of a grid.
pub(crate) struct Compared {
    pub grid: String,
    pub settings: String,
    /// An earlier point is the same work, and was replayed for both.
    pub is_repeat: bool,
    pub model: Vec<Value>,
    /// Empty if the point was skipped.
    pub real: Vec<Value>,
    pub verdict: Verdict,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Verdict {
    Agrees,
    Differs,
    /// With the reason.
    Skipped(String),
}

impl Verdict {
    pub fn of(model: &[Value], real: &[Value], tolerance: Option<&Tolerance>) -> Self {
        let agree = |(model, real): (&Value, &Value)| match (tolerance, model.number(), real.number()) {
            (Some(tolerance), Ok(model), Ok(real)) => (model.to_f64() - real.to_f64()).abs() <= tolerance.most,
            _ => model.key() == real.key(),
        };
        if model.len() == real.len() && model.iter().zip(real).all(agree) { Self::Agrees } else { Self::Differs }
    }
}

impl Comparison {
    /// How many distinct points agree, differ and were skipped.
    pub fn counts(&self) -> [usize; 3] {
        let [mut agreeing, mut differing, mut skipped] = [0; 3];
        for point in self.points.iter().filter(|point| !point.is_repeat) {
            match point.verdict {
                Verdict::Agrees => agreeing += 1,
                Verdict::Differs => differing += 1,
                Verdict::Skipped(_) => skipped += 1,
            }
        }
        [agreeing, differing, skipped]
    }

    fn difference(&self) -> Option<Diagnostic> {
        let (system, first) =
            (self.system.as_ref()?, self.points.iter().find(|point| point.verdict == Verdict::Differs)?);
        let problem = match self.tolerance {
            Some(Tolerance { in_words, advice, .. }) => {
                Problem::new(format!("the model and {system} differ by more than {in_words}")).hint(*advice)
            }
            None => Problem::new(format!("the model and {system} differ")),
        };
        let place = if first.settings.is_empty() { String::new() } else { format!(", with {}", first.settings) };
        let note = format!("first in the grid `{}`{place}", first.grid);
        Some(Diagnostic::from(problem).note(note).with_severity(Severity::Failure))
    }
}

/// A difference is a failure, and so that no empty check passes, having nothing to compare is an error.
pub(crate) fn fault(comparisons: &[Comparison]) -> Option<Diagnostic> {
    if comparisons.iter().all(|comparison| comparison.system.is_none()) {
        let problem = Problem::new("there is nothing to verify: no point can be replayed");
        return Some(problem.hint("give it a grid with a point that isn't skipped, or use `--set`").into());
    }
    comparisons.iter().find_map(Comparison::difference)
}
