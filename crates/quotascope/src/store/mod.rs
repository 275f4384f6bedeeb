//! The SQLite store: one writer, a few readers, and a file of SQL for each table.

mod audit;
mod blocks;
mod bursts;
mod connections;
mod day_tags;
mod days;
mod dirty;
mod failure;
mod holders;
mod job_lists;
mod job_tallies;
mod jobs;
mod limit_changes;
mod merge;
mod notes;
mod pack;
mod record;
mod rollups;
mod samples;
mod series;
mod space;
mod tallies;
mod watched;

use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::TransactionBehavior;
use rusqlite_migration::{M, Migrations};

pub use bursts::Burst;
pub use days::{Day, advance_age};
pub(crate) use failure::damaged;
pub use holders::Holder;
pub use job_lists::{JobFilter, JobQuery};
pub use record::Recorded;
pub use series::SeriesId;

use crate::courtesy::give_way;
use crate::settings::{self, Connection};
use crate::{Code, Error, Result};

pub type Db = rusqlite::Connection;

/// The database's name in a data directory.
pub const FILE: &str = "quotascope.db";

const MIGRATIONS: &[M<'_>] = &[M::up(include_str!("migrations/001-first.sql"))];
const IDLE_READERS: usize = 3;

/// The file is opened on first use, and again after a failure, so that the tap can run while it cannot be.
pub struct Store {
    path: PathBuf,
    writer: Mutex<Option<Db>>,
    readers: Mutex<Vec<Db>>,
    is_migrated: std::sync::OnceLock<()>,
}

/// One connection's rows, within a transaction.
#[derive(Clone, Copy)]
pub struct History<'a> {
    db: &'a Db,
    id: i64,
}

impl Store {
    pub fn new(path: PathBuf) -> Self {
        Self { path, writer: Mutex::default(), readers: Mutex::default(), is_migrated: std::sync::OnceLock::new() }
    }

    /// Reads one connection's history as it is at one moment.
    pub fn read<T>(&self, connection: &Connection, read: impl FnOnce(History<'_>) -> Result<T>) -> Result<T> {
        self.read_all(|db| read(History::find(db, connection.name())?))
    }

    /// Changes one connection's history, wholly or not at all.
    pub fn write<T>(&self, connection: &Connection, write: impl FnOnce(History<'_>) -> Result<T>) -> Result<T> {
        self.write_all(|db| write(History::find_or_add(db, connection)?))
    }

    pub fn read_all<T>(&self, read: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        if self.is_migrated.get().is_none() {
            self.with_writer(|_| Ok(()))?;
        }
        let idle = self.readers.lock().pop();
        let mut db = idle.map_or_else(|| self.open(), Ok)?;
        let result = read(&*db.transaction()?);
        let mut readers = self.readers.lock();
        if result.is_ok() && readers.len() < IDLE_READERS {
            readers.push(db);
        }
        result
    }

    pub fn write_all<T>(&self, write: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.with_writer(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = write(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }

    /// Writes the database as it is at one moment into an empty file, without holding up the writer.
    pub fn snapshot(&self, into: &Path) -> Result<()> {
        self.with_writer(|_| Ok(()))?;
        self.open()?.execute("VACUUM INTO CAST(? AS TEXT)", [into.as_os_str().as_encoded_bytes()])?;
        Ok(())
    }

    /// Folds the log into the database, so that the one file holds everything.
    pub fn close(&self) {
        self.readers.lock().clear();
        self.writer.lock().take();
    }

    fn with_writer<T>(&self, work: impl FnOnce(&mut Db) -> Result<T>) -> Result<T> {
        let mut writer = self.writer.lock();
        let db = match writer.take() {
            Some(db) => writer.insert(db),
            None => writer.insert(self.open_writer()?),
        };
        let result = work(db);
        // SQLite opens a file that it cannot write for reading only, and would stay so after the cause is gone.
        if result.as_ref().is_err_and(|error| error.code == Code::Storage) {
            *writer = None;
        }
        // A long job writes batch after batch. A fair hand-over lets the tap's records in between them.
        parking_lot::MutexGuard::unlock_fair(writer);
        result
    }

    fn open_writer(&self) -> Result<Db> {
        // SQLite gives its side files the permissions of this one.
        if !self.path.exists() {
            settings::private_file().append(true).open(&self.path).map_err(Error::file("create", &self.path))?;
        }
        let mut db = self.open()?;
        let version: i64 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version > MIGRATIONS.len() as i64 {
            return Err(failure::newer(&self.path));
        }
        if version == 0 {
            db.pragma_update(None, "auto_vacuum", "incremental")?;
        }
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 67108864;
             PRAGMA wal_autocheckpoint = 16000; PRAGMA cache_size = -8192; PRAGMA secure_delete = ON",
        )?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut db)?;
        self.is_migrated.get_or_init(|| ());
        Ok(db)
    }

    fn open(&self) -> Result<Db> {
        let db = Db::open(&self.path)?;
        db.busy_timeout(Duration::from_secs(5))?;
        db.set_prepared_statement_cache_capacity(64);
        Ok(db)
    }
}

impl History<'_> {
    /// Runs a cached statement, and maps each of its rows.
    fn rows<T>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        map: impl FnMut(&rusqlite::Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        give_way();
        self.db.prepare_cached(sql)?.query_and_then(parameters, map)?.collect()
    }

    fn run(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<usize> {
        give_way();
        Ok(self.db.prepare_cached(sql)?.execute(parameters)?)
    }

    /// The first column of the first row, unless there is no row or it is null.
    fn value<T: rusqlite::types::FromSql>(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<Option<T>> {
        give_way();
        let mut statement = self.db.prepare_cached(sql)?;
        Ok(statement.query(parameters)?.next()?.map(|row| row.get::<_, Option<T>>(0)).transpose()?.flatten())
    }
}
