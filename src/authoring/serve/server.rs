//! HTTP: who may ask, and what each address gives.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::watch;
use unicode_normalization::UnicodeNormalization;

use super::{Snapshot, page};
use crate::diagnostic::Problem;

const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
/// A lesson's raw HTML can run no script and load nothing from elsewhere. Tables are aligned by inline styles.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Answers on a thread of its own, for as long as the process lives.
pub struct Server {
    port: u16,
    snapshot: watch::Sender<Arc<Snapshot>>,
}

impl Server {
    /// Port 0 is any free one.
    pub fn start(port: u16, first: Snapshot) -> Result<Self, Problem> {
        let start = || -> std::io::Result<Self> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            let port = listener.local_addr()?.port();
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
            let (snapshot, latest) = watch::channel(Arc::new(first));
            std::thread::Builder::new().spawn(move || runtime.block_on(accept(listener, latest)))?;
            Ok(Self { port, snapshot })
        };
        start().map_err(|error| {
            Problem::new(format!("cannot serve on port {port}: {error}"))
                .hint("choose another with `--port N`, or any free one with `--port 0`")
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn show(&self, snapshot: Snapshot) {
        self.snapshot.send_replace(Arc::new(snapshot));
    }
}

async fn accept(listener: tokio::net::TcpListener, latest: watch::Receiver<Arc<Snapshot>>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely, until idle connections time out.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let latest = latest.clone();
        let service = hyper::service::service_fn(move |request| {
            let snapshot = Arc::clone(&latest.borrow());
            std::future::ready(Ok::<_, Infallible>(answer(&request, &snapshot)))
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

fn answer<B>(request: &Request<B>, snapshot: &Snapshot) -> Response<Full<Bytes>> {
    if !is_for_this_machine(request) {
        return respond(StatusCode::FORBIDDEN, TEXT, "Open this page at 127.0.0.1 or localhost.\n");
    }
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        let mut response = respond(StatusCode::METHOD_NOT_ALLOWED, TEXT, "These pages can only be read.\n");
        response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
        return response;
    }
    let path: String = percent_encoding::percent_decode_str(request.uri().path()).decode_utf8_lossy().nfc().collect();
    let path = path.strip_prefix('/').unwrap_or(&path);
    if let Some((content_type, image)) = snapshot.published.images.get(path) {
        return respond(StatusCode::OK, content_type, image.clone());
    }
    let found = match path {
        "_deney/version" => Some((TEXT, snapshot.version.clone())),
        "_deney/style.css" => Some(("text/css; charset=utf-8", include_str!("style.css").to_owned())),
        "_deney/reload.js" => Some(("text/javascript; charset=utf-8", include_str!("reload.js").to_owned())),
        _ if path.ends_with(".svg") => snapshot.file(path).map(|svg| ("image/svg+xml", svg.to_owned())),
        _ => page::at(snapshot, path, request.uri().query() == Some(page::COMPARE)).map(|page| (HTML, page)),
    };
    match found {
        Some((content_type, body)) => respond(StatusCode::OK, content_type, body),
        None => respond(StatusCode::NOT_FOUND, HTML, page::missing(snapshot)),
    }
}

fn respond(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_DNS_PREFETCH_CONTROL, "off"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
