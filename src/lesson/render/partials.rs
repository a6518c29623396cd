//! Which text a `{{> name}}` includes: a file, an inline partial, or the body of the partial block around it.

use std::rc::Rc;

use super::scope::Written;
use crate::diagnostic::Problem;
use crate::lesson::parsed::Partials;
use crate::template::{BlockKind, Node};

const MAX_DEPTH: usize = 32;
const PARTIAL_BLOCK: &str = "@partial-block";

/// A partial that is written inside a template: an `{{#*inline}}`, or the body of a partial block.
pub struct InlinePartial {
    pub name: String,
    pub nodes: Vec<Node>,
    /// The catalog context of the file that it was written in.
    pub context: String,
    /// How many frames were open there.
    pub depth: usize,
    /// What `@partial-block` meant there.
    pub outer_block: Option<Rc<InlinePartial>>,
}

#[derive(Clone)]
pub enum Partial<'a> {
    File { name: &'a str, nodes: &'a [Node] },
    Inline(Rc<InlinePartial>),
}

pub struct Inclusions<'a> {
    files: &'a Partials,
    /// The inline partials in scope, innermost last.
    pub defined: Vec<Rc<InlinePartial>>,
    /// What `@partial-block` means now.
    pub block: Option<Rc<InlinePartial>>,
    /// The partials being included, outermost first.
    open: Vec<Partial<'a>>,
}

impl Partial<'_> {
    pub fn nodes(&self) -> &[Node] {
        match self {
            Self::File { nodes, .. } => nodes,
            Self::Inline(inline) => &inline.nodes,
        }
    }

    pub fn context(&self) -> &str {
        match self {
            Self::File { name, .. } => name,
            Self::Inline(inline) => &inline.context,
        }
    }

    pub fn written(&self) -> Written {
        match self {
            Self::File { .. } => Written::InItsOwnFile,
            Self::Inline(inline) => Written::AtDepth(inline.depth),
        }
    }

    pub fn is_block_body(&self) -> bool {
        self.name() == PARTIAL_BLOCK
    }

    fn name(&self) -> &str {
        match self {
            Self::File { name, .. } => name,
            Self::Inline(inline) => &inline.name,
        }
    }
}

impl<'a> Inclusions<'a> {
    pub fn new(files: &'a Partials) -> Self {
        Self { files, defined: Vec::new(), block: None, open: Vec::new() }
    }

    /// Brings the inline partials among `nodes` into scope, wherever among them they stand.
    pub fn define(&mut self, nodes: &[Node], context: &str, depth: usize) {
        for node in nodes {
            if let Node::Block(block) = node
                && block.kind == BlockKind::Definition
            {
                self.defined.push(self.inline(block.call.name(), &block.body, context, depth));
            }
        }
    }

    /// The body of a partial block, which the partial includes as `@partial-block`.
    pub fn block_body(&self, nodes: &[Node], context: &str, depth: usize) -> Rc<InlinePartial> {
        self.inline(PARTIAL_BLOCK, nodes, context, depth)
    }

    fn inline(&self, name: &str, nodes: &[Node], context: &str, depth: usize) -> Rc<InlinePartial> {
        let (name, context) = (name.to_owned(), context.to_owned());
        Rc::new(InlinePartial { name, nodes: nodes.to_vec(), context, depth, outer_block: self.block.clone() })
    }

    /// None if there is no partial with this name.
    pub fn find(&self, name: &str) -> Result<Option<Partial<'a>>, Problem> {
        if name == PARTIAL_BLOCK {
            return Ok(self.block.clone().map(Partial::Inline));
        }
        if let Some(inline) = self.defined.iter().rfind(|inline| inline.name == name) {
            return Ok(Some(Partial::Inline(Rc::clone(inline))));
        }
        match self.files.0.get_key_value(name) {
            Some((name, Some(template))) => Ok(Some(Partial::File { name, nodes: template })),
            Some((_, None)) => Err(Problem::new(format!("the partial `{name}` has errors")).hint("mend those first")),
            None => Ok(None),
        }
    }

    pub fn unknown(&self, name: &str) -> Problem {
        if name == PARTIAL_BLOCK {
            return Problem::new("this partial was included with no block for `@partial-block`")
                .hint("include it as {{#> NAME}}…{{/NAME}}");
        }
        let known: Vec<&String> = self.files.0.keys().chain(self.defined.iter().map(|known| &known.name)).collect();
        let problem = Problem::unknown("partial", name, &known).field(name);
        if known.is_empty() { problem.hint(format!("write it as templates/partials/{name}.hbs")) } else { problem }
    }

    /// Branches that aren't taken are walked too, so a partial that includes itself would never end.
    pub fn enter(&mut self, partial: &Partial<'a>) -> Result<(), Problem> {
        // A block's body was written outside the partial that includes it, so it may include that partial again.
        let since_body = self.open.iter().rposition(Partial::is_block_body).map_or(0, |body| body + 1);
        let chain = &self.open[since_body..];
        if let Some(start) = chain.iter().position(|open| std::ptr::eq(open.nodes(), partial.nodes())) {
            let names: Vec<&str> = chain[start..].iter().chain([partial]).map(Partial::name).collect();
            return Err(Problem::new(format!("these partials include each other in a cycle: {}", names.join(" → ")))
                .hint("remove one of the inclusions"));
        }
        if self.open.len() == MAX_DEPTH {
            return Err(Problem::new(format!("partials are nested past the limit of {MAX_DEPTH}"))
                .hint("include them side by side"));
        }
        self.open.push(partial.clone());
        Ok(())
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }
}
