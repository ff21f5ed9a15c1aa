//! The ways in which a step clashes with what an earlier attempt left, and a cure for each that destroys nothing.

use super::patterns;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clash {
    /// `>` under `noclobber`.
    Redirection,
    Folder,
    Link,
    Unzip,
    /// `gzip` and its kin.
    Packer,
    Clone,
    Table,
    /// A copy of a folder, which goes inside the first copy.
    Tree,
    Backup,
    /// `cp -n` or `cp -u`.
    SkippedCopy,
    /// `wget -nc`.
    SkippedDownload,
    SecondDownload,
}

impl Clash {
    /// Whether it spoils the result even if the script goes on after a failure.
    pub fn is_harmful_unnoticed(self) -> bool {
        !matches!(self, Self::Redirection | Self::Folder | Self::Link | Self::Unzip | Self::Clone | Self::Table)
    }

    /// What happens, then what to do.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Redirection => "so this fails under `noclobber`. Name the file after the job.",
            Self::Folder => "so this fails. Use `mkdir -p`.",
            Self::Link => "so this fails. Make the link only if it is missing.",
            Self::Unzip => "so this fails. Unpack into a folder named after the job.",
            Self::Packer => "so this fails and keeps a half-made file. Write under another name, and rename it.",
            Self::Clone => "so this fails. Clone into a temporary folder, and rename it.",
            Self::Table => "so this fails. Use `CREATE TABLE IF NOT EXISTS`.",
            Self::Tree => "so the second copy lands inside the first. Copy into a folder named after the job.",
            Self::Backup => "so its backup replaces the original's. Keep numbered backups.",
            Self::SkippedCopy => "so a half-made copy is kept as if it were whole. `rsync` leaves no half-made file.",
            Self::SkippedDownload => {
                "so a half-made download is kept as if it were whole. Download under another name, and rename it."
            }
            Self::SecondDownload => {
                "so wget keeps it, perhaps half-made, and saves a second as `.1`. Download under another name, and rename it."
            }
        }
    }

    pub fn pattern(self, path: &str) -> String {
        let target = patterns::word(path);
        let own = patterns::own_word(path);
        match self {
            Self::Redirection => format!("your_command >| {own}"),
            Self::Folder => format!("mkdir -p {target}"),
            Self::Link => format!("[ -L {target} ] || ln -s your_source {target}"),
            Self::Unzip => "unzip -o your_archive.zip -d \"unpacked.$SLURM_JOB_ID\"".into(),
            Self::Packer => patterns::make_once(path, "your_packer -c your_input >"),
            Self::Clone => format!(
                "if [ ! -e {target} ]; then\n    draft=$(mktemp -d -p .)\n    git clone your_url \"$draft/clone\" && mv \"$draft/clone\" {target}\nfi"
            ),
            Self::Table => "CREATE TABLE IF NOT EXISTS your_table (...);".into(),
            Self::Tree => format!("cp -rT your_folder {own}"),
            Self::Backup => format!("cp --backup=numbered your_source {target}"),
            Self::SkippedCopy => "rsync -a --ignore-existing your_source your_folder/".into(),
            Self::SkippedDownload | Self::SecondDownload => patterns::make_once(path, "wget your_url -O"),
        }
    }
}
