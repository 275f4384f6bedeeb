//! Stores a batch of exchanges: each call once, with its job, and with a mark on the time that must be derived again.

use foldhash::{HashMap, HashSet};
use limits::fold::Plan;
use limits::{Exchange, HolderName, Moment, Profile, Source, Span, Wait};

use super::History;
use super::pack::unpack_tags;
use crate::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recorded {
    pub added: u64,
    /// Records of calls that were already there. What they added to them is kept.
    pub repeated: u64,
}

impl History<'_> {
    pub fn record(&self, profile: &Profile, mut batch: Vec<Exchange<HolderName>>, now: Moment) -> Result<Recorded> {
        let total = batch.len() as u64;
        let mut known = self.with_earlier_records(&batch)?;
        // A log that is read again must not bring back a name that was erased.
        let erased = self.erased_subjects()?;
        if !erased.is_empty() {
            let is_erased = |record: &Exchange| record.subject.holder().is_some_and(|holder| erased.contains(&holder));
            batch.retain(|exchange| !known.find(exchange).is_some_and(|index| is_erased(&known.records[index])));
        }

        let batch = self.intern(batch)?;
        let logged = batch.iter().filter(|exchange| exchange.source == Source::Import);
        self.mark_logged(logged.map(|exchange| Span::new(exchange.at, exchange.end())).collect())?;
        self.note_stored(&batch, now)?;

        let added = batch.into_iter().map(|exchange| u64::from(known.add(exchange))).sum();
        let Records { records, blocks, mut changed, .. } = known;

        let mut rewritten = HashSet::default();
        let mut fresh = Vec::with_capacity(records.len());
        let mut untouched = Vec::new();
        for (exchange, origin) in records.into_iter().zip(blocks) {
            match origin {
                Origin::Stored(block) => untouched.push((block, exchange)),
                Origin::Changed(block) => {
                    rewritten.insert(block);
                    fresh.push(exchange);
                }
                Origin::New => fresh.push(exchange),
            }
        }
        changed.extend(fresh.iter().map(|exchange| Span::new(exchange.at, exchange.end())));
        let longest = changed.iter().map(|span| span.length()).max().unwrap_or_default();
        self.note_longest(longest, Wait::ZERO)?;
        let lookback = Plan::lookback(profile);
        let mut dirty: Vec<Span> = changed.into_iter().map(|span| Span::new(span.from, span.to + lookback)).collect();
        dirty.extend(self.record_jobs(profile, &fresh)?);
        self.mark_dirty(dirty)?;

        fresh
            .extend(untouched.into_iter().filter(|(block, _)| rewritten.contains(block)).map(|(_, exchange)| exchange));
        rewritten.into_iter().try_for_each(|block| self.delete_block(block))?;
        self.add_blocks(&mut fresh)?;
        Ok(Recorded { added, repeated: total - added })
    }

    /// Loads the stored blocks that may hold other records of the batch's calls.
    fn with_earlier_records(&self, batch: &[Exchange<HolderName>]) -> Result<Records> {
        let has_imports = batch.iter().any(|exchange| exchange.source == Source::Import);
        let tags: HashSet<u32> = batch.iter().map(|exchange| exchange.identity.tag()).collect();
        let around = |exchange: &Exchange<HolderName>| {
            let tolerance = Exchange::CLOCK_TOLERANCE + Wait::TICK;
            Span::new(exchange.at - tolerance, exchange.at + tolerance).outward(Wait::MINUTE)
        };
        let mut known = Records { has_imports, ..Records::default() };
        for span in Span::joined(batch.iter().map(around).collect(), Wait::ZERO) {
            for block in self.blocks_with(span, !has_imports, |own| unpack_tags(own).any(|tag| tags.contains(&tag)))? {
                known.has_imports = true;
                block.exchanges.into_iter().for_each(|exchange| known.push(exchange, Origin::Stored(block.id)));
            }
        }
        Ok(known)
    }
}

#[derive(Clone, Copy)]
enum Origin {
    Stored(i64),
    Changed(i64),
    New,
}

/// Records, indexed so that a second record of a call finds the first.
#[derive(Default)]
struct Records {
    records: Vec<Exchange>,
    blocks: Vec<Origin>,
    /// The latest record with each tag, and for each record the one before it with the same tag.
    latest: HashMap<u32, usize>,
    earlier: Vec<Option<usize>>,
    /// Where changed records used to be.
    changed: Vec<Span>,
    /// Without an imported record nothing can be a repeat.
    has_imports: bool,
}

impl Records {
    /// Whether it is a call that was not there before.
    fn add(&mut self, exchange: Exchange) -> bool {
        let Some(index) = self.find(&exchange) else {
            self.push(exchange, Origin::New);
            return true;
        };
        let known = &mut self.records[index];
        let merged = known.merged(&exchange);
        if merged != *known {
            self.changed.push(Span::new(known.at, known.end()));
            *known = merged;
            if let Origin::Stored(block) = self.blocks[index] {
                self.blocks[index] = Origin::Changed(block);
            }
        }
        false
    }

    /// Where the call's record is.
    fn find<H>(&self, exchange: &Exchange<H>) -> Option<usize> {
        let latest = self.latest.get(&exchange.identity.tag()).copied().filter(|_| self.has_imports);
        let mut same_tag = std::iter::successors(latest, |index| self.earlier[*index]);
        same_tag.find(|index| self.records[*index].is_same_call(exchange))
    }

    fn push(&mut self, exchange: Exchange, origin: Origin) {
        self.earlier.push(self.latest.insert(exchange.identity.tag(), self.records.len()));
        self.records.push(exchange);
        self.blocks.push(origin);
    }
}
