//! The ruler's rect, the picked pixel and the status message are each about the screen or object that
//! was shown when they were made, and go when it does.

use super::State;
use super::references::Scene;
use crate::units::UiPx;

/// As they stood at the end of the last frame.
#[derive(Default)]
pub struct Marks {
    subject: Option<String>,
    ruler: Option<[UiPx; 2]>,
    pixel: Option<[u32; 2]>,
    notice: Option<String>,
}

impl State {
    /// What was made along with the change of subject, as by opening a view, is about the new one.
    pub(super) fn drop_marks_of_the_last_subject(&mut self) {
        let subject = self.derived.as_ref().map(|derived| match derived.scene() {
            Scene::Menu { screen: name, .. } | Scene::Object(name) => name,
        });
        let old = &self.marks;
        if old.subject.is_some() && old.subject != subject {
            self.focus.ruler.take_if(|ruler| Some(*ruler) == old.ruler);
            self.focus.selection.pixel.take_if(|pixel| Some(*pixel) == old.pixel);
            self.notice.take_if(|notice| Some(&notice.text) == old.notice.as_ref());
        }
        self.marks = Marks {
            subject,
            ruler: self.focus.ruler,
            pixel: self.focus.selection.pixel,
            notice: self.notice.as_ref().map(|notice| notice.text.clone()),
        };
    }
}
