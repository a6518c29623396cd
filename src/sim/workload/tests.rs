use std::path::Path;

use serde_json::{Value as Json, json};

use super::{Environment, Workload};
use crate::sim::testing::*;

fn values(workload: &Workload) -> Vec<String> {
    let text = |write| String::from_utf8(workload.values().get(write).to_vec()).unwrap();
    (0..workload.written_keys().count()).map(text).collect()
}

#[test]
fn writes_follow_the_debt() {
    let scan = |rate: f64| spelled(&workload("scan", json!({"keys": 3, "reads": 4, "writes_per_read": rate})));
    assert_eq!(scan(0.5), "0 1 2= 0 1 2=");
    assert_eq!(scan(1.5), "0 1= 2 0= 1= 2 0= 1 2= 0=");
}

#[test]
fn a_write_uses_up_no_read_of_a_burst() {
    let fields = json!({"working_set": 1, "burst": 2, "reads": 4, "writes_per_read": 1});
    assert_eq!(spelled(&workload("bursty", fields)), "1 1= 1 2= 2 2= 2 3=");
}

#[test]
fn zipf_frequencies_agree_with_theory() {
    const KEYS: usize = 50;
    const READS: f64 = 200_000.0;
    for skew in [0.0, 0.5, 1.0 - 1e-12, 1.0, 1.2, 2.0] {
        let workload = workload("zipf", json!({"keys": KEYS, "skew": skew, "reads": READS}));
        let mut seen = [0.0; KEYS];
        spelled(&workload).split(' ').for_each(|k| seen[k.parse::<usize>().unwrap()] += 1.0);
        let weight = |k: usize| libm::pow(k as f64 + 1.0, -skew);
        let total: f64 = (0..KEYS).map(weight).sum();
        let deviation = |k| {
            let expected = READS * weight(k) / total;
            (seen[k] - expected) * (seen[k] - expected) / expected
        };
        // With 49 degrees of freedom, chi-squared passes 85.4 once in a thousand times.
        let chi_squared: f64 = (0..KEYS).map(deviation).sum();
        assert!(chi_squared < 85.4, "{chi_squared} at skew {skew}");
    }
}

#[test]
fn zipf_holds_at_the_extremes() {
    for (keys, skew) in [(1, 0.0), (1, 1.0), (500_000_000, 40.0), (1000, 1e300)] {
        let workload = workload("zipf", json!({"keys": keys, "skew": skew, "reads": 1000}));
        assert_eq!((workload.key_count(), &*workload.key_text(0)), (1, &b"0"[..]), "{keys} keys at skew {skew}");
    }
}

#[test]
fn zipf_draws_never_change() {
    let draws = |skew: f64| spelled(&workload("zipf", json!({"keys": 1_000_000, "skew": skew, "reads": 6})));
    assert_eq!([draws(1.0), draws(0.7)], ["58 135 97 0 693 0", "25710 43472 35723 3 100477 11"]);
}

#[test]
fn equal_key_texts_are_one_key() {
    let fields = json!({"keys": 4, "reads": 5, "key": expression("'u' ~ k % 2"), "size": expression("10 + k")});
    let workload = workload("scan", fields);
    assert_eq!((spelled(&workload).as_str(), workload.key_count()), ("u0 u1 u0 u1 u0", 2));
    assert_eq!(sizes(&workload), [10, 11, 12, 13, 10]);
}

#[test]
fn a_key_can_follow_the_writes() {
    let workload = workload("scan", json!({"keys": 1, "reads": 3, "writes_per_read": 1, "key": expression("i")}));
    assert_eq!(spelled(&workload), "0 0= 1 1= 2 2=");
}

#[test]
fn the_default_size_is_the_bytes_of_key_and_value() {
    let base = json!({"keys": 1, "reads": 3, "writes_per_read": 1, "key": "ö"});
    assert_eq!(sizes(&workload("scan", base.clone())), [2; 6]);
    assert_eq!(sizes(&workload("scan", with(base.clone(), json!({"value": "abc"})))), [5; 6]);
    assert_eq!(sizes(&workload("scan", with(base, json!({"value": expression("10 ** i")})))), [3, 3, 3, 4, 4, 5]);
    assert_eq!(sizes(&workload("scan", json!({"keys": 11, "reads": 11})))[9..], [1, 2]);
}

#[test]
fn phases_share_keys_and_keep_each_parts_sizes_lifetimes_and_values() {
    let first = recipe("scan", json!({"keys": 2, "writes": 2, "size": 7, "ttl": 5}), &[]).unwrap();
    let second = json!({"keys": 2, "writes": 2, "key": expression("k + 1"), "value": expression("'v' ~ k")});
    let second = recipe("scan", second, &[]).unwrap();
    let workload = recipe("phases", json!({}), &[&first, &second, &first]).unwrap().build().unwrap();
    assert_eq!((spelled(&workload).as_str(), workload.key_count()), ("0= 1= 1= 2= 0= 1=", 3));
    assert_eq!(sizes(&workload), [7, 7, 3, 3, 7, 7]);
    assert_eq!([workload.lifetime(1, 1), workload.lifetime(2, 1)], [Some(5), None]);
    assert_eq!(values(&workload), ["0", "1", "v0", "v1", "4", "5"]);
}

#[test]
fn a_mix_follows_its_weights_until_a_part_runs_out() {
    let part = |key: &str| recipe("scan", json!({"keys": 1, "reads": 9000, "key": key}), &[]).unwrap();
    let mix = recipe("mix", json!({"weights": [9, 1, 0]}), &[&part("a"), &part("b"), &part("c")]).unwrap();
    let keys = spelled(&mix.build().unwrap());
    let [a, b, c] = ['a', 'b', 'c'].map(|key| keys.matches(key).count());
    assert!(a == 9000 && (880..1120).contains(&b) && c == 0 && keys.ends_with('a'), "{a} {b} {c}");
}

#[test]
fn identity_follows_the_work() {
    let at = |folder: &str, replicate, kind, fields: Json| {
        let folder = crate::host::Disk::folder(Path::new(folder));
        let environment = Environment { replicate, ..environment(&folder) };
        recipe_in(&environment, kind, &with(json!({"keys": 9, "reads": 20}), fields), &[]).unwrap()
    };
    let plain = at("a", 0, "uniform", json!({}));
    assert_eq!(plain.identity(), at("b", 0, "uniform", json!({"seed": 0, "rng": "default"})).identity());
    assert_ne!(plain.identity(), at("a", 0, "uniform", json!({"size": 3})).identity());
    assert_ne!(plain.identity(), at("a", 0, "scan", json!({})).identity());
    assert_eq!(at("a", 0, "scan", json!({})).identity(), at("a", 4, "scan", json!({})).identity());

    let replicate = at("a", 2, "uniform", json!({"seed": 1}));
    assert_ne!(replicate.identity(), at("a", 0, "uniform", json!({"seed": 1})).identity());
    assert_eq!(replicate.seed(), 3);
    assert_eq!(
        spelled(&replicate.build().unwrap()),
        spelled(&workload("uniform", json!({"keys": 9, "reads": 20, "seed": 3})))
    );
    let phases = |part| recipe("phases", json!({}), &[part]).unwrap();
    assert_ne!(phases(&plain).identity(), phases(&replicate).identity());
}

#[test]
fn a_doubling_chain_meets_the_limit_at_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t"), "a\n".repeat(1000)).unwrap();
    let trace = recipe_in(
        &environment(&crate::host::Disk::folder(folder.path())),
        "trace",
        &json!({"path": "t", "format": "text"}),
        &[],
    )
    .unwrap();
    let doubled = |times| (0..times).try_fold(trace.clone(), |part, _| recipe("phases", json!({}), &[&part, &part]));
    assert_eq!(doubled(25).unwrap().files(), [folder.path().join("t")]);
    for problem in [doubled(60).unwrap_err(), doubled(25).unwrap().build().unwrap_err()] {
        assert_eq!(problem.message, "this workload has more operations than the limit of 500,000,000");
        assert!(problem.hint.unwrap().contains("--max-operations"));
    }
}

#[test]
fn each_refusal_names_its_field() {
    let part = recipe("scan", json!({"keys": 1, "reads": 1}), &[]).unwrap();
    let uniform = |changes| recipe("uniform", with(json!({"keys": 5, "reads": 5}), changes), &[]);
    for (recipe, field, expected) in [
        (recipe("uniform", json!({"keys": 5}), &[]), "reads", "needs `reads` or `writes`"),
        (recipe("scan", json!({"keys": 5, "writes": 5, "writes_per_read": 1}), &[]), "writes_per_read", "no reads"),
        (uniform(json!({"writes": 5})), "writes", "both"),
        (uniform(json!({"keys": 0})), "keys", "at least 1"),
        (uniform(json!({"keys": 1e12})), "keys", "more keys than the limit"),
        (uniform(json!({"reads": 500_000_001})), "reads", "more operations than the limit"),
        (uniform(json!({"writes_per_read": 1e300})), "writes_per_read", "more operations than the limit"),
        (uniform(json!({"size": expression("k - 9")})), "size", "for k = "),
        (uniform(json!({"size": 1.5})), "size", "a whole number of bytes"),
        (uniform(json!({"ttl": 0})), "ttl", "at least 1 or \"never\""),
        (uniform(json!({"key": expression("[k]")})), "key", "text or a number"),
        (uniform(json!({"value": expression("k / 0")})), "value", "division by zero"),
        (recipe("phases", json!({}), &[]), "of", "names no workload"),
        (recipe("mix", json!({"weights": [1, 2]}), &[&part]), "weights", "2 weights for 1"),
        (recipe("mix", json!({"weights": [0]}), &[&part]), "weights", "above 0"),
        (recipe("mix", json!({"weights": [-1]}), &[&part]), "weights", "at least 0"),
    ] {
        let problem = recipe.and_then(|recipe| recipe.build()).unwrap_err();
        assert!(problem.message.contains(expected) && problem.field.as_deref() == Some(field), "{problem:?}");
    }
}
