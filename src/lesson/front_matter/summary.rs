//! What the contents, the site and the exports read from a finished lesson's front matter.

use super::bounds::{MAX_BYTES, split};
use super::nodes::Scalar;
use super::yaml::Yaml;

/// Of a list that stands for a text. The YAML is parsed again for each number in it.
const MOST_ITEMS: usize = 100;

/// What a finished lesson's front matter says of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    /// The course puts the lesson's first `# Heading` here if the front matter has none.
    pub title: Option<String>,
    pub description: Option<String>,
    pub course: Option<String>,
    pub section: Option<String>,
    pub language: Option<String>,
    pub order: Option<f64>,
}

impl Summary {
    pub fn of(markdown: &str) -> Self {
        let yaml = split(markdown).filter(|(range, _)| range.len() <= 4 * MAX_BYTES);
        yaml.map(|(range, _)| Self::of_yaml(&markdown[range])).unwrap_or_default()
    }

    pub fn of_yaml(yaml: &str) -> Self {
        let yaml = Yaml::new(yaml, &[]);
        let scalars = yaml.scalars().unwrap_or_default();
        let under =
            |key: &'static str| scalars.iter().filter(move |scalar| scalar.key == key && !scalar.value.is_null());
        let text = |key: &'static str| {
            let parts: Vec<String> =
                under(key).take(MOST_ITEMS).map(|scalar| yaml.text(scalar).trim_end().to_owned()).collect();
            (!parts.is_empty()).then(|| parts.join(", "))
        };
        Self {
            title: text("title"),
            description: text("description"),
            course: text("course"),
            section: text("section"),
            language: text("language"),
            order: under("order").next().and_then(Scalar::number),
        }
    }
}
