//! Material, Font Awesome and Octicons icons, and the site's own.

use super::config::Config;
use crate::site::html::{Html, html};
use icondata_core::Icon;

/// The icon crates have no lookup by name, so `icons.txt` lists the name of every static in them.
macro_rules! table {
    ($($set:ident: $($name:ident)*;)*) => {
        &[$($((stringify!($name), &$set::$name),)*)*]
    };
}

static ICONS: &[(&str, &Icon)] = include!("icons.txt");

/// Below `custom_dir`.
pub const FOLDER: &str = ".icons/";
/// How many of a short code's dashes may stand for folders.
const MOST_FOLDERS: usize = 3;

/// Such as `material-home`.
pub fn by_short_code(config: &Config, code: &str) -> Option<Html> {
    let own_at_depth = |folders| own(config, &code.replacen('-', "/", folders));
    built_in(code).or_else(|| (0..=MOST_FOLDERS).find_map(own_at_depth))
}

/// Such as `material/home`.
pub fn by_path(config: &Config, path: &str) -> Option<Html> {
    own(config, path).or_else(|| built_in(&path.replace('/', "-")))
}

fn own(config: &Config, path: &str) -> Option<Html> {
    let file = config
        .custom_dir
        .as_ref()?
        .join(format!("{FOLDER}{path}.svg"));
    let text = config.folder.read_shared(&file).ok()?;
    // What comes before the picture is for XML.
    Some(Html::trusted(text[text.find("<svg")?..].trim_end().into()))
}

pub fn built_in(code: &str) -> Option<Html> {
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
