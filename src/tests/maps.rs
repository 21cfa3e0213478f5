//! Lint and uses on a small map, with one fault planted at a time.

use super::linting::{game, lint_over, told};
use super::{corpus, folder, lint_of, open};
use crate::modding::lint::{Severity, lint_again};
use crate::modding::{Mod, uses};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

fn region(name: &str, other: &str, number: u32) -> Vec<(String, String)> {
    let [a, b] = [0xa0 + number, 0xb0 + number];
    let node = |id, far| {
        format!(
            "[t:snode,n:{id:#x}] {{ guid = {id:#X}; mesh_guid = 0x5; [door*] {{ id = 1; farguid = {far:#x}; fardoor = 1; }} }}\n"
        )
    };
    let objects = format!(
        "[t:barrel,n:0x{number}00001] {{ [placement] {{ position = 0,0,0,{a:#x}; }} [lever] {{ next = 0x100002; }}\n\
        [gui] {{ lore_key = lore_gulls; }} [conversation] {{ [conversations] {{ * = greeting_{name}; }} }} }}\n\
        [t:barrel,n:0x00{number}00002] {{ [common] {{ [instance_triggers] {{ [*] {{\n\
        action* = change_quest_state(\"find_anchor\",\"active\",0); action* = mood_change(\"morning\");\n\
        action* = send_world_message(\"we_req_activate\",0x00200001,0f); }} }} }} }}"
    );
    [
        ("main.gas", format!("[t:region,n:region] {{ guid = 0x{number}; scid_range = 0x{number}; mesh_range = 0x{number}; }}")),
        ("terrain_nodes/nodes.gas", format!("[t:terrain_nodes,n:list] {{ targetnode = {a:#x};\n{}{}}}", node(a, b), node(b, a))),
        ("index/node_mesh_index.gas", "[node_mesh_index] { 0x00000005 = flat; }".into()),
        ("editor/stitch_helper.gas", format!("[stitch_helper_data] {{ [x] {{ dest_region = {other}; [node_ids] {{ 0x7 = {b:#x},2; }} }} }}")),
        ("conversations/conversations.gas", format!("[greeting_{name}] {{ [text*] {{ quest_dialog = true; activate_quest* = find_anchor,0; }} }}")),
        ("lights/lights.gas", format!("[lights] {{ [t:point,n:light_0x{number}] {{ [position] {{ node = {a:#x}; }} }} }}")),
        ("objects/actor.gas", objects),
    ]
    .map(|(path, text)| (format!("regions/{name}/{path}"), text))
    .into()
}

/// In the files whose path has `part`, `old` becomes `new`; with no `old`, they go.
pub fn map(part: &str, old: &str, new: &str) -> tempfile::TempDir {
    let top = [
        ("main.gas", "[t:map,n:map] {}"),
        ("info/lore.gas", "[lore] { [lore_gulls] {} }"),
        ("info/start_positions.gas", "[start_positions] { [a] { position = 0,0,0,0xA1; } }"),
        ("quests/quests.gas", "[quests] { [find_anchor] {} }"),
    ];
    let files = top
        .map(|(path, text)| (path.into(), text.into()))
        .into_iter()
        .chain(region("bay", "cove", 1))
        .chain(region("cove", "bay", 2));
    let files = files.filter(|(path, _)| !(path.contains(part) && old.is_empty()));
    let changed = |(path, text): (String, String)| {
        assert!(!path.contains(part) || text.contains(old), "{path} has no {old}");
        (
            format!("world/maps/isle/{path}"),
            if path.contains(part) { text.replacen(old, new, 1) } else { text },
        )
    };
    let files: Vec<_> = files.map(changed).collect();
    folder(&Vec::from_iter(files.iter().map(|(path, text)| (&path[..], text.as_bytes()))))
}

#[test]
fn each_planted_fault_is_found_alone() {
    let game = game(true);
    crate::disk::save(
        &game.path().join("world/global/moods/all.gas"),
        b"[mood_setting*] { mood_name = morning; }",
    )
    .unwrap();
    for (part, old, new, expected) in [
        ("nowhere", "", "", ""),
        ("bay/objects", "morning", "mornign", "missing mornign (morning)"),
        ("bay/objects", "find_anchor", "find_ancohr", "missing find_ancohr (find_anchor)"),
        ("bay/conv", "find_anchor", "other", "missing other"),
        ("bay/conv", "quest_dialog", "quest_dialogue", "unknown quest_dialogue (quest_dialog)"),
        (
            "bay/conv",
            "[greeting_bay]",
            "[greeting_bay] {}\n[greeting_bay]",
            "duplicate greeting_bay",
        ),
        ("lore", "[lore_gulls] {}", "[lore_gulls] { a = 1; }\n[lore_gulls] { a = 1; }", ""),
        ("bay/objects", "greeting_bay", "greeting_cove", "missing greeting_cove"),
        ("bay/objects", "lore_gulls", "lore_crabs", "missing lore_crabs"),
        ("bay/objects", "0x100002", "0x100009", "missing 0x00100009"),
        ("bay/objects", "0x00200001", "0x00200009", "missing 0x00200009"),
        ("bay/objects", "0,0,0,0xa1", "0,0,0,0xa2", "missing 0x000000a2"),
        ("bay/lights", "0xa1", "0xa8", "missing 0x000000a8"),
        ("start_pos", "0xA1", "0xA9", "missing 0x000000a9"),
        ("cove/main", "mesh_range = 0x2", "mesh_range = 0x1", "duplicate 0x00000001"),
        ("cove/objects", "0x00200002", "0x100001", "duplicate 0x00100001"),
        ("cove/main", "guid = 0x2", "guid = 0x01", "duplicate 0x00000001"),
        ("cove/main", "scid_range = 0x2", "scid_range = 0x1", "duplicate 0x00000001"),
        ("cove/editor", "0x7 = 0xb2,2;", "", "joint 0x00000007"),
        ("cove/terrain", "[door*]", "[nothing] {} // \n", "syntax nodes"),
        ("cove/terrain", "id = 1; farguid = 0xb2; fardoor = 1;", "", "joint 0x000000b2"),
        ("cove/terrain", "mesh_guid = 0x5", "mesh_guid = 0x6", "missing 0x00000006"),
        ("cove/terrain", "", "", "damaged cove"),
        ("cove/objects", "[t:barrel", "/* [t:barrel", "syntax actor"),
    ] {
        let found = lint_over(game.path(), map(part, old, new).path());
        assert_eq!(
            told(&found.findings, |it| it != Severity::Note).join(", "),
            expected,
            "{part}: {new}"
        );
    }
}

#[test]
fn linting_again_after_a_save_finds_what_a_fresh_lint_does_and_reads_only_what_it_must() {
    let (game, map) = (game(true), map("nowhere", "", ""));
    let templates = "world/contentdb/templates/own.gas";
    let [objects, nodes] = ["objects/actor.gas", "terrain_nodes/nodes.gas"]
        .map(|file| format!("world/maps/isle/regions/bay/{file}"));
    let stamp = |path: &Path, seconds| {
        let file = std::fs::File::options().write(true).open(path).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
    };
    let own = b"[t:template,n:keg] { specializes = barrel; }";
    crate::disk::save(&map.path().join(templates), own).unwrap();
    let files = walkdir::WalkDir::new(map.path()).into_iter().flatten();
    files.filter(|it| it.file_type().is_file()).for_each(|it| stamp(it.path(), 0));
    let after = |memory: &mut _, file: &str, old: &str, new: &str, seconds| {
        let path = map.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
        stamp(&path, seconds);
        let builder = open(&[game.path(), map.path()], false, None);
        let the_mod = Mod::at(&builder.content, map.path()).unwrap();
        let found =
            lint_again(&the_mod, &builder.machine.file.prefixes, memory, &Default::default());
        told(&found.unwrap().findings, |it| it != Severity::Note).join(", ")
    };
    let memory = &mut None;
    for (seconds, (file, old, new, name)) in (1..).zip([
        (&objects[..], "t:barrel", "t:keg", ""),
        (templates, "n:keg", "n:kegs", "keg"),
        (templates, "n:kegs", "n:keg", ""),
        (&nodes, "0xa1", "0xa7", "0x000000a7"),
        (&nodes, "0xa7", "0xa1", ""),
        (&objects, "lore_gulls", "lore_crabs", "lore_crabs"),
        (&objects, "lore_crabs", "lore_gulls", ""),
    ]) {
        let again = after(memory, file, old, new, seconds);
        assert_eq!(again, after(&mut None, file, "", "", seconds));
        assert!(
            again.contains(name) && (!name.is_empty() || !again.contains("missing")),
            "{again}"
        );
    }
    // With its old size and stamp, a file is taken as it was remembered.
    let before = after(memory, &nodes, "mesh_guid = 0x5", "mesh_guid = 0x6", 5);
    assert_ne!(before, after(&mut None, &nodes, "", "", 5));
}

#[test]
fn an_id_or_a_name_leads_to_its_definition_and_to_what_names_it() {
    let (game, map) = (game(true), map("nowhere", "", ""));
    let builder = open(&[game.path(), map.path()], false, None);
    let rows = |name| {
        let found = uses::uses(&builder, name).unwrap().uses;
        Vec::from_iter(found.iter().map(|usage| format!("{}: {}", usage.by, usage.role))).join("; ")
    };
    assert_eq!(
        rows("0x00100002"),
        "bay: defines the object barrel; bay: lever:next; cove: lever:next"
    );
    assert_eq!(rows("lore_gulls"), "isle: defines the lore; bay: gui:lore_key; cove: gui:lore_key");
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn the_faults_that_authors_mended_are_found_and_are_gone_with_their_fixes() {
    let game = ["tanks/logic-text.dsres", "tanks/logic-scripts.dsres", "../expansion-text.dsres"]
        .map(corpus);
    for (name, fault) in
        [("ehland", "quest_dialogue"), ("sadowson", "lore_ria"), ("ghanawa", "0x00000037")]
    {
        let [map, fix] = [".dsres", "-fix"].map(|end| corpus(&format!("../maps/{name}{end}")));
        for (paths, has_it) in [(vec![&map], true), (vec![&map, &fix], false)] {
            let paths = Vec::from_iter(game.iter().chain(paths).map(|path| path.as_path()));
            let found = lint_of(&open(&paths, false, None), &map);
            assert_eq!(
                found.findings.iter().any(|finding| finding.name == fault),
                has_it,
                "{name}"
            );
        }
    }
}
