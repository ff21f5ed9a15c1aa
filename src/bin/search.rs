//! The search box's WebAssembly program: the engine's tokenizer and ranking, with lists as lines
//! of text.

#[cfg(target_arch = "wasm32")]
mod exports {
    use clusterdocs::engine::search;
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    pub fn terms(query: &str) -> String {
        search::query_terms(query).join("\n")
    }

    #[wasm_bindgen]
    pub fn rank(terms: &str, index: &str, sections: u32) -> Vec<u32> {
        let terms: Vec<&str> = terms.lines().collect();
        search::rank(&terms, index, sections)
    }

    #[wasm_bindgen]
    pub fn correct(typed: &str, vocabulary: &str) -> String {
        search::correct(typed, vocabulary).join("\n")
    }
}

fn main() {}
