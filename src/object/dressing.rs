//! Turns an outfit's names into meshes on the wearer's skeleton.

use super::attachment::Attachment;
use crate::content::equipment::{Held, Outfit, Worn};
use crate::content::template::Template;
use crate::content::{Content, NamedBy};
use crate::formats::asp::Mesh;
use crate::rig::rerig;
use crate::sources::{Loaded, Place, Problems};

/// A creature with all that could be put on it.
#[derive(Default)]
pub struct Dressed {
    /// The body first. None if it has no mesh.
    pub attachments: Vec<Attachment>,
    /// What is missing or guessed, as sentences.
    pub remarks: Vec<String>,
}

struct Dresser<'a> {
    content: &'a Content,
    wearer: &'a Template,
    problems: &'a mut Problems,
    dressed: Dressed,
}

impl Dresser<'_> {
    fn mesh(&mut self, words: &str, name: &str, place: Place) -> Option<Loaded<Mesh>> {
        let mesh = self.content.need(name, Some(place), self.problems);
        if mesh.is_none() {
            self.lacks(words, &format!("the mesh {name} is in no source, or is damaged"));
        }
        mesh
    }

    fn lacks(&mut self, words: &str, why: &str) {
        self.dressed.remarks.push(format!("Not shown ({words}): {why}."));
    }

    fn body(&mut self, outfit: &Outfit) -> Option<Attachment> {
        if let Some(chest) = &outfit.chest
            && let Some(mesh) = self.mesh(&chest.words(), &chest.mesh, chest.place)
        {
            let mut body = Attachment::new(&mesh, Some(self.wearer));
            body.wear_texture(1, chest);
            return Some(body);
        }
        // An editor's marker has no mesh in the game, but has one to be seen by.
        let model = self.wearer.model().or_else(|| self.wearer.gizmo())?;
        let mesh = self.content.need(&model.text, Some(model.place), self.problems)?;
        Some(Attachment::new(&mesh, Some(self.wearer)))
    }

    fn wear(&mut self, worn: &Worn, body: &Loaded<Mesh>) -> Option<Attachment> {
        let piece = self.mesh(&worn.words(), &worn.mesh, worn.place)?;
        let (rigged, lacking) = rerig::worn(&piece, body);
        if let Some(first) = lacking.first() {
            let what = format!(
                "{} lacks {} of the bones of {}, such as {first}",
                body.name,
                lacking.len(),
                piece.name
            );
            self.problems.warn_at(self.content.sources(), worn.place, &what);
        }
        let mut attachment = Attachment::new(&piece.with_data(rigged), None);
        if worn.texture.is_none() || piece.textures.len() > 1 {
            match (self.wearer.texture(0), body.textures.first()) {
                (Some(skin), _) => {
                    attachment.retexture(0, NamedBy::Template, &skin.text, skin.place)
                }
                (None, Some(skin)) => attachment.retexture(0, NamedBy::Mesh, skin, body.id.into()),
                (None, None) => {}
            }
        }
        attachment.wear_texture(usize::from(piece.textures.len() > 1), worn);
        Some(attachment)
    }

    fn hold(&mut self, held: &Held, body: &Loaded<Mesh>) -> Option<Attachment> {
        let Held { slot, item, bones, scale } = held;
        let asked_at =
            item.asked.as_ref().map_or(self.wearer.lineage[0].place, |asked| asked.place);
        let hand = bones.iter().find_map(|name| body.bone_named(name));
        let Some((model, hand)) = item.model().zip(hand) else {
            let why = match item.model() {
                Some(_) => format!(
                    "{} has no bone {} to hold {}",
                    body.name,
                    bones.join(" or "),
                    item.name()
                ),
                None => format!("{} names no mesh", item.name()),
            };
            self.problems.warn_at(self.content.sources(), asked_at, &why);
            self.lacks(&slot.words(), &why);
            return None;
        };
        let mesh = self.mesh(&slot.words(), &model.text, model.place)?;
        let mut attachment =
            Attachment::new(&mesh.with_data(rerig::held(&mesh, body, hand, *scale)), None);
        for (index, texture) in item.textures() {
            attachment.retexture(index, NamedBy::Item, &texture.text, texture.place);
        }
        if body.bone_named(&bones[0]).is_none() {
            attachment.is_a_guess = true;
            self.dressed.remarks.push(format!(
                "A guess: with no {}, {} is held by {}.",
                bones[0],
                item.name(),
                body.bones[hand].name
            ));
        }
        attachment.belong_to(*slot, item);
        Some(attachment)
    }
}

pub fn dress(
    content: &Content,
    wearer: &Template,
    outfit: &Outfit,
    problems: &mut Problems,
) -> Dressed {
    let mut dresser = Dresser { content, wearer, problems, dressed: Dressed::default() };
    let Some(mut body) = dresser.body(outfit) else { return dresser.dressed };
    let mut pieces = Vec::new();
    for worn in &outfit.worn {
        if let Some(piece) = dresser.wear(worn, &body.mesh) {
            body.replaced.extend(worn.replaces);
            pieces.push(piece);
        }
    }
    pieces.extend(outfit.held.iter().filter_map(|held| dresser.hold(held, &body.mesh)));
    for (slot, why) in &outfit.unshown {
        dresser.lacks(&slot.words(), why);
    }
    let mut dressed = dresser.dressed;
    for (slot, item) in outfit.items() {
        dressed.remarks.extend(item.random.iter().map(|random| {
            format!(
                "A stand-in ({}): the game picks {random} at random, and this is {}.",
                slot.words(),
                item.name()
            )
        }));
    }
    dressed.attachments = [body].into_iter().chain(pieces).collect();
    dressed
}
