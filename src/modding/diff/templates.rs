//! The values of templates that differ after inheritance, and whose edit each one is.

use super::Change;
use super::gas::canonical;
use crate::content::Content;
use crate::content::template::Template;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashSet};

#[derive(Serialize)]
pub struct Field {
    pub key: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Serialize)]
pub struct TemplateChange {
    pub name: String,
    pub change: Change,
    pub fields: Vec<Field>,
    /// The nearest ancestor that was edited, if it was not edited itself.
    pub through: Option<String>,
}

/// By colon path. A list's entries are joined, and of another repeated key the last counts.
fn values(template: Option<&Template>) -> BTreeMap<String, String> {
    let mut all = BTreeMap::<String, String>::new();
    for (path, value) in template.map(Template::values).unwrap_or_default() {
        let is_a_list =
            path.contains('*') || path.starts_with("inventory:") || path.contains(":anim_files:");
        match all.get_mut(&path).filter(|_| is_a_list) {
            Some(list) => *list += &format!(", {}", value.text),
            None => _ = all.insert(path, value.text.clone()),
        }
    }
    all
}

fn fields(templates: [Option<&Template>; 2]) -> Vec<Field> {
    let [old, new] = templates.map(values);
    let field =
        |key: &String| {
            let [old, new] = [&old, &new].map(|values| values.get(key));
            (old != new && old.map(|it| canonical(it)) != new.map(|it| canonical(it)))
                .then(|| Field { key: key.clone(), old: old.cloned(), new: new.cloned() })
        };
    BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().filter_map(field).collect()
}

/// `paths` are those of the files that differ, in lower case.
pub fn between(sides: [&Content; 2], paths: &HashSet<String>) -> Vec<TemplateChange> {
    let [old, new] = sides.map(|content| {
        let own = content.templates.own_blocks().filter(|(.., file)| {
            paths.contains(&content.sources().path(*file).to_ascii_lowercase())
        });
        own.map(|(name, block, file)| (name, Template::alone(&block.unpack(), file)))
            .collect::<BTreeMap<_, _>>()
    });
    let names: Vec<_> =
        BTreeSet::from_iter(old.keys().chain(new.keys()).copied()).into_iter().collect();
    let is_edited = |name: &&str| {
        old.contains_key(name) != new.contains_key(name)
            || !fields([old.get(name), new.get(name)]).is_empty()
    };
    let edited: HashSet<_> = names.into_par_iter().filter(is_edited).collect();
    let reached = BTreeSet::from_iter(
        sides.iter().flat_map(|content| content.templates.with_descendants(&edited)),
    );
    let change = |name: &str| {
        let [before, after] =
            sides.map(|it| it.templates.resolve(name, it.sources(), &mut Default::default()));
        let (change, fields) = match (&before, &after) {
            (None, _) => (Change::Added, fields([None, new.get(name)])),
            (_, None) => (Change::Removed, fields([old.get(name), None])),
            _ => (
                Change::Changed,
                Some(fields([before.as_ref(), after.as_ref()])).filter(|it| !it.is_empty())?,
            ),
        };
        let mut lineage = after
            .iter()
            .chain(&before)
            .flat_map(|template| &template.lineage)
            .map(|ancestor| &*ancestor.name);
        let through = lineage
            .find(|ancestor| edited.contains(ancestor))
            .filter(|it| *it != name)
            .map(Into::into);
        Some(TemplateChange { name: name.into(), change, fields, through })
    };
    reached.into_par_iter().filter_map(change).collect()
}
