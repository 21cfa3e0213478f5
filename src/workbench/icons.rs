//! The icons, by what they mean. They are letters of Material Symbols, and may stand in any text.

use super::preset::Preset;
use crate::scene::Basis;
use egui::{FontDefinitions, FontFamily};
use egui_material_icons::icons as material;

pub const INSPECT: &str = material::ICON_ARROW_SELECTOR_TOOL.codepoint;
pub const OPERATE: &str = material::ICON_TOUCH_APP.codepoint;
pub const RULER: &str = material::ICON_STRAIGHTEN.codepoint;
pub const CAMERA: &str = material::ICON_VIDEOCAM.codepoint;
pub const SWITCHES: &str = material::ICON_TUNE.codepoint;

pub const TO_START: &str = material::ICON_SKIP_PREVIOUS.codepoint;
pub const STEP_BACK: &str = material::ICON_FAST_REWIND.codepoint;
pub const PLAY: &str = material::ICON_PLAY_ARROW.codepoint;
pub const PAUSE: &str = material::ICON_PAUSE.codepoint;
pub const STEP_ON: &str = material::ICON_FAST_FORWARD.codepoint;
pub const BOOT: &str = material::ICON_POWER_SETTINGS_NEW.codepoint;

pub const SHOWN: &str = material::ICON_VISIBILITY.codepoint;
pub const HIDDEN: &str = material::ICON_VISIBILITY_OFF.codepoint;
pub const SOLO: &str = material::ICON_CENTER_FOCUS_STRONG.codepoint;

pub const CLOSE: &str = material::ICON_CLOSE.codepoint;
pub const MAXIMISE: &str = material::ICON_OPEN_IN_FULL.codepoint;
const UNFOLDED: &str = material::ICON_KEYBOARD_ARROW_DOWN.codepoint;
const FOLDED: &str = material::ICON_CHEVRON_RIGHT.codepoint;
pub const WARNING: &str = material::ICON_WARNING.codepoint;
pub const EDITED: &str = material::ICON_EDIT.codepoint;
pub const EFFECT: &str = material::ICON_FLARE.codepoint;
pub const SCREENSHOT: &str = material::ICON_PHOTO_CAMERA.codepoint;
pub const COVERS: &str = material::ICON_FILTER_NONE.codepoint;

/// Of a row in a tree.
pub fn fold(is_open: bool) -> &'static str {
    if is_open { UNFOLDED } else { FOLDED }
}

pub fn of_basis(basis: Basis) -> &'static str {
    let icon = match basis {
        Basis::Measured => material::ICON_CHECK,
        Basis::Screenshot => material::ICON_PHOTO_CAMERA,
        Basis::Recording => material::ICON_VIDEOCAM,
        Basis::Published => material::ICON_MENU_BOOK,
        Basis::Guess => material::ICON_QUESTION_MARK,
        Basis::User => material::ICON_EDIT,
    };
    icon.codepoint
}

pub fn of_preset(preset: Preset) -> &'static str {
    let icon = match preset {
        Preset::Bones => material::ICON_SKELETON,
        Preset::Clips => material::ICON_SHOW_CHART,
        Preset::Atlas => material::ICON_TEXTURE,
        Preset::DrawOrder => material::ICON_LAYERS,
        Preset::Overlay => material::ICON_COMPARE,
        Preset::Sounds => material::ICON_VOLUME_UP,
        Preset::Run => material::ICON_PLAY_CIRCLE,
        Preset::Survey => material::ICON_FACT_CHECK,
        Preset::Objects => material::ICON_DEPLOYED_CODE,
        Preset::Mod => material::ICON_EXTENSION,
    };
    icon.codepoint
}

/// It takes effect in the next pass.
pub fn install(ctx: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let mut icons = egui_material_icons::font_insert();
    icons.data.tweak.scale = 1.15;
    fonts.font_data.insert(icons.name.clone(), icons.data.into());
    // Ahead of egui's emoji, which use some of the same private codes.
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, icons.name);
    ctx.set_fonts(fonts);
}

/// A name, with a mark if it differs from the other version's.
pub fn marked(name: &str, differs: bool) -> String {
    if differs { format!("{EDITED} {name}") } else { name.into() }
}
