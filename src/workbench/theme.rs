//! The look: three sizes of type, and what each colour means in the dark theme and the light one.

use egui::ecolor::HsvaGamma;
use egui::epaint::FontColorTransferFunction;
use egui::{Color32, FontId, TextStyle, Theme, Ui, vec2};

/// What leads somewhere, such as a link or the main button, and what the user has made.
pub const ACCENT: Color32 = Color32::from_rgb(184, 166, 255);
/// What is selected.
pub const PICKED: Color32 = Color32::from_rgb(90, 220, 255);
/// Passed, or measured.
pub const GOOD: Color32 = Color32::from_rgb(128, 206, 140);
/// Doubtful, or a guess. Nothing else is amber.
pub const WARN: Color32 = Color32::from_rgb(244, 168, 72);
/// Failed, or missing.
pub const BAD: Color32 = Color32::from_rgb(255, 120, 110);
/// Of less account.
pub const DIM: Color32 = Color32::from_gray(140);

/// Marks on pictures and axes.
pub const SMALL: FontId = FontId::proportional(11.0);
const BODY: FontId = FontId::proportional(13.0);
/// An answer, or a dialog's title.
const LARGE: FontId = FontId::proportional(16.0);

pub fn install(ctx: &egui::Context) {
    super::icons::install(ctx);
    ctx.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, SMALL),
            (TextStyle::Body, BODY),
            (TextStyle::Button, BODY),
            (TextStyle::Monospace, FontId::monospace(12.0)),
            (TextStyle::Heading, LARGE),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.scroll = egui::style::ScrollStyle::thin();
    });
    ctx.style_mut_of(Theme::Dark, |style| {
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(29, 30, 34);
        visuals.window_fill = Color32::from_rgb(36, 37, 42);
        visuals.extreme_bg_color = Color32::from_rgb(17, 18, 21);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        visuals.weak_text_color = Some(DIM);
        visuals.hyperlink_color = ACCENT;
        visuals.selection.bg_fill = Color32::from_rgb(30, 84, 108);
        visuals.selection.stroke.color = Color32::from_rgb(215, 244, 255);
    });
    ctx.style_mut_of(Theme::Light, |style| {
        let visuals = &mut style.visuals;
        visuals.extreme_bg_color = Color32::from_gray(228);
        visuals.text_edit_bg_color = Some(Color32::WHITE);
        // The typeface is a light one, and too faint as egui has it on white.
        visuals.text_options.color_transfer_function = FontColorTransferFunction::Gamma(0.7);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(45);
        visuals.weak_text_color = Some(on_light(DIM));
        visuals.hyperlink_color = on_light(ACCENT);
    });
}

fn on_light(colour: Color32) -> Color32 {
    let hsva = HsvaGamma::from(colour);
    match hsva.s {
        // A grey that is already dark is the light theme's own.
        ..0.1 => HsvaGamma { v: hsva.v.min(0.95 - hsva.v).max(0.0), ..hsva }.into(),
        _ => HsvaGamma { s: 1.0, v: hsva.v.min(0.56), ..hsva }.into(),
    }
}

pub fn ink_on(theme: Theme, colour: Color32) -> Color32 {
    if theme == Theme::Dark { colour } else { on_light(colour) }
}

/// A colour of the dark theme, as text or a fine line needs it in the theme that is in use.
pub fn ink(ui: &Ui, colour: Color32) -> Color32 {
    ink_on(ui.ctx().theme(), colour)
}
