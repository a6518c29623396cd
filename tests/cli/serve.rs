//! `serve`, over HTTP and in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::support::{BODY, EXPERIMENT, FRONT_MATTER, Project, assert_contains, replaced};
use crate::watch::{PATIENCE, Running};

struct Preview {
    running: Running,
    /// Such as `127.0.0.1:41234`.
    address: String,
}

impl Preview {
    fn start(project: &Project, flags: &[&str]) -> Self {
        let mut running = Running::start(project, &[&["serve", "--port", "0"], flags].concat());
        let mut url = String::new();
        BufReader::new(running.child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        Self { running, address: url["http://".len()..].trim_end_matches(['/', '\n']).to_owned() }
    }

    /// The whole response, with its status line and headers.
    fn ask(&self, request: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &self.address)
    }

    fn version(&self) -> String {
        self.get("/_deney/version").split_once("\r\n\r\n").unwrap().1.to_owned()
    }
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
    assert_contains(&preview.get("/"), &["200 OK", ">İçindekiler</h1>", "href=\"/tr/size.md\"", note]);
    let lesson = ["<html lang=\"tr\" dir=\"ltr\">", "<table>", "src=\"/tr/size.size.svg\"", "rel=\"prev\">A &lt; B<"];
    assert_contains(&preview.get("/tr/size.md"), &[&lesson[..], &[">Türkçe<", ">Deutsch<", ">العربية<"]].concat());
    assert_contains(&preview.get("/tr/size.size.svg"), &["image/svg+xml", "<svg"]);
    assert_contains(
        &preview.get(note),
        &["<h1>A &lt; B</h1>", "id=\"alt-başlık\"", "/tr/ek/../size.md#yer", "rel=\"next\">Yer<"],
    );
    assert_contains(&preview.get("/ar/size.md"), &["<html lang=\"ar\" dir=\"rtl\">"]);

    let both = preview.get("/de/size.md?compare");
    let rows: Vec<&str> = both.split("<article>").skip(1).collect();
    assert_eq!(rows.len(), 4);
    assert_contains(rows[2], &["/tr/size.size.svg", "/de/size.size.svg"]);
    assert_contains(rows[3], &["lang=\"tr\"", "%99,5", "lang=\"de\"", "not translated"]);
}

#[test]
fn a_fault_shows_over_the_last_good_page_until_it_is_mended() {
    let project = Project::with(EXPERIMENT, &format!("{BODY}{{{{nope}}}} <b>"));
    let preview = Preview::start(&project, &[]);
    for path in ["/", "/tr/size.md"] {
        assert_contains(&preview.get(path), &["unknown name `nope`", "&lt;b&gt;", "reload.js"]);
    }
    project.edit("templates/size.md.hbs", "{{nope}} <b>", "");
    preview.running.until("wrote output/tr/size.md");
    let good = preview.version();

    project.edit("experiments/size.toml", "decreasing", "increasing");
    preview.running.until("is false");
    assert_contains(&preview.get("/tr/size.md"), &["the claim `room_helps` is false", "Iska 2.000'den 10'a iner."]);
    assert_ne!(preview.version(), good);

    project.edit("experiments/size.toml", "increasing", "decreasing");
    preview.running.until("0 files changed");
    assert!(!preview.get("/tr/size.md").contains("id=\"messages\""));
    assert_eq!(preview.version(), good);
}

#[test]
fn a_draft_shows_its_false_sentence_struck_out() {
    let project = Project::with(&replaced(EXPERIMENT, "decreasing", "increasing"), BODY);
    assert_contains(&Preview::start(&project, &["--draft"]).get("/tr/size.md"), &["<del>", "Built with warnings"]);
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
        &["default-src 'none'; script-src 'self';", "&lt;meta", "&lt;SCRIPT>"],
    );
}

#[test]
fn a_lesson_s_own_images_are_served_from_output_alone() {
    let shown = ["../çizim/bir%20ağ.PNG", "./a.svg#b", "../../out.png", "link.png", "../up/out.png", "notes.txt"];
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

#[cfg(unix)]
#[test]
#[ignore = "needs chromium"]
fn a_browser_reloads_after_a_save_and_keeps_its_place() {
    let raw_html = "<img src=missing onerror=\"window.ran = true\">";
    let body = format!("{BODY}\n{raw_html}\n\n{}", "Uzun bir ders.\n\n".repeat(100));
    let project = Project::with(EXPERIMENT, &body);
    let preview = Preview::start(&project, &[]);
    let mut browser = crate::browser::Browser::open(&format!("http://{}/tr/size.md", preview.address));
    browser.until("document.readyState == 'complete' && document.images[0].naturalWidth > 0");
    browser.until("scrollTo(0, 1500), window.isFirstLoad = true, scrollY == 1500 && !window.ran");

    project.write("templates/size.md.hbs", format!("{FRONT_MATTER}{body}Yeni son.\n"));
    browser.until("!window.isFirstLoad && document.body.innerText.includes('Yeni son.') && scrollY == 1500");
    project.edit("experiments/size.toml", "decreasing", "increasing");
    browser.until("messages.innerText.includes('is false') && document.body.innerText.includes('Yeni son.')");
    project.edit("experiments/size.toml", "increasing", "decreasing");
    browser.until("!document.getElementById('messages') && scrollY == 1500");
}
