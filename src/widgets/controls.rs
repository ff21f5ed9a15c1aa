//! The parts that all widgets are made of.

use super::html::{Html, html};
use super::{Context, Widget, calculator, checker, explainer};
use crate::engine::finding::Finding;
use crate::engine::link::State;
use crate::engine::table::Output;
use crate::engine::text::fingerprint;

pub fn notice(text: &str) -> Html {
    html!("<p class=\"notice\">{}</p>", Html::prose(text))
}

/// The answer in one sentence. `tone` is `yes`, `open` or `no`; the label says the same without
/// colour.
pub fn answer(tone: &str, label: &str, sentence: &str, more: Html) -> Html {
    html!(
        "<div class=\"answer {}\"><p class=\"label\">{}</p><p class=\"sentence\">{}</p>{}</div>",
        tone,
        label,
        Html::prose(sentence),
        more
    )
}

pub fn paragraph(text: &str) -> Html {
    html!("<p>{}</p>", Html::prose(text))
}

pub fn list(items: impl IntoIterator<Item = Html>) -> Html {
    let items: Html = items
        .into_iter()
        .map(|item| html!("<li>{}</li>", item))
        .collect();
    if items.is_empty() {
        items
    } else {
        html!("<ul>{}</ul>", items)
    }
}

/// `titles` are separated by `|`. Each row's first cell is its header.
pub fn table(name: &str, titles: &str, rows: Vec<Vec<Html>>) -> Html {
    let head: Html = titles
        .split('|')
        .map(|title| html!("<th scope=\"col\">{}</th>", title))
        .collect();
    let cell = |(index, cell): (usize, &Html)| {
        if index == 0 {
            html!("<th scope=\"row\">{}</th>", cell)
        } else {
            html!("<td>{}</td>", cell)
        }
    };
    let body: Html = rows
        .iter()
        .map(|row| {
            html!(
                "<tr>{}</tr>",
                row.iter().enumerate().map(cell).collect::<Html>()
            )
        })
        .collect();
    html!(
        "<div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"{}\"><table><thead>\
         <tr>{}</tr></thead><tbody>{}</tbody></table></div>",
        name,
        head,
        body
    )
}

pub fn cells(texts: &[&str]) -> Vec<Html> {
    texts.iter().map(|text| Html::prose(text)).collect()
}

impl Context<'_> {
    pub fn id(&self, name: &str) -> String {
        format!("{}-{name}", self.host.id)
    }

    pub fn button(&self, label: &str, action: &str) -> Html {
        let id = self.id(&fingerprint(action.as_bytes()));
        html!(
            "<button type=\"button\" id=\"{}\" data-act=\"{}\">{}</button>",
            id,
            action,
            Html::prose(label)
        )
    }

    pub fn example(&self, label: &str, state: &State) -> Html {
        self.button(label, &format!("load:{}", state.to_fragment()))
    }

    pub fn heading(&self, text: &str) -> Html {
        // An embedded widget must not break the outline of the page around it.
        if self.host.embedded {
            html!("<p class=\"heading\">{}</p>", text)
        } else {
            html!("<h2 class=\"heading\">{}</h2>", text)
        }
    }

    pub fn fold(&self, name: &str, title: &str, body: Html) -> Html {
        let id = self.id(name);
        if body.is_empty() {
            body
        } else {
            html!(
                "<details id=\"{}\"><summary id=\"{}-title\">{}</summary>{}</details>",
                id,
                id,
                title,
                body
            )
        }
    }

    pub fn select(&self, key: &str, label: &str, options: &[(&str, &str)], chosen: &str) -> Html {
        let option = |&(value, text): &(&str, &str)| {
            html!(
                "<option value=\"{}\"{}>{}</option>",
                value,
                if value == chosen { " selected" } else { "" },
                text
            )
        };
        let id = self.id(key);
        html!(
            "<div class=\"field\"><label for=\"{}\">{}</label>\
             <select id=\"{}\" data-key=\"{}\">{}</select></div>",
            id,
            label,
            id,
            key,
            options.iter().map(option).collect::<Html>()
        )
    }

    /// A one-line field. `hint` shows while it is empty.
    pub fn field(&self, key: &str, label: &str, value: &str, hint: &str) -> Html {
        let id = self.id(key);
        html!(
            "<div class=\"field\"><label for=\"{}\">{}</label>\
             <input id=\"{}\" data-key=\"{}\" value=\"{}\" placeholder=\"{}\" \
             autocomplete=\"off\" spellcheck=\"false\"></div>",
            id,
            label,
            id,
            key,
            value,
            hint
        )
    }

    pub fn slider(&self, key: &str, label: &str, [least, most, step, value]: [usize; 4]) -> Html {
        let id = self.id(key);
        html!(
            "<div class=\"field\"><label for=\"{}\">{}</label>\
             <input type=\"range\" id=\"{}\" data-key=\"{}\" min=\"{}\" max=\"{}\" step=\"{}\" \
             value=\"{}\"></div>",
            id,
            label,
            id,
            key,
            least,
            most,
            step,
            value
        )
    }

    pub fn paste_box(&self, label: &str, state: &State, hint: &str) -> Html {
        // The line feed is dropped by the HTML parser, which would otherwise drop the paste's own.
        html!(
            "<textarea id=\"{}\" data-key=\"paste\" aria-label=\"{}\" placeholder=\"{}\" \
             rows=\"5\" spellcheck=\"false\" autocapitalize=\"off\" autocomplete=\"off\" \
             autocorrect=\"off\">\n{}</textarea>",
            self.id("paste"),
            label,
            hint,
            state.text("paste")
        )
    }

    /// Radio buttons. Each choice has its label, the value that it sets, and whether it is chosen.
    pub fn choices(&self, name: &str, key: &str, choices: &[(&str, &str, bool)]) -> Html {
        let name = self.id(name);
        let radio = |(index, &(label, value, chosen)): (usize, &(&str, &str, bool))| {
            html!(
                "<label><input type=\"radio\" id=\"{}-{}\" name=\"{}\" data-key=\"{}\" \
                 value=\"{}\"{}>{}</label>",
                name,
                index,
                name,
                key,
                value,
                if chosen { " checked" } else { "" },
                label
            )
        };
        html!(
            "<div class=\"choices\">{}</div>",
            choices.iter().enumerate().map(radio).collect::<Html>()
        )
    }

    pub fn link(&self, path: &str, text: &str) -> Html {
        html!(
            "<a href=\"{}{}\">{}</a>",
            self.host.root,
            path,
            Html::prose(text)
        )
    }

    pub fn docs(&self, docs: &Option<String>) -> Option<Html> {
        docs.as_ref()
            .map(|path| html!(" {}", self.link(path, "Read more")))
    }

    /// A link to a widget's page, holding only what that widget would share.
    pub fn open_in(&self, widget: &Widget, state: &State, text: &str) -> Html {
        self.link(
            &format!(
                "{}/#{}",
                widget.name,
                widget.address(self.host, &state.clone().with("cluster", &self.policy.id))
            ),
            text,
        )
    }

    /// Sends a paste on to the tool that reads it. The browser hands the text over by itself,
    /// outside the link.
    pub fn hand_over(&self, output: Option<Output>) -> Html {
        let (name, title, what) = match output {
            Some(Output::Shares) => (
                calculator::NAME,
                calculator::TITLE,
                "This is `sshare` output.",
            ),
            Some(Output::Accounting) => {
                (explainer::NAME, explainer::TITLE, "This is `sacct` output.")
            }
            Some(Output::Waiting) => (
                explainer::NAME,
                explainer::TITLE,
                "This is a message from Slurm.",
            ),
            None => (checker::NAME, checker::TITLE, "This looks like a job."),
        };
        let fragment = State::default().stamped(self.policy).to_fragment();
        let link = self.link(
            &format!("{name}/#{fragment}"),
            &format!("Open it in “{title}”"),
        );
        answer(
            "open",
            "Another tool reads this",
            what,
            html!("<p data-carry>{}</p>", link),
        )
    }

    /// `controls` are the finding's buttons.
    pub fn finding(&self, finding: &Finding, line: Option<usize>, controls: Html) -> Html {
        let severity = finding.severity.label();
        let place = line.map(|line| {
            html!(
                " <button type=\"button\" class=\"line\" data-act=\"line:{}\">line {}</button>",
                line,
                line
            )
        });
        let pattern = finding.pattern.as_ref().map(|pattern| {
            html!(
                "<p>A safe way to write it:</p><pre tabindex=\"0\"><code>{}</code></pre>",
                pattern
            )
        });
        let reference = self.link(
            &format!("findings/{}/", finding.rule.code),
            finding.rule.code,
        );
        html!(
            "<li class=\"{}\"><p class=\"meta\"><b>{}</b>{} {}</p>\
             <p>{}{}</p>{}<div class=\"row\">{}</div></li>",
            severity,
            severity,
            place,
            reference,
            Html::prose(&finding.message),
            self.docs(&finding.docs),
            pattern,
            controls
        )
    }

    pub fn sharing(&self, carries: &str, more: Html) -> Html {
        html!(
            "<div class=\"row\">{}{}</div><p class=\"small\">{}</p>",
            self.button("Copy link", "link"),
            more,
            carries
        )
    }
}
