//! The demo's creature: a small clockwork sentry, with blended weights, chores, a voice and some kit.

mod body;
mod chores;
mod creator;
mod kit;
mod skin;

use super::File;
use crate::formats::{asp, prs, texture};

const MESH: &str = "m_c_demo_cw_pos_1";
const CLIP_PREFIX: &str = "a_c_demo_cw_fs";

const TEMPLATES: &str = r#"// Part of the Siegescope demo machine.
[t:template,n:base_clockwork]
{
  [aspect]
  {
    model = m_c_demo_cw_pos_1;
    [voice]
    {
      [attack] { * = s_e_demo_clockwork_strike; }
      [die] { * = s_e_demo_clockwork_unwind; }
      [enemy_spotted] { * = s_e_demo_clockwork_chime_SED; }
    }
  }
  [body]
  {
    initial_chore = chore_fidget;
    armor_version = demo_cw;
    [bone_translator] { weapon_bone = RightHand; shield_bone = LeftHand; }
    [chore_dictionary]
    {
      chore_prefix = a_c_demo_cw_fs;
      [chore_fidget] { skrit = basic_fidget; chore_stances = 0,1; [anim_files] { 00 = dff; } }
      [chore_walk] { skrit = select_walk; chore_stances = 0,1; [anim_files] { 00 = wl; } }
      [chore_attack] { skrit = select_attack; chore_stances = 0; [anim_files] { 00 = at; } }
      [chore_die] { skrit = transition; chore_stances = 0; [anim_files] { 00 = di; } }
      [chore_misc] { skrit = transition; chore_stances = 0; [anim_files] { jump = jp; } }
    }
  }
}

[t:template,n:clockwork_sentry]
{
  specializes = base_clockwork;
  [common] { screen_name = "Clockwork Sentry"; }
  [aspect] { [textures] { 0 = b_c_demo_cw-brass; 1 = b_c_demo_cw-hose; } }
}

[t:template,n:clockwork_captain]
{
  specializes = clockwork_sentry;
  [common] { screen_name = "Silver Captain"; }
  [aspect]
  {
    scale_multiplier = 1.3;
    [textures] { 0 = b_c_demo_cw-silver; 1 = b_c_demo_cw-hose; }
  }
}

[t:template,n:clockwork_champion]
{
  specializes = clockwork_sentry;
  [common] { screen_name = "Clockwork Champion"; }
  [inventory] { [equipment] { es_weapon_hand = hm_clockwork_mallet; es_head = he_clockwork_bell; } }
}
"#;

const DESCRIPTOR: &str = "// Part of the Siegescope demo machine.
[t:sed,n:s_e_demo_clockwork_chime_SED]
{
  sound_effect_file = s_e_demo_clockwork_chime;
  min_playback_rate = 1.1;
  max_playback_rate = 1.3;
}
";

/// Its mesh, clips and textures.
pub fn art() -> Vec<File> {
    let mesh = body::mesh();
    let mut files = vec![(format!("/art/meshes/characters/demo/{MESH}.asp"), asp::write(&mesh))];
    for (name, clip) in chores::all(&mesh) {
        files.push((
            format!("/art/animations/characters/demo/{CLIP_PREFIX}{name}.prs"),
            prs::write(&clip),
        ));
    }
    for (name, mesh) in kit::meshes() {
        files.push((format!("/art/meshes/characters/demo/{name}.asp"), asp::write(&mesh)));
    }
    for (name, picture) in skin::all() {
        files.push((format!("/art/bitmaps/characters/demo/{name}.raw"), texture::write(&picture)));
    }
    files.push(("/art/bitmaps/characters/demo/b_w_demo_ribbed.gas".into(), kit::RIBBED.into()));
    files.extend(creator::paints());
    files
}

/// Its templates, the one sound descriptor that they use, and the hero creator's lists.
pub fn definitions() -> Vec<File> {
    [
        ("/world/contentdb/templates/regular/actors/clockwork.gas", TEMPLATES),
        ("/world/contentdb/templates/regular/interactive/clockwork_kit.gas", kit::TEMPLATES),
        ("/sound/effects/s_e_demo_clockwork_chime_sed.gas", DESCRIPTOR),
    ]
    .into_iter()
    .map(|(path, text)| (path.into(), text.into()))
    .chain(creator::lists())
    .collect()
}
