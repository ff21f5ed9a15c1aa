//! The tools, as Leptos components. The generator renders their first answer, so that a page reads without JavaScript,
//! and the browser hydrates it.
//!
//! Each tool has a typed state that implements `Tool`, a function from that state to plain data, and components that
//! show the data with the shared `parts`.

mod calculator;
mod catalogue;
pub mod checker;
mod explainer;
mod host;
mod interruption;
mod map;
mod needs;
pub mod parts;
pub mod planner;
mod queue;
#[cfg(not(target_arch = "wasm32"))]
mod render;
pub mod roots;
pub mod session;
#[cfg(target_arch = "wasm32")]
mod start;

pub use catalogue::Widget;
pub use checker::{cost, wording};
pub use host::{Host, Setting, Venue};
#[cfg(not(target_arch = "wasm32"))]
pub use render::{render, shared};
pub use roots::Root;
#[cfg(target_arch = "wasm32")]
pub use start::Place;
