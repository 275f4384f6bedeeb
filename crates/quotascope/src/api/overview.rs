//! The Overview screen: what needs attention, the quotas, and where the pressure is.

use std::sync::Arc;

use limits::profile::MeterKind;
use limits::{HolderId, Scope, Series, Span};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::recap::{PassedAlerts, Recap};
use super::refusals::{CauseCount, CountCauses};
use super::status::ReadingView;
use super::usage::Peak;
use super::{Caller, Range, Role, UseCase, tiles};
use crate::alerts::{self, Warning};
use crate::chart::{Canvas, Drawing};
use crate::settings::Connection;
use crate::store::History;
use crate::{Result, Service, derive};

const CLOSEST: usize = 6;

#[derive(Serialize, Deserialize, TS)]
pub struct GetOverview {
    pub connection: Option<String>,
    pub range: Range,
    pub canvas: Canvas,
}

#[derive(Default, Serialize, Deserialize, TS)]
pub struct Overview {
    pub warnings: Vec<Warning>,
    pub recap: Option<Recap>,
    pub passed: Option<PassedAlerts>,
    /// Whether any meter has a fresh reading. Without one, a lack of warnings says nothing.
    pub is_watching: bool,
    pub tiles: Vec<ReadingView>,
    pub busiest: Option<Busiest>,
    /// The subjects, keys and agents that came closest to a limit in the range.
    pub closest: Vec<Peak>,
    pub causes: Vec<CauseCount>,
    /// Whether traffic was watched at any time in the range. If not, those two lists are unknown and not empty.
    pub saw_traffic: bool,
    /// The connections whose traffic nothing is watching now, although they have meters that need it.
    pub need_traffic: Vec<String>,
    pub paused: Vec<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Busiest {
    pub connection: String,
    pub series: Series,
    pub drawing: Drawing,
}

impl UseCase for GetOverview {
    type Reply = Overview;
    const ROLE: Role = Role::Viewer;

    fn run(self, service: &Arc<Service>, caller: &Caller) -> Result<Overview> {
        let span = self.range.span()?;
        let only = self.connection.as_deref();
        let warnings = alerts::with_standing(alerts::warnings(service, only)?, &service.unresolved_alerts(only)?);
        let connections = service.connections(only)?;
        let recap = Recap::of(service, &connections, &self.range)?;
        let mut overview =
            Overview { warnings, recap, passed: PassedAlerts::of(service, only)?, ..Overview::default() };
        let (mut tiles, mut windows) = (Vec::new(), Vec::new());
        for connection in connections {
            let present = service.present(&connection)?;
            service.store.read(&connection, |history| {
                tiles.extend(tiles::candidates(&connection, history, &present, span)?);
                windows.extend(
                    busiest(&connection, history, span)?
                        .map(|(pressure, series)| (pressure, connection.clone(), series)),
                );
                overview.saw_traffic |= !service.watched(&connection, history, span)?.is_empty();
                overview.closest.extend(closest(&connection, history, span)?);
                Ok(())
            })?;
            overview.is_watching |= present.knows_anything();
            let is_polled_only =
                connection.settings.poll_path.is_some() && present.rows.iter().any(|row| row.reading.used.is_some());
            if connection.settings.paused {
                overview.paused.push(connection.name().into());
            } else if !present.watch.sees_traffic() && !is_polled_only {
                overview.need_traffic.push(connection.name().into());
            }
        }

        overview.tiles = tiles::choose(tiles);
        overview.closest.sort_by(|a, b| b.pressure.total_cmp(&a.pressure));
        overview.closest.truncate(CLOSEST);
        overview.causes =
            CountCauses { connection: self.connection.clone(), range: self.range.clone() }.run(service, caller)?;
        if let Some((_, connection, series)) = windows.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
            let follow = [(series.clone(), HolderId::NONE)];
            let chart = service.store.read(&connection, |history| {
                derive::plot(service, (&connection, history), &follow, self.range.closed_span(history)?)
            })?;
            overview.busiest =
                Some(Busiest { connection: connection.name().into(), series, drawing: chart.draw(&self.canvas) });
        }
        Ok(overview)
    }
}

/// The connection's most pressed window. Failing one, a backlog, or else its calls.
fn busiest(connection: &Connection, history: History<'_>, span: Span) -> Result<Option<(f64, Series)>> {
    let mut candidates = Vec::new();
    for (id, series) in history.all_series()? {
        let weight = match &series {
            Series::Gauge(gauge) if gauge.scope.is_whole() => {
                match connection.profile.meter(&gauge.meter).map(|meter| meter.kind) {
                    _ if gauge.scope == Scope::Client => 0.001,
                    Some(MeterKind::Sliding | MeterKind::Fixed | MeterKind::Reported) => 1.0,
                    Some(MeterKind::Backlog | MeterKind::Count) => 0.01,
                    _ => continue,
                }
            }
            Series::Traffic(Scope::Organization) => 0.0,
            _ => continue,
        };
        candidates.extend(history.totals(id, span, None)?.first().map(|tally| (tally.pressure() * weight, series)));
    }
    Ok(candidates.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)))
}

fn closest(connection: &Connection, history: History<'_>, span: Span) -> Result<Vec<Peak>> {
    let parts = history.gauges()?.into_iter().map(|(_, gauge)| gauge).filter(|gauge| !gauge.scope.is_whole());
    Peak::most_pressed(connection, history, &parts.map(Series::Gauge).collect::<Vec<_>>(), span, CLOSEST)
}
