//! Writes what a recording showed: how parts play, which rows it confirms, and new transitions.

use super::{Editor, to_thousandths};
use crate::machine::RowId;
use crate::machine::condition::Choices;
use crate::machine::file::{MachineFile, Pass, Row};
use crate::machine::play::{Play, Plays};
use crate::project::overrides::Overrides;
use crate::scene::Basis;
use crate::units::Secs;
use anyhow::{Context, Result};
use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Table, TableLike, value};

const RECORDING: &str = "recording";
const NEW_NOTE: &str = "Seen in a recording. Its masks are those of its two screens, and what starts it is unknown: fill in `on` or `back`.";

/// A row's `poses` or `passes`, however they are written.
fn pass_tables<'a>(row: &'a mut Table, key: &str) -> Vec<&'a mut dyn TableLike> {
    match row.get_mut(key) {
        Some(Item::ArrayOfTables(list)) => list.iter_mut().map(|pass| pass as _).collect(),
        Some(Item::Value(toml_edit::Value::Array(list))) => {
            list.iter_mut().filter_map(|pass| Some(pass.as_inline_table_mut()? as _)).collect()
        }
        _ => Vec::new(),
    }
}

/// On a line of its own.
fn push_pass(row: &mut Table, key: &str, pass: InlineTable) {
    match row.entry(key).or_insert(value(Array::new())) {
        Item::ArrayOfTables(list) => list.push(pass.into_table()),
        Item::Value(toml_edit::Value::Array(list)) => {
            list.push_formatted(toml_edit::Value::from(pass).decorated("\n  ", ""));
            list.set_trailing_comma(true);
            list.set_trailing("\n");
        }
        _ => {}
    }
}

fn put_play(pass: &mut dyn TableLike, play: &Play) {
    for key in ["hold", "tail", "delay", "speed"] {
        pass.remove(key);
    }
    pass.insert("play", value(&play.clip));
    if play.delay != Secs::ZERO {
        pass.insert("delay", value(to_thousandths(play.delay.0)));
    }
    if play.speed != 1.0 {
        pass.insert("speed", value(to_thousandths(play.speed)));
    }
    pass.insert("basis", value(RECORDING));
    pass.fmt();
}

/// The list that a new pass for a part belongs in, and the pass, still without a pose.
fn new_pass(
    file: &MachineFile,
    part: &str,
    screens: [&Row; 2],
    choices: &Choices,
) -> (&'static str, InlineTable) {
    let mut pass = InlineTable::from_iter([("part", part)]);
    if file.base.iter().any(|base| base.get_ref().part == part) {
        return ("poses", pass);
    }
    if let Some(subsets) = file.subsets_between(part, screens, choices) {
        pass.insert("subsets", subsets.to_string().into());
    }
    ("passes", pass)
}

/// Its parts that play are left for [`Editor::add_recorded`] to pose.
fn new_transition(
    file: &MachineFile,
    screens: [&Row; 2],
    plays: &Plays,
    choices: &Choices,
) -> Table {
    let [from, to] = screens;
    let mut row = Table::from_iter([
        ("from", from.code()),
        ("to", to.code()),
        ("basis", "guess"),
        ("note", NEW_NOTE),
    ]);
    let own_passes = |screen: &'_ Row| -> Vec<String> {
        let passes = screen.passes.iter().map(|pass| pass.get_ref());
        passes.filter(|pass| pass.when.holds(choices, None)).map(|pass| pass.part.clone()).collect()
    };
    let [before, after] = screens.map(own_passes);
    for part in file.parts.iter().map(|part| &part.name) {
        let is_on_both = before.contains(part) && after.contains(part);
        if is_on_both || plays.contains_key(part) {
            let (key, pass) = new_pass(file, part, screens, choices);
            push_pass(&mut row, key, pass);
        }
    }
    let crops = screens.into_iter().flat_map(|screen| &screen.passes).map(|pass| pass.get_ref());
    for pass in crops {
        let Some(name) = &pass.crops else { continue };
        let mut crop = InlineTable::from_iter([("crops", name)]);
        if !pass.when.0.is_empty() {
            crop.insert("when", pass.when.to_string().into());
        }
        push_pass(&mut row, "passes", crop);
    }
    row
}

fn screens_of<'a>(file: &'a MachineFile, id: &RowId) -> Option<[&'a Row; 2]> {
    let RowId::Transition { from, to } = id else { return None };
    Some([file.screen(from).ok()?, file.screen(to).ok()?])
}

/// None if no transition was seen that the file lacks.
pub(super) fn with_new_transitions(
    file: &MachineFile,
    overrides: &Overrides,
) -> Result<Option<MachineFile>> {
    let choices = file.choices(&overrides.variants);
    let lacking = overrides.recorded.iter().filter(|(id, _)| file.row(id).is_none());
    let rows: Vec<_> = lacking
        .filter_map(|(id, seen)| {
            Some(new_transition(file, screens_of(file, id)?, &seen.plays, &choices))
        })
        .collect();
    if rows.is_empty() {
        return Ok(None);
    }
    let mut editor = Editor::new(file)?;
    let list = editor.document.entry("transition").or_insert(ArrayOfTables::new().into());
    list.as_array_of_tables_mut()
        .context("write each transition as a [[transition]] table")?
        .extend(rows);
    MachineFile::parse(&editor.finish()?).map(Some)
}

/// The row's `poses`, then its `passes`: the list that each is in, and its place there.
fn listed(row: &Row) -> impl Iterator<Item = (&'static str, usize, &Pass)> {
    let lists = [("poses", &row.poses), ("passes", &row.passes)].into_iter();
    lists.flat_map(|(key, list)| {
        list.iter().enumerate().map(move |(index, pass)| (key, index, pass.get_ref()))
    })
}

/// Passes that the recording did not show keep the basis that they had.
fn confirm(table: &mut Table, row: &Row, was_shown: impl Fn(&Pass) -> bool) -> Result<()> {
    for (key, index, pass) in listed(row) {
        let mut tables = pass_tables(table, key);
        let Some(written) = tables.get_mut(index) else { continue };
        match pass.basis {
            None if !was_shown(pass) => _ = written.insert("basis", super::inline(&row.basis)?),
            Some(Basis::Guess | Basis::Published) if was_shown(pass) => _ = written.remove("basis"),
            _ => continue,
        }
        written.fmt();
    }
    table["basis"] = value(RECORDING);
    Ok(())
}

impl Editor<'_> {
    pub(super) fn add_recorded(&mut self, overrides: &Overrides) -> Result<()> {
        let file = self.file;
        let choices = file.choices(&overrides.variants);
        for (id, recorded) in &overrides.recorded {
            let Some((row, table)) = file.row(id).zip(self.row(id)?) else { continue };
            let applies = |pass: &Pass| pass.when.holds(&choices, row.from());
            if recorded.is_confirmed && row.basis != Basis::Recording {
                // Which way a screen was reached is not kept, so passes that hang on that are not vouched for.
                confirm(table, row, |pass| applies(pass) && !pass.when.asks_for_arrival())?;
            }
            let Some(screens) = screens_of(file, id) else { continue };
            for (part, play) in &recorded.plays {
                let of_part = listed(row).filter(|(.., pass)| pass.part == *part && applies(pass));
                match of_part.min_by_key(|(.., pass)| !pass.has_a_pose()) {
                    Some((key, index, _)) => {
                        if let Some(pass) = pass_tables(table, key).get_mut(index) {
                            put_play(*pass, play);
                        }
                    }
                    None => {
                        let (key, mut pass) = new_pass(file, part, screens, &choices);
                        put_play(&mut pass, play);
                        push_pass(table, key, pass);
                    }
                }
            }
        }
        Ok(())
    }
}
