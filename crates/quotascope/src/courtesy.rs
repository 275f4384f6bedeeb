//! Lets the tap's calls past long work.
//!
//! With few cores, the kernel often wakes the tap or its client behind a thread that is busy with history, and leaves
//! it there until the next tick, milliseconds later. A lower priority would cure that too, but then a busy machine
//! would starve the recorder.

use std::cell::RefCell;
use std::time::{Duration, Instant};

/// About the longest that a call waits.
const TURN: Duration = Duration::from_micros(50);
/// A thread may give away a quarter of the time that passes, and save up for this long.
const SAVES_FOR: Duration = Duration::from_millis(200);

thread_local! {
    static MANNERS: RefCell<Option<Manners>> = const { RefCell::new(None) };
}

/// Times work, less what its thread gave away meanwhile.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    started: Instant,
    given: Duration,
}

struct Manners {
    given: Duration,
    turn_ends: Instant,
    /// When the time that it has given away is paid for.
    paid_at: Instant,
}

/// Makes this thread one that gives way. Those that answer a person do not.
pub fn adopt() {
    let now = Instant::now();
    MANNERS.set(Some(Manners { given: Duration::ZERO, turn_ends: now, paid_at: now }));
}

/// Work for another thread, which gives way if this one does.
pub fn passed_on<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let gives_way = MANNERS.with_borrow(Option::is_some);
    move || {
        if gives_way {
            adopt();
        }
        work()
    }
}

/// Call it at each step of long work.
pub fn give_way() {
    MANNERS.with_borrow_mut(|manners| manners.as_mut().map(Manners::step));
}

impl Stopwatch {
    pub fn start() -> Self {
        let given = MANNERS.with_borrow(|manners| manners.as_ref().map_or(Duration::ZERO, |manners| manners.given));
        Self { started: Instant::now(), given }
    }

    pub fn cost(self) -> Duration {
        let now = Self::start();
        (now.started - self.started).saturating_sub(now.given - self.given)
    }
}

impl Manners {
    fn step(&mut self) {
        let now = Instant::now();
        if now >= self.turn_ends && now + SAVES_FOR >= self.paid_at {
            std::thread::yield_now();
            let away = now.elapsed();
            self.given += away;
            self.turn_ends = now + away + TURN;
            self.paid_at = self.paid_at.max(now) + away * 4;
        }
    }
}
