//! A connection's readings at this moment. They come straight from the latest exchanges, so they never wait for rollups.

use std::sync::Arc;
use std::time::{Duration, Instant};

use limits::alert::{AlertMode, AlertRule};
use limits::forecast::Forecast;
use limits::reading::{Reading, Severity, Watch};
use limits::{Exchange, Gauge, HolderId, LimitChange, Moment, Scope, Series, Span, Wait};

use super::Replay;
use super::rows::{self, GLANCE};
use crate::courtesy::Stopwatch;
use crate::settings::Connection;
use crate::store::History;
use crate::{Result, Service, clock};

pub struct Present {
    pub watch: Watch,
    /// In the order of the profile's meters, the widest scope first.
    pub rows: Vec<Row>,
    /// The limits that the vendor reports otherwise than the profile or the user gave them.
    pub changes: Vec<LimitChange>,
}

pub struct Row {
    pub reading: Reading,
    /// That of its level, or of its forecast where that is worse.
    pub severity: Severity,
    pub forecast: Forecast,
    /// False for a meter that no source has ever been able to tell about.
    pub is_watched: bool,
    /// Its severity is lowered, because the team has accepted this level.
    pub is_accepted: bool,
}

pub(super) struct Cached {
    present: Arc<Present>,
    made: Instant,
    cost: Duration,
    change_count: u64,
}

impl Present {
    /// That of the gauge's fullest holder.
    pub fn row(&self, gauge: &Gauge) -> Option<&Row> {
        self.rows.iter().find(|row| row.reading.gauge == *gauge)
    }

    /// Whether any meter has a fresh reading.
    pub fn knows_anything(&self) -> bool {
        self.rows.iter().any(|row| row.severity != Severity::Unknown)
    }
}

impl Service {
    /// Reused for a moment while nothing has changed, and for longer where heavy traffic makes it costly.
    pub fn present(&self, connection: &Connection) -> Result<Arc<Present>> {
        let turns = self.deriver.turns(connection.name());
        let mut cached = turns.present.lock();
        let change_count = self.change_count();
        let is_good = |cached: &&Cached| {
            let age = cached.made.elapsed();
            (cached.change_count == change_count && age < Duration::from_millis(250))
                || (cached.cost > Duration::from_millis(50) && age < cached.cost * 9)
        };
        if let Some(cached) = cached.as_ref().filter(is_good) {
            return Ok(cached.present.clone());
        }
        let (stopwatch, now) = (Stopwatch::start(), clock::now());
        let running = self.with_holder_ids(connection, now)?;
        let present =
            Arc::new(self.store.read(connection, |history| self.read_present(connection, history, running, now))?);
        *cached = Some(Cached { present: present.clone(), made: Instant::now(), cost: stopwatch.cost(), change_count });
        Ok(present)
    }

    /// The parts of a span in which the connection's traffic was watched.
    pub fn watched(&self, connection: &Connection, history: History<'_>, span: Span) -> Result<Vec<Span>> {
        let mut spans = history.watched(span)?;
        spans.extend(self.recorder.tapped(connection, clock::now() + Wait::TICK));
        Ok(Span::joined(spans, Wait::ZERO)
            .into_iter()
            .map(|own| own.within(span))
            .filter(|own| !own.is_empty())
            .collect())
    }

    pub fn watch(&self, connection: &Connection, history: History<'_>, now: Moment) -> Result<Watch> {
        let lately = self
            .watched(connection, history, Span::ending(now + Wait::TICK, Watch::LAG))?
            .last()
            .map(|span| span.to.min(now));
        let ever = history.watched_until(true)?.max(history.watched_until(false)?).filter(|until| *until < now);
        Ok(Watch { now, traffic_until: lately.or(ever), poll_every: connection.settings.poll_every })
    }

    /// The calls in flight, latest first.
    fn with_holder_ids(&self, connection: &Connection, now: Moment) -> Result<Vec<Exchange>> {
        let calls = self.running_calls(connection, now);
        let known = self.store.read(connection, |history| {
            let id = |scope, name: limits::HolderName| history.holder_id(scope, &name).ok().flatten().ok_or(());
            Ok(calls.iter().map(|call| call.clone().map_holders(id)).collect::<Result<Vec<_>, ()>>())
        })?;
        let mut calls = known.or_else(|()| self.store.write(connection, |history| history.intern(calls)))?;
        calls.sort_by_key(|call| std::cmp::Reverse(call.at));
        Ok(calls)
    }

    fn read_present(
        &self,
        connection: &Connection,
        history: History<'_>,
        mut running: Vec<Exchange>,
        now: Moment,
    ) -> Result<Present> {
        let replay = Replay::new(connection, history, Span::ending(now + Wait::TICK, GLANCE))?;
        // Only short windows are read from tallies. Without any, following one holder spares tallying all.
        let one = [(Series::Traffic(Scope::Organization), HolderId::NONE)];
        let follow = if connection.profile.meters.iter().any(rows::is_short) { &[][..] } else { &one };
        let mut fold = replay.run_with(Wait::MINUTE, follow, |fold, exchange| {
            while let Some(call) = running.pop_if(|call| call.at <= exchange.at) {
                fold.push(&call);
            }
            fold.push(exchange);
        })?;
        running.iter().rev().for_each(|call| fold.push(call));
        let levels = fold.levels(now);
        let watch = self.watch(connection, history, now)?;
        let mut rows = rows::of(connection, levels, fold.finish(), history.samples()?, watch);
        for row in rows.iter_mut().filter(|row| row.reading.gauge.scope.is_whole()) {
            row.forecast = super::forecast::of(connection, history, &row.reading, now)?;
            if connection.settings.alerts.mode(AlertRule::Forecast) != AlertMode::Off {
                row.severity = row.severity.max(row.forecast.severity());
            }
        }
        crate::alerts::accepted::calm(connection, history, &mut rows)?;
        Ok(Present { watch, rows, changes: history.limits_before(now + Wait::TICK)? })
    }
}
