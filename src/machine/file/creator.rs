//! What a machine file says about the hero creator.

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CreatorSettings {
    /// The folder of the spinners' lists.
    pub lists: String,
    pub defaults: String,
    pub camera: String,
    /// Templates.
    pub characters: Vec<String>,
    pub spinners: Vec<Spinner>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spinner {
    pub sets: Spun,
    /// The bare name of its file.
    pub list: String,
    /// What its left arrow notifies, then its right.
    pub on: [String; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spun {
    Character,
    Head,
    Skin,
    Hair,
    Shirt,
    Pants,
}
