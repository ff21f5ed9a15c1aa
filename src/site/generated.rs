//! Pages that have no source: the tools, and the findings' reference.

use super::config::Tools;
use super::sources::{Indexing, Page, Sources};
use super::urls::UrlStyle;
use super::{finding_example, programs_page};
use crate::admin::file::Loaded;
use crate::engine::aftermath::efficiency;
use crate::engine::finding::{Rule, Severity, Verdict};
use crate::engine::policy::Policy;
use crate::engine::registry;
use crate::engine::restart::hazards::unread::UNREAD;
use crate::widgets::{Widget, wording};
use rayon::prelude::*;

pub fn add_pages(sources: &mut Sources, policies: &[Loaded], tools: &Tools) {
    for widget in Widget::ALL {
        if widget.has_page() && !tools.is_off(widget) {
            let is_listed = tools.is_asked_for(widget) || has_meaning(widget, policies);
            add_tool(sources, widget, is_listed);
        }
    }
    let rules: Vec<&Rule> = registry::all().collect();
    let manuals: Vec<String> = rules.par_iter().map(|rule| manual(rule, tools)).collect();
    for (rule, manual) in rules.iter().zip(manuals) {
        let page = Page {
            indexing: Indexing::TitleOnly,
            ..page(&format!("findings/{}", rule.code), &manual)
        };
        add_unless_taken(sources, page);
    }
    let programs = programs_page::markdown(policies);
    add_unless_taken(sources, page("findings/programs", &programs));
    add_unless_taken(sources, page("findings", &list_of_findings()));
}

/// Whether any of the site's clusters does what the tool is about.
fn has_meaning(widget: Widget, policies: &[Loaded]) -> bool {
    let mut policies = policies.iter().map(|loaded| &loaded.policy);
    match widget {
        Widget::Calculator => policies.any(|policy| policy.fairshare.is_some()),
        Widget::Interruption => policies.any(Policy::preempts),
        _ => true,
    }
}

/// One that is not listed keeps its page, so that links to it work.
fn add_tool(sources: &mut Sources, widget: Widget, is_listed: bool) {
    let text = format!("# {}\n\n{}\n", widget.title(), widget.summary());
    let own = Page {
        is_listed,
        indexing: match is_listed {
            true => Indexing::AllText,
            false => Indexing::Nothing,
        },
        ..page(widget.name(), &text)
    };
    // If the site has its own page there, the tool goes below that page's text.
    let index = add_unless_taken(sources, own);
    sources.pages[index].tool = Some(widget);
}

/// Links to these pages end in a slash, whatever the site's other URLs do.
fn page(folder: &str, text: &str) -> Page {
    let source = format!("{folder}/index.md");
    Page {
        generated: true,
        is_listed: false,
        ..Page::new(&source, format!("{folder}/"), text, UrlStyle::Directories)
    }
}

/// Returns the index of the page that has the URL afterwards.
fn add_unless_taken(sources: &mut Sources, page: Page) -> usize {
    match sources.at_url(&page.url) {
        Some(index) => index,
        None => sources.add(page),
    }
}

fn manual(rule: &Rule, tools: &Tools) -> String {
    let Rule { code, summary, .. } = rule;
    let explanation = rule.manual.replace("\n ", "\n");
    let explanation = explanation.trim_start();
    let severity = rule.severity.label();
    let effect = match rule.verdict {
        Verdict::Runs => "It usually leaves the verdict as it is.".into(),
        verdict => format!("The verdict is usually “{}”.", wording::verdict(verdict)),
    };
    let silencing = match is_silenceable(rule) {
        true => format!(
            " If it is meant, put `# clusterdocs: allow {code}` on that line of the script."
        ),
        false => String::new(),
    };
    let example = finding_example::of(rule).unwrap_or_default();
    let to_checker = match tools.is_off(Widget::Checker) {
        true => "",
        false => " · [Check a job](../../check/)",
    };
    format!(
        "# {code}\n\n\
         **{summary}**\n\n\
         {explanation}\n\
         Usual severity: {severity}. {effect}{silencing}\n\n\
         {example}\
         [All findings](../index.md){to_checker}\n"
    )
}

/// Findings about a job that has ended stand in no script.
fn is_silenceable(rule: &Rule) -> bool {
    let is_of_ended_job = efficiency::RULES.iter().any(|it| it.code == rule.code);
    let is_warning = rule.severity == Severity::Warning && rule.verdict == Verdict::Runs;
    is_warning && !is_of_ended_job && rule.code != UNREAD.code
}

fn list_of_findings() -> String {
    let mut text = String::from("# Findings\n\n");
    text += "Every message of the checker has a code that stays the same between releases.\n";
    text +=
        "[Restarting programs](programs/index.md) shows how to make well-known programs resume.\n";
    for registry::Group { title, rules } in registry::groups() {
        text += &format!("\n## {title}\n\n| Code | Meaning |\n|---|---|\n");
        for Rule { code, summary, .. } in rules {
            text += &format!("| [`{code}`]({code}/index.md) | {summary} |\n");
        }
    }
    text
}
