//! How far long work has come, shared between the worker and whoever is waiting.

use crate::disk::film::Stopper;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    /// Which of several equal tasks is under way, from 0, and how many there are.
    task: [AtomicU64; 2],
    cancelled: AtomicBool,
    /// For the programs that the work runs.
    pub stopper: Stopper,
}

impl Progress {
    pub fn begin(&self, total: u64) {
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// What is begun from now on is one of `count` equal tasks.
    pub fn enter(&self, index: usize, count: usize) {
        self.task[0].store(index as u64, Relaxed);
        self.task[1].store(count as u64, Relaxed);
        self.begin(1);
    }

    pub fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
    }

    /// 0 to 1.
    pub fn share(&self) -> f32 {
        let of_step =
            (self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32).min(1.0);
        let tasks = self.task[1].load(Relaxed).max(1) as f32;
        ((self.task[0].load(Relaxed) as f32 + of_step) / tasks).min(1.0)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
        self.stopper.stop();
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
