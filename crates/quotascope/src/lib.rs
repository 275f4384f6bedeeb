//! The Quotascope service: sources, store, charts and the api that every interface shares.

pub mod alerts;
pub mod api;
pub mod backup;
pub mod chart;
pub mod cli;
pub mod client;
pub mod clock;
mod courtesy;
pub mod demo;
pub mod derive;
pub mod export;
pub mod http;
pub mod hub;
pub mod import;
pub mod keys;
pub mod logs;
pub mod poller;
pub mod refusals;
pub mod retention;
pub mod service;
pub mod settings;
pub mod store;
pub mod tap;

mod error;
mod metrics;

pub use client::Client;
pub use error::{Code, Error, Result};
pub use service::Service;
