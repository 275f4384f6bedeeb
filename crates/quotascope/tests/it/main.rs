//! Tests of the service through its real parts.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod alerts;
mod app;
mod caps;
mod chart;
mod commands;
mod data;
mod deriving;
mod faults;
mod findings;
mod forecast;
mod hub;
mod keys;
mod logs;
mod manual;
mod overview;
mod planning;
mod poller;
mod readings;
mod refusals;
mod retention;
mod rewards;
mod secrets;
mod stores;
mod tap;
#[cfg(target_os = "linux")]
mod tls;
mod traces;
mod typescript;
