//! The verdict on one call, stored or pasted.

use std::convert::Infallible;
use std::sync::Arc;

use limits::capture::{Salt, capture};
use limits::explain::{Case, Explanation, Outcome, Response};
use limits::verdict::{Refusal, Verdict};
use limits::whatif::is_replayed;
use limits::{Call, HolderId, Moment, Scope, Source, Span, Subject, Wait, Zone, paste, words};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::list::IncidentRow;
use super::stored::{CallId, CallRow, Found};
use super::zone;
use crate::api::{Caller, ProfileChoice, Role, UseCase};
use crate::refusals::{Courses, Crowd, Filter};
use crate::{Error, Result, Service, clock};

const REPLAY_MARGIN: Wait = Wait::minutes(2);

/// A call from a list. `zone` is the one that the reply gives its times in, such as `Europe/Berlin`.
#[derive(Serialize, Deserialize, TS)]
pub struct ExplainCall {
    pub id: String,
    pub zone: Option<String>,
}

/// Each call with this request id, in any connection.
#[derive(Serialize, Deserialize, TS)]
pub struct ExplainRequestId {
    pub request_id: String,
    pub zone: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ExplainPasted {
    pub profile: ProfileChoice,
    pub text: String,
    /// When it came, for a response without `Date`. The default is now.
    pub at: Option<Moment>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Explained {
    #[serde(flatten)]
    pub call: CallRow,
    #[serde(flatten)]
    pub response: Response,
    /// What became of the call, refusal or not.
    pub sentence: String,
    /// Says so where no history went into the verdict.
    pub caveat: Option<String>,
    /// The rest are None where the call was no refusal.
    pub verdict: Option<Explanation>,
    pub reply: Option<String>,
    pub note: Option<String>,
    pub incident: Option<IncidentRow>,
    pub outcome: Option<Outcome>,
    pub crowd: Option<Crowd>,
    /// What to replay under another limit, where that can be done: its incident and the calls that led to it.
    pub replay: Option<Span>,
}

impl UseCase for ExplainCall {
    type Reply = Explained;
    const ROLE: Role = Role::Viewer;

    fn run(self, service: &Arc<Service>, _: &Caller) -> Result<Explained> {
        let (id, zone) = (CallId::parse(&self.id)?, zone(self.zone.as_deref())?);
        let connection = &service.connection(&id.connection)?;
        service.store.read(connection, |history| {
            Explained::stored(&Courses { service, connection, history }, &id.find(history)?, &zone)
        })
    }
}

impl UseCase for ExplainRequestId {
    type Reply = Vec<Explained>;
    const ROLE: Role = Role::Viewer;

    fn run(self, service: &Arc<Service>, _: &Caller) -> Result<Vec<Explained>> {
        /// A client that sends one id with every call gives it to thousands.
        const MOST: usize = 20;
        let (request_id, zone) = (self.request_id.trim(), zone(self.zone.as_deref())?);
        let mut all = Vec::new();
        for connection in &service.running() {
            service.store.read(connection, |history| {
                for found in Found::with_request_id(history, request_id)?.iter().take(MOST) {
                    all.push(Explained::stored(&Courses { service, connection, history }, found, &zone)?);
                }
                Ok(())
            })?;
        }
        if all.is_empty() {
            return Err(Error::not_found(format!(
                "No connection has a call with the request id `{request_id}`. Import the log that holds it, or paste its \
                 response into `quotascope explain --profile ID -`."
            )));
        }
        Ok(all)
    }
}

impl UseCase for ExplainPasted {
    type Reply = Explained;
    const ROLE: Role = Role::Viewer;

    fn run(self, service: &Arc<Service>, _: &Caller) -> Result<Explained> {
        let profile = self.profile.load(&service.dir)?;
        let observed = paste::read(&self.text, self.at.unwrap_or_else(clock::now))
            .map_err(|error| Error::invalid(format!("{}.", words::capitalized(&error.to_string()))))?;
        let named = capture(&profile, &Salt::default(), Source::Import, &observed);
        let subject = match &named.subject {
            Subject::Named(name) => Some(name.to_string()),
            _ => None,
        };
        let Ok(exchange) = named.map_holders(|_, _| Ok::<_, Infallible>(HolderId::NONE));
        let call = Call::new(&profile, &exchange);
        let row = CallRow { caller: subject.clone(), subject, ..CallRow::bare(&call, None) };
        let caveat = "This rests only on what was pasted and on the profile's default limits. No history was used.";
        Ok(Explained { caveat: Some(caveat.into()), ..Explained::alone(&call, row) })
    }
}

impl Explained {
    fn stored(courses: &Courses<'_>, found: &Found, zone: &Zone) -> Result<Self> {
        let Courses { connection, history, .. } = *courses;
        let (row, call) = (CallRow::of(connection, history, found)?, Call::new(&connection.profile, found.exchange()));
        let Found::Refused(refusal @ Refusal { exchange, verdict }) = found else {
            let alone = Self::alone(&call, row);
            let why = if call.exchange.is_own() {
                "This was the console's own call"
            } else {
                "History is still being worked through"
            };
            return Ok(Self {
                caveat: alone.call.cause.map(|_| format!("{why}, so this rests on the response alone.")),
                ..alone
            });
        };
        let case = Case { call: &call, verdict, customer: row.subject.as_deref(), own_places: None };
        let crowd = Crowd::of(connection, history, &case)?;
        let case = Case { own_places: crowd.as_ref().and_then(|crowd| crowd.own_places), ..case };
        let incident = courses.incident(refusal)?;
        let course = courses.course(refusal, &incident)?;

        let during = zone.during(Span::new(incident.first, incident.last));
        let mut facts = vec![("Connection", connection.name().into()), ("Time", exchange.at.to_string())];
        facts
            .extend(exchange.key.map(|key| history.holder(Scope::Key, key)).transpose()?.map(|key| ("Key", key.label)));
        let refusals = words::counted(incident.count, "refusal");
        facts.push(("Incident", format!("{refusals} with this cause, among all callers, {during}")));
        facts.extend(course.summary(zone).map(|summary| ("Counted in the reply", summary)));
        facts.extend(crowd.iter().map(|crowd| (crowd.title.as_str(), crowd.summary())));
        let words = case.explain();
        let can_replay = verdict.meter().and_then(|meter| connection.profile.meter(meter)).is_some_and(is_replayed);
        Ok(Self {
            response: Response::of(&call),
            sentence: words.sentence.clone(),
            caveat: None,
            verdict: Some(words),
            reply: Some(case.reply(Some(&course), zone)),
            note: Some(case.note(&facts)),
            incident: Some(IncidentRow::of(connection, history, &Filter::all(incident.span()), &incident)?.1),
            outcome: Some(courses.outcome(refusal, incident.last)?),
            crowd,
            replay: can_replay.then(|| Span::new(incident.first - REPLAY_MARGIN, incident.last + REPLAY_MARGIN)),
            call: row,
        })
    }

    fn alone(call: &Call<'_>, row: CallRow) -> Self {
        let verdict = Verdict::alone(call);
        let case =
            verdict.as_ref().map(|verdict| Case { call, verdict, customer: row.subject.as_deref(), own_places: None });
        let words = case.map(|case| case.explain());
        let CallRow { cause, confidence, title, .. } = CallRow::bare(call, verdict.as_ref());
        Self {
            response: Response::of(call),
            sentence: words.as_ref().map_or_else(|| Response::outcome(call), |words| words.sentence.clone()),
            caveat: None,
            verdict: words,
            reply: case.map(|case| case.reply(None, &Zone::UTC)),
            note: case.map(|case| case.note(&[])),
            incident: None,
            outcome: None,
            crowd: None,
            replay: None,
            call: CallRow { cause, confidence, title, ..row },
        }
    }
}
