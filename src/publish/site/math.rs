//! TeX as MathML, which browsers draw with no script or font of ours.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage};

use super::html::{attribute, escape};
use crate::markdown::html::{Token, scan_xml};

const LONGEST: usize = 10_000;
const MOST_COMMANDS_AND_GROUPS: usize = 1_000;
/// The converter would expand a macro that calls itself for ever.
const DEFINITIONS: [&str; 9] =
    ["def", "edef", "gdef", "xdef", "let", "futurelet", "newcommand", "renewcommand", "providecommand"];
const ELEMENTS: &str = "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover \
    mtable mtr mtd mstyle mpadded mphantom menclose mmultiscripts mprescripts";
const ATTRIBUTES: &str = "accent accentunder class depth display displaystyle form height largeop linethickness \
    lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy style symmetric width";

/// A `<math>` element, or why there is none.
pub fn mathml(tex: &str, is_display: bool) -> Result<String, String> {
    if tex.len() > LONGEST || tex.matches(['\\', '{']).count() > MOST_COMMANDS_AND_GROUPS {
        return Err("it is too long".to_owned());
    }
    for after_backslash in tex.split('\\').skip(1) {
        let command = after_backslash.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        if DEFINITIONS.contains(&command) {
            return Err(format!("`\\{command}` is not supported"));
        }
    }
    // The converter panics on some malformed TeX.
    let converted = std::panic::catch_unwind(|| convert(&with_tight_commas(tex), is_display));
    converted.unwrap_or_else(|_| Err("it is not valid TeX".to_owned())).map(|markup| only_mathml(&markup))
}

/// TeX puts no space after the comma of `0{,}25`, but the converter would.
fn with_tight_commas(tex: &str) -> String {
    let mut pieces = tex.split("{,}");
    let mut tight = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_in_number = tight.ends_with(char::is_numeric) && piece.starts_with(char::is_numeric);
        tight += if is_in_number { "\\text{,}" } else { "{,}" };
        tight += piece;
    }
    tight
}

fn convert(tex: &str, is_display: bool) -> Result<String, String> {
    let storage = Storage::new();
    let events: Vec<_> = Parser::new(tex, &storage).take(10 * LONGEST).collect();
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

/// The converter doesn't escape all of the formula's text, so its markup is read and written again.
fn only_mathml(markup: &str) -> String {
    let is_listed = |list: &str, name: &str| list.split(' ').any(|listed| listed == name);
    let mut safe = String::with_capacity(markup.len());
    for (token, _) in scan_xml(markup) {
        match token {
            Token::Start(tag) if is_listed(ELEMENTS, &tag.name) => {
                safe += &format!("<{}", tag.name);
                for own in tag.attributes.iter().filter(|own| is_listed(ATTRIBUTES, &own.name)) {
                    safe += &attribute(&own.name, &own.value);
                }
                safe += if tag.is_self_closing { "/>" } else { ">" };
            }
            Token::Start(tag) => safe += &escape(&format!("<{}>", tag.name)),
            Token::End(name) if is_listed(ELEMENTS, &name) => safe += &format!("</{name}>"),
            Token::End(name) => safe += &escape(&format!("</{name}>")),
            Token::Text(text) => safe += &escape(&text),
            Token::Comment => {}
        }
    }
    safe
}
