//! Finding strikes, and ranking sounds by them.

use super::*;
use crate::audio::analysis::Outline;
use crate::audio::spectrum::{self, Spectrum};
use crate::formats::sound::Sound;
use crate::survey::sound_ranking;

#[test]
fn the_matcher_prefers_the_right_sound_and_admits_ties() {
    let twin = DEMO
        .content
        .sources()
        .read(
            DEMO.machine
                .sounds()
                .iter()
                .find(|sound| sound.name.ends_with("logo_flyin"))
                .unwrap()
                .id,
        )
        .unwrap();
    let folder = folder(&[("s_e_frontend_twin.wav", &twin)]);
    let rankings =
        sound_ranking::rank(&open(&[folder.path()], true, None).machine, &Default::default());
    let best: Vec<_> = rankings[0]
        .candidates
        .iter()
        .filter(|c| c.rank == 1)
        .map(|c| (DEMO.machine.short(&c.name), c.tied))
        .collect();
    assert_eq!(
        (rankings[0].id().to_string().as_str(), &best[..]),
        ("boot>logo", &[("logo_flyin", true), ("twin", true)][..])
    );
}

fn assert_strikes_at(found: &[Secs], wanted: &[f32]) {
    let is_near = |(found, wanted): (&Secs, &f32)| (found.0 - wanted).abs() < 0.05;
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(is_near), "{found:?}");
}

#[test]
fn strikes_are_found_under_a_rumble_that_hides_them_and_clicks_are_not_ranked() {
    let sound =
        DEMO.content.get::<Sound>("s_e_frontend_menu_roll", &mut Problems::default()).unwrap();
    let outline = Outline::of(&sound);
    assert!(outline.between(Secs(1.55), Secs(1.7)) < 1.5 * outline.between(Secs(1.9), Secs(2.3)));
    let ranking = sound_ranking::rank(&DEMO.machine, &Default::default()).remove(3);
    assert_eq!(Some(&ranking.candidates[0].name), ranking.current.as_ref());
    let roll = ranking.candidates.iter().find(|c| c.name == *sound.name).unwrap();
    assert_strikes_at(&roll.onsets, &[1.3, 1.58]);
    assert!(ranking.candidates.iter().all(|c| !c.name.contains("button")));

    let dice = &mut Dice(3);
    let samples = (0..44_100).map(|_| dice.below(2001) as f32 / 1000.0 - 1.0).collect();
    let hiss = Sound { samples, channels: 1, ..(*sound.data).clone() };
    assert!(Spectrum::of(&hiss).onsets().iter().all(|&at| at <= spectrum::START));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn strikes_are_found_in_real_machinery() {
    let content = open(&[&corpus("beta-menu")], false, None).content;
    let [roll, mut open] = ["s_e_frontend_menu_roll", "s_e_frontend_menu_open"]
        .map(|name| Spectrum::of(&content.get::<Sound>(name, &mut Problems::default()).unwrap()));
    assert_strikes_at(&roll.onsets(), &[0.11, 0.24, 0.40, 0.57, 0.74, 0.92, 1.08, 1.32]);
    open.strikes.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    assert_strikes_at(&open.onsets()[..2], &[1.05, 2.23]);
}
