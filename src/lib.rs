//! A cluster's documentation, job checker and calculators, all following from one policy file.
//!
//! Imports run one way: `cli -> site -> widgets -> web -> engine`.

#[cfg(not(target_arch = "wasm32"))]
pub mod admin;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
#[cfg(not(target_arch = "wasm32"))]
pub mod diagnostic;
// A panic in WebAssembly kills the widget, so the code that runs there may not have one.
#[cfg_attr(
    not(test),
    deny(
        clippy::unwrap_used,
        clippy::expect_used,
        clippy::panic,
        clippy::indexing_slicing
    )
)]
pub mod engine;
#[cfg(not(target_arch = "wasm32"))]
pub mod site;
pub mod web;
#[cfg_attr(
    not(test),
    deny(
        clippy::unwrap_used,
        clippy::expect_used,
        clippy::panic,
        clippy::indexing_slicing
    )
)]
pub mod widgets;
