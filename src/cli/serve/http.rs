//! Serves the latest build, and tells open pages to reload.

use crate::site::InMemory;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response, Sse, sse};
use axum::{Router, routing};
use percent_encoding::percent_decode_str;
use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use tokio::runtime;
use tokio::sync::watch;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;

/// Added to every page.
const RELOAD: &str = "<script>\
    const reload=new EventSource('/__reload');\
    reload.onmessage=()=>location.reload();\
    addEventListener('pagehide',()=>reload.close())\
    </script>";
const NOT_FOUND: &str = "404.html";

type Current = watch::Receiver<Arc<InMemory>>;

pub fn serve(listener: TcpListener, current: Current) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let app = Router::new()
        .route("/__reload", routing::get(reloads))
        .fallback(file)
        .with_state(current);
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(listener, app).await
    })
}

async fn reloads(State(mut current): State<Current>) -> impl IntoResponse {
    current.mark_unchanged();
    let builds = WatchStream::from_changes(current);
    Sse::new(builds.map(|_| Ok::<_, Infallible>(sse::Event::default().data("reload"))))
}

/// Only what the build wrote can be served: the path is a key, never a file name.
async fn file(State(current): State<Current>, request: Request) -> Response {
    if !names_this_machine(&request) {
        let advice = "Open this preview as 127.0.0.1 or localhost.";
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    let files = current.borrow().clone();
    let asked = request.uri().path().trim_start_matches('/');
    let mut name = percent_decode_str(asked).decode_utf8_lossy().into_owned();
    if name.is_empty() || name.ends_with('/') {
        name += "index.html";
    }
    if let Some(bytes) = files.read(&name) {
        respond(StatusCode::OK, &name, bytes)
    } else if files.read(&format!("{name}/index.html")).is_some() {
        Redirect::temporary(&format!("/{asked}/")).into_response()
    } else {
        let bytes = files.read(NOT_FOUND).unwrap_or_default();
        respond(StatusCode::NOT_FOUND, NOT_FOUND, bytes)
    }
}

/// Another site could point its own name at this machine, and so read the preview.
fn names_this_machine(request: &Request) -> bool {
    let host = request.headers().get(header::HOST);
    let host = host.and_then(|host| host.to_str().ok()).unwrap_or_default();
    matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"))
}

fn respond(status: StatusCode, name: &str, mut bytes: Vec<u8>) -> Response {
    if name.ends_with(".html") {
        bytes.extend(RELOAD.as_bytes());
    }
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, kind.as_ref()),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (status, headers, bytes).into_response()
}
