//! How much of a machine has been measured, and a short walk through what has not.

use crate::machine::file::{MachineFile, Row};
use crate::project::Overrides;
use crate::scene::Basis;
use serde::Serialize;
use std::collections::{BTreeSet, VecDeque};

#[derive(Default, Serialize)]
pub struct Coverage {
    /// Those that are measured, and all.
    pub screens: [usize; 2],
    pub transitions: [usize; 2],
    /// Walks that take every transition that is not measured, as screens' codes. The game is started
    /// again for each.
    pub to_film: Vec<Vec<String>>,
}

/// The fewest transitions from a screen that end in one which is wanted.
fn way_to<'a>(
    file: &'a MachineFile,
    from: &'a str,
    is_wanted: impl Fn(&Row) -> bool,
) -> Option<Vec<&'a Row>> {
    let mut reached = BTreeSet::from([from]);
    let mut ways = VecDeque::from([(from, Vec::new())]);
    while let Some((screen, way)) = ways.pop_front() {
        for row in file.leaving(screen) {
            let longer = [&way[..], &[row]].concat();
            if is_wanted(row) {
                return Some(longer);
            }
            if reached.insert(row.code()) {
                ways.push_back((row.code(), longer));
            }
        }
    }
    None
}

/// Goes to the nearest that is left, again and again, and takes those out of `left`.
fn walk<'a>(file: &'a MachineFile, start: &'a str, left: &mut Vec<&Row>) -> Vec<String> {
    let mut walk = vec![start];
    loop {
        let here = walk[walk.len() - 1];
        let is_left = |row: &Row| left.iter().any(|other| std::ptr::eq(*other, row));
        // A move that leads out of the menu ends the walk, so it comes last.
        let leads_on = |row: &Row| is_left(row) && file.leaving(row.code()).next().is_some();
        let Some(way) = way_to(file, here, leads_on).or_else(|| way_to(file, here, is_left)) else {
            return walk.into_iter().map(Into::into).collect();
        };
        left.retain(|row| !way.iter().any(|taken| std::ptr::eq(*taken, *row)));
        walk.extend(way.iter().map(|row| row.code()));
    }
}

impl Coverage {
    pub fn of(file: &MachineFile, overrides: &Overrides) -> Self {
        let is_measured = |row: &Row| {
            matches!(row.basis, Basis::Measured | Basis::Recording)
                || overrides.recorded.get(&row.id()).is_some_and(|recorded| recorded.is_confirmed)
        };
        let count = |rows: &[Row]| [rows.iter().filter(|row| is_measured(row)).count(), rows.len()];
        let mut left: Vec<_> = file.transitions.iter().filter(|row| !is_measured(row)).collect();
        let mut to_film = Vec::new();
        while let Some(first) = left.first().and_then(|row| row.from()) {
            let is_wanted = |row: &Row| std::ptr::eq(left[0], row);
            let usual = [Some(&file.start), file.input.boot.as_ref()].into_iter().flatten();
            let start = usual
                .map(|code| code.get_ref().as_str())
                .find(|code| way_to(file, code, is_wanted).is_some());
            to_film.push(walk(file, start.unwrap_or(first), &mut left));
        }
        Self { screens: count(&file.screens), transitions: count(&file.transitions), to_film }
    }

    pub fn sentence(&self) -> String {
        let Self { screens: [screens, all_screens], transitions: [moves, all_moves], .. } = self;
        format!(
            "{screens} of {all_screens} screens and {moves} of {all_moves} transitions are measured"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walks_take_every_transition_that_is_left_and_no_other_is_asked_for() {
        let file = MachineFile::load(None).unwrap();
        let walks = Coverage::of(&file, &Overrides::default()).to_film;
        let steps: Vec<_> =
            walks.iter().flat_map(|walk| walk.windows(2)).map(|pair| pair.join(">")).collect();
        assert!(file.transitions.iter().all(|row| steps.contains(&row.id().to_string())));
        assert!(walks.len() == 3 && steps.len() < 2 * file.transitions.len(), "{walks:?}");

        let mut overrides = Overrides::default();
        for id in file.transitions.iter().map(Row::id).filter(|id| *id != "lg>sp") {
            overrides.recorded.entry(id).or_default().is_confirmed = true;
        }
        let coverage = Coverage::of(&file, &overrides);
        assert_eq!(
            (coverage.transitions, coverage.to_film.concat().join(" ")),
            ([21, 22], "mm sp lg sp".into())
        );
    }
}
