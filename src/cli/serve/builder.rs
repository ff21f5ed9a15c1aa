//! Builds the site, and then keeps it up with the edits.

use super::edits::Edits;
use super::shown::Stage;
use crate::cli::{complain, complain_of};
use crate::diagnostic::Failure;
use crate::site::{Built, InMemory, Preview, Project, Update};
use mime_guess::mime;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::Duration;

/// The search index is written anew once no edit has come for this long.
const PAUSE: Duration = Duration::from_millis(400);

pub struct Builder {
    pub folder: PathBuf,
    pub policy: Option<PathBuf>,
    pub edits: Edits,
    pub stage: Stage,
}

/// Who waits to hear whether the first build has worked.
type Waiting = Sender<Result<(), Failure>>;

enum Next {
    FullBuild,
    Nothing,
}

impl Builder {
    pub fn run(self, waiting: Waiting) {
        let mut waiting = Some(waiting);
        loop {
            let failure = match self.build_and_follow(&mut waiting) {
                Ok(Next::FullBuild) => continue,
                Ok(Next::Nothing) => return,
                Err(failure) => failure,
            };
            if let Some(waiting) = waiting {
                _ = waiting.send(Err(failure));
                return;
            }
            self.stage.fail(failure);
            if self.edits.wait(Duration::MAX).is_none() {
                return;
            }
        }
    }

    fn build_and_follow(&self, waiting: &mut Option<Waiting>) -> Result<Next, Failure> {
        let project = Project::open(&self.folder, self.policy.as_deref())?;
        let files = InMemory::default();
        let mut preview = Preview::build(&project, &files)?;
        let built = preview.judge()?;
        (self.stage).replace_site(files, project.config.about.base_path());
        let before = self.stage.reload(built.diagnostics.clone());
        match waiting.take() {
            Some(waiting) => {
                complain_of(&built.diagnostics);
                complain(format!("Built {} pages", built.pages));
                _ = waiting.send(Ok(()));
            }
            None => self.stage.report(&before),
        }
        self.follow(&mut preview)
    }

    fn follow(&self, preview: &mut Preview) -> Result<Next, Failure> {
        let mut patience = Duration::MAX;
        while let Some(edited) = self.edits.wait(patience) {
            // Nothing is served before it is known to hold no error, such as private text.
            let changes = InMemory::default();
            if edited.is_empty() {
                preview.write_search_index(&changes)?;
                self.stage.files().absorb(changes);
                patience = Duration::MAX;
                continue;
            }
            let update = preview.update(&edited, &changes)?;
            if update.wrote_pages || !update.copied_files.is_empty() {
                self.show(&update, preview.judge()?, changes);
            }
            if update.wrote_pages {
                patience = PAUSE;
            }
            if update.needs_full_build {
                return Ok(Next::FullBuild);
            }
        }
        Ok(Next::Nothing)
    }

    /// A copied file prints nothing and a log reloads nothing, since it may hold this very output.
    fn show(&self, update: &Update, built: Built, changes: InMemory) {
        self.stage.files().absorb(changes);
        if update.wrote_pages {
            let before = self.stage.reload(built.diagnostics);
            self.stage.report(&before);
        } else if update
            .copied_files
            .iter()
            .any(|name| is_part_of_pages(name))
        {
            self.stage.reload(built.diagnostics);
        }
    }
}

fn is_part_of_pages(name: &str) -> bool {
    mime_guess::from_path(name)
        .first()
        .is_some_and(|kind| kind != mime::TEXT_PLAIN)
}
