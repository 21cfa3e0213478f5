//! Whose textures a mesh takes when it is opened alone.

use crate::content::template::Template;
use crate::content::templates::Listed;
use crate::content::{Content, TextureBinding};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::sources::{Loaded, Problems};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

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
pub(super) fn used_by(content: &Content, mesh: &Loaded<Mesh>) -> Vec<Template> {
    // A broken lineage is the concern of whoever opens that template.
    let resolve = |listed: &Listed| {
        content.templates.resolve(&listed.name, content.sources(), &mut Problems::default())
    };
    let mut templates: Vec<_> =
        content.templates.users_of(&mesh.name).into_iter().filter_map(resolve).collect();
    templates.sort_by_cached_key(|template| {
        let is_foreign = template.lineage[0].place.file.rank() != mesh.id.rank();
        (
            Reverse(textured(content, mesh, Some(template))),
            template.textures().is_empty(),
            is_foreign,
            template.name().len(),
        )
    });
    templates
}

/// None if the mesh's own names find more.
pub(super) fn likeliest<'a>(
    content: &Content,
    mesh: &Loaded<Mesh>,
    used_by: &'a [Template],
) -> Option<&'a Template> {
    used_by
        .first()
        .filter(|best| textured(content, mesh, Some(best)) >= textured(content, mesh, None))
}
