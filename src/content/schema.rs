//! The components and fields that a template may have, as `components.gas` and the scripts declare them.

use super::references::AssetKind;
use super::{Content, mentions};
use crate::formats::gas::{Block, Document};
use crate::formats::{Kind, text};
use crate::sources::FileId;
use std::collections::{BTreeMap, BTreeSet};

const COMPONENTS_FOLDER: &str = "/world/contentdb/components/";
/// The keys that stand outside every component. The game's program knows them, and no file declares them.
pub const TEMPLATE_KEYS: [&str; 6] =
    ["specializes", "doc", "extra_doc", "category_name", "is_group", "is_meta_group"];

/// Names are in lower case.
#[derive(Default)]
pub struct Schema {
    /// Each one's fields. None if it takes any.
    pub components: BTreeMap<String, Option<Fields>>,
}

pub type Fields = BTreeMap<String, FieldType>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldType {
    Bool,
    Number,
    /// So many numbers.
    Numbers(usize),
    /// One of the program's words, or several.
    Enum,
    /// The id of an object of the map.
    Object,
    Node,
    Any,
}

impl FieldType {
    fn named(name: &str) -> Self {
        match &name.trim().to_ascii_lowercase()[..] {
            "bool" => Self::Bool,
            "int" | "float" => Self::Number,
            "vector" => Self::Numbers(3),
            "quat" | "siegepos" => Self::Numbers(4),
            "scid" => Self::Object,
            "siegeid" => Self::Node,
            other if other.starts_with('e') => Self::Enum,
            _ => Self::Any,
        }
    }
}

/// A component, or one of its fields, that nothing declares.
#[derive(Clone, Debug, PartialEq)]
pub struct Undeclared {
    /// None for a key outside every component.
    pub component: Option<String>,
    /// None if the component itself is not declared.
    pub field: Option<String>,
    pub line: usize,
}

fn fields_of_block(component: &Block) -> Option<Fields> {
    let declared = component
        .blocks
        .iter()
        .map(|field| (&field.name[..], field.get("type").unwrap_or_default()));
    let internal =
        component.attributes.iter().filter(|key| key.key.eq_ignore_ascii_case("internal*"));
    let all = internal.map(|key| (key.text().trim(), "")).chain(declared);
    let typed = |(name, kind): (&str, &str)| (name.to_ascii_lowercase(), FieldType::named(kind));
    (!component.flag("internal_component")).then(|| all.map(typed).collect())
}

/// Such as `count` in `property int count$ = 1 doc = "…";`.
fn properties(script: &str) -> Vec<(String, FieldType)> {
    let outside_quotes: String = script.to_ascii_lowercase().split('"').step_by(2).collect();
    let mut found = Vec::new();
    for (_, rest) in
        outside_quotes.split(';').filter_map(|statement| statement.split_once("property"))
    {
        let kind = FieldType::named(mentions::words(rest).next().unwrap_or_default());
        let heads = rest.split_inclusive('$').filter_map(|head| head.strip_suffix('$'));
        found.extend(heads.filter_map(|head| Some((mentions::words(head).last()?.into(), kind))));
    }
    found
}

/// With those of the scripts that it includes. None if one of them cannot be read.
pub fn fields_of_script(content: &Content, script: FileId) -> Option<Fields> {
    let mut fields = Fields::new();
    let mut seen = BTreeSet::from([script]);
    let mut waiting = vec![script];
    while let Some(file) = waiting.pop() {
        let text = text::decode(&content.sources().read(file).ok()?);
        fields.extend(properties(&mentions::without_comments(&text)));
        for included in content.references_in_script(file, &text) {
            let file = content.locate(Kind::Script, &included.name)?;
            waiting.extend(seen.insert(file).then_some(file));
        }
    }
    Some(fields)
}

impl Schema {
    /// None unless a GAS file that declares the game's own components is open.
    pub fn read(content: &Content) -> Option<Self> {
        let sources = content.sources();
        let mut schema = Self::default();
        let mut has_the_games = false;
        for file in sources.winners_under(COMPONENTS_FOLDER) {
            let name = sources.stem(file).to_ascii_lowercase();
            if sources.kind(file) == Kind::Script {
                schema.components.entry(name).or_insert_with(|| fields_of_script(content, file));
            } else if sources.kind(file) == Kind::Gas
                && let Ok(document) = content.library.peek::<Document>(file)
            {
                has_the_games |= name == "components";
                let declared =
                    document.root.descendants().into_iter().filter(|block| block.is_a("component"));
                schema.components.extend(
                    declared.map(|block| (block.name.to_ascii_lowercase(), fields_of_block(block))),
                );
            }
        }
        has_the_games.then_some(schema)
    }

    /// `path` is a component and a field, in lower case.
    pub fn type_at(&self, path: &str) -> Option<FieldType> {
        let (component, field) = path.split_once(':')?;
        self.components.get(component)?.as_ref()?.get(field).copied()
    }

    /// In a template, or in an object that a map places.
    pub fn undeclared(&self, content: &Content, object: &Block) -> Vec<Undeclared> {
        let mut found = Vec::new();
        // `path` is a component, or a component and what lies in it.
        let mut check = |path: &str, line| {
            let mut steps = path.split(':').map(|step| step.trim().to_ascii_lowercase());
            let (component, field) = (steps.next().unwrap_or_default(), steps.next());
            let field = match (self.components.get(&component), field) {
                (None, _) if component.is_empty() || content.has(AssetKind::SCRIPT, &component) => {
                    return;
                }
                (None, _) => None,
                (Some(Some(fields)), Some(field)) if !fields.contains_key(&field) => Some(field),
                (Some(_), _) => return,
            };
            found.push(Undeclared { component: Some(component), field, line });
        };
        for component in &object.blocks {
            check(&component.name, component.line);
            if self.components.contains_key(&component.name.to_ascii_lowercase()) {
                let keys = component.attributes.iter().map(|field| (&field.key[..], field.line));
                let blocks = component.blocks.iter().map(|field| (&field.name[..], field.line));
                for (field, line) in keys.chain(blocks).filter(|(field, _)| !field.is_empty()) {
                    check(&format!("{}:{field}", component.name), line);
                }
            }
        }
        let (paths, keys): (Vec<_>, _) =
            object.attributes.iter().partition(|key| key.key.contains(':'));
        paths.into_iter().for_each(|path| check(&path.key, path.line));
        for key in keys {
            let field = key.key.as_str().to_ascii_lowercase();
            if !TEMPLATE_KEYS.contains(&field.as_str()) {
                found.push(Undeclared { component: None, field: Some(field), line: key.line });
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_scripts_properties_are_its_fields() {
        let script =
            "property int Count$ = 1 doc = \"a; property b$\";\nint own$;\nproperty string x$, y$;";
        use super::FieldType::{Any, Number};
        let expected = [("count", Number), ("x", Any), ("y", Any)];
        assert_eq!(super::properties(script), expected.map(|(name, kind)| (name.to_owned(), kind)));
    }
}
