use super::rng::{Generator, Rng, Stream};
use super::testing::reference;
use super::workload;
use crate::host::models;

#[test]
fn the_published_generators_give_the_reference_draws() {
    for row in reference("draws.csv") {
        let generator = serde_json::from_value(row["rng"].clone()).unwrap();
        let mut rng = Rng::new(generator, row["seed"].as_u64().unwrap(), Stream::Keys);
        let draw = std::iter::repeat_with(|| rng.draw()).nth(row["index"].as_u64().unwrap() as usize);
        assert_eq!(draw, row["draw"].as_f64(), "{row:?}");
    }
}

#[test]
fn the_default_generator_never_changes() {
    let first_draws = |stream| {
        let mut rng = Rng::new(Generator::Default, 0, stream);
        [rng.draw(), rng.draw()]
    };
    let streams = [Stream::Keys, Stream::Mixing, Stream::Eviction, Stream::LostInvalidations];
    assert_eq!(
        streams.map(first_draws),
        [
            [0.3245752680314067, 0.38223929651167343],
            [0.1290255932431148, 0.5236248363804146],
            [0.36995066443318003, 0.8676620450224164],
            [0.12370443009050902, 0.6757854441777539]
        ]
    );
}

#[test]
fn every_declaration_can_be_shown_to_an_author() {
    let models: Vec<_> = models().into_iter().map(|model| model.declaration).collect();
    for declaration in models.iter().chain(workload::declarations()) {
        assert!(!declaration.description.is_empty() && !declaration.fields.is_empty(), "{}", declaration.kind);
        for field in declaration.fields.iter().chain(&declaration.metrics) {
            assert!(!field.description.is_empty() && !field.allowed().is_empty(), "{}", field.name);
            assert!(field.default().is_none_or(|default| field.accept(&default).is_ok()), "{}", field.name);
            assert!(field.words().iter().all(|(word, description)| *word == "never" || !description.is_empty()));
        }
        assert!(declaration.metrics.iter().all(|metric| declaration.field(&metric.name).is_none()));
    }
    let ttl = models[0].field("ttl").unwrap();
    assert_eq!(ttl.allowed(), "a whole number of at least 1 or \"never\"");
    assert_eq!(ttl.default().unwrap().to_string(), "never");
}
