//! What stays behind when a lesson goes to the site or an export: its links to drafts, and its comments.

use std::ops::Range;

use super::address::{Address, follow};
use crate::course::Course;
use crate::lesson::document::Document;
use crate::markdown::html::{self, Token};
use crate::markdown::{Kind, Node, Replacement, covers};

/// No reader sees an HTML comment, so neither its text nor a table or chart in it is published. One of a single word,
/// such as `<!--more-->`, is an instruction to another tool.
pub(super) fn empty_comments(document: &mut Document) {
    let mut comments: Vec<Range<usize>> = Vec::new();
    for node in document.tree().nodes().filter(|node| matches!(node.kind, Kind::HtmlBlock | Kind::InlineHtml)) {
        let (markup, start) = (&document.body[node.range.clone()], node.range.start);
        for (token, range) in html::scan(markup) {
            let text = markup[range.clone()].strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
            let is_word = |text: &str| text.trim().bytes().all(|byte| byte.is_ascii_lowercase());
            if matches!(token, Token::Comment) && text.is_some_and(|text| !is_word(text)) {
                comments.push(start + range.start..start + range.end);
            }
        }
    }
    document.forget(&comments);
    document.edit(comments.into_iter().map(|range| Replacement::new(range, "<!-- -->")).collect());
}

/// Leaves a link's words without the link, and takes out a draft's chart. `own_file` is the lesson's, under `output/`.
pub(super) fn unlink_drafts(course: &Course, own_file: &str, document: &mut Document) {
    let (tree, body) = (document.tree(), &document.body);
    let mut links = tree.links();
    links.retain(|link| leads_to_draft(course, own_file, &link.destination));
    let destinations: Vec<Range<usize>> = links.iter().map(|link| link.range.clone()).collect();

    let mut removed = Vec::new();
    for node in tree.nodes() {
        if let Kind::Link(target) | Kind::Picture(target) = &node.kind
            && target.typed_at.as_ref().is_some_and(|typed| covers(&destinations, typed.start))
        {
            removed.extend(all_but_words(node));
        }
    }
    for definition in &tree.link_definitions {
        let next = destinations.partition_point(|typed| typed.start < definition.start);
        if destinations.get(next).is_some_and(|typed| typed.end <= definition.end) {
            removed.push(definition.clone());
        }
    }
    removed.extend(links.iter().filter(|link| link.is_html).map(|link| whole_attribute(body, &link.range)));
    document.edit(removed.into_iter().map(|range| Replacement::new(range, "")).collect());
}

/// To its page, under any of its addresses, or to one of its charts.
fn leads_to_draft(course: &Course, own_file: &str, destination: &str) -> bool {
    let file = Address::parse(destination).and_then(|address| follow(own_file, &address.path));
    let Some((_, within)) = file.as_deref().and_then(|file| file.split_once('/')) else { return false };
    let is_draft_before = |dot: usize| {
        let (name, ending) = (&within[..dot], &within[dot + 1..]);
        let chart = ending.strip_suffix(".svg");
        let has_chart = |chart: &str| course.targets.get(name).is_some_and(|own| own.may_have_chart(chart));
        course.leaves_out(name) && (["md", "md.hbs", "html"].contains(&ending) || chart.is_some_and(has_chart))
    };
    course.leaves_out(within) || within.match_indices('.').any(|(dot, _)| is_draft_before(dot))
}

fn all_but_words(node: &Node) -> Vec<Range<usize>> {
    let Range { start, end } = node.range;
    match (&node.kind, node.children.last()) {
        (Kind::Link(_), Some(last)) => vec![start..start + "[".len(), last.range.end..end],
        _ => vec![node.range.clone()],
    }
}

/// From the range of its value. Of a list such as `srcset`, it may be just that item.
fn whole_attribute(body: &str, value: &Range<usize>) -> Range<usize> {
    let quote = ['"', '\''].into_iter().find(|quote| body[..value.start].ends_with(*quote));
    let is_whole_value = quote.is_none_or(|quote| body[value.end..].starts_with(quote));
    let quotes = usize::from(quote.is_some());
    match body[..value.start - quotes].trim_end().strip_suffix('=').filter(|_| is_whole_value) {
        Some(through_name) => {
            let before = through_name.trim_end().trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
            before.len()..value.end + quotes
        }
        None => value.clone(),
    }
}
