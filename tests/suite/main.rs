//! The native tests, as one binary. tests/data/README.md says where the expected values come from.
#![cfg(not(target_arch = "wasm32"))]

mod aftermath;
mod architecture;
mod centres;
mod fairshare;
mod import;
mod links;
mod markdown;
mod oracle;
mod pastes;
mod properties;
mod restart;
mod site;
mod support;
