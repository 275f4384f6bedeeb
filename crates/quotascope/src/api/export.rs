//! Data out. Both use cases give a file a part at a time, so that no size is too large.

use std::sync::Arc;

use limits::{Moment, Span};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Caller, Range, Role, UseCase, read_cursor};
use crate::export::{self, ExportFormat, Mask};
use crate::{Result, Service};

/// About how many exchanges are in a part.
const PART: u64 = 50_000;
/// Each masked part loads every name, so parts grow to keep that in step with the exchanges.
const NAMES_AN_EXCHANGE: u64 = 5;

/// Turns the rows of any list into a part of a file.
#[derive(Serialize, Deserialize, TS)]
pub struct RenderRows {
    #[ts(type = "unknown[]")]
    pub rows: Vec<Value>,
    pub format: ExportFormat,
    pub mask_subjects: bool,
    /// Those of the first part. Without them this is the first part, which has the heading.
    pub columns: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct RenderedRows {
    pub text: String,
    pub columns: Vec<String>,
}

/// As JSON Lines it is an exchange log, which imports with the same results.
#[derive(Clone, Serialize, Deserialize, TS)]
pub struct ExportExchanges {
    pub connection: String,
    pub range: Range,
    pub format: ExportFormat,
    pub mask_subjects: bool,
    pub cursor: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ExportPart {
    pub text: String,
    pub next: Option<String>,
}

impl UseCase for RenderRows {
    type Reply = RenderedRows;
    const ROLE: Role = Role::Viewer;

    fn run(mut self, service: &Arc<Service>, _: &Caller) -> Result<RenderedRows> {
        if self.mask_subjects {
            let mask = Mask::load(service)?;
            self.rows.iter_mut().for_each(|row| mask.row(row));
        }
        let is_first = self.columns.is_none();
        let columns = self.columns.unwrap_or_else(|| export::spread_columns_of(&self.rows));
        // Without this mark, Excel reads any name that is not ASCII in another encoding.
        let mark = if is_first && self.format == ExportFormat::Csv { "\u{feff}" } else { "" };
        Ok(RenderedRows {
            text: mark.to_owned() + &export::render(&self.rows, self.format, &columns, is_first)?,
            columns,
        })
    }
}

impl UseCase for ExportExchanges {
    type Reply = ExportPart;
    /// It gives out the salt of the key fingerprints.
    const ROLE: Role = Role::Operator;

    fn run(self, service: &Arc<Service>, _: &Caller) -> Result<ExportPart> {
        let connection = service.connection(&self.connection)?;
        let rest = read_cursor(self.cursor.as_deref(), span_of)?.map_or_else(|| self.range.span(), Ok)?;
        service.store.read(&connection, |history| {
            // Loaded within the reading, it knows every subject that the reading can meet.
            let mask = self.mask_subjects.then(|| Mask::load(service)).transpose()?;
            let size = PART.max(mask.as_ref().map_or(0, |mask| mask.name_count() as u64 / NAMES_AN_EXCHANGE));
            let part = Span::new(rest.from, history.filled_at(rest, size)?.min(rest.to));
            let is_first = self.cursor.is_none();
            Ok(ExportPart {
                text: export::write_exchanges((&connection, history), part, self.format, mask.as_ref(), is_first)?,
                next: (part.to < rest.to).then(|| format!("{} {}", part.to.0, rest.to.0)),
            })
        })
    }
}

fn span_of(cursor: &str) -> Option<Span> {
    let moment = |text: &str| Some(Moment(text.parse().ok()?).clamp(Moment::FIRST, Moment::LAST));
    let (from, to) = cursor.split_once(' ')?;
    Some(Span::new(moment(from)?, moment(to)?))
}
