//! The particle scripts that a template's triggers start. We name them, and never draw them.

use super::template::{Template, Value};
use crate::formats::prs::Clip;
use crate::sources::Place;
use crate::units::Fraction;

/// The message that a clip's notes send.
const FROM_A_CLIP: &str = "we_anim_sfx";

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// In lower case.
    pub script: String,
    /// The numbers of the clips' messages that start it.
    numbers: Vec<u32>,
    /// Of its trigger.
    pub place: Place,
}

/// The arguments of `function("a(b)", 2)`, without quotes. Those of a script within it are cut off.
fn arguments(text: &str, function: &str) -> Option<Vec<String>> {
    let (name, rest) = text.split_once('(')?;
    let plain = |argument: &str| argument.trim().trim_matches('"').trim().to_ascii_lowercase();
    let inside = rest.split(['(', ')']).next()?;
    name.trim().eq_ignore_ascii_case(function).then(|| inside.split(',').map(plain).collect())
}

fn calls<'a>(
    trigger: &'a [&Value],
    key: &'a str,
    function: &'a str,
) -> impl Iterator<Item = (Vec<String>, Place)> + 'a {
    let values = trigger.iter().filter(move |value| value.key.starts_with(key));
    values.filter_map(move |value| Some((arguments(&value.text, function)?, value.place)))
}

pub fn of(template: &Template) -> Vec<Effect> {
    let values = template.values_within("common:template_triggers");
    let mut effects = Vec::new();
    for trigger in values.chunk_by(|a, b| a.is_in_the_block_of(b)) {
        let number = |(message, _): (Vec<String>, _)| {
            message.get(1).filter(|_| message[0] == FROM_A_CLIP)?.parse().ok()
        };
        let numbers: Vec<_> =
            calls(trigger, "condition", "receive_world_message").filter_map(number).collect();
        for (mut arguments, place) in calls(trigger, "action", "call_sfx_script") {
            effects.push(Effect {
                script: arguments.swap_remove(0),
                numbers: numbers.clone(),
                place,
            });
        }
    }
    effects
}

/// Earliest first. The clip's start sends `base`, unless that is 0, and its note `SFXn` sends `base + n`.
pub fn during(template: &Template, clip: &Clip, base: u32) -> Vec<(Fraction, Effect)> {
    let of_notes = clip.notes.iter().filter_map(|note| match note.token {
        [b'S', b'F', b'X', digit @ b'1'..=b'4'] => Some((note.at, base + u32::from(digit - b'0'))),
        _ => None,
    });
    let effects = of(template);
    let mut timed = Vec::new();
    for (at, number) in (base > 0).then_some((Fraction::START, base)).into_iter().chain(of_notes) {
        let started = effects.iter().filter(|effect| effect.numbers.contains(&number));
        timed.extend(started.map(|effect| (at, effect.clone())));
    }
    timed.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
    timed
}
