//! Numbers as text: rounded by our rule, then laid out by CLDR's.

use fixed_decimal::{Decimal, Sign};
use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_experimental::dimension::percent::formatter::PercentFormatter;
use icu_plurals::{PluralCategory, PluralRules};

use super::Locale;
use crate::expr::Number;
use crate::locale::Format;

const MOST_DECIMALS_BY_DEFAULT: u8 = 4;
const ROOT_DATA: &str = "ICU's built-in data falls back to the root locale";

/// The digits that are shown for `number`: times 100 for a percent, and never a negative zero.
pub(super) fn rounded(number: Number, format: Format) -> Decimal {
    let shift: i16 = if format.percent { 2 } else { 0 };
    let decimals = i16::from(format.decimals.unwrap_or(if format.percent { 0 } else { MOST_DECIMALS_BY_DEFAULT }));
    let mut decimal = match number {
        Number::Int(int) => Decimal::from(int),
        // The standard library rounds the exact binary value, ties to even. ICU would start from the shortest
        // decimal that reads back the same, and so round twice.
        Number::Float(float) => format!("{float:.*}", (decimals + shift) as usize).parse().unwrap_or_default(),
    };
    decimal.multiply_pow10(shift);
    decimal.trim_start();
    decimal.trim_end();
    if format.decimals.is_some() {
        decimal.pad_end(-decimals);
    }
    if decimal.is_zero() { decimal.with_sign(Sign::None) } else { decimal }
}

impl Locale {
    /// The number as a lesson in this language shows it.
    pub fn number(&self, number: Number, format: Format) -> String {
        let decimal = rounded(number, format);
        let grouping = if format.group { GroupingStrategy::Auto } else { GroupingStrategy::Never };
        let plain = DecimalFormatter::try_new((&*self.numbers).into(), grouping.into()).expect(ROOT_DATA);
        let text = plain.format(&decimal).to_string();
        if !format.percent {
            return text;
        }
        // ICU4X has only the percent signs that go with Latin digits. These are CLDR's for Arabic and Persian ones.
        match text.chars().next_back() {
            Some('٠'..='٩') => return text + "٪\u{61c}",
            Some('۰'..='۹') => return text + "٪",
            _ => {}
        }
        PercentFormatter::try_new_with_decimal_formatter((&*self.numbers).into(), plain, Default::default())
            .expect(ROOT_DATA)
            .format(&decimal)
            .to_string()
    }

    /// The CLDR plural category of the number as it is displayed: in English `1` is "one" and `1.0` is "other".
    pub fn plural(&self, number: Number, format: Format) -> &'static str {
        category_name(self.plural_rules().category_for(&rounded(number, format)))
    }

    /// The categories that the language has, in CLDR's order, which ends with "other".
    pub fn plural_categories(&self) -> Vec<&'static str> {
        self.plural_rules().categories().map(category_name).collect()
    }

    fn plural_rules(&self) -> PluralRules {
        PluralRules::try_new_cardinal((&*self.plurals).into()).expect(ROOT_DATA)
    }
}

fn category_name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}
