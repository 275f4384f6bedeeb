//! Search over all history, by customer, request id, key hint and time.

use std::cmp::Reverse;
use std::sync::Arc;

use limits::phrase::Phrase;
use limits::words::capitalized;
use limits::{HolderId, Scope, Span, Tally, Wait};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::list::IncidentRow;
use super::troubles::{in_words, tally};
use super::{CallRow, Found, zone};
use crate::api::{Caller, Role, UseCase};
use crate::refusals::{Filter, incidents};
use crate::settings::Connection;
use crate::store::{History, Holder};
use crate::{Error, Result, Service, clock};

const LONGEST_TEXT: usize = 1_000;
const MOST_TERMS: usize = 8;
const MOST_HITS: usize = 12;
/// Of the days that a time without one can mean.
const MOST_TIMES: usize = 3;
/// Looking for a request id reads the tags of all history, so it is not done for every short word.
const SHORTEST_ID: usize = 6;

#[derive(Serialize, Deserialize, TS)]
pub struct Search {
    pub text: String,
    /// The zone of a time that names none. The default is UTC.
    pub zone: Option<String>,
}

/// The best comes first.
#[derive(Serialize, Deserialize, TS)]
pub struct SearchHit {
    pub connection: String,
    pub title: String,
    pub detail: String,
    /// What the list of refusals is narrowed to.
    pub holder: Option<Holder>,
    pub span: Span,
    /// The call to open, as `ExplainCall` takes it.
    pub id: Option<String>,
    /// Whether that call is what was searched for, and not the start of an incident.
    pub is_call: bool,
}

/// How well a hit fits, from the best: by its name, then by its time.
type Rank = (Fit, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Part,
}

struct Searcher<'a> {
    connection: &'a Connection,
    history: History<'a>,
    phrase: &'a Phrase,
}

impl UseCase for Search {
    type Reply = Vec<SearchHit>;
    const ROLE: Role = Role::Viewer;

    fn run(self, service: &Arc<Service>, _: &Caller) -> Result<Vec<SearchHit>> {
        let text = self.text.trim();
        if text.len() > LONGEST_TEXT {
            return Err(Error::invalid(
                "A search takes up to 1,000 bytes. Give a customer, a request id, a key's last characters or a time.",
            ));
        }
        let phrase = &Phrase::read(text, clock::now(), zone(self.zone.as_deref())?);
        // A customer's name can look like a time, so the text is first tried as it stands.
        let literal = &Phrase { terms: vec![text.into()], times: Vec::new(), zone: phrase.zone.clone() };
        let mut hits = Vec::new();
        for connection in service.running().iter().filter(|_| !text.is_empty()) {
            hits.append(&mut service.store.read(connection, |history| {
                let is_name = history.holder_id(Scope::Subject, text)?.is_some();
                let phrase =
                    if is_name || (phrase.terms.is_empty() && phrase.times.is_empty()) { literal } else { phrase };
                Searcher { connection, history, phrase }.hits()
            })?);
        }
        hits.sort_by_key(|(rank, _)| *rank);
        // Beside a name that fits exactly, the other words of a sentence only find noise.
        let best = hits.first().map(|((fit, _), _)| *fit).filter(|_| phrase.terms.len() > 1);
        hits.retain(|((fit, _), _)| best.is_none_or(|best| best == *fit));
        Ok(hits.into_iter().take(MOST_HITS).map(|(_, hit)| hit).collect())
    }
}

impl Searcher<'_> {
    fn hits(&self) -> Result<Vec<(Rank, SearchHit)>> {
        let terms = &self.phrase.terms[..self.phrase.terms.len().min(MOST_TERMS)];
        if terms.is_empty() {
            return self.at_times(Fit::Exact, None);
        }
        let (mut holders, mut hits) = (Vec::<(Fit, Holder)>::new(), Vec::new());
        let joined = (terms.len() > 1).then(|| terms.join(" "));
        for term in joined.iter().chain(terms) {
            let named = self.holders(term)?;
            if term.len() >= SHORTEST_ID && !term.contains(' ') && named.is_empty() {
                for found in Found::with_request_id(self.history, term)?.iter().take(MOST_TIMES) {
                    hits.push(((Fit::Exact, 0), self.call_hit(term, found)?));
                }
            }
            holders.extend(named);
        }
        holders.sort_by_key(|(fit, holder)| (*fit, holder.id));
        holders.dedup_by_key(|(_, holder)| holder.id);
        for (fit, holder) in holders.into_iter().take(MOST_HITS) {
            hits.append(&mut self.at_times(fit, Some(holder))?);
        }
        Ok(hits)
    }

    fn holders(&self, term: &str) -> Result<Vec<(Fit, Holder)>> {
        let mut ids = Vec::from_iter(self.history.holder_id(Scope::Subject, term)?.map(|id| (Scope::Subject, id)));
        for scope in [Scope::Subject, Scope::Key, Scope::Agent] {
            let like = self.history.holders_like(scope, term.trim_start_matches('.'), MOST_HITS / 2)?;
            ids.extend(like.into_iter().map(|id| (scope, id)));
        }
        let holders = ids.into_iter().map(|(scope, id)| self.history.holder(scope, id)).collect::<Result<Vec<_>>>()?;
        let is_exact =
            |holder: &Holder| holder.name.as_ref().is_some_and(|name| name.to_lowercase() == term.to_lowercase());
        Ok(holders.into_iter().map(|holder| (if is_exact(&holder) { Fit::Exact } else { Fit::Part }, holder)).collect())
    }

    /// A hit for each time that the phrase can mean and that saw calls, or for the latest if none did.
    fn at_times(&self, fit: Fit, holder: Option<Holder>) -> Result<Vec<(Rank, SearchHit)>> {
        let (scope, id) =
            holder.as_ref().map_or((Scope::Organization, HolderId::NONE), |holder| (holder.scope, holder.id));
        let Some(extent) = self.history.extent()? else { return Ok(Vec::new()) };
        let hit = |span: Span, tally: &Tally, when: String| SearchHit {
            connection: self.connection.name().into(),
            title: holder.as_ref().map_or_else(|| capitalized(&when), |holder| holder.label.clone()),
            detail: capitalized(&if holder.is_some() {
                format!("{} {when}", in_words(tally))
            } else {
                in_words(tally)
            }),
            holder: holder.clone(),
            span,
            id: None,
            is_call: false,
        };
        let ever = || -> Result<(Rank, SearchHit)> {
            let (span, ever) =
                (extent.hull(Span::ending(clock::now(), Wait::TICK)), tally(self.history, scope, id, extent)?);
            Ok(((fit, usize::from(ever.refused == 0)), hit(span, &ever, "over all history".into())))
        };
        let Some(&latest) = self.phrase.times.first() else {
            return Ok(vec![ever()?]);
        };
        let mut seen = Vec::new();
        for (age, &span) in self.phrase.times.iter().enumerate().filter(|(_, span)| !span.within(extent).is_empty()) {
            let tally = tally(self.history, scope, id, span)?;
            seen.extend((tally.calls > 0).then_some((age, span, tally)));
            if seen.iter().filter(|(_, _, tally)| tally.refused + tally.failed > 0).count() == MOST_TIMES {
                break;
            }
        }
        // The latest time with calls stays first, even if all went well: that is an answer too.
        let rest = seen.len().min(1);
        seen[rest..].sort_by_key(|(_, _, tally)| Reverse(tally.refused + tally.failed > 0));
        if seen.is_empty() {
            seen.push((usize::MAX - 1, latest, Tally::default()));
        }
        let mut hits = Vec::new();
        // The time may have been meant in another zone, so a caller that it misses is offered over all history too.
        if holder.is_some() && seen[0].2.calls == 0 {
            hits.push(((fit, usize::MAX), ever()?.1));
        }
        for (age, span, tally) in seen.into_iter().take(MOST_TIMES) {
            let id = self.largest_incident(span, holder.as_ref())?;
            hits.push(((fit, age), SearchHit { id, ..hit(span, &tally, self.phrase.zone.during(span)) }));
        }
        Ok(hits)
    }

    /// Of all that happened around a time, the largest is likeliest to be what someone complains of.
    fn largest_incident(&self, span: Span, holder: Option<&Holder>) -> Result<Option<String>> {
        let filter = Filter { holder: holder.map(|holder| (holder.scope, holder.id)), ..Filter::all(span) };
        let largest =
            incidents(self.history, &filter, span.to, usize::MAX)?.into_iter().max_by_key(|incident| incident.count);
        largest.map(|incident| Ok(IncidentRow::of(self.connection, self.history, &filter, &incident)?.1.id)).transpose()
    }

    fn call_hit(&self, request_id: &str, found: &Found) -> Result<SearchHit> {
        let row = CallRow::of(self.connection, self.history, found)?;
        let (what, when) =
            (row.title.unwrap_or("No refusal".into()), self.phrase.zone.during(Span::new(row.at, row.at)));
        let caller = row.caller.map_or_else(String::new, |caller| format!(" for {caller}"));
        Ok(SearchHit {
            connection: self.connection.name().into(),
            title: request_id.into(),
            detail: format!("{what}: {} on {}{caller} {when}", row.status, row.operation),
            holder: None,
            span: Span::new(row.at - Wait::minutes(5), row.at + Wait::minutes(5)),
            id: row.id,
            is_call: true,
        })
    }
}
