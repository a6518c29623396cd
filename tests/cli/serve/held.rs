//! Held sentences in the preview, and who may accept them.

use serde_json::{Value as Json, json};

use super::{Preview, quoted_after};
use crate::support::{Project, assert_contains};

const TOML: &str = "experiments/size.toml";
const LOCK: &str = "templates/size.lock";

/// Both of its sentences are held.
fn held() -> (Project, Preview) {
    let params = "[params]\na = 150\nb = 100\npolicy = \"lru\"\n";
    let project = Project::with(
        params,
        "# Yer\n\nYük {{a}} iken {{b}} değerine düşer.\n\nSonra {{b}} iken {{a}} değerine çıkar.\n",
    );
    project.deney(&["translate", "de", "fr"]).succeeds();
    let preview = Preview::start(&project, &[]);
    project.edit(TOML, "b = 100", "b = 200");
    preview.running.until("is held");
    (project, preview)
}

/// What the first button of the lesson's page sends.
fn first_button(preview: &Preview) -> Json {
    let page = preview.get("/tr/size.html");
    json!({ "lesson": "size", "id": quoted_after(&page, "data-record="), "version": quoted_after(&page, "\"version\":") })
}

#[test]
fn each_is_marked_in_every_language_and_accepted_by_itself() {
    let (project, preview) = held();
    for (tag, summary, reason) in [
        ("tr", ">2 cümle bekletiliyor", "sırası değişti"),
        ("de", ">2 Sätze werden zurückgehalten", "die Reihenfolge gewechselt"),
        ("fr", ">2 sentences are held", "changed order"),
    ] {
        let page = preview.get(&format!("/{tag}/size.html"));
        assert_contains(&page, &[summary, reason, "Yük 150 iken 100 değerine düşer.", "<bdi>100</bdi> → <b><bdi>200<"]);
        assert_eq!(page.matches("<span class=\"verdict held\">").count(), 2);
        assert!(!page.contains("this sentence is held"));
    }
    assert_contains(&preview.get("/"), &["Yer</bdi></a>: 2 cümle bekletiliyor"]);

    assert_contains(&preview.post("accept", &first_button(&preview)), &["200 OK"]);
    preview.running.until("is held");
    assert_contains(&preview.get("/tr/size.html"), &[">1 cümle bekletiliyor"]);
    assert_contains(&project.read("output/tr/size.md"), &["Yük 150 iken 100"]);
    assert_contains(&preview.post("accept", &first_button(&preview)), &["200 OK"]);
    preview.running.until("wrote output/tr/size.md");
    assert_contains(&project.read(LOCK), &["Yük 150 iken 200", "Sonra 200 iken 150"]);

    project.edit(TOML, "lru", "fifo");
    preview.running.until("is held");
    assert_contains(&preview.get("/tr/size.html"), &[">ders bekletiliyor", "Bu ders başka", "Ders hâlâ doğru"]);
    assert_contains(&preview.post("accept", &first_button(&preview)), &["200 OK"]);
    preview.running.until("watching for changes");
    assert!(!preview.get("/tr/size.html").contains("verdict held"));
    project.deney(&["check"]).succeeds();
}

#[test]
fn only_a_current_page_of_this_process_can_accept() {
    let (project, preview) = held();
    let (lock, button, secret) = (project.read(LOCK), first_button(&preview), preview.secret());
    let (host, origin) = (preview.address.as_str(), &*format!("http://{}", preview.address));
    let of_other_process = Preview::start(&Project::small(), &[]).secret();
    for (method, host, origin, secret, status) in [
        ("GET", host, origin, secret.as_str(), "405"),
        ("POST", host, origin, "", "403"),
        ("POST", host, origin, &of_other_process, "403"),
        ("POST", host, "", &secret, "403"),
        ("POST", host, "null", &secret, "403"),
        ("POST", host, "http://course.invalid", &secret, "403"),
        ("POST", "course.invalid", "http://course.invalid", &secret, "403"),
    ] {
        let headers = [("Host", host), ("Origin", origin), ("X-Deney-Secret", secret)];
        let response = preview.send(&format!("{method} /_deney/do/accept"), &headers, &button.to_string());
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{headers:?}: {response}");
    }
    assert_contains(&preview.post("accept", &json!({ "lesson": 1 })), &["400 Bad"]);

    project.edit(TOML, "b = 200", "b = 300");
    preview.running.until("iken 300");
    assert_contains(&preview.post("accept", &button), &["409 Conflict"]);
    assert_eq!(project.read(LOCK), lock);
}
