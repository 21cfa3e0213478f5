//! Work that runs off the window's thread.

use super::command::Command;
use crate::sources::Progress;
use anyhow::{Result, anyhow};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

struct Task<T> {
    result: Receiver<T>,
    progress: Arc<Progress>,
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Starts threads, and wakes the window when one ends.
#[derive(Clone)]
pub struct Spawner {
    pub ctx: egui::Context,
    /// Every running thread holds a clone.
    running: Arc<()>,
}

impl Spawner {
    fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Task<T> {
        let (sender, result) = channel();
        let progress = Arc::<Progress>::default();
        let (spawner, shared) = (self.clone(), progress.clone());
        std::thread::spawn(move || {
            _ = sender.send(work(&shared));
            spawner.ctx.request_repaint();
            drop(spawner);
        });
        Task { result, progress }
    }
}

/// Things the user asked for. Each ends by giving a command.
pub struct Jobs {
    pub spawner: Spawner,
    list: Vec<(&'static str, Task<Result<Command>>)>,
}

impl Jobs {
    pub fn new(ctx: &egui::Context) -> Self {
        Self { spawner: Spawner { ctx: ctx.clone(), running: Arc::default() }, list: Vec::new() }
    }

    pub fn start(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<Command> + Send + 'static,
    ) {
        self.list.push((label, self.spawner.start(work)));
    }

    /// As [`Self::start`], abandoning any running job with the same label.
    pub fn replace(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Progress) -> Result<Command> + Send + 'static,
    ) {
        self.cancel(label);
        self.start(label, work);
    }

    pub fn cancel(&mut self, label: &str) {
        self.list.retain(|job| job.0 != label);
    }

    pub fn finished(&mut self) -> Vec<Result<Command>> {
        let mut done = Vec::new();
        self.list.retain(|(label, task)| {
            match task.result.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => {
                    done.push(Err(anyhow!("{label} stopped on a bug in Siegescope")))
                }
                Ok(result) => done.push(result),
            }
            false
        });
        done
    }

    /// Each job's label and how far it has come.
    pub fn running(&self) -> impl Iterator<Item = (&'static str, f32)> {
        self.list.iter().map(|(label, task)| (*label, task.progress.share()))
    }

    pub fn is_idle(&self) -> bool {
        self.list.is_empty() && Arc::strong_count(&self.spawner.running) == 1
    }
}

/// An answer that is worked out again whenever its key changes. While one is being worked out,
/// newer keys wait, and only the newest is then taken up.
pub struct Query<K, V> {
    /// Answers hold file ids, which mean nothing to another machine.
    generation: u64,
    asked: Option<K>,
    task: Option<Task<V>>,
    answer: Option<Arc<V>>,
}

impl<K, V> Default for Query<K, V> {
    fn default() -> Self {
        Self { generation: 0, asked: None, task: None, answer: None }
    }
}

impl<K: PartialEq, V: Send + 'static> Query<K, V> {
    /// The latest answer, which may be to an older key.
    pub fn get(
        &mut self,
        state: &super::state::State,
        key: K,
        work: impl FnOnce(&Progress) -> V + Send + 'static,
    ) -> Option<Arc<V>> {
        if self.generation != state.generation {
            *self = Self { generation: state.generation, ..Self::default() };
        }
        match self.task.as_ref().map(|task| task.result.try_recv()) {
            Some(Err(TryRecvError::Empty)) => return self.answer.clone(),
            Some(result) => (self.task, self.answer) = (None, result.ok().map(Arc::new)),
            None => {}
        }
        if self.asked.as_ref() != Some(&key) {
            (self.asked, self.task) = (Some(key), Some(state.jobs.spawner.start(work)));
        }
        self.answer.clone()
    }

    /// Only the answer to this very key.
    pub fn exact(
        &mut self,
        state: &super::state::State,
        key: K,
        work: impl FnOnce(&Progress) -> V + Send + 'static,
    ) -> Option<Arc<V>> {
        if self.asked.as_ref() != Some(&key) {
            (self.task, self.answer) = (None, None);
        }
        self.get(state, key, work)
    }

    /// How far the work has come, while it runs.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|task| task.progress.share())
    }
}
