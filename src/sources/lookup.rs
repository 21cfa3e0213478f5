//! Finding a file by path, bare name or short name, always without regard to case.

use super::{FileId, Sources, file_name, stem};
use crate::formats::Kind;
use anyhow::{Result, bail};

/// Every `-mapN` name is an alias of one atlas.
pub fn without_map_suffix(name: &str) -> &str {
    let head = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match head.len().checked_sub(4).and_then(|at| head.split_at_checked(at)) {
        Some((base, suffix)) if head.len() < name.len() && suffix.eq_ignore_ascii_case("-map") => {
            base
        }
        _ => name,
    }
}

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
    fn with_stem(&self, stem: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.by_stem.get(&stem.to_ascii_lowercase()).into_iter().flatten().copied()
    }

    /// The file that was opened by itself from this absolute path.
    pub fn opened_alone(&self, path: &std::path::Path) -> Option<FileId> {
        let source =
            self.list.iter().position(|source| source.path == path && source.tank().is_none())?;
        path.is_file().then_some(FileId { source: source as u32, index: 0 })
    }

    /// Text that [`Self::find`] takes back to this very file, even if another covers it.
    pub fn address(&self, id: FileId) -> String {
        let path = self.path(id);
        if self.by_path(path) == Some(id) {
            path.into()
        } else {
            format!("{}:{path}", self.source(id).name)
        }
    }

    fn by_address(&self, address: &str) -> Option<FileId> {
        let (source, _) = address.split_once(":/")?;
        let path = &address[source.len() + 1..];
        self.with_stem(stem(path))
            .find(|&id| self.source(id).name == source && self.path(id) == path)
    }

    pub fn by_path(&self, path: &str) -> Option<FileId> {
        let path = path.replace('\\', "/");
        let wanted = path.trim_start_matches('/');
        self.with_stem(stem(wanted)).find(|&id| self.path(id)[1..].eq_ignore_ascii_case(wanted))
    }

    /// The strongest file of this kind with this name, which has no folder and no extension.
    pub fn by_name(&self, kind: Kind, name: &str) -> Option<FileId> {
        let preference = |id| {
            let extension = self.path(id).rsplit('.').next()?;
            kind.extensions().iter().position(|known| known.eq_ignore_ascii_case(extension))
        };
        self.with_stem(name)
            .filter_map(|id| Some((id.source, preference(id)?, id)))
            .min()
            .map(|best| best.2)
    }

    /// The files that compete with this one, itself included, the winner first. The game finds
    /// art and sounds by bare name and everything else by path.
    pub fn rivals(&self, id: FileId) -> Vec<FileId> {
        let kind = self.kind(id);
        let by_name = matches!(kind, Kind::Mesh | Kind::Clip | Kind::Texture | Kind::Sound);
        let competes = |&other: &FileId| {
            if by_name {
                self.kind(other) == kind
            } else {
                self.path(other).eq_ignore_ascii_case(self.path(id))
            }
        };
        let mut rivals: Vec<_> = self.with_stem(self.stem(id)).filter(competes).collect();
        let winner = self.by_name(kind, self.stem(id)).filter(|_| by_name);
        rivals.sort_by_key(|&other| Some(other) != winner);
        rivals
    }

    /// The winning files of a kind whose names start with `prefix`, by name.
    pub fn named(&self, kind: Kind, prefix: &str) -> Vec<FileId> {
        let prefix = prefix.to_ascii_lowercase();
        let mut stems: Vec<_> =
            self.by_stem.keys().filter(|stem| stem.starts_with(&prefix)).collect();
        stems.sort();
        stems.into_iter().filter_map(|stem| self.by_name(kind, stem)).collect()
    }

    /// What a person typed: a path, a bare name, or the end of one. `beside` is the name of a
    /// related asset; it settles a short name such as `sp2mm`, which two meshes have.
    pub fn find(&self, kind: Kind, typed: &str, beside: Option<&str>) -> Result<FileId> {
        let name = if Kind::of(typed) == kind { stem(typed) } else { file_name(typed) };
        let exact = self
            .by_address(typed)
            .or_else(|| self.by_path(typed))
            .or_else(|| self.by_name(kind, name));
        let name = without_map_suffix(name);
        if let Some(id) = exact.or_else(|| self.by_name(kind, name)) {
            return Ok(id);
        }
        let all = self.named(kind, "");
        let ending = |suffix: String| -> Vec<FileId> {
            let suffix = suffix.to_ascii_lowercase();
            all.iter()
                .copied()
                .filter(|&id| self.stem(id).to_ascii_lowercase().ends_with(&suffix))
                .collect()
        };
        let owner = beside.and_then(|other| other.rsplit('_').next()).unwrap_or_default();
        let tries = [
            format!("_{owner}_{name}"),
            format!("_{owner}-{name}"),
            format!("_{name}"),
            format!("-{name}"),
        ];
        match &tries.into_iter().map(ending).find(|ids| !ids.is_empty()).unwrap_or_default()[..] {
            [id] => Ok(*id),
            [] => bail!(
                "no {} named {typed}{}{}",
                kind.noun(),
                if Kind::of(typed) == kind { ", on disk or in the sources" } else { "" },
                did_you_mean(name, all.iter().map(|&id| self.stem(id)))
            ),
            several => {
                let names: Vec<_> = several.iter().take(8).map(|&id| self.stem(id)).collect();
                bail!("{typed} could be any of {}", names.join(", "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_map_and_digits_is_an_alias() {
        assert_eq!(without_map_suffix("heromenu-MAP12"), "heromenu");
        for real in ["doors-01", "logo-map", "text-up", "loadmap2", "é1"] {
            assert_eq!(without_map_suffix(real), real);
        }
    }

    #[test]
    fn a_slip_of_the_finger_finds_the_long_name() {
        assert_eq!(
            did_you_mean("mainmneu", ["m_gui_mainmenu", "m_gui_logo"]),
            "; did you mean m_gui_mainmenu?"
        );
        assert_eq!(did_you_mean("zzz", ["m_gui_logo"]), "");
    }
}
