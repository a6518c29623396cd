//! Respells the TeX that KaTeX knows and `pulldown-latex` doesn't.

use super::markup::CLASS_MARK;

/// The converter would expand a macro that calls itself for ever.
const DEFINITIONS: [&str; 9] =
    ["def", "edef", "gdef", "xdef", "let", "futurelet", "newcommand", "renewcommand", "providecommand"];

pub fn respelled(tex: &str, is_display: bool) -> Result<String, String> {
    Respeller { is_display }.math(tex)
}

struct Respeller {
    is_display: bool,
}

enum Token<'a> {
    /// Without its backslash.
    Command(&'a str),
    /// Without its braces.
    Group(&'a str),
    Character(char),
}

impl Respeller {
    /// A whole formula, or what is between a pair of braces.
    fn math(&self, mut tex: &str) -> Result<String, String> {
        let (mut written, mut environments, mut has_lines) = (String::new(), 0, false);
        while let Some(token) = next_token(&mut tex)? {
            match token {
                Token::Command("over") => return Ok(format!("\\frac{{{written}}}{{{}}}", self.math(tex)?)),
                Token::Command("choose") => return Ok(format!("\\binom{{{written}}}{{{}}}", self.math(tex)?)),
                Token::Command("substack") => {
                    let lines = self.math(&format!("\\begin{{subarray}}{{c}}{}\\end{{subarray}}", argument(&mut tex)?));
                    written += &format!("{{{}}}", lines?);
                }
                Token::Command(name) => {
                    environments += i32::from(name == "begin") - i32::from(name == "end");
                    has_lines |= name == "\\" && environments == 0;
                    written += &self.command(name, &mut tex)?;
                }
                // TeX puts no space after the comma of `0{,}25`, but the converter would.
                Token::Group(",") => written += "\\text{,}",
                Token::Group(inside) => written += &format!("{{{}}}", self.math(inside)?),
                Token::Character(':') if tex.starts_with('=') => {
                    written += "\\coloneqq ";
                    tex = &tex[1..];
                }
                Token::Character('%') => tex = tex.split_once('\n').map_or("", |(_, next_line)| next_line),
                Token::Character(c) => written.push(c),
            }
        }
        // The converter takes `\\` only inside an environment.
        Ok(if has_lines { format!("\\begin{{gathered}}{written}\\end{{gathered}}") } else { written })
    }

    /// Takes the command's argument from `rest`, if it is one that is respelled.
    fn command(&self, name: &str, rest: &mut &str) -> Result<String, String> {
        Ok(match name {
            "text" | "textrm" | "textbf" | "textit" | "textsf" | "texttt" => self.text(name, argument(rest)?)?,
            "mbox" | "hbox" | "textnormal" => self.text("text", argument(rest)?)?,
            "emph" => self.text("textit", argument(rest)?)?,
            "tag" => format!("\\qquad{}", self.text("text", &format!("({})", argument(rest)?))?),
            "notag" | "nonumber" => String::new(),
            "boxed" | "overline" | "underline" | "phantom" => {
                format!("{{\\text{{{CLASS_MARK}{name}}}{}}}", self.math(argument(rest)?)?)
            }
            "mathbin" | "mathrel" => format!("\\:{{{}}}\\:", self.math(argument(rest)?)?),
            "bmod" => "\\;\\mathrm{mod}\\;".to_owned(),
            "mod" => "\\quad\\mathrm{mod}\\;".to_owned(),
            "argmax" | "argmin" => self.operator(&name.replace("arg", "arg\\,"), true),
            "operatorname" => {
                let after_star = rest.strip_prefix('*');
                *rest = after_star.unwrap_or(rest);
                self.operator(argument(rest)?, after_star.is_some())
            }
            _ if DEFINITIONS.contains(&name) => return Err(format!("`\\{name}` is not supported")),
            // Without the space, a letter that ends up next to it would become part of its name.
            _ if name.starts_with(char::is_alphabetic) && !rest.starts_with(['*', '[', '{']) => format!("\\{name} "),
            _ => format!("\\{name}"),
        })
    }

    /// The converter copies the name into its markup as it is.
    fn operator(&self, name: &str, has_limits: bool) -> String {
        let name = name.replace("\\,", "\u{2009}").replace("\\_", "_").replace('<', "&lt;");
        format!("\\operatorname{{{name}}}{}", if has_limits && self.is_display { "\\limits " } else { "" })
    }

    /// The converter reads no command or `$` inside `\text{…}`, so the text is closed around each one.
    fn text(&self, font: &str, mut tex: &str) -> Result<String, String> {
        let (mut written, mut words) = (String::new(), String::new());
        let in_font = |words: &str| if words.is_empty() { String::new() } else { format!("\\{font}{{{words}}}") };
        while let Some(token) = next_token(&mut tex)? {
            let math = match token {
                Token::Command(name) => self.command(name, &mut tex)?,
                Token::Group(inside) => self.text(font, inside)?,
                Token::Character('~') => "~".to_owned(),
                Token::Character('$') => {
                    let (formula, rest) = tex.split_once('$').ok_or("a `$` in its text is not closed")?;
                    tex = rest;
                    format!("{{{}}}", self.math(formula)?)
                }
                Token::Character(c) => {
                    words.push(c);
                    continue;
                }
            };
            written += &in_font(&std::mem::take(&mut words));
            written += &math;
        }
        Ok(if written.is_empty() {
            format!("\\{font}{{{words}}}")
        } else {
            format!("{{{written}{}}}", in_font(&words))
        })
    }
}

/// Takes one token from the start of `tex`.
fn next_token<'a>(tex: &mut &'a str) -> Result<Option<Token<'a>>, String> {
    let Some(first) = tex.chars().next() else { return Ok(None) };
    let rest = &tex[first.len_utf8()..];
    let (token, rest) = match first {
        '\\' => {
            let letters = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len());
            let (name, rest) = rest.split_at(rest.ceil_char_boundary(letters.max(1)));
            (Token::Command(name), rest)
        }
        '{' => {
            let end = closing_brace(rest).ok_or("a `{` is not closed")?;
            (Token::Group(&rest[..end]), &rest[end + 1..])
        }
        '}' => return Err("a `}` closes nothing".to_owned()),
        _ => (Token::Character(first), rest),
    };
    *tex = rest;
    Ok(Some(token))
}

/// A group without its braces, or else a single token.
fn argument<'a>(tex: &mut &'a str) -> Result<&'a str, String> {
    *tex = tex.trim_start();
    let before = *tex;
    match next_token(tex)?.ok_or("a command lacks its argument")? {
        Token::Group(inside) => Ok(inside),
        _ => Ok(&before[..before.len() - tex.len()]),
    }
}

fn closing_brace(after_opening: &str) -> Option<usize> {
    let (mut depth, mut bytes) = (0, after_opening.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}
