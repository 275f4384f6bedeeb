//! The stored alerts, and which of them each desktop has yet to show.

use limits::Moment;
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Alert;
use crate::store::{Db, damaged};
use crate::{Error, Result};

/// The oldest beyond these many are dropped.
const PAST_ALERTS: i64 = 10_000;
const DESKTOPS: i64 = 1000;

pub struct Alerts<'a>(pub &'a Db);

impl Alerts<'_> {
    pub fn unresolved(&self) -> Result<Vec<Alert>> {
        self.select("SELECT id, data FROM alerts WHERE resolved_at IS NULL", [])
    }

    pub fn unresolved_one(&self, id: i64) -> Result<Alert> {
        let missing =
            || Error::not_found(format!("There is no unresolved alert {id}. It may just have been resolved."));
        self.unresolved()?.into_iter().find(|alert| alert.id == id).ok_or_else(missing)
    }

    /// The latest first, from below an id.
    pub fn resolved(&self, connection: Option<&str>, below: i64, most: u32) -> Result<Vec<Alert>> {
        self.select(
            "SELECT id, data FROM alerts WHERE id < ?1 AND resolved_at IS NOT NULL
             AND (?2 IS NULL OR connection IN (?2, '')) ORDER BY id DESC LIMIT ?3",
            params![below, connection, most],
        )
    }

    pub fn resolved_since(&self, connection: Option<&str>, since: Moment) -> Result<Vec<Alert>> {
        self.select(
            "SELECT id, data FROM alerts WHERE resolved_at >= ?1 AND (?2 IS NULL OR connection IN (?2, ''))",
            params![since.0, connection],
        )
    }

    /// A new alert has the id 0, and gets its own.
    pub fn save(&self, alert: &mut Alert) -> Result<()> {
        let connection = alert.warning.connection.as_deref().unwrap_or_default();
        let resolved_at = alert.life.resolved_at.map(|at| at.0);
        alert.id = self.0.query_row(
            "INSERT INTO alerts VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5)
             ON CONFLICT (id) DO UPDATE SET resolved_at = ?4, data = ?5 RETURNING id",
            params![alert.id, connection, alert.topic, resolved_at, to_json(alert)?],
            |row| row.get(0),
        )?;
        if resolved_at.is_some() {
            self.0.execute("DELETE FROM announcements WHERE alert = ?", [alert.id])?;
            self.0.execute("DELETE FROM alerts WHERE id < ? AND resolved_at IS NOT NULL", [alert.id - PAST_ALERTS])?;
        }
        Ok(())
    }

    pub fn announce(&self, alert: i64) -> Result<()> {
        self.0.execute("INSERT OR REPLACE INTO announcements (alert) VALUES (?)", [alert])?;
        Ok(())
    }

    /// The number of each announcement that a desktop has not shown, and the id of its alert, in order.
    pub fn unshown(&self, desktop: &str) -> Result<Vec<(i64, i64)>> {
        let mut statement = self.0.prepare_cached(
            "SELECT id, alert FROM announcements WHERE id > coalesce((SELECT shown FROM desktops WHERE name = ?), 0)
             ORDER BY id",
        )?;
        statement.query_and_then([desktop], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
    }

    pub fn mark_shown(&self, desktop: &str, up_to: i64) -> Result<()> {
        self.0.execute(
            "INSERT OR REPLACE INTO desktops SELECT ?1, max(
                 min(?2, coalesce((SELECT max(id) FROM announcements), 0)),
                 coalesce((SELECT shown FROM desktops WHERE name = ?1), 0))",
            params![desktop, up_to],
        )?;
        self.0.execute(
            "DELETE FROM desktops WHERE name NOT IN (SELECT name FROM desktops ORDER BY rowid DESC LIMIT ?)",
            [DESKTOPS],
        )?;
        Ok(())
    }

    fn select(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<Vec<Alert>> {
        let alert = |row: &rusqlite::Row<'_>| Ok(Alert { id: row.get(0)?, ..from_json(row, 1)? });
        self.0.prepare_cached(sql)?.query_and_then(parameters, alert)?.collect()
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(damaged)
}

pub(super) fn from_json<T: DeserializeOwned>(row: &rusqlite::Row<'_>, column: usize) -> Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(damaged)
}
