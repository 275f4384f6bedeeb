//! Runs the fold over the store: to bring rollups up to date, and to answer what rollups cannot.

mod chunks;
mod forecast;
mod peaks;
mod plot;
mod present;
mod replay;
mod rows;
mod settle;
mod whatif;

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

pub use peaks::peaks;
pub use plot::plot;
pub use present::{Present, Row};
pub use replay::Replay;
pub use whatif::what_if;

use crate::service::Bell;

#[derive(Default)]
pub struct Deriver {
    /// Rung when there is something to derive.
    pub bell: Bell,
    connections: Mutex<HashMap<String, Arc<Turns>>>,
}

/// What only one thread at a time does for a connection.
#[derive(Default)]
struct Turns {
    settling: Mutex<()>,
    present: Mutex<Option<present::Cached>>,
}

impl Deriver {
    /// Makes the next readings fresh, however costly the last were.
    pub fn forget_present(&self) {
        let all: Vec<_> = self.connections.lock().values().cloned().collect();
        all.iter().for_each(|turns| *turns.present.lock() = None);
    }

    fn turns(&self, connection: &str) -> Arc<Turns> {
        self.connections.lock().entry(connection.into()).or_default().clone()
    }
}
