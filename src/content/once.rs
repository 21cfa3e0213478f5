//! A table that is made on first use, in parallel, and that any thread may ask for.

use rayon::ThreadPoolBuilder;
use std::sync::OnceLock;

/// It is made on threads of its own. In the shared pool, a thread that helps to make it could take up
/// other work that waits for it, and neither would end.
pub fn get_or_make<T: Send>(table: &OnceLock<T>, make: impl FnOnce() -> T + Send) -> &T {
    let apart = || ThreadPoolBuilder::new().build().expect("threads can be started").install(make);
    table.get_or_init(|| {
        let made = std::thread::scope(|scope| scope.spawn(apart).join());
        made.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rayon::prelude::*;

    #[test]
    fn every_thread_of_a_pool_may_wait_for_a_table_that_is_made_in_parallel() {
        let table = OnceLock::new();
        let make = || rayon::broadcast(|_| std::thread::current().id());
        let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let is_made_apart = |_| !get_or_make(&table, make).contains(&std::thread::current().id());
        assert!(pool.install(|| (0..8).into_par_iter().all(is_made_apart)));
    }
}
