//! Work that runs off the window's thread.

use super::job_result::JobKind;
use crate::project::FrameBuilder;
use crate::sources::Progress;
use anyhow::{Result, anyhow};
use rayon::ThreadPoolBuilder;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// A key that is equal only for the very same shared value. It does not keep that value alive.
pub struct Same<T>(Weak<T>);

impl<T> Same<T> {
    pub fn of(value: &Arc<T>) -> Self {
        Self(Arc::downgrade(value))
    }
}

impl<T> Default for Same<T> {
    fn default() -> Self {
        Self(Weak::new())
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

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
        let spawner = self.clone();
        let shared = progress.clone();
        std::thread::spawn(move || {
            // A panic drops the sender, which is how whoever waits learns of it.
            _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || {
                sender.send(work(&shared))
            }));
            spawner.ctx.request_repaint();
            drop(spawner);
        });
        Task { result, progress }
    }
}

/// Things the user asked for. Each ends by giving a `T`.
pub struct Jobs<T> {
    pub spawner: Spawner,
    list: Vec<(JobKind, Task<Result<T>>)>,
    /// Every job that writes holds a clone until it has ended, cancelled or not.
    writers: Arc<()>,
}

impl<T: Send + 'static> Jobs<T> {
    pub fn new(ctx: &egui::Context) -> Self {
        Self {
            spawner: Spawner { ctx: ctx.clone(), running: Arc::default() },
            list: Vec::new(),
            writers: Arc::default(),
        }
    }

    pub fn start(
        &mut self,
        kind: JobKind,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) {
        let writer = kind.writes().then(|| self.writers.clone());
        // A busy pool takes up nothing new, so in the shared one an export would hold up all else.
        let apart = move |progress: &Progress| {
            let _writer = writer;
            ThreadPoolBuilder::new().build()?.install(|| work(progress))
        };
        self.list.push((kind, self.spawner.start(apart)));
    }

    /// As [`Self::start`], abandoning any running job of the same kind.
    pub fn replace(
        &mut self,
        kind: JobKind,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) {
        self.cancel(kind);
        self.start(kind, work);
    }

    pub fn cancel(&mut self, kind: JobKind) {
        self.list.retain(|job| job.0 != kind);
    }

    /// Cancels every job, and gives those that write some time to clear away what is half written.
    pub fn stop_all(&mut self) {
        const PATIENCE: Duration = Duration::from_secs(20);
        self.list.clear();
        let start = Instant::now();
        while Arc::strong_count(&self.writers) > 1 && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn finished(&mut self) -> Vec<Result<T>> {
        let mut done = Vec::new();
        self.list.retain(|(kind, task)| {
            match task.result.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => {
                    done.push(Err(anyhow!("{} stopped on a bug in Siegescope", kind.label())))
                }
                Ok(result) => done.push(result),
            }
            false
        });
        done
    }

    /// Each job's kind and how far it has come.
    pub fn running(&self) -> impl Iterator<Item = (JobKind, f32)> {
        self.list.iter().map(|(kind, task)| (*kind, task.progress.share()))
    }

    pub fn is_running(&self, kind: JobKind) -> bool {
        self.list.iter().any(|job| job.0 == kind)
    }

    /// For questions that are not about the sources, and so are not asked again after a reload.
    pub fn query_context(&self) -> QueryContext<'_> {
        QueryContext { spawner: &self.spawner, builder: Same::default() }
    }

    pub fn is_idle(&self) -> bool {
        self.list.is_empty() && Arc::strong_count(&self.spawner.running) == 1
    }
}

/// Who asks a [`Query`], and of which sources. Answers hold file ids, which mean nothing to others.
pub struct QueryContext<'a> {
    pub spawner: &'a Spawner,
    pub builder: Same<FrameBuilder>,
}

pub enum Answer<V> {
    /// With how far it has come, from 0 to 1.
    Working(f32),
    Ready(Arc<V>),
    /// The work panicked.
    Failed,
}

impl<V> Clone for Answer<V> {
    fn clone(&self) -> Self {
        match self {
            Self::Working(share) => Self::Working(*share),
            Self::Ready(value) => Self::Ready(value.clone()),
            Self::Failed => Self::Failed,
        }
    }
}

impl<V> Answer<V> {
    pub fn ready(self) -> Option<Arc<V>> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }
}

/// An answer that is worked out again whenever its key changes. While one is being worked out,
/// newer keys wait, and only the newest is then taken up.
pub struct Query<K, V> {
    builder: Same<FrameBuilder>,
    asked: Option<K>,
    task: Option<Task<V>>,
    answer: Option<Arc<V>>,
}

impl<K, V> Default for Query<K, V> {
    fn default() -> Self {
        Self { builder: Same::default(), asked: None, task: None, answer: None }
    }
}

impl<K: PartialEq, V: Send + 'static> Query<K, V> {
    /// The latest answer, to whichever key, without asking anything new.
    pub fn latest(&mut self, query_context: &QueryContext) -> Answer<V> {
        if self.builder != query_context.builder {
            *self = Self { builder: query_context.builder.clone(), ..Self::default() };
        }
        match self.task.as_ref().map(|task| task.result.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(result) => (self.task, self.answer) = (None, result.ok().map(Arc::new)),
        }
        match (&self.answer, &self.task) {
            (Some(answer), _) => Answer::Ready(answer.clone()),
            (None, Some(task)) => Answer::Working(task.progress.share()),
            (None, None) if self.asked.is_some() => Answer::Failed,
            (None, None) => Answer::Working(0.0),
        }
    }

    /// Hands over the latest answer, and forgets that it was asked for.
    pub fn take(&mut self, query_context: &QueryContext) -> Option<Arc<V>> {
        let answer = self.latest(query_context).ready()?;
        self.answer = None;
        self.asked.take_if(|_| self.task.is_none());
        Some(answer)
    }

    /// The latest answer, which may be to an older key.
    pub fn get(
        &mut self,
        query_context: &QueryContext,
        key: K,
        work: impl FnOnce(&Progress) -> V + Send + 'static,
    ) -> Answer<V> {
        let latest = self.latest(query_context);
        if self.task.is_some() || self.asked.as_ref() == Some(&key) {
            return latest;
        }
        self.asked = Some(key);
        self.task = Some(query_context.spawner.start(work));
        latest.ready().map_or(Answer::Working(0.0), Answer::Ready)
    }

    /// Only the answer to this very key.
    pub fn exact(
        &mut self,
        query_context: &QueryContext,
        key: K,
        work: impl FnOnce(&Progress) -> V + Send + 'static,
    ) -> Answer<V> {
        if self.asked.as_ref() != Some(&key) {
            self.task = None;
            self.answer = None;
        }
        self.get(query_context, key, work)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_that_panics_gives_an_error_and_the_next_key_is_still_tried() {
        let mut jobs = Jobs::<()>::new(&egui::Context::default());
        let mut query = Query::<u8, u8>::default();
        let spawner = jobs.spawner.clone();
        let query_context = QueryContext { spawner: &spawner, builder: Same::default() };
        let mut ask = |key: u8| loop {
            match query.get(&query_context, key, move |_| 8 / key) {
                Answer::Working(_) => std::thread::yield_now(),
                done => break done,
            }
        };
        assert!(matches!(ask(0), Answer::Failed));
        assert_eq!(ask(2).ready().as_deref(), Some(&4));

        jobs.start(JobKind::Export, |_| panic!("on purpose"));
        let error =
            std::iter::repeat_with(|| jobs.finished().pop()).flatten().next().unwrap().unwrap_err();
        assert_eq!(error.to_string(), "Exporting stopped on a bug in Siegescope");
    }

    #[test]
    fn a_job_has_threads_that_no_other_work_waits_for() {
        let mut jobs = Jobs::new(&egui::Context::default());
        let threads = || rayon::broadcast(|_| std::thread::current().id());
        jobs.start(JobKind::Export, move |_| Ok(threads()));
        let of_job = std::iter::repeat_with(|| jobs.finished().pop()).flatten().next().unwrap();
        let shared = threads();
        assert!(of_job.unwrap().iter().all(|thread| !shared.contains(thread)));
    }
}
