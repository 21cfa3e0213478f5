//! The benchmark's templates, and a mod with all that a real one has.

use crate::formats::picture::Picture;
use crate::formats::tank::{Label, Storage, TankWriter};
use crate::formats::{sound, texture};
use crate::inputs;
use std::path::Path;

const COMPONENTS: [&str; 5] = ["actor", "attack", "common", "mind", "physics"];
const FIELDS: usize = 7;
const CREATURES: usize = 60;

fn write(path: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(Path::new(path).parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

/// A tank of templates, each about as long as the game's and four deep, with their schema.
pub fn write_templates(tank_name: &str, count: usize) {
    let mut tank = TankWriter::new(std::fs::File::create(tank_name).unwrap()).unwrap();
    for file in 0..count / 35 {
        let mut text = String::new();
        for number in file * 35..(file + 1) * 35 {
            let parent = if number % 4 == 0 {
                "clockwork_sentry".into()
            } else {
                format!("thing_{}", number - 1)
            };
            text +=
                &format!("[t:template,n:thing_{number}]\r\n{{\r\n\tspecializes = {parent};\r\n");
            for component in COMPONENTS {
                let value = |key| format!("\t\tsome_property_{key} = {number};\r\n");
                let values: String = (0..FIELDS).map(value).collect();
                text += &format!("\t[{component}]\r\n\t{{\r\n{values}\t}}\r\n");
            }
            text += "}\r\n";
        }
        let path = format!("/world/contentdb/templates/regular/things_{file}.gas");
        tank.add(&path, text.as_bytes(), Storage::ZLIB).unwrap();
    }
    let fields: String = (0..FIELDS).map(|key| format!("[some_property_{key}] {{}} ")).collect();
    let open = ["aspect", "body", "placement"].map(|name| (name, "internal_component = true;"));
    let components = COMPONENTS.map(|name| (name, &fields[..])).into_iter().chain(open);
    let schema: String =
        components.map(|(name, body)| format!("[t:component,n:{name}] {{ {body} }}\n")).collect();
    tank.add("/world/contentdb/components/components.gas", schema.as_bytes(), Storage::ZLIB)
        .unwrap();
    tank.finish(&Label { title: "templates", priority: 0, ..Label::default() }).unwrap();
}

/// Shaped like the game's own campaign, in which 81 regions make 68 MB, most of it nodes and doors.
pub fn write_map(root: &str, megabytes: usize) {
    const NODES: usize = 800;
    const OBJECTS: usize = 1000;
    let map = format!("{root}/world/maps/isle");
    write(&format!("{map}/main.gas"), "[t:map,n:map] { name = isle; }");
    for region in 1..=megabytes * 81 / 68 {
        let node = |index: usize| region << 16 | (index % NODES);
        let joined = |index: usize| {
            let door = |(door, (step, far)): (usize, (usize, usize))| {
                format!(
                    "\t\t[door*]\r\n\t\t{{\r\n\t\t  i fardoor = {far};\r\n\t\t  x farguid = {:#010X};\r\n\t\t  i id = {door};\r\n\t\t}}\r\n",
                    node(index + step)
                )
            };
            let doors =
                (1..).zip([(1, 2), (NODES - 1, 1), (30, 4), (NODES - 30, 3), (NODES / 2, 5)]);
            format!(
                "\t[t:snode,n:{0:#010x}]\r\n\t{{\r\n\t  b bounds_camera = true;\r\n\t  b camera_fade = false;\r\n\t  x guid = {0:#010X};\r\n\
                \t  x mesh_guid = 0x00600544;\r\n\t  x nodelevel = 0xFFFFFFFF;\r\n\t  x nodeobject = 0xFFFFFFFF;\r\n\t  x nodesection = 0xFFFFFFFF;\r\n\
                \t  b occludes_camera = true;\r\n\t  b occludes_light = true;\r\n\t\ttexsetabbr = grs01;\r\n{1}\t}}\r\n",
                node(index),
                String::from_iter(doors.map(door))
            )
        };
        let placed = |object: usize| {
            let (template, id, node) = (object * 7 % 7000, region << 20 | object, node(object));
            format!(
                "[t:thing_{template},n:{id:#010x}]\r\n{{\r\n\t[aspect]\r\n\t{{\r\n\t  f scale_multiplier = 1.{object};\r\n\t}}\r\n\t[placement]\r\n\t{{\r\n\
                \t  q orientation = 0,0.{object},0,0.9;\r\n\t  p position = -0.{id},0,3.{object},{node:#010x};\r\n\t}}\r\n}}\r\n"
            )
        };
        let listed =
            |object| format!("  x {:#010x} = {:#010X};\r\n", node(object), region << 20 | object);
        let nodes = String::from_iter((0..NODES).map(joined));
        let list = String::from_iter((0..2 * OBJECTS).map(listed));
        for (file, text) in [
            (
                "main.gas",
                format!(
                    "[t:region,n:region] {{ guid = {region}; scid_range = {region}; mesh_range = {region}; }}"
                ),
            ),
            (
                "terrain_nodes/nodes.gas",
                format!("[t:terrain_nodes,n:siege_node_list]\r\n{{\r\n{nodes}}}\r\n"),
            ),
            ("objects/actor.gas", String::from_iter((0..OBJECTS).map(placed))),
            (
                "index/streamer_node_content_index.gas",
                format!("[streamer_node_content_index]\r\n{{\r\n{list}}}\r\n"),
            ),
        ] {
            write(&format!("{map}/regions/r{region}/{file}"), text);
        }
    }
}

/// About 70 MB: each creature has a mesh, 12 clips, two textures, three sounds and 30 templates, of
/// which one has a misspelt texture. There is a map too.
pub fn write_mod(root: &str) {
    let texels = inputs::content(1, 256 * 256 * 4);
    let picture = Picture { width: 256, height: 256, pixels: texels.as_chunks().0.to_vec() };
    let raw = texture::write(&texture::from_picture(&picture).unwrap());
    let samples =
        Vec::from_iter(inputs::content(2, 22_050).iter().map(|&level| f32::from(level) / 255.0));
    let (mesh, clip, wave) =
        (inputs::mesh(800), inputs::clip(10), sound::write(22_050, 1, &samples));
    for creature in 0..CREATURES {
        let name = format!("c_mod_{creature}");
        write(&format!("{root}/art/meshes/m_{name}.asp"), &mesh);
        let mut clips = String::new();
        for number in 0..12 {
            write(&format!("{root}/art/animations/a_{name}_fs0_{number}.prs"), &clip);
            clips += &format!("{number} = {number}; ");
        }
        for skin in ["plain", "striped"] {
            write(&format!("{root}/art/bitmaps/b_{name}_{skin}.raw"), &raw);
        }
        let mut voice = String::new();
        for event in ["attack", "hit", "die"] {
            write(&format!("{root}/sound/effects/s_e_{name}_{event}.wav"), &wave);
            voice += &format!("[{event}] {{ * = s_e_{name}_{event}; }} ");
        }
        let mut text = format!(
            "[t:template,n:own_{creature}] {{ specializes = thing_{creature};\n[aspect] {{ model = m_{name}; [voice] {{ {voice} }} }}\n\
            [body] {{ [chore_dictionary] {{ chore_prefix = a_{name}_fs; [chore_misc] {{ chore_stances = 0; [anim_files] {{ {clips} }} }} }} }} }}\n"
        );
        for kin in 1..30 {
            let skin = if kin == 1 { "stirped" } else { ["plain", "striped"][kin % 2] };
            text += &format!(
                "[t:template,n:own_{creature}_{kin}] {{ specializes = own_{creature}; aspect:textures:0 = b_{name}_{skin}; }}\n"
            );
        }
        write(&format!("{root}/world/contentdb/templates/own_{creature}.gas"), text);
    }
    write_map(root, 10);
}

/// One file of templates in two versions, which differ in one line of each.
pub fn write_versions(roots: [&str; 2], templates: usize) {
    for (version, root) in roots.into_iter().enumerate() {
        let template = |number: usize| {
            let life = number % 90 + version;
            format!(
                "[t:template,n:thing_{number}]\n{{\n\t[aspect]\n\t{{\n\t\tlife = {life};\n\t}}\n}}\n"
            )
        };
        let text = String::from_iter((0..templates).map(template));
        write(&format!("{root}/world/contentdb/templates/things.gas"), text);
    }
}

/// A mesh and its clips. Gives their names.
pub fn write_creature(root: &str, clips: usize) -> String {
    write(&format!("{root}/art/m_c_beast.asp"), inputs::mesh(800));
    let clip = inputs::clip(24);
    let name = |number| {
        write(&format!("{root}/art/a_c_beast_fs0_{number}.prs"), &clip);
        format!(" a_c_beast_fs0_{number}")
    };
    format!("m_c_beast{}", String::from_iter((0..clips).map(name)))
}
