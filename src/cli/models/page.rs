//! The manual's reference page. A field or metric that several topics share is explained once, and named after that.

use std::collections::BTreeMap;

use super::topics::{Topic, described_words};
use crate::sim::Field;

const INTRODUCTION: &str = "# Reference

Look up a field, metric or function here, or in a terminal with a command such as `deney models zipf`.
`deney models --markdown` writes this page. The rules are on the pages for [cache](cache.md), [service](service.md),
[persistence](persistence.md) and [workloads](workloads.md). A model that replays requests also takes `workload`, the name
of one of `[workloads]`.
";

/// A field with this many described choices gets a list of them. Fewer fit in its own line.
const LISTED_CHOICES: usize = 4;

pub(super) fn of<'a>(topics: impl Iterator<Item = &'a Topic<'a>>) -> String {
    let mut page = Page { text: INTRODUCTION.to_owned(), explained_under: BTreeMap::new() };
    for topic in topics {
        page.add_topic(topic);
    }
    page.text
}

struct Page {
    text: String,
    /// For each list item written so far, a link to the section that has it.
    explained_under: BTreeMap<String, String>,
}

/// One name, and the list item that explains it.
struct Item<'a> {
    name: &'a str,
    markdown: String,
}

impl Page {
    fn add_topic(&mut self, topic: &Topic<'_>) {
        let Topic { name, what, description, .. } = topic;
        self.text += &format!("\n## The `{name}` {what}\n\n{description}\n");
        let link = format!("[`{name}`](#the-{name}-{})", what.replace(' ', "-"));
        self.add_items(&link, topic.fields.iter().map(field_item));
        for list in &topic.lists {
            if !list.description.is_empty() {
                self.text += &format!("\n{}\n", list.description.trim_end());
            } else if !topic.fields.is_empty() {
                self.text += &format!("\nIts {}:\n", list.title);
            }
            let items = list.entries.iter();
            self.add_items(&link, items.map(|(name, meaning)| Item { name, markdown: format!("`{name}`: {meaning}") }));
        }
    }

    /// Writes the new items whole, and then the names of those that an earlier list has.
    fn add_items<'a>(&mut self, this_section: &str, items: impl Iterator<Item = Item<'a>>) {
        let mut list = String::new();
        let mut repeated: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for item in items {
            if let Some(section) = self.explained_under.get(&item.markdown) {
                repeated.entry(section.clone()).or_default().push(format!("`{}`", item.name));
            } else {
                list += &format!("- {}\n", item.markdown);
                self.explained_under.insert(item.markdown, this_section.to_owned());
            }
        }
        for (section, names) in repeated {
            let place = if section == this_section { "above".to_owned() } else { format!("in {section}") };
            list += &format!("- Also {}, as {place}.\n", names.join(", "));
        }
        if !list.is_empty() {
            self.text += &format!("\n{list}");
        }
    }
}

fn field_item(field: &Field) -> Item<'_> {
    let choices: Vec<_> = described_words(field).collect();
    let lists_choices = choices.len() >= LISTED_CHOICES;
    let mut facts = Vec::new();
    if !lists_choices {
        facts.push(field.allowed());
    }
    if let Some(value) = field.default() {
        facts.push(format!("default `{}`", value.to_json()));
    } else if field.required {
        facts.push("required".to_owned());
    }
    let mut markdown = format!("`{}`", field.name);
    if !facts.is_empty() {
        markdown += &format!(" ({})", facts.join("; "));
    }
    markdown += &format!(": {}", field.description);
    if lists_choices {
        for (word, meaning) in choices {
            markdown += &format!("\n  - `\"{word}\"`: {meaning}");
        }
    }
    Item { name: &field.name, markdown }
}
