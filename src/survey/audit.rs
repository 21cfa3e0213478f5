//! What the machine has and never uses, and what it uses and does not have.

use crate::formats::Kind;
use crate::inspect::verdict::area_in_frame;
use crate::machine::condition::Choices;
use crate::machine::config::Mouse;
use crate::machine::{Machine, RowId};
use crate::project::{FrameBuilder, Overrides, View};
use crate::rig::facing::{self, Piece};
use crate::rig::ownership;
use crate::scene::{DrawKey, Frame};
use crate::sources::FileId;
use crate::units::Fraction;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

pub const SCOPE: &str =
    "This covers only the main menu. To check a mod's templates and art, use lint.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    MissingAsset,
    JunkUvs,
    NeverVisible,
    OneWayEdge,
    UnusedClip,
    UnusedTexture,
    UnusedSound,
}

impl Topic {
    pub const ALL: [Self; 7] = [
        Self::MissingAsset,
        Self::JunkUvs,
        Self::NeverVisible,
        Self::OneWayEdge,
        Self::UnusedClip,
        Self::UnusedTexture,
        Self::UnusedSound,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::MissingAsset => "Missing assets",
            Self::JunkUvs => "Junk UVs",
            Self::NeverVisible => "Plates never visible",
            Self::OneWayEdge => "One-way edges",
            Self::UnusedClip => "Unused clips",
            Self::UnusedTexture => "Unused textures",
            Self::UnusedSound => "Unused sounds",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Item {
    pub topic: Topic,
    pub name: String,
    pub detail: String,
    #[serde(skip)]
    pub lead: Lead,
}

/// What to look at to see an item.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    Nowhere,
    File(FileId),
    Plate(DrawKey, Option<String>),
    Row(RowId),
}

/// What was met while playing every row.
#[derive(Default)]
struct Seen {
    drawn: BTreeSet<DrawKey>,
    plates: BTreeSet<(DrawKey, usize)>,
    /// Of the plates that have not been seen yet.
    pieces: BTreeMap<DrawKey, Vec<Piece>>,
    textures: BTreeSet<String>,
    sounds: BTreeSet<String>,
}

impl Seen {
    fn note(&mut self, frame: &Frame) {
        for draw in &frame.draws {
            self.textures.insert(draw.binding.wanted().to_ascii_lowercase());
        }
        for draw in frame.shown() {
            self.drawn.insert(draw.key.clone());
            let Some(posed) = draw.posed() else { continue };
            let find = || facing::pieces(&posed.mesh, draw.key.subset, None);
            let pieces = self.pieces.entry(draw.key.clone()).or_insert_with(find);
            for piece in
                pieces.iter().filter(|piece| area_in_frame(piece, posed, frame.scale) > 0.5)
            {
                self.plates.insert((draw.key.clone(), piece.bone));
            }
            pieces.retain(|piece| !self.plates.contains(&(draw.key.clone(), piece.bone)));
        }
    }

    /// Plays every row with the default variants, and again with each other choice.
    fn everything(builder: &FrameBuilder) -> Self {
        let machine = &builder.machine;
        let mut seen = Self::default();
        let others = machine.file.variants.iter().flat_map(|v| {
            v.choices.iter().skip(1).map(|c| Choices::from([(v.name.clone(), c.clone())]))
        });
        for variants in others.chain([Choices::new()]) {
            let overrides = Overrides { variants, ..Overrides::default() };
            for row in machine.file.rows() {
                let mut view = View { overrides: overrides.clone(), ..View::of_row(row) };
                let Ok(plan) = builder.plan(&view) else { continue };
                seen.sounds.extend(
                    builder.cues(&plan, &view).iter().map(|cue| cue.name.to_ascii_lowercase()),
                );
                for at in Fraction::sweep(8).take(if row.from().is_some() { usize::MAX } else { 1 })
                {
                    view.time = Some(at.of(builder.rest(&plan, &view)));
                    seen.note(&builder.frame_on(&plan, &view));
                }
            }
        }
        for widget in machine.file.screens.iter().flat_map(|screen| machine.config.widgets(screen))
        {
            let swaps = machine
                .config
                .swap(&widget.name)
                .into_iter()
                .flat_map(|swap| Mouse::ALL.map(|mouse| swap.slots(mouse)))
                .flatten();
            seen.textures.extend(swaps.map(|(_, texture)| texture.to_ascii_lowercase()));
            let clicks =
                machine.click_sounds(widget).into_iter().filter(|_| widget.takes_the_mouse());
            seen.sounds.extend(clicks.map(|name| name.to_ascii_lowercase()));
        }
        seen.textures.remove("");
        seen
    }
}

fn item(topic: Topic, name: impl ToString, detail: &str, lead: Lead) -> Item {
    Item { topic, name: name.to_string(), detail: detail.into(), lead }
}

fn audit_plates(machine: &Machine, seen: &Seen, items: &mut Vec<Item>) {
    for (part, mesh) in machine.parts.iter().filter_map(|part| Some((part, part.mesh.as_ref()?))) {
        for subset in 0..mesh.subsets.len() {
            let key = part.key().draw(subset);
            if ownership::has_junk_uvs(mesh, subset) {
                items.push(item(
                    Topic::JunkUvs,
                    &key,
                    "most of its triangles span more than 4 atlases, so it is not drawn",
                    Lead::Plate(key.clone(), None),
                ));
            } else if !seen.drawn.contains(&key) {
                items.push(item(
                    Topic::NeverVisible,
                    &key,
                    "every row masks it",
                    Lead::Plate(key.clone(), None),
                ));
            } else {
                let unseen = |owner: &ownership::Owner| {
                    owner.triangles > 0 && !seen.plates.contains(&(key.clone(), owner.bone))
                };
                items.extend(ownership::owners(mesh, subset).into_iter().filter(unseen).map(
                    |owner| {
                        let detail = "it never faces the viewer inside the frame";
                        item(
                            Topic::NeverVisible,
                            format!("{key}:{}", owner.name),
                            detail,
                            Lead::Plate(key.clone(), Some(owner.name)),
                        )
                    },
                ));
            }
        }
    }
}

fn audit_files(machine: &Machine, seen: &Seen, items: &mut Vec<Item>) {
    let content = &machine.content;
    let prefixes = &machine.file.prefixes;
    let sources = content.sources();
    let mut missing = |name: &str, what: &str| {
        items.push(item(Topic::MissingAsset, name.to_ascii_lowercase(), what, Lead::Nowhere))
    };
    for path in &machine.config.missing {
        missing(path, "configuration");
    }
    let mut used = BTreeSet::new();
    let mut want = |name: &str, kind: Kind| match content.file(kind, name) {
        Some(id) => _ = used.insert(id),
        None => missing(name, kind.noun()),
    };
    for name in &seen.textures {
        want(name, Kind::Texture);
    }
    for name in &seen.sounds {
        want(name, Kind::Sound);
    }
    for part in &machine.parts {
        want(&part.mesh_name, Kind::Mesh);
        for (_, clip) in &machine.clip_uses(part) {
            want(clip, Kind::Clip);
        }
    }
    let absent = machine
        .parts
        .iter()
        .flat_map(|part| &part.roster)
        .filter(|name| content.locate(Kind::Clip, name).is_none());
    for name in absent {
        missing(name, Kind::Clip.noun());
    }
    for (topic, kind, prefix) in [
        (Topic::UnusedClip, Kind::Clip, &prefixes.clip),
        (Topic::UnusedTexture, Kind::Texture, &prefixes.texture),
        (Topic::UnusedSound, Kind::Sound, &prefixes.sound),
    ] {
        let unused = content.named(kind, prefix).into_iter().filter(|id| !used.contains(id));
        items.extend(unused.map(|id| {
            item(
                topic,
                sources.stem(id),
                &format!("in {}", sources.source(id).name),
                Lead::File(id),
            )
        }));
    }
}

pub fn audit(builder: &FrameBuilder) -> Vec<Item> {
    let machine = &builder.machine;
    let seen = Seen::everything(builder);
    let mut items = Vec::new();
    audit_plates(machine, &seen, &mut items);
    audit_files(machine, &seen, &mut items);
    for row in
        machine.file.transitions.iter().filter(|row| {
            !machine.file.leaving(row.code()).any(|back| Some(back.code()) == row.from())
        })
    {
        items.push(item(
            Topic::OneWayEdge,
            row.id(),
            "no transition leads back",
            Lead::Row(row.id()),
        ));
    }
    items.sort();
    items.dedup();
    items
}

pub fn table(findings: &[Item]) -> serde_json::Value {
    serde_json::json!({ "findings": findings, "scope": SCOPE })
}
