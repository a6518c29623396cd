//! The site's markup, apart from the HTML of a lesson's Markdown.

use std::sync::LazyLock;

use super::html::escape;
use crate::publish::frames::Frames;

pub static FRAMES: LazyLock<Frames> = LazyLock::new(|| {
    let files = [
        ("bare", include_str!("bare.hbs")),
        ("chart", include_str!("chart.hbs")),
        ("chart-rows", include_str!("chart-rows.hbs")),
        ("claim-fails", include_str!("claim-fails.hbs")),
        ("claim-holds", include_str!("claim-holds.hbs")),
        ("claim-replaces", include_str!("claim-replaces.hbs")),
        ("colophon", include_str!("colophon.hbs")),
        ("contents", include_str!("contents.hbs")),
        ("controls", include_str!("controls.hbs")),
        ("download", include_str!("download.hbs")),
        ("head", include_str!("head.hbs")),
        ("header", include_str!("header.hbs")),
        ("held-lesson", include_str!("held-lesson.hbs")),
        ("held-sentence", include_str!("held-sentence.hbs")),
        ("lesson-start", include_str!("lesson-start.hbs")),
        ("menu", include_str!("menu.hbs")),
        ("neighbours", include_str!("neighbours.hbs")),
        ("page", include_str!("page.hbs")),
        ("search", include_str!("search.hbs")),
        ("sitemap", include_str!("sitemap.hbs")),
        ("title", include_str!("title.hbs")),
        ("under-table", include_str!("under-table.hbs")),
    ];
    Frames::new(&files, escape)
});
