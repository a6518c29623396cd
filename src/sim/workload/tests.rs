use std::path::Path;

use serde_json::{Value as Json, json};

use super::{Environment, Workload};
use crate::machine::{Folder, MemoryFiles};
use crate::sim::testing::*;

fn values(workload: &Workload) -> Vec<String> {
    let text = |write| String::from_utf8(workload.values().unwrap().get(write).to_vec()).unwrap();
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
        let folder = Folder { path: Path::new(folder).into(), ..MemoryFiles::folder(&[]) };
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
    let trace = trace_recipe("t", "a\n".repeat(1000), json!({"format": "text"})).unwrap();
    let doubled = |times| (0..times).try_fold(trace.clone(), |part, _| recipe("phases", json!({}), &[&part, &part]));
    assert_eq!(doubled(25).unwrap().files(), [Path::new("t")]);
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
        (uniform(json!({"rate": 0})), "rate", "above 0"),
        (recipe("list", json!({"requests": " , "}), &[]), "requests", "is empty"),
        (recipe("list", json!({"requests": "A set( B )"}), &[]), "requests", "`set(` is not a request"),
        (recipe("list", json!({"requests": "put(A)"}), &[]), "requests", "`put(A)` is not a request"),
        (recipe("phases", json!({}), &[]), "of", "names no workload"),
        (recipe("mix", json!({"weights": [1, 2]}), &[&part]), "weights", "2 weights for 1"),
        (recipe("mix", json!({"weights": [0]}), &[&part]), "weights", "above 0"),
        (recipe("mix", json!({"weights": [-1]}), &[&part]), "weights", "at least 0"),
    ] {
        let problem = recipe.and_then(|recipe| recipe.build()).unwrap_err();
        assert!(problem.message.contains(expected) && problem.field.as_deref() == Some(field), "{problem:?}");
    }
}

#[test]
fn a_list_is_read_as_it_is_typed() {
    for requests in ["A B Ç A", "A, B, Ç, A", "A,B,Ç,A,", "\n  A B\r\n\tÇ\u{A0}get(A)\n"] {
        assert_eq!(spelled(&workload("list", json!({"requests": requests}))), "A B Ç A");
    }
    let changes =
        recipe("list", json!({"requests": "a set(a) delete(a) b", "key": expression("'u' ~ k")}), &[]).unwrap();
    assert_eq!(changes.extent().max_writes(), Some(2));
    let twice = recipe("phases", json!({}), &[&changes, &changes]).unwrap().build().unwrap();
    assert_eq!(spelled(&twice), "u0 u0= u0- u1 u0 u0= u0- u1");
    assert!(twice.operations().all(|operation| operation.is_read() != operation.is_write()));
}

#[test]
fn values_are_not_kept_until_a_model_asks() {
    let workload = workload("scan", json!({"keys": 2, "writes": 3, "value": expression("'v' ~ k ~ ':' ~ i")}));
    measure("cache", &json!({"capacity": 1}), &workload);
    assert!(workload.values.get().is_none() && workload.times.get().is_none());
    assert_eq!(values(&workload), ["v0:0", "v1:1", "v0:2"]);
}

#[test]
fn even_reads_keep_their_rate_and_a_write_arrives_with_its_read() {
    let times = |fields| {
        let fields = with(json!({"keys": 5, "rate": 3, "arrivals": "even"}), fields);
        workload("scan", fields).arrival_times().unwrap().to_vec()
    };
    assert_eq!(
        times(json!({"reads": 4, "writes_per_read": 0.5})),
        [0, 333_333, 333_333, 666_667, 1_000_000, 1_000_000]
    );
    assert_eq!(times(json!({"reads": 30_001}))[30_000], 10_000_000_000);
    assert_eq!(times(json!({"writes": 2})), [0, 333_333]);
}

#[test]
fn poisson_gaps_are_exponential_and_leave_the_keys_alone() {
    let plain = json!({"keys": 100, "reads": 50_000, "rng": "mulberry32"});
    let timed = workload("uniform", with(plain.clone(), json!({"rate": 100})));
    assert!(spelled(&timed) == spelled(&workload("uniform", plain)));
    let times = timed.arrival_times().unwrap();
    assert_eq!(times[0], 0);
    for means in [0.1, 1.0, 3.0] {
        let longer = times.windows(2).filter(|pair| (pair[1] - pair[0]) as f64 > means * 10_000.0).count();
        assert!((longer as f64 / 50_000.0 - libm::exp(-means)).abs() < 0.007, "{longer} gaps over {means} means");
    }
}

#[test]
fn each_replicate_of_fixed_keys_draws_its_own_times() {
    let folder = MemoryFiles::folder(&[("t", "a\nb\n")]);
    for (kind, fields) in [
        ("scan", json!({"keys": 2, "reads": 2})),
        ("list", json!({"requests": "a b"})),
        ("trace", json!({"path": "t", "format": "text"})),
    ] {
        let fields = with(fields, json!({"rate": 1}));
        let at = |replicate| recipe_in(&Environment { replicate, ..environment(&folder) }, kind, &fields, &[]).unwrap();
        assert_ne!(at(0).identity(), at(1).identity());
        assert_ne!(at(0).build().unwrap().arrival_times(), at(1).build().unwrap().arrival_times());
    }
}

#[test]
fn each_phase_keeps_its_rate() {
    let part = |rate| recipe("scan", json!({"keys": 1, "reads": 2, "rate": rate, "arrivals": "even"}), &[]).unwrap();
    let (calm, spike) = (part(1000), part(100_000));
    let fields = json!({"format": "csv", "key_column": "k", "time_column": "t", "time_unit": "us"});
    let recorded = trace_recipe("t", "t,k\n50,a\n57,a\n", fields).unwrap();
    let inner = recipe("phases", json!({}), &[&spike, &recorded]).unwrap();
    let all = recipe("phases", json!({}), &[&calm, &inner, &calm]).unwrap();
    assert_eq!(all.extent().require_times(), Ok(()));
    assert_eq!(all.build().unwrap().arrival_times().unwrap(), [0, 1000, 2000, 2010, 2020, 2027, 2027, 3027]);
    let mix = recipe("mix", json!({"rate": 10, "arrivals": "even"}), &[&calm]).unwrap();
    assert_eq!(mix.build().unwrap().arrival_times().unwrap(), [0, 100_000]);
}

#[test]
fn a_workload_without_times_says_how_to_get_them() {
    let part = |fields| recipe("scan", with(json!({"keys": 1, "reads": 2}), fields), &[]).unwrap();
    let (timed, untimed) = (part(json!({"rate": 5})), part(json!({})));
    let phases = recipe("phases", json!({}), &[&timed, &untimed]).unwrap();
    for recipe in [recipe("mix", json!({}), &[&timed]).unwrap(), phases, untimed] {
        let problem = recipe.extent().require_times().unwrap_err();
        assert_eq!(recipe.build().unwrap().arrival_times(), Err(problem.clone()));
        assert!(problem.hint.unwrap().contains("`rate`"));
    }
    assert!(part(json!({"rate": 1e-300})).build().unwrap().arrival_times().unwrap_err().message.contains("285 years"));
}
