//! Time zones as people name them, and times as a sentence gives them.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, FixedOffset, NaiveDateTime};
use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use crate::{Moment, Span, Wait};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Zone(TimeZone);

/// People say "CET" and "EST" all year and mean the clock on the wall, so each stands for its region.
const REGIONS: [(&[&str], &str); 13] = [
    (&["utc", "gmt", "z"], "UTC"),
    (&["bst"], "Europe/London"),
    (&["wet", "west"], "Europe/Lisbon"),
    (&["cet", "cest"], "Europe/Berlin"),
    (&["eet", "eest"], "Europe/Athens"),
    (&["et", "est", "edt"], "America/New_York"),
    (&["ct", "cst", "cdt"], "America/Chicago"),
    (&["mt", "mst", "mdt"], "America/Denver"),
    (&["pt", "pst", "pdt"], "America/Los_Angeles"),
    (&["ist"], "Asia/Kolkata"),
    (&["sgt"], "Asia/Singapore"),
    (&["jst"], "Asia/Tokyo"),
    (&["aest", "aedt"], "Australia/Sydney"),
];

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    pub fn local(&self, at: Moment) -> DateTime<FixedOffset> {
        let offset = FixedOffset::east_opt(self.0.to_offset(timestamp(at)).seconds());
        offset.map_or(at.utc().fixed_offset(), |offset| at.utc().with_timezone(&offset))
    }

    /// The moments at which the clock showed this, latest first. The end of summer time repeats an hour, and a time
    /// that its start skips is read off a clock that was not put forward.
    pub fn moments(&self, shown: NaiveDateTime) -> Vec<Moment> {
        let shown = Moment::from(shown.and_utc());
        let offsets = match self.0.to_ambiguous_timestamp(Offset::UTC.to_datetime(timestamp(shown))).offset() {
            AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Gap { before: offset, .. } => vec![offset],
            AmbiguousOffset::Fold { before, after } => vec![after, before],
        };
        offsets.into_iter().map(|offset| shown - Wait::seconds(offset.seconds().into())).collect()
    }

    /// `09:04 CET`.
    pub fn minute(&self, at: Moment) -> String {
        let (local, rule) = (self.local(at), self.0.to_offset_info(timestamp(at)));
        match rule.abbreviation() {
            name if name.starts_with(char::is_alphabetic) => format!("{} {name}", local.format("%H:%M")),
            _ => local.format("%H:%M UTC%:z").to_string(),
        }
    }

    /// `on 31 December 2026 between 09:03 and 09:05 UTC`.
    pub fn during(&self, span: Span) -> String {
        let (from, to) = (self.local(span.from), self.local(span.to));
        let day = |time: DateTime<FixedOffset>| time.format("%-d %B %Y");
        let start =
            if from.offset() == to.offset() { from.format("%H:%M").to_string() } else { self.minute(span.from) };
        let end = self.minute(span.to);
        if span.from.floor(Wait::MINUTE) == span.to.floor(Wait::MINUTE) {
            format!("on {} at {end}", day(from))
        } else if from.date_naive() == to.date_naive() {
            format!("on {} between {start} and {end}", day(from))
        } else {
            format!("between {} at {start} and {} at {end}", day(from), day(to))
        }
    }
}

impl FromStr for Zone {
    type Err = String;

    /// `Europe/Berlin`, `CET`, `+01:00` or `UTC+1`, in any case.
    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase();
        let name = REGIONS.iter().find(|(names, _)| names.contains(&lower.as_str())).map_or(text, |(_, name)| name);
        offset(lower.trim_start_matches("utc").trim_start_matches("gmt"))
            .map(TimeZone::fixed)
            .or_else(|| TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()))
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a time zone. Give one such as UTC, CET, Europe/Berlin or +01:00."))
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.iana_name() {
            Some(name) => name.fmt(f),
            None => self.local(Moment::FIRST).offset().fmt(f),
        }
    }
}

fn timestamp(at: Moment) -> Timestamp {
    Timestamp::from_millisecond(at.0).unwrap_or_default()
}

fn offset(text: &str) -> Option<Offset> {
    let (sign, digits) = text.split_at_checked(1)?;
    let (hours, minutes) =
        digits.split_once(':').or(digits.split_at_checked(2).filter(|_| digits.len() == 4)).unwrap_or((digits, "00"));
    let offset: FixedOffset = format!("{sign}{hours:0>2}:{minutes}").parse().ok()?;
    Offset::from_seconds(offset.local_minus_utc()).ok().filter(|_| (1..=2).contains(&hours.len()))
}
