//! How much a block looks like a translation of another, with no knowledge of either language.
//!
//! Lengths are compared as in Gale and Church, "A Program for Aligning Sentences in Bilingual Corpora" (1993). A cost
//! is about the negative logarithm of a likelihood, so each 2.3 makes a pair ten times less likely.

use unicode_width::UnicodeWidthStr;

use super::blocks::Shape;
use super::sentences;
use crate::locale::Locale;

/// The usual deviation of a translation's length from the expected one, as a share of that.
const LENGTH_SPREAD: f64 = 0.2;
/// Added to both lengths, since short texts differ more.
const LENGTH_SLACK: f64 = 25.0;
const MOST_LANDMARKS: usize = 64;

#[derive(Clone)]
pub struct Likeness {
    pub shape: Shape,
    /// In columns, so that a Chinese character counts twice.
    pub length: usize,
    sentences: usize,
    /// What a translation keeps: numbers, code, formulas, linked files and marks. Sorted.
    landmarks: Vec<String>,
}

impl Likeness {
    pub fn of(shape: Shape, text: &str, locale: &Locale) -> Self {
        let digits = |typed: &str| typed.chars().filter(|c| c.is_numeric()).collect::<String>();
        let mut landmarks: Vec<String> =
            locale.numbers_in(text).into_iter().map(|number| digits(&text[number.range])).collect();
        for delimiter in ['`', '$'] {
            let inside = text.split(delimiter).skip(1).step_by(2).filter(|inside| !inside.is_empty());
            landmarks.extend(inside.map(str::to_owned));
        }
        for destination in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#', ' ']).next()) {
            let file = destination.rsplit('/').next().unwrap_or_default();
            landmarks.push(file.trim_end_matches(".hbs").to_owned());
        }
        let marks = ["**", "?", "</", "[^"].into_iter().filter(|mark| text.contains(mark));
        landmarks.extend(marks.map(str::to_owned));
        landmarks.sort();
        landmarks.truncate(MOST_LANDMARKS);
        Self { shape, length: text.width(), sentences: sentences::boundaries(text).len() - 1, landmarks }
    }

    /// Of several blocks as one. None unless all are running text.
    pub fn joined(all: &[Self]) -> Option<Self> {
        let mut whole = all[0].clone();
        for next in &all[1..] {
            if !whole.shape.is_running_text() || !next.shape.is_running_text() {
                return None;
            }
            whole.length += next.length;
            whole.sentences += next.sentences;
            whole.landmarks.extend(next.landmarks.iter().cloned());
        }
        whole.landmarks.sort();
        Some(whole)
    }

    pub fn shared_landmarks(&self, other: &Self) -> usize {
        let (mut theirs, mut shared) = (other.landmarks.iter().peekable(), 0);
        for own in &self.landmarks {
            while theirs.next_if(|their| *their < own).is_some() {}
            shared += usize::from(theirs.next_if(|their| *their == own).is_some());
        }
        shared
    }

    /// Of taking `translation` for this block's, where translations are `growth` times as long. None if it can't be.
    pub fn cost(&self, translation: &Self, growth: f64) -> Option<f64> {
        let of_shape = match (self.shape, translation.shape) {
            (Shape::Code, Shape::Code) => {
                return Some(if self.landmarks == translation.landmarks { -1.0 } else { 0.0 });
            }
            (ours, theirs) if ours == theirs => 0.0,
            (Shape::Heading(0), Shape::Heading(_)) | (Shape::Heading(_), Shape::Heading(0)) => 0.0,
            (Shape::Heading(_), Shape::Heading(_)) => 1.5,
            (ours, theirs) if ours.is_running_text() && theirs.is_running_text() => 2.0,
            _ => return None,
        };
        let ratio = (translation.length as f64 + LENGTH_SLACK) / (self.length as f64 * growth + LENGTH_SLACK);
        let deviation = libm::log(ratio) / LENGTH_SPREAD;
        let of_length = (deviation * deviation / 2.0).min(10.0);
        let each = |count: usize, cost: f64, most: f64| (count as f64 * cost).min(most);
        let of_sentences = each(self.sentences.abs_diff(translation.sentences), 1.0, 3.0);

        let (ours, theirs) = (self.landmarks.len(), translation.landmarks.len());
        let shared = self.shared_landmarks(translation);
        // One that differs may be a stale number, which says less against the pair than one that isn't there.
        let of_landmarks = each(ours.min(theirs) - shared, 0.4, 2.0) + each(ours.abs_diff(theirs), 1.2, 4.0);
        Some(of_shape + of_length + of_sentences + of_landmarks - each(shared, 1.5, 4.5))
    }
}
