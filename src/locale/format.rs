//! How a number is to be shown, and which digits that gives.

use fixed_decimal::{Decimal, Sign};

use crate::expr::Number;

const MOST_DECIMALS_BY_DEFAULT: u8 = 4;

/// Declared once, in `[columns]` or with a value, and used by tables and prose alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    /// Exactly this many. Unset: none for a whole number or a percent, at most one for bytes, else at most four.
    pub decimals: Option<u8>,
    /// At most this many significant digits, in place of `decimals`.
    pub digits: Option<u8>,
    /// Shown times 100, with the locale's percent sign.
    pub percent: bool,
    pub unit: Option<Unit>,
    /// With the locale's thousands separators.
    pub group: bool,
    /// The same digits, without the percent sign or the unit.
    pub bare: bool,
}

impl Default for Format {
    fn default() -> Self {
        Self { decimals: None, digits: None, percent: false, unit: None, group: true, bare: false }
    }
}

/// What a number counts. Bytes are shown in the largest multiple that fits; a time stays in its unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Bytes,
    BinaryBytes,
    Seconds,
    Milliseconds,
}

impl Unit {
    pub const ALL: [Self; 4] = [Self::Bytes, Self::BinaryBytes, Self::Seconds, Self::Milliseconds];
    /// As an experiment file has them.
    pub const NAMES: [&str; 4] = ["bytes", "binary-bytes", "s", "ms"];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| unit.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// From the smallest multiple to the largest.
    pub fn symbols(self) -> &'static [&'static str] {
        match self {
            Self::Bytes => &["B", "kB", "MB", "GB", "TB", "PB", "EB"],
            Self::BinaryBytes => &["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"],
            Self::Seconds => &["s"],
            Self::Milliseconds => &["ms"],
        }
    }
}

/// A number's digits as a reader sees them, and the symbol of their unit.
pub(super) struct Shown {
    pub digits: Decimal,
    pub symbol: Option<&'static str>,
}

impl Shown {
    pub fn whole(mut self) -> Option<i64> {
        self.digits.trim_end();
        self.digits.to_string().parse().ok()
    }
}

impl Format {
    /// Whether `number` is shown with no fraction, or with one of zeros alone.
    pub fn shows_whole(self, number: Number) -> bool {
        self.shown(number).digits.nonzero_magnitude_end() >= 0
    }

    /// Whether rounding makes zero of a number that isn't.
    pub fn shows_zero(self, number: Number) -> bool {
        number.to_f64() != 0.0 && self.shown(number).digits.is_zero()
    }

    /// Whether rounding makes 100% of a share that isn't the whole.
    pub fn shows_all(self, number: Number) -> bool {
        self.percent && number.to_f64() != 1.0 && self.shown(number).whole() == Some(100)
    }

    /// The percent sign or the unit's international symbol that goes with `number`, even if it is shown bare.
    pub fn symbol(self, number: Number) -> Option<&'static str> {
        if self.percent { Some("%") } else { self.shown(number).symbol }
    }

    pub(super) fn shown(self, number: Number) -> Shown {
        let Some(unit) = self.unit.filter(|_| !self.percent) else {
            let (shift, decimals) = if self.percent { (2, 0) } else { (0, MOST_DECIMALS_BY_DEFAULT) };
            return Shown { digits: self.rounded(number, shift, decimals), symbol: None };
        };
        let symbols = unit.symbols();
        let mut multiple = 0;
        loop {
            let (digits, next_multiple) = match unit {
                Unit::Bytes => (self.rounded(number, -3 * multiple as i16, 1), 1000.0),
                Unit::BinaryBytes => {
                    let scaled = number.to_f64() / (1_u64 << (10 * multiple)) as f64;
                    (self.rounded(Number::Float(scaled), 0, 1), 1024.0)
                }
                Unit::Seconds | Unit::Milliseconds => (self.rounded(number, 0, MOST_DECIMALS_BY_DEFAULT), 0.0),
            };
            // The rounded digits decide, so that 999,990 bytes are 1 MB and not 1,000 kB.
            let fits = digits.absolute.to_string().parse().is_ok_and(|size: f64| size < next_multiple);
            if fits || multiple + 1 == symbols.len() {
                return Shown { digits, symbol: Some(symbols[multiple]) };
            }
            multiple += 1;
        }
    }

    /// `number` times ten to the power `shift`, rounded once, with ties to even. It is never a negative zero.
    fn rounded(self, number: Number, shift: i16, most_decimals: u8) -> Decimal {
        let decimals = i16::from(self.decimals.unwrap_or(most_decimals));
        let last_place = usize::try_from(decimals + shift).ok().filter(|_| self.digits.is_none());
        let mut decimal = decimal_of(number, last_place);
        decimal.multiply_pow10(shift);
        decimal.round(match self.digits {
            Some(digits) => decimal.nonzero_magnitude_start() + 1 - i16::from(digits),
            None => -decimals,
        });
        decimal.trim_start();
        decimal.trim_end();
        if let (Some(decimals), None) = (self.decimals, self.digits) {
            decimal.pad_end(-i16::from(decimals));
        }
        if decimal.is_zero() { decimal.with_sign(Sign::None) } else { decimal }
    }
}

/// The binary value, rounded to `places` if they are known, and else with every digit. ICU would start from the
/// shortest decimal that reads back the same, and so round twice.
fn decimal_of(number: Number, places: Option<usize>) -> Decimal {
    if let Some(whole) = number.whole() {
        return Decimal::from(whole);
    }
    let float = number.to_f64();
    // Each binary place after the point takes one decimal place.
    let places = places.unwrap_or((f64::MANTISSA_DIGITS as i32 - libm::frexp(float).1).max(0) as usize);
    format!("{float:.places$}").parse().unwrap_or_default()
}
