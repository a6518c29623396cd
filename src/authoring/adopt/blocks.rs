//! The fenced code blocks of an old lesson, and the file that each may be.

use std::ops::Range;

use crate::lesson::front_matter;
use crate::markdown::{Kind, Node, Tree};

const COMMENT_MARKS: [&str; 8] = ["//", "/*", "<!--", "--", "#", ";", "%", "\"\"\""];
/// Without a list, the comment `// console.log prints it` would name a file.
const EXTENSIONS: &str = "js mjs cjs ts mts py sh bash zsh sql rb pl php lua r jl go java awk c h cc cpp hpp rs kt cs \
    json jsonl csv tsv txt toml yaml yml ini conf cfg xml html css";
/// Files that can't hold a comment, so the one that names them is no part of them.
const DATA_EXTENSIONS: [&str; 4] = ["json", "jsonl", "csv", "tsv"];

pub struct Block {
    /// The word after its opening fence, in lower case.
    pub language: String,
    pub lines: Vec<CodeLine>,
}

pub struct CodeLine {
    /// Without its line end, or the marks of a list or quote around it.
    pub text: String,
    pub range: Range<usize>,
}

/// Some lines of a block, without the blank ones at their end.
#[derive(Clone)]
pub struct Excerpt {
    pub text: String,
    pub range: Range<usize>,
}

impl Excerpt {
    pub fn of(lines: &[CodeLine]) -> Option<Self> {
        let last = lines.iter().rposition(|line| !line.text.trim().is_empty())?;
        let first = lines.iter().position(|line| !line.text.trim().is_empty())?;
        let texts: Vec<&str> = lines[first..=last].iter().map(|line| line.text.as_str()).collect();
        Some(Self { text: texts.join("\n"), range: lines[first].range.start..lines[last].range.end })
    }
}

pub fn fenced_blocks(markdown: &str) -> Vec<Block> {
    let start = front_matter::body_start(markdown);
    let tree = Tree::parse(&markdown[start..]);
    let mut blocks = Vec::new();
    for node in tree.nodes() {
        if let Kind::CodeBlock { info, has_fences: true } = &node.kind {
            let language = info.split([' ', ',', '{']).next().unwrap_or_default().to_lowercase();
            blocks.push(Block { language, lines: lines_of(&tree, node, start) });
        }
    }
    blocks
}

/// The tree's source starts at `start` in the file.
fn lines_of(tree: &Tree, block: &Node, start: usize) -> Vec<CodeLine> {
    let (mut lines, mut is_line_open) = (Vec::<CodeLine>::new(), false);
    for node in &block.children {
        let mut at = start + node.range.start;
        for piece in tree.text(std::slice::from_ref(node)).split_inclusive('\n') {
            let text = piece.trim_end_matches('\n');
            // The spaces that are left of a tab take no room in the file.
            let end = (at + text.len()).min(start + node.range.end);
            match lines.last_mut().filter(|_| is_line_open) {
                Some(line) => (line.text, line.range.end) = (line.text.clone() + text, end),
                None => lines.push(CodeLine { text: text.to_owned(), range: at..end }),
            }
            (at, is_line_open) = (end + 1, !piece.ends_with('\n'));
        }
    }
    lines
}

impl Block {
    /// The name that its opening comment starts with, and the file's lines. A `#!` line may come first.
    pub fn file(&self) -> Option<(&str, Excerpt)> {
        let comment = usize::from(self.lines.first()?.text.starts_with("#!"));
        let line = self.lines.get(comment)?.text.trim_start();
        let words = COMMENT_MARKS.iter().find_map(|mark| line.strip_prefix(mark))?;
        let words = words.trim_start_matches(|c: char| c.is_whitespace() || "*#;%`".contains(c));
        let name = words.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)).next()?;
        let name = name.trim_end_matches(['.', '-']).trim_start_matches("./");
        let extension = extension(name);
        if extension.is_empty() || !(extension == self.language || EXTENSIONS.split(' ').any(|own| own == extension)) {
            return None;
        }
        let first = if DATA_EXTENSIONS.contains(&extension.as_str()) { comment + 1 } else { 0 };
        Some((name, Excerpt::of(&self.lines[first..])?))
    }
}

/// In lower case, or empty.
pub fn extension(name: &str) -> String {
    std::path::Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(name: &str) -> &str {
    let file = name.rsplit('/').next().unwrap_or(name);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}
