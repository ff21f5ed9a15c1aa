//! The components that all tools are made of.
//!
//! Each `view!` becomes code of its own in the download. So a tool puts these together, and writes little markup itself.

mod card;
mod choices;
mod copying;
mod fields;
mod findings;
mod frame;
mod layout;
mod table;
mod text;
mod text_box;

pub use card::{Card, CarryingLink, Figures, HandOver, Tone};
pub use choices::{Checkbox, Choices, Radio, YesOrNo};
pub use copying::{CopyButton, CopyLink};
pub use fields::{Choice, Field, Select, Slider};
pub use findings::{FindingItem, Findings, ReadMore};
pub use frame::{ClusterPicker, Frame};
pub use layout::{Block, Button, Examples, Fold, live};
pub use table::{Cell, Table};
pub use text::{Code, Heading, Link, List, Notice, Paragraph, Prose, Small};
pub use text_box::{Edit, EditKind, Kept, TextBox};
