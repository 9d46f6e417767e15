//! The threads that share a frame's work.

use std::{sync::Mutex, time::Duration};

/// A thread is woken for each further share this long. Smaller ones would cost more CPU time than they save of the frame.
const WORK_PER_THREAD: Duration = Duration::from_micros(400);
const MAX_HELPERS: usize = 7;

/// A pool of its own, so that a frame never waits behind a file that is loading.
#[derive(Debug)]
pub struct Workers(Option<rayon::ThreadPool>);

impl Default for Workers {
    fn default() -> Self {
        let helpers = std::thread::available_parallelism().map_or(0, |cores| cores.get() - 1).min(MAX_HELPERS);
        let pool =
            || rayon::ThreadPoolBuilder::new().num_threads(helpers).thread_name(|i| format!("frame {i}")).build().ok();
        Self((helpers > 0).then(pool).flatten())
    }
}

impl Workers {
    /// Does every job, starting them in order. The calling thread takes part, with as many helpers as `expected`,
    /// the time that one thread would need, is worth.
    pub fn run<T: Send>(&self, jobs: &mut [T], parallel: bool, expected: Duration, work: impl Fn(&mut T) + Sync) {
        let threads = (expected.div_duration_f32(WORK_PER_THREAD).ceil() as usize).min(jobs.len());
        let Some(pool) = self.0.as_ref().filter(|_| parallel && threads > 1) else {
            return jobs.iter_mut().for_each(work);
        };
        let queue = Mutex::new(jobs.iter_mut());
        let take_jobs = || std::iter::from_fn(|| queue.lock().ok()?.next()).for_each(&work);
        pool.in_place_scope(|scope| {
            (1..threads).take(pool.current_num_threads()).for_each(|_| scope.spawn(|_| take_jobs()));
            take_jobs();
        });
    }
}
