//! The one pure fold from exchanges and jobs to tallies, verdicts and readings.
//!
//! Rollups, fine charts, the readings of the moment and the evidence for a verdict are all this fold, run over
//! different spans. Its result for a span depends only on the span's exchanges, those of the [`Plan::lookback`] before
//! it, the jobs that overlap it and the limits at its start. So a span can be folded again whenever late data arrives.

mod calls;
mod clock;
mod occupancy;
mod samples;
mod sealed;
mod track;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use foldhash::HashMap;

pub(crate) use clock::VendorClock;
pub(crate) use occupancy::Occupancy;
pub use occupancy::Place;
pub use samples::Sample;
pub use track::Report;
use track::Track;

use crate::findings::{Example, Finder};
use crate::profile::Meter;
use crate::verdict::{Refusal, Seats};
use crate::{
    Cell, Gauge, HolderId, Job, Limit, LimitChange, Moment, Override, Profile, Scope, Series, Span, Tally, Wait,
};

const TRAFFIC_SCOPES: [Scope; 4] = [Scope::Organization, Scope::Subject, Scope::Key, Scope::Agent];

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub profile: &'a Profile,
    pub overrides: &'a [Override],
    /// The limits that the vendor had reported before the span.
    pub changes: &'a [LimitChange],
    pub span: Span,
    pub step: Wait,
    /// The only holders to tally, for a chart. None stands for all.
    pub follow: &'a [(Series, HolderId)],
}

pub struct Fold<'a> {
    plan: Plan<'a>,
    /// Traffic, then the gauges with limits of their own, then reported gauges as they turn up.
    tracks: Vec<Track<'a>>,
    reported: HashMap<Gauge, usize>,
    /// The places of jobs that begin later: when, in which track, and until when they are sure.
    upcoming: BinaryHeap<Reverse<(Moment, usize, Place, Moment)>>,
    clock: VendorClock,
    seats: Seats,
    finder: Option<Finder<'a>>,
    /// The start of the step that is being tallied, once the span has begun.
    open_step: Option<Moment>,
    out: Folded,
}

#[derive(Debug, Default, PartialEq)]
pub struct Folded {
    /// Each series' cells are in order of time.
    pub cells: Vec<Cell>,
    pub refusals: Vec<Refusal>,
    pub changes: Vec<LimitChange>,
    /// Each occurrence of the findings that the plan follows, in order of time.
    pub examples: Vec<Example>,
    /// The latest figure of each gauge that only the vendor can count.
    pub samples: HashMap<(Gauge, HolderId), Sample>,
}

/// One holder's use of a gauge at the moment that the fold has reached.
#[derive(Clone, Debug)]
pub struct Level {
    pub gauge: Gauge,
    pub tally: Tally,
    pub report: Option<Report>,
    /// The first and last refusal of its latest spell.
    pub spell: Option<Span>,
}

impl Plan<'_> {
    /// How long before a span a call can have ended and still matter to it.
    pub fn lookback(profile: &Profile) -> Wait {
        profile.meters.iter().filter_map(|meter| meter.window).fold(Wait::minutes(2), Wait::max)
    }
}

impl<'a> Fold<'a> {
    pub fn new(plan: Plan<'a>) -> Self {
        let traffic =
            TRAFFIC_SCOPES.map(|scope| Track::new(Series::Traffic(scope), None, Limit::default(), plan.follow));
        let mut fold = Self {
            plan,
            tracks: traffic.into(),
            reported: HashMap::default(),
            upcoming: BinaryHeap::new(),
            clock: VendorClock::default(),
            seats: Seats::default(),
            finder: Finder::new(plan),
            open_step: None,
            out: Folded::default(),
        };
        for meter in &plan.profile.meters {
            for scope in meter.limits.keys() {
                fold.add_track(Gauge::new(&meter.name, *scope), meter);
            }
        }
        fold
    }

    /// Makes a job known. This must happen before the fold reaches the job's start.
    pub fn add_job(&mut self, job: &Job) {
        let Some(kind) = self.plan.profile.job(&job.kind) else { return };
        if let Some(finder) = &mut self.finder {
            finder.see_job(job);
        }
        // Where we missed its start, it holds a place only in meters that any start would have used.
        let starts = job.operation.as_ref().map_or(kind.start.as_slice(), std::slice::from_ref);
        let uses = |meter: &Meter| {
            meter.job.as_ref() == Some(&job.kind)
                && starts.iter().all(|name| meter.covers(self.plan.profile.operation(name)))
        };
        for (index, track) in self.tracks.iter().enumerate().filter(|(_, track)| track.meter.is_some_and(uses)) {
            let holder = match track.series.scope() {
                Scope::Agent => job.agent,
                Scope::Subject => job.subject.holder(),
                scope => scope.is_whole().then_some(HolderId::NONE),
            };
            let Some(holder) = holder else { continue };
            for tenure in job.tenures() {
                let place = Place { until: tenure.span.to, holder, subject: job.subject, key: None };
                self.upcoming.push(Reverse((tenure.span.from, index, place, tenure.sure_until)));
            }
        }
    }

    /// Moves on to a moment, with no call.
    pub fn advance(&mut self, to: Moment) {
        while let Some(&Reverse((from, index, place, sure_until))) = self.upcoming.peek().filter(|next| next.0.0 <= to)
        {
            self.upcoming.pop();
            self.step_to(from);
            let track = &mut self.tracks[index];
            track.release_until(from);
            track.held.take(place);
            if sure_until > from {
                track.surely_held.take(Place { until: sure_until, ..place });
            }
            if self.plan.span.contains(from) {
                track.add(track.level(place.holder, from, &self.clock));
            }
        }
        self.step_to(to);
    }

    /// Every holder that uses a gauge or was lately refused by it at this moment, and each gauge of a whole connection.
    pub fn levels(&mut self, at: Moment) -> Vec<Level> {
        self.advance(at);
        let mut levels = Vec::new();
        for track in &mut self.tracks {
            track.release_until(at);
            let Series::Gauge(gauge) = &track.series else { continue };
            let mut holders: Vec<_> =
                track.held.holders().chain(track.spells.keys().chain(track.reports.keys()).copied()).collect();
            holders.extend(gauge.scope.is_whole().then_some(HolderId::NONE));
            holders.sort_unstable();
            holders.dedup();
            levels.extend(holders.into_iter().map(|holder| Level {
                gauge: gauge.clone(),
                tally: track.level(holder, at, &self.clock),
                report: track.reports.get(&holder).copied(),
                spell: track.spells.get(&holder).copied(),
            }));
        }
        levels
    }

    /// The places that are held in a gauge at this moment.
    pub fn places(&mut self, gauge: &Gauge, at: Moment) -> Vec<Place> {
        self.advance(at);
        let track = self.tracks.iter_mut().find(|track| matches!(&track.series, Series::Gauge(own) if own == gauge));
        track.map_or_else(Vec::new, |track| {
            track.release_until(at);
            track.held.places().copied().collect()
        })
    }

    pub fn finish(mut self) -> Folded {
        self.advance(self.plan.span.to - Wait::TICK);
        self.close_step();
        let mut causes = BTreeMap::new();
        for Refusal { exchange, verdict } in &self.out.refusals {
            *causes.entry((exchange.at.floor(self.plan.step), verdict.cause)).or_default() += 1;
        }
        self.out.cells.extend(causes.into_iter().map(|((start, cause), refused)| Cell {
            series: Series::Cause(cause),
            start,
            tallies: vec![Tally { refused, ..Tally::default() }],
        }));
        if let Some((cells, examples)) = self.finder.map(|finder| finder.finish(&self.out.changes)) {
            self.out.cells.extend(cells);
            self.out.examples = examples;
        }
        self.out
    }

    fn add_track(&mut self, gauge: Gauge, meter: &'a Meter) -> usize {
        let limit = Limit::new(self.plan.profile, &gauge, self.plan.overrides, self.plan.changes);
        self.tracks.push(Track::new(Series::Gauge(gauge), Some(meter), limit, self.plan.follow));
        self.tracks.len() - 1
    }

    /// Closes and opens steps until the one that holds `at` is open.
    fn step_to(&mut self, at: Moment) {
        let Plan { span, step, .. } = self.plan;
        let target = at.min(span.to - Wait::TICK);
        while target >= span.from && self.open_step.is_none_or(|open| open + step <= target) {
            self.close_step();
            let start = match self.open_step {
                None => span.from,
                Some(_) if self.tracks.iter().all(|track| track.held.is_empty()) => target.floor(step),
                Some(open) => open + step,
            };
            self.open_step = Some(start.floor(step));
            for track in &mut self.tracks {
                track.release_until(start);
                track.carry(start, &self.clock);
            }
        }
    }

    fn close_step(&mut self) {
        if let Some(start) = self.open_step {
            self.out.cells.extend(self.tracks.iter_mut().filter_map(|track| track.close(start)));
        }
    }
}
