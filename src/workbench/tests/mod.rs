//! The workbench, driven by clicks and keys with no display.

mod any_order;
mod clips;
mod creator;
mod films;
mod keyboard;
mod modding;
mod objects;
mod panes;
mod references;
mod screenshots;
mod snapshots;
mod versions;
mod window;
mod work;

use super::Start;
use super::app::Workbench;
use super::command::{Aid, Command, WindowRequest};
use super::layout::Layout;
use super::pane::Pane;
use super::preset::Preset;
use super::state::State;
use crate::audio::Audio;
use crate::machine::moment::Moment;
use crate::project::Plan;
use crate::scene::Frame;
use crate::sources::Opening;
use crate::units::UiPx;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder, Node};
use std::path::Path;
use std::rc::Rc;

const RATE: u32 = 22_050;
const STEP_SECS: f32 = 0.1;

struct Desk {
    harness: Harness<'static, Option<Workbench>>,
    /// Everything that is played comes out here.
    speaker: Box<dyn Iterator<Item = f32>>,
    home: Rc<tempfile::TempDir>,
}

impl Desk {
    /// The demo, with the viewport beside one other pane.
    fn with(pane: Pane) -> Self {
        Self::with_home(tempfile::tempdir().unwrap(), pane)
    }

    fn in_preset(preset: Preset) -> Self {
        Self::at(tempfile::tempdir().unwrap(), Some(Layout::of_preset(preset)), 1.0)
    }

    fn with_home(home: tempfile::TempDir, pane: Pane) -> Self {
        let json = serde_json::json!({ "version": 1, "name": "test", "root": { "row": [{ "tabs": ["viewport"] }, { "tabs": [pane] }] } });
        Self::at(home, Some(serde_json::from_value(json).unwrap()), 1.0)
    }

    fn at(
        home: impl Into<Rc<tempfile::TempDir>>,
        layout: Option<Layout>,
        pixels_per_point: f32,
    ) -> Self {
        Self::starting(
            home.into(),
            Opening { demo: true, ..Opening::default() },
            layout,
            pixels_per_point,
        )
    }

    fn starting(
        home: Rc<tempfile::TempDir>,
        opening: Opening,
        layout: Option<Layout>,
        pixels_per_point: f32,
    ) -> Self {
        Self::built(
            Harness::builder().with_pixels_per_point(pixels_per_point),
            home,
            Start { opening, ..Start::default() },
            layout,
        )
    }

    fn built(
        builder: HarnessBuilder<Option<Workbench>>,
        home: Rc<tempfile::TempDir>,
        start: Start,
        mut layout: Option<Layout>,
    ) -> Self {
        std::sync::LazyLock::force(&crate::tests::DEMO);
        let (audio, speaker) = Audio::with_speaker(RATE);
        let mut audio = Some(audio);
        let mut start = Some(start);
        let path = home.path().to_owned();
        let show = move |ui: &mut egui::Ui, bench: &mut Option<Workbench>| {
            let mut make = || {
                let start = start.take().unwrap();
                let mut bench = Workbench::new(ui.ctx(), path.clone(), start, layout.take());
                bench.state.playback.plug_in(audio.take().unwrap());
                bench
            };
            // As in the window, the fonts are in place before anything is shown.
            match bench {
                Some(bench) => bench.show(ui),
                None => *bench = Some(make()),
            }
        };
        let builder = builder.with_size([1280.0, 720.0]).with_step_dt(STEP_SECS);
        let mut desk = Self { harness: builder.build_ui_state(show, None), speaker, home };
        desk.settle();
        desk
    }

    /// For finding out why a test fails.
    fn all_words(&self) -> String {
        Vec::from_iter(self.painted_words().into_iter().map(|(words, _)| words)).join(" | ")
    }

    /// Quits, and starts again.
    fn restart(mut self) -> Self {
        self.harness.state_mut().take().unwrap().close();
        Self::at(self.home, None, 1.0)
    }

    /// Runs for two seconds, then ends with no chance to save anything.
    fn kill(mut self) -> Rc<tempfile::TempDir> {
        self.harness.run_steps((2.0 / STEP_SECS) as usize);
        self.home
    }

    fn bench(&self) -> &Workbench {
        self.harness.state().as_ref().unwrap()
    }

    fn state(&self) -> &State {
        &self.bench().state
    }

    fn has_source(&self, name: &str) -> bool {
        self.state()
            .builder()
            .unwrap()
            .content
            .sources()
            .list
            .iter()
            .any(|source| source.name == name)
    }

    fn moment(&self) -> &Moment {
        self.state().derived.as_ref().unwrap().moment.as_ref().unwrap()
    }

    fn plan(&self) -> &Plan {
        &self.state().derived.as_ref().unwrap().timeline.plan
    }

    fn frame(&self) -> &Frame {
        &self.state().derived.as_ref().unwrap().frame
    }

    /// Steps until `done`. It waits for jobs however slow the machine is, but not for an idle window.
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        // A changed file is noticed a quarter of a second after its last write.
        const IDLE_STEPS: u32 = 1000;
        let mut idle_steps = 0;
        for _ in 0..60_000 {
            self.harness.step();
            if done(self) {
                return;
            }
            idle_steps = if self.state().is_idle() { idle_steps + 1 } else { 0 };
            if idle_steps == IDLE_STEPS {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!(
            "it never happened; the notice is {:?}",
            self.state().notice.as_ref().map(|notice| &notice.text)
        );
    }

    fn settle(&mut self) {
        for _ in 0..4 {
            self.until(|desk| desk.state().is_idle());
        }
    }

    fn send(&mut self, command: impl Into<Command>) {
        let command = command.into();
        self.harness.state_mut().as_mut().unwrap().state.apply(command);
        self.settle();
    }

    fn go(&mut self, route: &str) {
        self.send(Command::Go(route.parse().unwrap(), None));
    }

    /// The widget with exactly this label or, failing that, the first that has it inside.
    fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        let found = self
            .harness
            .query_all_by_label(label)
            .last()
            .or_else(|| self.harness.query_all_by_label_contains(label).next());
        found.unwrap_or_else(|| panic!("nothing is labelled {label}, in: {}", self.all_words()))
    }

    fn shows(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }

    /// All the words that are painted, whether or not they are a widget's.
    fn painted_words(&self) -> Vec<(String, egui::Rect)> {
        let words = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
            egui::Shape::Text(text) => {
                Some((text.galley.text().to_owned(), text.visual_bounding_rect()))
            }
            _ => None,
        };
        self.harness.output().shapes.iter().filter_map(words).collect()
    }

    fn paints(&self, part: &str) -> bool {
        self.painted_words().iter().any(|(words, _)| words.contains(part))
    }

    /// Through Ctrl+K.
    fn find(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.type_into("Command", words);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// A picture of the demo, as a file.
    fn screenshot_of(&self, screen: &str) -> std::path::PathBuf {
        let path = self.home.path().join(format!("shot-of-{screen}.png"));
        if !path.exists() {
            std::fs::write(
                &path,
                crate::tests::paint(&crate::tests::frame(screen, None)).png().unwrap(),
            )
            .unwrap();
        }
        path
    }

    fn click(&mut self, label: &str) {
        self.node(label).click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.node(label).focus();
        self.harness.step();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.node(label).type_text(text);
        self.settle();
    }

    /// Answers the dialog that asks for a path.
    fn give_path(&mut self, path: &Path) {
        self.type_into("Path", path.to_str().unwrap());
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.step();
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, true);
        self.harness.event(Event::PointerMoved(from.lerp(to, 0.5)));
        self.harness.step();
        self.button(to, false);
        self.settle();
    }

    /// Where a point of the 800×600 frame is on the screen.
    fn point(&self, x: f32, y: f32) -> Pos2 {
        self.bench().panes.viewport.map.unwrap().screen_from_ui(UiPx(glam::vec2(x, y)))
    }

    fn click_picture(&mut self, x: f32, y: f32) {
        self.drag(self.point(x, y), self.point(x, y));
    }

    fn selected(&self) -> String {
        let selection = &self.state().focus.selection;
        format!(
            "{} {}",
            selection
                .key()
                .map_or(selection.part.iter().map(ToString::to_string).collect(), |key| key
                    .to_string()),
            selection.bones.join(" ")
        )
        .trim()
        .into()
    }

    /// Runs the clock for some steps, and gives what was heard meanwhile.
    fn listen(&mut self, steps: usize) -> Vec<f32> {
        let mut heard = Vec::new();
        for _ in 0..steps {
            heard.extend(
                (0..(RATE as f32 * STEP_SECS) as usize * 2)
                    .map(|_| self.speaker.next().unwrap_or(0.0)),
            );
            self.harness.step();
        }
        heard
    }
}
