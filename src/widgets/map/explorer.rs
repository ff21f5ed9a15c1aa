//! The map with the reader's job as a point on it.

use super::drawing::Drawing;
use super::{picture, wording};
use crate::engine::plan::map::{self, AXES, Map};
use crate::engine::plan::{Brief, Quantity};
use crate::engine::policy::Standing;
use crate::web::scrolling;
use crate::web::timer::Timer;
use crate::widgets::parts::{Block, Choices, Fold, Notice, Paragraph, Small, Table, live};
use crate::widgets::session::Session;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use std::time::Duration;

/// A new map takes thousands of checks, so it waits until the reader stops typing.
const PAUSE: Duration = Duration::from_millis(150);
const CURVES: &str =
    "A limit on size times time makes a curved edge. It is drawn in steps, on its safe side.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub minutes: u64,
    /// On the upright axis.
    pub size: u64,
}

#[derive(Clone, Copy)]
struct Sheet {
    session: Session,
    /// The last that could be read, as the point has it.
    brief: Memo<Option<Brief>>,
    point: Memo<Point>,
    /// Or why there is none.
    drawing: Memo<Result<Drawing, String>>,
    /// The form hears of it only once it is let go, since a new plan could shift the map under the pointer.
    dragged: RwSignal<Option<Point>>,
    on_move: Callback<Point>,
    plot: NodeRef<Div>,
}

impl Sheet {
    fn with_drawing<R: Default>(self, work: impl FnOnce(&Drawing) -> R) -> R {
        self.drawing.read().as_ref().map(work).unwrap_or_default()
    }

    fn shows(self, view: impl Fn(&Drawing) -> AnyView + Send + Sync + 'static) -> AnyView {
        live(move || self.with_drawing(|drawing| Some(view(drawing))).into_any())
    }

    fn move_to(self, point: Option<Point>) {
        if let Some((point, plot)) = point.zip(self.plot.get_untracked()) {
            // The questions above the map come and go with the point.
            scrolling::hold_in_place(plot.into());
            self.on_move.run(point);
        }
        self.dragged.set(None);
    }
}

/// All that the map turns on.
#[derive(Clone, PartialEq)]
struct Ground {
    brief: Brief,
    axis: Quantity,
}

impl Ground {
    fn of(brief: &Brief, axis: Quantity) -> Self {
        let brief = Brief {
            wish: brief.wish.clone().with(Quantity::Time, 1).with(axis, 1),
            command: String::new(),
            ..brief.clone()
        };
        Self { brief, axis }
    }
}

fn drawing(
    session: Session,
    brief: Memo<Option<Brief>>,
    axis: Memo<Quantity>,
) -> Memo<Result<Drawing, String>> {
    let wanted = Memo::new(move |_| Some(Ground::of(brief.read().as_ref()?, axis.get())));
    let drawn = RwSignal::new(wanted.get_untracked());
    let pause = Timer::default();
    Effect::new(move || {
        let (wanted, earlier) = (wanted.get(), drawn.get_untracked());
        let axis_of = |ground: &Option<Ground>| ground.as_ref().map(|it| it.axis);
        pause.cancel();
        if axis_of(&wanted) != axis_of(&earlier) {
            drawn.set(wanted);
        } else if wanted != earlier {
            pause.start(PAUSE, Box::new(move || drawn.set(wanted)));
        }
    });
    Memo::new(move |_| {
        let Ground { brief, axis } = drawn
            .get()
            .ok_or("The map follows once the form can be read.")?;
        let map = session.with_policy(|policy| Map::of(policy, &brief, axis));
        Ok(Drawing::of(map.map_err(|why| why.to_string())?, brief.wish))
    })
}

#[component]
pub fn Explorer(
    session: Session,
    /// `None` while the form cannot be read.
    brief: Memo<Option<Brief>>,
    axis: Memo<Quantity>,
    #[prop(into)] on_axis: Callback<Quantity>,
    #[prop(into)] on_move: Callback<Point>,
) -> AnyView {
    let brief =
        Memo::new(move |last: Option<&Option<Brief>>| brief.get().or_else(|| last?.clone()));
    let dragged = RwSignal::new(None);
    let brief = Memo::new(move |_| {
        let mut brief = brief.get()?;
        if let Some(Point { minutes, size }) = dragged.get() {
            brief.wish = brief
                .wish
                .with(Quantity::Time, minutes)
                .with(axis.get(), size);
        }
        Some(brief)
    });
    let point = Memo::new(move |_| {
        let amount = |quantity| {
            brief
                .read()
                .as_ref()
                .map_or(1, |it| it.wish.amount(quantity))
        };
        Point {
            minutes: amount(Quantity::Time),
            size: amount(axis.get()),
        }
    });
    let sheet = Sheet {
        session,
        brief,
        point,
        drawing: drawing(session, brief, axis),
        dragged,
        on_move,
        plot: NodeRef::new(),
    };
    let place = Memo::new(move |_| sentence(sheet));
    let size = Memo::new(move |_| point.get().size);
    let fault = live(move || {
        let text = sheet.drawing.read().as_ref().err().cloned();
        text.map(|text| view! { <Notice text /> }.into_any())
            .into_any()
    });
    view! {
        <Block class="atlas">
            {fault}
            <div hidden=move || sheet.drawing.read().is_err()>
                {live(move || axes(session, axis.get(), on_axis))}
                {sheet.shows(caption)}
                {live(move || view! { <Paragraph class="place" text=place.get() /> }.into_any())}
                {plot(sheet, place)}
                {sheet.shows(move |drawing| picture::lanes(session, drawing, size.get()))}
                {sheet.shows(move |drawing| picture::key(session, drawing))}
                <Fold session title="The map as a table">{sheet.with_drawing(|it| Some(table(it)))}</Fold>
            </div>
        </Block>
    }
    .into_any()
}

/// From the engine, and so exact even beside a curve or off the map.
fn sentence(sheet: Sheet) -> String {
    let Some(brief) = sheet.brief.get() else {
        return String::new();
    };
    let first = sheet
        .session
        .with_policy(|policy| map::first_choice(policy, &brief));
    wording::point(&brief.wish, first.as_ref())
}

fn axes(session: Session, axis: Quantity, on_axis: Callback<Quantity>) -> AnyView {
    let labels = AXES.map(wording::title).to_vec();
    let chosen = AXES.iter().position(|&its| its == axis);
    let on_choose = move |index: usize| on_axis.run(AXES.get(index).copied().unwrap_or(axis));
    view! { <Choices name=session.id("axis") legend="Show time, and" labels chosen on_choose /> }
        .into_any()
}

fn caption(drawing: &Drawing) -> AnyView {
    let mut text = wording::caption(&drawing.wish, drawing.map.axis);
    text += " Drag the point, or move it with the arrow keys.";
    let mut spots = drawing.map.cells().flat_map(|cell| cell.spots());
    if spots.any(|spot| spot.standing == Standing::Illustrative) {
        text += " “Illustrative” marks a name or limit that the centre has not published.";
    }
    if drawing.map.has_curves {
        text += &format!(" {CURVES}");
    }
    view! { <Small text /> }.into_any()
}

fn table(drawing: &Drawing) -> AnyView {
    let titles = [
        "Time",
        wording::title(drawing.map.axis),
        "First choice",
        "Also",
    ];
    let rows = wording::rows(&drawing.map);
    view! { <Table name="The map as a table" titles=&titles rows /> }.into_any()
}

fn stepped(drawing: &Drawing, Point { minutes, size }: Point, key: &str) -> Option<Point> {
    let (minutes, size) = match key {
        "ArrowLeft" => (drawing.time.before(minutes), size),
        "ArrowRight" => (drawing.time.after(minutes), size),
        "ArrowDown" | "PageDown" => (minutes, drawing.size.before(size)),
        "ArrowUp" | "PageUp" => (minutes, drawing.size.after(size)),
        "Home" => (drawing.time.least(), size),
        "End" => (drawing.time.end(), size),
        _ => return None,
    };
    Some(Point { minutes, size })
}

fn under(sheet: Sheet, event: &PointerEvent) -> Option<Point> {
    let frame = sheet.plot.get_untracked()?.get_bounding_client_rect();
    let across = (f64::from(event.client_x()) - frame.left()) / frame.width();
    let up = (frame.bottom() - f64::from(event.client_y())) / frame.height();
    sheet.with_drawing(|drawing| {
        Some(Point {
            minutes: drawing.time.nearest(across),
            size: drawing.size.nearest(up),
        })
    })
}

/// A finger drags only the point itself, so that the page still scrolls. Elsewhere it taps.
fn plot(sheet: Sheet, place: Memo<String>) -> AnyView {
    let handle = NodeRef::<Div>::new();
    let under = move |event: &PointerEvent| untrack(|| under(sheet, event));
    let follow = move |event: &PointerEvent| sheet.dragged.set(under(event));
    let press = move |event: PointerEvent| {
        let Some(handle) = handle.get_untracked().filter(|_| event.button() == 0) else {
            return;
        };
        let is_on_point = event.target() == Some(handle.clone().into());
        if is_on_point || event.pointer_type() != "touch" {
            event.prevent_default();
            _ = handle.focus();
            _ = handle.set_pointer_capture(event.pointer_id());
        }
        if !is_on_point && event.pointer_type() != "touch" {
            follow(&event);
        }
    };
    let is_dragging = move |event: &PointerEvent| {
        let handle = handle.get_untracked();
        handle.is_some_and(|handle| handle.has_pointer_capture(event.pointer_id()))
    };
    let drag = move |event: PointerEvent| {
        if is_dragging(&event) {
            follow(&event);
        }
    };
    let lift = move |event: PointerEvent| {
        if event.pointer_type() == "touch" && !is_dragging(&event) {
            follow(&event);
        }
        sheet.move_to(sheet.dragged.get_untracked());
    };
    let step = move |event: KeyboardEvent| {
        let from = sheet.point.get_untracked();
        let to = untrack(|| sheet.with_drawing(|drawing| stepped(drawing, from, &event.key())));
        if to.is_some() && !event.alt_key() && !event.meta_key() {
            event.prevent_default();
            sheet.move_to(to);
        }
    };
    let across = move || sheet.with_drawing(|it| it.time.point(sheet.point.get().minutes));
    let up = move || sheet.with_drawing(|it| it.size.point(sheet.point.get().size));
    view! {
        <div class="plot" node_ref=sheet.plot on:pointerdown=press on:pointermove=drag on:pointerup=lift on:pointercancel=move |_| sheet.move_to(None)>
            {sheet.shows(move |drawing| picture::plot(sheet.session, drawing))}
            <div
                class="point"
                node_ref=handle
                tabindex="0"
                role="slider"
                aria-label="Your job on the map. Left and right change its time, up and down its size."
                aria-valuemin="0"
                aria-valuemax="100"
                aria-valuenow=move || ((across() * 100.0) as u64).to_string()
                aria-valuetext=move || place.read().replace('`', "")
                style:left=move || picture::percent(across())
                style:bottom=move || picture::percent(up())
                on:keydown=step
            />
        </div>
    }
    .into_any()
}
