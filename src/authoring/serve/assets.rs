//! The preview's own scripts and style sheet.

const STYLES: &str = concat!(include_str!("assets/preview.css"), include_str!("assets/editor.css"));
/// Each uses what those before it declare.
const SCRIPT: &str = concat!(
    include_str!("assets/preview.js"),
    include_str!("assets/panel.js"),
    include_str!("assets/languages.js"),
    include_str!("assets/chips.js"),
    include_str!("assets/drafts.js"),
    include_str!("assets/field.js"),
    include_str!("assets/forms.js"),
    include_str!("assets/gaps.js"),
    include_str!("assets/editor.js"),
);

/// By their addresses.
pub const FILES: [(&str, &str); 2] = [("_deney/style.css", STYLES), ("_deney/reload.js", SCRIPT)];
