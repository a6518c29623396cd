//! A lesson's own HTML. Only listed tags and attributes get through, and any other tag is shown as text.

use std::ops::Range;

use super::Writer;
use super::lines::Lines;
use crate::markdown::html::{self, Attribute, StartTag, Token};
use crate::publish::site::html::{attribute, escape};

const ELEMENTS: &str = "a abbr aside b bdi bdo big blockquote caption center cite code colgroup dd del details dfn div \
    dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 i ins kbd li mark ol p picture pre q rp rt ruby s samp small \
    span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var audio video";
const EMPTY_ELEMENTS: &str = "br col hr img source track wbr";
const DRAWING_ELEMENTS: &str = "svg g defs marker path line rect circle ellipse polygon polyline text tspan desc";
const ATTRIBUTES: &str = "abbr align alt aria-hidden aria-label class color colspan controls datetime dir headers \
    height id kind label lang loop media muted name open reversed role rowspan scope span srclang start title type \
    valign value width \
    cx cy d dominant-baseline dx dy fill fill-opacity font-family font-size font-style font-weight marker-end \
    marker-start markerheight markerwidth opacity orient points r refx refy rx ry stroke stroke-dasharray \
    stroke-linecap stroke-linejoin stroke-width text-anchor transform viewbox x x1 x2 y y1 y2";
/// With these a style could fetch a file, or cover the page's own controls.
const REFUSED_IN_STYLES: [&str; 6] = ["url", "image", "src", "\\", "position", "@"];

fn listed(list: &'static str, name: &str) -> Option<&'static str> {
    list.split(' ').find(|listed| *listed == name)
}

/// The name under which an element is written, if it is allowed.
fn allowed(name: &str) -> Option<&'static str> {
    match name {
        // The page's own frame is made of these, so a stray end tag must not name one.
        "section" | "article" | "header" | "footer" | "nav" | "main" => Some("div"),
        _ => [ELEMENTS, EMPTY_ELEMENTS, DRAWING_ELEMENTS].into_iter().find_map(|list| listed(list, name)),
    }
}

impl Writer<'_> {
    pub(super) fn raw_html(&mut self, lines: &Lines) {
        let mut written = 0;
        for (token, span) in html::scan(&lines.text) {
            let name = match &token {
                Token::Start(StartTag { name, .. }) | Token::End(name) => name.as_str(),
                Token::Comment => "",
                Token::Text(_) => continue,
            };
            let element = allowed(name);
            if element.is_none() && !name.is_empty() {
                if matches!(token, Token::Start(_)) {
                    let message = format!("`<{name}>` is shown as text, since a page allows no such tag");
                    self.remark(&format!("<{name}"), message);
                }
                continue;
            }
            self.raw_text(lines, written..span.start.max(written));
            written = span.end.max(written);
            match (&token, element) {
                (Token::Start(tag), Some(element)) => self.raw_start(element, tag),
                (_, Some(element)) => self.output.close_raw(element),
                (_, None) => {}
            }
        }
        self.raw_text(lines, written..lines.text.len());
    }

    fn raw_text(&mut self, lines: &Lines, range: Range<usize>) {
        let text = &lines.text[range.clone()];
        if text.trim().is_empty() {
            return self.output.push(text);
        }
        self.add_plain_text(text);
        // Its `&` stays, since an entity can only ever be text.
        let as_text = |text: &str| text.replace('<', "&lt;").replace('>', "&gt;");
        for (text, source) in lines.parts(range) {
            let Some(source) = source else {
                self.output.push(&as_text(text));
                continue;
            };
            for piece in self.output.cut(&source) {
                self.output.enter(&piece);
                self.output.push(&as_text(&self.tree.source()[piece]));
            }
        }
    }

    fn raw_start(&mut self, element: &'static str, tag: &StartTag) {
        let mut attributes = String::new();
        for Attribute { name, value, .. } in &tag.attributes {
            match name.as_str() {
                "href" if element == "a" => attributes += &self.link_attributes(value),
                "src" | "poster" | "srcset" => {
                    // Of a set of pictures, the first will do.
                    let url = if name == "srcset" { value.split([' ', ',']).next().unwrap_or("") } else { value };
                    match self.links.picture(url) {
                        Some(address) => attributes += &attribute(name, &address),
                        None if name == "src" => {
                            return self.link_in_place_of_picture(url, tag.get("alt").unwrap_or_default());
                        }
                        None => {}
                    }
                }
                "style" if REFUSED_IN_STYLES.iter().any(|word| value.to_lowercase().contains(word)) => {}
                "style" => attributes += &attribute("style", value),
                // A named picture would hide the property of that name on `document` from the page's scripts.
                "name" if element != "a" => {}
                "id" => attributes += &attribute("id", &format!("{}{value}", self.id_prefix)),
                _ if listed(ATTRIBUTES, name).is_some() => attributes += &attribute(name, value),
                _ => {}
            }
        }
        if element == "img" && tag.get("alt").is_none() {
            attributes += " alt=\"\"";
        }
        if listed(EMPTY_ELEMENTS, element).is_some() {
            self.output.push(&format!("<{element}{attributes}>"));
        } else if tag.is_self_closing {
            self.output.push(&format!("<{element}{attributes}></{element}>"));
        } else {
            self.output.open_raw(element, &attributes);
        }
    }

    /// A page asks no other host for anything, so the reader decides whether to fetch it.
    pub(super) fn link_in_place_of_picture(&mut self, url: &str, description: &str) {
        self.remark(
            url,
            format!("`{url:.200}` is linked to and not shown, since a page loads nothing from another host"),
        );
        let text = escape(if description.trim().is_empty() { url } else { description });
        let attributes = self.link_attributes(url);
        self.output.push(&format!("<a class=\"elsewhere\"{attributes}>{text}</a>"));
    }
}

/// Whether an SVG file could run a script when it is opened by itself.
pub fn can_run_scripts(svg: &[u8]) -> bool {
    let runs = |Attribute { name, value, .. }: &Attribute| {
        name.starts_with("on") || value.replace(|c| c <= ' ', "").to_lowercase().contains("javascript:")
    };
    let text = String::from_utf8_lossy(svg);
    // Each of these lets XML hold markup that the tokenizer below wouldn't see.
    if text.contains('\0') || text.contains("<?xml-stylesheet") || has_markup_in_entities(&text) {
        return true;
    }
    // In XML, `<!--` inside CDATA starts no comment, so comments are read as markup too.
    let text = text.replace("<!", " ").replace("<?", " ");
    html::scan_xml(&text).any(|(token, _)| {
        let Token::Start(tag) = token else { return false };
        let local_name = tag.name.rsplit(':').next().unwrap_or_default();
        ["script", "iframe", "embed", "object"].contains(&local_name) || tag.attributes.iter().any(runs)
    })
}

/// Drawing programs declare entities, but only for namespaces' addresses.
fn has_markup_in_entities(svg: &str) -> bool {
    let is_address = |declaration: &str| {
        let value = declaration.split('>').next().unwrap_or_default();
        value.contains("\"http") && !value.contains(['<', '&'])
    };
    svg.contains("<!ATTLIST") || !svg.split("<!ENTITY").skip(1).all(is_address)
}
