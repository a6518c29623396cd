use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Role, TagPlace, layout};
use crate::diagnostic::Source;
use crate::template::{slips, tag_ranges};

/// Parted by `¦`.
const PIECES: &str = "\n¦\n¦\n\n¦    ¦\t¦ ¦> ¦- ¦1. ¦# ¦söz¦命¦\u{a0}¦\\¦  \n¦{{a}}¦{{#if a}}¦{{else}}¦{{/if}}¦{{#each a}}¦\
    \\{{¦}}¦!!! tip¦ \"ş\"¦=== ¦:::¦{.a title=\"ç\"}¦[!tip]¦///¦|¦|-|¦{: .a }¦{% highlight a %}¦{% endhighlight %}¦$$¦\\[¦\\]¦\
    ```¦`¦<pre>¦</pre>¦<div>¦<img alt=\"ü¦\">¦<!--¦-->¦<a\nb>¦[a]¦[]¦\n\n[a]: b\n\n¦[^a]: ¦: ¦**¦---¦'";

fn any_text() -> impl Strategy<Value = String> {
    vec(select(PIECES.split('¦').collect::<Vec<_>>()), 0..24).prop_map(|pieces| pieces.concat())
}

/// A block tag that has a line to itself takes that line.
fn places(text: &str) -> Vec<TagPlace> {
    let place = |range: std::ops::Range<usize>| {
        let is_alone = text[..range.start].ends_with('\n') && text[range.end..].starts_with('\n');
        let takes_line = is_alone && text[range.clone()].contains(['#', '/']);
        TagPlace { role: if takes_line { Role::Line(range.start..range.end + 1) } else { Role::Inline }, range }
    };
    tag_ranges(text).into_iter().map(place).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 3000, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn passages_are_in_order_and_cut_no_tag(text in any_text(), translation in any_text()) {
        let tags = places(&text);
        let layout = layout(&text, &tags);
        let mut end = 0;
        for passage in &layout.prose {
            prop_assert!(end <= passage.range.start && !text[passage.range.clone()].trim().is_empty());
            end = passage.range.end;
            let cuts = |tag: &TagPlace| [passage.range.start, end].iter().any(|at| tag.range.start < *at && *at < tag.range.end);
            prop_assert!(!tags.iter().any(|tag| cuts(tag) && text[tag.range.clone()].ends_with("}}")));
            let text = passage.container.unwrapped(&translation);
            prop_assert!(!passage.container.fit(&text, &tag_ranges(&text)).contains("\n\n") || translation.contains('\\'));
            passage.container.doubt(&translation);
        }
        prop_assert!(layout.code.windows(2).all(|pair| pair[0].end <= pair[1].start));
        let source = Source::new("a", &text);
        let _ = slips::find(&text, &tags, &layout, &|range| source.span(range));
    }
}
