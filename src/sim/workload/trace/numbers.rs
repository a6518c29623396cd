//! The numbers in a trace's cells.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum TimeUnit {
    /// Seconds.
    S,
    /// Milliseconds.
    Ms,
    /// Microseconds.
    Us,
    /// Tenths of a microsecond, as in Windows file times.
    #[serde(rename = "100ns")]
    HundredNs,
    /// Nanoseconds.
    Ns,
}

impl TimeUnit {
    fn picoseconds(self) -> i128 {
        match self {
            Self::S => 1_000_000_000_000,
            Self::Ms => 1_000_000_000,
            Self::Us => 1_000_000,
            Self::HundredNs => 100_000,
            Self::Ns => 1_000,
        }
    }
}

/// The usual case, quickly: digits alone, too few to overflow.
#[inline(always)]
fn digits(cell: &[u8]) -> Option<u64> {
    if cell.is_empty() || cell.len() > 19 {
        return None;
    }
    let mut number = 0;
    for byte in cell {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 {
            return None;
        }
        number = number * 10 + u64::from(digit);
    }
    Some(number)
}

fn float(cell: &[u8]) -> Option<f64> {
    std::str::from_utf8(cell).ok()?.parse().ok().filter(|float: &f64| float.is_finite())
}

pub(super) fn is_number(cell: &[u8]) -> bool {
    float(cell).is_some()
}

/// A whole number, also as a spreadsheet or a data frame writes it: `1200.0`, `1200,00` or `1e+06`.
#[inline(always)]
pub(super) fn whole(cell: &[u8]) -> Option<u64> {
    digits(cell).or_else(|| unusual_whole(cell))
}

#[cold]
fn unusual_whole(cell: &[u8]) -> Option<u64> {
    let text = std::str::from_utf8(cell).ok()?;
    match text.split_once(['.', ',']) {
        // "12.000" is twelve in some countries, and twelve thousand in others.
        Some((before, "000")) if before.len() <= 3 && before != "0" => None,
        Some((before, after)) if after.bytes().all(|byte| byte == b'0') => before.parse().ok(),
        _ if text.contains(['e', 'E']) => {
            float(cell).filter(|float| (0.0..1e15).contains(float) && float.fract() == 0.0).map(|float| float as u64)
        }
        _ => text.parse().ok(),
    }
}

/// A time in picoseconds. Its digits are not read as one float, which would lose the microseconds of a date.
#[inline]
pub(super) fn time(cell: &[u8], unit: TimeUnit) -> Option<i128> {
    let scale = unit.picoseconds();
    if let Some(whole) = digits(cell) {
        return Some(i128::from(whole) * scale);
    }
    let scaled = |float: f64| (float * scale as f64).round() as i128;
    if let Some(point) = memchr::memchr(b'.', cell)
        && let Some(whole) = digits(&cell[..point])
        && cell[point + 1..].iter().all(u8::is_ascii_digit)
    {
        return Some(i128::from(whole) * scale + scaled(float(&cell[point..]).unwrap_or(0.0)));
    }
    float(cell).filter(|float| float.abs() < 1e20).map(scaled)
}

/// To the nearest whole microsecond.
pub(super) fn microseconds(picoseconds: i128) -> u64 {
    u64::try_from((picoseconds + 500_000) / 1_000_000).unwrap_or(u64::MAX)
}
