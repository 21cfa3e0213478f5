//! Textures with several layers, that scroll or have frames.

use super::drawing::assert_painters_agree;
use super::*;
use crate::formats::texture::{self, Level, Texture};
use crate::inspect::pixel;

/// The two plates with this side file, head-on at a time. Its first layer is red, and a quarter opaque.
fn layered(keys: &str, time: f32) -> Frame {
    let plain = |colour| texture::write(&Texture::plain(colour));
    let texels = vec![[0, 255, 0, 255], [0, 255, 0, 255], [0, 0, 0, 255], [0, 0, 0, 255]];
    let stripes = texture::write(&Texture::new("RAW", vec![Level { width: 4, height: 1, texels }]));
    let side_file =
        format!("[t:tsd,n:b_card] {{ hasalpha = false; layer1texture1 = b_card;\n{keys} }}");
    let files = folder(&[
        ("m_thing.asp", &crate::formats::asp::write(&two_plates(Version(2, 3)))),
        ("b_card.raw", &plain([200, 0, 0, 64])),
        ("b_blue.raw", &plain([0, 0, 200, 255])),
        ("b_stripes.raw", &stripes),
        ("b_card.gas", side_file.as_bytes()),
    ]);
    let view = View { shown: Shown::mesh("m_thing"), time: Some(Secs(time)), ..View::default() };
    open(&[files.path()], false, None).frame(&view).unwrap()
}

/// A quarter of the way across the right plate.
const ON_THE_PLATE: [u32; 2] = [507, 240];

fn colour(frame: &Frame) -> [u8; 3] {
    let [red, green, blue, _] = paint(frame).at(ON_THE_PLATE[0], ON_THE_PLATE[1]);
    [red, green, blue]
}

const FIRE: &str = "numlayers = 2; layer2colorop = blendcurrentalpha; layer2alphaop = arg1;";

#[test]
fn the_first_layers_alpha_says_where_the_second_shows_and_history_gives_each_its_share() {
    let frame = layered(&format!("{FIRE} layer2texture1 = b_blue;"), 0.0);
    assert_eq!(colour(&frame), [150, 0, 50]);
    let history = pixel::history(&frame, ON_THE_PLATE).unwrap();
    let shares = history.layers[0]
        .texture_layers
        .iter()
        .map(|layer| format!("{} {:.2}", layer.texture, layer.share));
    assert_eq!(Vec::from_iter(shares), ["b_card 0.75", "b_blue 0.25"]);
    assert_eq!(
        colour(&layered("layer2texture1 = b_blue; layer2colorop = arg1;", 0.0)),
        [200, 0, 0]
    );
}

#[test]
fn layers_scroll_and_change_frames_on_the_clock() {
    let over = "numlayers = 2; layer2colorop = arg1; layer2texture1 = b_stripes;";
    let scrolling = |time| colour(&layered(&format!("{over} layer2ushiftpersecond = 0.25;"), time));
    assert_eq!([0.0, 2.0, 4.0].map(scrolling), [[0, 255, 0], [0, 0, 0], [0, 255, 0]]);
    let frames = format!(
        "{over} layer2numframes = 2; layer2secondsperframe = 0.5; layer2texture2 = b_blue;"
    );
    assert_eq!(
        [0.4, 0.6, 1.1].map(|time| colour(&layered(&frames, time))),
        [[0, 255, 0], [0, 0, 200], [0, 255, 0]]
    );
}

#[test]
fn a_missing_layer_is_named_with_its_line_and_the_rest_shows() {
    let frame = layered(&format!("{FIRE} layer2texture1 = b_gone;"), 0.0);
    let said = sentences(&frame.problems);
    assert!(
        said.contains("b_card.gas") && said.contains("line 2") && said.contains("b_gone"),
        "{said}"
    );
    assert_eq!(colour(&frame), [200, 0, 0]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn both_painters_combine_layers_alike() {
    for operation in [
        "arg1",
        "arg2",
        "disable",
        "modulate",
        "modulate2x",
        "blendcurrentalpha",
        "blendtexturealpha",
    ] {
        let keys = format!(
            "numlayers = 3; layer2texture1 = b_stripes; layer2colorop = blendcurrentalpha; layer2uwrap = false;
             layer2rotationpersecond = 1; layer2ushiftpersecond = 0.3; layer3texture1 = b_card; layer3colorop = {operation};"
        );
        assert_painters_agree(&layered(&keys, 0.7), operation);
    }
}
