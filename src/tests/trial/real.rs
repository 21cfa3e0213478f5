//! A machine made of real meshes, clips and textures, so that no threshold fits only our own art.

use glam::{Vec2, Vec3, vec2};

use super::subject::Subject;
use crate::formats::asp::{self, Bone, Corner, Mesh, Subset, Weight};
use crate::formats::prs::{self, Clip};
use crate::formats::{Kind, Version};
use crate::project::View;
use crate::sources::Problems;
use crate::tests::{corpus, folder, open, sentences};
use crate::units::{Fraction, UI_SIZE, Uv};

const SCALE: f32 = 110.0;
/// Each one's mesh, the start of its clips' names, its texture, and where it stands.
const CAST: [(&str, &str, &str, [f32; 3]); 6] = [
    ("m_c_gs_na_pos_a1", "a_c_gs_na_fs0_", "b_c_gs_na_skin1", [-2.3, 0.0, 0.0]),
    ("m_c_eam_ggt_pos_1", "a_c_eam_ggt_fs5_", "b_c_eam_ggt_003", [0.0, -0.2, 1.0]),
    ("m_c_edm_014_pos_1", "a_c_edm_014_fs0_", "b_c_edm_014-02", [2.0, 0.0, 0.0]),
    ("m_c_gah_eg_h1_pos_a0", "a_c_gah_eg_fs3_", "b_c_gah_eg_skin_siobhan", [-1.4, -2.4, 2.0]),
    ("m_c_eam_022_pos_1", "a_c_eam_022_fs0_", "b_c_eam_022-snow", [1.4, -2.5, 1.0]),
    ("m_c_gs_sn_pos_a1", "a_c_gs_sn_fs0_", "b_c_gs_sn_skin", [0.0, -2.4, 3.0]),
];
const TILES: [&str; 12] = [
    "b_c_edm_62",
    "b_c_edm_pkrm01",
    "b_c_edm_pkloot",
    "b_i_glb_jugs-01",
    "b_w_misc_mcannon-02",
    "b_c_gs_na_skin_brown",
    "b_c_edm_pkrm01_armored",
    "b_c_gs_sn_skin-01",
    "b_c_gs_na_skin_green",
    "b_c_eam_022-snow",
    "b_c_eam_ggt_003",
    "b_c_edm_014-02",
];

/// Four by three tiles, a little larger than the frame.
fn wall() -> Mesh {
    let mut mesh = Mesh {
        version: Version(2, 3),
        textures: TILES.map(Into::into).into(),
        bones: vec![Bone { name: "root".into(), ..Bone::default() }],
        ..Mesh::default()
    };
    for (slot, first) in (0..12).zip((0..).step_by(4)) {
        let corner = |uv: Vec2| {
            let place = (vec2((slot % 4) as f32, (slot / 4) as f32) + uv) / vec2(4.0, 3.0) - 0.5;
            Corner {
                position: (place * UI_SIZE * 1.1 / SCALE).extend(-4.0),
                normal: Vec3::Z,
                uv: Uv(uv),
                weights: Weight::whole(0),
                rigid: false,
            }
        };
        mesh.corners.extend([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner));
        mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        mesh.subsets.push(Subset { sub_mesh: 0, slot, triangles: 2 * slot..2 * slot + 2 });
    }
    mesh
}

/// Plays the clip at another place.
fn moved(clip: &Clip, mesh: &Mesh, by: Vec3) -> Clip {
    let mut clip = clip.clone();
    for root in mesh.bones.iter().filter(|bone| bone.parent.is_none()) {
        for track in
            clip.tracks.iter_mut().filter(|track| track.bone.eq_ignore_ascii_case(&root.name))
        {
            if track.positions.is_empty() {
                track.positions.push((Fraction::START, root.rest.position));
            }
            for key in &mut track.positions {
                key.1 += by;
            }
        }
    }
    Clip { version: Version(3, 0), ..clip }
}

pub fn subject() -> Subject {
    let mods = ["mods/ghanawa", "mods/utrae"].map(corpus);
    let content = open(&[&mods[0], &mods[1]], false, None).content;
    let problems = &mut Problems::default();
    let mut text = format!(
        "version = 3\nstart = \"s0\"\nbase = [{{ part = \"m_wall\" }}]\nprojection.scale = {SCALE}.0\n[[part]]\nname = \"m_wall\"\n"
    );
    let mut files = vec![("m_wall.asp".to_owned(), asp::write(&wall()))];
    let mut screens = vec![String::new(); 4];
    for (index, (name, prefix, texture, place)) in CAST.into_iter().enumerate() {
        let mesh = content.get::<Mesh>(name, problems).unwrap();
        let clips = content.named(Kind::Clip, prefix);
        for (number, &id) in clips.iter().enumerate() {
            let clip = moved(&content.library.load::<Clip>(id).unwrap(), &mesh, place.into());
            files.push((format!("a_cast{index}_c{number}.prs"), prs::write(&clip)));
        }
        text += &format!("[[part]]\nname = \"{name}\"\nclip_prefix = \"a_cast{index}_\"\n");
        let retextured =
            Mesh { textures: vec![texture.into(); mesh.textures.len()], ..(*mesh.data).clone() };
        files.push((format!("{name}.asp"), asp::write(&retextured)));
        for (screen, passes) in
            screens.iter_mut().enumerate().filter(|(screen, _)| (screen + index) % 5 != 0)
        {
            let last = (mesh.subsets.len() - 1).saturating_sub(screen % 2);
            *passes += &format!(
                "{{ part = \"{name}\", hold = \"c{}@1\", subsets = \"0-{last}\" }},",
                (screen + index) % clips.len()
            );
        }
    }
    for (index, passes) in screens.iter().enumerate() {
        text += &format!("[[screen]]\ncode = \"s{index}\"\npasses = [{passes}]\n");
    }
    for name in TILES.into_iter().chain(CAST.map(|member| member.2)) {
        files.push((
            format!("{name}.raw"),
            content.sources().read(content.locate(Kind::Texture, name).unwrap()).unwrap(),
        ));
    }
    let folder = folder(
        &files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect::<Vec<_>>(),
    );
    let subject = Subject::loose(folder, &text);
    assert_eq!(
        sentences(&subject.art(Default::default()).frame(&View::default()).unwrap().problems),
        ""
    );
    subject
}
