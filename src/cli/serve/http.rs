//! Serves the latest build, and keeps open pages told of it.

use super::shown::Shown;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Router, routing};
use percent_encoding::percent_decode_str;
use std::io;
use std::net::TcpListener;
use tokio::runtime;
use tokio::sync::watch;

const SCRIPT: &str = include_str!("../../../public/preview.js");
const SCRIPT_PATH: &str = "/__preview.js";
/// A WebSocket, since a browser keeps only six plain connections to a host, for all its tabs.
const NEWS_PATH: &str = "/__reload";
const NOT_FOUND: &str = "404.html";

type Current = watch::Receiver<Shown>;

pub fn serve(listener: TcpListener, current: Current) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let script = || async { respond(StatusCode::OK, SCRIPT_PATH, SCRIPT.into()) };
    let app = Router::new()
        .route(NEWS_PATH, routing::get(news))
        .route(SCRIPT_PATH, routing::get(script))
        .fallback(file)
        .layer(middleware::from_fn(only_for_this_machine))
        .with_state(current);
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(listener, app).await
    })
}

/// Another site could point its own name at this machine, and so read the preview.
async fn only_for_this_machine(request: Request, next: Next) -> Response {
    let host = text_of(request.headers(), header::HOST).unwrap_or_default();
    if matches!(host.split(':').next(), Some("127.0.0.1" | "localhost")) {
        return next.run(request).await;
    }
    let advice = "Open this preview as 127.0.0.1 or localhost.";
    (StatusCode::FORBIDDEN, advice).into_response()
}

fn text_of(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Any page may open a WebSocket to any host, and messages quote the site's sources.
async fn news(
    State(current): State<Current>,
    headers: HeaderMap,
    socket: WebSocketUpgrade,
) -> Response {
    let origin = text_of(&headers, header::ORIGIN).and_then(|it| it.strip_prefix("http://"));
    if origin != text_of(&headers, header::HOST) {
        return StatusCode::FORBIDDEN.into_response();
    }
    socket.on_upgrade(|socket| tell(socket, current))
}

/// Sends the state at once, and then after each change, until the page has gone.
async fn tell(mut socket: WebSocket, mut current: Current) {
    loop {
        let news = current.borrow_and_update().news();
        if socket.send(Message::text(news)).await.is_err() {
            return;
        }
        tokio::select! {
            Ok(()) = current.changed() => {}
            _ = socket.recv() => return,
        }
    }
}

/// Only what the build wrote can be served: the path is a key, never a file name.
async fn file(State(current): State<Current>, request: Request) -> Response {
    let shown = current.borrow().clone();
    let path = request.uri().path();
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    // Pages may link to each other by the path that the published site has.
    let below_base = decoded.strip_prefix(&shown.base_path);
    for asked in [Some(decoded.trim_start_matches('/')), below_base]
        .into_iter()
        .flatten()
    {
        let name = match asked.is_empty() || asked.ends_with('/') {
            true => format!("{asked}index.html"),
            false => asked.into(),
        };
        if let Some(bytes) = shown.files.read(&name) {
            return respond(StatusCode::OK, &name, with_script(&name, bytes, &shown));
        }
        if shown.files.read(&format!("{name}/index.html")).is_some() {
            let with_slash = format!("/{}/", path.trim_start_matches('/'));
            return Redirect::temporary(&with_slash).into_response();
        }
    }
    let bytes = shown.files.read(NOT_FOUND).unwrap_or_default();
    respond(
        StatusCode::NOT_FOUND,
        NOT_FOUND,
        with_script(NOT_FOUND, bytes, &shown),
    )
}

/// It goes at the top, where no tag that an author has left open can swallow it.
fn with_script(name: &str, mut bytes: Vec<u8>, shown: &Shown) -> Vec<u8> {
    if name.ends_with(".html") {
        let has_doctype = bytes.trim_ascii_start().starts_with(b"<!");
        let doctype_end = bytes.iter().position(|&byte| byte == b'>');
        let at = doctype_end.filter(|_| has_doctype).map_or(0, |end| end + 1);
        let edition = shown.edition;
        let tag =
            format!("<script src=\"{SCRIPT_PATH}\" data-edition=\"{edition}\" async></script>");
        bytes.splice(at..at, tag.into_bytes());
    }
    bytes
}

fn respond(status: StatusCode, name: &str, bytes: Vec<u8>) -> Response {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, kind.as_ref()),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (status, headers, bytes).into_response()
}
