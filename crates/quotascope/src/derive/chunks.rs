//! Derives a span a chunk at a time. One thread folds the next chunk while another stores the last.

use limits::fold::{Folded, Plan};
use limits::{LimitChange, Moment, Span, Wait};

use super::Replay;
use super::settle::affected;
use crate::settings::Connection;
use crate::store::History;
use crate::{Result, Service, clock, courtesy};

/// About how many exchanges are folded in memory before their results are written.
pub(super) const CHUNK: u64 = 30_000;

struct Chunk {
    span: Span,
    /// The vendor's limits at its start, as it was folded under them.
    limits: Vec<LimitChange>,
    folded: Folded,
    is_sealed: bool,
}

impl Service {
    /// Gives how far it got, which is past the span where a changed limit reaches further. None if it had to stop.
    pub(super) fn derive(&self, connection: &Connection, mut rest: Span) -> Result<Option<Moment>> {
        let fold = |span: Span| self.store.read(connection, |history| Chunk::fold(connection, history, span));
        let mut ahead = None;
        while !rest.is_empty() {
            if self.is_giving_up() {
                return Ok(None);
            }
            let chunk = ahead.take().map_or_else(|| fold(rest), Ok)?;
            rest.from = chunk.span.to;
            let (stored, next) = std::thread::scope(|scope| {
                let next = (!rest.is_empty()).then(|| scope.spawn(courtesy::passed_on(|| fold(rest))));
                let stored = self.store.write(connection, |history| chunk.store(connection, history, rest.to));
                (stored, next.and_then(|next| next.join().ok()?.ok()))
            });
            let (limits, until) = stored?;
            // The next chunk is folded again if it failed, or if this one has changed the limits that it began with.
            (ahead, rest.to) = (next.filter(|next| next.limits == limits), until);
        }
        Ok(Some(rest.from))
    }
}

impl Chunk {
    /// Folds the start of a span.
    fn fold(connection: &Connection, history: History<'_>, span: Span) -> Result<Self> {
        let lookback = Plan::lookback(&connection.profile);
        // Each chunk reads its lookback again, so where traffic is dense, chunks must be longer.
        let least = history.exchange_count(Span::ending(span.from, lookback))? * 2;
        let mut day = span.within(Span::starting(span.from.floor(Wait::DAY), Wait::DAY));
        let sealed_until = history.sealed_until(Span::new(span.from - lookback, span.from + Wait::TICK))?;
        day.to = sealed_until.map_or(day.to, |until| day.to.min((until + lookback).ceil(Wait::MINUTE)));
        // Chunks of one size keep both threads busy.
        let count = history.exchange_count(day)?.max(1);
        let size = count.div_ceil(count.div_ceil(CHUNK.max(least)));
        let span = if size == count { day } else { Span::new(span.from, history.filled_at(day, size)?) };
        let mut folded = Replay::new(connection, history, span)?.run(Wait::MINUTE, &[])?;
        if sealed_until.is_some() {
            folded.raise_to(history.minute_cells(span)?, history.refusals(span)?);
        }
        Ok(Self { span, limits: history.limits_before(span.from)?, folded, is_sealed: sealed_until.is_some() })
    }

    /// Gives the vendor's limits at its end, and until when deriving must go on.
    fn store(
        &self,
        connection: &Connection,
        history: History<'_>,
        until: Moment,
    ) -> Result<(Vec<LimitChange>, Moment)> {
        let Self { span, folded, .. } = self;
        let before = history.limits_before(span.to)?;
        history.replace_tallies(*span, &folded.cells)?;
        history.replace_refusals(*span, &folded.refusals)?;
        if !self.is_sealed {
            history.replace_limit_changes(*span, &folded.changes)?;
        }
        history.keep_samples(&folded.samples, clock::now())?;
        let after = history.limits_before(span.to)?;
        // A limit that the vendor reported holds for everything after it.
        let figure = |change: &LimitChange| (change.gauge.clone(), change.limit);
        if !before.iter().map(figure).eq(after.iter().map(figure))
            && let Some(all) = affected(connection, history)?.filter(|all| all.to > span.to)
        {
            let rest = Span::new(span.to, until.max(all.to));
            history.mark_dirty(vec![rest])?;
            return Ok((after, rest.to));
        }
        Ok((after, until))
    }
}
