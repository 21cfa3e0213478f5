//! The panes.

mod archives;
mod atlas;
mod audit;
mod bones;
mod changes;
mod check;
mod clips;
mod curves;
mod decoder;
mod draws;
mod gallery;
mod graph;
mod inspector;
mod interfaces;
mod lint;
mod machine;
mod matcher;
mod miniature;
mod objects;
mod port;
mod problems;
mod receipts;
mod reference;
mod ruler;
mod scope;
mod search;
mod solver;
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
    ($($pane:ident $module:ident,)*) => {
        /// What each pane remembers for itself, such as its filter or zoom.
        #[derive(Default)]
        pub struct Panes { $(pub $module: $module::$pane),* }

        impl Panes {
            pub fn show(&mut self, pane: Pane, ui: &mut Ui, env: &mut Env) {
                match pane { $(Pane::$pane => self.$module.show(ui, env)),* }
            }
        }
    };
}

panes! {
    Viewport viewport,
    Port port,
    Lint lint,
    Search search,
    Uses uses,
    Gallery gallery,
    Match solver,
    Interfaces interfaces,
    Archives archives,
    Objects objects,
    Inspector inspector,
    Subsets subsets,
    Bones bones,
    Curves curves,
    Atlas atlas,
    Text text,
    Draws draws,
    Changes changes,
    Why why,
    Swaps swaps,
    Reference reference,
    Ruler ruler,
    Sounds sounds,
    Matcher matcher,
    Timeline timeline,
    Graph graph,
    Clips clips,
    Machine machine,
    Decoder decoder,
    Audit audit,
    Receipts receipts,
    Check check,
    Problems problems,
}
