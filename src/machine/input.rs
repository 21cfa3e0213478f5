//! What a click or Esc does to the route.

use super::Machine;
use super::file::Row;
use super::route::{Route, Step};
use super::schedule::Schedule;
use crate::interface::Widget;
use crate::units::Secs;

impl Machine {
    pub fn part_of_widget(&self, widget: &Widget) -> Option<&super::Part> {
        self.parts
            .iter()
            .find(|part| widget.index.is_some() && part.spec.widget_index == widget.index)
    }

    /// The machine file's click for this widget, and any sound that its GAS plays.
    pub fn click_sounds(&self, widget: &Widget) -> Vec<String> {
        let of_part = self.part_of_widget(widget).and_then(|part| part.spec.click_sound.as_ref());
        let click =
            of_part.or(self.file.input.click_sound.as_ref()).map(|name| self.sound_name(name));
        click.into_iter().chain(widget.sounds.iter().cloned()).collect()
    }

    /// Extends a route through every screen that moves on by itself, stopping early at `until`.
    pub fn run_on(&self, mut route: Route, until: Option<&str>) -> Route {
        // Bounded, since a machine file may hold a ring of such screens.
        for _ in &self.file.screens {
            let here = route.end();
            let next = self.file.screen(here).ok().and_then(Row::next);
            match next.filter(|_| !until.is_some_and(|code| code.eq_ignore_ascii_case(here))) {
                Some(next) => route = route.then(next),
                None => break,
            }
        }
        route
    }

    /// The whole boot or, skipping the intro, only its last transition.
    pub fn boot(&self, skip_intro: bool) -> Option<Route> {
        let first = if skip_intro { &self.file.input.skip_to } else { &self.file.input.boot };
        Some(self.run_on(Route::settled(first.as_ref()?.get_ref()), None))
    }

    /// Takes the first open transition that `wanted` accepts, dropping what the route had planned.
    fn branch(
        &self,
        route: &Route,
        schedule: &Schedule,
        step: Step,
        wanted: impl Fn(&Row) -> bool,
    ) -> Option<Route> {
        let time = step.at?;
        let index = schedule.leg_index(time);
        let leg = &schedule.legs[index];
        let here = self.file.screens[leg.screen].code();
        let is_open = |row: &&Row| {
            time >= leg.unlock && row.on_when.holds(&schedule.choices, self.origin(leg))
        };
        let row = self.file.leaving(here).filter(is_open).find(|row| wanted(row))?;
        let mut steps = route.steps[..index].to_vec();
        steps.push(Step { to: row.code().into(), ..step });
        Some(self.run_on(Route { start: route.start.clone(), steps }, None))
    }

    /// The route after a click, if the widget leads anywhere and input is not locked.
    pub fn click(
        &self,
        route: &Route,
        schedule: &Schedule,
        time: Secs,
        widget: &Widget,
    ) -> Option<Route> {
        let step = Step { at: Some(time), click: Some(widget.name.clone()), ..Step::default() };
        let listens = |row: &Row| {
            row.on.iter().any(|on| widget.notifies.iter().any(|n| n.eq_ignore_ascii_case(on)))
        };
        self.branch(route, schedule, step, listens)
    }

    /// The route and time after Esc: the boot skips to its last transition and never past it, and a
    /// submenu goes back if the machine's variant says so.
    pub fn escape(&self, route: &Route, schedule: &Schedule, time: Secs) -> Option<(Route, Secs)> {
        let leg = &schedule.legs[schedule.leg_index(time)];
        if self.file.screens[leg.screen].next().is_some() {
            return Some((self.boot(true)?, Secs::ZERO));
        }
        let goes_back = self.file.input.escape_when.holds(&schedule.choices, self.origin(leg));
        let step = Step { at: Some(time), ..Step::default() };
        Some((self.branch(route, schedule, step, |row| goes_back && row.back)?, time))
    }
}
