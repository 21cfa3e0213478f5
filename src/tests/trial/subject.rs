//! A machine on trial, in its own art and in art as dark as the game's can be.

use std::path::Path;

use tempfile::TempDir;

use crate::formats::Kind;
use crate::formats::texture::{self, Texture};
use crate::project::{FrameBuilder, View};
use crate::tests::{folder, open, paint};

const DARKNESS: f32 = 0.25;
/// The mean, before any light. A retail screenshot is about as dark behind its dialogs.
const MOST_DARK_LEVEL: f32 = 25.0;

pub struct Subject {
    pub bright: FrameBuilder,
    pub dark: FrameBuilder,
    _folders: Vec<TempDir>,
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
    fn new(bright: FrameBuilder, dark: FrameBuilder, folders: Vec<TempDir>) -> Self {
        assert!(brightness(&dark) < MOST_DARK_LEVEL, "{}", brightness(&dark));
        Self { bright, dark, _folders: folders }
    }

    pub fn demo() -> Self {
        let bright = open(&[], true, None);
        let textures = darkened_textures(&bright);
        Self::new(bright, open(&[textures.path()], true, None), vec![textures])
    }

    /// `files` holds what the machine file names.
    pub fn loose(files: TempDir, machine_file: &str) -> Self {
        let with = |paths: &[&Path]| open(paths, false, Some(machine_file));
        let bright = with(&[files.path()]);
        let textures = darkened_textures(&bright);
        let dark = with(&[files.path(), textures.path()]);
        Self::new(bright, dark, vec![files, textures])
    }

    pub fn art(&self, is_dark: bool) -> &FrameBuilder {
        if is_dark { &self.dark } else { &self.bright }
    }
}
