//! The state of one series while a fold runs.

use foldhash::HashMap;

use super::{Occupancy, VendorClock};
use crate::profile::{Meter, MeterKind};
use crate::{Cell, HolderId, Limit, Moment, Series, Span, Tally, Wait};

/// Refusals further apart than this are separate spells.
const SPELL_GAP: Wait = Wait::seconds(30);

pub(super) struct Track<'a> {
    pub series: Series,
    pub meter: Option<&'a Meter>,
    pub limit: Limit,
    pub held: Occupancy,
    /// For jobs: the places that are known to be held, where `held` has all that may be.
    pub surely_held: Occupancy,
    /// The latest report of more use than we had counted.
    pub reports: HashMap<HolderId, Report>,
    /// The latest spell of refusals by this limit.
    pub spells: HashMap<HolderId, Span>,
    /// The only holders that are tallied, where the fold follows a few.
    followed: Option<Vec<HolderId>>,
    tallies: HashMap<HolderId, Tally>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    pub at: Moment,
    pub used: u64,
    /// After this the report says nothing about the present.
    pub until: Moment,
}

impl<'a> Track<'a> {
    pub fn new(series: Series, meter: Option<&'a Meter>, limit: Limit, follow: &[(Series, HolderId)]) -> Self {
        let own = follow.iter().filter(|(followed, _)| *followed == series).map(|(_, holder)| *holder);
        Self {
            followed: (!follow.is_empty()).then(|| own.collect()),
            series,
            meter,
            limit,
            held: Occupancy::default(),
            surely_held: Occupancy::default(),
            reports: HashMap::default(),
            spells: HashMap::default(),
            tallies: HashMap::default(),
        }
    }

    pub fn release_until(&mut self, now: Moment) {
        self.held.release_until(now);
        self.surely_held.release_until(now);
    }

    /// What a holder has in use, as a tally with nothing else in it.
    pub fn level(&self, holder: HolderId, at: Moment, clock: &VendorClock) -> Tally {
        let (most, limit) = (self.held.count(holder), self.limit.at(at));
        let enforced = most.min(limit.unwrap_or(most));
        let (counted, at_most) = match self.meter {
            Some(meter) if meter.job.is_some() => {
                let sure = self.surely_held.count(holder);
                (sure.max(enforced), sure < enforced)
            }
            Some(Meter { kind: MeterKind::Fixed, window: Some(window), .. }) if clock.is_blurred(at, *window) => {
                (enforced, false)
            }
            _ => (most, false),
        };
        Tally { holder, counted, at_most, limit, ..Tally::default() }
    }

    pub fn add(&mut self, tally: Tally) {
        if self.followed.as_ref().is_none_or(|followed| followed.contains(&tally.holder)) {
            self.tallies.entry(tally.holder).and_modify(|own| own.absorb(&tally)).or_insert(tally);
        }
    }

    /// Opens a step with what is still held from the one before. The windows of subjects and keys are left out unless
    /// followed: they would double the rollups, and a peak always falls on a call.
    pub fn carry(&mut self, at: Moment, clock: &VendorClock) {
        let is_window = self.meter.is_some_and(|meter| meter.kind.is_counted_window());
        let holders = match &self.followed {
            Some(followed) => followed.iter().copied().filter(|holder| self.held.count(*holder) > 0).collect(),
            None if is_window && !self.series.scope().is_whole() => Vec::new(),
            None => self.held.holders().collect(),
        };
        for holder in holders {
            self.add(self.level(holder, at, clock));
        }
    }

    pub fn note_refusal(&mut self, holder: HolderId, at: Moment) {
        let spell = self.spells.entry(holder).or_insert(Span::new(at, at));
        *spell = Span::new(if at - spell.to > SPELL_GAP { at } else { spell.from }, at);
    }

    pub fn close(&mut self, start: Moment) -> Option<Cell> {
        if self.tallies.is_empty() {
            return None;
        }
        let mut tallies: Vec<Tally> = self.tallies.drain().map(|(_, tally)| tally).collect();
        // Tallies are large, and this moves each only once.
        tallies.sort_by_cached_key(|tally| tally.holder);
        Some(Cell { series: self.series.clone(), start, tallies })
    }
}
