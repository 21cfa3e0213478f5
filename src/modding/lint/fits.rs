//! Files that exist, and do not go together.

use rayon::prelude::*;

use super::scope::Mod;
use super::{Fault, Finding};
use crate::content::template::Template;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::rig::motion;
use crate::sources::{Place, Problems};

fn of_template(the_mod: &Mod, template: &Template) -> Vec<Finding> {
    let content = the_mod.content;
    let unsaid = &mut Problems::default();
    let mut found = Vec::new();
    let Some(model) = template.model() else { return found };
    let Some(mesh) = content.get::<Mesh>(&model.text, unsaid) else { return found };
    // Where the game's template gives one half, the mod's line is the one that gives the other.
    let own_line =
        |place: Place| [place, model.place].into_iter().find(|place| the_mod.holds(place.file));
    for (slot, texture) in
        template.textures().into_iter().filter(|(slot, _)| *slot >= mesh.textures.len())
    {
        let message = format!(
            "{} has {} texture slot(s), counted from 0, so {} in slot {slot} is never used",
            mesh.name,
            mesh.textures.len(),
            texture.text
        );
        found.extend(
            own_line(texture.place)
                .map(|place| Finding::new(content, Fault::Slot, &texture.text, place, message)),
        );
    }
    for chore in template.clips() {
        let Some((clip, place)) =
            content.get::<Clip>(&chore.name, unsaid).zip(own_line(chore.entry.place))
        else {
            continue;
        };
        if motion::fit(&mesh, &clip) < motion::FITS {
            let moved = motion::tracks_of(&mesh, &clip).iter().flatten().count();
            let message = format!(
                "the clip {} has {} bones, and moves {moved} of the {} of {}",
                clip.name,
                clip.tracks.len(),
                mesh.bones.len(),
                mesh.name
            );
            found.push(Finding::new(content, Fault::Unfit, &clip.name, place, message));
        }
    }
    found
}

pub fn find(the_mod: &Mod) -> Vec<Finding> {
    the_mod
        .templates
        .par_iter()
        .flat_map_iter(|(template, _)| of_template(the_mod, template))
        .collect()
}
