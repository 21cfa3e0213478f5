//! Which fields name something, and what. They follow the game's `components.gas`, its scripts'
//! properties, and real maps. Any other value is only a word that may be a name.

use super::AssetKind;
use crate::sources::stem;

/// In lower case.
#[derive(Debug, PartialEq)]
pub struct Named {
    pub asset_kind: AssetKind,
    pub name: String,
    pub written: String,
    pub role: String,
}

/// A key with one of these in it holds art, if its value starts as art's names do.
const ART_KEYS: [&str; 10] =
    ["model", "texture", "icon", "image", "head", "sound", "sample", "track", "decal", "_map"];
/// The role of the template that another specializes.
pub const PARENT: &str = "parent";
/// The role of the sound that a descriptor plays.
pub const ITS_WAVE: &str = "its wave";
/// What the role of an item starts with, before its slot.
pub const IN_A_SLOT: &str = "inventory: ";
const EFFECT_KEYS: [&str; 3] = ["effect_script", "break_effect", "fire_effect"];
/// Blocks whose keys are templates, and whose values are counts.
const COUNTED: [&str; 2] = ["physics:break_particulate", "store:item_restock"];
/// Of a trigger, and of a widget.
const CALLS: [(&str, AssetKind); 3] = [
    ("call_sfx_script", AssetKind::Effect),
    ("loadtexture", AssetKind::TEXTURE),
    ("playsound", AssetKind::SOUND),
];

fn is_a_name(text: &str) -> bool {
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    text.chars().all(is_in_a_name)
        && text.chars().any(char::is_alphabetic)
        && !["none", "jat_none", "true", "false"].contains(&text)
}

fn named(asset_kind: AssetKind, name: &str, role: &str) -> Option<Named> {
    let name = name.trim().to_ascii_lowercase();
    is_a_name(&name).then(|| Named { asset_kind, written: name.clone(), name, role: role.into() })
}

/// By how it starts. A map gives a decal by its path, and music with its extension.
fn art(text: &str, role: &str) -> Option<Named> {
    named(AssetKind::of_art_name(stem(text))?, stem(text), role)
}

/// `name`, or a path with or without `.skrit`; either may have arguments after it.
pub fn script(text: &str, role: &str) -> Option<Named> {
    let path = text.split(['?', '&', '\n']).next()?.trim().to_ascii_lowercase().replace('\\', "/");
    let script = named(AssetKind::SCRIPT, stem(&path), role)?;
    let is_from_the_top = path.trim_start_matches('/').starts_with("world/")
        || (path.matches('/').count() > 1 && !path.starts_with('.'));
    let written = format!("{}.skrit", path.trim_end_matches(".skrit"));
    Some(if is_from_the_top { Named { written, ..script } } else { script })
}

/// `name` or `#name:variant`. Whatever else starts with `#` is a random choice.
fn item(text: &str, role: &str) -> Option<Named> {
    let name = match text.strip_prefix('#') {
        Some(query) => query.split_once(':')?.0,
        None => text,
    };
    named(AssetKind::Template, name, role)
}

/// Such as `notify(close) & playsound(s_e_click)`.
fn calls(text: &str, role: &str) -> Vec<Named> {
    let call = |(open, _): (usize, _)| {
        let callee = text[..open].trim_end().rsplit([' ', '\t', '\n', '&']).next()?;
        let (_, asset_kind) = CALLS.iter().find(|(known, _)| callee.eq_ignore_ascii_case(known))?;
        let argument = text[open + 1..].split([',', ')']).next()?;
        named(*asset_kind, argument.trim().trim_matches('"'), role)
    };
    text.match_indices('(').filter_map(call).collect()
}

/// `path` is in lower case, such as `aspect:textures:0`. A map's placements have the same fields.
pub fn in_template(path: &str, text: &str) -> Vec<Named> {
    let (blocks, key) = path.rsplit_once(':').unwrap_or(("", path));
    let unnumbered = key.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_in = |block: &str| blocks.starts_with(block);
    let found = match (blocks, key) {
        ("", "specializes") => named(AssetKind::Template, text, PARENT),
        ("", _) => None,
        ("aspect", "model") => named(AssetKind::MESH, text, "mesh"),
        ("aspect:textures", _) => named(AssetKind::TEXTURE, text, &format!("texture {key}")),
        ("physics", "break_sound") => named(AssetKind::SOUND, text, path),
        (_, "*")
            if (is_in("aspect:voice:") || is_in("aspect:vo_voice:"))
                && blocks.split(':').count() == 3 =>
        {
            named(AssetKind::SOUND, text, &blocks["aspect:".len()..].replacen(':', ": ", 1))
        }
        (_, "action*") => return calls(text, "a trigger's effect"),
        (_, "skrit") if is_in("body:") => script(text, path),
        ("mind", _) if key.starts_with("jat_") => script(text, path),
        ("trapped", "trap") => named(AssetKind::Template, text, path),
        _ if COUNTED.contains(&blocks) => named(AssetKind::Template, key, blocks),
        _ if is_in("inventory:") && (key.starts_with("es_") || key.starts_with("il_")) => {
            item(text, &format!("{IN_A_SLOT}{key}"))
        }
        _ if unnumbered.ends_with("template") || unnumbered.ends_with("template_name") => {
            item(text, path)
        }
        _ if EFFECT_KEYS.contains(&key) => named(AssetKind::Effect, text, path),
        _ if blocks.ends_with("ranges") || ART_KEYS.iter().any(|word| key.contains(word)) => {
            art(text, path)
        }
        _ => None,
    };
    found.into_iter().collect()
}

/// In a map's own blocks, an interface, a side file, a descriptor or one of the game's tables.
pub fn elsewhere(path: &str, text: &str) -> Vec<Named> {
    let key = path.rsplit(':').next().unwrap_or(path);
    let is_an_entry = key == "*" || path.starts_with("node_mesh_index:");
    match key {
        "sound_effect_file" => named(AssetKind::SOUND, stem(text), ITS_WAVE).into_iter().collect(),
        _ if is_an_entry => art(text, path.split(':').next().unwrap_or(key)).into_iter().collect(),
        // A map's indexes are all ids.
        _ if key.starts_with("0x") => Vec::new(),
        _ if ART_KEYS.iter().any(|word| key.contains(word)) => art(text, key).into_iter().collect(),
        _ if key.starts_with("on") => calls(text, key),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(found: Vec<Named>) -> String {
        let words = |named: &Named| format!("{} {}", named.asset_kind.noun(), named.written);
        Vec::from_iter(found.iter().map(words)).join(", ")
    }

    #[test]
    fn each_kind_of_field_of_a_template_gives_its_name() {
        for (path, text, expected) in [
            ("inventory:equipment:es_head", "He_Pot", "template he_pot"),
            ("inventory:pcontent:oneof*:il_main", "#sd_long:fine", "template sd_long"),
            ("inventory:other:il_main", "#sword/2-3", ""),
            ("generator_basic:child_template_name", "newt", "template newt"),
            ("store:item_restock:potion_red", "9", "template potion_red"),
            ("mind:jat_die", "world\\ai\\die.skrit\n ?loud=true", "script world/ai/die.skrit"),
            ("mind:jat_drink", "jat_none", ""),
            ("body:chore_dictionary:chore_walk:skrit", "walk?a=1", "script walk"),
            (
                "common:template_triggers:*:action*",
                "call_sfx_script(\"glow\", \"[a]\")",
                "effect glow",
            ),
            ("pcontent:fine:model", "m_w_long", "mesh m_w_long"),
            ("potion:ranges:0.5", "b_half", "texture b_half"),
            ("aspect:vo_voice:ack:*", "s_v_yes", "sound s_v_yes"),
            ("aspect:model", "<none>", ""),
            ("common:screen_name", "b_side", ""),
        ] {
            assert_eq!(told(in_template(path, text)), expected, "{path}");
        }
    }

    #[test]
    fn maps_and_interfaces_name_art_too() {
        for (path, text, expected) in [
            ("decals:*:texture", "art\\bitmaps\\b_d_stain.%img%", "texture b_d_stain"),
            ("quests:first:quest_image", "b_gui_scroll", "texture b_gui_scroll"),
            ("node_mesh_index:0x01", "t_xxx_flat", "terrain node t_xxx_flat"),
            ("ok:messages:onbuttonpress", "notify(ok) & playsound(s_e_tick)", "sound s_e_tick"),
            ("map:description", "s_t_range", ""),
        ] {
            assert_eq!(told(elsewhere(path, text)), expected, "{path}");
        }
    }
}
