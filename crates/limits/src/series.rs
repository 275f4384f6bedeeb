//! What is tallied over time, and the tally of one holder in one step of time.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::profile::FindingKind;
use crate::{Cause, HolderId, Moment, Scope};

/// One meter in one scope: the thing that a chart or a table of holders shows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Gauge {
    #[ts(type = "string")]
    pub meter: CompactString,
    /// The model or resource, or empty.
    #[serde(default)]
    #[ts(type = "string")]
    pub split: CompactString,
    pub scope: Scope,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Series {
    Gauge(Gauge),
    /// Every call but the console's own, whatever limits it met.
    Traffic(Scope),
    /// The refusals with one cause.
    Cause(Cause),
    /// The calls or jobs that show one habit.
    Finding(FindingKind),
}

/// Stored by position, like an exchange.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub holder: HolderId,
    /// The most that we counted, and the most that the vendor reported.
    pub counted: u64,
    pub reported: Option<u64>,
    /// Whether the counted peak is only an upper bound.
    pub at_most: bool,
    /// The limit in force at the peak.
    pub limit: Option<u64>,
    pub calls: u64,
    /// Those of the calls that any limit refused, and those that this one did.
    pub refused: u64,
    pub caused: u64,
    /// Calls that went wrong without being refused.
    pub failed: u64,
    /// When the last call began. Kept for traffic only.
    pub last: Option<Moment>,
}

/// The tallies of one series in one step of time, in order of holder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub series: Series,
    pub start: Moment,
    pub tallies: Vec<Tally>,
}

impl Gauge {
    pub fn new(meter: &str, scope: Scope) -> Self {
        Self { meter: meter.into(), split: CompactString::default(), scope }
    }

    /// `chat`, or `tokens (gpt-4o)`.
    pub fn title(&self) -> String {
        Self::title_of(&self.meter, &self.split)
    }

    pub fn title_of(meter: &str, split: &str) -> String {
        if split.is_empty() { meter.into() } else { format!("{meter} ({split})") }
    }
}

impl Series {
    pub fn scope(&self) -> Scope {
        match self {
            Self::Gauge(gauge) => gauge.scope,
            Self::Traffic(scope) => *scope,
            Self::Cause(_) | Self::Finding(_) => Scope::Organization,
        }
    }
}

impl Tally {
    /// Where the vendor reported more than we counted, the vendor is right.
    pub fn peak(&self) -> u64 {
        self.counted.max(self.reported.unwrap_or(0))
    }

    /// The peak as a share of its limit.
    pub fn share(&self) -> f64 {
        self.limit.filter(|limit| *limit > 0).map_or(0.0, |limit| self.peak() as f64 / limit as f64)
    }

    /// How hard a holder pressed on its limit, for ranking: its share, and a little more for each refusal. A lone call
    /// fills a limit of 1, which means nothing.
    pub fn pressure(&self) -> f64 {
        let share = if self.limit == Some(1) && self.caused == 0 { 0.0 } else { self.share().min(1.0) };
        if self.caused == 0 { share } else { share + self.caused as f64 / (self.caused as f64 + 100.0) }
    }

    /// Takes in the same holder's tally of another time. Peaks keep their maximum, and calls add up.
    #[inline]
    pub fn absorb(&mut self, other: &Self) {
        // Limits seldom differ and bounds are rare, so asking that first spares the CPU a guess at the higher peak.
        if self.limit != other.limit {
            self.limit = (self.peak(), self.limit).max((other.peak(), other.limit)).1;
        }
        if self.at_most != other.at_most {
            // Of two equal peaks, a sure one outranks a bound.
            self.at_most = !(self.counted, !self.at_most).max((other.counted, !other.at_most)).1;
        }
        self.counted = self.counted.max(other.counted);
        self.reported = self.reported.max(other.reported);
        self.calls += other.calls;
        self.refused += other.refused;
        self.caused += other.caused;
        self.failed += other.failed;
        self.last = self.last.max(other.last);
    }
}
