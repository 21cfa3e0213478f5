//! The demo's GAS: templates, swap table, interfaces, lights and settings, at the retail paths.

use super::dialogs;
use super::gas::{self, section};
use super::rigging::Part;
use super::{File, NAME};

/// A widget: the swap table and the interface files are both written from these.
struct Widget {
    name: String,
    kind: &'static str,
    rect: [u32; 4],
    notify: String,
    /// Its `index`, and the slots that it swaps with their textures at rest.
    swaps: Option<(u32, Vec<(usize, &'static str)>)>,
    /// What the 2D layer draws of it, as lines of its block.
    looks: String,
}

fn plain(kind: &'static str, name: &str, rect: [u32; 4], notify: &str) -> Widget {
    Widget {
        name: name.into(),
        kind,
        rect,
        notify: notify.into(),
        swaps: None,
        looks: String::new(),
    }
}

fn plank(
    name: &str,
    plank: usize,
    rect: [u32; 4],
    notify: &str,
    odd_label: &'static str,
) -> Widget {
    let slots =
        vec![(plank, "menubars"), (4 + 2 * plank, "text-menubars1"), (5 + 2 * plank, odd_label)];
    Widget { swaps: Some((2, slots)), ..plain("button", &format!("button_{name}"), rect, notify) }
}

fn block(name: &str, [plate, label]: [usize; 2], rect: [u32; 4], notify: &str) -> Widget {
    Widget {
        swaps: Some((1, vec![(plate, "exitback"), (label, "text-small")])),
        ..plain("button", name, rect, notify)
    }
}

fn spinners() -> Vec<Widget> {
    let rows = [
        ("gender", 204, [5, 10]),
        ("head", 255, [13, 11]),
        ("face", 306, [3, 8]),
        ("hair", 355, [4, 9]),
        ("shirt", 403, [1, 6]),
        ("pants", 453, [2, 7]),
    ];
    let arrows = |(part, top, slots): (&str, u32, [usize; 2])| {
        [("left", "prev", 176, slots[0]), ("right", "next", 340, slots[1])].map(
            |(side, way, left, slot)| Widget {
                swaps: Some((3, vec![(slot, "heromenu")])),
                ..plain(
                    "button",
                    &format!("button_{part}_{side}"),
                    [left, top, left + 37, top + 20],
                    &match (part, way) {
                        ("gender", "prev") => "previous_character".into(),
                        ("gender", _) => "next_character".into(),
                        _ => format!("char_{way}_{part}"),
                    },
                )
            },
        )
    };
    rows.into_iter().flat_map(arrows).collect()
}

fn interfaces() -> Vec<(&'static str, Vec<Widget>)> {
    let words = "text-menubars2";
    let levels = "text-menubars3";
    let back = |name, notify| block(name, [4, 8], [360, 568, 439, 597], notify);
    let previous = |name, notify| block(name, [2, 6], [237, 575, 338, 595], notify);
    let next = |name, notify| block(name, [1, 7], [461, 575, 562, 595], notify);
    let three = |rows: [(&str, &str); 3], odd, last| -> Vec<Widget> {
        let placed = rows.into_iter().zip([192, 268, 342]).zip(3..);
        placed
            .map(|(((name, notify), top), n)| {
                plank(name, n, [283, top, 519, top + 49], notify, odd)
            })
            .chain([last])
            .collect()
    };
    let drawn = |looks: String, widget| Widget { looks, ..widget };
    let list =
        |name| drawn(dialogs::list_looks(), plain("listbox", name, [275, 262, 518, 483], ""));
    let button = |name, rect, caption, notify| {
        drawn(dialogs::button_looks(caption, rect), plain("button", name, rect, notify))
    };
    let main = vec![
        plank("single_player", 1, [280, 132, 517, 178], "show_single_player_menu", words),
        plank("multi_player", 2, [280, 206, 517, 252], "multi_player_button_press", words),
        plank("options", 3, [280, 280, 517, 326], "show_options", words),
        plank("continue", 4, [280, 355, 517, 401], "continue_button_press", words),
        plank("about", 5, [280, 430, 517, 476], "about_button_press", words),
        block("button_exit", [3, 8], [361, 567, 440, 598], "exit_button_press"),
        plain("button", "button_credits", [0, 0, 16, 16], "button_credits"),
    ];
    let single = vec![
        plank("start_new_game", 4, [280, 241, 518, 290], "show_character_selection", words),
        plank("load_game", 5, [280, 318, 518, 367], "load_single_player", words),
        back("button_sp_back", "back_to_main"),
    ];
    let mut creator = spinners();
    creator.extend([
        previous("button_previous", "back_to_single_player"),
        next("button_next", "on_change_map"),
        Widget {
            kind: "edit_box",
            looks: format!("font_type = {};\nmax_string_size = 14;", super::controls::FONTS[0].0),
            ..block("name_edit_box", [5, 9], [297, 518, 530, 542], "")
        },
        plain("listener", "listener", [408, 73, 649, 494], ""),
    ]);
    let load = vec![
        previous("button_previous", "load_game_to_single_player"),
        next("button_next", "load_game_ok"),
        list("load_game_listbox"),
        plain("text_box", "loadsave_game_name_text", [226, 172, 470, 252], ""),
        drawn(
            dialogs::control("woodbox"),
            plain("dialog_box", "preview_dialog_bg", [483, 174, 573, 243], ""),
        ),
        button("load_button", [299, 492, 386, 518], "Load", "load_game_ok"),
        button("delete_button", [413, 492, 500, 518], "Delete", "delete_save_game"),
    ];
    let maps = vec![
        previous("map_cancel", "map_button_cancel"),
        next("map_ok", "map_button_ok"),
        list("map_listbox"),
        plain("text_box", "map_description", [226, 172, 573, 252], ""),
    ];
    let providers = [
        ("matchmaker", "provider_matchmaker"),
        ("internet", "provider_internet"),
        ("lan", "provider_lan"),
    ];
    let difficulties =
        [("easy", "difficulty_easy"), ("medium", "difficulty_medium"), ("hard", "difficulty_hard")];
    vec![
        ("main_menu", main),
        ("single_player", single),
        (
            "multiplayer_provider",
            three(providers, words, back("button_sp_back", "multi_player_to_main")),
        ),
        (
            "difficulty_menu",
            three(difficulties, levels, back("button_diff_back", "difficulty_back")),
        ),
        ("character_select", creator),
        ("load_game", load),
        ("map_chooser", maps),
    ]
}

fn widget_block(widget: &Widget) -> String {
    let mut lines = vec![format!("rect = {};", widget.rect.map(|edge| edge.to_string()).join(","))];
    lines.extend(widget.swaps.iter().map(|(index, _)| format!("index = {index};")));
    lines.push(widget.looks.clone());
    if widget.name == "button_credits" {
        lines.extend(
            ["right", "bottom"]
                .map(|side| format!("is_{side}_anchor = true;\n{side}_anchor = 16;")),
        );
    }
    if !widget.notify.is_empty() {
        let is_noisy = widget.notify == "load_game_ok" && widget.swaps.is_some();
        let sound = if is_noisy { " & playsound(s_e_interface_close)" } else { "" };
        lines.push(section(
            "messages",
            [format!("onbuttonpress = notify({}){sound};", widget.notify)],
        ));
    }
    section(&format!("t:{},n:{}", widget.kind, widget.name), lines)
}

fn swap_block(widget: &Widget) -> Option<String> {
    let (_, slots) = widget.swaps.as_ref()?;
    let states = [("mouseover", "-up"), ("mousedown", "-down"), ("mouseout", "")];
    let used =
        states.into_iter().filter(|(_, suffix)| widget.kind == "button" || suffix.is_empty());
    let state = |(state, suffix)| {
        section(state, slots.iter().map(|(slot, texture)| format!("{slot} = {texture}{suffix};")))
    };
    Some(section(&widget.name, used.map(state)))
}

fn template(part: &Part) -> String {
    let textures =
        part.slots.iter().enumerate().map(|(slot, name)| format!("{slot} = b_{NAME}_{name};"));
    let aspect = section(
        "aspect",
        [format!("model = m_{NAME}_{};", part.name), section("textures", textures)],
    );
    let clips = section(
        "anim_files",
        part.roster.iter().enumerate().map(|(slot, name)| format!("{slot:02} = a_{NAME}_{name};")),
    );
    let body = ["chore_misc", "chore_dictionary", "body"]
        .into_iter()
        .fold(clips, |inner, header| section(header, [inner]));
    section(
        &format!("t:template,n:ui_{}", part.name),
        [aspect].into_iter().chain((!part.roster.is_empty()).then_some(body)).chain(triggers(part)),
    )
}

/// A clip, its effect note or 0 for its start, and the script that starts then.
const EFFECTS: [(&str, usize, &str); 7] = [
    ("leftside_flyin", 0, "demo_dust"),
    ("rightside_flyin", 0, "demo_dust"),
    ("rightside_open", 0, "demo_steam"),
    ("menubars_mm2sp", 0, "demo_sparks"),
    ("backbutton_b2pn", 1, "demo_dust"),
    ("backbutton_b2pn", 2, "demo_sparks"),
    ("logo-enter", 1, "demo_sparks"),
];

fn triggers(part: &Part) -> Option<String> {
    let trigger = |(clip, note, script): (&str, usize, &str)| {
        let number = 10 * (part.roster.iter().position(|name| name == clip)? + 1) + note;
        Some(section(
            "*",
            [
                format!("action* = call_sfx_script(\"{script}\");"),
                format!("condition* = receive_world_message(\"we_anim_sfx\",{number});"),
            ],
        ))
    };
    let triggers: Vec<_> = EFFECTS.into_iter().filter_map(trigger).collect();
    (!triggers.is_empty()).then(|| section("common", [section("template_triggers", triggers)]))
}

fn effect_scripts() -> String {
    let names = std::collections::BTreeSet::from(EFFECTS.map(|(.., script)| script));
    let script = |name| {
        section(
            "effect_script*",
            [
                format!("name = {name};"),
                "script = [[ sfx create sparkles #SOURCE; sfx start #POP; ]];".into(),
            ],
        )
    };
    names.into_iter().map(script).collect()
}

fn lights() -> String {
    let grey = |level: u32| format!("0xff{level:02x}{level:02x}{level:02x}");
    let ramp = |notify: &str, seconds: f32, key: &str, from: String, to: String| {
        section(
            notify,
            [format!(
                "ramp = true;\nramp_duration = {seconds};\nstart_{key} = {from};\n{key} = {to};"
            )],
        )
    };
    // Ambience, intensity, the boot ramp's seconds, and the ambience in the hero creator.
    let rig = |name: &str, ambience: u32, intensity: f32, boot: f32, creator: u32| {
        let changes = [
            ("to_main_menu", boot, 0, ambience),
            ("show_character_selection", 1.0, ambience, creator),
            ("back_to_single_player", 1.0, creator, ambience),
        ];
        let changes =
            changes.into_iter().filter(|&(_, seconds, from, to)| from != to && seconds > 0.0);
        let notes = changes.map(|(notify, seconds, from, to)| {
            ramp(notify, seconds, "ambience", grey(from), grey(to))
        });
        let dawn = (boot > 0.0).then(|| {
            section(
                "notifications",
                [ramp("to_main_menu", 2.0, "intensity", "0".into(), intensity.to_string())],
            )
        });
        let light = format!(
            "lightsource_type = infinite;\ncolor = 0xffffffff;\ndirection = 0,0.7071,0.7071;\nintensity = {intensity};"
        );
        let lines = [
            format!("ambience = {};", grey(ambience)),
            section("notifications", notes),
            section("light*", [light].into_iter().chain(dawn)),
        ];
        section(&format!("ui_{name}"), lines)
    };
    let mut rigs = vec![
        rig("backdrop", 0x40, 0.5, 6.0, 0xb0),
        rig("heromenu", 0x80, 1.0, 0.0, 0x80),
        rig("logo", 0x80, 1.0, 0.0, 0x80),
    ];
    rigs.extend(["leftside", "rightside"].map(|name| rig(name, 0x50, 0.5, 3.0, 0x90)));
    rigs.extend(["mainmenu", "menubars", "backbutton"].map(|name| rig(name, 0x80, 1.0, 2.0, 0x80)));
    section("frontend_lights", rigs)
}

pub fn all(parts: &[Part]) -> Vec<File> {
    let interfaces = interfaces();
    let mut widgets: Vec<_> = interfaces.iter().flat_map(|(_, widgets)| widgets).collect();
    widgets.sort_by_key(|widget| &widget.name);
    widgets.dedup_by_key(|widget| &widget.name);
    let settings = [
        ("art_mapping", widgets.into_iter().filter_map(swap_block).collect()),
        ("frontend_lights", lights()),
        ("frontend_music", section("frontend_music", ["sample = s_m_frontend.wav;".into()])),
        (
            "object_settings",
            section("object_settings", ["ortho_meter_per_pixel = 0.004125;".into()]),
        ),
    ];
    let settings =
        settings.into_iter().map(|(name, text)| (format!("/ui/config/{name}/{name}.gas"), text));
    let screens = interfaces.iter().map(|(name, widgets)| {
        (
            format!("/ui/interfaces/frontend/{name}/{name}.gas"),
            section(name, widgets.iter().map(widget_block)),
        )
    });
    let templates = (
        "/world/contentdb/templates/regular/ui/ui.gas".into(),
        parts.iter().map(template).collect(),
    );
    settings
        .chain(screens)
        .chain([templates, ("/world/global/effects/ui.gas".into(), effect_scripts())])
        .map(|(path, text)| gas::file(path, &text))
        .collect()
}
