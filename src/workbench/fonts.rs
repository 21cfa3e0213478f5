//! Borrows the system's fonts for letters that the built-in ones lack.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, Id};
use fontdb::{Database, FaceInfo};
use skrifa::MetadataProvider;
use std::collections::HashSet;
use std::sync::mpsc;

/// Hands letters to the thread that looks for their fonts.
#[derive(Clone)]
struct Finder(mpsc::Sender<(Context, char)>);

/// Colour emoji are bitmaps, which egui cannot draw.
fn has_outline(fonts: &Database, face: &FaceInfo, letter: char) -> bool {
    let options = |bytes: &[u8], index| {
        let font = skrifa::FontRef::from_index(bytes, index).ok()?;
        font.outline_glyphs().get(font.charmap().map(letter)?).map(drop)
    };
    fonts.with_face_data(face.id, options).flatten().is_some()
}

fn install(ctx: &Context, fonts: &Database, face: &FaceInfo) {
    let copy = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
    if let Some(data) = fonts.with_face_data(face.id, copy) {
        let families = [FontFamily::Proportional, FontFamily::Monospace]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        ctx.add_font(FontInsert::new(&face.post_script_name, data, families.into()));
        ctx.request_repaint();
    }
}

fn serve(wanted: mpsc::Receiver<(Context, char)>) {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let mut faces: Vec<_> = fonts.faces().collect();
    faces.sort_by_key(|face| (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400)));
    let mut asked = HashSet::new();
    let mut installed = Vec::new();
    for (ctx, letter) in wanted.into_iter().filter(|(_, letter)| asked.insert(*letter)) {
        let has_it = |face: &&&FaceInfo| has_outline(&fonts, face, letter);
        if !installed.iter().any(|face| has_it(&face))
            && let Some(&face) = faces.iter().find(has_it)
        {
            install(&ctx, &fonts, face);
            installed.push(face);
        }
    }
}

/// Looks, off the window's thread, for a font that has this letter.
pub fn want(ctx: &Context, letter: char) {
    let start = || {
        let (sender, wanted) = mpsc::channel();
        std::thread::spawn(|| serve(wanted));
        Finder(sender)
    };
    let finder = ctx.data_mut(|data| data.get_temp_mut_or_insert_with(Id::NULL, start).clone());
    _ = finder.0.send((ctx.clone(), letter));
}
