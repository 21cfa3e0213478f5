//! What differs between two GAS files, whatever their spacing, comments and way of writing a number.

use crate::content::maps::id_in;
use crate::formats::gas::Block;
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const LONGEST_VALUE: usize = 60;

/// Colon paths are expanded, and blocks of one name joined, unless the name has a `*`.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Tree {
    kind: String,
    values: BTreeMap<String, Vec<String>>,
    blocks: BTreeMap<String, Vec<Tree>>,
}

/// As the game would take it: `1.0f` is `1`, and `0x1F` is `0x0000001f`.
pub fn canonical(text: &str) -> String {
    let part = |part: &str| {
        let number = part
            .starts_with(|it: char| it.is_ascii_digit() || "-.".contains(it))
            .then(|| part.trim_end_matches('f').parse::<f64>().ok());
        match (id_in(part).filter(|_| part.contains(['x', 'X'])), number.flatten()) {
            (Some(id), _) => format!("{id:#010x}"),
            (None, Some(number)) => (number + 0.0).to_string(),
            _ if ["true", "false"].iter().any(|it| part.eq_ignore_ascii_case(it)) => {
                part.to_ascii_lowercase()
            }
            _ => part.into(),
        }
    };
    let spaced = Vec::from_iter(text.split_whitespace()).join(" ");
    let parts: Vec<_> = spaced.split(',').map(|it| part(it.trim())).collect();
    let is_numbers = parts
        .iter()
        .all(|it| !it.contains(' ') && it.starts_with(|it: char| it.is_ascii_digit() || it == '-'));
    if is_numbers || parts.len() == 1 { parts.join(",") } else { spaced }
}

pub fn short(text: &str) -> String {
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Those of each list that the other lacks, counting repeats.
fn unshared<'a, T: Eq + std::hash::Hash>(old: &'a [T], new: &'a [T]) -> [Vec<&'a T>; 2] {
    [(old, new), (new, old)].map(|(own, other)| {
        let mut counts = HashMap::<_, usize>::new();
        other.iter().for_each(|item| *counts.entry(item).or_default() += 1);
        own.iter()
            .filter(|item| {
                counts.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
            })
            .collect()
    })
}

impl Tree {
    pub fn of(root: &Block) -> Self {
        let mut tree = Self::default();
        tree.absorb(root);
        tree
    }

    fn descend<'a>(&mut self, steps: impl Iterator<Item = &'a str>, is_a_block: bool) -> &mut Self {
        steps.take(crate::formats::limits::GAS_DEPTH).fold(self, |tree, step| {
            let name = canonical(&step.trim().to_ascii_lowercase());
            let is_another = is_a_block && name.contains('*');
            let list = tree.blocks.entry(name).or_default();
            list.extend((is_another || list.is_empty()).then(Self::default));
            list.last_mut().expect("it has just been filled")
        })
    }

    fn absorb(&mut self, block: &Block) {
        self.kind = block.kind.as_deref().unwrap_or_default().to_ascii_lowercase();
        for child in &block.blocks {
            self.descend(child.name.splitn(4, ':'), true).absorb(child);
        }
        for attribute in &block.attributes {
            let (path, key) = attribute.key.rsplit_once(':').unwrap_or(("", &attribute.key));
            let tree = self.descend(path.splitn(8, ':').filter(|step| !step.is_empty()), false);
            let text = attribute.text();
            let text = if attribute.value.starts_with("[[") {
                &crate::content::mentions::without_comments(text)
            } else {
                text
            };
            tree.values
                .entry(canonical(&key.to_ascii_lowercase()))
                .or_default()
                .push(canonical(text));
        }
    }

    /// A placed object's point, and its node.
    fn position(&self) -> Option<(Vec3, &str)> {
        let text = self.blocks.get("placement")?.first()?.values.get("position")?.last()?;
        let (point, node) = text.rsplit_once(',')?;
        let numbers: Vec<f32> = point.split(',').flat_map(str::parse).collect();
        Some((<[f32; 3]>::try_from(numbers).ok()?.into(), node))
    }

    fn compare_values(&self, new: &Self, path: &str, is_ordered: bool, lines: &mut Vec<String>) {
        for key in BTreeSet::from_iter(self.values.keys().chain(new.values.keys())) {
            let [old, new] =
                [self, new].map(|tree| tree.values.get(key).map_or(&[][..], Vec::as_slice));
            let [gone, come] = unshared(old, new);
            match (&gone[..], &come[..]) {
                ([], []) => lines.extend(
                    (is_ordered && old != new).then(|| format!("{path}{key}: in another order")),
                ),
                ([old], [new]) => {
                    lines.push(format!("{path}{key}: {} → {}", short(old), short(new)))
                }
                _ => {
                    let each = gone
                        .iter()
                        .map(|it| (it, "removed"))
                        .chain(come.iter().map(|it| (it, "added")));
                    lines.extend(
                        each.map(|(text, fate)| format!("{path}{key} = {} {fate}", short(text))),
                    );
                }
            }
        }
    }

    fn compare_block(&self, new: &Self, title: &str, is_ordered: bool, lines: &mut Vec<String>) {
        let start = lines.len();
        self.compare(new, &format!("{title}:"), is_ordered, lines);
        lines.extend((self.kind != new.kind).then(|| format!("{title} is now a {}", new.kind)));
        if let Some(((was, old_node), (now, node))) =
            self.position().zip(new.position()).filter(|(old, new)| old != new)
        {
            let moved = if node == old_node {
                format!("by {:.2} m", was.distance(now))
            } else {
                format!("to the node {node}")
            };
            let own = lines
                .split_off(start)
                .into_iter()
                .filter(|line| !line.contains(":placement:position"));
            lines.extend([format!("{title} moved {moved}")].into_iter().chain(own));
        }
    }

    /// Adds a line for each difference. With `is_ordered`, the order of a list counts.
    pub fn compare(&self, new: &Self, path: &str, is_ordered: bool, lines: &mut Vec<String>) {
        self.compare_values(new, path, is_ordered, lines);
        for name in BTreeSet::from_iter(self.blocks.keys().chain(new.blocks.keys())) {
            let [old, new] =
                [self, new].map(|tree| tree.blocks.get(name).map_or(&[][..], Vec::as_slice));
            if old == new {
                continue;
            }
            let [gone, come] = if old.len().max(new.len()) > 1 {
                unshared(old, new)
            } else {
                [old, new].map(Vec::from_iter)
            };
            let title = |tree: &Self| match tree.position() {
                Some(_) => format!("{path}object {name} ({})", tree.kind),
                None => format!("{path}{name}"),
            };
            lines.extend(
                (is_ordered && gone.is_empty() && come.is_empty())
                    .then(|| format!("{path}{name}: in another order")),
            );
            gone.iter()
                .zip(&come)
                .for_each(|(old, new)| old.compare_block(new, &title(old), is_ordered, lines));
            lines.extend(
                gone.iter().skip(come.len()).map(|tree| format!("{} removed", title(tree))),
            );
            lines.extend(come.iter().skip(gone.len()).map(|tree| format!("{} added", title(tree))));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(old: &str, new: &str) -> Vec<String> {
        let [old, new] = [old, new]
            .map(|text| Tree::of(&crate::formats::gas::read(text.as_bytes()).unwrap().root));
        let mut lines = Vec::new();
        old.compare(&new, "", true, &mut lines);
        lines
    }

    #[test]
    fn only_meaning_counts() {
        assert_eq!(
            lines(
                "[a] { [B] { k = 1.50f; n = 0xAB; } } [c] {}",
                "[c] {} // c\n[a] { b:K = \"1.5\"; b:n = 0x000000ab; }"
            ),
            [""; 0]
        );
        assert_eq!(
            lines("[a] { * = x; * = y; k = 1; }", "[a] { * = x; * = z; * = y; k = 2; [b] {} }"),
            ["a:* = z added", "a:k: 1 → 2", "a:b added"]
        );
        assert_eq!(
            lines("[t*] { k = 1; } [t*] { k = 2; }", "[t*] { k = 2; } [t*] { k = 1; }"),
            ["t*: in another order"]
        );
    }

    #[test]
    fn a_maps_objects_come_go_and_move() {
        let object = |id: u8, x: u8| {
            format!("[t:pot,n:{id:#x}] {{ [placement] {{ position = {x},0,0,0xA; }} }}")
        };
        assert_eq!(
            lines(&(object(1, 0) + &object(2, 0)), &(object(3, 0) + &object(1, 2))),
            [
                "object 0x00000001 (pot) moved by 2.00 m",
                "object 0x00000002 (pot) removed",
                "object 0x00000003 (pot) added"
            ]
        );
    }
}
