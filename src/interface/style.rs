//! How a widget's block says that it looks, at rest and under the mouse.

use crate::formats::gas::{Block, colour};
use glam::{Vec2, Vec4};

use crate::units::Uv;

/// More than a box on the screen can hold.
pub(super) const MOST_LETTERS: usize = 8000;
const LONGEST_ENTRY: usize = 64;
/// For `has_background`, which names no art. It is a guess: the fill of the game's boxes.
const PLAIN_BACKGROUND: Vec4 = Vec4::new(0.0, 0.0, 0.0, 0.6);

/// One `function(argument)` of a message.
pub struct Call {
    /// In lower case.
    pub function: String,
    pub argument: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Touch {
    #[default]
    Rest,
    Hover,
    Press,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Justify {
    Left,
    Centre,
    Right,
}

/// What messages can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub texture: Option<String>,
    pub tint: Vec4,
    /// Of a list's rows.
    pub row_height: Option<f32>,
    pub shift: Vec2,
    pub is_visible: bool,
}

/// A child block that has no rect, and styles its parent.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub texture: String,
    pub alpha: f32,
    pub width: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    pub rest: Face,
    hover: Face,
    press: Face,
    pub draw_order: f32,
    pub is_topmost: bool,
    /// In lower case.
    pub group: Option<String>,
    /// At the rect's bottom left, and at its top right.
    pub uv: [Uv; 2],
    pub is_tiled: bool,
    pub background: Option<Vec4>,
    pub border: Option<Vec4>,
    /// The `common_template` of a common control, in lower case. It may be empty.
    pub control: Option<String>,
    pub text: String,
    pub font: String,
    pub text_colour: Vec4,
    pub justify: Justify,
    pub truncates: bool,
    /// Of an edit box.
    most_letters: usize,
    excluded_letters: String,
    pub centres_height: bool,
    pub indent: f32,
    pub has_slider: bool,
    pub selection: Option<Mark>,
    pub caret: Option<Mark>,
}

pub fn calls(block: &Block, event: &str) -> Vec<Call> {
    let actions = block.get(&format!("messages:{event}")).unwrap_or_default().split('&');
    let call = |(function, rest): (&str, &str)| Call {
        function: function.trim().to_ascii_lowercase(),
        argument: rest.trim().trim_end_matches(')').trim().into(),
    };
    actions.filter_map(|action| action.split_once('(')).map(call).collect()
}

fn name(text: &str) -> Option<String> {
    Some(text.trim())
        .filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("none"))
        .map(Into::into)
}

fn alpha_of(block: &Block) -> f32 {
    block.number("alpha").unwrap_or(1.0).clamp(0.0, 1.0)
}

impl Face {
    /// As the messages of an event leave it. `message(event)` is followed one step.
    fn after(mut self, block: &Block, event: &str) -> Self {
        let followed = |call: Call| {
            if call.function == "message" { calls(block, &call.argument) } else { vec![call] }
        };
        for Call { function, argument } in calls(block, event).into_iter().flat_map(followed) {
            let number = argument.parse::<f32>().ok().filter(|number| number.abs() < 1e4);
            match (function.as_str(), number) {
                ("loadtexture", _) => self.texture = name(&argument),
                ("setalpha", Some(alpha)) => self.tint.w = alpha.clamp(0.0, 1.0),
                ("setelementheight", Some(height)) if height >= 1.0 => {
                    self.row_height = Some(height)
                }
                ("shift_y", Some(down)) => self.shift.y += down,
                ("vertexcolor", _) => {
                    self.tint = colour(&argument).unwrap_or(Vec4::ONE).with_w(self.tint.w)
                }
                ("setvisible", _) => self.is_visible = !argument.eq_ignore_ascii_case("false"),
                _ => {}
            }
        }
        self
    }
}

impl Style {
    pub fn read(block: &Block) -> Self {
        let text = |key| block.get(key).unwrap_or_default();
        let colour_if =
            |flag, key, usual| block.flag(flag).then(|| colour(text(key)).unwrap_or(usual));
        let mark = |child: &str| {
            let is_it = |candidate: &&Block| {
                candidate.name.eq_ignore_ascii_case(child)
                    || candidate.kind.as_deref() == Some(child)
            };
            let found = block.blocks.iter().find(is_it)?;
            Some(Mark {
                texture: name(found.get("texture")?)?,
                alpha: alpha_of(found),
                width: found.number("width").unwrap_or(1.0),
            })
        };

        let written = Face {
            texture: name(text("texture")),
            tint: Vec4::ONE.with_w(alpha_of(block)),
            row_height: block.number("element_height").filter(|&height| height >= 1.0),
            shift: Vec2::ZERO,
            is_visible: block.get("visible").is_none() || block.flag("visible"),
        };
        let rest = written.after(block, "oncreated");
        let hover = rest.clone().after(block, "onrollover");
        let [left, bottom, right, top] = block.numbers("uvcoords").unwrap_or([0.0, 0.0, 1.0, 1.0]);
        Self {
            press: hover.clone().after(block, "onlbuttondown").after(block, "oncheck"),
            rest,
            hover,
            draw_order: block.number("draw_order").unwrap_or(0.0),
            is_topmost: block.flag("topmost"),
            group: name(&text("group").to_ascii_lowercase()),
            uv: [Uv(Vec2::new(left, bottom)), Uv(Vec2::new(right, top))],
            is_tiled: text("wrap_mode").eq_ignore_ascii_case("tiled"),
            background: colour_if("background_fill", "background_color", Vec4::W)
                .or(block.flag("has_background").then_some(PLAIN_BACKGROUND)),
            border: colour_if("has_border", "border_color", Vec4::ONE),
            control: block
                .flag("common_control")
                .then(|| text("common_template").to_ascii_lowercase()),
            text: text("text").chars().take(MOST_LETTERS).collect(),
            font: text("font_type").into(),
            // Some text that shows in the game has an alpha byte of 0.
            text_colour: colour(text("font_color"))
                .or(colour(text("text_color")))
                .unwrap_or(Vec4::ONE)
                .with_w(1.0),
            justify: match text("justify").to_ascii_lowercase().as_str() {
                "center" => Justify::Centre,
                "right" => Justify::Right,
                _ => Justify::Left,
            },
            most_letters: block
                .number("max_string_size")
                .map_or(LONGEST_ENTRY, |most| (most as usize).min(LONGEST_ENTRY)),
            excluded_letters: text("excluded_chars").into(),
            truncates: block.flag("truncate"),
            centres_height: block.flag("center_height")
                || text("justify_y").eq_ignore_ascii_case("center"),
            indent: block.number("left_indent").unwrap_or(0.0),
            has_slider: block.flag("has_slider"),
            selection: mark("selection_box"),
            caret: mark("prompt"),
        }
    }

    /// Adds those of the letters that an edit box takes.
    pub fn type_into(&self, text: &mut String, letters: &str) {
        let room = self.most_letters.saturating_sub(text.chars().count());
        let is_taken =
            |letter: &char| !letter.is_control() && !self.excluded_letters.contains(*letter);
        text.extend(letters.chars().filter(is_taken).take(room));
    }

    pub fn fade_in(&mut self) {
        for face in [&mut self.rest, &mut self.hover, &mut self.press] {
            face.tint.w = 1.0;
        }
    }

    pub fn face(&self, touch: Touch) -> &Face {
        match touch {
            Touch::Rest => &self.rest,
            Touch::Hover => &self.hover,
            Touch::Press => &self.press,
        }
    }
}
