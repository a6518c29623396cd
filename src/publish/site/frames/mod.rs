//! The site's markup, apart from a lesson's own text.

use std::sync::LazyLock;

use super::html::escape;
use crate::publish::frames::Frames;

pub static FRAMES: LazyLock<Frames> = LazyLock::new(|| {
    let files = [
        ("bare", include_str!("bare.hbs")),
        ("colophon", include_str!("colophon.hbs")),
        ("contents", include_str!("contents.hbs")),
        ("head", include_str!("head.hbs")),
        ("header", include_str!("header.hbs")),
        ("lesson-start", include_str!("lesson-start.hbs")),
        ("menu", include_str!("menu.hbs")),
        ("neighbours", include_str!("neighbours.hbs")),
        ("page", include_str!("page.hbs")),
        ("search", include_str!("search.hbs")),
        ("sitemap", include_str!("sitemap.hbs")),
    ];
    Frames::new(&files, escape)
});
