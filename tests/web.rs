//! The widgets in a browser, without a site around them.
#![cfg(target_arch = "wasm32")]

use clusterdocs::engine::policy::rule::Action;
use clusterdocs::engine::policy::{
    FairShare, Figure, Interruption, Partition, Policy, Preemption, SiteRule,
};
use clusterdocs::engine::units::Duration;
use clusterdocs::widgets::{Place, Widget, roots};
use js_sys::Promise;
use leptos::prelude::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{Element, Event, HtmlElement, HtmlInputElement, ShadowRootInit, ShadowRootMode};

wasm_bindgen_test_configure!(run_in_browser);

/// Part of an answer follows only at a pause, so a test looks again and again.
const LOOKS: u32 = 100;
const MS_BETWEEN_LOOKS: i32 = 20;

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

fn new_block() -> HtmlElement {
    document().create_element("div").unwrap().unchecked_into()
}

/// An empty element at the end of the page, and an id that no other has.
fn new_container() -> (HtmlElement, String) {
    let body = document().body().unwrap();
    let container = new_block();
    body.append_child(&container).unwrap();
    (container, format!("w{}", body.child_element_count()))
}

async fn wait_a_moment() {
    let timer = Promise::new(&mut |resolve, _| {
        window()
            .set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, MS_BETWEEN_LOOKS)
            .unwrap();
    });
    JsFuture::from(timer).await.unwrap();
}

struct Mounted(HtmlElement);

impl Mounted {
    fn new(widget: Widget, state: &str) -> Self {
        let (element, id) = new_container();
        element.set_id(&id);
        Self::start(element, widget, state)
    }

    fn in_shadow_root(widget: Widget, state: &str) -> Self {
        let (host, id) = new_container();
        let closed = ShadowRootInit::new(ShadowRootMode::Closed);
        let element = new_block();
        element.set_id(&id);
        let shadow = host.attach_shadow(&closed).unwrap();
        shadow.append_child(&element).unwrap();
        Self::start(element, widget, state)
    }

    fn start(element: HtmlElement, widget: Widget, state: &str) -> Self {
        element.set_attribute("data-widget", widget.name()).unwrap();
        element.set_attribute("data-state", state).unwrap();
        element.set_attribute("data-embedded", "").unwrap();
        let policies = Policy::unpack(&Policy::pack(&[policy()]));
        let place = Place::of(element.clone(), policies).unwrap();
        let root = roots::of(place.widget);
        place.start(root);
        Self(element)
    }

    /// Waits for the first element that matches `selector` and has this in its text.
    async fn find(&self, selector: &str, text: &str) -> Element {
        for _ in 0..LOOKS {
            wait_a_moment().await;
            let nodes = self.0.query_selector_all(selector).unwrap();
            let mut each = (0..nodes.length()).filter_map(|index| nodes.item(index));
            if let Some(node) = each.find(|node| node.text_content().unwrap().contains(text)) {
                return node.unchecked_into();
            }
        }
        let shown = self.0.text_content().unwrap();
        panic!("no {selector} says {text:?}, in: {shown}");
    }

    /// A text area has `value` too.
    async fn field(&self, label: &str) -> HtmlInputElement {
        let id = self.find("label[for]", label).await.get_attribute("for");
        let selector = format!("#{}", id.unwrap());
        self.find(&selector, "").await.unchecked_into()
    }

    async fn enter(&self, label: &str, value: &str) {
        let field = self.field(label).await;
        field.set_value(value);
        field.dispatch_event(&Event::new("input").unwrap()).unwrap();
    }

    async fn press(&self, label: &str) {
        let button: HtmlElement = self.find("button", label).await.unchecked_into();
        button.click();
    }

    async fn answer_yes_to_restart_questions(&self) {
        for number in 1..=3 {
            let choices = format!("label:has([name$=question{number}])");
            let yes: HtmlElement = self.find(&choices, "Yes").await.unchecked_into();
            yes.click();
        }
    }

    async fn announces(&self, part: &str) {
        self.find("[role=status]", part).await;
    }
}

#[wasm_bindgen_test]
async fn the_checker_follows_typing_and_answers() {
    let checker = Mounted::new(Widget::Checker, "");
    checker.enter("Your job", "-p spare -t 121 --requeue").await;
    checker.announces("never start").await;
    checker.enter("Your job", "-p spare -t 120 --requeue").await;
    checker.announces("Answer the four questions").await;
    checker.answer_yes_to_restart_questions().await;
    checker
        .announces("Runs on spare. It may be restarted.")
        .await;
}

#[wasm_bindgen_test]
async fn a_fix_rewrites_the_box() {
    let checker = Mounted::new(Widget::Checker, "paste=-p+spare+--mem=1.5G");
    checker.press("Write 1536M").await;
    let text = checker.field("Your job").await.value();
    assert_eq!(text, "-p spare --mem=1536M");
}

#[wasm_bindgen_test]
async fn a_fences_text_reaches_the_box_unchanged() {
    let checker = Mounted::new(Widget::Checker, "paste=-J+%27a%3Cb%26c%27");
    assert_eq!(checker.field("Your job").await.value(), "-J 'a<b&c'");
}

#[wasm_bindgen_test]
async fn typed_markup_stays_text() {
    let checker = Mounted::new(Widget::Checker, "");
    checker
        .enter("Your job", "-p '</textarea><img src=x>'")
        .await;
    checker.announces("</textarea><img src=x>").await;
    assert!(checker.0.query_selector("img").unwrap().is_none());
}

#[wasm_bindgen_test]
async fn the_checker_works_inside_a_shadow_root() {
    let checker = Mounted::in_shadow_root(Widget::Checker, "");
    checker
        .enter("Your job", "-p spare -t 120 --requeue --mem=1.5G")
        .await;
    checker.press("Write 1536M").await;
    let text_box = checker.field("Your job").await;
    assert_eq!(text_box.value(), "-p spare -t 120 --requeue --mem=1536M");
    assert!(document().get_element_by_id(&text_box.id()).is_none());

    checker.answer_yes_to_restart_questions().await;
    checker
        .announces("Runs on spare. It may be restarted.")
        .await;
}

#[wasm_bindgen_test]
async fn the_calculator_says_never_when_nobody_else_runs() {
    let calculator = Mounted::new(Widget::Calculator, "");
    calculator.announces("back at its share on").await;
    calculator.enter("Per cent of them in use", "0").await;
    calculator.announces("never").await;
}

#[wasm_bindgen_test]
async fn the_planner_follows_its_form_inside_a_shadow_root() {
    let planner = Mounted::in_shadow_root(Widget::Planner, "");
    planner.enter("Time (hours)", "90 min").await;
    planner.announces("16 GiB for 1 hour 30 minutes").await;
}

#[wasm_bindgen_test]
async fn the_queue_follows_its_slider() {
    let queue = Mounted::new(Widget::Queue, "");
    queue.announces("at hour 0").await;
    queue.enter("Your time limit", "5").await;
    queue.announces("at hour 6").await;
}

#[wasm_bindgen_test]
async fn the_interruption_follows_its_field() {
    let interruption = Mounted::new(Widget::Interruption, "");
    interruption.enter("Minutes between", "60").await;
    interruption.announces("it loses 30 minutes").await;
}

#[wasm_bindgen_test]
async fn the_explainer_follows_its_box() {
    let explainer = Mounted::new(Widget::Explainer, "");
    explainer
        .enter("A log, an error", "(DependencyNeverSatisfied)")
        .await;
    explainer.announces("will not help").await;
}
