//! A match as plain text, to paste into a bug tracker. It holds no art, and no folder names.

use super::{Matched, Solved};
use crate::formats::text::printable;
use crate::machine::Machine;
use crate::units::counted;

fn add_solved(lines: &mut Vec<String>, solved: &Solved, machine: &Machine) {
    let moment = solved
        .t
        .filter(|_| solved.reference.film_at.is_none())
        .map_or(String::new(), |t| format!(" at {t}"));
    let [width, height] = solved.size;
    let verb = if solved.is_screen_in_doubt {
        "cannot be told for sure; it is nearest to"
    } else {
        "shows"
    };
    lines.push(format!(
        "{} ({width}×{height}) {verb} {}{moment}; score {:.5}, then {:.5}",
        solved.file, solved.row, solved.score_before, solved.score_after
    ));
    if solved.changes.is_empty() && solved.is_explained() {
        lines.push("  It needs no change.".into());
    }
    for change in &solved.changes {
        lines.push(format!("  * {}: {}.", change.sentence, change.evidence));
        if !change.ties.is_empty() {
            lines.push(format!("    It ties with: {}.", change.ties.join("; ")));
        }
    }
    for region in &solved.regions {
        let over = region
            .over
            .as_ref()
            .map_or(String::new(), |key| format!(", over {}", machine.title_of(key)));
        lines.push(format!("  ? Unexplained: {} px at {}{over}.", region.pixels, region.rect));
    }
    lines.extend(solved.doubts().iter().map(|line| format!("  ? {line}.")));
    lines.extend(solved.allowances.iter().map(|line| format!("  ({line}.)")));
}

impl Matched {
    pub fn report(&self, machine: &Machine) -> String {
        let art = if machine.shows_demo() {
            "the demo machine, not the game's menu"
        } else {
            "the menu in the open sources"
        };
        let pictures =
            self.screenshots.iter().filter(|solved| solved.reference.film_at.is_none()).count();
        let what = match self.recordings.len() {
            0 => counted(pictures, "screenshot"),
            films if pictures == 0 => counted(films, "recording"),
            films => {
                format!("{} and {}", counted(films, "recording"), counted(pictures, "screenshot"))
            }
        };
        let mut lines =
            vec![format!("Siegescope {}: {what} matched against {art}", env!("CARGO_PKG_VERSION"))];
        if self.has_own_edits {
            lines.push("Edits that are not in the machine file were applied first.".into());
        }
        lines.extend(self.verdict.lines());
        for followed in &self.recordings {
            lines.push(String::new());
            lines.extend(followed.lines(machine));
        }
        if !self.recordings.is_empty() {
            lines.push(String::new());
            lines.extend(self.advice.lines());
        }
        for solved in &self.screenshots {
            lines.push(String::new());
            add_solved(&mut lines, solved, machine);
        }
        for left_out in &self.left_out {
            let cause = &left_out.why;
            lines.extend([String::new(), format!("{} is left out: {cause}", left_out.file)]);
        }
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}
