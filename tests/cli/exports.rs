//! Animations, glTF and objects, held against what the program itself draws.

use super::*;
use glam::{Affine3A, Mat4, Quat, Vec3};

#[test]
fn an_animation_starts_and_ends_like_the_shots() {
    use image::AnimationDecoder;
    let home = tempfile::tempdir().unwrap();
    demo(home.path(), "export anim sp --from mm --size 200x150 --fps 6 -o a.png");
    let file = std::io::BufReader::new(fs::File::open(home.path().join("a.png")).unwrap());
    let frames = image::codecs::png::PngDecoder::new(file)
        .unwrap()
        .apng()
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(frames.len(), 21);
    for (index, time) in [(0, "0"), (6, "1"), (20, "9")] {
        demo(home.path(), &format!("shot sp --from mm --t {time} --size 200x150 -o s.png"));
        assert!(
            *frames[index].buffer() == image::open(home.path().join("s.png")).unwrap().into_rgba8(),
            "{index}"
        );
    }
}

/// Skins the exported file as a glTF viewer would, at the end of its clip.
#[test]
fn gltf_poses_as_we_do() {
    let home = tempfile::tempdir().unwrap();
    demo(home.path(), "export gltf backbutton b2pn -o b.glb");
    let bytes = fs::read(home.path().join("b.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let (gltf, buffer): (Value, _) =
        (serde_json::from_slice(&bytes[20..20 + length]).unwrap(), &bytes[28 + length..]);
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let data = |accessor: &Value| {
        let view = &gltf["bufferViews"][index(&gltf["accessors"][index(accessor)]["bufferView"])];
        &buffer[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    };
    let floats = |accessor: &Value| -> Vec<f32> {
        data(accessor).as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect()
    };
    let last = |sampler: usize, width: usize| {
        floats(&gltf["animations"][0]["samplers"][sampler]["output"])
            .rchunks(width)
            .next()
            .unwrap()
            .to_vec()
    };
    let bones = gltf["skins"][0]["joints"].as_array().unwrap().len();
    let local = |bone: usize| {
        Affine3A::from_rotation_translation(
            Quat::from_slice(&last(2 * bone, 4)),
            Vec3::from_slice(&last(2 * bone + 1, 3)),
        )
    };
    let mut world: Vec<_> = (0..bones).map(local).collect();
    for (parent, child) in (0..bones).flat_map(|bone| {
        gltf["nodes"][bone]["children"]
            .as_array()
            .into_iter()
            .flatten()
            .map(move |child| (bone, child))
    }) {
        world[index(child)] = world[parent] * local(index(child));
    }
    let ours = demo(home.path(), "asp trace-pose backbutton b2pn");
    let binds = floats(&gltf["skins"][0]["inverseBindMatrices"]);
    let vector = |value: &Value| serde_json::from_value::<Vec3>(value.clone()).unwrap();
    assert_eq!(bones, 13);
    for (subset, primitive) in
        gltf["meshes"][0]["primitives"].as_array().unwrap().iter().enumerate()
    {
        let positions = floats(&primitive["attributes"]["POSITION"]);
        let joints = data(&primitive["attributes"]["JOINTS_0"]);
        let skinned = data(&primitive["indices"])
            .as_chunks()
            .0
            .iter()
            .map(|word| u32::from_le_bytes(*word) as usize)
            .map(|corner| {
                let bone = usize::from(joints[corner * 8]);
                (world[bone] * Mat4::from_cols_slice(&binds[bone * 16..]))
                    .transform_point3(Vec3::from_slice(&positions[corner * 3..]))
            });
        assert!(
            skinned
                .reduce(Vec3::max)
                .unwrap()
                .abs_diff_eq(vector(&ours["subsets"][subset]["bbox"]["max"]), 1e-4),
            "{subset}"
        );
    }
}

#[test]
fn objects_are_listed_resolved_drawn_and_exported() {
    let home = tempfile::tempdir().unwrap();
    let dir = home.path();
    for (line, pointer, wanted) in [
        ("template list silver", "/templates/0/model", "m_c_demo_cw_pos_1"),
        ("template show clockwork_captain", "/lineage/2", "base_clockwork"),
        ("template show clockwork_captain", "/sounds/2/sound", "s_e_demo_clockwork_chime"),
        ("locate B_C_Demo_CW-hose", "/path", "/art/bitmaps/characters/demo/b_c_demo_cw-hose.raw"),
        (
            "frame --template clockwork_sentry --chore walk --stance 1",
            "/draws/0/clip",
            "a_c_demo_cw_fs1_wl",
        ),
        ("frame --model cw_pos_1", "/object/textures_from", "clockwork_sentry"),
        (
            "frame --model cw_pos_1 --template clockwork_captain",
            "/draws/0/texture",
            "b_c_demo_cw-silver",
        ),
        ("frame --model cw_pos_1 --own-textures", "/draws/0/texture", "armour"),
        ("why --template clockwork_sentry --part clockwork_sentry:0:Head", "/verdict", "shown"),
        ("frame sp --pose rightside=open@0.5", "/draws/10/clip", "a_gui_fe_m_mn_3d_rightside_open"),
    ] {
        assert_eq!(
            demo(dir, line).pointer(pointer).and_then(Value::as_str),
            Some(wanted),
            "{line}"
        );
        assert!(!run(dir, 0, &words(&format!("{line} --demo"))).stdout.is_empty());
    }
    demo(dir, "shot --template clockwork_sentry -o plain.png");
    assert_eq!(
        demo(dir, "compare --template clockwork_sentry plain.png")["blame"],
        serde_json::json!([])
    );
    demo(dir, "shot --template clockwork_sentry --weights LeftKnee -o heat.png");
    assert!(fs::read(dir.join("plain.png")).unwrap() != fs::read(dir.join("heat.png")).unwrap());
    assert!(
        stderr(dir, 2, "shot --template clockwork_sentri --demo -o a.png")
            .contains("did you mean clockwork_sentry")
    );

    assert_eq!(demo(dir, "export gltf --template clockwork_captain -o c.glb")["clips"], 7);
    let exported = String::from_utf8_lossy(&fs::read(dir.join("c.glb")).unwrap()).into_owned();
    for held in [r#""name":"walk_fs1_00""#, r#""name":"b_c_demo_cw-silver""#, r#""scale":[1.29"#] {
        assert!(exported.contains(held), "{held}");
    }
}
