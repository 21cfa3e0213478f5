//! The demo's dialogs, under the game's names, and its hover help.

use super::File;
use super::controls::FONTS;
use super::gas::{self, section};

type Rect = [u32; 4];

const BODY: &str = FONTS[0].0;
const TITLE: &str = FONTS[2].0;
const ABOUT: &str = "This is not Dungeon Siege. It is a stand-in for its main menu, with the same parts, clips and files, and art of our own.\\n\\nOpen the folder of the game to see the real one.";

fn widget(kind: &str, name: &str, rect: Rect, lines: &[String]) -> String {
    let rect = format!("rect = {};", rect.map(|edge| edge.to_string()).join(","));
    section(&format!("t:{kind},n:{name}"), [rect].into_iter().chain(lines.iter().cloned()))
}

pub fn control(template: &str) -> String {
    format!("common_control = true;\ncommon_template = {template};\n")
}

fn words(text: &str, font: &str, justify: &str) -> String {
    format!("text = \"{text}\";\nfont_type = {font};\njustify = {justify};\ndraw_order = 20;")
}

fn message(event: &str, notify: &str) -> String {
    section("messages", [format!("{event} = notify({notify});")])
}

pub fn button_looks(caption: &str, rect: Rect) -> String {
    let name = format!("text_{}", caption.to_lowercase());
    control("button_4")
        + "draw_order = 10;\n"
        + &widget("text", &name, rect, &[words(caption, BODY, "center")])
}

pub fn list_looks() -> String {
    let chosen = section(
        "t:selection_box,n:selection_box",
        ["texture = b_gui_cmn_selection;\nalpha = 0.5;".into()],
    );
    let rows = section("messages", ["oncreated = setelementheight(20);".into()]);
    format!(
        "font_type = {};\nfont_color = 0xff301c0c;\nleft_indent = 4;\n{rows}{chosen}",
        FONTS[1].0
    )
}

fn button(caption: &str, rect: Rect, notify: &str, more: &str) -> String {
    let name = format!("button_{}", caption.to_lowercase());
    widget(
        "button",
        &name,
        rect,
        &[more.into(), message("onbuttonpress", notify), button_looks(caption, rect)],
    )
}

fn dialog(name: &str, title: &str, [width, height]: [u32; 2], widgets: Vec<String>) -> String {
    let frame = [
        "centered = panel;".into(),
        widget("dialog_box", "panel", [0, 0, width, height], &[control("cpbox_wide")]),
        widget("text", "title", [0, 14, width, 36], &[words(title, TITLE, "center")]),
    ];
    section(name, frame.into_iter().chain(widgets))
}

/// A label, and a slider beside it.
fn setting(label: &str, row: u32, more: &str) -> String {
    let name = label.to_lowercase().replace(' ', "_");
    let top = 100 + 32 * row;
    widget(
        "text",
        &format!("text_{name}"),
        [30, top, 190, top + 16],
        &[more.into(), words(label, BODY, "right")],
    ) + &widget(
        "slider",
        &format!("slider_{name}"),
        [204, top, 348, top + 16],
        &[more.into(), control("track") + "draw_order = 10;"],
    )
}

fn options(page: &str, settings: Vec<String>) -> String {
    let tab = |(caption, index): (&str, u32)| {
        let name = caption.to_lowercase();
        let left = 24 + 104 * index;
        let top = if name == page { 55 } else { 58 };
        let rect = [left, top, left + 100, top + 20];
        widget(
            "tab",
            &format!("tab_{name}"),
            rect,
            &[message("oncheck", &format!("show_options_{name}")), button_looks(caption, rect)],
        )
    };
    let frame = [
        widget("dialog_box", "page", [14, 76, 386, 246], &[control("cpbox") + "draw_order = 1;"]),
        button("OK", [90, 256, 190, 276], "set_options", ""),
        button("Cancel", [210, 256, 310, 276], "cancel_options", ""),
    ];
    let tabs = ["Video", "Audio", "Game"].into_iter().zip(0..).map(tab);
    dialog(
        &format!("options_{page}"),
        "Options",
        [400, 292],
        frame.into_iter().chain(tabs).chain(settings).collect(),
    )
}

fn help() -> String {
    let lines = [
        ("button_single_player", "Start a game, or load one"),
        ("button_options", "A dialog of the 2D layer"),
        ("button_about", "What this demo is"),
    ];
    let texts = section("help", lines.map(|(widget, text)| format!("{widget} = \"{text}\";")));
    section("tooltips", [section("main_menu", ["help_textbox = frontend_help;".into(), texts])])
}

pub fn files() -> Vec<File> {
    let first = "group = options_game_1;";
    let second = "group = options_game_2;";
    let game = vec![
        setting("Game speed", 0, first),
        setting("Difficulty", 1, first),
        setting("Gear oil", 0, second),
        button("More", [270, 212, 370, 232], "options_game_more", "group = options_game_more;"),
        button("Back", [30, 212, 130, 232], "options_game_back", "group = options_game_back;"),
    ];
    let about = vec![
        widget("text_box", "text_box_about", [24, 54, 356, 150], &[words(ABOUT, BODY, "left")]),
        button("Close", [140, 158, 240, 178], "close_about", ""),
    ];
    let confirm = vec![
        button("Yes", [40, 56, 140, 76], "save_delete_confirm", ""),
        button("No", [160, 56, 260, 76], "save_delete_cancel", ""),
    ];
    let help_box =
        widget("text_box", "frontend_help", [50, 542, 750, 560], &[words("", BODY, "center")]);
    let dialogs = [
        ("frontend", "about_dialog", dialog("about_dialog", "The demo machine", [380, 194], about)),
        (
            "frontend",
            "save_delete_confirm",
            dialog("save_delete_confirm", "Delete this game?", [300, 96], confirm),
        ),
        ("frontend", "frontend_help", section("frontend_help", [help_box])),
        (
            "backend",
            "options_video",
            options("video", vec![setting("Gamma", 0, ""), setting("Object detail", 1, "")]),
        ),
        (
            "backend",
            "options_audio",
            options("audio", vec![setting("Music", 0, ""), setting("Machinery", 1, "")]),
        ),
        ("backend", "options_game", options("game", game)),
    ];
    let dialogs = dialogs.map(|(folder, name, text)| {
        gas::file(format!("/ui/interfaces/{folder}/{name}/{name}.gas"), &text)
    });
    dialogs.into_iter().chain([gas::file("/ui/tooltips.gas".into(), &help())]).collect()
}
