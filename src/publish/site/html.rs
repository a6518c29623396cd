//! Writing HTML in which users' text stays text.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::locale::Locale;
pub use crate::markdown::escape::html as escape;

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// With the space that goes before it.
pub fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", escape(value))
}

/// The `lang` and `dir` attributes.
pub fn language_attributes(locale: &Locale) -> String {
    attribute("lang", locale.tag()) + &attribute("dir", locale.direction())
}

/// A file's path as part of an address.
pub fn encode_path(path: &str) -> String {
    utf8_percent_encode(path, IN_PATH).to_string()
}

/// Data for the page's script, which finds it by this name.
pub fn data_element(name: &str, data: &serde_json::Value) -> String {
    // `<` occurs only inside JSON's strings, where this spelling can't end the element.
    let json = data.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" data-part=\"{name}\">{json}</script>")
}

/// Data that a page loads when it needs it. It is a script, since a page opened from disk may not fetch files.
pub fn data_script(data: &serde_json::Value) -> String {
    format!("document.currentScript.dispatchEvent(new CustomEvent(\"data\",{{detail:{data}}}));\n")
}
