//! The calculator's answer, as plain data.

use super::calendar::Dates;
use super::curves::Curves;
use super::inputs::Inputs;
use super::wording::{self, Headline};
use crate::engine::fairshare::Sight;

pub struct Outlook {
    pub inputs: Inputs,
    pub dates: Dates,
    pub headline: Headline,
    pub remarks: Vec<String>,
    pub curves: Curves,
}

impl Outlook {
    pub fn new(inputs: Inputs, dates: Dates) -> Self {
        let stop = inputs.forecast(&inputs.stopping());
        Self {
            headline: wording::headline(&inputs, &stop, dates),
            remarks: wording::remarks(&inputs, &stop, dates),
            curves: Curves::new(&inputs, dates),
            inputs,
            dates,
        }
    }

    pub fn has_forecast(&self) -> bool {
        let Inputs { tree, subject, .. } = &self.inputs;
        let holder = tree.rows.get(tree.holder(*subject));
        tree.sight(*subject) == Sight::Whole && holder.is_some_and(|row| row.share > 0.0)
    }
}
