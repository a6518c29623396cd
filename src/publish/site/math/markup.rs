//! Reads the converter's MathML, mends it, and writes it again. The converter doesn't escape all of a formula's text,
//! so only listed elements and attributes pass.

use crate::markdown::html::{Token, scan_xml};
use crate::publish::site::html::{attribute, escape};

/// Commands such as `\boxed` are drawn by `math.css`. `tex` starts their group with a text of this character and the
/// command's name, which becomes the group's class.
pub const CLASS_MARK: char = '\u{fdd0}';

const ELEMENTS: &str = "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover \
    mtable mtr mtd mstyle mpadded mphantom menclose mmultiscripts mprescripts";
const ATTRIBUTES: &str = "accent accentunder class depth display displaystyle form height largeop linethickness \
    lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy style symmetric width";
/// It stands between a function's name and its argument.
const FUNCTION_APPLICATION: &str = "\u{2061}";

#[derive(Default)]
struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    /// An element has either text or children.
    text: String,
    children: Vec<Element>,
}

pub fn mended(markup: &str) -> String {
    let is_listed = |list: &str, name: &str| list.split(' ').any(|listed| listed == name);
    let (mut current, mut parents) = (Element::default(), Vec::new());
    for (token, _) in scan_xml(markup) {
        let closes = match token {
            Token::Start(tag) if is_listed(ELEMENTS, &tag.name) => {
                let attributes = tag.attributes.into_iter().filter(|own| is_listed(ATTRIBUTES, &own.name));
                let attributes = attributes.map(|own| (own.name, own.value)).collect();
                let opened = Element { name: tag.name, attributes, ..Element::default() };
                parents.push(std::mem::replace(&mut current, opened));
                tag.is_self_closing
            }
            Token::End(name) => name == current.name,
            Token::Text(text) => {
                current.text += &text;
                false
            }
            _ => false,
        };
        if closes && let Some(parent) = parents.pop() {
            let mut closed = std::mem::replace(&mut current, parent);
            current.children.extend(closed.take_stray_spaces());
            closed.mend();
            current.children.push(closed);
        }
    }
    let mut written = String::with_capacity(markup.len());
    current.children.iter().for_each(|math| math.write(&mut written));
    written
}

impl Element {
    /// The converter puts spaces around `\log` even in `\log_2`, where they are taken for the base or the script.
    /// They are removed, and the one in front is given back, to go before this element.
    fn take_stray_spaces(&mut self) -> Option<Self> {
        let parts = match self.name.as_str() {
            "msub" | "msup" | "munder" | "mover" | "mfrac" | "mroot" => 2,
            "msubsup" | "munderover" => 3,
            _ => return None,
        };
        if self.children.len() <= parts {
            return None;
        }
        let in_front = (self.children[0].name == "mspace").then(|| self.children.remove(0));
        self.children.retain(|child| child.name != "mspace" && child.text != FUNCTION_APPLICATION);
        in_front
    }

    fn mend(&mut self) {
        match self.name.as_str() {
            "math" | "mrow" | "mtd" => self.mend_row(),
            // Browsers space these otherwise than TeX does.
            "mo" if matches!(self.text.as_str(), "/" | "." | "|") => self.set_spacing("0"),
            "mo" if self.text == ":" => self.set_spacing("0.2778em"),
            "mover" => self.mend_accent(),
            // Lines of equations keep their large sums and fractions, unlike the cells of a matrix.
            "mtable" if !self.has_class("menv-arraylike") && !self.has_class("menv-cases") => {
                self.set("displaystyle", "true");
            }
            _ => {}
        }
    }

    fn mend_row(&mut self) {
        if let Some(command) = self.children.first().and_then(|first| first.text.strip_prefix(CLASS_MARK)) {
            self.set("class", &format!("tex-{command}"));
            self.children.remove(0);
        }
        // MathML takes `\text{a} + \text{b}` for one large operator, with no space inside, unless it has an operand.
        let has = |name: &str| self.children.iter().any(|child| child.name == name);
        if has("mo") && has("mtext") && !has("mi") && !has("mn") {
            let after_text = self.children.iter().position(|child| child.name == "mtext").map_or(0, |at| at + 1);
            self.children.insert(after_text, Self { name: "mi".to_owned(), ..Self::default() });
        }
    }

    /// The converter writes the mark of `\bar x` as a letter, which browsers draw small and far above the base.
    fn mend_accent(&mut self) {
        let [_, mark] = &mut self.children[..] else { return };
        let accent = match mark.text.as_str() {
            "‾" if mark.name == "mi" => "¯",
            "→" if mark.name == "mi" => "→",
            "^" if mark.name == "mi" => "ˆ",
            "~" if mark.name == "mi" => "˜",
            "˙" | "¨" | "ˇ" | "˘" | "´" | "`" => return self.set("accent", "true"),
            _ => return,
        };
        *mark = Self { name: "mo".to_owned(), text: accent.to_owned(), ..Self::default() };
        mark.set("stretchy", "false");
        if accent == "→" {
            mark.set("class", "tex-vec");
        }
        self.set("accent", "true");
    }

    fn set_spacing(&mut self, width: &str) {
        self.set("lspace", width);
        self.set("rspace", width);
    }

    fn has_class(&self, class: &str) -> bool {
        self.attributes.iter().any(|(key, value)| key == "class" && value.split(' ').any(|own| own == class))
    }

    fn set(&mut self, key: &str, value: &str) {
        self.attributes.retain(|(own, _)| own != key);
        self.attributes.push((key.to_owned(), value.to_owned()));
    }

    fn write(&self, markup: &mut String) {
        markup.extend(["<", &self.name]);
        markup.extend(self.attributes.iter().map(|(key, value)| attribute(key, value)));
        markup.extend([">", &escape(&self.text)]);
        self.children.iter().for_each(|child| child.write(markup));
        markup.extend(["</", &self.name, ">"]);
    }
}
