//! Corrects the route by the clips that were seen. A move whose clips or timing are not the
//! machine's can look like another screen for a while, and so can a screen that is partly covered.

use super::step::{Played, Step};
use super::visits::{LONGEST_MOVE, Visit};
use crate::machine::RowId;
use crate::machine::file::MachineFile;
use crate::project::Overrides;
use crate::units::Secs;

/// A stay that is shorter than this may be only the start or the end of a move.
const LONGEST_GLIMPSE: Secs = Secs(1.0);
/// No click follows another so soon.
const AT_ONCE: Secs = Secs(0.15);
/// Against the look of its frames, a stay is put on another screen if that makes so many more clips
/// the machine's own. One may be the machine's mistake.
const LEAST_LEAD: usize = 2;

/// How well the film bears out a move.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Backing {
    Nothing,
    /// Most of the parts that should move are not seen to.
    Little,
    Vague,
    /// A part is timed closely.
    Plain,
}

impl Backing {
    fn of(step: &Option<Step>) -> Self {
        let Some(Step { parts, standing, unseen, .. }) = step else { return Self::Nothing };
        if parts.iter().filter(|part| part.frames > 0).count() < standing.len() + unseen.len() {
            Self::Little
        } else if parts.iter().any(|part| part.is_sure) {
            Self::Plain
        } else {
            Self::Vague
        }
    }
}

fn move_between(file: &MachineFile, screens: [usize; 2]) -> RowId {
    let [from, to] = screens.map(|screen| file.screens[screen].code().into());
    RowId::Transition { from, to }
}

/// Takes out a stay between two others. The move that is left remembers that it `passed` a screen.
fn cut_out(visits: &mut Vec<Visit>, index: usize, passed: Option<usize>) {
    visits.remove(index);
    if visits[index - 1].screen == visits[index].screen {
        let rest = visits.remove(index);
        visits[index - 1].extend(rest.to, &rest.distances);
    } else {
        visits[index].passed = passed.or(visits[index].passed);
    }
}

/// Takes out each short stay that the moves beside it do not bear out. `backings` are by visit, of the move into it.
fn drop_false_stays(file: &MachineFile, visits: &mut Vec<Visit>, backings: &[Backing]) -> bool {
    let has_a_move = |from: &Visit, to: &Visit| {
        file.row(&move_between(file, [from.screen, to.screen])).is_some()
    };
    let length = |visit: &Visit| visit.to - visit.from;
    let mut doubted = Vec::new();
    for (index, [before, stay, after]) in (1..).zip(visits.array_windows()) {
        let sides = [
            (backings[index], has_a_move(before, stay)),
            (backings[index + 1], has_a_move(stay, after)),
        ];
        let is_made_up = sides.map(|(backing, is_known)| {
            backing == Backing::Nothing || (!is_known && backing != Backing::Plain)
        });
        let returns = before.screen == after.screen;
        // Two stays with no move between them are one, on the screen that their frames are nearer to.
        let loses_to = |other: &Visit| {
            let distance = |screen: usize| stay.distances[screen] + other.distances[screen];
            distance(other.screen) < distance(stay.screen)
        };
        let is_a_glimpse = !returns
            && length(stay) < LONGEST_GLIMPSE
            && match is_made_up {
                [false, true] => loses_to(after),
                [true, false] => loses_to(before),
                _ => false,
            };
        let is_unbacked = sides.iter().all(|side| side.0 <= Backing::Little);
        let is_off_the_ways =
            sides.iter().any(|side| !side.1) && sides.iter().any(|side| side.0 != Backing::Plain);
        let is_a_detour = (is_unbacked || is_off_the_ways) && has_a_move(before, after);
        if stay.follows
            && after.follows
            && length(stay) < LONGEST_MOVE / 2.0
            && (is_a_glimpse || is_a_detour || (is_unbacked && returns))
        {
            doubted.push((
                index,
                (!is_a_glimpse, length(stay)),
                (!is_a_glimpse).then_some(stay.screen),
            ));
        }
    }
    // Of neighbours only a glimpse goes, or else the shorter, which may clear the other.
    let mut false_stays = doubted.clone();
    false_stays.retain(|&(index, rank, _)| {
        doubted
            .iter()
            .all(|other| other.0.abs_diff(index) != 1 || (rank, index) < (other.1, other.0))
    });
    for &(index, _, passed) in false_stays.iter().rev() {
        cut_out(visits, index, passed);
    }
    !false_stays.is_empty()
}

/// Two moves that start sooner after each other than anyone clicks are one, unless the machine has
/// both. `starts` are by visit: when the move into it does, and whether the machine lacks it.
fn join_double_moves(
    file: &MachineFile,
    visits: &mut Vec<Visit>,
    starts: &[Option<(Secs, bool)>],
) -> bool {
    for (index, pair) in starts.array_windows().enumerate() {
        let [Some((first, is_first_new)), Some((second, is_second_new))] = *pair else { continue };
        let (gap, between) = (Secs((second - first).0.abs()), visits[index].screen);
        if gap < AT_ONCE && is_second_new && !is_first_new {
            // The first ends in another pose.
            let rest = visits.remove(index + 1);
            (visits[index].to, visits[index].is_renamed) = (rest.to, true);
            return true;
        }
        if gap < LONGEST_GLIMPSE
            && (is_first_new || is_second_new)
            && file.screens[between].next().is_none()
        {
            // A part starts late, and until then the others look like another screen.
            cut_out(visits, index, Some(between));
            return true;
        }
    }
    false
}

/// Puts a stay on the screen that the clips beside it speak for. `strays` counts the clips of the move
/// into a visit that are not a transition's, and gives none if the machine lacks that.
fn rename_stays(
    file: &MachineFile,
    visits: &mut [Visit],
    strays: impl Fn(usize, &RowId) -> Option<usize>,
) -> bool {
    let mut last_renamed = None;
    for index in 0..visits.len() {
        let stay = &visits[index];
        let before = visits[..index].last().filter(|_| stay.follows).map(|visit| visit.screen);
        let after = visits.get(index + 1).filter(|next| next.follows).map(|next| next.screen);
        let sides = |screen: usize| {
            let into = before.map(|from| strays(index, &move_between(file, [from, screen])));
            let out = after.map(|to| strays(index + 1, &move_between(file, [screen, to])));
            into.into_iter().chain(out)
        };
        // A move that the machine lacks is one mistake, as a wrong clip is.
        let mistakes = |screen| sides(screen).map(|strays| strays.unwrap_or(1)).sum::<usize>();
        let lacking = |screen| sides(screen).filter(Option::is_none).count();
        let (own, nearest) = (mistakes(stay.screen), stay.nearest());
        let is_likelier = |&screen: &usize| match screen == nearest {
            true => own > 0 && mistakes(screen) <= own && lacking(screen) <= 1,
            false => lacking(screen) == 0 && mistakes(screen) + LEAST_LEAD <= own,
        };
        let others = (0..file.screens.len())
            .filter(|&screen| ![before, Some(stay.screen), after].contains(&Some(screen)));
        if let Some(screen) =
            others.filter(is_likelier).min_by_key(|&it| (it != nearest, mistakes(it)))
            && !stay.is_renamed
            && last_renamed.is_none_or(|last| last + 1 < index)
        {
            (visits[index].screen, visits[index].is_renamed) = (screen, true);
            last_renamed = Some(index);
        }
    }
    last_renamed.is_some()
}

/// True if the route has changed, and so must be timed again. `moves` are by visit.
pub fn revise(
    file: &MachineFile,
    overrides: &Overrides,
    visits: &mut Vec<Visit>,
    moves: &[Option<Step>],
) -> bool {
    let choices = file.choices(&overrides.variants);
    let strays = |index: usize, id: &RowId| {
        let row = file.row(id)?;
        let is_its = |played: &Played| {
            let passes = file.passes_of(row, &choices, row.from());
            let mut plays =
                passes.filter(|pass| pass.part == played.part).filter_map(|it| it.playing());
            plays.any(|play| play.clip == played.clip || played.ties.contains(&play.clip))
        };
        let parts = moves[index].iter().flat_map(|step| &step.parts);
        Some(parts.filter(|played| played.frames > 0 && !is_its(played)).count())
    };
    let starts = moves.iter().map(|step| step.as_ref().map(|step| (step.at, step.is_new)));
    drop_false_stays(file, visits, &Vec::from_iter(moves.iter().map(Backing::of)))
        || join_double_moves(file, visits, &Vec::from_iter(starts))
        || rename_stays(file, visits, strays)
}

#[cfg(test)]
mod tests {
    use super::Backing::{Little, Nothing, Plain, Vague};
    use super::*;
    use crate::tests::DEMO;

    fn route(stays: &[(&str, f32, f32)]) -> Vec<Visit> {
        let visit = |&(code, from, to): &(&str, f32, f32)| Visit {
            screen: DEMO.machine.file.screen_index(code).unwrap(),
            from: Secs(from),
            to: Secs(to),
            follows: from > 0.0,
            passed: None,
            distances: DEMO
                .machine
                .file
                .screens
                .iter()
                .map(|it| (to - from) * f32::from(it.code() != code))
                .collect(),
            is_renamed: false,
        };
        stays.iter().map(visit).collect()
    }

    fn left_of(mut visits: Vec<Visit>, backings: &[Backing]) -> Vec<Visit> {
        drop_false_stays(&DEMO.machine.file, &mut visits, backings);
        visits
    }

    #[test]
    fn a_short_stay_off_the_machines_ways_is_cut_out_and_remembered() {
        let visits = route(&[("mm", 0.0, 2.0), ("dsm", 3.0, 4.5), ("mp", 5.0, 8.0)]);
        assert_eq!(left_of(visits.clone(), &[Nothing, Plain, Plain]), visits);
        let left = left_of(visits.clone(), &[Nothing, Plain, Vague]);
        assert_eq!((left.len(), left[1].passed), (2, Some(visits[1].screen)));
    }

    #[test]
    fn a_new_move_that_starts_with_a_known_one_is_its_end() {
        let stays = [("cd", 0.0, 2.0), ("launch", 2.8, 3.0), ("mm", 3.2, 5.0)];
        let joined = |second| {
            let mut visits = route(&stays);
            let starts = [None, Some((Secs(2.0), false)), Some(second)];
            join_double_moves(&DEMO.machine.file, &mut visits, &starts);
            (visits.len(), visits[1].to.0)
        };
        let seconds = [(Secs(2.02), true), (Secs(2.02), false), (Secs(3.0), true)];
        assert_eq!(seconds.map(joined), [(2, 5.0), (3, 3.0), (3, 3.0)]);
    }

    #[test]
    fn a_new_move_with_a_late_part_is_not_two_unless_the_screen_between_moves_on_by_itself() {
        let passed = |(between, second)| {
            let mut visits = route(&[("sp", 0.0, 3.0), (between, 3.6, 3.8), ("mm", 4.5, 6.0)]);
            let starts = [None, Some((Secs(3.1), true)), Some((Secs(second), false))];
            join_double_moves(&DEMO.machine.file, &mut visits, &starts);
            visits[1].passed.map(|screen| DEMO.machine.file.screens[screen].code())
        };
        let cases = [("mp", 3.8), ("mp", 4.2), ("intro", 3.8)];
        assert_eq!(cases.map(passed), [Some("mp"), None, None]);
    }

    #[test]
    fn a_glimpse_is_dropped_only_where_nothing_plays_beside_it() {
        let stays = [("mm", 0.0, 2.0), ("sp", 3.0, 3.4), ("sng", 3.5, 4.3), ("cd", 5.0, 8.0)];
        assert_eq!(left_of(route(&stays), &[Vague; 4]), route(&stays));
        let left = left_of(route(&stays), &[Nothing, Vague, Nothing, Vague]);
        assert_eq!(left, route(&[stays[0], stays[2], stays[3]]));
    }

    #[test]
    fn a_trip_there_and_back_in_which_little_moves_is_one_stay() {
        let visits = route(&[("sng", 0.0, 2.0), ("cd", 2.5, 3.0), ("sng", 3.5, 5.0)]);
        assert_eq!(left_of(visits.clone(), &[Nothing, Little, Vague]), visits);
        let left = left_of(visits.clone(), &[Nothing, Little, Little]);
        let stays = left.iter().map(|stay| (stay.screen, stay.from.0, stay.to.0));
        assert_eq!(Vec::from_iter(stays), [(visits[0].screen, 0.0, 5.0)]);
    }

    #[test]
    fn of_two_stays_that_a_made_up_move_joins_the_nearer_is_kept() {
        let stays = [("mm", 0.0, 2.0), ("sp", 3.0, 4.5), ("mp", 4.6, 4.7), ("mm", 5.5, 8.0)];
        let left = left_of(route(&stays), &[Nothing, Plain, Vague, Plain]);
        assert_eq!(Vec::from_iter(left.iter().map(|visit| visit.from.0)), [0.0, 3.0, 5.5]);
    }

    #[test]
    fn a_stay_is_renamed_for_two_clips_or_for_one_and_its_own_look() {
        let file = &DEMO.machine.file;
        let end_of = |nearest, [as_it_is, as_sp]: [Option<usize>; 2]| {
            let mut visits = route(&[("sng", 0.0, 2.0), ("cd", 3.0, 5.0)]);
            visits[1].distances.fill(0.2);
            visits[1].distances[file.screen_index(nearest).unwrap()] = 0.1;
            let strays = |_, id: &RowId| match &id.to_string()[..] {
                "sng>cd" => as_it_is,
                "sng>sp" => as_sp,
                _ => None,
            };
            rename_stays(file, &mut visits, strays);
            file.screens[visits[1].screen].code()
        };
        let by_clips = [[Some(2), Some(0)], [Some(1), Some(0)], [Some(4), None]];
        assert_eq!(by_clips.map(|strays| end_of("cd", strays)), ["sp", "cd", "cd"]);
        let by_look = [[Some(1), None], [Some(0), Some(0)], [Some(1), Some(2)]];
        assert_eq!(by_look.map(|strays| end_of("sp", strays)), ["sp", "cd", "cd"]);
    }
}
