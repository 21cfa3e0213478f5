//! Which file a bare name means, always without regard to case.

use super::Content;
use crate::formats::Kind;
use crate::formats::gas::Document;
use crate::sources::tree::fuzzy;
use crate::sources::{
    Asset, Cause, FileId, Loaded, Place, Problem, Problems, Tier, did_you_mean, file_name,
    folder_of, stem,
};
use anyhow::{Result, bail};

/// Every `-mapN` name is an alias of one atlas.
pub(super) fn without_map_suffix(name: &str) -> &str {
    let head = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match head.len().checked_sub(4).and_then(|at| head.split_at_checked(at)) {
        Some((base, suffix)) if head.len() < name.len() && suffix.eq_ignore_ascii_case("-map") => {
            base
        }
        _ => name,
    }
}

/// How strong a file's claim to its name is, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// The user opened this very file, so it has no folder to be wrong.
    OpenedAlone,
    WhereTheGameLooks,
    Elsewhere,
    /// The demo and the files beside a lone mesh only fill gaps.
    StandIn,
}

impl Content {
    fn claim(&self, id: FileId, keyed_folder: Option<&str>) -> Claim {
        let source = self.sources().source(id);
        let folder = folder_of(self.sources().path(id));
        if source.tier == Tier::Lone {
            Claim::OpenedAlone
        } else if source.tier <= Tier::Demo {
            Claim::StandIn
        } else if keyed_folder.is_some_and(|keyed| keyed.eq_ignore_ascii_case(folder)) {
            Claim::WhereTheGameLooks
        } else {
            Claim::Elsewhere
        }
    }

    /// Every file of this kind and bare name, the one that is taken first.
    pub fn candidates(&self, kind: Kind, name: &str) -> Vec<FileId> {
        let sources = self.sources();
        let mut files: Vec<_> =
            sources.with_stem(name).filter(|&id| sources.kind(id) == kind).collect();
        if files.len() > 1 {
            let folder = self.key.folder(name);
            files.sort_by_cached_key(|&id| {
                let claim = self.claim(id, folder.as_deref());
                let path = sources.path(id).to_ascii_lowercase();
                let extension = kind.extensions().iter().position(|known| path.ends_with(known));
                // In its own folder the game tries each extension in turn, whichever source has it.
                let source_first = (claim != Claim::WhereTheGameLooks).then_some(id.rank());
                (claim, source_first, extension, id.rank(), path)
            });
        }
        files
    }

    /// The file that is taken for a name with no folder and no extension.
    pub fn locate(&self, kind: Kind, name: &str) -> Option<FileId> {
        self.candidates(kind, name).first().copied()
    }

    /// As [`Self::locate`]. A texture may also be a `-mapN` alias, or only a side file.
    pub fn file(&self, kind: Kind, name: &str) -> Option<FileId> {
        let redirected = || {
            let side_file = self.library.load::<Document>(self.locate(Kind::Gas, name)?).ok()?;
            self.locate(kind, side_file.root.child(name)?.get("layer1texture1")?)
        };
        let indirect = || self.locate(kind, without_map_suffix(name)).or_else(redirected);
        self.locate(kind, name).or_else(|| if kind == Kind::Texture { indirect() } else { None })
    }

    /// The folder in which the game looks for this file, if that is not where it lies.
    pub fn misplaced(&self, id: FileId) -> Option<String> {
        let folder = self.key.folder(self.sources().stem(id))?;
        let is_art = self.sources().kind(id).is_found_by_name();
        (is_art && self.claim(id, Some(&folder)) == Claim::Elsewhere).then_some(folder)
    }

    /// Warns of a picture in a folder or tank that has a texture's name: somebody expects to see it.
    fn note_ignored_pictures(&self, texture: FileId, problems: &mut Problems) {
        let sources = self.sources();
        for picture in sources.with_stem(sources.stem(texture)).filter(|&id| {
            sources.kind(id) == Kind::Picture && !sources.stands_in_for_a_texture(texture)
        }) {
            problems.warn_at(sources, picture, "ignored, as the game ignores it. Open it by itself to see it in the texture's place, or make a RAW of it with raw import");
        }
    }

    /// Warns of each picture that was opened by itself, and has no texture to stand in for.
    pub(super) fn note_idle_pictures(&self, problems: &mut Problems) {
        let sources = self.sources();
        for id in sources.lone_files().filter(|&id| {
            sources.stands_in_for_a_texture(id) && self.same_name_files(id).len() == 1
        }) {
            problems.warn_at(
                sources,
                id,
                &format!(
                    "no texture is named {}, so it is ignored unless something asks for that name",
                    sources.stem(id)
                ),
            );
        }
    }

    /// Warns if the file is misplaced, or if a stronger source's file lost to it by being so.
    pub fn note_misplaced(&self, id: FileId, problems: &mut Problems) {
        if self.sources().kind(id) == Kind::Texture {
            self.note_ignored_pictures(id, problems);
        }
        for namesake in
            self.same_name_files(id).into_iter().filter(|&r| r == id || r.rank() < id.rank())
        {
            if let Some(folder) = self.misplaced(namesake) {
                let what = format!("the game would not find it here; it looks in {folder}");
                problems.warn_at(self.sources(), namesake, &what);
            }
        }
    }

    /// An asset by bare name, for when its absence is no fault.
    pub fn get<T: Asset>(&self, name: &str, problems: &mut Problems) -> Option<Loaded<T>> {
        let id = self.file(T::KIND, name)?;
        self.note_misplaced(id, problems);
        self.library.load_noting(id, problems)
    }

    /// An asset by bare name, with a warning if it is missing.
    pub fn need<T: Asset>(
        &self,
        name: &str,
        asked_at: Option<Place>,
        problems: &mut Problems,
    ) -> Option<Loaded<T>> {
        let found = self.get(name, problems);
        if found.is_none() && self.file(T::KIND, name).is_none() {
            self.note_missing(T::KIND, name, asked_at, problems);
        }
        found
    }

    pub fn note_missing(
        &self,
        kind: Kind,
        name: &str,
        asked_at: Option<Place>,
        problems: &mut Problems,
    ) {
        let missing = Problem::warning(Cause::Missing { kind, name: name.into() });
        problems.add(match asked_at {
            Some(place) => missing.at(self.sources(), place),
            None => missing,
        });
    }

    /// What `hasalpha` says in the side file next to a texture.
    pub fn has_alpha(&self, texture: FileId) -> Option<bool> {
        let name = self.sources().stem(texture);
        let side_file = self.library.load::<Document>(self.side_file(texture)?).ok()?;
        let block = side_file.root.child(name)?;
        block.get("hasalpha").map(|_| block.flag("hasalpha"))
    }

    /// The files that compete with this one, itself included, the winner first. The game finds
    /// art and sounds by bare name and everything else by path.
    pub fn same_name_files(&self, id: FileId) -> Vec<FileId> {
        let sources = self.sources();
        if sources.kind(id).is_found_by_name() {
            return self.candidates(sources.kind(id), sources.stem(id));
        }
        let same_path =
            |&other: &FileId| sources.path(other).eq_ignore_ascii_case(sources.path(id));
        sources.with_stem(sources.stem(id)).filter(same_path).collect()
    }

    /// Names the source of a file, and any source that it covers.
    pub fn provenance(&self, id: FileId) -> String {
        let name_of = |id| self.sources().source(id).name.as_str();
        let same_name_files = self.same_name_files(id).into_iter().skip_while(|&other| other != id);
        let covered: Vec<_> = same_name_files.skip(1).map(name_of).collect();
        if covered.is_empty() {
            name_of(id).into()
        } else {
            format!("{}, covering {}", name_of(id), covered.join(", "))
        }
    }

    /// The winning files of a kind whose names start with `prefix`, by name. It reads every name.
    pub fn named(&self, kind: Kind, prefix: &str) -> Vec<FileId> {
        let prefix = prefix.to_ascii_lowercase();
        let mut stems: Vec<_> =
            self.sources().stems().filter(|stem| stem.starts_with(&prefix)).collect();
        stems.sort_unstable();
        stems.into_iter().filter_map(|stem| self.locate(kind, stem)).collect()
    }

    /// The names that best match a few typed letters, best first. It reads every name.
    pub fn names_like(&self, kind: Kind, typed: &str, most: usize) -> Vec<String> {
        let names: Vec<_> =
            self.named(kind, "").into_iter().map(|id| self.sources().stem(id).to_owned()).collect();
        fuzzy(typed, &names).into_iter().take(most).map(|index| names[index].clone()).collect()
    }

    /// What a person typed: a path, a bare name, or the end of one. `beside` is the name of a
    /// related asset; it settles a short name such as `sp2mm`, which two meshes have.
    pub fn find(&self, kind: Kind, typed: &str, beside: Option<&str>) -> Result<FileId> {
        let sources = self.sources();
        let bare = |kind| if Kind::of(typed) == kind { stem(typed) } else { file_name(typed) };
        let name = bare(kind);
        // Whatever has triangles will do for a mesh.
        let alike = Kind::all().filter(|other| other.is_model() && kind == Kind::Mesh);
        let exact = sources.by_address(typed).or_else(|| {
            [kind].into_iter().chain(alike).find_map(|kind| self.locate(kind, bare(kind)))
        });
        let name = without_map_suffix(name);
        if let Some(id) = exact.or_else(|| self.locate(kind, name)) {
            return Ok(id);
        }
        let all = self.named(kind, "");
        let ending = |suffix: String| -> Vec<FileId> {
            let suffix = suffix.to_ascii_lowercase();
            all.iter()
                .copied()
                .filter(|&id| sources.stem(id).to_ascii_lowercase().ends_with(&suffix))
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
                did_you_mean(name, all.iter().map(|&id| sources.stem(id)))
            ),
            several => {
                let names: Vec<_> = several.iter().take(8).map(|&id| sources.stem(id)).collect();
                bail!("{typed} could be any of {}", names.join(", "))
            }
        }
    }

    /// Reads the file that [`Self::find`] finds, noting what is wrong with it or with its place.
    pub fn open<T: Asset>(
        &self,
        typed: &str,
        beside: Option<&str>,
        problems: &mut Problems,
    ) -> Result<Loaded<T>> {
        let asset = self.library.load(self.find(T::KIND, typed, beside)?)?;
        self.note_misplaced(asset.id, problems);
        self.library.note_faults(&asset, problems);
        Ok(asset)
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
}
