//! Undoes what a build does to links, so that a page from `output/` has its source's destinations again.

use crate::course::links::ELSEWHERE;
use crate::course::links::address::Address;
use crate::markdown::{self, Link, Replacement, Tree};

pub fn restored(page: &str, source: &str, doubts: &mut Vec<String>) -> String {
    if !page.contains(['(', '=']) {
        return page.to_owned();
    }
    let (mut ours, mut theirs) = (Tree::parse(source).links(), Tree::parse(page).links());
    let has = |links: &[Link], link: &Link| links.iter().any(|own| own.destination == link.destination);
    let unchanged: Vec<Link> = ours.iter().filter(|link| has(&theirs, link)).cloned().collect();
    ours.retain(|link| !has(&unchanged, link));
    theirs.retain(|link| !has(&unchanged, link));

    let mut replacements = Vec::new();
    for link in theirs {
        let Some(first) = ours.iter().position(|own| may_become(own, &link)) else { continue };
        let own = ours.remove(first);
        if ours.iter().any(|other| other.destination != own.destination && may_become(other, &link)) {
            doubts.push("its links to headings are taken to be in the source's order".to_owned());
        }
        replacements.push(Replacement::new(link.range, &source[own.range]));
    }
    markdown::edit(page, replacements).text
}

/// A build leads a link to a copy of its file or to another language's folder, and to a heading's translation.
fn may_become(source: &Link, built: &Link) -> bool {
    let (Some(ours), Some(theirs)) = (Address::parse(&source.destination), Address::parse(&built.destination)) else {
        return false;
    };
    let file = ours.path.trim_start_matches("./").trim_start_matches("../");
    let Some(folder) = theirs.path.strip_suffix(file.strip_suffix(".hbs").unwrap_or(file)) else { return false };
    let is_elsewhere = folder.ends_with('/') && (folder.starts_with("../") || folder.starts_with(ELSEWHERE));
    (folder.is_empty() || is_elsewhere)
        && ours.query == theirs.query
        && ours.fragment.is_some() == theirs.fragment.is_some()
}
