//! Who holds a place in a meter. A place in a window, a slot and a pending job differ only in when they are given up.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, VecDeque};

use foldhash::HashMap;

use crate::{HolderId, Moment, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub until: Moment,
    pub holder: HolderId,
    /// Whose call took it.
    pub subject: Subject,
    pub key: Option<HolderId>,
}

#[derive(Default)]
pub(crate) struct Occupancy {
    /// Most places are given up in the order in which they were taken, and a queue costs far less than a heap.
    in_order: VecDeque<Place>,
    others: BinaryHeap<Reverse<Place>>,
    counts: HashMap<HolderId, u64>,
}

impl Occupancy {
    pub fn take(&mut self, place: Place) {
        *self.counts.entry(place.holder).or_default() += 1;
        if self.in_order.back().is_none_or(|last| last.until <= place.until) {
            self.in_order.push_back(place);
        } else {
            self.others.push(Reverse(place));
        }
    }

    pub fn release_until(&mut self, now: Moment) {
        while let Some(place) = self.pop_over(now) {
            if let Entry::Occupied(mut count) = self.counts.entry(place.holder) {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
    }

    pub fn count(&self, holder: HolderId) -> u64 {
        self.counts.get(&holder).copied().unwrap_or(0)
    }

    pub fn holders(&self) -> impl Iterator<Item = HolderId> {
        self.counts.keys().copied()
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.in_order.iter().chain(self.others.iter().map(|place| &place.0))
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    fn pop_over(&mut self, now: Moment) -> Option<Place> {
        self.in_order.pop_front_if(|place| place.until <= now).or_else(|| {
            self.others.peek().filter(|place| place.0.until <= now)?;
            self.others.pop().map(|place| place.0)
        })
    }
}
