//! The checks on a machine file that its types cannot make.

use super::{MachineFile, Pass, Row};
use crate::machine::condition::{Condition, Test};
use crate::scene::camera::SCALES;
use crate::sources::did_you_mean;

impl MachineFile {
    /// The byte offset and cause of the first fault.
    pub(super) fn check(&self) -> Result<(), (usize, String)> {
        let codes: Vec<_> = self.screens.iter().map(Row::code).collect();
        let parts: Vec<_> = self.parts.iter().map(|part| part.name.as_str()).collect();
        let states = self.rows().flat_map(|row| [&row.from, &row.to, &row.next]);
        for code in
            states.chain([&self.input.boot, &self.input.skip_to]).flatten().chain([&self.start])
        {
            known("screen", code.get_ref(), &codes).map_err(|cause| (code.span().start, cause))?;
        }
        for part in
            self.rows().flat_map(|row| &row.lock).chain(self.crops.iter().map(|crops| &crops.part))
        {
            known("part", part.get_ref(), &parts).map_err(|cause| (part.span().start, cause))?;
        }
        for pass in
            self.rows().flat_map(|row| row.poses.iter().chain(&row.passes)).chain(&self.base)
        {
            self.check_pass(pass.get_ref(), &parts).map_err(|cause| (pass.span().start, cause))?;
        }
        for (index, row) in self.rows().enumerate() {
            self.check_row(row, index).map_err(|cause| (row.offset(), cause))?;
        }
        let near = |word: &str| self.text.find(word).unwrap_or(0);
        self.check_condition(&self.input.escape_when)
            .map_err(|cause| (near("escape_when"), cause))?;
        if !SCALES.contains(&self.projection.scale) {
            return Err((
                near("[projection]"),
                "scale must be from 1 to 100000 pixels per unit".into(),
            ));
        }
        Ok(())
    }

    fn check_row(&self, row: &Row, index: usize) -> Result<(), String> {
        let shape = [&row.code, &row.from, &row.to].map(Option::is_some);
        let is_screen = index < self.screens.len();
        if shape != [is_screen, !is_screen, !is_screen] {
            return Err("a screen needs a code, and a transition needs from and to".into());
        }
        if self.rows().take(index).any(|earlier| earlier.id() == row.id()) {
            return Err(format!("{} is defined twice", row.id()));
        }
        if let Some(next) =
            row.next().filter(|&next| !self.leaving(row.code()).any(|edge| edge.code() == next))
        {
            return Err(format!(
                "there is no transition from {} to its next screen, {next}",
                row.code()
            ));
        }
        if is_screen && row.all_passes().any(|pass| pass.play.is_some()) {
            return Err("only a transition can play a clip; a screen uses hold or tail".into());
        }
        if !(0.0..=3600.0).contains(&row.wait.0) || !(-3600.0..=3600.0).contains(&row.sound_shift.0)
        {
            return Err("wait and sound_shift are seconds, within an hour".into());
        }
        self.check_condition(&row.on_when)
    }

    fn check_pass(&self, pass: &Pass, parts: &[&str]) -> Result<(), String> {
        match &pass.crops {
            Some(name) => known(
                "crops",
                name,
                &self.crops.iter().map(|c| c.name.as_str()).collect::<Vec<_>>(),
            )?,
            None => known("part", &pass.part, parts)?,
        }
        if [pass.play.is_some(), pass.hold.is_some(), pass.tail.is_some()]
            .into_iter()
            .filter(|&set| set)
            .count()
            > 1
        {
            return Err("a pass takes only one of play, hold and tail".into());
        }
        match pass.playing() {
            Some(play) => play.check()?,
            None if pass.delay.is_some() || pass.speed.is_some() => {
                return Err("only a pass that plays a clip takes delay and speed".into());
            }
            None => {}
        }
        self.check_condition(&pass.when)
    }

    fn check_condition(&self, condition: &Condition) -> Result<(), String> {
        for test in &condition.0 {
            let allowed: Vec<_> =
                match self.variants.iter().find(|variant| variant.name == test.name) {
                    Some(variant) => variant.choices.iter().map(String::as_str).collect(),
                    None if test.name == Test::ARRIVAL => {
                        self.screens.iter().map(Row::code).collect()
                    }
                    None => return Err(format!("there is no variant \"{}\"", test.name)),
                };
            test.values.iter().try_for_each(|value| known("choice", value, &allowed))?;
        }
        Ok(())
    }
}

fn known(what: &str, name: &str, names: &[&str]) -> Result<(), String> {
    if names.contains(&name) {
        return Ok(());
    }
    Err(format!("there is no {what} \"{name}\"{}", did_you_mean(name, names.iter().copied())))
}
