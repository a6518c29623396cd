//! `serve`, over HTTP.

mod editing;
mod held;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::Value as Json;

use crate::support::{BODY, EXPERIMENT, Project, assert_contains};
use crate::watch::{PATIENCE, Running};

pub struct Preview {
    running: Running,
    /// Such as `127.0.0.1:41234`.
    pub address: String,
}

impl Preview {
    pub fn start(project: &Project, flags: &[&str]) -> Self {
        Self::of(Running::start(project, &[&["serve", "--port", "0"], flags].concat()))
    }

    fn of(mut running: Running) -> Self {
        let mut url = String::new();
        BufReader::new(running.child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        Self { running, address: url["http://".len()..].trim_end_matches(['/', '\n']).to_owned() }
    }

    /// The whole response, with its status line and headers.
    fn ask(&self, request: &str, host: &str) -> String {
        self.send(request, &[("Host", host)], "")
    }

    fn send(&self, request: &str, headers: &[(&str, &str)], body: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let length = body.len();
        let whole =
            format!("{request} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}");
        stream.write_all(whole.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// As one of its pages asks.
    fn post(&self, action: &str, request: &Json) -> String {
        let (origin, secret) = (format!("http://{}", self.address), self.secret());
        let headers = [("Host", self.address.as_str()), ("Origin", &origin), ("X-Deney-Secret", &secret)];
        self.send(&format!("POST /_deney/do/{action}"), &headers, &request.to_string())
    }

    fn secret(&self) -> String {
        quoted_after(&self.get("/"), "\"secret\":").to_owned()
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &self.address)
    }

    fn body(&self, path: &str) -> String {
        self.get(path).split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    fn version(&self) -> String {
        self.body("/_deney/version")
    }
}

#[track_caller]
fn quoted_after<'a>(text: &'a str, opening: &str) -> &'a str {
    assert_contains(text, &[opening]);
    text.split_once(opening).unwrap().1.split('"').nth(1).unwrap()
}

#[test]
fn pages_have_charts_contents_neighbours_and_languages() {
    let project = Project::small();
    project.write(
        "templates/ek/ölçü notu.md.hbs",
        "---\ntitle: A < B\nlanguage: tr\n---\n## Alt Başlık\n\n[geri](../size.md#yer)\n",
    );
    project.deney(&["translate", "ar", "de"]).succeeds();
    let preview = Preview::start(&project, &[]);
    let note = "/tr/ek/%C3%B6l%C3%A7%C3%BC%20notu.md";
    for contents in ["/", "/tr", "/tr/", "/tr/README.md", "/tr/index.html"] {
        assert_contains(&preview.get(contents), &["200 OK", ">İçindekiler</h1>", "href=\"/tr/size.html\""]);
    }
    assert_eq!(preview.body("/tr/size.md"), preview.body("/tr/size.html"));
    let lesson = ["<html lang=\"tr\" dir=\"ltr\">", "<table", "class=\"chart\"", "Önceki</small>A &lt; B<"];
    assert_contains(&preview.get("/tr/size.md"), &[&lesson[..], &[">Türkçe<", ">Deutsch<", ">العربية<"]].concat());
    assert_contains(&preview.get("/tr/size.size.svg"), &["image/svg+xml", "<svg"]);
    assert_contains(&preview.get(note), &["<h1>A &lt; B</h1>", "id=\"alt-başlık\"", "\"/tr/size.html#yer\""]);
    assert_contains(&preview.get("/ar/size.md"), &["<html lang=\"ar\" dir=\"rtl\">"]);
    assert_contains(&preview.get("/deney/search/tr.js"), &["text/javascript", "2.000'den 10'a iner"]);

    let both = preview.get("/de/size.md?compare");
    let rows: Vec<&str> = both.split("class=\"pair\"").skip(1).collect();
    assert_contains(rows[4], &["Titel, Beschriftungen"]);
    assert_contains(rows[3], &["lang=\"tr\"", "%99,5", "lang=\"de\"", "data-entry=\"templates/locales/de.po:"]);
    assert_contains(&both, &["0 von 6 übersetzt", "notu.html?compare=tr#deney-gap"]);
    let other_pair = preview.get(&format!("{}?compare=ar", note.replace("/tr/", "/de/")));
    assert_eq!(other_pair.matches("href=\"/de/size.html?compare=ar#yer").count(), 2);
}

#[test]
fn it_follows_site_yaml_and_has_the_page_of_the_whole_course() {
    let project = Project::small();
    project.write("templates/logo.png", "pixels");
    let preview = Preview::start(&project, &[]);
    assert_contains(&preview.get("/tr/print.html"), &["id=\"lesson1-yer\"", "href=\"#lesson1-\""]);
    let before = preview.version();
    project.write("templates/site.yaml", "title: Notlar\nlogo: logo.png\nintroduction: Hoş *geldiniz*.\n");
    preview.running.until("files changed");
    assert_contains(&preview.get("/"), &["<h1>Notlar", "<em>geldiniz</em>", "src=\"/tr/logo.png\""]);
    assert_eq!(preview.body("/tr/logo.png"), "pixels");
    assert_ne!(preview.version(), before);
}

#[test]
fn a_fault_shows_over_the_last_good_page_until_it_is_mended() {
    let project = Project::with(EXPERIMENT, &format!("{BODY}{{{{nope}}}} <b>"));
    let preview = Preview::start(&project, &[]);
    for path in ["/", "/tr/size.md"] {
        assert_contains(&preview.get(path), &["unknown name <code>nope</code>", "&lt;b&gt;", "reload.js"]);
    }
    project.edit("templates/size.md.hbs", "{{nope}} <b>", "");
    preview.running.until("wrote output/tr/size.md");
    let good = preview.version();

    project.edit("experiments/size.toml", "keys = 10", "keys = nope");
    preview.running.until("error");
    assert_contains(
        &preview.get("/tr/size.md"),
        &["experiments/size.toml:2", "derlenebilen son", ">10</span>'a iner."],
    );
    assert_ne!(preview.version(), good);

    project.edit("experiments/size.toml", "keys = nope", "keys = 10");
    preview.running.until("0 files changed");
    assert!(!preview.get("/tr/size.md").contains("id=\"messages\""));
    assert_eq!(preview.version(), good);
}

#[test]
fn a_false_sentence_is_shown_in_the_new_lesson_and_never_reaches_output() {
    let project = Project::small();
    project.write("templates/other.md.hbs", "---\nlanguage: tr\n---\n[a](gone.md)\n");
    let preview = Preview::start(&project, &[]);
    let published = project.output();
    project.edit("experiments/size.toml", "keys = 10", "keys = 30");
    preview.running.until("is false");
    let page = preview.get("/tr/size.md");
    let reason = "ıska</bdi>: <b>2.000";
    assert_contains(
        &page,
        &["1 cümle yanlış · 1 cümle bekletiliyor · 1 uyarı<", reason, "<del", "data-was=\"10\">2.000<", "sayı değişti"],
    );
    assert_contains(&preview.get("/tr/other.md"), &["<a href=\"/tr/size.html\"><bdi>Yer</bdi></a>: 1 cümle yanlış"]);
    assert!(project.output() == published);
}

#[test]
fn changed_numbers_stay_marked_until_their_lesson_changes_again() {
    let project = Project::small();
    let preview = Preview::start(&project, &[]);
    let is_marked = || preview.get("/tr/size.md").contains("data-was=\"10\">12<");
    project.edit("experiments/size.toml", "keys = 10", "keys = 12");
    preview.running.until("wrote output/tr/size.md");
    assert!(is_marked());
    project.write("templates/other.md.hbs", "---\nlanguage: tr\n---\nBaşka.\n");
    preview.running.until("wrote output/tr/other.md");
    assert!(is_marked());
    project.edit("templates/size.md.hbs", "olur", "oldu");
    preview.running.until("wrote output/tr/size.md");
    assert!(!is_marked());
}

#[test]
fn a_part_of_a_video_can_be_asked_for() {
    let project = Project::with("", "[film](a.mp4)\n");
    project.write("templates/a.mp4", "0123456789");
    let preview = Preview::start(&project, &[]);
    for (range, status, place, body) in [
        ("bytes=2-4", "206", "bytes 2-4/10", "234"),
        ("bytes=7-", "206", "bytes 7-9/10", "789"),
        ("bytes=-2", "206", "bytes 8-9/10", "89"),
        ("bytes=8-99", "206", "bytes 8-9/10", "89"),
        ("bytes=10-", "416", "bytes */10", ""),
        ("bytes=4-2", "200", "accept-ranges: bytes", "0123456789"),
        ("bytes=0-1,4-5", "200", "video/mp4", "0123456789"),
    ] {
        let response = preview.send("GET /tr/a.mp4", &[("Host", "localhost"), ("Range", range)], "");
        assert_contains(&response, &[&format!("HTTP/1.1 {status}"), place]);
        assert_eq!(response.split_once("\r\n\r\n").unwrap().1, body, "{range}");
    }
}

#[test]
fn errors_come_before_warnings_and_this_lesson_s_first() {
    let project = Project::with(EXPERIMENT, "{{size_typo}}\n");
    project.write("templates/a.md.hbs", "---\nlanguage: tr\n---\n[a](gone.md)\n");
    project.write("templates/b.md.hbs", "---\nlanguage: tr\n---\n{{b_typo}}\n");
    let preview = Preview::start(&project, &[]);
    for (path, order) in
        [("/tr/size.md", ["size_typo", "b_typo", "gone.md"]), ("/tr/b.md", ["b_typo", "size_typo", "gone.md"])]
    {
        let page = preview.get(path);
        assert!(order.map(|word| page.find(word).unwrap()).is_sorted(), "{page}");
    }
}

#[test]
fn a_build_in_another_terminal_shows() {
    let project = Project::small();
    project.write("output/tr/size.md", "mine");
    let preview = Preview::start(&project, &[]);
    assert_contains(&preview.get("/tr/size.md"), &["was not written by deney"]);
    project.deney(&["build", "--force"]).succeeds();
    preview.running.until("0 files changed");
    assert!(!preview.get("/tr/size.md").contains("id=\"messages\""));
}

#[test]
fn a_renamed_lesson_s_page_leads_on() {
    let project = Project::small();
    let preview = Preview::start(&project, &[]);
    let rename = |from: &str, to: &str| std::fs::rename(project.root.join(from), project.root.join(to)).unwrap();
    rename("templates/size.md.hbs", "templates/room.md.hbs");
    preview.running.until("error");
    rename("experiments/size.toml", "experiments/room.toml");
    preview.running.until("wrote output/tr/room.md");
    assert_contains(&preview.get("/tr/size.md?compare"), &["302 Found", "location: /tr/room.html?compare"]);
}

#[test]
fn only_generated_lessons_and_charts_are_served() {
    let project =
        Project::with(EXPERIMENT, &format!("{BODY}\n<meta http-equiv=refresh content=1><SCRIPT>1</SCRIPT>\n"));
    project.write("private.md", "private");
    project.write("output/tr/mine.md", "private");
    #[cfg(unix)]
    for (link, target) in [("output/tr/link.md", "private.md"), ("output/up", "")] {
        std::os::unix::fs::symlink(project.root.join(target), project.root.join(link)).unwrap();
    }
    let preview = Preview::start(&project, &[]);
    for path in [
        "/../private.md",
        "/tr/../../private.md",
        "/tr/%2e%2e%2f%2e%2e%2fprivate.md",
        "/tr/mine.md",
        "/tr/link.md",
        "/up/private.md",
        "/data/size.json",
        "/experiments/size.toml",
        "/templates/size.md.hbs",
        "/%ff%00",
    ] {
        assert!(preview.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    for (host, status) in [("localhost:1", "200"), ("course.invalid", "403"), ("localhost.invalid", "403"), ("", "403")]
    {
        assert!(preview.ask("GET /tr/size.md", host).starts_with(&format!("HTTP/1.1 {status}")), "{host}");
    }
    assert!(preview.ask("POST /tr/size.md", "localhost").starts_with("HTTP/1.1 405"));
    assert_contains(
        &preview.get("/tr/size.md"),
        &["default-src 'none'; script-src 'self';", "&lt;meta", "&lt;SCRIPT&gt;"],
    );
}

#[test]
fn a_lesson_s_own_images_are_served_from_output_alone() {
    let shown = ["../çizim/bir%20ağ.PNG", "./a.svg#b", "../../out.png", "link.png", "../up/out.png"];
    let project = Project::with(EXPERIMENT, &shown.map(|image| format!("![]({image})\n")).concat());
    for file in ["output/çizim/bir ağ.PNG", "output/tr/a.svg", "output/tr/unused.png", "output/tr/notes.txt", "out.png"]
    {
        project.write(file, "pixels");
    }
    #[cfg(unix)]
    for (link, target) in [("output/tr/link.png", "out.png"), ("output/up", "")] {
        std::os::unix::fs::symlink(project.root.join(target), project.root.join(link)).unwrap();
    }
    let preview = Preview::start(&project, &[]);
    assert_contains(&preview.get("/%C3%A7izim/bir%20a%C4%9F.PNG"), &["200 OK", "image/png", "\r\n\r\npixels"]);
    assert_contains(&preview.get("/tr/a.svg"), &["200 OK", "image/svg+xml"]);
    for path in ["/out.png", "/../out.png", "/tr/link.png", "/up/out.png", "/tr/unused.png", "/tr/notes.txt"] {
        assert!(preview.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn idle_connections_hold_nobody_up() {
    let project = Project::small();
    let preview = Preview::start(&project, &[]);
    let mut tabs: Vec<TcpStream> = (0..100).map(|_| TcpStream::connect(&preview.address).unwrap()).collect();
    tabs.iter_mut().for_each(|tab| tab.write_all(b"GET / HT").unwrap());
    assert_contains(&preview.get("/tr/size.md"), &["200 OK"]);
}

#[test]
fn a_busy_port_is_an_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    Project::small().deney(&["serve", "--port", &port]).exits(2).says(&[&format!("on port {port}"), "--port 0"]);
}
