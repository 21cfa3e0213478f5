//! Wakes the window when files change.

use crate::sources::watch::{Plan, Watch};
use anyhow::Result;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Default)]
pub struct Watching {
    watch: Option<Watch>,
    has_changed: Arc<AtomicBool>,
}

impl Watching {
    /// Since this was last asked.
    pub fn has_seen_a_change(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
    }

    pub fn follow(&mut self, plan: Plan, ctx: &egui::Context) -> Result<()> {
        if self.watch.as_ref().is_some_and(|watch| watch.serves(&plan)) {
            return Ok(());
        }
        let (has_changed, ctx) = (self.has_changed.clone(), ctx.clone());
        let wake = move || {
            has_changed.store(true, Relaxed);
            ctx.request_repaint();
        };
        self.watch = None;
        if plan != Plan::default() {
            self.watch = Some(Watch::start(plan, wake)?);
        }
        Ok(())
    }
}
