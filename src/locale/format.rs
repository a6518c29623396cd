//! How a number is to be shown.

/// Declared once, in `[columns]` or with a value, and used by tables and prose alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    /// Exactly this many. Unset: none for a whole number or a percent, else at most four.
    pub decimals: Option<u8>,
    /// Shown times 100, with the locale's percent sign.
    pub percent: bool,
    /// With the locale's thousands separators.
    pub group: bool,
}

impl Default for Format {
    fn default() -> Self {
        Self { decimals: None, percent: false, group: true }
    }
}
