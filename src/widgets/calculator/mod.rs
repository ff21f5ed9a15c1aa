//! The fair-share calculator: a `Form` is read into `Inputs`, which give an `Outlook` for the view.

mod accounts;
mod bench;
mod calendar;
mod curves;
mod form;
mod inputs;
mod link;
mod outlook;
mod reading;
mod rows;
mod view;
mod wording;

pub use view::Calculator;
