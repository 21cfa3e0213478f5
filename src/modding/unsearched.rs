//! What could name a file, and was not searched because it is not open.

use crate::content::Content;
use crate::content::maps::is_in_a_map;
use crate::formats::Kind;
use crate::sources::{FileId, Tier};

/// The game has more than this of each of these kinds, and few mods have.
const MANY: usize = 100;
pub const CAMPAIGN: &str = "/world/maps/map_world/";

/// Such as "the game's maps". `is_own` picks the files that are known not to be the game's.
pub fn of(content: &Content, is_own: impl Fn(FileId) -> bool, is_a_texture: bool) -> Vec<String> {
    let sources = content.sources();
    let has_kind = |kind| {
        let is_the_games = |id| !is_own(id) && sources.source(id).tier > Tier::Demo;
        let of_kind = |&id: &FileId| {
            sources.kind(id) == kind && is_the_games(id) && !is_in_a_map(sources, id)
        };
        sources.files().filter(of_kind).nth(MANY).is_some()
    };
    let parts = [
        ("templates", has_kind(Kind::Gas)),
        ("scripts", has_kind(Kind::Script)),
        ("maps", sources.winners_under(CAMPAIGN).next().is_some()),
        ("meshes", !is_a_texture || has_kind(Kind::Mesh)),
    ];
    let closed = parts.into_iter().filter(|(_, is_open)| !is_open);
    let unread = content.index().unread.iter().take(3);
    let unread = unread.map(|&id| format!("{} (it cannot be read)", sources.path(id)));
    closed.map(|(part, _)| format!("the game's {part}")).chain(unread).collect()
}
