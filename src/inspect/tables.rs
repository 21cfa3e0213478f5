//! The tables that the command line prints and the window exports, as JSON.

use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::formats::terrain::{Door, Spot, Terrain};
use crate::project::{FrameBuilder, Plan, View};
use crate::rig::ownership::UvBox;
use crate::rig::{Posed, motion, ownership};
use crate::scene::camera::Scale;
use crate::scene::draw::{Blend, bounds_of};
use crate::scene::{Basis, Draw, Frame, fragment};
use crate::sources::Loaded;
use crate::units::{Fraction, UiRect};
use serde::Serialize;
use serde_json::{Value, json};

pub fn subsets(mesh: &Loaded<Mesh>) -> Value {
    let subset = |index| {
        json!({
            "index": index,
            "texture": mesh.authored_texture(index),
            "slot": mesh.subsets[index].slot,
            "triangles": mesh.subset_triangles(index).len(),
            "bones": ownership::owners(mesh, index),
        })
    };
    let subsets: Vec<_> = (0..mesh.subsets.len()).map(subset).collect();
    json!({ "name": mesh.name, "version": mesh.version.to_string(), "bone_count": mesh.bones.len(), "subsets": subsets })
}

pub fn node(mesh: &Loaded<Mesh>, terrain: &Terrain) -> Value {
    let surface = |index| json!({ "texture": mesh.authored_texture(index), "triangles": mesh.subset_triangles(index).len() });
    let door = |door: &Door| json!({ "id": door.id, "position": door.place.position, "rotation": door.place.rotation });
    let spot = |spot: &Spot| json!({ "name": spot.name, "position": spot.position });
    json!({
        "name": mesh.name,
        "version": mesh.version.to_string(),
        "triangles": mesh.triangles.len(),
        "vertices": mesh.corners.len(),
        "bbox": terrain.bounds,
        "surfaces": (0..mesh.subsets.len()).map(surface).collect::<Vec<_>>(),
        "doors": terrain.doors.iter().map(door).collect::<Vec<_>>(),
        "spots": terrain.spots.iter().map(spot).collect::<Vec<_>>(),
        "floor_triangles": terrain.floor.len(),
        "water_triangles": terrain.water.len(),
    })
}

pub fn pose(posed: &Posed, scale: Scale) -> Value {
    let bone = |(index, bone): (usize, &crate::formats::asp::Bone)| {
        let world = posed.pose.world[index];
        let local = posed.pose.local[index];
        json!({
            "name": bone.name,
            "parent": bone.parent,
            "position": world.position,
            "rotation": world.rotation,
            "local_position": local.position,
            "pixel": scale.ui_from_world(world.position),
        })
    };
    let subset = |index| json!({ "index": index, "bbox": posed.bounds(index), "rect": posed.bounds(index).map(|b| scale.rect(b)) });
    json!({
        "mesh": posed.mesh.name,
        "clip": posed.clip.as_ref().map(|clip| &clip.name),
        "fraction": posed.fraction,
        "seconds": posed.clip.as_ref().map(|clip| posed.fraction.of(clip.length)),
        "px_per_unit": scale.0,
        "bones": posed.mesh.bones.iter().enumerate().map(bone).collect::<Vec<_>>(),
        "subsets": (0..posed.mesh.subsets.len()).map(subset).collect::<Vec<_>>(),
    })
}

pub fn clip(clip: &Loaded<Clip>) -> Value {
    let bone = |track: &crate::formats::prs::Track| json!({ "name": track.bone, "rotation_keys": track.rotations.len(), "position_keys": track.positions.len(), "moves": motion::moves(track) });
    json!({
        "name": clip.name,
        "version": clip.version.to_string(),
        "length": clip.length,
        "still": motion::is_still(clip),
        "travel": clip.travel,
        "notes": notes(&clip.notes),
        "bones": clip.tracks.iter().map(bone).collect::<Vec<_>>(),
        "info": clip.info,
    })
}

/// The rect and the UVs, V from the bottom, of a draw that is no mesh's.
pub fn flat_box(frame: &Frame, draw: &Draw) -> Option<(UiRect, UvBox)> {
    let bounds = bounds_of(draw.faces().filter(|_| draw.posed().is_none()))?;
    Some((frame.scale.rect(bounds), UvBox::around(draw.faces().flatten().map(|vertex| vertex.uv))?))
}

/// What holds for every draw of a mesh.
pub fn render_state(frame: &Frame) -> Value {
    let options = &frame.options;
    json!({
        "size": options.size,
        "camera": if options.orbit.is_some() { "orbit" } else { "orthographic" },
        "background": frame.projection().background,
        "cull": if options.cull { "back" } else { "none" },
        "front_face": "counter_clockwise",
        "depth_test": options.depth,
        "lit": options.lit,
        "blend": "straight_alpha",
        "alpha_test": fragment::ALPHA_TEST,
        "filter": "trilinear",
        "wrap": "repeat",
        "srgb": false,
    })
}

/// `frame` is the view's, made on `plan`.
pub fn frame(builder: &FrameBuilder, plan: &Plan, view: &View, frame: &Frame) -> Value {
    let draw = |draw: &Draw| {
        json!({
            "mesh": draw.mesh_name(),
            "subset": draw.key.subset,
            "clip": draw.posed().and_then(|posed| Some(&posed.clip.as_ref()?.name)),
            "fraction": draw.posed().map_or(Fraction::START, |posed| posed.fraction),
            "texture": draw.binding.name(),
            "draw": draw.key,
            "shadow": draw.is_shadow,
            "solid": draw.material.blend == Blend::Solid,
            "basis": draw.basis,
            "tint": draw.material.tint,
            "rect": flat_box(frame, draw).map(|flat| flat.0),
            "uv": flat_box(frame, draw).map(|flat| flat.1), })
    };
    let piece = |draw: &Draw| {
        json!({
            "draw": draw.key,
            "rect": flat_box(frame, draw).map(|flat| flat.0),
            "uv": flat_box(frame, draw).map(|flat| flat.1),
            "texture": draw.binding.name(),
            "tint": draw.material.tint,
            "stand_in": draw.is_stand_in,
            "file": draw.source.map(|place| builder.content.sources().path(place.file)),
            "line": draw.source.and_then(|place| place.line),
            "basis": draw.basis,
        })
    };
    let (flat, solid): (Vec<_>, Vec<_>) = frame.shown().partition(|draw| draw.key.part.is_widget());
    let moment = builder.moment(plan, view);
    let moment = moment.as_ref();
    let object = plan.object().map(|object| {
        json!({
            "name": object.name,
            "textures_from": object.template.as_ref().map(|template| template.name()),
            "templates": object.used_by,
            "texture_set": object.texture_set,
            "texture_sets": object.texture_sets,
            "scale": object.scale,
            "chore": object.chore.as_ref().map(|chore| &chore.chore),
            "stance": object.chore.as_ref().and_then(|chore| chore.stance),
            "loops": object.loops(),
            "remarks": object.remarks(frame),
        })
    });
    let is_edited = !builder.edits_for(&builder.scope(plan, view), view).is_empty();
    let objects_basis = match plan {
        _ if is_edited => Basis::User,
        Plan::Interface(_) => Basis::Guess,
        Plan::Menu(_) | Plan::Object(_) => Basis::Measured,
    };
    json!({
        "state": moment.map_or("", |moment| &moment.screen),
        "row": moment.map(|moment| moment.row.to_string()).unwrap_or_default(),
        "basis": moment.map_or(objects_basis, |moment| moment.basis),
        "seconds": builder.seconds(plan, view),
        "px_per_unit": frame.scale.0,
        "render": render_state(frame),
        "input_locked": moment.is_some_and(|moment| moment.input_locked),
        "sounds": moment.map_or_else(|| builder.cues(plan, view), |moment| moment.sounds.clone()),
        "draws": solid.into_iter().map(draw).collect::<Vec<_>>(),
        "interface": flat.into_iter().map(piece).collect::<Vec<_>>(),
        "widgets": builder.widgets(plan, view),
        "object": object,
    })
}

/// Indented JSON with numbers as short as their precision allows, and no raw control characters.
pub fn to_json(value: &impl Serialize) -> anyhow::Result<String> {
    fn narrow(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(narrow),
            Value::Object(fields) => fields.values_mut().for_each(narrow),
            // A whole number may be a count or a size, which an f32 would round.
            Value::Number(number) if number.as_f64().is_some_and(|wide| wide.fract() != 0.0) => {
                let short =
                    number.as_f64().and_then(|wide| (wide as f32).to_string().parse::<f64>().ok());
                *value = short.into();
            }
            _ => {}
        }
    }
    let mut value = serde_json::to_value(value)?;
    narrow(&mut value);
    let mut text = String::new();
    for c in serde_json::to_string_pretty(&value)?.chars() {
        if c.is_control() && c != '\n' {
            text.push_str(&format!("\\u{:04x}", u32::from(c)))
        } else {
            text.push(c)
        }
    }
    Ok(text + "\n")
}

pub fn notes(notes: &[crate::formats::prs::Note]) -> Value {
    notes.iter().map(|note| json!({ "token": note.name(), "fraction": note.at })).collect()
}
