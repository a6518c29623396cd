//! The links and menus that lead between a lesson's languages.

use serde::Serialize;
use serde_json::{Value, json};

use super::words::Words;
use crate::course::Built;
use crate::publish::site::Site;
use crate::publish::site::html::encode_path;
use crate::publish::site::links::Pair;

/// One choice in a menu of languages.
#[derive(Serialize)]
struct Choice {
    name: String,
    value: String,
    is_chosen: bool,
}

pub struct Menus<'a> {
    pub site: &'a Site<'a>,
    pub built: &'a Built,
    pub written_in: &'a str,
    pub words: &'a Words,
}

impl Menus<'_> {
    /// For `view-switch.hbs`. It has no address if the lesson has no translation.
    pub fn view_switch(&self, tag: &str, is_side_by_side: bool) -> Value {
        let mut languages = [tag].into_iter().chain(self.built.documents.keys().map(String::as_str));
        let href = match is_side_by_side {
            true => Some(self.address(tag, "")),
            false => languages.find(|other| *other != self.written_in).map(|other| self.address(other, "?compare")),
        };
        json!({ "href": href, "is_side_by_side": is_side_by_side, "words": self.words })
    }

    /// For `bar.hbs`.
    pub fn bar(&self, Pair { source, translation }: Pair<'_>, progress: Option<Value>) -> Value {
        json!({
            "left": self.choices(source, translation, |left| self.address(translation, &format!("?compare={left}"))),
            "right": self.choices(translation, self.written_in, |right| self.address(right, "?compare")),
            "progress": progress,
            "words": self.words,
        })
    }

    /// For `new-language.hbs`.
    pub fn new_language(&self) -> Value {
        let via = self.choices(self.written_in, "", str::to_owned);
        json!({ "via": via, "written_in": self.written_in, "words": self.words })
    }

    fn address(&self, tag: &str, query: &str) -> String {
        format!("/{tag}/{}.html{query}", encode_path(&self.built.name))
    }

    /// The lesson's languages, without one of them.
    fn choices(&self, chosen: &str, without: &str, value: impl Fn(&str) -> String) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (tag, locale) in self.site.languages.iter().filter(|(tag, _)| self.built.documents.contains_key(**tag)) {
            if *tag != without || *tag == chosen {
                choices.push(Choice { name: locale.native_name(), value: value(tag), is_chosen: *tag == chosen });
            }
        }
        choices
    }
}
