//! What the hero creator offers for the figure, in the game's own kinds of file.

use crate::demo::File;
use crate::formats::texture::{self, Level, Texture};

const CHARACTERS: [&str; 2] = ["clockwork_sentry", "clockwork_captain"];
const LISTS: [(&str, &[&str]); 5] = [
    ("heads", &["default", "m_c_demo_cw_hlmt_bell"]),
    ("faces", &["b_c_demo_cw-brass", "b_c_demo_cw-silver", "b_a_hlmt_demo"]),
    ("hair", &["b_c_demo_paint-none", "b_c_demo_paint-red", "b_c_demo_paint-blue"]),
    ("pants", &["b_c_demo_cw-hose", "b_c_demo_cw-silver", "b_a_hlmt_demo"]),
    ("shirts", &["b_c_demo_paint-none", "b_c_demo_paint-red", "b_c_demo_paint-blue"]),
];

const DEFAULTS: &str = "// Part of the Siegescope demo machine.
[character_defaults]
{
  selected_character = clockwork_sentry;
  texture_clockwork_captain_faces = b_c_demo_cw-silver;
}
";

fn list(name: &str, entries: &[&str]) -> File {
    let common: String = entries.iter().map(|entry| format!("    * = {entry};\n")).collect();
    let each =
        CHARACTERS.map(|character| format!("  [{character}] {{ * = include_common; }}\n")).concat();
    let text = format!(
        "// Part of the Siegescope demo machine.\n[{name}]\n{{\n  [common]\n  {{\n{common}  }}\n{each}}}\n"
    );
    (format!("/world/global/skins/{name}.gas"), text.into())
}

pub fn lists() -> impl Iterator<Item = File> {
    let defaults = ("/config/character_defaults.gas".into(), DEFAULTS.into());
    LISTS.into_iter().map(|(name, entries)| list(name, entries)).chain([defaults])
}

/// Stripes, clear between them.
pub fn paints() -> [File; 3] {
    const SIDE: u32 = 64;
    [("none", [0; 4]), ("red", [190, 30, 30, 220]), ("blue", [30, 80, 200, 220])].map(
        |(name, colour)| {
            let [red, green, blue, _] = colour;
            let texel = |index: u32| if index % 16 < 4 { colour } else { [red, green, blue, 0] };
            let level =
                Level { width: SIDE, height: SIDE, texels: (0..SIDE * SIDE).map(texel).collect() };
            let path = format!("/art/bitmaps/characters/demo/b_c_demo_paint-{name}.raw");
            (path, texture::write(&Texture::new("RAW", vec![level])))
        },
    )
}
