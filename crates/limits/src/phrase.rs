//! Reads what support types into search, such as "cust-5747 around 9:00" or "yesterday 21:15 CET".

use chrono::{Datelike, Days, Month, NaiveDate, NaiveTime, TimeDelta, Weekday};

use crate::{Moment, Span, Wait, Zone};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    /// What is neither a time nor filler: names, request ids and key hints.
    pub terms: Vec<String>,
    /// The times that it can mean, latest first. A time without a day can mean any of the last month's.
    pub times: Vec<Span>,
    /// The zone that it names, or else the reader's.
    pub zone: Zone,
}

/// How far from a remembered time the event may have been.
const ROUGHLY: Wait = Wait::minutes(30);
const DAYS_BACK: u64 = 31;

const BEFORE_AN_HOUR: [&str; 5] = ["around", "about", "at", "near", "~"];
const FILLER: [&str; 22] = [
    "on", "in", "the", "this", "last", "saw", "sees", "got", "gets", "had", "was", "an", "a", "error", "errors",
    "refused", "customer", "key", "request", "o'clock", "429", "429s",
];
const HOURS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

#[derive(Default)]
struct Parts {
    terms: Vec<String>,
    exact: Option<Moment>,
    day: Option<Day>,
    clock: Option<NaiveTime>,
    /// Whether the clock's hour could be before or after noon.
    either_half: bool,
    afternoon: Option<bool>,
    zone: Option<Zone>,
}

#[derive(Clone, Copy)]
enum Day {
    Date(NaiveDate),
    Back(u64),
    Weekday(Weekday),
    OfMonth(Month, u32),
}

impl Phrase {
    pub fn read(text: &str, now: Moment, zone: Zone) -> Self {
        let words: Vec<_> = text
            .split_whitespace()
            .map(|word| word.trim_matches(|c| ",;?!\"“”()…".contains(c)).trim_end_matches('.'))
            .collect();
        let lower: Vec<_> = words.iter().map(|word| word.to_lowercase()).collect();
        let lower: Vec<_> = lower.iter().map(String::as_str).collect();
        let (mut parts, mut next) = (Parts::default(), 0);
        while next < words.len() {
            let taken = parts.take(&lower[next..], now);
            if taken.is_none() && !words[next].is_empty() && !FILLER.contains(&lower[next]) {
                parts.terms.push(words[next].into());
            }
            next += taken.unwrap_or(1);
        }
        let zone = parts.zone.take().unwrap_or(zone);
        Self { times: parts.times(now, &zone), terms: parts.terms, zone }
    }
}

impl Parts {
    /// Takes the part of a time that the words begin with, and says how many words that was.
    fn take(&mut self, words: &[&str], now: Moment) -> Option<usize> {
        let (word, next) = (words[0], words.get(1).copied().unwrap_or_default());
        if let Some(end) = words.iter().take(3).position(|word| *word == "ago")
            && let Ok(wait) = humantime::parse_duration(&words[..end].concat())
        {
            self.exact = Some(now - Wait::from(wait));
            return Some(end + 1);
        }
        if let Some((day, taken)) = day(words) {
            self.day = Some(day);
            return Some(taken);
        }
        match word {
            "am" | "a.m" | "morning" => self.afternoon = Some(false),
            "pm" | "p.m" | "afternoon" | "evening" | "tonight" => self.afternoon = Some(true),
            _ if BEFORE_AN_HOUR.contains(&word) => return Some(if self.take_hour(next).is_some() { 2 } else { 1 }),
            _ if matches!(next, "am" | "pm" | "a.m" | "p.m" | "o'clock") && self.take_hour(word).is_some() => {}
            // A zone follows its time, so that a customer can be called "pt" or "Japan".
            _ if self.clock.is_some() && word.parse::<Zone>().is_ok() => self.zone = word.parse().ok(),
            _ => match word.split_once('t').and_then(|(date, clock)| Some((date.parse().ok()?, clock))) {
                Some((date, clock)) => {
                    self.take_clock(clock)?;
                    (self.day, self.either_half) = (Some(Day::Date(date)), false);
                }
                None => self.take_clock(word)?,
            },
        }
        Some(1)
    }

    /// `9` or `nine`.
    fn take_hour(&mut self, word: &str) -> Option<()> {
        let hour = word.parse().ok().or_else(|| Some(HOURS.iter().position(|hour| *hour == word)? as u32 + 1))?;
        self.take_clock(&format!("{hour}:00"))
    }

    /// `21:15`, `9:00:05.2`, `9pm`, `noon` or `21:15+01:00`.
    fn take_clock(&mut self, word: &str) -> Option<()> {
        let word = if word == "noon" {
            "12:00pm"
        } else if word == "midnight" {
            "00:00"
        } else {
            word
        };
        let (digits, suffix) =
            word.split_at(word.find(|c: char| !c.is_ascii_digit() && !":.".contains(c)).unwrap_or(word.len()));
        let half = matches!(suffix, "am" | "pm").then_some(suffix == "pm");
        let zone = if half.is_some() || suffix.is_empty() { None } else { Some(suffix.parse().ok()?) };
        let whole = if half.is_some() && !digits.contains(':') { format!("{digits}:00") } else { digits.into() };
        self.clock = Some(whole.parse().ok()?);
        self.either_half = !digits.starts_with('0') && digits.split(':').next()?.parse::<u32>().ok()? <= 12;
        (self.afternoon, self.zone) = (half.or(self.afternoon), zone.or(self.zone.take()));
        Some(())
    }

    fn times(&self, now: Moment, zone: &Zone) -> Vec<Span> {
        let around = |at: Moment| Span::new(at - ROUGHLY, at + ROUGHLY);
        if let Some(at) = self.exact {
            return vec![around(at)];
        }
        let today = zone.local(now).date_naive();
        let past = (0..=366).filter_map(|back| today.checked_sub_days(Days::new(back)));
        let days: Vec<_> = match self.day {
            Some(Day::Date(date)) => vec![date],
            Some(Day::Back(back)) => past.skip(back as usize).take(1).collect(),
            Some(Day::Weekday(weekday)) => past.filter(|day| day.weekday() == weekday).take(2).collect(),
            Some(Day::OfMonth(month, number)) => {
                past.filter(|day| (day.month(), day.day()) == (month.number_from_month(), number)).take(1).collect()
            }
            None if self.clock.is_some() => past.take(DAYS_BACK as usize).collect(),
            None => Vec::new(),
        };
        let on = |day: NaiveDate, clock: NaiveTime| zone.moments(day.and_time(clock));
        let start = |day: NaiveDate| on(day, NaiveTime::MIN).pop();
        let spans = days.into_iter().flat_map(|day| match self.clock {
            Some(clock) => self.halves(clock).into_iter().flat_map(|clock| on(day, clock)).map(around).collect(),
            None => {
                Vec::from_iter(start(day).zip(day.succ_opt().and_then(start)).map(|(from, to)| Span::new(from, to)))
            }
        });
        let (begun, coming): (Vec<_>, Vec<_>) = spans.partition(|span| span.from <= now);
        if begun.is_empty() { coming } else { begun }
    }

    /// The later one first.
    fn halves(&self, clock: NaiveTime) -> Vec<NaiveTime> {
        let other = clock + TimeDelta::hours(12);
        match (self.either_half, self.afternoon) {
            (_, Some(true)) => vec![clock.max(other)],
            (true, Some(false)) => vec![clock.min(other)],
            (true, None) => vec![clock.max(other), clock.min(other)],
            (false, _) => vec![clock],
        }
    }
}

/// `yesterday`, `thursday`, `2026-12-31`, `31 Dec` or `December 31st 2026`, and how many words it is.
fn day(words: &[&str]) -> Option<(Day, usize)> {
    let of_month = |month: &str, number: &str| {
        let (month, number): (Month, u32) =
            (month.parse().ok()?, number.trim_end_matches(char::is_alphabetic).parse().ok()?);
        let year = words.get(2).filter(|year| year.len() == 4).and_then(|year| year.parse().ok());
        match year {
            Some(year) => Some((Day::Date(NaiveDate::from_ymd_opt(year, month.number_from_month(), number)?), 3)),
            None => (1..=31).contains(&number).then_some((Day::OfMonth(month, number), 2)),
        }
    };
    match *words {
        ["today", ..] => Some((Day::Back(0), 1)),
        ["yesterday", ..] => Some((Day::Back(1), 1)),
        [first, ..] => {
            let date = first.parse().ok().filter(|date: &NaiveDate| (1970..2200).contains(&date.year()));
            let alone = date.map(Day::Date).or_else(|| first.parse().ok().map(Day::Weekday));
            let pair = || words.get(1).and_then(|second| of_month(first, second).or_else(|| of_month(second, first)));
            alone.map(|day| (day, 1)).or_else(pair)
        }
        [] => None,
    }
}
