//! Random edits, such as might tell the real menu from a machine file.

use crate::project::{FrameBuilder, View};
use crate::scene::edits::Edits;
use crate::scene::notation::{ClipAt, Reorder};
use crate::scene::place::PartPlace;
use crate::tests::Dice;
use crate::units::Fraction;

/// A mask, a place in the order, a pose, a texture, a part that the screen lacks, a variant, or an offset.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Secret {
    edits: Edits,
    variant: Option<(String, String)>,
}

pub const PLACE: usize = 6;

impl Secret {
    pub fn open_door() -> Self {
        let mut secret = Self::default();
        secret.edits.poses.insert("rightside".parse().unwrap(), "open@1".parse().unwrap());
        secret
    }
    /// None if the dice asked for something that this machine does not have.
    pub fn roll(builder: &FrameBuilder, view: &View, kind: usize, dice: &mut Dice) -> Option<Self> {
        let frame = builder.frame(view).ok()?;
        let machine = &builder.machine;
        let mut secret = Self::default();
        let draws: Vec<_> = frame.draws.iter().filter(|draw| !draw.key.part.is_widget()).collect();
        let draw = *dice.pick(&draws);
        let other = *dice.pick(&draws);
        let part = dice.pick(&machine.parts);
        match kind {
            0 | 1 if draw.shows() == (kind == 0) => {
                secret.edits.set_visible(draw.key.clone(), !draw.shows())
            }
            2 if draw.key != other.key => {
                secret.edits.order.push(Reorder::After(draw.key.clone(), other.key.clone()))
            }
            // A pose of a part that is caught in motion would only undo the motion.
            3 if !view.overrides.edits.poses.contains_key(&part.key()) => {
                let clips = machine.clips(part);
                let clip = part.short_clip_name(&clips.get(dice.below(clips.len().max(1)))?.name);
                secret.edits.poses.insert(
                    part.key(),
                    ClipAt { clip, at: *dice.pick(&[Fraction::START, Fraction::END]) },
                );
                if frame.posed(&part.key()).is_none() {
                    let subsets = (0..part.mesh.as_ref()?.subsets.len())
                        .filter(|subset| !part.spec.shadows.contains(subset));
                    secret.edits.show.extend(subsets.map(|subset| part.key().draw(subset)));
                }
            }
            4 if !draw.is_shadow && !other.is_shadow => {
                let swapped = format!("{}{}", draw.binding.name(), dice.pick(&["-up", "-down"]));
                let is_swap =
                    builder.content.locate(crate::formats::Kind::Texture, &swapped).is_some();
                secret.edits.textures.insert(
                    draw.key.clone(),
                    if is_swap { swapped } else { other.binding.name().into() },
                );
            }
            5 => {
                let variant =
                    machine.file.variants.get(dice.below(machine.file.variants.len().max(1)))?;
                secret.variant = Some((variant.name.clone(), variant.choices.last()?.clone()));
            }
            PLACE if frame.posed(&part.key()).is_some() => {
                let scale = if dice.chance(25) { dice.between(0.97, 1.03) } else { 1.0 };
                let [right, down] = [(); 2].map(|()| dice.below(9) as f32 - 4.0);
                secret.edits.places.insert(part.key(), PartPlace { right, down, scale });
            }
            _ => return None,
        }
        Some(secret)
    }

    pub fn applied_to(&self, view: &View) -> View {
        let mut view = view.clone();
        view.overrides.edits.merge(&self.edits);
        view.overrides.variants.extend(self.variant.clone());
        view
    }

    pub fn words(&self) -> String {
        let variant = self.variant.iter().map(|(name, choice)| format!("{name}={choice}"));
        self.edits
            .singly()
            .into_iter()
            .map(|change| change.0)
            .chain(variant)
            .collect::<Vec<_>>()
            .join(" + ")
    }
}
