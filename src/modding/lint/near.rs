//! Finds the name that a misspelt one was meant to be, without trying every name against every other.

/// So many neighbours are tried on each side.
const NEIGHBOURS: usize = 12;

/// Names in order from their starts, and from their ends. A slip leaves one or the other whole, so
/// the right name lies near the wrong one in one of the two.
pub struct Names {
    forward: Vec<String>,
    backward: Vec<String>,
}

fn reversed(name: &str) -> String {
    name.chars().rev().collect()
}

fn around<'a>(sorted: &'a [String], name: &str) -> &'a [String] {
    let place = sorted.partition_point(|other| other.as_str() < name);
    &sorted[place.saturating_sub(NEIGHBOURS)..sorted.len().min(place + NEIGHBOURS)]
}

/// As a numbered variant differs from its sister, which is no slip.
pub fn differs_only_in_numbers(a: &str, b: &str) -> bool {
    let letters =
        |name: &str| name.chars().filter(|letter| letter.is_alphabetic()).collect::<String>();
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    letters(a) == letters(b) && digits(a) != digits(b)
}

impl Names {
    /// In lower case.
    pub fn new(mut forward: Vec<String>) -> Self {
        forward.sort_unstable();
        let mut backward: Vec<_> = forward.iter().map(|name| reversed(name)).collect();
        backward.sort_unstable();
        Self { forward, backward }
    }

    /// The nearest that `fits`, within so many slips.
    pub fn nearest(
        &self,
        name: &str,
        most_slips: usize,
        fits: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let from_the_end =
            around(&self.backward, &reversed(name)).iter().map(|other| reversed(other));
        let near = around(&self.forward, name)
            .iter()
            .cloned()
            .chain(from_the_end)
            .filter(|other| fits(other));
        let measured = near.map(|other| (strsim::osa_distance(name, &other), other));
        measured.filter(|(slips, _)| (1..=most_slips).contains(slips)).min().map(|(_, other)| other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_at_either_end_is_found_among_many() {
        let names = Names::new(
            (0..500)
                .map(|number| format!("b_c_{number}_{}", ["newt", "krug"][number % 2]))
                .collect(),
        );
        let nearest = |name| names.nearest(name, 2, |_| true);
        assert_eq!(
            [nearest("b_c_124_nwet"), nearest("v_c_124_newt")].map(Option::unwrap),
            ["b_c_124_newt"; 2]
        );
        assert_eq!(nearest("b_c_124_goblin"), None);
    }
}
