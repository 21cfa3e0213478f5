//! Receipts: measured numbers pinned with their basis and their assets, so anyone can recheck them.

mod measure;
pub mod report;

pub use measure::{Axis, Edge, Measure, PoseOf};

use crate::disk;
use crate::project::FrameBuilder;
use crate::sources::{FileId, Sources, file_name};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::Path;

const RETAIL: &str = include_str!("../../../layouts/retail-receipts.toml");
const VERSION: u32 = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipts {
    version: u32,
    /// Published figures have no hashes. They apply to files from the makers' own tanks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retail: bool,
    #[serde(default, rename = "receipt")]
    pub list: Vec<Receipt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    pub name: String,
    pub expect: f64,
    #[serde(default)]
    pub tolerance: f64,
    pub basis: Grounds,
    pub measure: Measure,
    /// SHA-256 by file name.
    #[serde(default)]
    pub assets: BTreeMap<String, String>,
    /// It is a score from before version 4, when brightness was evened out by another curve.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub older_tone_curve: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grounds {
    /// Read straight from a file.
    Bytes,
    /// Seen in a picture.
    Observation,
    /// Worked out from the others.
    Arithmetic,
}

impl Grounds {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Observation => "observation",
            Self::Arithmetic => "arithmetic",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Fail,
    NotApplicable,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::NotApplicable => "not_applicable",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub name: String,
    pub status: Status,
    pub expect: f64,
    pub tolerance: f64,
    pub found: Option<f64>,
    pub basis: Grounds,
    pub note: String,
    pub assets: BTreeMap<String, String>,
}

fn hashes(sources: &Sources, files: &[FileId], measure: &Measure) -> BTreeMap<String, String> {
    let inside = files.iter().filter_map(|&id| {
        Some((file_name(sources.path(id)).to_ascii_lowercase(), sources.read(id).ok()?))
    });
    let picture = measure
        .screenshot_path()
        .and_then(|path| Some((disk::file_name(path), disk::read(path).ok()?)));
    inside
        .chain(picture)
        .map(|(name, bytes)| (name, format!("{:x}", Sha256::digest(bytes))))
        .collect()
}

impl Receipt {
    /// Measures now, and keeps the result.
    pub fn pin(builder: &FrameBuilder, name: String, measure: Measure) -> Result<Self> {
        let mut files = Vec::new();
        let expect = measure.take(builder, &mut files)?;
        let (basis, tolerance) = measure.basis_and_tolerance();
        Ok(Self {
            name,
            expect,
            tolerance,
            basis,
            assets: hashes(builder.content.sources(), &files, &measure),
            measure,
            older_tone_curve: false,
        })
    }

    fn verify(&self, builder: &FrameBuilder, retail: bool) -> Outcome {
        let sources = builder.content.sources();
        let mut files = Vec::new();
        let found = self.measure.take(builder, &mut files);
        let assets = hashes(sources, &files, &self.measure);
        let foreign = files.iter().find(|&&id| retail && !sources.source(id).is_original_game());
        let changed = self.assets.iter().find(|&(name, hash)| assets.get(name) != Some(hash));
        let (status, note) = match (&found, foreign, changed) {
            (_, Some(&id), _) => (
                Status::NotApplicable,
                format!("{} is not the original game", sources.source(id).name),
            ),
            (Err(error), ..) if error.is::<measure::Absent>() => {
                (Status::NotApplicable, error.to_string())
            }
            (_, _, Some((name, _))) => {
                (Status::NotApplicable, format!("{name} is not the file that was measured"))
            }
            (Err(error), ..) => (Status::Fail, format!("{error:#}")),
            (Ok(value), ..) if (value - self.expect).abs() <= self.tolerance + 1e-6 => {
                (Status::Pass, String::new())
            }
            (Ok(_), ..) if self.older_tone_curve => (
                Status::NotApplicable,
                "it was measured with an older tone curve; pin it again".into(),
            ),
            (Ok(value), ..) => (Status::Fail, format!("off by {}", number(value - self.expect))),
        };
        let Self { expect, tolerance, basis, .. } = *self;
        Outcome {
            name: self.name.clone(),
            status,
            expect,
            tolerance,
            found: found.ok(),
            basis,
            note,
            assets,
        }
    }
}

impl Default for Receipts {
    fn default() -> Self {
        Self { version: VERSION, retail: false, list: Vec::new() }
    }
}

impl Receipts {
    /// A user's receipts, or the published retail figures.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let mut receipts: Self = match path {
            None => disk::parse_versioned(RETAIL, VERSION)?,
            Some(path) => disk::parse_versioned(&disk::read_text(path)?, VERSION)
                .with_context(|| path.display().to_string())?,
        };
        if receipts.version < 4 {
            for receipt in &mut receipts.list {
                receipt.older_tone_curve = matches!(&receipt.measure, Measure::Score { reference, .. } if reference.match_tone && reference.fitted_scale.is_none());
            }
        }
        Ok(receipts)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let text = toml::to_string(&Self { version: VERSION, ..self.clone() })?;
        disk::save_text(
            path,
            &format!("# Siegescope receipts. Recheck them with `siegescope verify`.\n{text}"),
        )
    }

    pub fn verify(&self, builder: &FrameBuilder) -> Vec<Outcome> {
        self.list.iter().map(|receipt| receipt.verify(builder, self.retail)).collect()
    }
}

/// To four places, without trailing zeros.
pub fn number(value: f64) -> String {
    format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn summary(outcomes: &[Outcome]) -> String {
    let count = |status| outcomes.iter().filter(|outcome| outcome.status == status).count();
    format!(
        "{} pass, {} fail, {} not applicable",
        count(Status::Pass),
        count(Status::Fail),
        count(Status::NotApplicable)
    )
}
