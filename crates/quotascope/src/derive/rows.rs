//! Turns the fold's levels and the vendor's samples into the rows of the present.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use limits::fold::{Folded, Level, Sample};
use limits::forecast::Forecast;
use limits::profile::Meter;
use limits::reading::{Reading, Watch};
use limits::{Gauge, HolderId, Moment, Profile, Series, Tally, Wait};

use super::Row;
use crate::courtesy::give_way;
use crate::settings::{Connection, KeyKind};

/// A window shorter than this is empty at most moments, so it is read as its peak over this long.
pub(super) const GLANCE: Wait = Wait::seconds(10);
/// A model or resource that has not been reported for this long is no longer listed.
const FORGOTTEN_AFTER: Wait = Wait::DAY;

/// `glance` is the fold of the last [`GLANCE`], and `stored` has the samples from before it.
pub(super) fn of(
    connection: &Connection,
    levels: Vec<Level>,
    glance: Folded,
    mut stored: HashMap<(Gauge, HolderId), Sample>,
    watch: Watch,
) -> Vec<Row> {
    let levels = with_short_peaks(connection, levels, &glance);
    stored.extend(glance.samples);
    in_order(connection, readings(&connection.profile, levels, stored, watch), watch.now)
}

pub(super) fn is_short(meter: &Meter) -> bool {
    meter.window.is_some_and(|window| window < GLANCE)
}

fn with_short_peaks(connection: &Connection, mut levels: Vec<Level>, glance: &Folded) -> Vec<Level> {
    let is_short = |gauge: &Gauge| connection.profile.meter(&gauge.meter).is_some_and(is_short);
    let mut short = by_holder(levels.extract_if(.., |level| is_short(&level.gauge)));
    for cell in &glance.cells {
        let Series::Gauge(gauge) = &cell.series else { continue };
        if !is_short(gauge) {
            continue;
        }
        for tally in &cell.tallies {
            let empty =
                || Level { gauge: gauge.clone(), tally: Tally { counted: 0, ..*tally }, report: None, spell: None };
            let level = short.entry((gauge.clone(), tally.holder)).or_insert_with(empty);
            level.tally.counted = level.tally.counted.max(tally.counted);
        }
    }
    levels.extend(short.into_values());
    levels
}

fn by_holder(levels: impl Iterator<Item = Level>) -> HashMap<(Gauge, HolderId), Level> {
    levels.map(|level| ((level.gauge.clone(), level.tally.holder), level)).collect()
}

fn readings(
    profile: &Profile,
    mut levels: Vec<Level>,
    samples: HashMap<(Gauge, HolderId), Sample>,
    watch: Watch,
) -> impl Iterator<Item = Reading> {
    let is_sampled = |level: &mut Level| samples.contains_key(&(level.gauge.clone(), level.tally.holder));
    let mut sampled = by_holder(levels.extract_if(.., is_sampled));
    let from_samples = samples.into_iter().filter_map(move |(key, sample)| {
        let (limit, spell) = sampled.remove(&key).map_or((None, None), |level| (level.tally.limit, level.spell));
        let is_listed = key.0.split.is_empty() || watch.now - sample.at < FORGOTTEN_AFTER;
        let meter = profile.meter(&key.0.meter).filter(|_| is_listed)?;
        Some(Reading::sampled(meter, Reading::unknown(key.0, key.1, limit, spell, watch.now), &sample, watch))
    });
    let from_levels = levels.into_iter().filter_map(move |level| {
        profile.meter(&level.gauge.meter).map(|meter| match meter.kind.is_sampled() {
            true => Reading::unknown(level.gauge, level.tally.holder, level.tally.limit, level.spell, watch.now),
            false => Reading::counted(meter, &level, watch),
        })
    });
    let is_shown = |own: &Reading| own.gauge.scope.is_whole() || own.used > Some(0) || own.refusing.is_some();
    from_samples.chain(from_levels).filter(is_shown)
}

fn in_order(connection: &Connection, readings: impl Iterator<Item = Reading>, now: Moment) -> Vec<Row> {
    let profile = &connection.profile;
    let mut gauges: BTreeMap<_, Vec<Reading>> = BTreeMap::new();
    for reading in readings {
        give_way();
        let Gauge { meter, split, scope } = &reading.gauge;
        let Some(position) = profile.meters.iter().position(|own| own.name == *meter) else { continue };
        gauges.entry((position, split.clone(), Reverse(*scope))).or_default().push(reading);
    }
    let mut rows = Vec::with_capacity(gauges.values().map(Vec::len).sum());
    for ((position, ..), mut readings) in gauges {
        let meter = &profile.meters[position];
        let is_polled = profile.listings.iter().any(|listing| listing.meter == meter.name)
            && connection.credential(KeyKind::Admin).is_some();
        readings.sort_by_cached_key(|reading| (Reverse(reading.used), reading.holder));
        for reading in readings {
            give_way();
            let is_watched = reading.as_of.is_some() || reading.refusing.is_some() || is_polled;
            let severity = reading.severity(meter, connection.levels(meter), now);
            rows.push(Row { severity, forecast: Forecast::Unknown, is_watched, is_accepted: false, reading });
        }
    }
    rows
}
