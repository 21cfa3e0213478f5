//! Which draws are at fault where an engine's picture differs from a still.
//!
//! A still tells only what should be seen at a pixel. A part that the engine paints over it is known
//! from a screen that has the same part there.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::difference::{Difference, Tolerance};
use crate::disk;
use crate::formats::picture::Picture;
use crate::porting::bundle::stills::Still;

const MOST_BLAMED: usize = 5;
/// A screen that has the engine's colour in fewer than one wrong pixel in so many may have it by chance.
const RAREST_LIKENESS: usize = 3;

#[derive(Clone, Serialize)]
pub struct Blamed {
    pub draw: String,
    pub pixels: usize,
}

/// A still, with its picture and the draw that each pixel shows.
pub struct Mapped<'a> {
    still: &'a Still,
    picture: Picture,
    ids: Picture,
}

impl<'a> Mapped<'a> {
    /// None if the bundle has no ids for it.
    pub fn read(still: &'a Still, picture: Picture, bundle: &Path) -> Result<Option<Self>> {
        let Some(file) = &still.ids else { return Ok(None) };
        let ids = disk::read_picture(&bundle.join(file)).context("a damaged bundle")?;
        ensure!(
            ids.size() == picture.size(),
            "a damaged bundle: {file} is not the size of its still"
        );
        Ok(Some(Self { still, picture, ids }))
    }

    fn draw_at(&self, (x, y): (u32, u32)) -> Option<&str> {
        self.still.draw_at(&self.ids, x, y)
    }

    /// Worst first.
    pub fn blame(
        &self,
        theirs: &Picture,
        difference: &Difference,
        screens: &[Mapped],
        tolerance: Tolerance,
    ) -> Vec<Blamed> {
        let wrong = Vec::from_iter(difference.wrong());
        let agrees = |screen: &Mapped, (x, y): (u32, u32)| {
            tolerance.is_same(screen.picture.at(x, y), theirs.at(x, y))
        };
        let likest = screens
            .iter()
            .filter(|screen| screen.picture.size() == theirs.size())
            .map(|screen| (screen, wrong.iter().filter(|&&at| agrees(screen, at)).count()))
            .max_by_key(|(_, agreeing)| *agreeing)
            .filter(|(_, agreeing)| agreeing * RAREST_LIKENESS >= wrong.len());
        // The later of two draws is the one that has come or gone. One that the still lacks has come.
        let turn =
            |draw: &&str| self.still.draws.iter().position(|own| own == draw).unwrap_or(usize::MAX);
        let mut counts = BTreeMap::new();
        for &at in &wrong {
            let seen = likest.filter(|(screen, _)| agrees(screen, at));
            let draws = [self.draw_at(at), seen.and_then(|(screen, _)| screen.draw_at(at))];
            let draw = draws.into_iter().flatten().max_by_key(turn);
            *counts.entry(draw.unwrap_or("the background")).or_default() += 1;
        }
        let mut blamed: Vec<_> =
            counts.into_iter().map(|(draw, pixels)| Blamed { draw: draw.into(), pixels }).collect();
        blamed.sort_by_key(|blame| std::cmp::Reverse(blame.pixels));
        // A fault's rim touches its neighbours.
        let most = blamed.first().map_or(0, |worst| worst.pixels);
        blamed.into_iter().filter(|blame| blame.pixels * 20 >= most).take(MOST_BLAMED).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panel_is_blamed_whether_it_has_come_or_gone_and_the_wall_only_for_its_own_look() {
        let draws = vec!["wall".into(), "panel".into()];
        let still = Still { file: String::new(), row: String::new(), t: None, ids: None, draws };
        let plain = |pixel| Picture { width: 4, height: 4, pixels: vec![pixel; 16] };
        let grey = |level| plain([level, level, level, 255]);
        let screens = [(1, 50), (2, 200)].map(|(id, level)| Mapped {
            still: &still,
            picture: grey(level),
            ids: plain([id, 0, 0, 255]),
        });
        let blamed = |(screen, level): (usize, u8)| {
            let (own, theirs) = (&screens[screen], grey(level));
            let difference = Difference::between(&own.picture, &theirs, Tolerance::USUAL);
            own.blame(&theirs, &difference, &screens, Tolerance::USUAL).remove(0).draw
        };
        assert_eq!([(0, 200), (1, 50), (0, 120)].map(blamed), ["panel", "panel", "wall"]);
    }
}
