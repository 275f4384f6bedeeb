//! Brings the stored alerts up to date with the conditions that hold. An alert and its news are stored together.

use std::collections::BTreeMap;
use std::time::Duration;

use limits::alert::{Life, News, Sight};
use limits::{Moment, Wait};

use super::{Alert, Alerts, Message, Outbox, Warning, WarningKind, Webhooks, sight};
use crate::courtesy::Stopwatch;
use crate::{Error, Result, Service, clock};

/// Some conditions come with time alone, so even an idle service looks this often.
const IDLE_LOOK: Wait = Wait::MINUTE;

/// How the last review went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    pub problem: Option<Error>,
    /// Whether any meter has a fresh reading.
    pub sees_anything: bool,
}

/// With its connection.
type Topic = (Option<String>, String);

struct Change {
    alert: Alert,
    news: Option<News>,
}

impl Service {
    /// Gives the unresolved alerts. A service that lives for one command keeps their lives, and leaves the telling to
    /// the next one that stays.
    pub fn review_alerts(&self) -> Result<Vec<Alert>> {
        let _turn = self.alerter.turn.lock();
        let outcome = self.review_in_turn();
        let is_known = |connection: &_| self.present(connection).is_ok_and(|present| present.knows_anything());
        let review = Review {
            problem: outcome.as_ref().err().cloned(),
            sees_anything: self.running().iter().any(|connection| is_known(connection)),
        };
        if std::mem::replace(&mut *self.alerter.last_review.lock(), review.clone()) != review {
            self.changed();
        }
        outcome
    }

    pub(crate) fn between_reviews<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.alerter.turn.lock();
        work()
    }

    pub fn last_review(&self) -> Review {
        self.alerter.last_review.lock().clone()
    }

    /// As stored, of one connection or of all. Those of the service itself concern every connection.
    pub fn unresolved_alerts(&self, connection: Option<&str>) -> Result<Vec<Alert>> {
        let mut alerts = self.store.read_all(|db| Alerts(db).unresolved())?;
        alerts.retain(|alert| connection.zip(alert.warning.connection.as_ref()).is_none_or(|(a, b)| a == b));
        Ok(alerts)
    }

    pub fn change_alert(&self, id: i64, change: impl FnOnce(&mut Alert) -> Result<()>) -> Result<()> {
        let _turn = self.alerter.turn.lock();
        let mut alert = self.store.read_all(|db| Alerts(db).unresolved_one(id))?;
        change(&mut alert)?;
        self.store.write_all(|db| Alerts(db).save(&mut alert))?;
        self.changed();
        Ok(())
    }

    /// Sleeps until something changes or falls due, and takes at most a tenth of a core under heavy traffic.
    pub(crate) fn keep_reviewing(&self) {
        while !self.stopping.is_cancelled() {
            let (seen, stopwatch, before) = (self.change_count(), Stopwatch::start(), self.last_review().problem);
            let alerts = self.review_alerts().inspect_err(|error| {
                if before.as_ref() != Some(error) {
                    tracing::error!("alerts cannot be kept: {error}");
                }
            });
            let rest = (stopwatch.cost() * 9).clamp(Duration::from_millis(500), Duration::from_secs(10));
            let due = self.next_due(&alerts.unwrap_or_default());
            self.runtime.block_on(self.stopping.run_until_cancelled(async {
                tokio::time::sleep(rest).await;
                let change = async { while self.next_change(seen).await == seen && !self.stopping.is_cancelled() {} };
                _ = tokio::time::timeout(due.duration(), change).await;
            }));
        }
    }

    fn next_due(&self, alerts: &[Alert]) -> Wait {
        let (now, running) = (clock::now(), self.running());
        let silences = running.iter().filter_map(|connection| self.alerter.heard.due(connection));
        let times = alerts.iter().filter_map(|alert| alert.life.snoozed_until).chain(silences);
        // A second's grace covers what fell due while the review ran.
        times.map(|at| at - now).filter(|wait| *wait > Wait::seconds(-1)).fold(IDLE_LOOK, Wait::min)
    }

    fn review_in_turn(&self) -> Result<Vec<Alert>> {
        let (mut conditions, now) = (self.conditions()?, clock::now());
        let stored = self.unresolved_alerts(None)?;
        let mut changes = Vec::new();
        let mut is_news_to_screens = false;
        for before in &stored {
            let change = match conditions.remove(&(before.warning.connection.clone(), before.topic.clone())) {
                // A forecast outlives the reading that it starts from, and says nothing new of the meter.
                Some(warning) if warning.is_muted && warning.kind == WarningKind::Forecast => {
                    Change::of(before.clone(), Sight::Unknown, now)
                }
                Some(warning) => {
                    let sight = sight::of_present(self, &warning, now - before.life.opened_at);
                    Change::of(Alert { warning, ..before.clone() }, sight, now)
                }
                None => Change::of(before.clone(), sight::of_absent(self, before)?, now),
            };
            is_news_to_screens |= change.alert.life != before.life;
            changes.extend((change.alert != *before).then_some(change));
        }
        for ((_, topic), warning) in conditions {
            let sight = sight::of_present(self, &warning, Wait::ZERO);
            let alert = Alert { id: 0, topic, warning, life: Life::new(now), is_accepted: false, quieted_by: None };
            changes.push(Change::of(alert, sight, now));
            is_news_to_screens = true;
        }
        if changes.is_empty() {
            return Ok(stored);
        }
        self.store_changes(changes, now)?;
        if is_news_to_screens {
            self.changed();
        }
        self.unresolved_alerts(None)
    }

    /// The worst warning on each topic.
    fn conditions(&self) -> Result<BTreeMap<Topic, Warning>> {
        let mut warnings = super::warnings(self, None)?;
        warnings.reverse();
        warnings.sort_by_key(|warning| warning.severity);
        // The expected time moves with each poll, and would be written each time.
        let entry = |own: Warning| ((own.connection.clone(), own.topic()), Warning { full_at: None, ..own });
        Ok(warnings.into_iter().map(entry).collect())
    }

    fn store_changes(&self, changes: Vec<Change>, now: Moment) -> Result<()> {
        let has_news = changes.iter().any(|change| change.news.is_some());
        // While their file is broken, the news waits in the outbox of each webhook that has been in use.
        let webhooks = has_news.then(|| Webhooks::load(&self.dir).ok()).flatten();
        self.store.write_all(|db| {
            for Change { mut alert, news } in changes {
                Alerts(db).save(&mut alert)?;
                let Some(news) = news else { continue };
                let message = Message::new(news, alert.view(), now);
                let names = match &webhooks {
                    Some(webhooks) => webhooks.wanting(&message),
                    None if news == News::Resolved => Vec::new(),
                    None => Outbox(db).known_webhooks()?,
                };
                names.iter().try_for_each(|name| Outbox(db).add(name, &message))?;
                if news != News::Resolved {
                    Alerts(db).announce(alert.id)?;
                }
            }
            Ok(())
        })?;
        if has_news {
            self.alerter.post.notify_one();
        }
        Ok(())
    }
}

impl Change {
    fn of(mut alert: Alert, sight: Sight, now: Moment) -> Self {
        if matches!(sight, Sight::Raised { .. } | Sight::Accepted) {
            alert.is_accepted = sight == Sight::Accepted;
        }
        Self { news: alert.life.see(sight, now), alert }
    }
}
