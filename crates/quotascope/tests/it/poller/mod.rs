//! The poller, through the built command, against simulated vendors and real limiters.

mod faults;
mod following;
#[cfg(target_os = "linux")]
mod https;
mod limiters;
mod polls;

use sandbox::{Options, Received, Server, Vendor};
use serde_json::Value;

use crate::app::App;

/// A vendor, and an app whose connection `c` to it has been added with a key.
pub fn connected(vendor: Vendor, options: Options, more: &[&str]) -> (App, Server) {
    let (mut app, server) = (App::new(), Server::start(vendor, options).expect("a vendor"));
    app.env("KEY", &server.key());
    app.add("c", vendor.id(), &server.base_url(), &[&["--key-env", "KEY"], more].concat());
    (app, server)
}

fn reading(app: &App, meter: &str) -> Value {
    app.json(&["status", "c"]).into_iter().find(|row| row["meter"] == meter).unwrap_or_default()
}

/// The GET calls whose path has this in it.
pub fn gets(server: &Server, part: &str) -> Vec<Received> {
    server.received().into_iter().filter(|got| got.call.method == "GET" && got.call.path.contains(part)).collect()
}

/// The most calls that arrived within any one second.
fn busiest_second(calls: &[Received]) -> usize {
    let from = |index: usize| calls[index..].partition_point(|later| later.at - calls[index].at < 1000);
    (0..calls.len()).map(from).max().unwrap_or(0)
}

/// A server that answers every request as told. It lasts as long as the runtime.
fn serving(router: axum::Router) -> (tokio::runtime::Runtime, String) {
    let runtime = tokio::runtime::Runtime::new().expect("a runtime");
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).expect("a port");
    let url = format!("http://{}", listener.local_addr().expect("its address"));
    runtime.spawn(async { axum::serve(listener, router).await });
    (runtime, url)
}
