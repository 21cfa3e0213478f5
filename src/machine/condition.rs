//! The conditions that a machine file puts on its passes.

use crate::disk::stored_as_text;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

stored_as_text!(Condition);

/// The choice made for each variant.
pub type Choices = BTreeMap<String, String>;

/// Tests such as `labels=crops from!=sp|mp`, all of which must hold. `from` is the screen that
/// the route came from; every other name is a variant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition(pub Vec<Test>);

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub name: String,
    pub values: Vec<String>,
    negated: bool,
}

impl Test {
    pub const ARRIVAL: &str = "from";
}

impl Condition {
    /// Whether it hangs on the screen that the route came from.
    pub fn asks_for_arrival(&self) -> bool {
        self.0.iter().any(|test| test.name == Test::ARRIVAL)
    }

    pub fn holds(&self, choices: &Choices, from: Option<&str>) -> bool {
        self.0.iter().all(|test| {
            let actual = if test.name == Test::ARRIVAL {
                from
            } else {
                choices.get(&test.name).map(String::as_str)
            };
            test.values.iter().any(|value| Some(value.as_str()) == actual) != test.negated
        })
    }
}

impl FromStr for Condition {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let test = |word: &str| {
            let (name, values) = word
                .split_once('=')
                .ok_or_else(|| format!("\"{word}\" is not like name=choice"))?;
            let values = values.split('|').map(Into::into).collect();
            Ok(Test {
                name: name.trim_end_matches('!').into(),
                values,
                negated: name.ends_with('!'),
            })
        };
        text.split_whitespace().map(test).collect::<Result<_, String>>().map(Self)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |t: &Test| {
            format!("{}{}={}", t.name, if t.negated { "!" } else { "" }, t.values.join("|"))
        };
        f.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}
