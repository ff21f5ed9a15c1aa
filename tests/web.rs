//! The widgets in a browser, without a site around them.
#![cfg(target_arch = "wasm32")]

use clusterdocs::engine::policy::rule::Action;
use clusterdocs::engine::policy::{
    FairShare, Figure, Interruption, Partition, Policy, Preemption, SiteRule,
};
use clusterdocs::engine::units::Duration;
use clusterdocs::{web, widgets};
use gloo::utils::{body, document};
use leptos::task::tick;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{Element, Event, HtmlElement, HtmlInputElement};

wasm_bindgen_test_configure!(run_in_browser);

/// A cluster with fair-share and one partition, which is for restart-safe jobs.
fn policy() -> Policy {
    let spare = Partition {
        name: "spare".into(),
        max_time: Some(Figure::published(Duration::minutes(120))),
        preemption: Some(Preemption {
            mode: Interruption::Requeue,
            ..Preemption::default()
        }),
        ..Partition::default()
    };
    Policy {
        partitions: vec![spare],
        rules: vec![SiteRule {
            then: Action::RefuseUnlessRestartSafe,
            ..SiteRule::default()
        }],
        fairshare: Some(FairShare::default()),
        ..Policy::default()
    }
}

struct Mounted(Element);

impl Mounted {
    async fn new(widget: &str, state: &str) -> Self {
        let element = document().create_element("div").unwrap();
        let id = format!("w{}", body().child_element_count());
        element.set_attribute("id", &id).unwrap();
        element.set_attribute("data-widget", widget).unwrap();
        element.set_attribute("data-state", state).unwrap();
        element.set_attribute("data-embedded", "").unwrap();
        body().append_child(&element).unwrap();
        let policies = Policy::pack(&[policy()]);
        for program in widgets::PROGRAMS {
            web::start(program, &policies);
        }
        tick().await;
        Self(element)
    }

    fn find<T: JsCast>(&self, selector: &str) -> T {
        self.0
            .query_selector(selector)
            .unwrap()
            .unwrap_or_else(|| panic!("no {selector}"))
            .unchecked_into()
    }

    async fn enter(&self, key: &str, value: &str) {
        let field: HtmlInputElement = self.find(&format!("[data-key={key}]"));
        field.set_value(value);
        field.dispatch_event(&Event::new("input").unwrap()).unwrap();
        tick().await;
    }

    async fn click(&self, selector: &str) {
        self.find::<HtmlElement>(selector).click();
        tick().await;
    }

    #[track_caller]
    fn announces(&self, part: &str) {
        let said = self
            .find::<Element>("[role=status]")
            .text_content()
            .unwrap();
        assert!(said.contains(part), "{said}");
    }
}

#[wasm_bindgen_test]
async fn the_checker_follows_typing_and_answers() {
    let checker = Mounted::new("check", "").await;
    checker.enter("paste", "-p spare -t 121 --requeue").await;
    checker.announces("never start");
    checker.enter("paste", "-p spare -t 120 --requeue").await;
    checker.announces("Answer the four questions");
    for question in 0..3 {
        checker.click(&format!("[id$=question{question}-0]")).await;
    }
    checker.announces("Runs on spare. It may be restarted.");
}

#[wasm_bindgen_test]
async fn a_fix_rewrites_the_box() {
    let checker = Mounted::new("check", "paste=-p+spare+--mem=1.5G").await;
    checker.click("[data-act^=fix]").await;
    assert_eq!(
        checker.find::<HtmlInputElement>("textarea").value(),
        "-p spare --mem=1536M"
    );
}

#[wasm_bindgen_test]
async fn typed_markup_stays_text() {
    let checker = Mounted::new("check", "").await;
    checker.enter("paste", "-p '</textarea><img src=x>'").await;
    assert!(checker.0.query_selector("img").unwrap().is_none());
}

#[wasm_bindgen_test]
async fn the_calculator_says_never_when_nobody_else_runs() {
    let calculator = Mounted::new("fair-share", "").await;
    calculator.announces("back at its share on");
    calculator.enter("busy", "0").await;
    calculator.announces("never");
}

#[wasm_bindgen_test]
async fn the_other_widgets_follow_their_fields() {
    let queue = Mounted::new("queue", "").await;
    queue.announces("at hour 0");
    queue.enter("hours", "5").await;
    queue.announces("at hour 6");
    let interruption = Mounted::new("interruption", "").await;
    interruption.enter("every", "60").await;
    interruption.announces("it loses 30 minutes");
    let explainer = Mounted::new("explain", "").await;
    explainer.enter("paste", "(DependencyNeverSatisfied)").await;
    explainer.announces("will not help");
}
