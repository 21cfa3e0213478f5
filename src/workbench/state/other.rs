//! Another version of what is open, which is shown with the same view on the same clock.

use super::State;
use super::derived::{Derived, Inputs};
use crate::disk;
use crate::modding::name_of;
use crate::modding::other_version::OtherVersion;
use crate::project::Overlay;
use crate::scene::Frame;
use crate::sources::{Opening, installs};
use crate::workbench::command::{Against, Blend, WindowRequest};
use crate::workbench::job_result::{JobKind, JobResult};
use crate::workbench::jobs::Same;
use crate::workbench::pane::Pane;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// With its frame as our camera sees it.
type Pictured = (Derived, Arc<Frame>);

pub struct Comparison {
    against: Option<Against>,
    /// The mod that was chosen when it began. Opening another source chooses that instead.
    of_mod: Option<PathBuf>,
    pub version: Option<Arc<OtherVersion>>,
    /// What it comes to for these inputs of ours.
    pub shown: Option<(Inputs, Result<Pictured, String>)>,
    pub blend: Blend,
    pub lists_only_changes: bool,
}

impl Default for Comparison {
    fn default() -> Self {
        let blend = Blend { kind: Overlay::Wipe, amount: 0.5 };
        Self {
            against: None,
            of_mod: None,
            version: None,
            shown: None,
            blend,
            lists_only_changes: true,
        }
    }
}

impl Against {
    /// Another version takes the place of its like: an install, a namesake, or else the chosen mod.
    fn opening(&self, mut opening: Opening, chosen_mod: Option<&Path>) -> (Opening, String) {
        let name = match self {
            Self::Without(path) => {
                opening.paths.retain(|open| open != path);
                format!("without {}", name_of(path))
            }
            Self::Unedited => {
                opening.paths.retain(|path| !stands_in(path));
                "the original".into()
            }
            Self::Path(path) => {
                let is_its_like = |open: &PathBuf| match installs::is_install(path) {
                    true => installs::is_install(open),
                    false => name_of(open).eq_ignore_ascii_case(&name_of(path)),
                };
                let like = opening.paths.iter().rposition(is_its_like);
                let the_mod = opening.paths.iter().position(|open| Some(&**open) == chosen_mod);
                match like.or(the_mod.filter(|_| !installs::is_install(path))) {
                    Some(place) => opening.paths[place].clone_from(path),
                    None => opening.paths.push(path.clone()),
                }
                disk::file_name(path)
            }
        };
        (opening, name)
    }
}

/// Whether it is a GLB, or a file that was edited here, which stands in for its original.
pub fn stands_in(path: &Path) -> bool {
    crate::importing::is_a_glb(path) || crate::importing::is_an_edit(path)
}

impl State {
    pub fn other(&self) -> Option<&Arc<OtherVersion>> {
        self.comparison.version.as_ref()
    }

    /// The other version, while lists are to hold only what differs from it.
    pub fn only_changes(&self) -> Option<&Arc<OtherVersion>> {
        self.other().filter(|_| self.comparison.lists_only_changes)
    }

    pub(super) fn other_derived(&self) -> Option<&Derived> {
        Some(&self.comparison.shown.as_ref()?.1.as_ref().ok()?.0)
    }

    pub(super) fn compare_against(&mut self, against: Option<Against>) -> Result<()> {
        if let Some(Against::Path(path)) = &against {
            path.metadata().with_context(|| path.display().to_string())?;
            ensure!(
                !self.loading.asked().opening.paths.contains(path),
                "{} is open already",
                path.display()
            );
        }
        if matches!(against, Some(Against::Path(_) | Against::Without(_))) {
            self.for_window.push(WindowRequest::Reveal(Pane::Archives));
        }
        let (of_mod, blend) = (self.focus.browse_filter.root.clone(), self.comparison.blend);
        self.comparison = Comparison { against, of_mod, blend, ..Comparison::default() };
        self.open_the_other_version();
        Ok(())
    }

    /// Call whenever our sources have been opened anew, since it knows our files by their ids.
    pub(super) fn open_the_other_version(&mut self) {
        (self.comparison.version, self.comparison.shown) = (None, None);
        self.jobs.cancel(JobKind::Compare);
        let Some((open, against)) = self.loading.open().zip(self.comparison.against.as_ref())
        else {
            return;
        };
        let ours = open.request.opening.clone();
        let (opening, name) = against.opening(ours.clone(), self.comparison.of_mod.as_deref());
        if opening == ours {
            return self.comparison.against = None;
        }
        let builder = open.builder.clone();
        self.jobs.start(JobKind::Compare, move |progress| {
            Ok(JobResult::Compared(OtherVersion::open(&builder, &opening, name, progress)?.into()))
        });
    }

    pub(super) fn refresh_the_other_version(&mut self) {
        let Some((other, ours)) = self.comparison.version.as_ref().zip(self.derived.as_ref())
        else {
            return;
        };
        if self.comparison.shown.as_ref().is_some_and(|(inputs, _)| *inputs == ours.inputs) {
            return;
        }
        let inputs = Inputs {
            builder: Same::of(&other.builder),
            heat: None,
            ghost: None,
            ..ours.inputs.clone()
        };
        let made = Derived::new(&other.builder, inputs, self.other_derived()).map(|derived| {
            let frame = Frame {
                subject: ours.frame.subject,
                scale: ours.frame.scale,
                ..(*derived.frame).clone()
            };
            (derived, frame.into())
        });
        self.comparison.shown =
            Some((ours.inputs.clone(), made.map_err(|error| format!("{error:#}"))));
    }
}
