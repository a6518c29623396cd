//! Finds a table's columns by the blanks that run through all of its lines. This copes with empty cells, and with
//! columns that are a single blank apart.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// Programs pad by characters, by the width on a terminal, or, as C's `printf` does, by bytes.
const MEASURES: [fn(&str) -> usize; 3] = [|text| text.chars().count(), |text| text.width(), str::len];

struct Word {
    /// Its line's place, where the header's is 0.
    line: usize,
    bytes: Range<usize>,
    across: Range<usize>,
}

/// Words that stand over each other, with a blank on each side in every line.
struct Stack {
    across: Range<usize>,
    words: Vec<Word>,
}

/// `words` has those of each line, and the result the cells of each. None if the lines aren't aligned.
pub(super) fn split(lines: &[&str], words: &[Vec<Range<usize>>]) -> Option<Vec<Vec<Range<usize>>>> {
    MEASURES.into_iter().find_map(|measure| cells(lines, &columns(stacks(lines, words, measure))))
}

fn stacks(lines: &[&str], words: &[Vec<Range<usize>>], measure: fn(&str) -> usize) -> Vec<Stack> {
    let mut all = Vec::new();
    for (line, (text, words)) in lines.iter().zip(words).enumerate() {
        let (mut byte, mut across) = (0, 0);
        for bytes in words {
            let start = across + measure(&text[byte..bytes.start]);
            (byte, across) = (bytes.end, start + measure(&text[bytes.clone()]));
            all.push(Word { line, bytes: bytes.clone(), across: start..across });
        }
    }
    all.sort_by_key(|word| word.across.start);
    let mut stacks: Vec<Stack> = Vec::new();
    for word in all {
        let own = Stack { across: word.across.clone(), words: vec![word] };
        match stacks.last_mut() {
            Some(last) if own.across.start <= last.across.end => last.join(own),
            _ => stacks.push(own),
        }
    }
    stacks
}

/// A stack that lacks a heading or cells is one word of a longer heading or cell, and joins its neighbour.
fn columns(stacks: Vec<Stack>) -> Vec<Stack> {
    let mut columns: Vec<Stack> = Vec::new();
    let mut stacks = stacks.into_iter().peekable();
    while let Some(mut stack) = stacks.next() {
        while !stack.is_whole() {
            let touches_last = columns.last().is_some_and(|last| last.touches(&stack));
            let belongs_to_it = |next: &Stack| match (stack.touches(next), touches_last) {
                (true, true) => stack.has_heading() && !next.is_aligned_left(),
                (true, false) => true,
                (false, _) => !touches_last && stack.has_heading() && !next.has_heading(),
            };
            match stacks.next_if(belongs_to_it) {
                Some(next) => stack.join(next),
                None => break,
            }
        }
        match columns.last_mut() {
            Some(last) if !stack.is_whole() && last.touches(&stack) => last.join(stack),
            _ => columns.push(stack),
        }
    }
    columns
}

fn cells(lines: &[&str], columns: &[Stack]) -> Option<Vec<Vec<Range<usize>>>> {
    // Only the rows' names may go without a heading.
    if columns.len() < 2 || !columns[1..].iter().all(Stack::has_heading) {
        return None;
    }
    let mut cells: Vec<Vec<Range<usize>>> = vec![Vec::new(); lines.len()];
    for (place, column) in columns.iter().enumerate() {
        for word in &column.words {
            match cells[word.line].get_mut(place) {
                Some(cell) if &lines[word.line][cell.end..word.bytes.start] == " " => cell.end = word.bytes.end,
                Some(_) => return None,
                None => cells[word.line].push(word.bytes.clone()),
            }
        }
        for line in cells.iter_mut().filter(|line| line.len() == place) {
            let end = line.last().map_or(0, |cell| cell.end);
            line.push(end..end);
        }
    }
    // A line with words in the first column alone is a note below the table.
    cells.iter().all(|line| line[1..].iter().any(|cell| !cell.is_empty())).then_some(cells)
}

impl Stack {
    fn join(&mut self, next: Self) {
        self.across.end = self.across.end.max(next.across.end);
        self.words.extend(next.words);
    }

    fn touches(&self, next: &Self) -> bool {
        next.across.start == self.across.end + 1
    }

    fn has_heading(&self) -> bool {
        self.words.iter().any(|word| word.line == 0)
    }

    fn is_whole(&self) -> bool {
        self.has_heading() && self.words.iter().any(|word| word.line > 0)
    }

    fn is_aligned_left(&self) -> bool {
        self.is_whole() && self.words.iter().all(|word| word.across.start == self.across.start)
    }
}
