//! The item that one value of a slot comes to.

use super::stock;
use crate::content::Content;
use crate::content::template::{Template, Value, names_a_mesh};
use crate::sources::Problems;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub template: Template,
    /// The block of its `[pcontent]` that overrides it.
    pub(super) variant: Option<String>,
    /// The wearer's value that asks for it. None if the user does.
    pub asked: Option<Value>,
    /// The random choice that it stands in for.
    pub random: Option<String>,
}

impl Item {
    /// `text` is `name`, `#name:variant` or a random choice. None if it comes to no template.
    pub fn named(content: &Content, text: &str, problems: &mut Problems) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        let (name, variant, random) = match text.strip_prefix('#') {
            Some(query) if query.contains('/') => {
                (&*stock::stand_in(content.stock(), query)?.name, None, Some(text.clone()))
            }
            Some(rest) => match rest.split_once(':') {
                Some((name, variant)) => (name, Some(variant.trim().into()), None),
                None => (rest, None, None),
            },
            None => (&*text, None, None),
        };
        let template = content.templates.resolve(name, content.sources(), problems)?;
        Some(Self { template, variant, asked: None, random })
    }

    pub fn name(&self) -> &str {
        self.template.name()
    }

    fn of_variant(&self, key: &str) -> Option<&Value> {
        let value = self.template.value(&format!("pcontent:{}:{key}", self.variant.as_ref()?));
        value.filter(|value| !value.text.is_empty())
    }

    pub fn model(&self) -> Option<&Value> {
        self.of_variant("model").filter(|model| names_a_mesh(&model.text)).or(self.template.model())
    }

    pub fn textures(&self) -> BTreeMap<usize, &Value> {
        let mut textures = self.template.textures();
        textures.extend(self.of_variant("texture").map(|texture| (0, texture)));
        textures
    }

    /// `armor_type` or `armor_style`.
    pub(super) fn armour(&self, key: &str) -> Option<&Value> {
        let own = || self.template.value(&format!("defend:{key}"));
        self.of_variant(key).or_else(own).filter(|value| !value.text.is_empty())
    }

    pub(super) fn says(&self, path: &str, text: &str) -> bool {
        self.template.value(path).is_some_and(|value| value.text.eq_ignore_ascii_case(text))
    }
}
