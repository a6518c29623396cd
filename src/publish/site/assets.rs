//! The files that every page shares.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::links::Links;

const STYLES: &str = "deney/site.css";
const THEME: &str = "deney/theme.js";
const SCRIPT: &str = "deney/site.js";
const ICON: &str = "deney/icon.svg";

/// Paths and texts. The style sheets and the scripts are joined, so that a page asks for few files.
pub static FILES: LazyLock<[(&str, String); 4]> = LazyLock::new(|| {
    let styles = [
        include_str!("assets/frame.css"),
        include_str!("assets/text.css"),
        super::math::STYLE,
        include_str!("assets/measured.css"),
        crate::chart::PAGE_CSS,
        include_str!("assets/print.css"),
    ];
    let scripts = [
        include_str!("assets/shared.js"),
        include_str!("assets/reading.js"),
        include_str!("assets/origins.js"),
        include_str!("assets/charts.js"),
        include_str!("assets/explore.js"),
        include_str!("assets/search.js"),
    ];
    [
        (STYLES, without_comments(&styles.concat())),
        (THEME, include_str!("assets/theme.js").to_owned()),
        (SCRIPT, without_comments(&scripts.concat())),
        (ICON, include_str!("assets/icon.svg").to_owned()),
    ]
});

/// Drops indentation and the comments that start a line, a third of the scripts. No string in these files spans lines.
fn without_comments(code: &str) -> String {
    let (mut kept, mut is_in_comment) = (String::new(), false);
    for mut line in code.lines().map(str::trim) {
        if is_in_comment || line.starts_with("/*") {
            let after = line.split_once("*/").map(|(_, after)| after);
            (is_in_comment, line) = (after.is_none(), after.unwrap_or_default());
        }
        if !line.is_empty() && !line.starts_with("//") {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

/// For a page's head.
pub fn addresses(links: &Links<'_>) -> Value {
    let [icon, styles, theme, script] = [ICON, STYLES, THEME, SCRIPT].map(|path| links.file(path));
    json!({ "icon": icon, "styles": styles, "theme": theme, "script": script })
}
