//! Where each thing of a map is defined.

use super::page::Page;
use crate::content::maps::{Key, Mark, Thing};
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::HashMap;

/// A page's place among the map's, and a mark's among that page's definitions.
pub type Spot = [u32; 2];

pub struct Definitions<'a> {
    pub pages: Vec<&'a Page>,
    /// Sorted.
    ids: Vec<(Thing, u32, Spot)>,
    names: HashMap<(Thing, Key), Vec<Spot>>,
}

impl<'a> Definitions<'a> {
    pub fn of(pages: Vec<&'a Page>) -> Self {
        let (mut ids, mut names) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (page, number) in pages.iter().zip(0..) {
            for (mark, index) in page.defined.iter().zip(0..) {
                match mark.key {
                    Key::Id(id) => ids.push((mark.thing, id, [number, index])),
                    _ => names
                        .entry((mark.thing, mark.key.clone()))
                        .or_default()
                        .push([number, index]),
                }
            }
        }
        ids.par_sort_unstable();
        Self { pages, ids, names }
    }

    /// In the order of the pages.
    pub fn spots(&self, thing: Thing, key: &Key) -> impl Iterator<Item = Spot> + Clone + use<'_> {
        let (ids, named) = match *key {
            Key::Id(id) => {
                let from = &self.ids[self.ids.partition_point(|it| (it.0, it.1) < (thing, id))..];
                (&from[..from.iter().take_while(|it| (it.0, it.1) == (thing, id)).count()], None)
            }
            Key::Name(_) => (&[][..], self.names.get(&(thing, key.clone()))),
        };
        ids.iter().map(|it| it.2).chain(named.into_iter().flatten().copied())
    }

    pub fn at(&self, [page, index]: Spot) -> (&'a Page, Cow<'a, Mark>) {
        let page = self.pages[page as usize];
        (page, page.defined.get(index as usize))
    }

    pub fn pages_with(
        &self,
        thing: Thing,
        key: &Key,
    ) -> impl Iterator<Item = &'a Page> + Clone + use<'_, 'a> {
        self.spots(thing, key).map(|[page, _]| self.pages[page as usize])
    }

    pub fn names_of(&self, thing: Thing) -> impl Iterator<Item = &Key> {
        self.names.keys().filter(move |(own, _)| *own == thing).map(|(_, key)| key)
    }
}
