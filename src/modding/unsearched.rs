//! What could name a file, and was not searched because it is not open.

use crate::content::Content;
use crate::content::references::is_in_a_map;
use crate::formats::Kind;
use crate::sources::{FileId, Tier};

/// The game has more than this of each of these kinds, and few mods have.
const MANY: usize = 100;

/// Such as "the game's maps". `is_own` picks the files that are known not to be the game's.
pub fn of(content: &Content, is_own: impl Fn(FileId) -> bool, is_a_texture: bool) -> Vec<String> {
    let sources = content.sources();
    let has_many = |wanted: &dyn Fn(FileId) -> bool| {
        let others =
            sources.files().filter(|&id| !is_own(id) && sources.source(id).tier > Tier::Demo);
        others.filter(|&id| wanted(id)).nth(MANY).is_some()
    };
    let has_kind = |kind| has_many(&|id| sources.kind(id) == kind && !is_in_a_map(sources, id));
    let parts = [
        ("templates", has_kind(Kind::Gas)),
        ("scripts", has_kind(Kind::Script)),
        ("maps", has_many(&|id| is_in_a_map(sources, id))),
        ("meshes", !is_a_texture || has_kind(Kind::Mesh)),
    ];
    let closed = parts.into_iter().filter(|(_, is_open)| !is_open);
    let unread = content.index().unread.iter().take(3);
    let unread = unread.map(|&id| format!("{} (it cannot be read)", sources.path(id)));
    closed.map(|(part, _)| format!("the game's {part}")).chain(unread).collect()
}
