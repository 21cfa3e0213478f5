//! Small pictures, made in the background for what is in view and dropped when long out of it.

use std::collections::HashMap;

use egui::{ColorImage, TextureHandle, TextureOptions};
use rayon::prelude::*;

use super::Env;
use crate::formats::picture::Picture;
use crate::modding::gallery::Item;
use crate::project::FrameBuilder;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::Changed;

const SIDE: u32 = 128;
/// About 50 MB, and more than a 4K window shows at once.
pub const MOST_KEPT: usize = 800;
/// Few at a time, so that work follows the scrolling closely.
const BATCH: usize = 6;

type Batch = Vec<(Item, Result<Picture, String>)>;

#[derive(Default)]
pub struct Thumbnails {
    builder: Changed<Same<FrameBuilder>>,
    /// Each with the pass in which it was last shown.
    kept: HashMap<Item, (u64, Result<TextureHandle, String>)>,
    wanted: Vec<Item>,
    batch: Query<Vec<Item>, Batch>,
    taken: Changed<Same<Batch>>,
    pass: u64,
}

impl Thumbnails {
    /// None until it has been made.
    pub fn of(&mut self, item: &Item) -> Option<&Result<TextureHandle, String>> {
        let Some((seen, thumbnail)) = self.kept.get_mut(item) else {
            self.wanted.extend((self.wanted.len() < BATCH).then(|| item.clone()));
            return None;
        };
        *seen = self.pass;
        Some(thumbnail)
    }

    /// Before the grid is drawn: takes in what has been made.
    pub fn begin(&mut self, ctx: &egui::Context, env: &Env) {
        self.pass += 1;
        if self.builder.to(&env.query_context.builder) {
            self.kept.clear();
        }
        let made = self.batch.latest(&env.query_context).ready();
        for (item, picture) in
            made.filter(|made| self.taken.to(&Same::of(made))).iter().flat_map(|made| made.iter())
        {
            let upload = |picture: &Picture| {
                let size = picture.size().map(|side| side as usize);
                let image = ColorImage::from_rgba_unmultiplied(size, picture.pixels.as_flattened());
                ctx.load_texture("thumbnail", image, TextureOptions::LINEAR)
            };
            self.kept.insert(
                item.clone(),
                (self.pass, picture.as_ref().map(upload).map_err(String::clone)),
            );
        }
        if self.kept.len() > MOST_KEPT {
            let mut passes: Vec<_> = self.kept.values().map(|(seen, _)| *seen).collect();
            let oldest = *passes.select_nth_unstable(MOST_KEPT / 4).1;
            self.kept.retain(|_, (seen, _)| *seen > oldest || *seen + 1 >= self.pass);
        }
    }

    /// After it: starts on what it lacked.
    pub fn end(&mut self, env: &Env) {
        let items = std::mem::take(&mut self.wanted);
        let builder = env.builder.clone();
        if !items.is_empty() {
            self.batch.get(&env.query_context, items.clone(), move |_| {
                let make = |item: Item| {
                    let picture =
                        item.thumbnail(&builder, SIDE).map_err(|error| format!("{error:#}"));
                    (item, picture)
                };
                items.into_par_iter().map(make).collect()
            });
        }
    }
}
