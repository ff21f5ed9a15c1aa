//! Widget state to and from a URL fragment.

mod job;
mod options;

pub use job::{anonymous_job, job_input, job_state};
pub use options::is_shareable;

use super::limits;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

pub const VERSION: &str = "1";

/// Keys of the job checker's links, which no fact may be named.
pub const RESERVED_KEYS: [&str; 10] = [
    "v", "policy", "cluster", "paste", "z", "answers", "found", "whole", "hours", "every",
];

/// A paste longer than this is compressed into `z`.
const READABLE_BYTES: usize = 600;

/// Named values, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State(Vec<(String, String)>);

impl State {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value.as_str())
    }

    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    pub fn put(&mut self, key: &str, value: &str) {
        match self.0.iter_mut().find(|(name, _)| name == key) {
            Some(entry) => entry.1 = value.into(),
            None => self.0.push((key.into(), value.into())),
        }
    }

    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.put(key, value);
        self
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| name != key);
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Adds what a generated link carries beside its content.
    pub fn stamped(self, policy: &super::policy::Policy) -> Self {
        self.with("cluster", &policy.id)
            .with("v", VERSION)
            .with("policy", &policy.fingerprint)
    }

    pub fn from_fragment(fragment: &str) -> Result<Self, String> {
        if fragment.len() > limits::LINK_BYTES {
            return Err(limits::too_large("The link", limits::LINK_BYTES) + ".");
        }
        let mut state = Self::default();
        for (key, value) in
            form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()).take(256)
        {
            state.put(&key, &value);
        }
        if state.get("v").is_some_and(|version| version != VERSION) {
            return Err(format!(
                "This link has format {}, which this site cannot open. It may come from a newer release.",
                super::text::code(state.text("v"))
            ));
        }
        if let Some(packed) = state.get("z") {
            let damaged = || {
                "The `z` part of this link is damaged. A mail program may have cut the link short."
                    .to_owned()
            };
            let bytes = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
            let inflated =
                miniz_oxide::inflate::decompress_to_vec_with_limit(&bytes, limits::LINK_BYTES)
                    .map_err(|error| match error.status {
                        miniz_oxide::inflate::TINFLStatus::HasMoreOutput => {
                            limits::too_large("The link's content", limits::LINK_BYTES) + "."
                        }
                        _ => damaged(),
                    })?;
            state.put("paste", &String::from_utf8_lossy(&inflated));
            state.remove("z");
        }
        Ok(state)
    }

    pub fn to_fragment(&self) -> String {
        let mut fragment = form_urlencoded::Serializer::new(String::new());
        for (key, value) in self.entries().filter(|(_, value)| !value.is_empty()) {
            if key == "paste" && value.len() > READABLE_BYTES {
                fragment.append_pair(
                    "z",
                    &URL_SAFE_NO_PAD
                        .encode(miniz_oxide::deflate::compress_to_vec(value.as_bytes(), 2)),
                );
            } else {
                fragment.append_pair(key, value);
            }
        }
        fragment.finish()
    }
}
