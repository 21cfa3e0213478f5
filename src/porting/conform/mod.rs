//! Holds another engine's pictures against a bundle's stills. It needs no game files.

mod blame;
mod difference;
mod report;
mod whole;

pub use difference::Tolerance;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bundle::stills::Still;
use super::bundle::{INDEX, VERSION};
use crate::disk;
use crate::formats::picture::Picture;
use crate::formats::text;
use crate::sources::Progress;
use blame::{Blamed, Mapped};
use difference::Difference;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Fail,
    Missing,
}

#[derive(Clone, Serialize)]
pub struct Outcome {
    pub file: String,
    pub status: Status,
    /// Why it does not pass.
    pub reason: Option<String>,
    pub wrong_pixels: usize,
    /// The most wrong pixels that touch each other.
    pub largest_patch: usize,
    pub blame: Vec<Blamed>,
    /// A fault of the whole picture. No draw is blamed while there is one.
    pub whole_picture: Option<String>,
    /// Of the engine's picture. Alpha is not compared.
    pub transparent_pixels: usize,
}

#[derive(Serialize)]
pub struct Conformance {
    pub stills: Vec<Outcome>,
    pub tolerance: Tolerance,
    #[serde(skip)]
    bundle: PathBuf,
    #[serde(skip)]
    pictures: PathBuf,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Missing => "missing",
        }
    }
}

fn read_stills(index: &Path) -> Result<Vec<Still>> {
    #[derive(Deserialize)]
    struct Head {
        version: u32,
    }
    #[derive(Deserialize)]
    struct Index {
        stills: Vec<Still>,
    }
    let text = text::decode(&disk::read(index)?);
    let parse = || {
        let Head { version } =
            serde_json::from_str(&text).context("not a bundle, or a damaged one")?;
        ensure!(
            (1..=VERSION).contains(&version),
            "it has version {version}, and this Siegescope reads up to {VERSION}"
        );
        let Index { stills } = serde_json::from_str(&text).context("a damaged bundle")?;
        ensure!(!stills.is_empty(), "it lists no stills");
        for name in stills.iter().flat_map(|still| [&still.file].into_iter().chain(&still.ids)) {
            let is_inside =
                Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
            ensure!(is_inside, "a damaged bundle: {name} lies outside it");
        }
        Ok(stills)
    };
    parse().with_context(|| index.display().to_string())
}

impl Conformance {
    /// The still, and the engine's picture or why that cannot be held against it.
    fn pair(&self, file: &str) -> Result<(Picture, Result<Picture>)> {
        let ours = disk::read_picture(&self.bundle.join(file)).context("a damaged bundle")?;
        let path = self.pictures.join(file);
        let theirs = disk::read_picture(&path).and_then(|theirs| {
            ensure!(
                theirs.size() == ours.size(),
                "{}: it is {}×{}, and the still is {}×{}",
                path.display(),
                theirs.width,
                theirs.height,
                ours.width,
                ours.height
            );
            Ok(theirs)
        });
        Ok((ours, theirs))
    }

    /// One that is damaged is left out here, and reported when it is judged.
    fn screens<'a>(&self, stills: &'a [Still]) -> Vec<Mapped<'a>> {
        let read = |still: &'a Still| {
            let picture = disk::read_picture(&self.bundle.join(&still.file)).ok()?;
            Mapped::read(still, picture, &self.bundle).ok()?
        };
        stills.iter().filter(|still| still.t.is_none()).filter_map(read).collect()
    }

    fn judge<'a>(&self, still: &Still, screens: impl Fn() -> &'a [Mapped<'a>]) -> Result<Outcome> {
        let failed = Outcome {
            file: still.file.clone(),
            status: Status::Fail,
            reason: None,
            wrong_pixels: 0,
            largest_patch: 0,
            blame: Vec::new(),
            whole_picture: None,
            transparent_pixels: 0,
        };
        let (ours, theirs) = match self.pair(&still.file)? {
            _ if !self.pictures.join(&still.file).exists() => {
                return Ok(Outcome { status: Status::Missing, ..failed });
            }
            (_, Err(error)) => return Ok(Outcome { reason: Some(format!("{error:#}")), ..failed }),
            (ours, Ok(theirs)) => (ours, theirs),
        };
        let difference = Difference::between(&ours, &theirs, self.tolerance);
        let fault = difference.fault(self.tolerance);
        let whole_picture = fault.as_ref().and_then(|_| whole::diagnose(&ours, &theirs));
        let blames = fault.is_some() && whole_picture.is_none();
        let mapped = if blames { Mapped::read(still, ours, &self.bundle)? } else { None };
        let blame = mapped.map(|it| it.blame(&theirs, &difference, screens(), self.tolerance));
        let reason = whole_picture.clone().or(fault);
        Ok(Outcome {
            status: if reason.is_some() { Status::Fail } else { Status::Pass },
            wrong_pixels: difference.wrong().count(),
            largest_patch: difference.largest_patch,
            whole_picture,
            transparent_pixels: theirs.pixels.iter().filter(|pixel| pixel[3] < u8::MAX).count(),
            blame: blame.unwrap_or_default(),
            reason,
            ..failed
        })
    }

    /// The still, the engine's picture and their difference; none if the engine's cannot be compared.
    pub fn pictures_of(&self, file: &str) -> Option<[Picture; 3]> {
        let (ours, Ok(theirs)) = self.pair(file).ok()? else { return None };
        let map = Difference::between(&ours, &theirs, self.tolerance).map(&ours);
        Some([ours, theirs, map])
    }

    pub fn passes(&self) -> bool {
        self.stills.iter().all(|still| still.status == Status::Pass)
    }

    /// What holds for many stills at once, as sentences.
    pub fn remarks(&self) -> Vec<String> {
        let mut faults = BTreeMap::<_, usize>::new();
        for fault in self.stills.iter().filter_map(|still| still.whole_picture.as_ref()) {
            *faults.entry(fault).or_default() += 1;
        }
        let commonest = faults.into_iter().max_by_key(|(_, count)| *count);
        let mut remarks = Vec::from_iter(
            commonest
                .map(|(fault, count)| format!("In {count} still(s) {fault}. Mend that first.")),
        );
        let with_holes = self.stills.iter().filter(|still| still.transparent_pixels > 0).count();
        if with_holes > 0 {
            remarks.push(format!("{with_holes} picture(s) have transparent pixels. Alpha is ignored: only their colour is compared."));
        }
        remarks
    }

    pub fn summary(&self) -> String {
        let count = |status: Status| {
            format!(
                "{} {}",
                self.stills.iter().filter(|still| still.status == status).count(),
                status.word()
            )
        };
        [Status::Pass, Status::Fail, Status::Missing].map(count).join(", ")
    }
}

impl Outcome {
    /// Why it fails, and where.
    pub fn words(&self) -> String {
        let blamed: Vec<_> =
            self.blame.iter().map(|blame| format!("{}, {} px", blame.draw, blame.pixels)).collect();
        let reason = self.reason.clone().unwrap_or_default();
        if blamed.is_empty() {
            reason
        } else {
            format!("{reason}. To blame: {}", blamed.join("; "))
        }
    }
}

/// `bundle` is its folder or its `bundle.json`. `pictures` has the engine's under the stills' relative names.
pub fn conform(
    bundle: &Path,
    pictures: &Path,
    tolerance: Tolerance,
    progress: &Progress,
) -> Result<Conformance> {
    let index = if bundle.is_dir() { bundle.join(INDEX) } else { bundle.into() };
    let stills = read_stills(&index)?;
    ensure!(pictures.is_dir(), "{}: there is no such folder", pictures.display());
    let mut found = Conformance {
        stills: Vec::new(),
        tolerance,
        bundle: disk::folder_of(&index).into(),
        pictures: pictures.into(),
    };
    progress.begin(stills.len() as u64);
    // They are read only once a still fails.
    let screens = OnceLock::new();
    let judge = |still: &Still| {
        ensure!(!progress.is_cancelled(), "cancelled");
        progress.advance(1);
        found.judge(still, || screens.get_or_init(|| found.screens(&stills)).as_slice())
    };
    found.stills = stills.par_iter().map(judge).collect::<Result<_>>()?;
    Ok(found)
}
