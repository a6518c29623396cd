//! An axis of numbers: its ends, its round ticks and their labels.

use super::Axis;
use crate::expr::Number;
use crate::locale::Format;
use crate::locale::{Locale, Unit};

/// Keeps a value that is a tick but for rounding from adding another tick.
const SLACK: f64 = 1e-6;
/// Outside these powers of ten, a label in full would be a row of zeros.
const PLAIN_POWERS: std::ops::RangeInclusive<i32> = -7..=12;
/// The sizes that have a multiple of a byte to be shown in.
const NAMED_BYTES: std::ops::Range<f64> = 1.0..1e18;
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Places on a scale are fractions of its length.
pub(super) struct Scale {
    log: bool,
    /// On a log scale, the logarithms of its ends.
    ends: (f64, f64),
    pub ticks: Vec<(f64, String)>,
    /// Unlabelled lines, which show that a scale is logarithmic.
    pub minor: Vec<f64>,
}

/// A round number, kept as `digits` × 10^`power` so that its label is exact.
#[derive(Clone, Copy)]
struct Round {
    digits: i64,
    power: i32,
}

impl Round {
    fn value(self) -> f64 {
        format!("{}e{}", self.digits, self.power).parse().unwrap_or_default()
    }

    fn log(self) -> f64 {
        libm::log10(self.digits as f64) + f64::from(self.power)
    }

    /// The power of ten of its first digit.
    fn magnitude(self) -> i32 {
        self.power + self.digits.unsigned_abs().checked_ilog10().unwrap_or(0) as i32
    }
}

/// What a scale must show.
pub(super) struct Extent<'a> {
    axis: &'a Axis,
    low: f64,
    high: f64,
    whole: bool,
    bars: bool,
}

impl<'a> Extent<'a> {
    /// Bars start at zero, or on a log scale at a power of ten below them all.
    pub fn of(axis: &'a Axis, values: impl Iterator<Item = f64>, bars: bool) -> Self {
        let (mut low, mut high, mut whole) = (f64::INFINITY, f64::NEG_INFINITY, !axis.format.percent);
        for value in values.filter(|value| !axis.log || *value > 0.0) {
            (low, high, whole) = (low.min(value), high.max(value), whole && value.fract() == 0.0);
        }
        let size = low.abs().max(high.abs());
        if !axis.log && !bars && high - low <= size * 1e-9 {
            // A lone value goes near the middle, not on the frame.
            (low, high) = ((1.5 * low).min(0.0), (1.5 * high).max(0.0));
        } else if !axis.log && (bars || low < 0.25 * high) {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        if !axis.log && high - low < 1e-300 {
            (low, high) = (0.0, 1.0);
        }
        Self { axis, low, high, whole, bars }
    }

    /// A scale with about `steps` steps, or fewer.
    pub fn scale(&self, steps: usize, locale: &Locale) -> Scale {
        let mut scale = self.round_scale(steps, locale);
        if self.axis.format.unit.is_some() && locale.is_right_to_left() {
            // A left-to-right mark keeps `5 MB` from turning into `MB 5`.
            scale.ticks.iter_mut().for_each(|(_, label)| label.insert(0, '\u{200e}'));
        }
        scale
    }

    fn round_scale(&self, steps: usize, locale: &Locale) -> Scale {
        if let Some(ticks) = self.binary_ticks(steps) {
            let along = |tick: f64| if self.axis.log { libm::log10(tick) } else { tick };
            let ends = (along(ticks[0]), along(ticks[ticks.len() - 1]));
            let places = ticks.iter().map(|tick| (along(*tick) - ends.0) / (ends.1 - ends.0));
            let ticks = places.zip(byte_labels(&ticks, self.axis.format, locale)).collect();
            return Scale { log: self.axis.log, ends, ticks, minor: Vec::new() };
        }
        let (log, narrow) = (self.axis.log, self.high < 3.0 * self.low && self.high > self.low * (1.0 + 1e-9));
        // Over less than half a decade a log scale has no round ticks of its own.
        let even = (!log || (narrow && !self.bars && self.low > 1e-290)).then(|| self.even_ticks(steps));
        let even = even.filter(|ticks| !log || ticks[0].digits > 0);
        let aligned = even.is_some();
        let ticks = even.unwrap_or_else(|| self.log_ticks(steps));
        let along = |tick: Round| if log { tick.log() } else { tick.value() };
        let ends = (along(ticks[0]), along(ticks[ticks.len() - 1]));
        let place = |tick: Round| (along(tick) - ends.0) / (ends.1 - ends.0);
        let decades = if aligned || ends.1 - ends.0 > 7.0 { 0..0 } else { ends.0.floor() as i32..ends.1.ceil() as i32 };
        let minor = decades.flat_map(|power| (1..10).map(move |digits| Round { digits, power })).map(place);
        let labels = labels(&ticks, aligned, self.axis.format, locale);
        let minor = minor.filter(|at| (0.0..1.0).contains(at)).collect();
        Scale { log, ends, minor, ticks: ticks.iter().copied().map(place).zip(labels).collect() }
    }

    /// Powers of two, or the multiples of one, which are the round numbers of KiB and MiB.
    fn binary_ticks(&self, steps: usize) -> Option<Vec<f64>> {
        let format = self.axis.format;
        if format.unit != Some(Unit::BinaryBytes) || format.percent || !NAMED_BYTES.contains(&self.high.max(-self.low))
        {
            return None;
        }
        if self.axis.log {
            let first = libm::log2(if self.bars { self.low / 1.5 } else { self.low }).floor();
            let doublings = (libm::log2(self.high).ceil() - first).max(1.0) as usize;
            let stride = doublings.div_ceil(steps);
            let powers = (0..=doublings.div_ceil(stride)).map(|step| first + (step * stride) as f64);
            return (first >= 0.0).then(|| powers.map(libm::exp2).collect());
        }
        let step = libm::exp2(libm::log2((self.high - self.low) / steps as f64).ceil().max(0.0));
        let first = (self.low / step).floor() as i64;
        Some((first..=((self.high / step).ceil() as i64).max(first + 1)).map(|count| count as f64 * step).collect())
    }

    fn even_ticks(&self, steps: usize) -> Vec<Round> {
        let least = ((self.high - self.low) / steps as f64).max(if self.whole { 1.0 } else { 0.0 }) * (1.0 - SLACK);
        let power = libm::log10(least).floor() as i32;
        let mut candidates = [1, 2, 5].into_iter().map(|digits| Round { digits, power });
        let step = candidates.find(|step| step.value() >= least).unwrap_or(Round { digits: 1, power: power + 1 });
        let first = (self.low / step.value() + SLACK).floor() as i64;
        let last = ((self.high / step.value() - SLACK).ceil() as i64).max(first + 1);
        (first..=last).map(|count| Round { digits: count * step.digits, ..step }).collect()
    }

    /// At 1, 2 and 5 or at 1 and 3, whichever wastes less room, or else at every so many powers of ten.
    fn log_ticks(&self, steps: usize) -> Vec<Round> {
        let (mut low, mut high) = (libm::log10(self.low) + SLACK, libm::log10(self.high) - SLACK);
        if self.bars {
            low = (low - 0.1).floor() + SLACK;
        } else if high <= low {
            (low, high) = (low - 0.1, high + 0.1);
        }
        let (first, last) = (low.floor() as i32, high.ceil() as i32);
        let enclosing = [&[1, 2, 5][..], &[1, 3]].map(|marks| {
            let marks = (first..=last).flat_map(|power| marks.iter().map(move |&digits| Round { digits, power }));
            let marks: Vec<Round> = marks.collect();
            let start = marks.partition_point(|mark| mark.log() <= low).saturating_sub(1);
            marks[start..=marks.partition_point(|mark| mark.log() < high)].to_vec()
        });
        let span = |ticks: &[Round]| ((ticks[ticks.len() - 1].log() - ticks[0].log()) / SLACK).round() as i64;
        if let Some(ticks) = enclosing.into_iter().filter(|ticks| ticks.len() <= steps + 1).min_by_key(|t| span(t)) {
            return ticks;
        }
        let decades = (last - first) as usize;
        let stride = decades.div_ceil(steps);
        (0..=decades.div_ceil(stride)).map(|step| Round { digits: 1, power: first + (step * stride) as i32 }).collect()
    }
}

impl Scale {
    /// A value below a log scale, as the end of an error bar can be, is at its start.
    pub fn place(&self, value: f64) -> f64 {
        let along = if self.log { libm::log10(value.max(0.0)) } else { value };
        ((along - self.ends.0) / (self.ends.1 - self.ends.0)).clamp(0.0, 1.0)
    }
}

/// `aligned` ticks all have the same decimals and, if they need one, the same power of ten.
fn labels(ticks: &[Round], aligned: bool, format: Format, locale: &Locale) -> Vec<String> {
    let unit = format.unit.filter(|_| !format.percent);
    let values: Vec<f64> = ticks.iter().map(|tick| tick.value()).collect();
    let is_named = |value: &f64| *value == 0.0 || NAMED_BYTES.contains(&value.abs());
    if unit == Some(Unit::Bytes) && values.iter().all(is_named) {
        return byte_labels(&values, format, locale);
    }
    let symbol = match unit {
        None => String::new(),
        Some(Unit::Bytes | Unit::BinaryBytes) => " B".to_owned(),
        Some(unit) => format!(" {}", unit.name()),
    };
    let format = Format { unit: None, digits: None, ..format };
    let shift = if format.percent { 2 } else { 0 };
    let magnitudes = || ticks.iter().filter(|tick| tick.digits != 0).map(|tick| tick.magnitude() + shift);
    let largest = magnitudes().max().unwrap_or(0);
    let plain = magnitudes().all(|magnitude| PLAIN_POWERS.contains(&magnitude));
    let powers_only = !aligned && !format.percent && ticks.iter().all(|tick| tick.digits == 1);
    let label = |tick: &Round| {
        let own = if aligned { largest } else { tick.magnitude() + shift };
        let exponent = if plain || tick.digits == 0 { 0 } else { own };
        let shown = Round { power: tick.power - exponent, ..*tick };
        let decimals = if tick.digits == 0 { 0 } else { (-shown.power - shift).max(0) as u8 };
        let number = locale.number(Number::Float(shown.value()), Format { decimals: Some(decimals), ..format });
        match exponent {
            0 => number,
            _ if powers_only => format!("10{}", superscript(exponent)),
            _ => format!("{number}×10{}", superscript(exponent)),
        }
    };
    ticks.iter().map(|tick| label(tick) + &symbol).collect()
}

/// Each in its own multiple of a byte, with as many digits as tell them apart.
fn byte_labels(ticks: &[f64], format: Format, locale: &Locale) -> Vec<String> {
    let mut digits = if format.unit == Some(Unit::BinaryBytes) { 5 } else { 15 };
    loop {
        let format = Format { decimals: None, digits: Some(digits), ..format };
        let labels: Vec<String> = ticks.iter().map(|tick| locale.number(Number::Float(*tick), format)).collect();
        if digits == 15 || labels.windows(2).all(|pair| pair[0] != pair[1]) {
            return labels;
        }
        digits += 1;
    }
}

fn superscript(exponent: i32) -> String {
    exponent.to_string().chars().map(|c| c.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize])).collect()
}
