//! Numbers as text: rounded by our rule, then laid out by CLDR's.

use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_experimental::dimension::percent::formatter::PercentFormatter;
use icu_plurals::{PluralCategory, PluralRules};

use super::format::Shown;
use super::{Format, Locale};
use crate::expr::Number;

const ROOT_DATA: &str = "ICU's built-in data falls back to the root locale";

#[derive(Debug)]
pub(super) struct Formatters {
    plain: DecimalFormatter,
    percent: PercentFormatter<DecimalFormatter>,
}

impl Formatters {
    fn new(locale: &icu_locale::Locale, groups_digits: bool) -> Self {
        let grouping = if groups_digits { GroupingStrategy::Auto } else { GroupingStrategy::Never };
        let plain = DecimalFormatter::try_new(locale.into(), grouping.into()).expect(ROOT_DATA);
        let percent =
            PercentFormatter::try_new_with_decimal_formatter(locale.into(), plain.clone(), Default::default());
        Self { plain, percent: percent.expect(ROOT_DATA) }
    }
}

impl Locale {
    /// The number as a lesson in this language shows it.
    pub fn number(&self, number: Number, format: Format) -> String {
        let Shown { digits: decimal, symbol } = format.shown(number);
        let Formatters { plain, percent } =
            self.0.formatters[usize::from(format.group)].get_or_init(|| Formatters::new(&self.0.numbers, format.group));
        let text = plain.format(&decimal).to_string();
        if let Some(symbol) = symbol.filter(|_| !format.bare) {
            let own = self.1.iter().find(|(international, _)| *international == symbol);
            return format!("{text} {}", own.map_or(symbol, |(_, own)| own));
        }
        if format.bare || !format.percent {
            return text;
        }
        // ICU4X has only the percent signs that go with Latin digits. These are CLDR's for Arabic and Persian ones.
        match text.chars().next_back() {
            Some('٠'..='٩') => return text + "٪\u{61c}",
            Some('۰'..='۹') => return text + "٪",
            _ => {}
        }
        percent.format(&decimal).to_string()
    }

    /// The CLDR plural category of the number as it is displayed: in English `1` is "one" and `1.0` is "other".
    pub fn plural(&self, number: Number, format: Format) -> &'static str {
        category_name(self.plural_rules().category_for(&format.shown(number).digits))
    }

    /// The categories that the language has, in CLDR's order, which ends with "other".
    pub fn plural_categories(&self) -> Vec<&'static str> {
        self.plural_rules().categories().map(category_name).collect()
    }

    /// Whether a noun is the same after any number, even though the language has a plural.
    pub fn counts_in_singular(&self) -> bool {
        matches!(self.language(), "tr" | "az" | "hu")
    }

    /// Those that everyday numbers take. French, for one, has a further one for whole millions.
    pub fn common_plural_categories(&self) -> Vec<&'static str> {
        let rules = self.plural_rules();
        let fraction = Format::default().shown(Number::Float(1.5)).digits;
        let is_common = |category: &PluralCategory| {
            (0..=111_u32).any(|number| rules.category_for(number) == *category)
                || rules.category_for(&fraction) == *category
        };
        rules.categories().filter(is_common).map(category_name).collect()
    }

    /// The CLDR ordinal category of the number as it is displayed: in English 22 is "two", for "22nd".
    pub fn ordinal(&self, number: Number, format: Format) -> &'static str {
        category_name(self.ordinal_rules().category_for(&format.shown(number).digits))
    }

    pub fn ordinal_categories(&self) -> Vec<&'static str> {
        self.ordinal_rules().categories().map(category_name).collect()
    }

    /// A twin shares only the cardinal rules, so these are the language's own, or else the root locale's.
    fn ordinal_rules(&self) -> PluralRules {
        PluralRules::try_new_ordinal((&icu_locale::LanguageIdentifier::from(self.0.icu.id.language)).into())
            .expect(ROOT_DATA)
    }

    fn plural_rules(&self) -> PluralRules {
        PluralRules::try_new_cardinal((&self.0.plurals).into()).expect(ROOT_DATA)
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
