//! Finding a file by path or bare name, always without regard to case.

use super::source::Tier;
use super::{FileId, Sources, stem};

/// "; did you mean a, b?", or nothing if no name is near.
pub fn did_you_mean<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let wanted: String = wanted.to_lowercase().chars().take(200).collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let tails =
            name.match_indices(['_', '-']).map(|(at, _)| &name[at + 1..]).chain([&name[..]]);
        let best = tails
            .map(|tail| strsim::normalized_damerau_levenshtein(&wanted, tail))
            .fold(0.0, f64::max);
        if name.contains(&wanted) { best.max(0.7) } else { best }
    };
    let mut near: Vec<_> =
        names.into_iter().map(|name| (likeness(name), name)).filter(|n| n.0 >= 0.5).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    near.dedup();
    let near: Vec<_> = near.iter().take(3).map(|(_, name)| *name).collect();
    if near.is_empty() { String::new() } else { format!("; did you mean {}?", near.join(", ")) }
}

impl Sources {
    /// The files of any kind with this bare name, strongest first.
    pub fn with_stem(&self, stem: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.by_stem.get(&stem.to_ascii_lowercase()).into_iter().flatten().copied()
    }

    /// Every bare name, in lower case and in no order.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.by_stem.keys().map(String::as_str)
    }

    /// The winning file at each path below a folder such as `/art/`.
    pub fn winners_under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = FileId> + 'a {
        self.files().filter(move |&id| {
            let path = self.path(id);
            path.get(..folder.len()).is_some_and(|head| head.eq_ignore_ascii_case(folder))
                && self.by_path(path) == Some(id)
        })
    }

    /// The files that were opened by themselves.
    pub fn lone_files(&self) -> impl Iterator<Item = FileId> {
        self.files().take_while(|&id| self.source(id).tier == Tier::Lone)
    }

    /// The file that was opened by itself from this absolute path.
    pub fn opened_alone(&self, path: &std::path::Path) -> Option<FileId> {
        self.lone_files().find(|&id| self.source(id).path == path)
    }

    /// Text that [`Self::by_address`] takes back to this very file, even if another covers it.
    pub fn address(&self, id: FileId) -> String {
        let path = self.path(id);
        if self.by_path(path) == Some(id) {
            path.into()
        } else {
            format!("{}:{path}", self.source(id).name)
        }
    }

    /// A path, or a source's name and a path.
    pub fn by_address(&self, address: &str) -> Option<FileId> {
        let in_named_source = address.split_once(":/").and_then(|(source, _)| {
            let path = &address[source.len() + 1..];
            self.with_stem(stem(path))
                .find(|&id| self.source(id).name == source && self.path(id) == path)
        });
        in_named_source.or_else(|| self.by_path(address))
    }

    pub fn by_path(&self, path: &str) -> Option<FileId> {
        let path = path.replace('\\', "/");
        let wanted = path.trim_start_matches('/');
        self.with_stem(stem(wanted)).find(|&id| self.path(id)[1..].eq_ignore_ascii_case(wanted))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_of_the_finger_finds_the_long_name() {
        assert_eq!(
            did_you_mean("mainmneu", ["m_gui_mainmenu", "m_gui_logo"]),
            "; did you mean m_gui_mainmenu?"
        );
        assert_eq!(did_you_mean("zzz", ["m_gui_logo"]), "");
    }
}
