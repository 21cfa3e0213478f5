//! A block kept in two allocations. As a tree, the game's templates take twenty times their text.

use super::{Attribute, Block, unquoted};

/// A block or an attribute. Its name starts where the one before it ends.
struct Item {
    name_end: u32,
    value_end: u32,
    line: u32,
    /// How many of the following items lie inside it. None for an attribute.
    holds: Option<u32>,
}

/// Keeps names, values and lines, but no types or flags.
pub struct Packed {
    text: Box<str>,
    /// The block itself, its attributes, then each of its blocks in the same way.
    items: Box<[Item]>,
}

fn pack(block: &Block, text: &mut String, items: &mut Vec<Item>) {
    let mut push = |name: &str, value: &str, line: usize, items: &mut Vec<Item>| {
        text.push_str(name);
        let name_end = text.len() as u32;
        text.push_str(value);
        items.push(Item { name_end, value_end: text.len() as u32, line: line as u32, holds: None });
    };
    let index = items.len();
    push(&block.name, "", block.line, items);
    for attribute in &block.attributes {
        push(&attribute.key, &attribute.value, attribute.line, items);
    }
    for child in &block.blocks {
        pack(child, text, items);
    }
    items[index].holds = Some((items.len() - index - 1) as u32);
}

impl Packed {
    pub fn of(block: &Block) -> Self {
        let (mut text, mut items) = Default::default();
        pack(block, &mut text, &mut items);
        Self { text: text.into(), items: items.into() }
    }

    fn name_at(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.items[before].value_end);
        &self.text[start as usize..self.items[index].name_end as usize]
    }

    fn value_at(&self, index: usize) -> &str {
        let item = &self.items[index];
        &self.text[item.name_end as usize..item.value_end as usize]
    }

    /// The items that lie directly inside one.
    fn members(&self, index: usize) -> impl Iterator<Item = usize> {
        let after = |index: usize| index + 1 + self.items[index].holds.unwrap_or(0) as usize;
        let end = after(index);
        let inside = move |member: usize| (member < end).then_some(member);
        std::iter::successors(inside(index + 1), move |&member| inside(after(member)))
    }

    fn find_in(&self, index: usize, path: &str) -> Option<usize> {
        let in_member = |member: usize| {
            let name = self.name_at(member);
            let (head, rest) = path.split_at_checked(name.len())?;
            match self.items[member].holds {
                _ if !head.eq_ignore_ascii_case(name) => None,
                None => rest.is_empty().then_some(member),
                Some(_) => self.find_in(member, rest.strip_prefix(':')?),
            }
        };
        self.members(index).filter_map(in_member).max_by_key(|&found| self.items[found].line)
    }

    pub fn name(&self) -> &str {
        self.name_at(0)
    }

    pub fn line(&self) -> usize {
        self.items[0].line as usize
    }

    /// As [`Block::get`].
    pub fn get(&self, path: &str) -> Option<&str> {
        self.find_in(0, path).map(|found| unquoted(self.value_at(found)))
    }

    pub fn line_of(&self, path: &str) -> Option<usize> {
        self.find_in(0, path).map(|found| self.items[found].line as usize)
    }

    /// Whether a block or a key at any depth has this lower-case word in its name.
    pub fn has_name_with(&self, word: &str) -> bool {
        (1..self.items.len()).any(|index| {
            let mut stretches = self.name_at(index).as_bytes().windows(word.len());
            stretches.any(|stretch| stretch.eq_ignore_ascii_case(word.as_bytes()))
        })
    }

    fn unpack_at(&self, index: usize) -> Block {
        let line = |index: usize| self.items[index].line as usize;
        let mut block =
            Block { name: self.name_at(index).into(), line: line(index), ..Block::default() };
        for member in self.members(index) {
            match self.items[member].holds {
                Some(_) => block.blocks.push(self.unpack_at(member)),
                None => block.attributes.push(Attribute {
                    key: self.name_at(member).into(),
                    kind: None,
                    value: self.value_at(member).into(),
                    line: line(member),
                }),
            }
        }
        block
    }

    pub fn unpack(&self) -> Block {
        self.unpack_at(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_block_answers_as_the_tree_does() {
        let text = "[pot] { [Aspect] { [textures] { 0 = \"first\"; } [empty] {} }\n aspect:textures:0 = second; é = 1; }";
        let block = super::super::read(text.as_bytes()).unwrap().root.blocks.remove(0);
        let packed = Packed::of(&block);
        assert_eq!(packed.unpack(), block);
        for path in ["aspect:textures:0", "é", "aspect", "aspect:empty", "aspects:textures:0"] {
            assert_eq!(packed.get(path), block.get(path), "{path}");
        }
        assert_eq!(packed.line_of("é"), Some(2));
        assert!(packed.has_name_with("texture") && !packed.has_name_with("first"));
    }
}
