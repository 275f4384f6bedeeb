//! Brings a connection's tallies and verdicts up to date with its exchanges.

use std::time::{Duration, Instant};

use limits::fold::Plan;
use limits::{Job, Moment, Span, Wait};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::chunks::CHUNK;
use crate::courtesy::Stopwatch;
use crate::settings::Connection;
use crate::store::History;
use crate::{Result, Service, clock};

/// Raise this when the fold gives other results for the same exchanges, so that stored history is derived again.
const FOLD_VERSION: u32 = 3;
const RULES_NOTE: &str = "rules";
/// How often retention is applied, at most.
const TIDY_EVERY: Duration = Duration::from_secs(5 * 60);

/// What the stored results were derived under.
#[derive(PartialEq, Serialize, Deserialize)]
struct Rules {
    fold: u32,
    profile: u64,
    limits: Vec<limits::Override>,
}

impl Service {
    /// Afterwards every exchange that was stored before the call shows in every query.
    pub fn settle(&self, connection: &Connection) -> Result<()> {
        let turns = self.deriver.turns(connection.name());
        let _turn = turns.settling.lock();
        self.settle_in_turn(connection)
    }

    /// Runs with nothing being derived for the connection, as when its history is deleted.
    pub fn while_settled<T>(&self, connection: &str, work: impl FnOnce() -> T) -> T {
        let turns = self.deriver.turns(connection);
        let _turn = turns.settling.lock();
        work()
    }

    /// Under heavy traffic the open minutes are costly to fold again, so this takes at most a tenth of a core.
    pub(crate) fn keep_deriving(&self) {
        let (mut last_problem, mut tidied) = (None, None::<Instant>);
        loop {
            let stopwatch = Stopwatch::start();
            let settle = |connection: &Connection| {
                let turns = self.deriver.turns(connection.name());
                turns.settling.try_lock().and_then(|_turn| self.settle_in_turn(connection).err())
            };
            let mut problem =
                self.running().iter().filter_map(|connection| settle(connection)).reduce(|first, _| first);
            if tidied.is_none_or(|tidied| tidied.elapsed() >= TIDY_EVERY) {
                tidied = Some(Instant::now());
                problem = problem.or(self.apply_retention(Instant::now()).err());
            }
            if let Some(problem) = problem.as_ref().filter(|_| problem != last_problem) {
                tracing::error!("history cannot be brought up to date: {problem}");
            }
            let next_try = if problem.is_some() { Duration::from_secs(5) } else { Duration::from_secs(15 * 60) };
            last_problem = problem;
            self.deriver.bell.rest((stopwatch.cost() * 9).clamp(Duration::from_millis(250), Duration::from_secs(30)));
            if !self.deriver.bell.wait(next_try) {
                return;
            }
        }
    }

    fn settle_in_turn(&self, connection: &Connection) -> Result<()> {
        self.follow_rules(connection)?;
        if let Some((spans, newest)) = self.store.read(connection, |history| history.dirty())? {
            let mut done = Moment::FIRST - Wait::DAY;
            for span in spans {
                let Some(reached) = self.derive(connection, Span::new(span.from.max(done), span.to))? else {
                    return Ok(());
                };
                done = reached;
            }
            self.store.write(connection, |history| history.clear_dirty(newest))?;
            self.changed();
        }
        for spans in self.store.read(connection, |history| history.due_rollups(clock::now()))?.chunk_by(same_day) {
            let build = |span: &Span| self.store.read(connection, |history| history.roll_up(*span));
            let rollups: Result<Vec<_>> = match spans {
                [span] => build(span).map(|rollup| vec![rollup]),
                _ => spans.par_iter().map(build).collect(),
            };
            self.store
                .write(connection, |history| rollups?.into_iter().try_for_each(|own| history.keep_rollup(own)))?;
        }
        Ok(())
    }

    /// After a change of profile or limits, everything is derived again, as far as the stored fields allow.
    fn follow_rules(&self, connection: &Connection) -> Result<()> {
        let rules =
            Rules { fold: FOLD_VERSION, profile: connection.profile_hash, limits: connection.settings.limits.clone() };
        let (stored, all) = self
            .store
            .read(connection, |history| Ok((history.note::<Rules>(RULES_NOTE)?, affected(connection, history)?)))?;
        if stored.as_ref() == Some(&rules) {
            return Ok(());
        }
        if let Some(mut rest) = all.filter(|_| stored.as_ref().is_some_and(|stored| stored.profile != rules.profile)) {
            self.store.write(connection, |history| history.delete_jobs().and_then(|()| history.delete_samples()))?;
            while !rest.is_empty() {
                rest.from = self.store.write(connection, |history| {
                    let chunk = Span::new(rest.from, history.filled_at(rest, CHUNK)?);
                    history.record_jobs(&connection.profile, &history.exchanges(chunk, |_| true)?)?;
                    Ok(chunk.to)
                })?;
            }
        }
        self.store.write(connection, |history| {
            if stored.is_some() {
                let days = history.days()?.into_iter().filter(|day| day.has_exchanges);
                history.mark_dirty(days.map(|day| with_tail(connection, day.span)).collect())?;
            }
            history.set_note(RULES_NOTE, &rules)
        })
    }

    /// A resident service that is stopping leaves the rest for its next start.
    pub(crate) fn is_giving_up(&self) -> bool {
        self.resident.is_some() && self.stopping.is_cancelled()
    }
}

/// All the time that the stored exchanges have any effect on.
pub(super) fn affected(connection: &Connection, history: History<'_>) -> Result<Option<Span>> {
    Ok(history.extent()?.map(|extent| with_tail(connection, extent)))
}

fn with_tail(connection: &Connection, span: Span) -> Span {
    Span::new(span.from, span.to + Plan::lookback(&connection.profile) + Job::UNCONFIRMED_AFTER).outward(Wait::MINUTE)
}

/// Keeps each transaction to a day's hours, or to one coarser step.
fn same_day(a: &Span, b: &Span) -> bool {
    a.length() == b.length() && a.from.floor(Wait::DAY) == b.from.floor(Wait::DAY)
}
