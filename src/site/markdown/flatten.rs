//! Walks the tree, and writes each block as tokens.

use super::annotations::Annotations;
use super::document::{Document, Origin};
use super::token::{Piece, Token};
use super::tree::{Admonition, Block, Definition, Fold, List, Prose, Spacing, Tab, Task};
use super::{code, leaf};
use crate::site::html::{Html, html};
use pulldown_cmark::{Event, Tag};

pub(super) fn tokens<'t>(document: &mut Document, blocks: &'t [Block]) -> Vec<Token<'t>> {
    let mut walk = Walk {
        document,
        out: Vec::new(),
        tab_sets: 0,
        folds: 0,
        annotated_blocks: 0,
    };
    walk.blocks(blocks, Spacing::Loose);
    walk.out
}

struct Walk<'w, 'a, 't> {
    document: &'w mut Document<'a>,
    out: Vec<Token<'t>>,
    tab_sets: usize,
    folds: usize,
    annotated_blocks: usize,
}

impl<'t> Walk<'_, '_, 't> {
    fn blocks(&mut self, mut blocks: &'t [Block], spacing: Spacing) {
        while let Some((block, below)) = blocks.split_first() {
            blocks = below;
            if let (Block::Code(source), [Block::List(notes), rest @ ..]) = (block, below)
                && let Some(annotations) =
                    Annotations::find(self.document, source, notes, self.annotated_blocks + 1)
            {
                self.annotated_blocks += 1;
                (self.out).push(code::render(self.document, source, Some(&annotations)));
                self.notes(notes, &annotations);
                blocks = rest;
            } else {
                self.block(block, spacing);
            }
        }
    }

    fn block(&mut self, block: &'t Block, spacing: Spacing) {
        match block {
            Block::Prose(prose) => self.prose(prose, spacing),
            Block::Spans(prose) => self.prose(prose, Spacing::Tight),
            Block::Code(source) => self.out.push(code::render(self.document, source, None)),
            Block::Html(lines) => {
                let markup: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
                let origin = lines.first().map(|line| line.origin).unwrap_or_default();
                (self.out).push(Token::parsed(Event::Html(markup.into()), origin));
            }
            Block::Formula(formula) => {
                self.markup(html!("<div class=\"arithmatex\">\\[{}\\]</div>\n", formula));
            }
            Block::Quote(body) => self.within(Tag::BlockQuote(None), body, Spacing::Loose),
            Block::List(list) => self.list(list),
            Block::Definitions(definitions) => self.definitions(definitions),
            Block::Admonition(admonition) if admonition.fold == Fold::Never => {
                self.admonition(admonition);
            }
            Block::Admonition(fold) => self.fold(fold),
            Block::Tabs(tabs) => self.tabs(tabs),
            Block::Caption(body) => {
                self.markup(html!("<div class=\"caption\">"));
                self.blocks(body, Spacing::Loose);
                self.markup(html!("</div>\n"));
            }
            Block::Footnote { name, body } => {
                let tag = Tag::FootnoteDefinition((*name).into());
                self.within(tag, body, Spacing::Loose);
            }
        }
    }

    fn prose(&mut self, prose: &'t Prose, spacing: Spacing) {
        self.out.extend(leaf::tokens(self.document, prose, spacing));
    }

    fn event(&mut self, event: Event<'t>) {
        self.out.push(Token::parsed(event, Origin::TOP));
    }

    /// A word ends at it.
    fn markup(&mut self, markup: Html) {
        self.out.push(Token::showing(markup, " ", Origin::TOP));
    }

    fn within(&mut self, tag: Tag<'t>, body: &'t [Block], spacing: Spacing) {
        let end = tag.to_end();
        self.event(Event::Start(tag));
        self.blocks(body, spacing);
        self.event(Event::End(end));
    }

    fn list(&mut self, list: &'t List) {
        let tag = Tag::List(list.number);
        self.event(Event::Start(tag.clone()));
        for item in &list.items {
            let start = self.out.len();
            self.within(Tag::Item, &item.body, list.spacing);
            if let Some(task) = item.task {
                self.add_checkbox(task, start + 1);
            }
        }
        self.event(Event::End(tag.to_end()));
    }

    /// In front of the text that starts at this token.
    fn add_checkbox(&mut self, task: Task, start: usize) {
        let checkbox = html!(
            "<input type=\"checkbox\" aria-label=\"Done\"{}> ",
            (task == Task::Done).then_some(" checked")
        );
        let in_paragraph = self.out[start].is(&Event::Start(Tag::Paragraph));
        let token = Token::markup(checkbox, Origin::TOP);
        self.out.insert(start + usize::from(in_paragraph), token);
    }

    fn notes(&mut self, notes: &'t List, annotations: &Annotations) {
        self.markup(html!("<ol class=\"annotations\">"));
        for (number, item) in (1..).zip(&notes.items) {
            self.markup(html!("<li id=\"{}\">", annotations.anchor(number)));
            self.blocks(&item.body, notes.spacing);
            self.markup(html!("</li>"));
        }
        self.markup(html!("</ol>\n"));
    }

    fn definitions(&mut self, definitions: &'t [Definition]) {
        self.event(Event::Start(Tag::DefinitionList));
        for definition in definitions {
            for term in &definition.terms {
                self.event(Event::Start(Tag::DefinitionListTitle));
                self.prose(term, Spacing::Tight);
                self.event(Event::End(Tag::DefinitionListTitle.to_end()));
            }
            let tag = Tag::DefinitionListDefinition;
            self.within(tag, &definition.body, definition.spacing);
        }
        self.event(Event::End(Tag::DefinitionList.to_end()));
    }

    fn admonition(&mut self, admonition: &'t Admonition) {
        self.markup(html!("<div class=\"admonition {}\">", admonition.kind));
        if let Some(title) = &admonition.title {
            self.markup(html!("<p class=\"admonition-title\">"));
            self.prose(title, Spacing::Tight);
            self.markup(html!("</p>"));
        }
        self.blocks(&admonition.body, Spacing::Loose);
        self.markup(html!("</div>\n"));
    }

    fn fold(&mut self, fold: &'t Admonition) {
        self.folds += 1;
        let anchor = format!("__fold_{}", self.folds);
        let is_open = fold.fold == Fold::Open;
        self.markup(html!(
            "<details class=\"{}\" id=\"{}\"{}>",
            fold.kind,
            anchor,
            is_open.then_some(" open")
        ));
        let hidden = (!is_open).then_some(anchor);
        self.hiding(hidden, |walk| {
            if let Some(title) = &fold.title {
                walk.markup(html!("<summary>"));
                walk.title(title);
                walk.markup(html!("</summary>"));
            }
            walk.blocks(&fold.body, Spacing::Loose);
        });
        self.markup(html!("</details>\n"));
    }

    /// They are radio buttons, and so need no script.
    fn tabs(&mut self, tabs: &'t [Tab]) {
        self.tab_sets += 1;
        let set = format!("__tabbed_{}", self.tab_sets);
        let selected = tabs.iter().rposition(|tab| tab.is_selected).unwrap_or(0);
        self.markup(html!("<div class=\"tabbed-set\">"));
        for (position, tab) in tabs.iter().enumerate() {
            let anchor = format!("{set}_{}", position + 1);
            self.document.out.anchors.insert(anchor.clone());
            self.markup(html!(
                "<input type=\"radio\" id=\"{}\" name=\"{}\"{}><label for=\"{}\">",
                anchor,
                set,
                (position == selected).then_some(" checked"),
                anchor
            ));
            self.hiding((position != selected).then_some(anchor), |walk| {
                walk.title(&tab.title);
                walk.markup(html!("</label><div class=\"tabbed-content\">"));
                walk.blocks(&tab.body, Spacing::Loose);
                walk.markup(html!("</div>"));
            });
        }
        self.markup(html!("</div>\n"));
    }

    /// Of a tab or a fold.
    fn title(&mut self, title: &'t Prose) {
        self.prose(title, Spacing::Tight);
        self.mark(Piece::TitleEnd);
    }

    fn mark(&mut self, piece: Piece) {
        self.out.push(Token::piece(piece, Origin::TOP));
    }

    /// With an anchor, a search that finds what is written here leads to that anchor.
    fn hiding(&mut self, anchor: Option<String>, write: impl FnOnce(&mut Self)) {
        let Some(anchor) = anchor else {
            return write(self);
        };
        self.mark(Piece::HiddenStart { anchor });
        write(self);
        self.mark(Piece::HiddenEnd);
    }
}
