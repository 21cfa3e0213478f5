//! Which clips suit a mesh, and which mesh suits a clip, going by the names of their bones.

use crate::content::Content;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::rig::motion::{self, FITS};
use crate::sources::{FileId, Loaded, Progress};
use crate::units::Secs;
use rayon::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Fitting {
    pub file: FileId,
    pub share: f32,
    pub is_still: bool,
    pub length: Secs,
}

fn shared_start(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).skip(1).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}

/// How well each of these clips fits. Those that cannot be read are left out.
pub fn measure(
    content: &Content,
    mesh: &Mesh,
    clips: &[FileId],
    progress: &Progress,
) -> Vec<Fitting> {
    progress.begin(clips.len() as u64);
    let measure = |&file: &FileId| {
        progress.advance(1);
        if progress.is_cancelled() {
            return None;
        }
        // Not through the cache: an install has thousands, and few will be wanted.
        let clip = content.library.peek::<Clip>(file).ok()?;
        Some(Fitting {
            file,
            share: motion::fit(mesh, &clip),
            is_still: motion::is_still(&clip),
            length: clip.length,
        })
    };
    clips.par_iter().filter_map(measure).collect()
}

/// Every clip of the sources whose bones fit, likeliest first.
pub fn clips_for(content: &Content, mesh: &Loaded<Mesh>, progress: &Progress) -> Vec<Fitting> {
    let mut found = measure(content, mesh, &content.named(Kind::Clip, ""), progress);
    found.retain(|fitting| fitting.share >= FITS);
    let kinship =
        |fitting: &Fitting| shared_start(content.sources().stem(fitting.file), &mesh.name);
    found.sort_by(|a, b| b.share.total_cmp(&a.share).then(kinship(b).cmp(&kinship(a))));
    found
}

/// The clips that a mesh's weights are tried in: those that fit best, and are named most like it.
pub fn own_clips(content: &Content, mesh: &Loaded<Mesh>, progress: &Progress) -> Vec<Loaded<Clip>> {
    // Many creatures share their bones' names, but not their build.
    let is_anothers = |fitting: &Fitting| {
        let name = content.sources().stem(fitting.file).to_ascii_lowercase();
        let creature = name.strip_prefix("a_").and_then(|rest| rest.split_once("_fs"));
        creature.is_some_and(|(creature, _)| !mesh.name.to_ascii_lowercase().contains(creature))
    };
    let mut fitting = clips_for(content, mesh, progress);
    fitting.retain(|fitting| !is_anothers(fitting));
    let rank = |fitting: &Fitting| {
        (fitting.share, shared_start(content.sources().stem(fitting.file), &mesh.name))
    };
    let best = fitting.iter().take_while(|other| rank(other) == rank(&fitting[0]));
    best.filter_map(|fitting| content.library.load(fitting.file).ok()).collect()
}

/// The mesh that a clip fits best, among those named most like it.
pub fn mesh_for(content: &Content, clip: &Loaded<Clip>) -> Option<Loaded<Mesh>> {
    let mut files = content.named(Kind::Mesh, "");
    files
        .sort_by_key(|&id| std::cmp::Reverse(shared_start(content.sources().stem(id), &clip.name)));
    let fits = files.into_iter().take(64).filter_map(|id| {
        let mesh = content.library.load::<Mesh>(id).ok()?;
        Some((motion::fit(&mesh, clip), mesh)).filter(|fit| fit.0 >= FITS)
    });
    fits.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1)
}
