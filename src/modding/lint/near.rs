//! Finds the name that a misspelt one was meant to be, where a person would believe it.
//!
//! The game's names are codes and numbers, and sisters differ by one letter, so nearness alone says
//! little. A slip leaves a word that no name has.

use std::collections::HashSet;

/// So many neighbours are tried on each side.
const NEIGHBOURS: usize = 150;
/// In a shorter word, another letter makes another code. A letter more or fewer tells sooner, and
/// a doubled one, or two that changed places, sooner still.
const WORD_FOR_A_WRONG_LETTER: usize = 5;
const WORD_FOR_A_LOST_LETTER: usize = 4;
const WORD_FOR_A_SWAP: usize = 3;
const WORD_FOR_TWO_SLIPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Worth suggesting, for a name that is known to be wrong.
    Likely,
    /// Itself the evidence that the name is wrong.
    Sure,
}

/// The runs of letters in some names.
#[derive(Default)]
pub struct Vocabulary(HashSet<String>);

/// Names in order from their starts, and from their ends. A slip leaves one or the other whole, so
/// the right name lies near the wrong one in one of the two.
pub struct Names<'a> {
    forward: Vec<&'a str>,
    backward: Vec<&'a str>,
}

impl Vocabulary {
    pub fn add(&mut self, name: &str) {
        for word in name.split(|letter: char| !letter.is_alphabetic()) {
            if !self.0.contains(word) {
                self.0.insert(word.into());
            }
        }
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

/// The run of letters around a stretch of an ASCII name.
fn word_around(name: &str, start: usize, end: usize) -> &str {
    let is_a_gap = |letter: char| !letter.is_ascii_alphabetic();
    let first = name[..start].rfind(is_a_gap).map_or(0, |gap| gap + 1);
    &name[first..name[end..].find(is_a_gap).map_or(name.len(), |gap| end + gap)]
}

fn likeness(wrong: &str, right: &str, vocabulary: &Vocabulary) -> Option<Likeness> {
    if wrong == right
        || wrong.len().abs_diff(right.len()) > 2
        || !wrong.is_ascii()
        || !right.is_ascii()
    {
        return None;
    }
    let start = wrong.bytes().zip(right.bytes()).take_while(|(a, b)| a == b).count();
    let tails = wrong[start..].bytes().rev().zip(right[start..].bytes().rev());
    let tail = tails.take_while(|(a, b)| a == b).count();
    let [typed, meant] = [wrong, right].map(|name| &name[start..name.len() - tail]);
    let both = || typed.bytes().chain(meant.bytes());
    let is_a_swap = typed.len() == 2 && typed.bytes().rev().eq(meant.bytes());
    if !both().any(|byte| byte.is_ascii_alphanumeric()) {
        return Some(Likeness::Sure);
    }
    if !both().all(|byte| byte.is_ascii_alphabetic()) {
        // Another number makes a sister. A zero more or fewer is the same number.
        let is_a_digit = |letter: char| letter.is_ascii_digit();
        let starts_a_number = !wrong[..start].trim_end_matches('0').ends_with(is_a_digit);
        let is_padding = both().eq(*b"0");
        let is_a_whole_number = !wrong[start + typed.len()..].starts_with(is_a_digit);
        return (starts_a_number && (is_padding || is_a_swap && is_a_whole_number))
            .then_some(Likeness::Likely);
    }
    let word = word_around(wrong, start, start + typed.len());
    let length = word_around(right, start, start + meant.len()).len();
    let is_doubled = start > 0 && both().eq([wrong.as_bytes()[start - 1]]);
    let least = match (typed.len(), meant.len()) {
        _ if is_a_swap || is_doubled => WORD_FOR_A_SWAP,
        (1, 1) => WORD_FOR_A_WRONG_LETTER,
        (0, 1) | (1, 0) => WORD_FOR_A_LOST_LETTER,
        _ if length + 2 >= WORD_FOR_TWO_SLIPS && strsim::osa_distance(typed, meant) == 2 => {
            WORD_FOR_TWO_SLIPS
        }
        _ => return None,
    };
    match (vocabulary.has(word), length) {
        (false, _) if length >= least => Some(Likeness::Sure),
        (false, 3..) => Some(Likeness::Likely),
        _ => is_doubled.then_some(Likeness::Likely),
    }
}

impl<'a> Names<'a> {
    /// In lower case.
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut forward = Vec::from_iter(names);
        forward.sort_unstable();
        forward.dedup();
        let mut backward = forward.clone();
        backward.sort_unstable_by(|a, b| a.bytes().rev().cmp(b.bytes().rev()));
        Self { forward, backward }
    }

    /// The likeliest. Of equals, one that is `wanting` a user comes first.
    pub fn meant_by(
        &self,
        name: &str,
        vocabulary: &Vocabulary,
        wanting: impl Fn(&str) -> bool,
    ) -> Option<(&'a str, Likeness)> {
        let places = [
            (&self.forward, self.forward.partition_point(|other| *other < name)),
            (
                &self.backward,
                self.backward.partition_point(|other| other.bytes().rev().lt(name.bytes().rev())),
            ),
        ];
        let near = places.into_iter().flat_map(|(sorted, place)| {
            &sorted[place.saturating_sub(NEIGHBOURS)..sorted.len().min(place + NEIGHBOURS)]
        });
        let judged = near.filter_map(|&other| {
            let likeness = likeness(name, other, vocabulary)?;
            Some((other, if wanting(other) { Likeness::Sure } else { likeness }))
        });
        judged.max_by_key(|&(other, likeness)| {
            (
                likeness,
                wanting(other),
                std::cmp::Reverse((strsim::osa_distance(name, other), other)),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Likeness::{Likely, Sure};
    use super::*;

    #[test]
    fn a_slip_is_told_from_a_sister() {
        let mut vocabulary = Vocabulary::default();
        vocabulary.add("spell_light_ray");
        for (wrong, right, expected) in [
            ("scale_bse", "scale_base", Some(Sure)),
            ("spell_zapp", "spell_zap", Some(Sure)),
            ("aspcet", "aspect", Some(Sure)),
            ("s_e_hit__newt", "s_e_hit_newt", Some(Sure)),
            ("spell_ressurect", "spell_resurrect", Some(Sure)),
            ("potion_healtg", "potion_health", Some(Sure)),
            ("b_c_edm_014-20", "b_c_edm_014-02", Some(Likely)),
            ("b_pot-1", "b_pot-01", Some(Likely)),
            ("b_c_tass", "b_c_bass", Some(Likely)),
            ("b_pot-03", "b_pot-04", None),
            ("b_pot_100", "b_pot_010", None),
            ("m_c_edm_ae", "m_c_edm_we", None),
            ("base_droc", "base_door", None),
            ("spell_light", "spell_blight", None),
            ("é_pot", "e_pot", None),
        ] {
            assert_eq!(likeness(wrong, right, &vocabulary), expected, "{wrong}");
        }
    }

    #[test]
    fn a_slip_at_either_end_is_found_among_many() {
        let all = Vec::from_iter((0..2000).map(|number| format!("newt_{number}_club")));
        let names = Names::new(all.iter().map(String::as_str));
        for wrong in ["nwet_1240_club", "newt_1240_clbu"] {
            let meant = names.meant_by(wrong, &Vocabulary::default(), |_| false);
            assert_eq!(meant, Some(("newt_1240_club", Sure)));
        }
    }
}
