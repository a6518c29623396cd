//! The markup that the preview adds to the site's pages.

use std::sync::LazyLock;

use crate::publish::frames::Frames;
use crate::publish::site::html::escape;

pub static FRAMES: LazyLock<Frames> = LazyLock::new(|| {
    let files = [
        ("bar", include_str!("bar.hbs")),
        ("choices", include_str!("choices.hbs")),
        ("editor", include_str!("editor.hbs")),
        ("false-sentence", include_str!("false-sentence.hbs")),
        ("head", include_str!("head.hbs")),
        ("held-sentence", include_str!("held-sentence.hbs")),
        ("message", include_str!("message.hbs")),
        ("new-language", include_str!("new-language.hbs")),
        ("notice", include_str!("notice.hbs")),
        ("other-text", include_str!("other-text.hbs")),
        ("other-texts", include_str!("other-texts.hbs")),
        ("pair", include_str!("pair.hbs")),
        ("panel", include_str!("panel.hbs")),
        ("tools", include_str!("tools.hbs")),
        ("view-switch", include_str!("view-switch.hbs")),
        ("with-code", include_str!("with-code.hbs")),
    ];
    Frames::new(&files, escape)
});
