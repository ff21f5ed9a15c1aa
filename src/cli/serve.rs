//! `clusterdocs serve`: builds into memory, and tells open pages to reload.

use super::{Outcome, complain, complain_of, print, site_folder};
use crate::diagnostic::Failure;
use crate::site::{self, output::InMemory};
use anyhow::Context;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response, Sse, sse};
use notify::{RecursiveMode, Watcher};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use tokio::sync::watch;
use tokio_stream::{StreamExt, wrappers::WatchStream};

const RELOAD: &str = "<script>const reload=new EventSource('/__reload');reload.onmessage=()=>location.reload();addEventListener('pagehide',()=>reload.close())</script>";
/// Editors save in several steps.
const QUIET: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder with mkdocs.yml [default: . or content]
    dir: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// Use this policy instead of those in policies/
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Look for edits twice a second, for network file systems that report none
    #[arg(long)]
    poll: bool,
}

type Current = watch::Receiver<Arc<InMemory>>;

pub fn run(arguments: Arguments) -> Outcome {
    let folder = site_folder(arguments.dir.as_deref())?;
    let listener =
        std::net::TcpListener::bind(("127.0.0.1", arguments.port)).with_context(|| {
            format!(
                "cannot listen on port {}; choose another with --port",
                arguments.port
            )
        })?;
    let (changed, changes) = mpsc::channel();
    let report = move |event: notify::Result<notify::Event>| {
        let relevant = |path: &PathBuf| !path.iter().any(|part| part == ".git");
        _ = event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(relevant))
            && changed.send(()).is_ok();
    };
    let config = notify::Config::default()
        .with_poll_interval(Duration::from_millis(500))
        .with_follow_symlinks(false);
    let mut watcher: Box<dyn Watcher> = if arguments.poll {
        Box::new(notify::PollWatcher::new(report, config)?)
    } else {
        Box::new(notify::RecommendedWatcher::new(report, config)?)
    };
    watcher.watch(&folder, RecursiveMode::Recursive)?;
    if let Some(policy) = &arguments.policy {
        watcher.watch(
            &policy.canonicalize()?.with_file_name(""),
            RecursiveMode::NonRecursive,
        )?;
    }
    let build = move || -> Result<_, Failure> {
        let (project, files) = (
            site::Project::open(&folder, arguments.policy.as_deref())?,
            InMemory::default(),
        );
        let built = site::build(&project, &files, false)?;
        Ok((Arc::new(files), built))
    };
    let (first, built) = build()?;
    let mut shown = built.diagnostics;
    complain_of(&shown);
    complain(format!("Built {} pages", built.pages));
    print(format!("Serving at http://{}/", listener.local_addr()?));
    let (publish, current) = watch::channel(first);
    std::thread::spawn(move || {
        while changes.recv().is_ok() {
            while changes.recv_timeout(QUIET).is_ok() {}
            match build() {
                Ok((files, built)) => {
                    publish.send_replace(files);
                    complain_of(
                        built
                            .diagnostics
                            .iter()
                            .filter(|diagnostic| shown.binary_search(diagnostic).is_err()),
                    );
                    complain("Rebuilt");
                    shown = built.diagnostics;
                }
                Err(failure) => {
                    complain_of(&failure.0);
                    complain("Still serving the last good site");
                }
            }
        }
    });
    listener.set_nonblocking(true)?;
    let app = axum::Router::new()
        .route("/__reload", axum::routing::get(reloads))
        .fallback(file)
        .with_state(current);
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, app).await })?;
    Ok(true)
}

async fn reloads(State(mut current): State<Current>) -> impl IntoResponse {
    current.mark_unchanged();
    Sse::new(
        WatchStream::from_changes(current)
            .map(|_| Ok::<_, std::convert::Infallible>(sse::Event::default().data("reload"))),
    )
}

/// Only what the build wrote can be served: the path is a key, never a file name.
async fn file(State(current): State<Current>, request: Request) -> Response {
    let host = request
        .headers()
        .get(header::HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default();
    if !matches!(host.split(':').next(), Some("127.0.0.1" | "localhost")) {
        return (
            StatusCode::FORBIDDEN,
            "Open this preview as 127.0.0.1 or localhost.",
        )
            .into_response();
    }
    let (files, asked) = (
        current.borrow().clone(),
        request.uri().path().trim_start_matches('/'),
    );
    let path = percent_encoding::percent_decode_str(asked).decode_utf8_lossy();
    let path = if path.is_empty() || path.ends_with('/') {
        format!("{path}index.html")
    } else {
        path.into()
    };
    let (status, name, mut bytes) = match files.read(&path) {
        Some(bytes) => (StatusCode::OK, path.as_str(), bytes),
        None if files.read(&format!("{path}/index.html")).is_some() => {
            return Redirect::temporary(&format!("/{asked}/")).into_response();
        }
        None => (
            StatusCode::NOT_FOUND,
            "404.html",
            files.read("404.html").unwrap_or_default(),
        ),
    };
    if name.ends_with(".html") {
        bytes.extend(RELOAD.as_bytes());
    }
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    (
        status,
        [
            (header::CONTENT_TYPE, kind.as_ref()),
            (header::CACHE_CONTROL, "no-cache"),
        ],
        bytes,
    )
        .into_response()
}
