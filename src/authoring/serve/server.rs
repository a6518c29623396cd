//! HTTP: who may ask, and what each address gives.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::watch;
use unicode_normalization::UnicodeNormalization;

use super::routes::{self, HTML, Reply, TEXT};
use super::snapshot::Snapshot;
use crate::authoring::watch::Event;
use crate::diagnostic::Problem;
use crate::project::Project;
use crate::publish::site::page::POLICY;

/// For an author's own file, should it be opened by itself.
const ATTACHMENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'";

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
            let first = State { project: Arc::new(project.clone()), snapshot: Arc::default(), is_building: true };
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

async fn accept(listener: tokio::net::TcpListener, latest: watch::Receiver<State>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely, until idle connections time out.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let latest = latest.clone();
        let service = hyper::service::service_fn(move |request| {
            let state = latest.borrow().clone();
            // A setting that a reader moves may take long to measure, and must hold up no other request.
            tokio::task::spawn_blocking(move || answer(&request, &state))
        });
        tokio::spawn(http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service));
    }
}

/// A web site that points its own name at this machine must not be able to read the pages. Any port will do, since
/// a tunnel may change it.
fn is_for_this_machine<B>(request: &Request<B>) -> bool {
    let host = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.is_some_and(|host| ["127.0.0.1", "localhost"].iter().any(|own| host.host().eq_ignore_ascii_case(own)))
}

fn answer<B>(request: &Request<B>, state: &State) -> Response<Full<Bytes>> {
    if !is_for_this_machine(request) {
        return respond(StatusCode::FORBIDDEN, TEXT, "Open this page at 127.0.0.1 or localhost.\n");
    }
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        let response = respond(StatusCode::METHOD_NOT_ALLOWED, TEXT, "These pages can only be read.\n");
        return with_header(response, header::ALLOW, "GET, HEAD");
    }
    let path: String = percent_encoding::percent_decode_str(request.uri().path()).decode_utf8_lossy().nfc().collect();
    let path = path.strip_prefix('/').unwrap_or(&path);
    let version = &state.snapshot.version;
    match path {
        "_deney/version" => return respond(StatusCode::OK, TEXT, version.clone()),
        "_deney/status" => {
            let status = serde_json::json!({ "version": version, "building": state.is_building });
            return respond(StatusCode::OK, "application/json", status.to_string());
        }
        _ => {}
    }
    match routes::reply(&state.project, &state.snapshot, path, request.uri().query().unwrap_or_default()) {
        Reply::Page(html) => respond(StatusCode::OK, HTML, html),
        Reply::Missing(html) => respond(StatusCode::NOT_FOUND, HTML, html),
        Reply::File(bytes) => respond(StatusCode::OK, routes::media_type(path), bytes),
        Reply::Attachment(bytes) => {
            let response = respond(StatusCode::OK, routes::media_type(path), bytes);
            with_header(response, header::CONTENT_SECURITY_POLICY, ATTACHMENT_POLICY)
        }
        Reply::Moved(address) => with_header(respond(StatusCode::FOUND, TEXT, ""), header::LOCATION, &address),
    }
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
