//! Functions of a sample.

use super::{Number, Value};
use crate::diagnostic::Problem;

fn sorted(items: &[Value]) -> Result<Vec<Number>, Problem> {
    if items.is_empty() {
        return Err(Problem::new("the list is empty"));
    }
    let mut numbers: Vec<Number> = items.iter().map(Value::number).collect::<Result<_, _>>()?;
    numbers.sort_by(|a, b| a.compare(*b));
    Ok(numbers)
}

pub(super) fn median(items: &[Value]) -> Result<Value, Problem> {
    let numbers = sorted(items)?;
    let (low, high) = (numbers[(numbers.len() - 1) / 2], numbers[numbers.len() / 2]);
    if low.compare(high).is_eq() { Ok(Value::Number(low)) } else { Value::float(low.to_f64().midpoint(high.to_f64())) }
}

/// Of a sample, so it divides by one less than the count.
pub(super) fn stdev(items: &[Value]) -> Result<Value, Problem> {
    if items.len() < 2 {
        return Err(Problem::new("`stdev` needs at least two values"));
    }
    let samples: Vec<f64> = items.iter().map(|item| item.number().map(Number::to_f64)).collect::<Result<_, _>>()?;
    Value::float(variance(&samples).sqrt())
}

/// By nearest rank: the least item that has this percentage of the list at or below it.
pub(super) fn percentile(list: &Value, percent: &Value) -> Result<Value, Problem> {
    let Value::List(items) = list else { return Err(list.is_not("a list")) };
    let percent = percent.number()?.to_f64();
    if !(0.0..=100.0).contains(&percent) {
        return Err(Problem::new("a percentile is from 0 to 100").hint("as in `percentile(list, 99.9)`"));
    }
    let numbers = sorted(items)?;
    // In binary, 99.9% of 1,000 is a hair over 999.
    let rank = (percent * numbers.len() as f64 / 100.0 * (1.0 - 1e-14)).ceil() as usize;
    Ok(Value::Number(numbers[rank.clamp(1, numbers.len()) - 1]))
}

/// The mean of equal numbers is exactly that number, which summing and dividing doesn't promise.
pub fn mean(samples: &[f64]) -> f64 {
    if samples.iter().all(|sample| *sample == samples[0]) {
        samples[0]
    } else {
        samples.iter().sum::<f64>() / samples.len() as f64
    }
}

/// Of a sample of two or more.
pub fn variance(samples: &[f64]) -> f64 {
    let mean = mean(samples);
    samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum::<f64>() / (samples.len() - 1) as f64
}
