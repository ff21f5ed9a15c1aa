//! `clusterdocs serve`: builds into memory, and again after every edit.

mod builder;
mod edits;
mod http;
mod shown;

use super::{Answer, Outcome, print, site_folder};
use anyhow::Context;
use builder::Builder;
use edits::{Edits, Watching};
use shown::{Shown, Stage};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use tokio::sync::watch;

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

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments {
        dir,
        port,
        policy,
        poll,
    } = arguments;
    let folder = site_folder(dir.as_deref())?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
    // Watching starts first, so that an edit during the first build is not missed.
    let watching = if poll {
        Watching::ByPolling
    } else {
        Watching::ByEvents
    };
    let edits = Edits::watch(&folder, policy.as_deref(), watching)?;

    let (shown, current) = watch::channel(Shown::default());
    let (first_build, first_outcome) = mpsc::channel();
    let builder = Builder {
        folder,
        policy,
        edits,
        stage: Stage(shown),
    };
    thread::spawn(move || builder.run(first_build));
    first_outcome.recv()??;
    print(format!("Serving at http://{}/", listener.local_addr()?));
    http::serve(listener, current)?;
    Ok(Answer::Yes)
}
