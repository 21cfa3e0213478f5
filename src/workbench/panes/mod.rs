//! The panes.

mod archives;
mod atlas;
mod bad_weights;
mod bones;
mod changes;
mod curves;
mod differences;
mod draws;
mod film_lane;
mod gallery;
mod graph;
mod inspector;
mod interfaces;
mod miniature;
mod objects;
mod overlaying;
mod place;
mod port;
mod problems;
mod receipts;
mod reference;
mod ruler;
mod scope;
mod search;
mod sounds;
mod subsets;
mod swaps;
mod text;
mod thumbnails;
mod timeline;
mod uses;
mod viewport;
mod why;

pub use timeline::DraggedSound;

use super::env::Env;
use super::pane::Pane;
use egui::Ui;

macro_rules! panes {
    ($($pane:ident: $module:ident::$state:ident,)*) => {
        /// What each pane remembers for itself, such as its filter or zoom.
        #[derive(Default)]
        pub struct Panes { $(pub $module: $module::$state),* }

        impl Panes {
            pub fn show(&mut self, pane: Pane, ui: &mut Ui, env: &mut Env) {
                match pane { $(Pane::$pane => self.$module.show(ui, env)),* }
            }
        }
    };
}

panes! {
    Viewport: viewport::ViewportPane,
    Port: port::PortPane,
    Search: search::SearchPane,
    Uses: uses::UsesPane,
    Interfaces: interfaces::InterfacesPane,
    Archives: archives::ArchivesPane,
    Objects: objects::ObjectsPane,
    Inspector: inspector::InspectorPane,
    Subsets: subsets::SubsetsPane,
    Bones: bones::BonesPane,
    Curves: curves::CurvesPane,
    Atlas: atlas::AtlasPane,
    Text: text::TextPane,
    Draws: draws::DrawsPane,
    Changes: changes::ChangesPane,
    Why: why::WhyPane,
    Swaps: swaps::SwapsPane,
    Reference: reference::ReferencePane,
    Ruler: ruler::RulerPane,
    Sounds: sounds::SoundsPane,
    Timeline: timeline::TimelinePane,
    Graph: graph::GraphPane,
    Receipts: receipts::ReceiptsPane,
    Problems: problems::ProblemsPane,
}
