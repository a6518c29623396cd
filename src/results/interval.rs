//! The mean of replicates, and its 95% confidence interval by Student's t.

use std::f64::consts::FRAC_PI_2;

use crate::expr::statistics::{mean, variance};
use crate::maps::HashMap;

pub struct Summary {
    pub mean: f64,
    pub half_width: f64,
}

/// Remembers Student's t for each number of samples, which takes long to work out.
#[derive(Default)]
pub struct Summarizer(HashMap<usize, f64>);

impl Summarizer {
    /// Of two samples or more.
    pub fn summary(&mut self, samples: &[f64]) -> Summary {
        let count = samples.len();
        Summary { mean: mean(samples), half_width: self.t(count - 1) * (variance(samples) / count as f64).sqrt() }
    }

    /// The half-width for a sum of independent means, by Welch's method. Each is given as its squared standard error
    /// and its number of samples, two or more.
    pub fn welch(&mut self, means: &[(f64, usize)]) -> f64 {
        let variance: f64 = means.iter().map(|(variance, _)| variance).sum();
        if variance <= 0.0 {
            return 0.0;
        }
        let term = |(own, count): &(f64, usize)| (own / variance) * (own / variance) / (count - 1) as f64;
        let degrees = (1.0 / means.iter().map(term).sum::<f64>()).max(1.0);
        // Between whole degrees of freedom, the logarithm of t is nearly linear in their reciprocal.
        let whole = degrees.floor();
        let (below, above) = (self.t(whole as usize), self.t(whole as usize + 1));
        let share = (1.0 / whole - 1.0 / degrees) * whole * (whole + 1.0);
        below * libm::pow(above / below, share) * variance.sqrt()
    }

    fn t(&mut self, degrees: usize) -> f64 {
        *self.0.entry(degrees).or_insert_with(|| student_t_975(degrees))
    }
}

/// The 0.975 quantile, by bisection on the angle θ = atan(t / √degrees).
fn student_t_975(degrees: usize) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..64 {
        let middle = (low + high) / 2.0;
        if probability_within(middle, degrees) < 0.95 { low = middle } else { high = middle }
    }
    libm::tan(low) * (degrees as f64).sqrt()
}

/// P(|T| < t), as the finite series that it is for whole degrees of freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4).
fn probability_within(angle: f64, degrees: usize) -> f64 {
    let (sin, cos) = libm::sincos(angle);
    let is_odd = degrees % 2 == 1;
    let (mut term, mut sum) = (if is_odd { cos } else { 1.0 }, 0.0);
    for power in (degrees % 2..degrees - 1).step_by(2) {
        sum += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { (angle + sin * sum) / FRAC_PI_2 } else { sin * sum }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_printed_tables() {
        for (degrees, printed) in
            [(1, 12.7062), (2, 4.3027), (3, 3.1824), (4, 2.7764), (9, 2.2622), (30, 2.0423), (99_999, 1.9600)]
        {
            assert!((student_t_975(degrees) - printed).abs() < 5e-5, "{degrees}: {}", student_t_975(degrees));
        }
    }

    #[test]
    fn the_interval_matches_a_worked_example() {
        // The mean is 5 and the variance 32/7, so the half-width is 2.3646 × √(32/7/8).
        let summary = Summarizer::default().summary(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]);
        assert_eq!(summary.mean, 5.0);
        assert!((summary.half_width - 1.7875).abs() < 5e-5, "{}", summary.half_width);
    }
}
