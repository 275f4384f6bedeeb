//! What one call does to a fold: it takes its places, may show a limit, and may have been refused.

use super::{Fold, Place, Report, TRAFFIC_SCOPES};
use crate::profile::{Meter, MeterKind};
use crate::verdict::{self, Described, Refusal, Side, Verdict};
use crate::{Call, Exchange, HolderId, LimitChange, Moment, Series, Tally, Wait};

/// How long a backlog is taken to be full after it refused a call, whatever we counted.
const FULL_FOR: Wait = Wait::seconds(30);

impl<'a> Fold<'a> {
    /// Takes the next exchange, in the order of [`Exchange::order`]. Those before the span only set the scene.
    pub fn push(&mut self, exchange: &Exchange) {
        self.advance(exchange.at);
        let call = Call::new(self.plan.profile, exchange);
        let (tracks, mut sides) = self.take_places(&call);
        let described = self.seats.see(&call, &sides).or_else(|| verdict::describe(&call, &sides));
        if let Some(described) = described.filter(|described| described.is_new && self.plan.span.contains(exchange.at))
        {
            self.learn_limit(&call, described, &tracks, &mut sides);
        }
        let verdict = if exchange.is_own() { None } else { verdict::judge(&call, &sides, described) };

        if let Some(finder) = &mut self.finder {
            finder.see_call(&call, verdict.as_ref());
        }

        let own = Tally {
            calls: u64::from(!exchange.is_own()),
            refused: u64::from(verdict.is_some()),
            failed: u64::from(!exchange.is_own() && verdict.is_none() && call.failed()),
            ..Tally::default()
        };
        for (position, (&index, side)) in tracks.iter().zip(&sides).enumerate() {
            let reported = described.filter(|described| described.side == position).and(call.windows.first());
            self.tally_side(&call, index, side, reported.and_then(|window| window.used()), verdict.as_ref(), own);
        }
        self.sample(&call, verdict.as_ref(), own);
        if !self.plan.span.contains(exchange.at) || exchange.is_own() {
            return;
        }
        for track in &mut self.tracks[..TRAFFIC_SCOPES.len()] {
            if let Some(holder) = exchange.holder(track.series.scope()) {
                track.add(Tally { holder, last: Some(exchange.at), ..own });
            }
        }
        self.out.refusals.extend(verdict.map(|verdict| Refusal { exchange: exchange.clone(), verdict }));
    }

    /// Counts the call in each gauge that covers it. Gives those gauges' tracks, and how each stands with the call in it.
    fn take_places(&mut self, call: &Call<'_>) -> (Vec<usize>, Vec<Side<'a>>) {
        let exchange = call.exchange;
        let (mut tracks, mut sides) = (Vec::new(), Vec::new());
        let mut next = TRAFFIC_SCOPES.len();
        for meter in &self.plan.profile.meters {
            let own = next..next + meter.limits.len();
            next = own.end;
            if own.is_empty() || !meter.covers(call.operation) {
                continue;
            }
            let until = self.held_until(call, meter);
            for (index, &scope) in own.zip(meter.limits.keys()) {
                let (track, holder) = (&mut self.tracks[index], exchange.holder(scope));
                track.release_until(exchange.at);
                if let Some((holder, until)) = holder.zip(until) {
                    track.held.take(Place { until, holder, subject: exchange.subject, key: exchange.key });
                }
                let counted = holder.filter(|_| meter.kind != MeterKind::Count).map(|holder| track.held.count(holder));
                tracks.push(index);
                let [limit, given] =
                    [track.limit.at(exchange.at), track.limit.given_at(exchange.at)].map(Option::unwrap_or_default);
                sides.push(Side { meter, scope, limit, given, counted });
            }
        }
        (tracks, sides)
    }

    fn held_until(&mut self, call: &Call<'_>, meter: &Meter) -> Option<Moment> {
        let exchange = call.exchange;
        if meter.kind == MeterKind::Fixed {
            self.clock.observe(exchange, call.windows.first().and_then(|window| window.remaining));
        }
        match meter.kind {
            MeterKind::Sliding | MeterKind::Fixed => {
                call.uses_window(meter).then(|| self.window_end(meter, exchange.at))
            }
            MeterKind::Slots if meter.job.is_none() => call.uses_slot().then(|| exchange.end()),
            _ => None,
        }
    }

    /// When everything that is in a meter at this moment will have left it.
    fn window_end(&self, meter: &Meter, at: Moment) -> Moment {
        match meter.window {
            Some(window) if meter.kind == MeterKind::Fixed => self.clock.window_end(at, window),
            window => at + window.unwrap_or(FULL_FOR),
        }
    }

    /// The vendor's figure replaces ours. If we had taken the same figure for another scope's, that is withdrawn.
    fn learn_limit(&mut self, call: &Call<'_>, described: Described, tracks: &[usize], sides: &mut [Side<'_>]) {
        let (at, value) = (call.exchange.at, call.windows.first().and_then(|window| window.limit));
        for (position, (&index, side)) in tracks.iter().zip(sides).enumerate() {
            let track = &mut self.tracks[index];
            let Series::Gauge(gauge) = &track.series else { continue };
            let is_described = position == described.side;
            if !is_described && track.limit.reported_at(at) != value {
                continue;
            }
            let limit = value.filter(|_| is_described && value != track.limit.given_at(at));
            track.limit.report(at, limit);
            side.limit = track.limit.at(at).unwrap_or(0);
            // Where holders have different limits this swings with each call, so a minute keeps only its last change.
            let minute = at.floor(Wait::MINUTE);
            self.out.changes.retain(|change| change.at < minute || change.gauge != *gauge);
            self.out.changes.push(LimitChange { gauge: gauge.clone(), at, limit });
        }
    }

    fn tally_side(
        &mut self,
        call: &Call<'_>,
        index: usize,
        side: &Side<'_>,
        used: Option<u64>,
        verdict: Option<&Verdict>,
        own: Tally,
    ) {
        let at = call.exchange.at;
        let Some(holder) = call.exchange.holder(side.scope) else { return };
        let caused = verdict.is_some_and(|verdict| verdict.blames(&side.meter.name, side.scope));
        // A backlog that refuses is full, whatever we counted.
        let reported = used.or((caused && side.meter.kind == MeterKind::Backlog).then_some(side.limit));
        let until = self.window_end(side.meter, at);
        let track = &mut self.tracks[index];
        let level = track.level(holder, at, &self.clock);
        if caused {
            track.note_refusal(holder, at);
        }
        match reported {
            Some(used) if used > level.counted || call.exchange.is_own() => {
                track.reports.insert(holder, Report { at, used, until });
            }
            Some(_) => _ = track.reports.remove(&holder),
            None => {}
        }
        if self.plan.span.contains(at) {
            track.add(with_call(Tally { reported, ..level }, holder, own, caused));
        }
    }
}

/// A level together with the call that it was read at.
pub(super) fn with_call(level: Tally, holder: HolderId, own: Tally, caused: bool) -> Tally {
    Tally { holder, calls: own.calls, refused: own.refused, failed: own.failed, caused: u64::from(caused), ..level }
}
