//! Adds up each holder's tallies over many cells, on every core where they are large.

use limits::{HolderId, Tally, Wait};
use rayon::prelude::*;

use super::pack::unpack_each;
use super::rollups::SHARD;
use crate::Result;

/// Below this many packed bytes, waking other threads costs more than it saves.
const WORTH_SHARING: usize = 64 << 10;
const RUN: usize = 256;
const ABSENT: u16 = u16::MAX;

#[derive(Default)]
pub(super) struct Merge {
    shards: Vec<Shard>,
}

/// A shard's sums fit in the CPU's cache, so its cells wait and are added in one go.
#[derive(Default)]
struct Shard {
    waiting: Vec<Vec<u8>>,
    sums: Vec<Tally>,
    /// Where each holder is in `sums`. A run of holders has no table until one of them turns up.
    places: [Option<Box<[u16; RUN]>>; SHARD as usize / RUN],
}

impl Merge {
    pub fn add(&mut self, step: Wait, shard: u32, packed: &[u8]) -> Result<()> {
        if step > Wait::MINUTE {
            self.shard(shard).waiting.push(packed.into());
            return Ok(());
        }
        unpack_each(packed, |tally: Tally| {
            self.shard(tally.holder.0 / SHARD).absorb(tally);
            true
        })
    }

    /// What `take` makes of each shard that has any sums. Shards and sums are in order of holder.
    pub fn finish<T: Send>(mut self, take: impl Fn(Vec<Tally>) -> Result<T> + Sync) -> Result<Vec<T>> {
        self.shards.retain(|shard| !shard.waiting.is_empty() || !shard.sums.is_empty());
        let size: usize = self.shards.iter().flat_map(|shard| &shard.waiting).map(Vec::len).sum();
        let finish = |shard: Shard| take(shard.finish()?);
        if size < WORTH_SHARING {
            self.shards.into_iter().map(finish).collect()
        } else {
            self.shards.into_par_iter().map(finish).collect()
        }
    }

    fn shard(&mut self, index: u32) -> &mut Shard {
        self.shards.resize_with(self.shards.len().max(index as usize + 1), Shard::default);
        &mut self.shards[index as usize]
    }
}

impl Shard {
    #[inline]
    fn absorb(&mut self, tally: Tally) {
        let HolderId(id) = tally.holder;
        let run = self.places[(id % SHARD) as usize / RUN].get_or_insert_with(|| Box::new([ABSENT; RUN]));
        let place = &mut run[id as usize % RUN];
        match self.sums.get_mut(usize::from(*place)) {
            Some(sum) => sum.absorb(&tally),
            None => {
                *place = self.sums.len() as u16;
                self.sums.push(tally);
            }
        }
    }

    fn finish(mut self) -> Result<Vec<Tally>> {
        for packed in std::mem::take(&mut self.waiting) {
            unpack_each(&packed, |tally| {
                self.absorb(tally);
                true
            })?;
        }
        let places = self.places.iter().flatten().flat_map(|run| run.iter());
        let mut in_order = Vec::with_capacity(self.sums.len());
        in_order.extend(places.filter_map(|place| self.sums.get(usize::from(*place))));
        Ok(in_order)
    }
}
