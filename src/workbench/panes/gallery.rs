//! Objects, meshes and textures, by their looks.

use crate::workbench::icons;
use egui::text::LayoutJob;
use egui::{Color32, Rect, Sense, Ui, Vec2, vec2};

use super::Env;
use super::thumbnails::Thumbnails;
use crate::content::references::AssetKind;
use crate::disk;
use crate::modding::gallery::{BrowseFilter, Item, has_a_picture};
use crate::modding::other_version::OtherVersion;
use crate::workbench::command::Command;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::stepping::Stepping;
use crate::workbench::widgets::{self, BAD, DIM, WHOLE};

const LEAST_SIDE: f32 = 100.0;
/// Two lines, since names are long and differ at their ends.
const CAPTION: f32 = 32.0;

/// With the words that are sought, and the version that things must differ from.
type Asked = (BrowseFilter, Option<AssetKind>, String, Option<Same<OtherVersion>>);

#[derive(Default)]
pub struct Gallery {
    asset_kind: Option<AssetKind>,
    items: Query<Asked, Vec<Item>>,
    summary: Query<BrowseFilter, String>,
    thumbnails: Thumbnails,
    /// By name, which outlives a reload.
    chosen: Option<(AssetKind, String)>,
}

fn asset_kind_name(asset_kind: Option<AssetKind>) -> String {
    match asset_kind {
        None => "All kinds".into(),
        Some(AssetKind::Template) => "Objects".into(),
        Some(asset_kind) => {
            let plural = asset_kind.plural();
            plural[..1].to_uppercase() + &plural[1..]
        }
    }
}

/// Chooses among the folders and tanks that were opened. `nothing` is what no choice is called.
pub fn root_ui(ui: &mut Ui, env: &mut Env, name: &str, nothing: &str) {
    let mut root = env.state.focus.browse_filter.root.clone();
    let current = root.as_deref().map_or(nothing.into(), disk::file_name);
    widgets::choice(ui, name, 130.0, current, |ui| {
        ui.selectable_value(&mut root, None, nothing);
        for path in &env.state.loading.asked().opening.paths {
            let name = widgets::legible(ui, &disk::file_name(path));
            ui.selectable_value(&mut root, Some(path.clone()), name);
        }
    });
    if root != env.state.focus.browse_filter.root {
        env.send(Command::Browse(BrowseFilter { root, folder: String::new() }));
    }
}

impl Gallery {
    fn is_chosen(&self, item: &Item) -> bool {
        self.chosen
            .as_ref()
            .is_some_and(|(asset_kind, name)| *asset_kind == item.asset_kind && *name == item.name)
    }

    fn choose(&mut self, env: &mut Env, item: &Item) {
        self.chosen = Some((item.asset_kind, item.name.clone()));
        env.send(match item.asset_kind {
            AssetKind::Template => Command::Follow(item.name.clone()),
            _ => Command::ShowFile(item.file),
        });
    }

    /// True if it was clicked.
    fn tile_ui(&mut self, ui: &mut Ui, env: &Env, item: &Item, size: Vec2) -> bool {
        let (tile, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let painter = ui.painter();
        let visuals = ui.visuals();
        if self.is_chosen(item) {
            painter.rect_filled(tile, 3.0, visuals.selection.bg_fill);
        } else if response.hovered() {
            painter.rect_filled(tile, 3.0, visuals.widgets.hovered.weak_bg_fill);
        }
        let (frame, caption) = tile.shrink(3.0).split_top_bottom_at_y(tile.bottom() - CAPTION);
        painter.rect_filled(frame, 2.0, visuals.extreme_bg_color);
        let mut about = format!("{}, in {}", item.name, env.content.sources().describe(item.file));
        match self.thumbnails.of(item) {
            None => {}
            Some(Ok(picture)) => {
                let size = picture.size_vec2() * (frame.size() / picture.size_vec2()).min_elem();
                painter.image(
                    picture.id(),
                    Rect::from_center_size(frame.center(), size),
                    WHOLE,
                    Color32::WHITE,
                );
            }
            Some(Err(cause)) => {
                let words = format!("{} Unreadable", icons::WARNING);
                widgets::text_in(ui, painter, frame.shrink(4.0), &words, BAD, false);
                about.clone_from(cause);
            }
        }
        let small = widgets::SMALL;
        if item.asset_kind != AssetKind::TEXTURE
            && painter.clip_rect().contains(frame.left_bottom())
        {
            widgets::tag(
                ui,
                painter,
                frame.left_bottom() + vec2(3.0, -14.0),
                &match item.alike {
                    0 => item.asset_kind.noun().into(),
                    alike => format!("and {alike} alike"),
                },
                DIM,
            );
        }
        let mut name = LayoutJob::simple(
            widgets::legible(
                ui,
                &icons::marked(
                    &item.name,
                    env.state.other().is_some_and(|it| it.changes(env.content, item)),
                ),
            ),
            small,
            visuals.text_color(),
            caption.width(),
        );
        name.wrap.max_rows = 2;
        name.wrap.break_anywhere = true;
        painter.galley(
            caption.min + vec2(0.0, 1.0),
            painter.layout_job(name),
            visuals.text_color(),
        );
        let label = format!("{} {}", item.asset_kind.noun(), item.name);
        widgets::named(response, &label).on_hover_text(widgets::legible(ui, &about)).clicked()
    }

    fn grid_ui(&mut self, ui: &mut Ui, env: &mut Env, items: &[Item]) {
        let width = ui.available_width() - 8.0;
        let columns = ((width / LEAST_SIDE) as usize).max(1);
        let size = Vec2::splat(width / columns as f32) + vec2(0.0, CAPTION - 8.0);
        let keys = Stepping::begin(ui, "Thumbnails");
        let place = items.iter().position(|item| self.is_chosen(item));
        let moved = keys.moved(place, columns, items.len());
        if let Some(index) = moved {
            self.choose(env, &items[index]);
        }
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        self.thumbnails.begin(ui.ctx(), env);
        let area = egui::ScrollArea::vertical().auto_shrink(false);
        area.show_rows(ui, size.y, items.len().div_ceil(columns), |ui, rows| {
            if let Some(index) = moved {
                let top = ((index / columns) as f32 - rows.start as f32) * size.y;
                ui.scroll_to_rect(
                    Rect::from_min_size(ui.max_rect().min + vec2(0.0, top), size),
                    None,
                );
            }
            for row in items.chunks(columns).take(rows.end).skip(rows.start) {
                ui.horizontal(|ui| {
                    for item in row {
                        if ui.push_id(item, |ui| self.tile_ui(ui, env, item, size)).inner {
                            self.choose(env, item);
                            keys.take_the_keys(ui);
                        }
                    }
                });
            }
        });
        self.thumbnails.end(env);
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env, words: &str) {
        let browse_filter = env.state.focus.browse_filter.clone();
        ui.horizontal(|ui| {
            root_ui(ui, env, "Source to browse", "Every source");
            widgets::choice(ui, "Kind of picture", 90.0, asset_kind_name(self.asset_kind), |ui| {
                for asset_kind in
                    [None].into_iter().chain(AssetKind::all().filter(has_a_picture).map(Some))
                {
                    ui.selectable_value(
                        &mut self.asset_kind,
                        asset_kind,
                        asset_kind_name(asset_kind),
                    );
                }
            });
        });
        if !browse_filter.folder.is_empty() {
            let label = widgets::legible(ui, &format!("× Only {}", browse_filter.folder));
            if ui
                .add(egui::Button::new(label).truncate())
                .on_hover_text("Show every folder")
                .clicked()
            {
                env.send(Command::Browse(BrowseFilter {
                    folder: String::new(),
                    ..browse_filter.clone()
                }));
            }
        }
        if !env.has_all_templates(ui) {
            return;
        }
        let builder = env.builder.clone();
        let filter = browse_filter.clone();
        let summary = self.summary.get(&env.query_context, browse_filter.clone(), move |_| {
            filter.summary(&builder.content)
        });
        if let Some(summary) = summary.ready().filter(|summary| !summary.is_empty()) {
            ui.label(format!("It holds {summary}.")).on_hover_text(
                "Only textures, meshes and templates whose mesh is open have a picture",
            );
        }
        let builder = env.builder.clone();
        let other = env.state.only_changes().cloned();
        let key = (browse_filter, self.asset_kind, words.to_owned(), other.as_ref().map(Same::of));
        let items = self.items.get(&env.query_context, key.clone(), move |_| {
            let is_wanted =
                |item: &Item| other.as_ref().is_none_or(|it| it.changes(&builder.content, item));
            key.0.items(&builder.content, key.1, &key.2, is_wanted)
        });
        match items.or_say(ui, "Listing") {
            Some(items) if items.is_empty() && env.state.only_changes().is_some() => widgets::hint(
                ui,
                "Nothing here with a picture differs. Archives lists every file that does.",
            ),
            Some(items) if items.is_empty() => widgets::hint(
                ui,
                "No texture, mesh or object with its mesh fits that. Choose another source or kind above.",
            ),
            Some(items) => self.grid_ui(ui, env, &items),
            None => {}
        }
    }
}
