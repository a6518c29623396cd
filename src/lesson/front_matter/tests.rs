use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{FrontMatter, yaml};
use crate::diagnostic::Source;

/// Parted by `¦`.
const LINES: &str = "title: söz\n¦title: 'a''ş' # c\n¦course: \"ç {{a}}\"\n¦description: |\n  ü\n   b\n¦description: >-\n  ü\n\n¦\
    a: [{{a}}, no]\n¦b:\n  - &x {{a}} ğ\n  - 1.10\n¦c: *x\n¦d: {e: {{a}} }\n¦e: !!str {{a}}\n¦# ı\n¦\n¦f:\n¦";
const MARKS: &str = "a¦命¦: ¦ #¦\"¦'¦\\¦\n¦ ¦\t¦[¦]¦,¦{¦}¦- ¦? ¦&¦*¦!¦|¦>¦%¦no¦1¦\u{85}¦{{¦";

fn pieces(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    vec(select(pieces.split('¦').collect::<Vec<_>>()), 0..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 3000, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_reads_back_as_itself_and_changes_no_other_value(
        mut typed in pieces(LINES, 5), (damage, at) in (pieces(MARKS, 3), 0..80_usize), text in pieces(MARKS, 5),
    ) {
        typed.insert_str(typed.floor_char_boundary(at), &damage);
        let source = Source::new("a", &format!("---\nlanguage: tr\n{typed}\n---\n"));
        let Ok(front_matter) = FrontMatter::parse(&source) else { return Ok(()) };
        prop_assume!(front_matter.language(&source).is_ok_and(|(tag, _)| tag == "tr"));
        let before = front_matter.yaml.text();
        let before = yaml::read(before, &crate::template::tag_ranges(before)).ok().unwrap();
        let written = front_matter.write("tr", &vec![text.clone(); front_matter.texts.len()]);
        let Ok(after) = yaml::read(&written, &[]) else {
            // A key that holds a tag is carried over as typed, and braces are markup there.
            prop_assert!(written.contains("{{"), "{}", written);
            return Ok(());
        };
        if written.contains("{{") { return Ok(()); }
        prop_assert_eq!(before.len(), after.len(), "{}", written);
        for (before, after) in before.iter().zip(&after) {
            let is_text = front_matter.texts.iter().any(|text| text.scalar.range == before.range);
            prop_assert_eq!(after.value.trim_end(), if is_text { &text } else { &before.value }.trim_end(), "{}", written);
        }
    }
}
