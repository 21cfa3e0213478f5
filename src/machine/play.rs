//! How a part plays a clip in a transition.

use crate::units::Secs;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// By the part's name.
pub type Plays = BTreeMap<String, Play>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Play {
    /// As a machine file names it.
    pub clip: String,
    /// After the transition's start. Until then the part stands at the clip's first frame.
    pub delay: Secs,
    /// 1 is the clip's own.
    pub speed: f32,
}

impl Play {
    pub fn check(&self) -> Result<(), String> {
        if !(0.0..=3600.0).contains(&self.delay.0) {
            return Err("delay is from 0 to 3600 seconds".into());
        }
        if !(0.01..=100.0).contains(&self.speed) {
            return Err("speed is from 0.01 to 100 times the clip's own".into());
        }
        Ok(())
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.clip)?;
        if self.delay != Secs::ZERO {
            write!(f, " after {:.2} s", self.delay.0)?;
        }
        if self.speed != 1.0 {
            write!(f, " at {:.2}× speed", self.speed)?;
        }
        Ok(())
    }
}
