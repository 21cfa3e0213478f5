//! Writing meshes and clips, and importing what Blender wrote.

use super::{corpus, lint_of, open};
use crate::content::equipment::{Equip, Slot};
use crate::formats::{Kind, Version, asp, prs};
use crate::importing;
use crate::modding::Mod;
use crate::modding::lint::Severity;
use crate::modding::writing::Writing;
use crate::porting::export::{self, Clips};
use crate::project::{FrameBuilder, Shown, View};
use std::path::{Path, PathBuf};

fn pinned(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pinned").join(name)
}

fn figure(over: &[&Path]) -> FrameBuilder {
    open(&[&[&*pinned("figure.dsres")], over].concat(), false, None)
}

fn changed(builder: &FrameBuilder, glb: &Path) -> Vec<String> {
    let import = importing::read(&builder.content, glb, &Default::default()).unwrap();
    import.outputs.into_iter().filter(|it| it.bytes.is_some()).map(|it| it.name).collect()
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn every_real_mesh_and_clip_is_written_back_as_it_was() {
    let mut exact = 0;
    for entry in walkdir::WalkDir::new(corpus("")).into_iter().flatten() {
        let (path, kind) = (entry.path(), Kind::of(&entry.file_name().to_string_lossy()));
        let bytes = || std::fs::read(path).unwrap();
        if let Some(Ok((file, mesh))) = (kind == Kind::Mesh).then(|| asp::read_both(&bytes())) {
            let again = asp::read(&file.write()).unwrap();
            let places = |mesh: &asp::Mesh| {
                Vec::from_iter(mesh.corners.iter().map(|it| (it.position, it.main_bone())))
            };
            assert!(
                places(&again) == places(&mesh) && again.triangles == mesh.triangles,
                "{path:?}"
            );
            assert!(mesh.version < Version(4, 1) || file.write() == bytes(), "{path:?}");
            exact += usize::from(mesh.version >= Version(4, 1));
        } else if let Some(Ok((file, clip))) =
            (kind == Kind::Clip).then(|| prs::read_both(&bytes()))
        {
            let written = file.write();
            let again = prs::read(&file.modernised().unwrap().write()).unwrap();
            let apart = crate::rig::motion::compare(&clip, &again, None, crate::rig::motion::SAME);
            assert!(
                apart.bones.is_empty()
                    && again.notes == clip.notes
                    && again.version >= Version(4, 0),
                "{path:?}"
            );
            assert!(clip.version < Version(4, 0) || written == bytes(), "{path:?}");
            exact += usize::from(clip.version >= Version(4, 0));
        }
    }
    assert!(exact > 50, "{exact}");
}

#[test]
fn our_own_export_changes_nothing() {
    let (builder, work) = (figure(&[]), tempfile::tempdir().unwrap());
    let (view, glb) = (
        View { shown: Shown::template("clockwork_captain"), ..View::default() },
        work.path().join("captain.glb"),
    );
    export::gltf(&builder, &view, &Clips::Chores(Default::default()), &glb).unwrap();
    assert_eq!(changed(&builder, &glb), [""; 0]);
}

#[test]
fn an_edit_in_blender_is_written_once_and_keeps_the_clips_notes() {
    let (builder, work, glb) = (figure(&[]), tempfile::tempdir().unwrap(), pinned("blender.glb"));
    let names = changed(&builder, &glb);
    assert_eq!(names, ["m_c_demo_cw_pos_1", "a_c_demo_cw_fs0_at"]);
    let live = figure(&[&glb]);
    Writing::of_edits(&live.content, std::slice::from_ref(&glb), work.path())
        .unwrap()
        .carry_out()
        .unwrap();

    let modded = figure(&[work.path()]);
    let clip = |builder: &FrameBuilder| {
        builder.content.open::<prs::Clip>(&names[1], None, &mut Default::default()).unwrap()
    };
    let [old, new] = [&builder, &modded].map(clip);
    assert!(!old.notes.is_empty() && new.notes == old.notes && new.length == old.length);
    assert_eq!(
        crate::rig::motion::compare(&old, &new, None, crate::rig::motion::SAME).bones.len(),
        1
    );
    assert_eq!(changed(&modded, &glb), [""; 0]);
    assert!(lint_of(&modded, work.path()).findings.iter().all(|it| it.severity != Severity::Fault));
}

#[test]
fn a_damaged_glb_is_an_error_that_names_it() {
    let (builder, work) = (figure(&[]), tempfile::tempdir().unwrap());
    let (whole, glb) =
        (std::fs::read(pinned("blender.glb")).unwrap(), work.path().join("torn.glb"));
    let (mut dice, mut refused) = (super::Dice(7), 0);
    for round in 0..900 {
        let mut bytes = whole.clone();
        let digits =
            Vec::from_iter((20..bytes.len().min(20_000)).filter(|&at| bytes[at].is_ascii_digit()));
        match round % 3 {
            0 => bytes.truncate(dice.below(whole.len())),
            1 => (0..3).for_each(|_| bytes[*dice.pick(&digits)] = b'0' + dice.below(10) as u8),
            _ => (0..20).for_each(|_| bytes[dice.below(whole.len())] = 0xff),
        }
        std::fs::write(&glb, bytes).unwrap();
        if let Err(error) = importing::read(&builder.content, &glb, &Default::default()) {
            assert!(format!("{error:#}").contains("torn.glb"));
            refused += 1;
        }
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn a_variant_has_its_outfit_and_its_own_copy_of_an_edited_mesh() {
    let (live, work) = (figure(&[&pinned("blender.glb")]), tempfile::tempdir().unwrap());
    let equip = Equip::from([(Slot::ALL[0], String::new())]);
    let the_mod = Mod::over(&live.content, work.path()).unwrap();
    Writing::of_variant(&the_mod, "tin_sentry", "clockwork_sentry", &equip)
        .unwrap()
        .carry_out()
        .unwrap();
    let modded = figure(&[work.path()]);
    let model =
        |name| modded.content.templates.inherited(name, "aspect:model").unwrap().to_string();
    assert_eq!(
        [model("tin_sentry"), model("clockwork_sentry")],
        ["m_c_demo_cw_pos_1-tin_sentry", "m_c_demo_cw_pos_1"]
    );
    let lint = lint_of(&modded, work.path());
    assert!(lint.findings.is_empty(), "{:?}", lint.findings[0].message);
}
