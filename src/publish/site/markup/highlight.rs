//! Sorts code into a few kinds of token, which the style sheet colours.

use std::ops::Range;
use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};
use toml_parser::lexer::TokenKind;

/// Past these, the grammars' regular expressions take too long, and the code is left plain.
const LONGEST_CODE: usize = 50_000;
const LONGEST_LINE: usize = 1_000;

const COMMENT: &str = "hl-comment";
const STRING: &str = "hl-string";
const CONSTANT: &str = "hl-constant";
const KEYWORD: &str = "hl-keyword";
const NAME: &str = "hl-name";

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);
/// The first that fits a scope decides.
static CLASSES: LazyLock<Vec<(Scope, Option<&str>)>> = LazyLock::new(|| {
    let classes = [
        ("comment", Some(COMMENT)),
        ("string", Some(STRING)),
        ("constant", Some(CONSTANT)),
        ("keyword.operator", None),
        ("keyword", Some(KEYWORD)),
        ("storage", Some(KEYWORD)),
        ("entity", Some(NAME)),
        ("support", Some(NAME)),
        ("variable.function", Some(NAME)),
        ("markup.heading", Some(KEYWORD)),
        ("markup.inserted", Some(STRING)),
        ("markup.deleted", Some(KEYWORD)),
    ];
    classes.into_iter().filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class))).collect()
});

/// Ranges that cover the code, each with its class, if it has one.
#[derive(Default)]
pub(super) struct Tokens(pub Vec<(Range<usize>, Option<&'static str>)>);

impl Tokens {
    pub fn of(code: &str, language: &str) -> Self {
        let language = language.to_lowercase();
        let tokens = match language.as_str() {
            "" | "text" | "txt" | "plain" | "mermaid" => None,
            "toml" => Some(toml(code)),
            "ts" | "typescript" | "mjs" | "cjs" | "jsx" | "tsx" => by_grammar(code, "js"),
            "shell" | "console" => by_grammar(code, "sh"),
            "jsonl" | "jsonc" => by_grammar(code, "json"),
            "csharp" => by_grammar(code, "cs"),
            other => by_grammar(code, other),
        };
        let mut tokens = tokens.unwrap_or_default();
        tokens.extend_to(code.len(), None);
        tokens
    }

    fn extend_to(&mut self, end: usize, class: Option<&'static str>) {
        let start = self.0.last().map_or(0, |(range, _)| range.end);
        match self.0.last_mut() {
            _ if end <= start => {}
            Some((range, last_class)) if *last_class == class => range.end = end,
            _ => self.0.push((start..end, class)),
        }
    }
}

fn by_grammar(code: &str, language: &str) -> Option<Tokens> {
    if code.len() > LONGEST_CODE || code.lines().any(|line| line.len() > LONGEST_LINE) {
        return None;
    }
    let mut parser = ParseState::new(SYNTAXES.find_syntax_by_token(language)?);
    let (mut tokens, mut scopes, mut line_start) = (Tokens::default(), ScopeStack::new(), 0);
    for line in code.split_inclusive('\n') {
        let changes = parser.parse_line(line, &SYNTAXES).ok()?;
        for (range, change) in ScopeRangeIterator::new(&changes, line) {
            scopes.apply(change).ok()?;
            tokens.extend_to(line_start + range.end, class_of(&scopes));
        }
        line_start += line.len();
    }
    Some(tokens)
}

fn class_of(scopes: &ScopeStack) -> Option<&'static str> {
    for scope in scopes.as_slice().iter().rev() {
        if let Some((_, class)) = CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)) {
            return *class;
        }
    }
    None
}

/// `syntect` has no grammar for TOML, so this uses the lexer that reads experiments.
fn toml(code: &str) -> Tokens {
    let mut tokens = Tokens::default();
    let mut brackets = Vec::new();
    let (mut is_value, mut is_heading) = (false, false);
    for token in toml_parser::Source::new(code).lex() {
        let kind = token.kind();
        match kind {
            TokenKind::Newline if brackets.is_empty() => (is_value, is_heading) = (false, false),
            TokenKind::Equals => is_value = true,
            TokenKind::Comma => is_value = brackets.last() == Some(&TokenKind::LeftSquareBracket),
            TokenKind::LeftSquareBracket if !is_value => is_heading = true,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                brackets.push(kind);
                is_value = kind == TokenKind::LeftSquareBracket;
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                brackets.pop();
            }
            _ => {}
        }
        let class = match kind {
            TokenKind::Comment => Some(COMMENT),
            _ if is_heading => Some(KEYWORD),
            TokenKind::Atom | TokenKind::Dot => Some(if is_value { CONSTANT } else { NAME }),
            _ if kind.encoding().is_some() => Some(if is_value { STRING } else { NAME }),
            _ => None,
        };
        tokens.extend_to(token.span().end(), class);
    }
    tokens
}
