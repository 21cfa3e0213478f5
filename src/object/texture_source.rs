//! Whose textures a mesh takes when it is opened alone.

use crate::content::template::Template;
use crate::content::templates::Listed;
use crate::content::{Content, TextureBinding};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::sources::{Loaded, Problems};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextureSource {
    /// The likeliest template that uses it, or the likeliest texture set, or else its own.
    #[default]
    Likeliest,
    Own,
    Template(String),
    /// For a terrain node.
    Set(String),
}

/// How many subsets would have a texture that is in the sources.
fn textured(content: &Content, mesh: &Loaded<Mesh>, template: Option<&Template>) -> usize {
    let exists = |&subset: &usize| {
        content
            .file(Kind::Texture, TextureBinding::of_subset(mesh, subset, template).wanted())
            .is_some()
    };
    (0..mesh.subsets.len()).filter(exists).count()
}

/// The templates that use a mesh, likeliest first: those whose textures exist, those that name
/// any, those from the mesh's own source, and then the plainest name.
pub(super) fn used_by(content: &Content, mesh: &Loaded<Mesh>) -> Vec<Arc<str>> {
    // Thousands may use one mesh, so each is let go once it is ranked.
    let ranked = |listed: &&Listed| {
        let template = resolve(content, &listed.name)?;
        let rank = (
            Reverse(textured(content, mesh, Some(&template))),
            template.textures().is_empty(),
            listed.place.file.rank() != mesh.id.rank(),
            listed.name.len(),
        );
        Some((rank, template.name().clone()))
    };
    let mut users: Vec<_> =
        content.templates.users_of(&mesh.name).par_iter().filter_map(ranked).collect();
    users.sort();
    users.into_iter().map(|(_, name)| name).collect()
}

/// A broken lineage is the concern of whoever opens that template.
fn resolve(content: &Content, name: &str) -> Option<Template> {
    content.templates.resolve(name, content.sources(), &mut Problems::default())
}

/// None if the mesh's own names find more.
pub(super) fn likeliest(
    content: &Content,
    mesh: &Loaded<Mesh>,
    used_by: &[Arc<str>],
) -> Option<Template> {
    let best = resolve(content, used_by.first()?)?;
    (textured(content, mesh, Some(&best)) >= textured(content, mesh, None)).then_some(best)
}
