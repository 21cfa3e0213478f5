//! The mod's art that nothing names. Somebody will delete what is called unused, so any way in which
//! the game could still reach a file keeps it off the list.

use super::absent::Judged;
use super::scope::Scope;
use super::{Finding, FindingKind};
use crate::content::maps::is_in_a_map;
use crate::content::references::AssetKind;
use crate::formats::Kind;
use crate::modding::unsearched;
use crate::sources::FileId;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};

/// The game puts these names together, also for items and terrain that are not open.
const COMPOSED: [&str; 5] = ["b_t_", "b_c_pos_", "b_a_hlmt_", "b_a_boot_", "b_a_gntl_"];
/// Decals, reflections, quests' pictures, speech and music. A mod's map often ships apart from it.
const NAMED_BY_MAPS: [&str; 5] = ["b_d_", "b_em_", "b_gui_", "s_v_", "s_m_"];
/// Templates name these, and neither maps nor the game's program do.
const ICONS: &str = "b_gui_ig_i_";
/// A script's string that is shorter than this starts too many names to mean any.
const SHORTEST_START: usize = 6;
/// With fewer idle files than this, a mod is not taken for a pack of replacements.
const LEAST_OF_A_PACK: usize = 3;

fn is_in_use(the_mod: &Scope, name: &str) -> bool {
    let sources = the_mod.sources;
    // A texture's side file does not count for the texture itself.
    let is_named = |name: &str| {
        the_mod
            .index
            .texts_naming(name)
            .iter()
            .any(|&file| !sources.stem(file).eq_ignore_ascii_case(name))
    };
    let is_begun_by_a_script = |(end, _)| {
        let texts = the_mod.index.texts_naming(&name[..=end]).iter();
        end >= SHORTEST_START && texts.copied().any(|file| sources.kind(file) == Kind::Script)
    };
    is_named(name)
        || is_named(&format!("{name}_sed"))
        || name.match_indices(['_', '-']).any(is_begun_by_a_script)
        || COMPOSED.iter().any(|start| name.starts_with(start))
        || the_mod.index.armour.could_be_worn(name)
        || the_mod.menu_prefixes.strip(name) != name
}

/// By lower-case name.
pub fn idle_files(the_mod: &Scope, so_far: &[Finding]) -> BTreeMap<String, FileId> {
    let (content, sources) = (the_mod.content, the_mod.sources);
    let idle = |&id: &FileId| {
        let (kind, name) = (sources.kind(id), sources.stem(id).to_ascii_lowercase());
        // Most maps give a terrain node by a number.
        let is_idle = kind.is_found_by_name()
            && kind != Kind::Node
            && !is_in_a_map(sources, id)
            && !is_in_use(the_mod, &name)
            && content.locate(kind, &name) == Some(id)
            && content.misplaced(id).is_none()
            && the_mod.covered_by(id).is_none();
        is_idle.then_some((name, id))
    };
    let mut idle: BTreeMap<_, _> = the_mod.files.par_iter().filter_map(idle).collect();
    // What a damaged mesh names is not known.
    let has_a_damaged_mesh = so_far
        .iter()
        .any(|finding| finding.kind == FindingKind::Damaged && Kind::of(&finding.file).is_model());
    idle.retain(|name, id| {
        sources.kind(*id) != Kind::Texture
            || !(has_a_damaged_mesh || content.is_named_by_a_mesh(name))
    });
    if !idle.is_empty() {
        let nodes = the_mod.files.par_iter().filter(|&&id| sources.kind(id) == Kind::Node);
        let on_nodes: HashSet<_> =
            nodes.flat_map_iter(|&id| content.textures_of_model(id)).collect();
        idle.retain(|name, _| !on_nodes.contains(name));
    }
    idle
}

pub fn judge(the_mod: &Scope, idle: &BTreeMap<String, FileId>, judged: &Judged) -> Vec<Finding> {
    let sources = the_mod.sources;
    // A file that a misspelt name was meant for is not a second fault.
    let meant: HashSet<_> = judged
        .findings
        .iter()
        .filter_map(|finding| Some(finding.near.as_ref()?.trim_end_matches("_sed")))
        .collect();
    let idle: Vec<_> = idle.iter().filter(|(name, _)| !meant.contains(name.as_str())).collect();
    let has_a_map = the_mod.files.iter().any(|&id| is_in_a_map(sources, id));
    let mut findings = Vec::new();
    for asset_kind in AssetKind::all() {
        let is_of_kind = |id: FileId| Some(sources.kind(id)) == asset_kind.file_kind();
        let files: Vec<_> = idle.iter().filter(|(_, id)| is_of_kind(**id)).collect();
        if files.is_empty() {
            continue;
        }
        let is_open = the_mod.open_kinds.contains(&asset_kind);
        let all = the_mod.files.iter().filter(|&&id| is_of_kind(id)).count();
        let is_a_pack = files.len() >= LEAST_OF_A_PACK && 2 * files.len() > all;
        let mut unsearched = unsearched::of(
            the_mod.content,
            |id| the_mod.holds(id),
            asset_kind == AssetKind::TEXTURE,
        );
        unsearched.extend(judged.needs_more.then(|| "what the mod needs".into()));
        for &&(name, &id) in &files {
            // Most of the game's textures are named only by a mesh of nearly the same name.
            let stems =
                name.match_indices(['_', '-']).map(|(end, _)| &name[..end]).chain([&name[..]]);
            let mut meshes =
                stems.filter_map(|stem| Some(format!("m_{}", stem.strip_prefix("b_")?)));
            let has_a_namesake = meshes.any(|mesh| {
                the_mod.game_names(&mesh) || the_mod.game_names(&format!("{mesh}_pos_1"))
            });
            let is_for_maps = NAMED_BY_MAPS.iter().any(|start| name.starts_with(start))
                && !name.starts_with(ICONS);
            let may_cover = !is_open && (has_a_namesake || is_for_maps);
            let is_unknown = may_cover
                || is_a_pack
                || !the_mod.lies_over_a_game()
                || judged.needs_more
                || (is_for_maps && !has_a_map)
                || !the_mod.index.unread.is_empty();
            let mut message =
                format!("nothing that is open refers to the {} {name}", asset_kind.noun());
            if !unsearched.is_empty() {
                message += &format!(" (not searched: {})", unsearched.join(", "));
            }
            let kind = if is_unknown { FindingKind::Unchecked } else { FindingKind::Unused };
            findings.push(
                the_mod
                    .finding(kind, name, id, message)
                    .caused_by(crate::sources::folder_of(sources.path(id))),
            );
        }
    }
    findings
}
