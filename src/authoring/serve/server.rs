//! HTTP: who may ask, and what each address gives.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::task::JoinError;

use super::actions;
use super::messages;
use super::range::{self, Asked};
use super::refusal::Refusal;
use super::routes::{self, HTML, Reply, TEXT};
use super::snapshot::Snapshot;
use crate::authoring::watch::Event;
use crate::diagnostic::Problem;
use crate::project::Project;
use crate::publish::site::page::POLICY;
use crate::text::percent_decoded;

/// For an author's own file, should it be opened by itself.
const ATTACHMENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'";
const SECRET: HeaderName = HeaderName::from_static("x-deney-secret");
const LARGEST_BODY: usize = 1 << 20;

/// Answers on a thread of its own, for as long as the process lives.
pub struct Server {
    port: u16,
    state: watch::Sender<State>,
}

#[derive(Clone)]
struct State {
    project: Arc<Project>,
    snapshot: Arc<Snapshot>,
    is_building: bool,
}

impl Server {
    /// Port 0 is any free one.
    pub fn start(port: u16, project: &Project) -> Result<Self, Problem> {
        let start = || -> std::io::Result<Self> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            let port = listener.local_addr()?.port();
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
            let snapshot = Arc::new(Snapshot::before_first_build(new_secret()?));
            let first = State { project: Arc::new(project.clone()), snapshot, is_building: true };
            let (state, latest) = watch::channel(first);
            std::thread::Builder::new().spawn(move || runtime.block_on(accept(listener, latest)))?;
            Ok(Self { port, state })
        };
        start().map_err(|error| {
            Problem::new(format!("cannot serve on port {port}: {error}"))
                .hint("choose another with `--port N`, or any free one with `--port 0`")
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn show(&self, event: &Event<'_>) {
        let mut state = self.state.borrow().clone();
        state.is_building = matches!(event, Event::Started);
        if let Event::Finished { course, report } = event {
            state.snapshot = Arc::new(state.snapshot.after(*course, &report.diagnostics));
        }
        self.state.send_replace(state);
    }
}

fn new_secret() -> std::io::Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

async fn accept(listener: tokio::net::TcpListener, latest: watch::Receiver<State>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely, until idle connections time out.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let latest = latest.clone();
        let service = hyper::service::service_fn(move |request| receive(request, latest.clone()));
        tokio::spawn(http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service));
    }
}

async fn receive(
    request: Request<Incoming>,
    latest: watch::Receiver<State>,
) -> Result<Response<Full<Bytes>>, JoinError> {
    let (head, body) = request.into_parts();
    let Ok(body) = Limited::new(body, LARGEST_BODY).collect().await else {
        return Ok(respond(StatusCode::PAYLOAD_TOO_LARGE, TEXT, "A request may have at most 1 MiB.\n"));
    };
    let (request, state) = (Request::from_parts(head, body.to_bytes()), latest.borrow().clone());
    // A setting that a reader moves may take long to measure, and must hold up no other request.
    tokio::task::spawn_blocking(move || answer(&request, &state)).await
}

fn header_of(request: &Request<Bytes>, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// A web site that points its own name at this machine must not be able to read the pages. Any port will do, since
/// a tunnel may change it.
fn is_for_this_machine(request: &Request<Bytes>) -> bool {
    let host = Authority::try_from(header_of(request, header::HOST));
    host.is_ok_and(|host| ["127.0.0.1", "localhost"].iter().any(|own| host.host().eq_ignore_ascii_case(own)))
}

/// Any web page can send a request here, but only one that this process made can have read its secret.
fn is_from_own_page(request: &Request<Bytes>, secret: &str) -> bool {
    let origin = header_of(request, header::ORIGIN).strip_prefix("http://");
    // Hashes are compared in constant time.
    let has_secret = blake3::hash(header_of(request, SECRET).as_bytes()) == blake3::hash(secret.as_bytes());
    has_secret && origin == Some(header_of(request, header::HOST))
}

fn answer(request: &Request<Bytes>, state: &State) -> Response<Full<Bytes>> {
    if !is_for_this_machine(request) {
        return respond(StatusCode::FORBIDDEN, TEXT, "Open this page at 127.0.0.1 or localhost.\n");
    }
    let path = percent_decoded(request.uri().path());
    let path = path.strip_prefix('/').unwrap_or(&path);
    let not_allowed = |methods| with_header(respond(StatusCode::METHOD_NOT_ALLOWED, TEXT, ""), header::ALLOW, methods);
    match (path.strip_prefix(actions::FOLDER), request.method()) {
        (Some(action), &Method::POST) => act(request, state, action),
        (Some(_), _) => not_allowed("POST"),
        (None, &Method::GET | &Method::HEAD) => read(request, state, path),
        (None, _) => not_allowed("GET, HEAD"),
    }
}

fn act(request: &Request<Bytes>, state: &State, action: &str) -> Response<Full<Bytes>> {
    if !is_from_own_page(request, &state.snapshot.secret) {
        return respond(StatusCode::FORBIDDEN, TEXT, "Only a page of this `deney serve` can do that.\n");
    }
    match actions::perform(&state.project, &state.snapshot, action, request.body()) {
        Ok(answer) => respond_json(StatusCode::OK, &answer),
        Err(Refusal::Malformed(reason)) => respond(StatusCode::BAD_REQUEST, TEXT, reason),
        Err(Refusal::Outdated) => respond(StatusCode::CONFLICT, TEXT, "This page is out of date.\n"),
        Err(Refusal::Failed(faults)) => respond(StatusCode::UNPROCESSABLE_ENTITY, TEXT, messages::as_text(&faults)),
    }
}

fn read(request: &Request<Bytes>, state: &State, path: &str) -> Response<Full<Bytes>> {
    let version = &state.snapshot.version;
    if path == "_deney/version" {
        return respond(StatusCode::OK, TEXT, version.clone());
    }
    if let Some(lesson) = path.strip_prefix("_deney/status") {
        let declared = state.snapshot.declared_settings(lesson.trim_start_matches('/'));
        let status = json!({ "version": version, "building": state.is_building, "declared": declared });
        return respond_json(StatusCode::OK, &status);
    }
    match routes::reply(&state.project, &state.snapshot, path, request.uri().query().unwrap_or_default()) {
        Reply::Page(html) => respond(StatusCode::OK, HTML, html),
        Reply::Missing(html) => respond(StatusCode::NOT_FOUND, HTML, html),
        Reply::File(bytes) => respond(StatusCode::OK, routes::media_type(path), bytes),
        Reply::Attachment(bytes) => {
            let response = respond_in_part(header_of(request, header::RANGE), routes::media_type(path), bytes.into());
            with_header(response, header::CONTENT_SECURITY_POLICY, ATTACHMENT_POLICY)
        }
        Reply::Moved(address) => with_header(respond(StatusCode::FOUND, TEXT, ""), header::LOCATION, &address),
    }
}

fn respond_in_part(range: &str, content_type: &'static str, bytes: Bytes) -> Response<Full<Bytes>> {
    let length = bytes.len();
    let response = match range::asked(range, length) {
        Asked::Whole => respond(StatusCode::OK, content_type, bytes),
        Asked::Part(part) => {
            let place = format!("bytes {}-{}/{length}", part.start, part.end - 1);
            let response = respond(StatusCode::PARTIAL_CONTENT, content_type, bytes.slice(part));
            with_header(response, header::CONTENT_RANGE, &place)
        }
        Asked::PastTheEnd => {
            let response = respond(StatusCode::RANGE_NOT_SATISFIABLE, TEXT, "");
            with_header(response, header::CONTENT_RANGE, &format!("bytes */{length}"))
        }
    };
    with_header(response, header::ACCEPT_RANGES, "bytes")
}

fn respond_json(status: StatusCode, value: &Value) -> Response<Full<Bytes>> {
    respond(status, "application/json", value.to_string())
}

fn with_header(mut response: Response<Full<Bytes>>, name: HeaderName, value: &str) -> Response<Full<Bytes>> {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
    response
}

fn respond(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_DNS_PREFETCH_CONTROL, "off"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
