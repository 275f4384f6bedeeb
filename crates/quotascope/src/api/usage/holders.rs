//! The table of a series' holders, and the page of one of them.

use std::sync::Arc;

use foldhash::HashMap;
use limits::{HolderId, Scope, Series, Span, Tally};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::gauges::gauges;
use super::place::Place;
use super::{Peak, SCREEN_BUDGET};
use crate::api::status::ReadingView;
use crate::api::{Caller, Range, Role, UseCase};
use crate::store::{History, Holder};
use crate::{Result, Service, derive};

const PAGE: usize = 100;
/// Each page ranks every holder again, so pages grow for whoever reads far, as an export does.
const LARGEST_PAGE: usize = 10_000;

#[derive(Serialize, Deserialize, TS)]
pub struct ListHolders {
    pub connection: String,
    pub series: Series,
    pub range: Range,
    pub sort: HolderSort,
    pub descending: bool,
    /// Keeps the holders whose name has this in it.
    pub filter: String,
    pub cursor: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HolderSort {
    Name,
    Peak,
    Calls,
    Refused,
    LastCall,
}

#[derive(Serialize, Deserialize, TS)]
pub struct HolderTable {
    pub rows: Vec<Peak>,
    pub next: Option<String>,
    pub total: usize,
}

#[derive(Serialize, Deserialize, TS)]
pub struct GetHolder {
    pub connection: String,
    pub scope: Scope,
    pub holder: HolderId,
    pub range: Range,
}

#[derive(Serialize, Deserialize, TS)]
pub struct HolderPage {
    pub holder: Holder,
    /// Its calls in the range, and in all history.
    pub traffic: Option<Peak>,
    pub ever: Option<Peak>,
    /// Each gauge that it used in the range, the most pressed first.
    pub peaks: Vec<Peak>,
    pub now: Vec<ReadingView>,
}

impl UseCase for ListHolders {
    type Reply = HolderTable;
    const ROLE: Role = Role::Viewer;

    fn run(self, service: &Arc<Service>, _: &Caller) -> Result<HolderTable> {
        let connection = service.connection(&self.connection)?;
        let place @ Place { skip, span } = Place::of(self.cursor.as_deref(), &self.range)?;
        service.store.read(&connection, |history| {
            let series = std::slice::from_ref(&self.series);
            let filter = self.filter.trim();
            let by_name = || -> Result<HashMap<HolderId, u64>> {
                let like = |history: History<'_>| history.holders_like(self.series.scope(), filter, usize::MAX);
                Ok(service.store.read(&connection, like)?.into_iter().zip(1..).collect())
            };
            let (tallies, by_name) = std::thread::scope(|scope| {
                let names = (self.sort == HolderSort::Name || !filter.is_empty()).then(|| scope.spawn(by_name));
                let tallies = derive::peaks((&connection, history), series, span, None, SCREEN_BUDGET);
                (tallies, names.map(|names| names.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
            });
            let (tallies, by_name) = (tallies?.remove(0), by_name.transpose()?.unwrap_or_default());
            let mut ranks: Vec<_> = (tallies.iter().enumerate())
                .filter(|(_, tally)| filter.is_empty() || by_name.contains_key(&tally.holder))
                .map(|(index, tally)| (self.rank(tally, &by_name), tally.holder, index))
                .collect();
            let (total, end) = (ranks.len(), skip.saturating_add((skip / 2).clamp(PAGE, LARGEST_PAGE)));
            if end < total {
                ranks.select_nth_unstable(end);
                ranks.truncate(end);
            }
            ranks.sort_unstable();
            let rows =
                ranks.iter().skip(skip).map(|rank| Peak::of(&connection, history, &self.series, &tallies[rank.2]));
            Ok(HolderTable { rows: rows.collect::<Result<_>>()?, next: place.next(end, total), total })
        })
    }
}

impl ListHolders {
    /// The lowest comes first.
    fn rank(&self, tally: &Tally, by_name: &HashMap<HolderId, u64>) -> (u64, u64) {
        let (first, second) = match self.sort {
            HolderSort::Name => (by_name.get(&tally.holder).copied().unwrap_or(0), 0),
            HolderSort::Peak => (tally.peak(), tally.calls),
            HolderSort::Calls => (tally.calls, 0),
            HolderSort::Refused => (tally.refused, tally.calls),
            HolderSort::LastCall => (tally.last.map_or(0, |last| last.0.unsigned_abs()), 0),
        };
        if self.descending { (u64::MAX - first, u64::MAX - second) } else { (first, second) }
    }
}

impl UseCase for GetHolder {
    type Reply = HolderPage;
    const ROLE: Role = Role::Viewer;

    fn run(self, service: &Arc<Service>, _: &Caller) -> Result<HolderPage> {
        let (connection, span) = (service.connection(&self.connection)?, self.range.span()?);
        let present = service.present(&connection)?;
        service.store.read(&connection, |history| {
            let traffic = Series::Traffic(self.scope);
            let own = gauges(&connection, history)?.into_iter().filter(|gauge| gauge.scope == self.scope);
            let series: Vec<Series> = own.map(Series::Gauge).chain([traffic.clone()]).collect();
            let tallies = derive::peaks((&connection, history), &series, span, Some(self.holder), SCREEN_BUDGET)?;
            let peak = |series: &Series, tallies: &[Tally]| {
                tallies.first().map(|tally| Peak::of(&connection, history, series, tally))
            };
            let mut peaks: Vec<Peak> = series
                .iter()
                .zip(&tallies)
                .filter_map(|(series, tallies)| peak(series, tallies))
                .collect::<Result<_>>()?;
            let in_range = peaks.pop_if(|peak| peak.series == traffic);
            peaks.sort_by(|a, b| b.pressure.total_cmp(&a.pressure));
            let now = present
                .rows
                .iter()
                .filter(|row| (row.reading.gauge.scope, row.reading.holder) == (self.scope, self.holder));
            Ok(HolderPage {
                holder: history.holder(self.scope, self.holder)?,
                traffic: in_range,
                ever: peak(&traffic, &history.totals(history.series_id(&traffic)?, Span::ALL, Some(self.holder))?)
                    .transpose()?,
                peaks,
                now: now.map(|row| ReadingView::of(&connection, history, row)).collect::<Result<_>>()?,
            })
        })
    }
}
