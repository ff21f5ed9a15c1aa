//! Material, Font Awesome and Octicons icons by their short codes.

use crate::site::html::{Html, html};
use icondata_core::Icon;

/// The icon crates have no lookup by name, so `icons.txt` lists the name of every static in them.
macro_rules! table {
    ($($set:ident: $($name:ident)*;)*) => {
        &[$($((stringify!($name), &$set::$name),)*)*]
    };
}

static ICONS: &[(&str, &Icon)] = include!("icons.txt");

pub(super) fn svg(code: &str) -> Option<Html> {
    let (set, rest) = code.split_once('-')?;
    let name = match (set, rest.split_once('-'), rest.rsplit_once('-')) {
        ("material", ..) => format!("Mdi{rest}"),
        ("fontawesome", Some((style, name)), _) => format!("Fa{name}{style}"),
        ("octicons", _, Some((name, size))) => {
            format!("Oc{name}{}", if size == "24" { "Lg" } else { "Sm" })
        }
        _ => return None,
    }
    .replace('-', "");
    let (_, icon) = ICONS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&name))?;
    Some(html!(
        "<svg viewBox=\"{}\" aria-hidden=\"true\">{}</svg>",
        icon.view_box?,
        Html::trusted(icon.data.into())
    ))
}
