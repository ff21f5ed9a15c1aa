//! The calculator's page. The inputs are on the left, and the answer and its chart stay in view on the right.

mod answer;
mod chart;
mod details;
mod fields;
mod plot;
mod usage;

use super::bench::Bench;
use crate::engine::link::State;
use crate::widgets::Host;
use crate::widgets::parts::{Block, ClusterPicker, Frame};
use answer::{Brief, Remarks, Sharing, Verdict};
use chart::Chart;
use details::Details;
use fields::WhatIfs;
use leptos::prelude::*;
use usage::Usage;

#[component]
pub fn Calculator(host: Host, first: State) -> AnyView {
    let bench = Bench::open(host, first);
    let session = bench.session;
    let announcement = move |()| answer::announcement(&bench.answer.read());
    let is_idle = move || !bench.answer.read().takes_what_ifs();
    view! {
        <Frame session announcement>
            <Block class="bench">
                <Brief bench />
                <Block class="panes">
                    <Block class="usage"><ClusterPicker session /><Usage bench /></Block>
                    <Block class="outlook"><Verdict bench /><Chart bench /></Block>
                    <div class="what-ifs" hidden=is_idle><WhatIfs bench /></div>
                </Block>
                <Block class="more"><Remarks bench /><Details bench /><Sharing bench /></Block>
            </Block>
        </Frame>
    }
    .into_any()
}
