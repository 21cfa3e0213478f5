//! Commands on one mesh, clip, texture, GAS file or sound.

use super::args::GltfArgs;
use super::output::Output;
use super::{Context, Outcome, view_options};
use crate::audio::analysis::Outline;
use crate::audio::spectrum::Spectrum;
use crate::disk;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::gas::{Block, Document};
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::texture::Texture;
use crate::inspect::tables;
use crate::machine::file::MachineFile;
use crate::modding::painting;
use crate::object::{AnimationChoice, ChoreChoice, TextureSource, fitting};
use crate::porting::export::{self, Clips};
use crate::project::{Shown, View};
use crate::rig::weights::{self, Fault};
use crate::rig::{Bounds, Posed, motion, ownership};
use crate::scene::RenderOptions;
use crate::scene::camera::Scale;
use crate::sources::{Asset, Progress, stem};
use crate::units::Fraction;
use anyhow::Result;
use glam::Vec3;
use serde_json::json;
use std::path::Path;

pub fn subsets(context: &mut Context, name: &str) -> Result<Outcome> {
    let mesh = context.asset::<Mesh>(name)?;
    context.out.json_or_text(&tables::subsets(&mesh), |out| {
        out.line(format!(
            "{}: {}, {} bones, {} subsets",
            mesh.name,
            mesh.format(),
            mesh.bones.len(),
            mesh.subsets.len()
        ));
        let row = |subset: usize| {
            let mut owners = ownership::owners(&mesh, subset);
            owners.sort_by(|a, b| b.share.total_cmp(&a.share));
            let owners: Vec<_> = owners
                .iter()
                .map(|owner| format!("{} {:.0}%", owner.name, owner.share * 100.0))
                .collect();
            [
                subset.to_string(),
                mesh.subset_triangles(subset).len().to_string(),
                mesh.authored_texture(subset).into(),
                owners.join(", "),
            ]
        };
        out.table(
            [">subset", ">triangles", "texture", "bones, by share of weight"],
            (0..mesh.subsets.len()).map(row),
        );
    })
}

pub fn uv_by_bone(context: &mut Context, name: &str) -> Result<Outcome> {
    let mesh = context.asset::<Mesh>(name)?;
    let carried: Vec<_> =
        (0..mesh.subsets.len()).map(|subset| ownership::uv_by_bone(&mesh, subset)).collect();
    let subsets = carried.iter().enumerate().map(|(index, bones)| json!({ "index": index, "texture": mesh.authored_texture(index), "bones": bones }));
    context.out.json_or_text(
        &json!({ "name": mesh.name, "subsets": subsets.collect::<Vec<_>>() }),
        |out| {
            let span = |from: f32, to: f32| format!("{from:.3} to {to:.3}");
            let rows = carried
                .iter()
                .enumerate()
                .flat_map(|(subset, bones)| bones.iter().map(move |bone| (subset, bone)))
                .map(|(subset, bone)| {
                    let (min, max) = (bone.uv.min, bone.uv.max);
                    let top_down = span(max.top_down().0.y, min.top_down().0.y);
                    [
                        subset.to_string(),
                        bone.name.clone(),
                        bone.corners.to_string(),
                        span(min.0.x, max.0.x),
                        span(min.0.y, max.0.y),
                        top_down,
                    ]
                });
            out.table([">subset", "bone", ">corners", "U", "V bottom-up", "V top-down"], rows);
        },
    )
}

pub fn weights(context: &mut Context, mesh: &str, clips: &[String]) -> Result<Outcome> {
    let names: Vec<_> = [mesh].into_iter().chain(clips.iter().map(String::as_str)).collect();
    let content = context.content(&names)?;
    let mesh = context.load::<Mesh>(&content, mesh, None)?;
    let clips: Vec<_> = match clips {
        [] => fitting::own_clips(&content, &mesh, &Progress::default()),
        named => named
            .iter()
            .map(|clip| context.load::<Clip>(&content, clip, Some(&mesh.name)))
            .collect::<Result<_>>()?,
    };
    let faults = weights::faults(&mesh, &clips);
    let names: Vec<_> = clips.iter().map(|clip| &clip.name).collect();
    context.out.json_or_text(
        &json!({ "name": mesh.name, "clips": names, "faults": faults }),
        |out| {
            for Fault { corner, position: Vec3 { x, y, z }, sentence, .. } in &faults {
                out.line(format!("corner {corner}, at {x:.3}, {y:.3}, {z:.3}: {sentence}"));
            }
            out.line(format!(
                "{}: {} vertices to look at, with {} clip(s) tried",
                mesh.name,
                faults.len(),
                clips.len()
            ));
        },
    )
}

/// By axis.
pub(super) fn spans(bounds: Bounds) -> [String; 3] {
    [0, 1, 2].map(|axis| format!("{:.3} to {:.3}", bounds.min[axis], bounds.max[axis]))
}

pub fn trace_pose(
    context: &mut Context,
    mesh: &str,
    clip: Option<String>,
    fraction: Fraction,
    scale: Option<f32>,
) -> Result<Outcome> {
    let content =
        context.content(&[mesh].into_iter().chain(clip.as_deref()).collect::<Vec<_>>())?;
    let mesh = context.load::<Mesh>(&content, mesh, None)?;
    let clip =
        clip.map(|clip| context.load::<Clip>(&content, &clip, Some(&mesh.name))).transpose()?;
    if let Some(clip) = clip.as_ref().filter(|clip| motion::fit(&mesh, clip) == 0.0) {
        context.problems.warn_at(
            content.sources(),
            clip.id,
            &format!("it names none of the bones of {}", mesh.name),
        );
    }
    RenderOptions { scale, ..RenderOptions::default() }.check()?;
    let scale = Scale(scale.unwrap_or(MachineFile::load(None)?.projection.scale));
    let posed = Posed::new(&mesh, clip, fraction);
    context.out.json_or_text(&tables::pose(&posed, scale), |out| {
        let pose = posed.clip.as_ref().map_or("in its rest pose".into(), |clip| {
            format!(
                "with {} at fraction {fraction} ({} of {})",
                clip.name,
                fraction.of(clip.length),
                clip.length
            )
        });
        out.line(format!("{} {pose}; pixels at {} per unit", mesh.name, scale.0));
        let bones = mesh.bones.iter().zip(&posed.pose.world).map(|(bone, world)| {
            let [x, y, z] = world.position.to_array().map(|value| format!("{value:.3}"));
            let [across, down] =
                scale.ui_from_world(world.position).0.to_array().map(|value| format!("{value:.1}"));
            [bone.name.clone(), x, y, z, across, down]
        });
        out.table(["bone", ">X", ">Y", ">Z", ">px", ">py"], bones);
        out.line("");
        let boxes = (0..mesh.subsets.len()).filter_map(|subset| {
            let bounds = posed.bounds(subset)?;
            let [x, y, z] = spans(bounds);
            Some([subset.to_string(), x, y, z, scale.rect(bounds).to_string()])
        });
        out.table([">subset", ">X", ">Y", ">Z", "rect, px"], boxes);
    })
}

pub fn node_info(context: &mut Context, name: &str) -> Result<Outcome> {
    let content = context.content(&[name])?;
    let address = view_options::address(&content, Kind::Node, name, None)?;
    let mesh = content.open::<Mesh>(&address, None, &mut context.problems)?;
    let Some(terrain) = &mesh.terrain else { anyhow::bail!("{name} is no terrain node") };
    context.out.json_or_text(&tables::node(&mesh, terrain), |out| {
        let [min, max] = terrain.bounds;
        out.line(format!(
            "{}: {}, {} vertices, from {min:.2} to {max:.2}",
            mesh.name,
            mesh.format(),
            mesh.corners.len()
        ));
        out.line(format!(
            "{} triangles; {} are floor and {} water",
            mesh.triangles.len(),
            terrain.floor.len(),
            terrain.water.len()
        ));
        let surface = |index: usize| {
            [
                index.to_string(),
                mesh.subset_triangles(index).len().to_string(),
                mesh.authored_texture(index).into(),
            ]
        };
        out.table([">surface", ">triangles", "texture"], (0..mesh.subsets.len()).map(surface));
        let doors =
            terrain.doors.iter().map(|door| (format!("door {}", door.id), door.place.position));
        let spots = terrain.spots.iter().map(|spot| (format!("spot {}", spot.name), spot.position));
        let places = doors.chain(spots).map(|(name, position)| {
            let [x, y, z] =
                position.to_array().map(|value| format!("{:.3}", crate::units::rounded(value, 3)));
            [name, x, y, z]
        });
        out.table(["", ">X", ">Y", ">Z"], places);
    })
}

pub fn clip_info(context: &mut Context, name: &str) -> Result<Outcome> {
    let clip = context.asset::<Clip>(name)?;
    context.out.json_or_text(&tables::clip(&clip), |out| {
        let moving = clip.tracks.iter().filter(|track| motion::moves(track)).count();
        out.line(format!(
            "{}: PRS {}, {}, {moving} of {} bones move",
            clip.name,
            clip.version,
            clip.length,
            clip.tracks.len()
        ));
        for note in &clip.notes {
            out.line(format!("note {} at fraction {}", note.name(), note.at));
        }
        let rows = clip.tracks.iter().map(|track| {
            let moves = if motion::moves(track) { "moves" } else { "still" };
            [
                track.bone.clone(),
                track.rotations.len().to_string(),
                track.positions.len().to_string(),
                moves.into(),
            ]
        });
        out.table(["bone", ">rotation keys", ">position keys", ""], rows);
    })
}

pub fn compare_clips(
    context: &mut Context,
    a: &str,
    b: &str,
    limit: f32,
    at: Option<Fraction>,
) -> Result<Outcome> {
    let content = context.content(&[a, b])?;
    let a = context.load::<Clip>(&content, a, None)?;
    let b = context.load::<Clip>(&content, b, a.name.rsplit_once('_').map(|(family, _)| family))?;
    let found = motion::compare(&a, &b, at, limit);
    let mut value = serde_json::to_value(&found)?;
    value["lengths"] = json!([a.length, b.length]);
    value["fraction"] = json!(at);
    context.out.json_or_text(&value, |out| {
        let when =
            at.map_or("the largest gap at any fraction".into(), |at| format!("at fraction {at}"));
        out.line(format!("{} ({}) against {} ({}), {when}", a.name, a.length, b.name, b.length));
        let rows = found.bones.iter().map(|bone| {
            [
                bone.name.clone(),
                format!("{:.4}", bone.position),
                format!("{:.2}", bone.rotation_degrees),
                format!("{} to {}", bone.from, bone.to),
            ]
        });
        out.table(["bone", ">units", ">degrees", "fractions"], rows);
        for (clip, bones) in [(&a, &found.only_in_a), (&b, &found.only_in_b)]
            .into_iter()
            .filter(|(_, bones)| !bones.is_empty())
        {
            out.line(format!("only in {}: {}", clip.name, bones.join(", ")));
        }
        out.line(format!("{} bones differ, {} are the same", found.bones.len(), found.same));
    })?;
    let lengths_differ = at.is_none() && (a.length - b.length).0.abs() > 0.001;
    Outcome::found_if(
        lengths_differ || found.bones.len() + found.only_in_a.len() + found.only_in_b.len() > 0,
    )
}

pub fn export_texture(
    context: &mut Context,
    name: &str,
    to: &Path,
    stored: bool,
) -> Result<Outcome> {
    let texture = context.asset::<Texture>(name)?;
    let level = &texture.levels[0];
    // PSD and DDS files are stored upright already.
    let is_upright = !stored || texture.format != "RAW";
    disk::outputs::write_as(
        to,
        "png",
        &if is_upright { level.upright() } else { level.as_stored() }.png()?,
    )?;
    let value = json!({ "format": texture.format, "width": level.width, "height": level.height, "surfaces": texture.levels.len(), "upright": is_upright });
    let way = if is_upright { "upright" } else { "bottom row first" };
    context.out.json_or_text(&value, |out| {
        out.line(format!("wrote {}: {}×{}, {way}", to.display(), level.width, level.height))
    })
}

fn print_block(out: &mut Output, block: &Block, depth: usize) {
    let indent = "  ".repeat(depth);
    for attribute in &block.attributes {
        let kind = attribute.kind.map(|letter| format!("{letter} ")).unwrap_or_default();
        out.line(format!("{indent}{kind}{} = {};", attribute.key, attribute.value));
    }
    for child in &block.blocks {
        let kind = child.kind.as_ref().map(|kind| format!("t:{kind},n:")).unwrap_or_default();
        out.line(format!(
            "{indent}[{}{kind}{}]",
            child.flags.iter().map(|flag| format!("{flag},")).collect::<String>(),
            child.name
        ));
        print_block(out, child, depth + 1);
    }
}

pub fn dump_gas(context: &mut Context, name: &str) -> Result<Outcome> {
    let document = context.asset::<Document>(name)?;
    let (blocks, attributes) = document.root.counts();
    context.out.json_or_text(&json!({ "blocks": blocks, "attributes": attributes, "warnings": Asset::warnings(&*document), "tree": document.root }), |out| {
        print_block(out, &document.root, 0);
        out.line(format!("{blocks} blocks, {attributes} attributes, {} warnings", document.warnings.len()));
    })
}

pub fn sound_info(context: &mut Context, name: &str) -> Result<Outcome> {
    let sound = context.asset::<Sound>(name)?;
    let outline = Outline::of(&sound);
    let spectrum = Spectrum::of(&sound);
    let value = json!({
        "name": sound.name, "seconds": sound.length(), "format": sound.format, "rate": sound.rate, "channels": sound.channels,
        "audible_seconds": outline.audible_length(), "onsets": spectrum.onsets(), "strikes": spectrum.strikes, "peak": outline.peak,
    });
    context.out.json_or_text(&value, |out| {
        out.line(format!(
            "{}: {}, audible for {}; {}",
            sound.name,
            sound.length(),
            outline.audible_length(),
            sound.describe()
        ));
        let rows = spectrum
            .strikes
            .iter()
            .map(|strike| [strike.at.to_string(), format!("{:.2}", strike.strength)]);
        out.table([">strike at", ">strength"], rows);
    })
}

pub fn export_gltf(context: &mut Context, args: GltfArgs) -> Result<Outcome> {
    // A template needs sources, even when the mesh is a file on disk.
    if args.template.is_some() {
        context.need_sources();
    }
    let assets: Vec<_> = args.mesh.iter().chain(&args.clips).map(String::as_str).collect();
    let builder = context.open(&assets)?;
    let mut shown =
        view_options::object(&builder.content, args.mesh.as_deref(), args.template.as_deref())?
            .unwrap_or_default();
    if let (Shown::Mesh { texture_source, .. }, Some(set)) = (&mut shown, args.texture_set) {
        *texture_source = TextureSource::Set(set);
    }
    view_options::apply_equip(&args.equip, &mut shown)?;
    if !args.clips.is_empty() && (args.chore.is_some() || args.stance.is_some()) {
        context.problems.warn("--chore and --stance are ignored, since clips are named".into());
    }
    let clips = if args.template.is_some() && args.clips.is_empty() {
        let choice = ChoreChoice { name: args.chore, stance: args.stance, clip: None };
        // So that a chore which it lacks is refused, and not exported as nothing.
        if let Some(animation) = shown.animation_mut() {
            *animation = AnimationChoice::Chore(choice.clone());
        }
        Clips::Chores(choice)
    } else {
        let beside = args.mesh.as_deref().map(stem);
        let address =
            |clip: &String| view_options::address(&builder.content, Kind::Clip, clip, beside);
        Clips::Files(args.clips.iter().map(address).collect::<Result<_>>()?)
    };
    let done = export::gltf(&builder, &View { shown, ..View::default() }, &clips, &args.output)?;
    context.problems.include(&done.problems);
    context.out.json_or_text(&done, |out| {
        out.line(format!(
            "wrote {}: {} bones, {} clips",
            done.file.display(),
            done.bones,
            done.clips
        ))
    })
}

pub fn import_texture(context: &mut Context, picture: &Path, to: &Path) -> Result<Outcome> {
    let plan = if painting::is_a_folder(to) || context.names_sources() {
        painting::RawPlan::new(&context.content(&[])?.into(), picture, to)?
    } else {
        painting::RawPlan::alone(picture, to)
    };
    let done = plan.carry_out()?;
    if let Some(copy) = done.backup.as_ref().filter(|_| plan.top.is_some()) {
        super::output::say(&format!("the old texture is kept as {}", copy.display()));
    }
    context.out.json_or_text(&done, |out| {
        out.line(format!(
            "wrote {}: {}×{}, with {}",
            done.file.display(),
            done.width,
            done.height,
            crate::units::counted(done.surfaces - 1, "mip")
        ))
    })
}
