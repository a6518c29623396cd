//! The preview's own scripts and style sheet.

/// By their addresses.
pub const FILES: [(&str, &str); 2] = [
    ("_deney/style.css", include_str!("assets/preview.css")),
    ("_deney/reload.js", concat!(include_str!("assets/preview.js"), include_str!("assets/panel.js"))),
];
