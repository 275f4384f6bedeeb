//! How far the vendor's clock is from ours. Fixed windows begin on the vendor's.

use crate::{Exchange, HolderId, Moment, Wait, headers};

/// About the longest that a call takes to reach the vendor.
const TRAVEL: Wait = Wait(250);

/// `Date` is stamped at some moment of a call and cut to the second, so each call only bounds the skew. The bounds of
/// this minute and the last are combined; a longer memory would make the result depend on where a fold began.
#[derive(Default)]
pub(crate) struct VendorClock {
    minute: Moment,
    bounds: [Option<(Wait, Wait)>; 2],
    /// This minute's last call: when it began, its key, and what its window had left.
    last: Option<(Moment, Option<HolderId>, u64)>,
}

impl VendorClock {
    pub fn observe(&mut self, exchange: &Exchange, remaining: Option<u64>) {
        let minute = exchange.at.floor(Wait::MINUTE);
        if minute != self.minute {
            self.bounds = [None, self.bounds[0].filter(|_| minute - self.minute == Wait::MINUTE)];
            (self.minute, self.last) = (minute, None);
        }
        let Some(date) = headers::date(&exchange.headers) else { return };
        let latest = exchange.duration.map_or(exchange.at + Wait::MINUTE, |_| exchange.end());
        let own = (date - latest, date + Wait::SECOND - exchange.at);
        self.bounds[0] = Some(self.bounds[0].map_or(own, |bounds| tighter(bounds, own)));

        let this = remaining.map(|remaining| (exchange.at, exchange.key, remaining));
        if let Some(((before, key, left), remaining)) = std::mem::replace(&mut self.last, this).zip(remaining)
            && key == exchange.key
            && remaining > left.saturating_add(1)
        {
            self.saw_edge(before, exchange.at);
        }
    }

    /// A key had more left than at its call before, so a window began between the two. That sharpens a skew that
    /// `Date` has shown, but is too easily upset by a slow network to show one by itself.
    fn saw_edge(&mut self, after: Moment, by: Moment) {
        let is_skewed = |(least, most): &(Wait, Wait)| *least > Wait::ZERO || *most <= Wait::ZERO;
        let Some((least, most)) = self.bounds[0].filter(is_skewed) else { return };
        let second = (by + most).floor(Wait::SECOND);
        let sharper = tighter((least, most), (second - by, second - after));
        if sharper.0 <= sharper.1 && second - Wait::SECOND < after + least {
            self.bounds[0] = Some(sharper);
        }
    }

    /// Zero for as long as the evidence allows it.
    pub fn skew(&self) -> Wait {
        match self.bounds.into_iter().flatten().reduce(tighter) {
            Some((least, most)) if least > Wait::ZERO || most <= Wait::ZERO => Wait((least.0 + most.0) / 2),
            _ => Wait::ZERO,
        }
    }

    /// Whether the vendor may have counted some of the calls so far in another window than we did.
    pub fn is_blurred(&self, at: Moment, window: Wait) -> bool {
        self.skew() != Wait::ZERO || self.window_end(at, window) - at <= TRAVEL
    }

    /// When the vendor's window around this moment ends, on our clock.
    pub fn window_end(&self, at: Moment, window: Wait) -> Moment {
        let skew = self.skew();
        (at + skew).floor(window) + window - skew
    }
}

fn tighter(a: (Wait, Wait), b: (Wait, Wait)) -> (Wait, Wait) {
    (a.0.max(b.0), a.1.min(b.1))
}
