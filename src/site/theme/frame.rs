//! The gaps of `public/page.html`, by name.

use crate::site::assets::FRAME;
use crate::site::html::Html;

pub struct Frame<'a> {
    pub language: &'a str,
    /// An attribute of `<html>`.
    pub colour: Option<Html>,
    pub window_title: String,
    pub favicon_url: String,
    pub style_url: String,
    pub script_url: String,
    pub search_url: String,
    /// The way to the site's root.
    pub root: &'a str,
    pub head: Html,
    pub logo: Html,
    pub site_name: &'a str,
    pub checker_link: Option<Html>,
    pub nav: Html,
    pub main: Html,
    pub copyright: Option<Html>,
    pub repository_link: Option<Html>,
    pub aside: Option<Html>,
}

impl Frame<'_> {
    /// Nothing else knows the order of the gaps.
    pub fn fill(&self) -> Html {
        Html::fill(
            FRAME,
            &[
                // <html>
                &self.language,
                &self.colour,
                // <head>
                &self.window_title,
                &self.favicon_url,
                &self.style_url,
                &self.script_url,
                &self.root,
                &self.search_url,
                &self.head,
                // <header>
                &self.root,
                &self.logo,
                &self.site_name,
                &self.checker_link,
                // The three columns.
                &self.nav,
                &self.main,
                &self.copyright,
                &self.repository_link,
                &self.aside,
            ],
        )
    }
}
