//! Servers.

use crate::engine::finding::rules;
use crate::engine::restart::trace::{Act, Trace};
use crate::engine::restart::{Analysis, patterns};
use crate::engine::text::code;

rules! {
    /// A database, notebook or web service holds connections and unsaved state, and a restart brings back neither. It
    /// is unsuitable for capacity that can be reclaimed, whatever the answers. Run it in a partition where jobs are not
    /// preempted.
    SERVER = "starts-server", Warning, Runs, "The script starts a server.";
}

pub(in crate::engine::restart) fn find(trace: &Trace, analysis: &mut Analysis) {
    // Not `examined`: a server makes the job unsuitable, so it must be found even when the budget is spent.
    for event in trace.events.iter().filter(|event| event.act == Act::Server) {
        let message = format!(
            "{} starts a server here. An interruption drops its users and whatever it has not saved.",
            code(&event.detail)
        );
        analysis.against(SERVER.says(message), event.span, patterns::NO_REQUEUE);
    }
}
