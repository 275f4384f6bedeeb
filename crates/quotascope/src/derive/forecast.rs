//! Forecasts from the stored peaks of a gauge.

use limits::forecast::{Forecast, Horizon};
use limits::reading::Reading;
use limits::{Gauge, Moment, Series};

use crate::settings::Connection;
use crate::store::History;
use crate::{Result, Service};

impl Service {
    /// It comes with the readings of the moment, so it costs no more than they do.
    pub fn forecast(&self, connection: &Connection, gauge: &Gauge) -> Result<Forecast> {
        let present = self.present(connection)?;
        let row = present.row(gauge);
        Ok(row.map_or(Forecast::Unknown, |row| row.forecast.clone()))
    }
}

pub(super) fn of(connection: &Connection, history: History<'_>, reading: &Reading, now: Moment) -> Result<Forecast> {
    let meter = connection.profile.meter(&reading.gauge.meter);
    let Some(horizon) = meter.and_then(Horizon::of) else { return Ok(Forecast::Unknown) };
    let series = history.series_id(&Series::Gauge(reading.gauge.clone()))?;
    let steps = history.steps(series, reading.holder, horizon.span(now), horizon.step)?;
    // A call that creates an agent leaves a tally too, but no count.
    let known = steps.into_iter().filter(|(_, tally)| tally.reported.is_some() || tally.counted > 0);
    let peaks: Vec<_> = known.map(|(start, tally)| (start, tally.peak())).collect();
    Ok(horizon.forecast(reading, &peaks, now))
}
