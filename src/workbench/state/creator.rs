//! The hero creator and the name box, under the Play tool.

use super::State;
use crate::interface::Widget;
use crate::machine::creator::Creation;
use crate::project::{FrameBuilder, Hero, Overrides};
use crate::workbench::command::Tool;

impl State {
    /// The edit box that the keys go to, as in the game.
    pub fn edit_box(&self) -> Option<&Widget> {
        let is_in_play = self.focus.tool == Tool::Play && self.project.view.options.orbit.is_none();
        let widgets = &self.derived.as_ref().filter(|_| is_in_play)?.widgets;
        widgets.iter().find(|widget| widget.is_a(&["edit_box"]))
    }

    fn create(&mut self, created: Creation) {
        let hero = Some(Hero::Created { created });
        self.edit(Overrides { hero, ..self.project.view.overrides.clone() });
    }

    /// False unless the widget is a spinner's arrow.
    pub(super) fn spin(&mut self, builder: &FrameBuilder, widget: &Widget) -> bool {
        let so_far = match &self.project.view.overrides.hero {
            Some(Hero::Created { created }) => created.clone(),
            _ => Creation::default(),
        };
        let spun =
            builder.machine.creator().ok().and_then(|creator| creator.after_click(&so_far, widget));
        let Some((creation, words)) = spun else { return false };
        self.create(creation);
        self.say(words);
        true
    }

    /// A player who comes to an empty hero window finds the game's first choice in it.
    pub(super) fn fill_the_hero_window(&mut self, builder: &FrameBuilder) {
        let view = &self.project.view;
        let screen = builder.machine.file.screen(view.route().end());
        let has_a_hero = || {
            builder
                .machine
                .creator()
                .and_then(|creator| creator.hero(&Creation::default()))
                .is_ok_and(|hero| hero.skeleton.is_some())
        };
        if view.overrides.hero.is_none()
            && screen.is_ok_and(|screen| screen.preview.is_some())
            && has_a_hero()
        {
            self.create(Creation::default());
        }
    }
}
