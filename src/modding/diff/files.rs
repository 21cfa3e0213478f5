//! What differs between two files of one kind, as lines. None means that they mean the same.

use super::gas::{Tree, short};
use crate::content::{maps, mentions};
use crate::formats::asp::{self, Corner, Mesh};
use crate::formats::{Kind, gas, prs, sound, text, texture};
use crate::modding::changes::{self, Fate};
use crate::rig::motion;
use crate::sources::{FileId, Sources};
use crate::units::{counted, rounded};
use anyhow::Result;
use std::collections::BTreeSet;
use std::fmt::Display;

fn note<T: PartialEq + Display>(lines: &mut Vec<String>, what: &str, [old, new]: [T; 2]) {
    lines.extend((old != new).then(|| format!("{what}: {old} → {new}")));
}

fn of_textures([old, new]: [texture::Texture; 2], lines: &mut Vec<String>) {
    let [a, b] = [&old, &new].map(|it| it.levels[0].upright());
    note(lines, "size", [&a, &b].map(|it| format!("{}×{}", it.width, it.height)));
    note(lines, "mips", [&old, &new].map(|it| it.levels.len() - 1));
    let differs = |index: &usize| a.size() == b.size() && a.pixels[*index] != b.pixels[*index];
    let places: Vec<_> = (0..a.pixels.len())
        .filter(differs)
        .map(|it| glam::UVec2::new(it as u32 % a.width, it as u32 / a.width))
        .collect();
    if let Some((min, max)) =
        places.iter().map(|&it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    {
        lines.push(format!(
            "{} of {} texels differ, within x {}–{}, y {}–{} from the top",
            places.len(),
            a.pixels.len(),
            min.x,
            max.x,
            min.y,
            max.y
        ));
    }
    lines.extend(
        (lines.is_empty() && old.levels != new.levels).then(|| "only its mips differ".into()),
    );
}

fn of_corners(old: &Mesh, new: &Mesh, lines: &mut Vec<String>) {
    // Corner by corner of each triangle, since an exporter may number them afresh.
    let corners = |mesh: &Mesh| {
        Vec::from_iter(mesh.triangles.as_flattened().iter().map(|&it| mesh.corners[it as usize]))
    };
    let pairs: Vec<_> = corners(old).into_iter().zip(corners(new)).collect();
    let count = |differs: &dyn Fn(&Corner, &Corner) -> bool| {
        BTreeSet::from_iter(
            pairs
                .iter()
                .filter(|(a, b)| differs(a, b))
                .map(|(a, _)| a.position.to_array().map(f32::to_bits)),
        )
        .len()
    };
    let farthest = pairs.iter().map(|(a, b)| a.position.distance(b.position)).fold(0.0, f32::max);
    let weights = |mesh: &Mesh, corner: &Corner| {
        BTreeSet::from_iter(corner.influences().map(|(bone, share)| {
            (mesh.bones[bone].name.to_ascii_lowercase(), (share * 1e3).round() as i32)
        }))
    };
    let moved = count(&|a, b| a.position.distance(b.position) > 1e-5);
    for (count, what) in [
        (moved, format!("moved, by up to {}", rounded(farthest, 4))),
        (
            count(&|a, b| a.weights != b.weights && weights(old, a) != weights(new, b)),
            "with other weights".into(),
        ),
        (count(&|a, b| !a.uv.0.abs_diff_eq(b.uv.0, 1e-5)), "with other UVs".into()),
        (
            count(&|a, b| moved == 0 && !a.normal.abs_diff_eq(b.normal, 1e-3)),
            "with other normals".into(),
        ),
    ] {
        lines.extend(
            (count > 0).then(|| {
                format!("{count} {} {what}", if count == 1 { "vertex" } else { "vertices" })
            }),
        );
    }
}

fn of_meshes([old, new]: [Mesh; 2], lines: &mut Vec<String>) {
    for (own, other, fate) in [(&old, &new, "removed"), (&new, &old, "added")] {
        lines.extend(
            own.bones
                .iter()
                .filter(|bone| other.bone_named(&bone.name).is_none())
                .map(|bone| format!("bone {} {fate}", bone.name)),
        );
    }
    for (a, b) in
        old.bones.iter().filter_map(|bone| Some((bone, &new.bones[new.bone_named(&bone.name)?])))
    {
        let is_moved = a.rest.position.distance(b.rest.position) > 1e-4
            || motion::degrees_between(a.rest.rotation, b.rest.rotation) > 0.05;
        lines.extend(is_moved.then(|| format!("bone {} rests elsewhere", a.name)));
        note(
            lines,
            &format!("the parent of {}", a.name),
            [(&old, a), (&new, b)]
                .map(|(mesh, bone)| bone.parent.map_or("none", |it| &mesh.bones[it].name)),
        );
    }
    note(lines, "subsets", [&old, &new].map(|it| it.subsets.len()));
    note(lines, "textures", [&old, &new].map(|it| it.textures.join(", ")));
    note(lines, "triangles", [&old, &new].map(|it| it.triangles.len()));
    note(lines, "alpha", [&old, &new].map(|it| it.asks_for_alpha));
    if old.triangles.len() == new.triangles.len() {
        of_corners(&old, &new, lines);
    }
}

fn of_clips([old, new]: [prs::Clip; 2], lines: &mut Vec<String>) {
    note(lines, "length", [&old, &new].map(|it| it.length.to_string()));
    note(lines, "travel", [&old, &new].map(|it| it.travel));
    let notes = |clip: &prs::Clip| {
        Vec::from_iter(clip.notes.iter().map(|note| format!("{} at {}", note.name(), note.at)))
    };
    for (own, other, fate) in [(&old, &new, "removed"), (&new, &old, "added")] {
        lines.extend(
            notes(own)
                .into_iter()
                .filter(|it| !notes(other).contains(it))
                .map(|it| format!("note {it} {fate}")),
        );
    }
    let found = motion::compare(&old, &new, None, motion::SAME);
    for bone in &found.bones {
        let [from, to] = [bone.from, bone.to].map(|at| at.of(new.length).0);
        lines.push(format!(
            "bone {}: by up to {:.1}° and {:.3} units, from {from:.2} to {to:.2} s",
            bone.name, bone.rotation_degrees, bone.position
        ));
    }
    lines.extend(found.only_in_a.iter().map(|bone| format!("bone {bone} removed")));
    lines.extend(found.only_in_b.iter().map(|bone| format!("bone {bone} added")));
}

fn of_sounds([old, new]: [sound::Sound; 2], lines: &mut Vec<String>) {
    note(lines, "length", [&old, &new].map(|it| it.length().to_string()));
    note(lines, "format", [&old, &new].map(|it| it.describe()));
    lines.push(
        if old.samples == new.samples { "the samples are the same" } else { "the samples differ" }
            .into(),
    );
}

fn of_texts(texts: [String; 2], lines: &mut Vec<String>) {
    let [old, new] = texts
        .map(|text| Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty())).join("\n"));
    let bare = |text: &str| String::from_iter(text.split_whitespace());
    let changed =
        changes::hunks(&old, &new).into_iter().flatten().filter(|line| line.fate != Fate::Kept);
    if bare(&old) != bare(&new) {
        lines.extend(
            changed.map(|line| format!("{} {}", line.fate.sign(), short(line.text.trim()))),
        );
    }
}

pub fn between(sides: [(&Sources, FileId); 2]) -> Result<Option<Vec<String>>> {
    let [old, new] = sides.map(|(sources, id)| sources.read(id));
    let bytes = [old?, new?];
    if bytes[0] == bytes[1] {
        return Ok(None);
    }
    macro_rules! both {
        ($read:expr) => {{
            let [old, new] = [0, 1].map(|side| {
                $read(&bytes[side]).map_err(|error| sides[side].0.unreadable(sides[side].1, error))
            });
            [old?, new?]
        }};
    }
    let (sources, id) = sides[1];
    let (kind, mut lines) = (Kind::of(sources.path(id)), Vec::new());
    match kind {
        Kind::Gas => {
            let [old, new] = both!(gas::read).map(|document| Tree::of(&document.root));
            let is_built = maps::Whereabouts::of(sources, id).is_some_and(|at| {
                at.inside.starts_with("index/") || at.inside.starts_with("terrain_nodes/")
            });
            old.compare(&new, "", !is_built, &mut lines);
        }
        Kind::Script => of_texts(
            bytes.each_ref().map(|it| mentions::without_comments(&text::decode(it))),
            &mut lines,
        ),
        Kind::Text => of_texts(bytes.each_ref().map(|it| text::decode(it)), &mut lines),
        Kind::Texture => of_textures(both!(texture::read), &mut lines),
        Kind::Mesh => of_meshes(both!(asp::read), &mut lines),
        Kind::Node => of_meshes(both!(crate::formats::sno::read), &mut lines),
        Kind::Clip => of_clips(both!(prs::read), &mut lines),
        Kind::Sound => of_sounds(both!(sound::read), &mut lines),
        Kind::Picture | Kind::Tank | Kind::Other => {
            lines.push(format!("its bytes differ; it has {}", counted(bytes[1].len(), "byte")))
        }
    }
    lines.extend(
        (lines.is_empty() && !kind.is_text())
            .then(|| "it is stored differently, with nothing that we draw changed".into()),
    );
    Ok((!lines.is_empty()).then_some(lines))
}
