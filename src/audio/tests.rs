use super::*;
use crate::sources::Problems;
use crate::tests::DEMO;

#[test]
fn cues_begin_on_their_sample_and_loop_with_no_frame_drawn() {
    const RATE: usize = 22_050;
    let sound: Loaded<Sound> =
        DEMO.content.get("s_e_frontend_tiny_button", &mut Problems::default()).unwrap();
    let (mut audio, speaker) = Audio::with_speaker(RATE as u32);
    let head = Playhead { time: Secs(0.5), speed: 1.0, lap: Some(Secs(2.0)), run: 0 };
    audio.follow(&[Timed { sound: sound.clone(), at: Secs(1.5), rate: 1.0 }.shared()], Some(head));
    let heard: Vec<_> = speaker.take(4 * RATE * 2).collect();
    let mut wanted = vec![0.0; heard.len()];
    for second in [1, 3] {
        wanted[second * RATE * 2..][..sound.samples.len()].copy_from_slice(&sound.samples);
    }
    assert!(heard.iter().zip(wanted).all(|(heard, wanted)| (heard - wanted).abs() < 1e-4));
}
