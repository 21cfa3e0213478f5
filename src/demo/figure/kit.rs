//! What the figure can wear and hold.

use super::body::{self, SKULL, ball, turn};
use super::skin::{FITTING, KEY};
use crate::demo::paint::Sprite;
use crate::formats::asp::{Bone, Mesh, Subset, Weight};
use crate::formats::{Transform, Version};
use glam::{Quat, Vec2, Vec3};
use std::f32::consts::PI;

pub const TEMPLATES: &str = r#"// Part of the Siegescope demo machine.
[t:template,n:base_clockwork_weapon]
{
  [gui] { equip_slot = es_weapon_hand; }
}

[t:template,n:hm_clockwork_mallet]
{
  specializes = base_clockwork_weapon;
  [common] { screen_name = "Mallet"; }
  [aspect] { model = m_w_demo_mallet; [textures] { 0 = b_c_demo_cw-brass; } }
  [attack] { attack_class = ac_hammer; damage_min = 4; damage_max = 8; }
}

[t:template,n:sd_clockwork_hand]
{
  specializes = base_clockwork_weapon;
  [common] { screen_name = "Minute Hand"; }
  [aspect] { model = m_w_demo_hand; [textures] { 0 = b_w_demo_ribbed; } }
  [attack] { attack_class = ac_sword; damage_min = 3; damage_max = 6; }
}

[t:template,n:sh_clockwork_lid]
{
  [common] { screen_name = "Watch Lid"; }
  [gui] { equip_slot = es_shield_hand; }
  [aspect] { model = m_w_demo_lid; [textures] { 0 = b_c_demo_cw-brass; } }
  [defend] { defend_class = dc_shield; defense = 8; }
}

[t:template,n:he_clockwork_bell]
{
  [common] { screen_name = "Bell Helmet"; }
  [gui] { equip_slot = es_head; }
  [defend] { armor_type = bell; armor_style = demo; defense = 5; }
}
"#;

/// A texture that is only a side file: silver, with the hose's ribs running along it.
pub const RIBBED: &str = "// Part of the Siegescope demo machine.
[t:tsd,n:b_w_demo_ribbed]
{
  b hasalpha = false;
  i numlayers = 2;
  layer1texture1 = b_c_demo_cw-silver;
  layer2texture1 = b_c_demo_cw-hose;
  layer2colorop = modulate2x;
  f layer2vshiftpersecond = 0.2;
}
";

fn piece(mesh: &mut Mesh, bone: usize, place: Transform, profile: &[Vec2], sprite: Sprite) {
    turn(mesh, place, profile, sprite, |_| Weight::whole(bone));
}

fn of_one_subset(mut mesh: Mesh) -> Mesh {
    mesh.subsets = vec![Subset { sub_mesh: 0, slot: 0, triangles: 0..mesh.triangles.len() }];
    Mesh { version: Version(4, 1), textures: vec!["metal".into()], ..mesh }
}

/// Its grip is at the origin, and it runs along +Z, as the game's weapons do.
fn weapon(add_parts: impl FnOnce(&mut Mesh, Transform)) -> Mesh {
    let mut mesh =
        Mesh { bones: vec![Bone { name: "GRIP".into(), ..Bone::default() }], ..Mesh::default() };
    add_parts(&mut mesh, Transform::new(Quat::from_rotation_x(PI / 2.0), Vec3::NEG_Y * 0.03));
    of_one_subset(mesh)
}

fn mallet() -> Mesh {
    weapon(|mesh, along| {
        let shaft = [(0.0, -0.12), (0.022, -0.11), (0.016, 0.4), (0.0, 0.41)];
        piece(mesh, 0, along, &shaft.map(Vec2::from), KEY);
        let head =
            [(0.0, -0.12), (0.07, -0.115), (0.08, -0.05), (0.08, 0.05), (0.07, 0.115), (0.0, 0.12)];
        let across = Transform::new(Quat::IDENTITY, along.position + Vec3::Z * 0.42);
        piece(mesh, 0, across, &head.map(Vec2::from), FITTING);
    })
}

fn minute_hand() -> Mesh {
    weapon(|mesh, along| {
        let blade = [(0.0, -0.13), (0.02, -0.12), (0.014, 0.1), (0.03, 0.45), (0.0, 0.68)];
        piece(mesh, 0, along, &blade.map(Vec2::from), FITTING);
        let guard = Transform::new(along.rotation, along.position + Vec3::Z * 0.1);
        piece(mesh, 0, guard, &ball(0.07, 0.03), KEY);
    })
}

fn lid() -> Mesh {
    weapon(|mesh, _| {
        let outward = Transform::new(Quat::from_rotation_z(-PI / 2.0), Vec3::X * 0.07);
        piece(mesh, 0, outward, &ball(0.2, 0.05), FITTING);
    })
}

/// On the figure's own skeleton, as the game's armour is.
fn helmet() -> Mesh {
    let mut mesh = Mesh { bones: body::mesh().bones, ..Mesh::default() };
    let bell = [(0.0, 0.0), (0.2, -0.02), (0.165, 0.02), (0.14, 0.08), (0.1, 0.14), (0.0, 0.17)];
    let brow = Transform::new(Quat::IDENTITY, Vec3::Y * 1.27);
    piece(&mut mesh, SKULL, brow, &bell.map(Vec2::from), FITTING);
    of_one_subset(mesh)
}

pub fn meshes() -> [(&'static str, Mesh); 4] {
    [
        ("m_w_demo_mallet", mallet()),
        ("m_w_demo_hand", minute_hand()),
        ("m_w_demo_lid", lid()),
        ("m_c_demo_cw_hlmt_bell", helmet()),
    ]
}
