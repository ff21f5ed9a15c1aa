//! Regular expressions that are fixed in the source.

/// Declares a pattern that is compiled on first use.
macro_rules! pattern {
    ($name:ident = $source:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
    };
}
pub(super) use pattern;
