//! Our own markup lives in `.hbs` files, which the `handlebars` crate renders. Lessons don't come through here.

use handlebars::{Context, Handlebars};
use serde_json::{Value, json};

use crate::locale::Locale;

/// A set of frames. Each can include the others as partials.
pub struct Frames(Handlebars<'static>);

impl Frames {
    /// `files` are names and texts. `escape` is applied to each `{{value}}`, and not to `{{{markup}}}`.
    pub fn new(files: &[(&str, &str)], escape: fn(&str) -> String) -> Self {
        let mut registry = Handlebars::new();
        registry.set_strict_mode(true);
        // Indenting what a partial gives would change the code in a `<pre>`.
        registry.set_prevent_indent(true);
        registry.register_escape_fn(escape);
        for (name, text) in files {
            registry.register_template_string(name, text).expect("our own frames are valid Handlebars");
        }
        Self(registry)
    }

    /// `data` must have every name that the frame prints. What is absent is `null`.
    pub fn render(&self, name: &str, data: Value) -> String {
        self.0.render_with_context(name, &Context::from(data)).expect("a frame reads only what it is given")
    }

    /// For a frame that goes within a line, and so leaves out the line end of its file.
    pub fn render_inline(&self, name: &str, data: Value) -> String {
        let mut markup = self.render(name, data);
        markup.truncate(markup.trim_end().len());
        markup
    }
}

/// A language, as frames read it.
pub fn language(locale: &Locale) -> Value {
    json!({ "tag": locale.tag(), "name": locale.native_name(), "direction": locale.direction() })
}
