//! TeX as MathML, which browsers draw with no script or font of ours.
//!
//! `pulldown-latex` converts it. `tex` first respells what that crate doesn't know, and `markup` mends what it writes.
//! The aim is what KaTeX draws, and a test compares the two.

mod markup;
mod tex;

use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::{Content, Dimension, DimensionUnit, Event};
use pulldown_latex::{Parser, RenderConfig, Storage};

/// For the classes in the markup.
pub const STYLE: &str = include_str!("../assets/math.css");

const LONGEST: usize = 10_000;
const MOST_COMMANDS_AND_GROUPS: usize = 1_000;

/// A `<math>` element, or why there is none.
pub fn mathml(tex: &str, is_display: bool) -> Result<String, String> {
    if tex.len() > LONGEST || tex.matches(['\\', '{']).count() > MOST_COMMANDS_AND_GROUPS {
        return Err("it is too long".to_owned());
    }
    let tex = tex::respelled(tex, is_display)?;
    // The converter panics on some malformed TeX.
    let converted = std::panic::catch_unwind(|| convert(&tex, is_display));
    converted.unwrap_or_else(|_| Err("it is not valid TeX".to_owned())).map(|markup| markup::mended(&markup))
}

fn convert(tex: &str, is_display: bool) -> Result<String, String> {
    let storage = Storage::new();
    let events: Vec<_> = Parser::new(tex, &storage).take(10 * LONGEST).map(|event| event.map(mended)).collect();
    if let Some(error) = events.iter().find_map(|event| event.as_ref().err()) {
        let message = error.to_string();
        return Err(message.lines().next().unwrap_or_default().trim_start_matches("parsing error: ").to_owned());
    }
    let display_mode = if is_display { DisplayMode::Block } else { DisplayMode::Inline };
    let mut markup = String::new();
    pulldown_latex::push_mathml(&mut markup, events.into_iter(), RenderConfig { display_mode, ..Default::default() })
        .map_err(|error| error.to_string())?;
    Ok(markup)
}

fn mended(event: Event<'_>) -> Event<'_> {
    match event {
        // The parser gives this for `~` and `\ `, and the writer would print it as six letters.
        Event::Content(Content::Text("&nbsp;")) => {
            Event::Space { width: Some(Dimension::new(0.25, DimensionUnit::Em)), height: None, depth: None }
        }
        // It gives `\mu` as the micro sign, which has no italic.
        Event::Content(Content::Ordinary { content: '\u{b5}', stretchy }) => {
            Event::Content(Content::Ordinary { content: '\u{3bc}', stretchy })
        }
        other => other,
    }
}
