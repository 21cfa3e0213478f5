//! What the property tests and the fuzzer do with some bytes: parse them, then use what came out.

use crate::formats::{Transform, asp, gas, nnk, prs, sno, sound, syntax, text, texture};
use std::sync::{Arc, LazyLock};

use crate::content::{Content, mentions};
use crate::formats::picture::Picture;
use crate::formats::tank::{Tank, Unpacker};
use crate::machine::file::MachineFile;
use crate::project::{FrameBuilder, Shown, View, ViewFile};
use crate::rig::{Pose, motion, ownership, sample};
use crate::scene::raster;
use crate::sources::{Opening, Problems, Sources};
use crate::units::Fraction;

fn mesh(mesh: Option<asp::Mesh>) -> Option<()> {
    let mesh = mesh?;
    if let Some(terrain) = &mesh.terrain {
        assert_eq!(terrain.colours.len(), mesh.corners.len());
        assert!(terrain.doors.iter().all(|door| door.place.rotation.is_normalized()));
    }
    assert_eq!(Pose::new(&mesh, None, Fraction::END).positions(&mesh).len(), mesh.corners.len());
    assert_eq!(ownership::hierarchy(&mesh).len(), mesh.bones.len());
    for subset in 0..mesh.subsets.len() {
        assert!(ownership::owners(&mesh, subset).iter().all(|owner| owner.share.is_finite()));
    }
    Some(())
}

fn clip(bytes: &[u8]) -> Option<()> {
    let clip = prs::read(bytes).ok()?;
    for (track, at) in
        clip.tracks.iter().flat_map(|track| Fraction::sweep(3).map(move |at| (track, at)))
    {
        let transform = sample(track, at, Transform::default());
        assert!(transform.position.is_finite() && transform.rotation.is_normalized());
    }
    assert!(motion::compare(&clip, &clip, Some(Fraction::END), 0.001).bones.is_empty());
    Some(())
}

fn tank(bytes: &[u8]) -> Option<()> {
    let tank = Tank::open(bytes, bytes.len() as u64).ok()?;
    let mut unpacker = Unpacker::default();
    for entry in tank.entries.iter().take(64) {
        let mut unpacked = Vec::new();
        if unpacker.unpack(bytes, &tank, entry, &mut unpacked).is_ok() {
            assert_eq!(unpacked.len(), entry.size as usize);
        }
    }
    Some(())
}

fn gas_text(bytes: &[u8]) -> Option<()> {
    let text = text::decode(bytes);
    let mut in_comment = false;
    for line in text.lines() {
        let spans = syntax::spans(line, &mut in_comment);
        assert_eq!(String::from_iter(spans.into_iter().map(|(at, _)| &line[at])), line);
    }
    assert!(mentions::without_comments(&text).lines().count() <= text.lines().count());
    let document = gas::read(bytes).ok()?;
    assert_eq!(document.root.counts().0, document.root.descendants().len());
    Some(())
}

/// Zero bytes part the files. Only the last may hold any itself.
fn builder_of(paths: &[&str], bytes: &[u8]) -> (FrameBuilder, tempfile::TempDir) {
    static MACHINE: LazyLock<Arc<MachineFile>> =
        LazyLock::new(|| MachineFile::load(None).unwrap().into());
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in paths.iter().zip(bytes.splitn(paths.len(), |&byte| byte == 0)) {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let opening = Opening { paths: vec![folder.path().into()], ..Opening::default() };
    let content = Content::new(Sources::open(&opening, None, &Default::default()));
    (FrameBuilder::new(content.with_all_templates(), MACHINE.clone()), folder)
}

fn thumbnail(shown: Shown) -> View {
    let mut view = View { shown, ..View::default() };
    view.options.size = [40, 30];
    view
}

/// Whether it has anything to paint.
fn paint(builder: &FrameBuilder, view: &View) -> bool {
    builder.frame(view).is_ok_and(|frame| {
        assert_eq!(raster::paint(&frame, &frame.projection()).pixels.len(), 40 * 30);
        frame.shown().next().is_some()
    })
}

fn interface(bytes: &[u8]) -> Option<()> {
    let paths = [
        "ui/interfaces/page.gas",
        "ui/fonts/fonts.gas",
        "ui/interfaces/common/common_control_art.gas",
        "art/b_sheet.raw",
    ];
    let (builder, _folder) = builder_of(&paths, bytes);
    let mut view = thumbnail(Shown::interface("page"));
    let widgets = builder.widgets(&builder.plan(&view).ok()?, &view);
    for widget in widgets.iter().take(2) {
        let mouse = &mut view.ui_state_mut()?.mouse;
        mouse.press = mouse.hover.replace(widget.name.clone());
        paint(&builder, &view);
    }
    paint(&builder, &view).then_some(())
}

fn templates(bytes: &[u8]) -> bool {
    let paths = ["world/contentdb/templates/all.gas", "art/key.nnk", "art/m_plates.asp"];
    let (builder, _folder) = builder_of(&paths, bytes);
    let mut any_paints = false;
    for listed in builder.content.templates.list().iter().take(8) {
        if let Ok(template) = builder.content.template(&listed.name, &mut Problems::default()) {
            builder.content.references_of(&template);
        }
        any_paints |= paint(&builder, &thumbnail(Shown::template(&listed.name)));
    }
    any_paints
}

/// Whether the bytes were accepted. It must never panic, hang or take much memory.
pub fn feed(target: &str, bytes: &[u8]) -> bool {
    match target {
        "asp" => mesh(asp::read(bytes).ok()).is_some(),
        "sno" => mesh(sno::read(bytes).ok()).is_some(),
        "prs" => clip(bytes).is_some(),
        "tank" => tank(bytes).is_some(),
        "gas" => gas_text(bytes).is_some(),
        "interface" => interface(bytes).is_some(),
        "templates" => templates(bytes),
        "nnk" => nnk::read(bytes).faults.is_empty(),
        "sound" => sound::read(bytes).is_ok_and(|sound| sound.length().0.is_finite()),
        "picture" => Picture::read(bytes).is_ok(),
        "texture" => texture::read(bytes).is_ok_and(|texture| {
            assert!(
                texture
                    .levels
                    .iter()
                    .all(|level| level.texels.len() == (level.width * level.height) as usize)
            );
            !texture.levels.is_empty()
        }),
        "toml" => {
            let text = text::decode(bytes);
            MachineFile::parse(&text).is_ok()
                | crate::disk::parse_versioned::<ViewFile>(&text, u32::MAX).is_ok()
        }
        other => panic!("no target {other}"),
    }
}
