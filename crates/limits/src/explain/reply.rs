//! The reply for the customer. It is built from fixed phrases, times and counts alone, so it cannot name another
//! customer, a key, a host or the vendor.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Case, Doing, Waiting};
use crate::words::{length, number};
use crate::{Cause, Confidence, Moment, Span, Zone};

/// The whole incident as one customer met it.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// From their first refusal to their last.
    pub span: Span,
    /// Their refusals by cause. Empty where calls name no customer, so that theirs cannot be told from the rest.
    pub causes: BTreeMap<Cause, Met>,
    pub outcome: Outcome,
}

/// One customer's refusals with one cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Met {
    pub count: u64,
    /// Some of their verdicts are not certain.
    pub is_doubted: bool,
}

/// Whether an incident has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case", tag = "state", content = "at")]
pub enum Outcome {
    Ongoing,
    /// At its last refusal.
    Ended(Moment),
    /// Nothing that we saw afterwards tells.
    Unknown,
}

impl Course {
    pub(super) fn count(&self) -> u64 {
        self.causes.values().map(|met| met.count).sum()
    }
}

impl Case<'_> {
    /// Without a course, as for a pasted response, it speaks of the one request.
    pub fn reply(&self, course: Option<&Course>, zone: &Zone) -> String {
        let opening = course.map_or("Your request was turned down.".into(), |course| opening(course, zone));
        let reasons = self.reasons(course);
        let story = match reasons.as_slice() {
            [(cause, met)] => format!("{opening} That was {}", self.because(*cause, *met)),
            several => several.iter().fold(opening + "\n", |story, (cause, met)| {
                format!("{story}\n- {} {}", number(met.count), self.because(*cause, *met))
            }),
        };
        let mut next = vec![self.ending(course, zone)];
        for step in reasons.iter().map(|(cause, _)| self.next_step(*cause).to_owned()) {
            next.extend((!next.contains(&step)).then_some(step));
        }
        format!("Hello,\n\n{story}\n\n{}\n\nWe are sorry for the trouble.", next.join(" ").trim())
    }

    /// The most frequent first. Causes that read the same to a customer count as one.
    fn reasons(&self, course: Option<&Course>) -> Vec<(Cause, Met)> {
        let mut reasons = vec![(self.verdict.cause, Met { count: 0, is_doubted: !self.is_certain() })];
        for (&cause, &met) in course.iter().flat_map(|course| &course.causes) {
            match reasons.iter_mut().find(|(known, _)| self.reason(*known) == self.reason(cause)) {
                Some((_, all)) => {
                    *all = Met { count: all.count + met.count, is_doubted: all.is_doubted || met.is_doubted }
                }
                None => reasons.push((cause, met)),
            }
        }
        reasons.sort_by_key(|(_, met)| Reverse(met.count));
        reasons
    }

    /// Only of this call's own cause is it known what else fits, and who filled the limit.
    fn because(&self, cause: Cause, met: Met) -> String {
        let (reason, is_own) = (self.reason(cause), cause == self.verdict.cause);
        let rival = self.verdict.alternative.filter(|_| is_own && self.verdict.confidence == Confidence::Ambiguous);
        let because = match rival.map(|rival| self.reason(rival)).filter(|rival| *rival != reason) {
            Some(rival) => format!("for a reason that we cannot be sure of: either {reason}, or {rival}."),
            None if met.is_doubted => format!("most likely because {reason}."),
            None => format!("because {reason}."),
        };
        let is_counted = self.standing().is_some_and(|standing| standing.counted >= Some(standing.limit));
        match is_own && self.doing().0 == Doing::OtherTraffic && self.own_places.is_some() {
            true if is_counted && !met.is_doubted => because + " Your own use did not cause that.",
            true => because + " Your own use does not seem to have caused that.",
            false => because,
        }
    }

    fn reason(&self, cause: Cause) -> String {
        use Cause::*;
        let own_limit =
            self.fullness().zip(self.meter().and_then(|meter| meter.window)).filter(|_| cause == self.verdict.cause);
        match cause {
            SubjectWindow | SubjectConcurrency if self.names_no_subject() => {
                "our service reached one of its usage limits"
            }
            SubjectWindow => {
                let limit = own_limit.map(|((_, limit), per)| format!(" ({} in {})", number(limit), length(per)));
                return format!("your requests came faster than one account is allowed{}", limit.unwrap_or_default());
            }
            SubjectConcurrency => "you already had as many answers in progress as one account can have",
            OrgWindow | KeyWindow | AccountWindow | RateWindow | SecondaryLimit => {
                "our service as a whole was handling more requests than its limit allows"
            }
            OrgConcurrency => "our service was already working on as many answers as it can at once",
            IngestionSlot => "earlier material was still being processed",
            OrgFiles => "our service was already processing as many files as it can at once",
            PendingBacklog => "our queue of work in progress was full",
            AgentQuota | KeyQuota | Billing => "a limit on our side was reached",
            DuplicateDocument => "the same document had already been uploaded",
            VendorCapacity => "a provider that we rely on was overloaded",
            UpstreamTimeout => "a provider that we rely on took too long to answer",
            BodyTooLarge => "the content was larger than the size limit",
            InputTooLong => "the text was longer than can be processed at once",
            FieldLimit => "part of the content was outside the allowed length or number of items",
            UnsupportedMedia => "the content was in a format that is not supported",
            MalformedBody => "the request was not put together correctly",
            Unknown => "a provider that we rely on declined it without giving a reason",
        }
        .into()
    }

    fn ending(&self, course: Option<&Course>, zone: &Zone) -> String {
        let Some(course) = course else { return String::new() };
        let when = |at: Moment| match zone.local(at).date_naive() == zone.local(course.span.to).date_naive() {
            true => format!("at {}", zone.minute(at)),
            false => zone.during(Span::new(at, at)),
        };
        // A request that is refused for its content stays refused, so quiet does not show a cure.
        let is_content = self.verdict.gauge.is_none()
            && self.verdict.cause != Cause::Billing
            && Waiting::of(self.verdict.cause) == Waiting::WillNotHelp;
        match course.outcome {
            Outcome::Ended(_) if is_content => "It did not happen again in the minutes that followed.".into(),
            _ if is_content => String::new(),
            Outcome::Ongoing => "This may still be going on.".into(),
            Outcome::Ended(at) => format!("This has ended: we saw it last {}.", when(at)),
            Outcome::Unknown => "We cannot yet confirm that this has ended.".into(),
        }
    }

    fn next_step(&self, cause: Cause) -> &'static str {
        use Cause::*;
        match cause {
            SubjectWindow if !self.names_no_subject() => "Please spread your requests out a little more.",
            SubjectConcurrency if !self.names_no_subject() => {
                "Please let one answer finish before you ask for the next."
            }
            DuplicateDocument => "There is no need to upload a document twice.",
            BodyTooLarge | InputTooLong | FieldLimit => {
                "Content that is over a limit will not pass unchanged: please shorten it, or send it in smaller parts."
            }
            UnsupportedMedia => "A format that is not supported will not pass later: please use another.",
            cause if Waiting::of(cause) == Waiting::WillNotHelp => {
                "What went wrong on our side is ours to fix, and you need not change anything for it."
            }
            _ => "If a request is turned down in this way, please wait a moment and send it again.",
        }
    }
}

fn opening(course: &Course, zone: &Zone) -> String {
    match course.count() {
        0 => format!("Your request was turned down during a problem that we had {}.", zone.during(course.span)),
        1 => format!("One of your requests was turned down {}.", zone.during(course.span)),
        count => format!("{} of your requests were turned down {}.", number(count), zone.during(course.span)),
    }
}
