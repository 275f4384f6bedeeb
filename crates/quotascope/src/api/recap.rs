//! What happened lately, for someone who comes back after the warnings have passed.

use std::sync::Arc;

use limits::reading::Severity;
use limits::words::{counted, length, number};
use limits::{Gauge, Scope, Span, Wait};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Range;
use crate::alerts::{Alert, Alerts, WarningKind};
use crate::settings::Connection;
use crate::{Result, Service, clock};

/// The longer ranges to look back over, as a screen names them.
const LOOKS: [(&str, Wait); 3] = [("1h", Wait::HOUR), ("6h", Wait::minutes(360)), ("24h", Wait::DAY)];

#[derive(Serialize, Deserialize, TS)]
pub struct Recap {
    pub sentence: String,
    /// Which limit refused the most, where that is known.
    pub detail: Option<String>,
    /// The range that it is about, where the chosen one misses most of the last day's refusals.
    pub longer_range: Option<String>,
    /// The connection and the limit that it is worth asking the vendor to raise.
    pub draft: Option<(String, Gauge)>,
}

/// The last day's alerts that are over, except those of refusals, which a [`Recap`] sums up.
#[derive(Serialize, Deserialize, TS)]
pub struct PassedAlerts {
    pub sentence: String,
    /// What the worst of them said, and when it was open.
    pub worst: String,
    pub span: Span,
}

impl PassedAlerts {
    pub(super) fn of(service: &Service, connection: Option<&str>) -> Result<Option<Self>> {
        let now = clock::now();
        let mut alerts = service.store.read_all(|db| Alerts(db).resolved_since(connection, now - Wait::DAY))?;
        alerts.retain(|alert| {
            alert.life.worst >= Severity::Warning
                && !matches!(alert.warning.kind, WarningKind::Refusing | WarningKind::Burst)
        });
        let sentence = format!("{} came and went in the last 24 h.", counted(alerts.len() as u64, "alert"));
        let worst = alerts.into_iter().max_by_key(|alert| (alert.life.worst, alert.life.resolved_at));
        Ok(worst.map(|Alert { warning, life, .. }| Self {
            sentence,
            worst: warning.sentence,
            span: Span::new(life.opened_at, life.resolved_at.unwrap_or(now)),
        }))
    }
}

impl Recap {
    /// None where nothing was refused.
    pub(super) fn of(service: &Service, connections: &[Arc<Connection>], range: &Range) -> Result<Option<Self>> {
        let mut span = range.span()?;
        let mut refused = refused_in(service, connections, span)?;
        let (mut looked, mut longer_range) = (range.length_back(), None);
        if let Some(chosen) = looked.filter(|chosen| *chosen < Wait::DAY) {
            let in_a_day = refused_in(service, connections, Span::ending(span.to, Wait::DAY))?;
            for (name, look) in LOOKS.into_iter().filter(|(_, look)| *look > chosen) {
                if refused * 2 >= in_a_day {
                    break;
                }
                (span, looked, longer_range) = (Span::ending(span.to, look), Some(look), Some(name.into()));
                refused = refused_in(service, connections, span)?;
            }
        }
        if refused == 0 {
            return Ok(None);
        }
        let when = looked.map_or("this range".into(), |looked| match looked {
            Wait::HOUR => "the last hour".into(),
            _ => format!("the last {}", length(looked)),
        });
        let verb = if refused == 1 { "was" } else { "were" };
        let worst = worst_limit(service, connections, span)?;
        let detail = worst.as_ref().map(|(caused, connection, gauge)| {
            format!(
                "The {} limit per {} on {} refused {}.",
                gauge.title(),
                gauge.scope,
                connection.name(),
                number(*caused)
            )
        });
        let draft = worst.filter(|(_, connection, gauge)| {
            connection.profile.meter(&gauge.meter).is_some_and(|meter| !meter.limits.is_empty())
        });
        Ok(Some(Self {
            sentence: format!("{} {verb} refused in {when}.", counted(refused, "call")),
            detail,
            longer_range,
            draft: draft.map(|(_, connection, gauge)| (connection.name().into(), gauge)),
        }))
    }
}

pub(super) fn refused_in(service: &Service, connections: &[Arc<Connection>], span: Span) -> Result<u64> {
    let refused = connections.iter().map(|connection| {
        service.store.read(connection, |history| {
            let totals = history.totals(history.traffic_id(Scope::Organization)?, span, None)?;
            Ok(totals.first().map_or(0, |tally| tally.refused))
        })
    });
    refused.sum()
}

/// Of the limits that everyone shares, the one that refused the most calls, with their number.
fn worst_limit<'a>(
    service: &Service,
    connections: &'a [Arc<Connection>],
    span: Span,
) -> Result<Option<(u64, &'a Connection, Gauge)>> {
    let mut limits = Vec::new();
    for connection in connections {
        service.store.read(connection, |history| {
            for (id, gauge) in history.gauges()?.into_iter().filter(|(_, gauge)| gauge.scope.is_whole()) {
                limits
                    .extend(history.totals(id, span, None)?.first().map(|tally| (tally.caused, &**connection, gauge)));
            }
            Ok(())
        })?;
    }
    Ok(limits.into_iter().filter(|(caused, ..)| *caused > 0).max_by_key(|(caused, ..)| *caused))
}
