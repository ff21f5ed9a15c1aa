//! Work that waits until the reader pauses.

use leptos::prelude::*;
use std::time::Duration;

/// Runs only the last task that it was given.
#[derive(Clone, Copy)]
pub struct Timer(StoredValue<Option<TimeoutHandle>>);

impl Default for Timer {
    fn default() -> Self {
        Self(StoredValue::new(None))
    }
}

impl Timer {
    pub fn start(self, delay: Duration, task: Box<dyn FnOnce()>) {
        self.cancel();
        let run = move || {
            self.0.set_value(None);
            task();
        };
        self.0.set_value(set_timeout_with_handle(run, delay).ok());
    }

    pub fn cancel(self) {
        // Its widget's part may be gone.
        if let Some(handle) = self.0.try_get_value().flatten() {
            handle.clear();
        }
        self.0.set_value(None);
    }

    pub fn is_running(self) -> bool {
        self.0.get_value().is_some()
    }
}
