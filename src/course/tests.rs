//! The whole pipeline, with no disk and no thread.

use super::measure::{PointRunner, Task};
use super::{Course, Environment, Request};
use crate::experiment::Outcomes;
use crate::machine::{MemoryFiles, OneThread};
use crate::publish::{Content, markdown};

/// For experiments that are arithmetic alone.
struct NoPoints;

impl PointRunner for NoPoints {
    fn takes_programs(&self) -> bool {
        false
    }

    fn run(&mut self, tasks: &[Task<'_>]) -> Outcomes {
        assert!(tasks.is_empty());
        Outcomes::default()
    }
}

fn build(files: &[(&str, &str)]) -> Course {
    let environment = Environment {
        root: MemoryFiles::folder(files),
        models: crate::sim::models().into(),
        workers: &OneThread,
        max_operations: 1000,
        copied_attachments: Default::default(),
    };
    Course::build(&environment, Request::default(), &mut NoPoints).unwrap()
}

const EXPERIMENT: &str = "[params]\nusers = 1500\n[columns]\nreads = { label = \"okuma\", value = \"= users * 6\" }\n\
                          [grids.day]\nusers = [1500, 3000]\n[values]\nbusy = \"= day.at(users=3000)\"\n\
                          [claims]\ngrows = \"= increasing(day.reads)\"\n";
const TEMPLATE: &str =
    "---\ntitle: Gün\nlanguage: tr\n---\n## Yük\n\n{{#claim \"grows\"}}{{busy.reads}}'ye çıkar.{{/claim}}\n";

#[test]
fn a_built_course_knows_where_each_number_came_from() {
    let course = build(&[("experiments/day.toml", EXPERIMENT), ("templates/day.md.hbs", TEMPLATE)]);
    assert!(course.diagnostics().is_empty(), "{:?}", course.diagnostics());
    let document = course.built["day"].publishable("tr").unwrap();
    let [value] = &document.values[..] else { panic!("{:?}", document.values) };
    let quantity = value.quantity.as_ref().unwrap();
    assert_eq!(&document.body[value.range.clone()], "18.000");
    assert_eq!((quantity.name.as_str(), quantity.formula.as_deref()), ("reads", Some("users * 6")));
    assert_eq!((value.row[0].name.as_str(), value.row[0].text.as_str()), ("users", "3.000"));
    assert_eq!(&document.body[document.guards[0].range.clone()], "18.000'e çıkar.");
    assert_eq!(document.tree().headings().next().unwrap().id, "yük");

    let mut files = markdown::files(&course);
    markdown::add_contents(&course, &mut files, &|_| false);
    assert_eq!(Vec::from_iter(files.keys()), ["data/day.json", "tr/README.md", "tr/day.md"]);
    assert!(matches!(&files["tr/README.md"].content, Content::Marked(text) if text.contains("[Gün](day.md)")));
}

#[test]
fn a_lesson_with_a_false_claim_is_made_but_not_published() {
    let falling = EXPERIMENT.replace("increasing", "decreasing");
    let course = build(&[("experiments/day.toml", &falling), ("templates/day.md.hbs", TEMPLATE)]);
    assert!(course.diagnostics().fails() && !course.built["day"].documents["tr"].guards[0].holds);
    assert!(markdown::files(&course).is_empty());
}
