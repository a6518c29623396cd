//! The site's markup, apart from a lesson's own text.

use std::sync::LazyLock;

use super::html::escape;
use crate::publish::frames::Frames;

pub static FRAMES: LazyLock<Frames> = LazyLock::new(|| {
    let files = [
        ("bare", include_str!("bare.hbs")),
        ("contents", include_str!("contents.hbs")),
        ("head", include_str!("head.hbs")),
        ("header", include_str!("header.hbs")),
        ("menu", include_str!("menu.hbs")),
        ("neighbours", include_str!("neighbours.hbs")),
        ("page", include_str!("page.hbs")),
        ("search", include_str!("search.hbs")),
    ];
    Frames::new(&files, escape)
});
