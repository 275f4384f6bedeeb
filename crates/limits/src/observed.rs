//! A request and its response as a source saw them, secrets and content included.
//!
//! Every source produces this. It lives only until a profile has reduced it to an exchange, and so it can be neither
//! printed nor serialised.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Moment, Wait};

#[derive(Clone, Default)]
pub struct Observed<'a> {
    /// When the request began.
    pub at: Moment,
    /// Until the response or stream ended.
    pub duration: Option<Wait>,
    pub method: Cow<'a, str>,
    /// The path, with no scheme or host. A query may follow it.
    pub path: Cow<'a, str>,
    /// 0 when no response came.
    pub status: u16,
    pub request_headers: Headers<'a>,
    /// Whether a header missing from `request_headers` was really not sent. Where a log holds only chosen headers this
    /// is false, and a header that it looked for but did not find has an empty value.
    pub request_headers_whole: bool,
    pub response_headers: Headers<'a>,
    /// The whole body as it was sent, still under its `Content-Encoding`.
    pub request_body: Option<Cow<'a, [u8]>>,
    /// The size of the body as it was sent.
    pub request_bytes: Option<u64>,
    /// Free of any `Content-Encoding`. Of an event stream, its last events are enough.
    pub response_body: Option<Cow<'a, [u8]>>,
    pub ending: Ending,
    /// The id of the trace span that this came from.
    pub span_id: Option<Cow<'a, str>>,
}

/// Header lines in the order they came. Names match in any case.
#[derive(Clone, Default)]
pub struct Headers<'a>(pub Vec<(Cow<'a, str>, Cow<'a, str>)>);

/// How a call ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    #[default]
    Complete,
    /// The client went away before the response had ended.
    ClientHungUp,
    /// The vendor's side broke off after the request was sent.
    Broken,
    /// The request never reached the vendor.
    Unsent,
}

impl Headers<'_> {
    /// The first value under this name, trimmed.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_ref(), value.trim()))
    }
}

impl<'a, N: Into<Cow<'a, str>>, V: Into<Cow<'a, str>>> FromIterator<(N, V)> for Headers<'a> {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(lines: I) -> Self {
        Self(lines.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}
