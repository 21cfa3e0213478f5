//! A machine on trial, in its own art and in art as dark as the game's can be.

use std::path::Path;

use glam::Vec3;
use tempfile::TempDir;

use super::secrets::Secret;
use crate::formats::texture::{self, Texture};
use crate::formats::{Kind, asp};
use crate::project::{FrameBuilder, View};
use crate::rig::Bounds;
use crate::tests::{differing, folder, open, paint, view};

const DARKNESS: f32 = 0.25;
/// The mean, before any light. A retail screenshot is about as dark behind its dialogs.
const MOST_DARK_LEVEL: f32 = 25.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Art {
    #[default]
    Bright,
    Dark,
    /// The demo's, with a shadow that is painted before a door and lies nearer. So the depth test hides the door.
    NearShadow,
}

pub struct Subject {
    pub name: &'static str,
    /// By [`Art`].
    arts: Vec<FrameBuilder>,
    _folders: Vec<TempDir>,
}

fn near_shadow(demo: &FrameBuilder) -> TempDir {
    let part = demo.machine.part("rightside").unwrap();
    let loaded = part.mesh.as_ref().unwrap();
    let mut mesh = (*loaded.data).clone();
    let door = mesh.bone_named("WindowDoor").unwrap();
    let of_the_door = mesh.corners.iter().filter(|corner| corner.main_bone() == door);
    let Bounds { min, max } = Bounds::around(of_the_door.map(|corner| corner.position)).unwrap();
    let middle = (min + max) / 2.0;
    for &index in loaded.subset_triangles(part.spec.shadows[0]).as_flattened() {
        let corner = &mut mesh.corners[index as usize];
        let was = loaded.corners[index as usize];
        let side = Vec3::from((was.uv.0.round() - 0.5, 0.0));
        corner.position = (middle + side * (max - min)).with_z(max.z + 0.002);
    }
    folder(&[(&format!("{}.asp", loaded.name), &asp::write(&mesh))])
}

fn darkened_textures(builder: &FrameBuilder) -> TempDir {
    let content = &builder.content;
    let darkened = |id| {
        let mut levels = content.library.load::<Texture>(id).ok()?.levels.clone();
        for texel in levels.iter_mut().flat_map(|level| &mut level.texels) {
            for channel in &mut texel[..3] {
                *channel = (f32::from(*channel) * DARKNESS).round() as u8;
            }
        }
        let name = format!("{}.raw", content.sources().stem(id));
        Some((name, texture::write(&Texture::new("RAW", levels))))
    };
    let files: Vec<_> = content.named(Kind::Texture, "").into_iter().filter_map(darkened).collect();
    folder(&Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))))
}

fn brightness(builder: &FrameBuilder) -> f32 {
    let picture = paint(&builder.frame(&View::default()).unwrap());
    picture.pixels.iter().map(|pixel| f32::from(pixel[1])).sum::<f32>()
        / picture.pixels.len() as f32
}

impl Subject {
    fn new(name: &'static str, arts: Vec<FrameBuilder>, folders: Vec<TempDir>) -> Self {
        let dark = brightness(&arts[Art::Dark as usize]);
        assert!(dark < MOST_DARK_LEVEL, "{dark}");
        Self { name, arts, _folders: folders }
    }

    pub fn demo() -> Self {
        let bright = open(&[], true, None);
        let folders = [darkened_textures(&bright), near_shadow(&bright)];
        let [dark, near] = folders.each_ref().map(|folder| open(&[folder.path()], true, None));
        Self::new("demo", vec![bright, dark, near], folders.into())
    }

    /// `files` holds what the machine file names.
    pub fn loose(files: TempDir, machine_file: &str) -> Self {
        let with = |paths: &[&Path]| open(paths, false, Some(machine_file));
        let bright = with(&[files.path()]);
        let textures = darkened_textures(&bright);
        let dark = with(&[files.path(), textures.path()]);
        Self::new("real", vec![bright, dark], vec![files, textures])
    }

    pub fn art(&self, art: Art) -> &FrameBuilder {
        &self.arts[art as usize]
    }
}

#[test]
fn under_a_near_shadow_the_depth_test_looks_like_an_open_door() {
    let subject = Subject::demo();
    let picture = |view: &View| paint(&subject.art(Art::NearShadow).frame(view).unwrap());
    let shut = view("sp", None);
    let mut tested = shut.clone();
    tested.options.depth = true;
    let [shut, open, tested] =
        [&shut, &Secret::open_door().applied_to(&shut), &tested].map(picture);
    let [door, left] = [&shut, &tested].map(|other| differing(other, &open, 24));
    let still_wrong = door.iter().filter(|pixel| left.contains(pixel)).count();
    assert!(door.len() > 2000 && 4 * still_wrong < door.len(), "{still_wrong} of {}", door.len());
}
