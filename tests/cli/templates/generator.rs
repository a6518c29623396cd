//! Seeded templates that use Handlebars' whole syntax, with names that exist where they stand.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub const EXPERIMENT: &str = r#"[params]
n = 3
zero = 0
yes = true
no = false
word = "ab"
empty = ""
xs = [10, 20, 30]
ys = [1, 2]
none = []
size = 7

[columns]
twice = { value = "= size * 2" }

[grids.g]
size = [41, 42]

[values]
row = "= g.at(size=42)"
"#;

/// They read only `size`, which every context but a number has.
pub const PARTIALS: [(&str, &str); 6] = [
    ("inline", "s{{size}}"),
    ("lines", "one {{size}}\ntwo\n"),
    ("apart", "para {{size}}\n\n"),
    ("loop", "{{#each @root.ys}}\nitem {{this}}\n{{/each}}\n"),
    ("around", "({{> @partial-block}})"),
    ("frame", "top\n\n{{> @partial-block}}\nbottom\n"),
];

const SCALARS: [&str; 7] = ["n", "zero", "yes", "no", "word", "empty", "size"];
pub const TYPO: &str = "tpyo";

pub struct Template {
    pub text: String,
    /// It has one of the differences in white space that the manual lists.
    pub has_other_spacing: bool,
    /// It reads a name of an outer scope with no `../`, as Handlebars does only in its `compat` mode.
    pub reads_outward: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// The root or a row: both have every param.
    Object,
    Number,
}

struct Generator {
    random: Xoshiro256PlusPlus,
    /// With the name that opened each.
    contexts: Vec<(Context, &'static str)>,
    aliases: Vec<(&'static str, Context)>,
    loops: usize,
    template: Template,
}

pub fn template(seed: u64) -> Template {
    let mut generator = Generator {
        random: Xoshiro256PlusPlus::seed_from_u64(seed),
        contexts: vec![(Context::Object, "")],
        aliases: Vec::new(),
        loops: 0,
        template: Template { text: String::new(), has_other_spacing: false, reads_outward: seed.is_multiple_of(5) },
    };
    let body = generator.lines(3);
    let text = format!("{{{{#*inline \"own\"}}}}o{{{{size}}}}{{{{/inline}}}}start\n{body}end\n");
    let trims_a_partials_indent = text.split("~}}").skip(1).any(|after| after.trim_start().starts_with("{{>"));
    Template {
        text,
        has_other_spacing: generator.template.has_other_spacing || trims_a_partials_indent,
        ..generator.template
    }
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        (self.random.next_u64() % count as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn tag(&mut self, inside: &str) -> String {
        let [before, after] = [(); 2].map(|()| if self.below(14) == 0 { "~" } else { "" });
        format!("{{{{{before}{inside}{after}}}}}")
    }

    /// A path to `name` in some object around.
    fn field(&mut self, name: &str) -> String {
        let up = self.below(self.contexts.len());
        match self.contexts[self.contexts.len() - 1 - up].0 {
            _ if self.template.reads_outward && name != "empty" => name.to_owned(),
            Context::Number => format!("@root.{name}"),
            Context::Object if up == 0 => format!("{}{name}", self.pick(&["", "", "this.", "./"])),
            Context::Object => format!("{}{name}", "../".repeat(up)),
        }
    }

    fn scalar(&mut self) -> String {
        let is_number = self.contexts.last().unwrap().0 == Context::Number;
        match self.below(10) {
            0 | 1 if is_number => self.pick(&["this", "."]).to_owned(),
            2 | 3 if self.loops > 0 => {
                let up = "../".repeat(self.below(self.loops));
                format!("@{up}{}", self.pick(&["index", "key", "first", "last"]))
            }
            4 | 5 if !self.aliases.is_empty() => match self.pick(&self.aliases.clone()) {
                (alias, Context::Number) => alias.to_owned(),
                (alias, Context::Object) => format!("{alias}.size"),
            },
            6 => self.pick(&["@root.xs.[1]", "@root.xs.length", "@root.g.[0].size", "@root.row.size"]).to_owned(),
            7 if self.below(40) == 0 => TYPO.to_owned(),
            _ => {
                let name = self.pick(&SCALARS);
                self.field(name)
            }
        }
    }

    /// What a partial needs to have a `size`.
    fn partial_arguments(&mut self) -> &'static str {
        let is_object = self.contexts.last().unwrap().0 == Context::Object;
        self.pick(if is_object {
            &["", "", " @root.row", " size=5", " this"]
        } else {
            &[" @root.row", " @root.g.[0] size=6"]
        })
    }

    fn inline(&mut self, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..=self.below(3) {
            let inside = match self.below(12) {
                0..3 => {
                    text += self.pick(&["a", "b c", " d ", "e, ", "\\{{f}} "]);
                    continue;
                }
                3 | 4 if depth > 0 => {
                    text += &self.block(depth, false);
                    continue;
                }
                5 => self.pick(&["! note ", "!-- {{x}} --", "!", "! -- y "]).to_owned(),
                6 => format!("> {}{}", self.pick(&["inline", "own"]), self.partial_arguments()),
                7 => "lookup @root.xs 2".to_owned(),
                _ => self.scalar(),
            };
            text += &self.tag(&inside);
        }
        // A tag with nothing beside it would stand alone.
        text + self.pick(&["g", " h", "i "])
    }

    fn lines(&mut self, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..=self.below(3) {
            text += &match self.below(10) {
                0..3 if depth > 0 => self.block(depth, true),
                3 => "\n".to_owned(),
                6 if depth > 0 => format!("\n{}\n", self.paragraphs()),
                4 => format!("{}{}\n", self.pick(&["", "  "]), self.tag("!-- line --")),
                5 => {
                    let (indent, name) = (self.pick(&["", "", "  "]), self.pick(&["lines", "apart", "loop"]));
                    format!("{indent}{{{{> {name}{}}}}}\n", self.partial_arguments())
                }
                _ => format!("{}{}\n", self.pick(&["", "", "- "]), self.inline(depth)),
            };
        }
        text
    }

    /// A block whose tags share their lines with its first and last paragraph.
    fn paragraphs(&mut self) -> String {
        let saved = (self.contexts.clone(), self.aliases.clone(), self.loops);
        let (opening, name) = self.opening(true);
        let (first, last, end) = (self.inline(0), self.inline(0), self.pick(&["", "\n", "\n\n"]));
        (self.contexts, self.aliases, self.loops) = saved;
        format!("{{{{{opening}}}}}{first}\n\n{last}{end}{{{{/{name}}}}}\n")
    }

    fn block(&mut self, depth: usize, has_lines: bool) -> String {
        let saved = (self.contexts.clone(), self.aliases.clone(), self.loops);
        let (opening, name) = self.opening(has_lines);
        let is_partial = opening.starts_with("#>");
        let is_wrapped = has_lines && !is_partial && self.below(4) == 0;
        let branch = |own: &mut Self| match (has_lines, is_wrapped) {
            (true, false) => format!("\n{}", own.lines(depth - 1)),
            (true, true) => format!("{}\n", own.inline(0)),
            (false, _) => own.inline(depth - 1),
        };
        let indent = if has_lines && !is_partial { self.pick(&["", "", " "]) } else { "" };
        let tag = |own: &mut Self, inside: &str| if is_partial { format!("{{{{{inside}}}}}") } else { own.tag(inside) };
        let mut text = format!("{indent}{}{}", tag(self, &opening), branch(self));
        (self.contexts, self.aliases, self.loops) = saved;
        let has_else = !is_partial && self.below(3) == 0;
        if has_else {
            let chained = format!("else if {}", self.scalar());
            let divider = self.pick(&["else", "^", if opening.starts_with('^') { "else" } else { &chained }]);
            text += &format!("{indent}{}{}", self.tag(divider), branch(self));
        }
        let closing = tag(self, &format!("/{name}"));
        let is_plain_loop =
            opening.starts_with("#each") && !opening.contains("none") && !has_else && !closing.contains('~');
        self.template.has_other_spacing |= is_wrapped && !is_plain_loop;
        self.template.has_other_spacing |= is_partial && has_lines && text.contains('~');
        self.template.has_other_spacing |= !indent.is_empty() && text.contains("else if");
        format!("{text}{indent}{closing}{}", if has_lines { "\n" } else { "" })
    }

    /// An opening tag and the name that closes it. Enters its scope.
    fn opening(&mut self, has_lines: bool) -> (String, String) {
        // Handlebars skips a scope whose value equals the one around it, so no list is looped over within itself.
        let unused = ["xs", "ys", "none", "g", "row"]
            .map(|name| self.contexts.iter().all(|(_, open)| *open != name).then_some(name));
        let subject = self.pick(&unused).filter(|_| self.below(3) > 0);
        let Some(subject) = subject else {
            let (condition, flag) = (self.scalar(), self.pick(&["yes", "no"]));
            let (opening, name) = match self.below(6) {
                0 if !self.template.reads_outward => {
                    let name = if has_lines { "frame" } else { "around" };
                    (format!("#> {name}"), name)
                }
                1 if self.contexts.last().unwrap().0 == Context::Object => (format!("^{flag}"), flag),
                2 => (format!("#unless {condition}"), "unless"),
                _ => (format!("#if {condition}"), "if"),
            };
            return (opening, name.to_owned());
        };
        let path = if ["g", "row"].contains(&subject) { format!("@root.{subject}") } else { self.field(subject) };
        let helper = if subject == "row" { "with" } else { "each" };
        let context = if ["g", "row"].contains(&subject) { Context::Object } else { Context::Number };
        let mut opening = format!("#{helper} {path}");
        if self.below(3) == 0 {
            let alias = if context == Context::Number { self.pick(&["size", "n", "item"]) } else { "entry" };
            opening += &format!(" as |{alias}|");
            self.aliases.push((alias, context));
        }
        self.contexts.push((context, subject));
        self.loops += usize::from(helper == "each");
        (opening, helper.to_owned())
    }
}
