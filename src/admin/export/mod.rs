//! What Slurm needs in order to do as a policy says.

pub mod private;

pub use private::{Holders, PrivateTable};

/// The result of an export, which only ever gets printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Export {
    /// For standard output.
    pub text: String,
    /// For standard error: what is missing or could not be exported, each a sentence or two.
    pub notes: Vec<String>,
}
