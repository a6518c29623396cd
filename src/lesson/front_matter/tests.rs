use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::yaml::Yaml;
use super::{FrontMatter, to_yaml};
use crate::diagnostic::Source;

/// Parted by `¦`.
const LINES: &str = "title: söz\n¦title: 'a''ş' # c\n¦course: \"ç {{a}}\"\n¦description: |\n  ü\n   b\n¦description: >-\n  ü\n\n¦\
    a: [{{a}}, no]\n¦b:\n  - &x {{a}} ğ\n  - 1.10\n¦c: *x\n¦course: &y !z ı\n¦g: *y\n¦d: {e: {{a}} }\n¦e: !!str {{a}}\n¦# ı\n¦\n¦f:\n¦";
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
        let tags = crate::template::tag_ranges(front_matter.yaml.text());
        let yaml = Yaml::new(front_matter.yaml.text(), &tags);
        let before = yaml.scalars().ok().unwrap();
        let written = front_matter.write("tr", &vec![text.clone(); front_matter.texts.len()]);
        // A key that holds a tag is carried over as typed, and braces are markup there.
        if written.contains("{{") { return Ok(()); }
        let after = Yaml::new(&written, &[]).scalars().map_err(|_| TestCaseError::fail(written.clone()))?;
        prop_assert_eq!(before.len(), after.len(), "{}", written);
        for (before, after) in before.iter().zip(&after) {
            let is_alias_of_course = before.key == "g" && before.value != after.value;
            if super::is_translated(before) || yaml.has_tags(before) || is_alias_of_course {
                prop_assert_eq!(after.value.as_str().map(str::trim_end), Some(text.trim_end()), "{}", written);
            } else if let Some(kept) = before.value.as_str() {
                prop_assert_eq!(after.value.as_str(), Some(kept), "{}", written);
            } else {
                prop_assert_eq!(&after.value, &before.value, "{}", written);
            }
        }
    }

    #[test]
    fn generated_yaml_reads_back_as_its_texts(key in pieces(MARKS, 5), text in pieces(MARKS, 5)) {
        let data = std::collections::BTreeMap::from([(key, vec![text])]);
        let written = to_yaml(&data);
        prop_assert_eq!(serde_yaml::from_str(&written).ok(), Some(data), "{}", written);
    }
}

#[test]
fn generated_yaml_quotes_what_an_older_reader_would_not_take_for_text() {
    assert_eq!(to_yaml(&["No", "12:30", "2024-01-02", "Not"]), "- \"No\"\n- \"12:30\"\n- \"2024-01-02\"\n- Not\n");
}
