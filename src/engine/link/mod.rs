//! Widget state to and from a URL fragment.

mod found;
mod job;
mod names;
mod options;
mod plan;

pub use job::{
    Ignored, anonymous_job, job_fields, job_from_fields, job_input, job_state, whole_job_state,
};
pub use options::OPEN_VALUE;
pub use plan::{answers_in, plan_state, put_facts};

use super::limits;
use super::policy::Policy;
use super::text::code;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use std::fmt;

/// Starts the keys that a widget keeps in its tab, and that no link can set.
const TAB_ONLY: char = ' ';
pub const VERSION: &str = "1";

/// A paste longer than this is compressed into `z`.
const READABLE_BYTES: usize = 600;

const COMPRESSION_LEVEL: u8 = 2;
const MOST_KEYS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkError {
    TooLarge,
    ContentTooLarge,
    UnknownFormat(String),
    Damaged,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let too_large = |what| limits::too_large(what, limits::LINK_BYTES);
        match self {
            Self::TooLarge => write!(f, "{}.", too_large("The link")),
            Self::ContentTooLarge => write!(f, "{}.", too_large("The link's content")),
            Self::UnknownFormat(format) => write!(
                f,
                "This link has format {}, which this site cannot open. It may come from a newer release.",
                code(format)
            ),
            Self::Damaged => f.write_str(
                "The `z` part of this link is damaged. A mail program may have cut the link short.",
            ),
        }
    }
}

impl std::error::Error for LinkError {}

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
            Some((_, old)) => *old = value.into(),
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
    pub fn stamped(self, policy: &Policy) -> Self {
        self.with("cluster", &policy.id)
            .with("v", VERSION)
            .with("policy", &policy.fingerprint)
    }

    pub fn from_fragment(fragment: &str) -> Result<Self, LinkError> {
        if fragment.len() > limits::LINK_BYTES {
            return Err(LinkError::TooLarge);
        }
        let mut state = Self::default();
        let pairs = form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes());
        for (key, value) in pairs.take(MOST_KEYS) {
            if !key.starts_with(TAB_ONLY) {
                state.put(&key, &value);
            }
        }
        if let Some(format) = state.get("v").filter(|&format| format != VERSION) {
            return Err(LinkError::UnknownFormat(format.into()));
        }
        if let Some(packed) = state.get("z") {
            state.put("paste", &unpack(packed)?);
            state.remove("z");
        }
        Ok(state)
    }

    pub fn to_fragment(&self) -> String {
        let mut fragment = form_urlencoded::Serializer::new(String::new());
        for (key, value) in self.entries().filter(|(_, value)| !value.is_empty()) {
            if key == "paste" && value.len() > READABLE_BYTES {
                fragment.append_pair("z", &pack(value));
            } else {
                fragment.append_pair(key, value);
            }
        }
        fragment.finish()
    }
}

fn pack(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(compress_to_vec(text.as_bytes(), COMPRESSION_LEVEL))
}

fn unpack(packed: &str) -> Result<String, LinkError> {
    let deflated = URL_SAFE_NO_PAD
        .decode(packed)
        .map_err(|_| LinkError::Damaged)?;
    match decompress_to_vec_with_limit(&deflated, limits::LINK_BYTES) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(LinkError::ContentTooLarge),
        Err(_) => Err(LinkError::Damaged),
    }
}
