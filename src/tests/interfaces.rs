//! The 2D layer, on files written here and on real ones.

use super::{DEMO, corpus, differing, folder, open, paint, sentences, view};
use crate::formats::picture::Picture;
use crate::formats::texture::{self, Level, Texture};
use crate::inspect::{pixel, tables};
use crate::interface::Pages;
use crate::project::{FrameBuilder, Shown, View};
use crate::scene::Frame;
use crate::scene::draw::bounds_of;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn alone(name: &str) -> View {
    View { shown: Shown::interface(name), ..View::default() }
}

/// Over the demo, with `b_card`: 8×8, red above and blue below.
fn with_file(widgets: &str) -> (FrameBuilder, tempfile::TempDir) {
    let card = Picture::from_fn(8, 8, |_, y| if y < 4 { RED } else { BLUE });
    let card = texture::write(&Texture::new("RAW", vec![Level::from_upright(&card)]));
    let text = format!("[sample]\n{{\n{widgets}\n}}");
    let folder =
        folder(&[("ui/interfaces/sample.gas", text.as_bytes()), ("art/b_card.raw", &card)]);
    (open(&[folder.path()], true, None), folder)
}

/// The box of all that a widget paints.
fn rect_of(frame: &Frame, widget: &str) -> Option<String> {
    let of_widget =
        frame.shown().filter(|draw| draw.key.part.to_string().ends_with(&format!("/{widget}")));
    Some(frame.scale.rect(bounds_of(of_widget.flat_map(|draw| draw.faces()))?).to_string())
}

#[test]
fn uvs_order_alpha_and_centring_are_as_the_file_says() {
    let (builder, _folder) = with_file(
        "centered = under;
        [t:window,n:over] { rect = 0,0,20,20; draw_order = 0x9; texture = b_card; uvcoords = 0,0,1,0.25; alpha = 0.5; }
        [t:window,n:under] { rect = 0,0,41,40; draw_order = 2; texture = b_card; uvcoords = 0,0.75,1,1;
            [t:window,n:gone] { rect = 0,0,99,99; visible = false; [t:window,n:child] { rect = 0,0,99,99; texture = b_card; } } }",
    );
    let frame = builder.frame(&alone("sample")).unwrap();
    assert_eq!(rect_of(&frame, "under").unwrap(), "379,280,420,320");
    let picture = paint(&frame);
    assert_eq!(
        [picture.at(410, 310), picture.at(385, 285), picture.at(420, 310)],
        [RED, [128, 0, 128, 255], BLACK]
    );
    let history = pixel::history(&frame, [385, 285]).unwrap();
    let picked = frame.draw(&history.picked().unwrap().draw).unwrap();
    assert_eq!(
        (picked.key.to_string().as_str(), picked.source.unwrap().line),
        ("ui sample/over:0", Some(4))
    );
}

#[test]
fn hover_and_press_run_the_messages_and_a_caption_ignores_its_own_rect() {
    let (builder, _folder) = with_file(
        "[t:button,n:go] { rect = 100,100,200,140;
            [messages] { OnRollover = LoadTexture(b_card); onlbuttondown = setalpha(0) & notify(down); }
            [t:text,n:caption] { rect = 9,9,9,9; text = \"Go\"; justify = center; font_type = b_gui_fnt_12p_copperplate-light; } }",
    );
    let mut view = alone("sample");
    let corner = |view: &View| paint(&builder.frame(view).unwrap()).at(102, 102);
    assert_eq!(corner(&view), BLACK);
    view.ui_state_mut().unwrap().mouse.hover = Some("go".into());
    assert_eq!(corner(&view), RED);
    view.ui_state_mut().unwrap().mouse.press = Some("go".into());
    assert_eq!(corner(&view), BLACK);
    let frame = builder.frame(&view).unwrap();
    let caption = frame.scale.rect(bounds_of(frame.draws.last().unwrap().faces()).unwrap());
    assert!(caption.centre().0.distance([150.0, 120.0].into()) < 1.5, "{caption}");
}

#[test]
fn missing_art_and_fonts_get_stand_ins_and_a_warning_with_the_line() {
    let (builder, _folder) = with_file(
        "[t:window,n:lost] { rect = 10,10,200,60; texture = b_absent; }
        [t:text,n:words] { rect = 10,80,200,90; text = \"Caf\u{e9}\"; font_type = b_no_font; }",
    );
    let frame = builder.frame(&alone("sample")).unwrap();
    assert!(frame.draws.len() == 4 && frame.draws.iter().all(|draw| draw.is_stand_in));
    assert_eq!(
        (frame.draws[2].face_count(), frame.draws[3].face_count()),
        (2 * "b_absent".len(), 8)
    );
    let said = sentences(&frame.problems);
    assert!(
        said.contains("line 3: the texture b_absent") && said.contains("the font b_no_font"),
        "{said}"
    );
}

#[test]
fn the_layer_lies_over_the_machine_only_when_asked_and_is_listed_apart() {
    let mut view = view("lg", None);
    let bare = DEMO.frame(&view).unwrap();
    view.options.interface = true;
    view.ui_state_mut().unwrap().pages = Pages::of("save_delete_confirm");
    let plan = DEMO.plan(&view).unwrap();
    let frame = DEMO.frame(&view).unwrap();
    assert_eq!(sentences(&frame.problems), "");
    assert!(differing(&paint(&bare), &paint(&frame), 24).len() > 20_000);
    assert_eq!(rect_of(&frame, "panel").unwrap(), "250,252,550,348");
    assert_eq!(rect_of(&frame, "load_game_listbox").unwrap(), "275,264,518,320");
    let table = tables::frame(&DEMO, &plan, &view, &frame);
    assert_eq!(table["draws"].as_array().unwrap().len(), bare.shown().count());
    assert!(
        table["interface"].as_array().unwrap().len() > 20 && table["widgets"][0]["name"] == "panel"
    );
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn real_interface_files_and_font_sheets_are_read_rightly() {
    let text = "[s] { [t:text,n:t] { rect = 0,0,9,15; text = \"SampleA\"; font_type = b_gui_fnt_14p_lucinda-bright; } }";
    let files = folder(&[("ui/interfaces/s.gas", text.as_bytes())]);
    let builder = open(&[&corpus("interface"), files.path()], false, None);
    let frame = |name| builder.frame(&alone(name)).unwrap();
    assert_eq!(
        rect_of(&frame("s"), "t").unwrap(),
        "0,0,50,15",
        "Sample advances 42, and A is 8 wide"
    );
    assert_eq!(rect_of(&frame("about_dialog"), "dialog_about_bg").unwrap(), "198,155,601,445");
    assert_eq!(rect_of(&frame("options_game"), "background").unwrap(), "185,116,615,484");
    assert!(rect_of(&frame("options_game"), "button_back").is_none());
    for whole in ["title_screen", "intro_monolog", "intro_gaspowered"] {
        let frame = frame(whole);
        let lit = paint(&frame).pixels.iter().filter(|pixel| **pixel != BLACK).count();
        assert!(lit > 2000 && frame.draws.iter().all(|draw| !draw.is_stand_in), "{whole}: {lit}");
    }
    let all = open(&[&corpus("tanks/logic-text.dsres")], true, None);
    let files = all.ui_assets.files();
    let drawn =
        files.iter().filter(|&&id| all.frame(&alone(all.content.sources().path(id))).is_ok());
    assert!(drawn.count() + 3 >= files.len() && files.len() > 120, "{}", files.len());
}

#[test]
fn a_damaged_table_of_fonts_is_not_called_missing() {
    let text = b"[sample] { [t:text,n:words] { rect = 0,0,99,20; font_type = b_f; text = a; } }";
    let files = folder(&[("ui/interfaces/sample.gas", text), ("ui/fonts/fonts.gas", &[1; 99])]);
    let frame = open(&[files.path()], true, None).frame(&alone("sample")).unwrap();
    assert!(sentences(&frame.problems).contains("binary data"), "{}", sentences(&frame.problems));
}

#[test]
fn text_is_centred_a_report_has_a_header_and_the_rarer_keys_are_read() {
    let file = b"[page] { centered_x = box;
        [t:window,n:box] { rect = 0,50,200,90; has_background = true; }
        [t:text,n:low] { rect = 0,100,200,140; text = I; }
        [t:text_box,n:block] { rect = 0,200,200,240; text = I; justify_y = center; }
        [t:listreport,n:report] { rect = 0,300,200,400; element_height = 30; }
    }";
    let files = folder(&[("ui/interfaces/page.gas", file)]);
    let view = View::default().showing(Shown::interface("page"));
    let frame = open(&[files.path()], false, None).frame(&view).unwrap();
    let rect = |key: &str| {
        let faces = frame.draw(&key.parse().unwrap()).unwrap().faces();
        frame.scale.rect(crate::scene::draw::bounds_of(faces).unwrap())
    };
    assert_eq!(rect("ui page/box:0").edges().map(f32::round), [300.0, 50.0, 500.0, 90.0]);
    for (key, middle) in
        [("ui page/low:0", 120.0), ("ui page/block:0", 220.0), ("ui page/report:0", 310.0)]
    {
        assert!((rect(key).centre().0.y - middle).abs() < 0.6, "{key}");
    }
    assert!((rect("ui page/report:2").centre().0.y - 350.0).abs() < 0.6);
}
