//! `clusterdocs serve`: builds into memory, and again after every edit.

mod edits;
mod http;

use super::{Answer, Outcome, complain, complain_of, print, site_folder};
use crate::diagnostic::{Diagnostic, Failure};
use crate::site::{self, Built, InMemory, Project, Warnings};
use anyhow::Context;
use edits::{Edits, Watching};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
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

    let (files, built) = build(&folder, policy.as_deref())?;
    complain_of(&built.diagnostics);
    complain(format!("Built {} pages", built.pages));
    print(format!("Serving at http://{}/", listener.local_addr()?));

    let (served, current) = watch::channel(files);
    let mut preview = Preview {
        folder,
        policy,
        served,
        shown: built.diagnostics,
    };
    thread::spawn(move || {
        while edits.wait() {
            preview.rebuild();
        }
    });
    http::serve(listener, current)?;
    Ok(Answer::Yes)
}

fn build(folder: &Path, policy: Option<&Path>) -> Result<(Arc<InMemory>, Built), Failure> {
    let project = Project::open(folder, policy)?;
    let files = InMemory::default();
    let built = site::build(&project, &files, Warnings::Pass)?;
    Ok((Arc::new(files), built))
}

struct Preview {
    folder: PathBuf,
    policy: Option<PathBuf>,
    served: watch::Sender<Arc<InMemory>>,
    /// The messages of the last good build, which are not repeated. Sorted.
    shown: Vec<Diagnostic>,
}

impl Preview {
    fn rebuild(&mut self) {
        match build(&self.folder, self.policy.as_deref()) {
            Ok((files, built)) => {
                self.served.send_replace(files);
                let is_new = |message: &&Diagnostic| self.shown.binary_search(message).is_err();
                complain_of(built.diagnostics.iter().filter(is_new));
                complain("Rebuilt");
                self.shown = built.diagnostics;
            }
            Err(failure) => {
                complain_of(&failure.0);
                complain("Still serving the last good site");
            }
        }
    }
}
