//! The tools' WebAssembly program. The checker is its core; `build/split.rs` cuts each `wasm_split` function, with all
//! that only it needs, into a file that loads when it is first called.

#[cfg(target_arch = "wasm32")]
mod program {
    use clusterdocs::engine::policy::Policy;
    use clusterdocs::widgets::checker::{self, Analyser, Analysis, Loading};
    use clusterdocs::widgets::{Place, Root, Widget, roots};
    use leptos::wasm_split::{SplitLoaderError, wasm_split};
    use wasm_bindgen::prelude::wasm_bindgen;
    use web_sys::HtmlElement;

    type Loaded<T> = Result<T, SplitLoaderError>;

    #[wasm_split(analyser, wasm_split_path = leptos::wasm_split, fallible)]
    fn analyser() -> Loaded<Analysis> {
        Ok(checker::ANALYSIS)
    }

    #[wasm_split(planner, wasm_split_path = leptos::wasm_split, fallible)]
    fn planner() -> Loaded<Root> {
        Ok(roots::planner())
    }

    #[wasm_split(map, wasm_split_path = leptos::wasm_split, fallible)]
    fn map() -> Loaded<Root> {
        Ok(roots::map())
    }

    #[wasm_split(calculator, wasm_split_path = leptos::wasm_split, fallible)]
    fn calculator() -> Loaded<Root> {
        Ok(roots::calculator())
    }

    #[wasm_split(interruption, wasm_split_path = leptos::wasm_split, fallible)]
    fn interruption() -> Loaded<Root> {
        Ok(roots::interruption())
    }

    #[wasm_split(explainer, wasm_split_path = leptos::wasm_split, fallible)]
    fn explainer() -> Loaded<Root> {
        Ok(roots::explainer())
    }

    #[wasm_split(queue, wasm_split_path = leptos::wasm_split, fallible)]
    fn queue() -> Loaded<Root> {
        Ok(roots::queue())
    }

    fn load_analyser() -> Loading {
        Box::pin(async { analyser().await.ok() })
    }

    async fn root_for(place: &Place) -> Loaded<Root> {
        match place.widget {
            Widget::Checker if checker::needs_analyser(&place.host, &place.first) => {
                Ok(roots::checker(Analyser::Ready(analyser().await?)))
            }
            Widget::Checker => Ok(roots::checker(Analyser::ToLoad(load_analyser))),
            Widget::Planner => planner().await,
            Widget::Map => map().await,
            Widget::Calculator => calculator().await,
            Widget::Explainer => explainer().await,
            Widget::Interruption => interruption().await,
            Widget::Queue => queue().await,
        }
    }

    /// Brings the widget in this element to life, and says whether that worked. `policies` is from `Policy::pack`.
    #[wasm_bindgen]
    pub async fn start(element: HtmlElement, policies: Vec<u8>) -> bool {
        let Some(place) = Place::of(element, Policy::unpack(&policies)) else {
            return false;
        };
        let root = root_for(&place).await;
        root.map(|root| place.start(root)).is_ok()
    }
}

fn main() {}
