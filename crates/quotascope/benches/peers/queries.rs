//! Each screen's calls over the preset ranges, through the api of a running `serve`, and each command.

use std::io::BufWriter;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use quotascope::Client;
use quotascope::api::Request;
use quotascope::settings::DataDir;
use sandbox::Bulk;
use serde_json::{Value, json};

use crate::logs;
use crate::rig::{Quotascope, output, scratch};

const RANGES: [&str; 8] = ["5m", "15m", "1h", "6h", "24h", "7d", "30d", "90d"];
const COMMANDS: [&[&str]; 3] =
    [&["status"], &["usage", "c", "--subject", "cust-5747"], &["usage", "c", "--meter", "chat", "--from", "1h"]];
const ROUNDS: usize = 5;

pub fn run(exchanges: usize, keep: Option<&Path>) {
    let dir = scratch();
    let large = history(keep.unwrap_or(&dir.path().join("large")), exchanges);
    let small = history(&dir.path().join("small"), exchanges / 100);
    println!(
        "\n| 95th percentile | {} exchanges | {exchanges} exchanges | Slowest range |\n|---|---|---|---|",
        exchanges / 100
    );
    for ((name, small, _), (_, large, range)) in time_all(&small).into_iter().zip(time_all(&large)) {
        println!("| {name} | {small:.1} ms | {large:.1} ms | {range} |");
    }
}

/// The api calls that the screens make, given a range, the busiest subject's row and a refusal's.
fn calls(range: &str, busiest: &Value, refusal: &Value) -> Vec<(&'static str, Value)> {
    let (range, canvas) = (json!({ "from": range }), json!({ "width": 1000, "height": 260, "dark": false }));
    let filter = json!({ "connection": "c", "range": range });
    let gauge = |scope| json!({ "gauge": { "meter": "chat", "scope": scope } });
    let call = |name: &str, more: Value| {
        let mut with = json!({ "connection": "c", "range": range, "canvas": canvas });
        more.as_object().into_iter().flatten().for_each(|(name, value)| with[name] = value.clone());
        json!({ "call": name, "with": with })
    };
    let holders = |sort, filter| {
        call("ListHolders", json!({ "series": gauge("subject"), "sort": sort, "descending": true, "filter": filter }))
    };
    vec![
        ("Frame", call("GetShell", json!({}))),
        ("Overview", call("GetOverview", json!({}))),
        ("Usage: meters", call("ListGauges", json!({}))),
        ("Usage: organization's chart", call("GetChart", json!({ "lines": [[gauge("organization"), 0]] }))),
        ("Usage: subjects by peak", holders("peak", "")),
        ("Usage: subjects by name", holders("name", "")),
        ("Usage: subjects by name, filtered", holders("name", "57")),
        ("Busiest subject's page", call("GetHolder", json!({ "scope": "subject", "holder": busiest["holder_id"] }))),
        ("Busiest subject's chart", call("GetChart", json!({ "lines": [[gauge("subject"), busiest["holder_id"]]] }))),
        ("Refusals: incidents", call("ListIncidents", json!({ "filter": filter }))),
        ("Refusals: list", call("ListRefusals", json!({ "filter": filter }))),
        ("Refusals: the busiest subject's", call("GetTroubles", json!({ "subject": busiest["holder"] }))),
        ("Refusals: a verdict", call("ExplainCall", json!({ "id": refusal["id"] }))),
        ("Refusals: its chart", call("GetRefusalChart", json!({ "id": refusal["id"] }))),
        ("Findings", call("ListFindings", json!({}))),
        ("Search: a customer", call("Search", json!({ "text": "cust-5747" }))),
        ("Search: a refusal's request id", call("Search", json!({ "text": refusal["request_id"] }))),
        ("Search: an unknown request id", call("Search", json!({ "text": "req_000000000000" }))),
        ("Refusals: causes", call("CountCauses", json!({}))),
        ("Rewards: totals", call("GetJobSummary", json!({ "connection": "r" }))),
        ("Rewards: chart", call("GetJobFlow", json!({ "connection": "r" }))),
        ("Rewards: list", call("FindJobs", json!({ "connection": "r", "only": "all", "id": "" }))),
        ("Rewards: abandoned", call("FindJobs", json!({ "connection": "r", "only": "abandoned", "id": "" }))),
        ("Keys", call("GetKeys", json!({}))),
        ("Agents", call("GetAgents", json!({}))),
        ("Alerts", call("ListAlerts", json!({}))),
        ("Connections", call("ListConnections", json!({}))),
    ]
}

/// Each call's 95th percentile in milliseconds, and the range in which it was slowest.
fn time_all(quotascope: &Quotascope) -> Vec<(String, f64, &'static str)> {
    let _serving = quotascope.serve();
    let mut subjects = quotascope.rows(&["usage", "c", "--meter", "chat", "--from", "7d"]);
    subjects.retain(|row| row["scope"] == "subject");
    let busiest = subjects.into_iter().max_by_key(|row| row["calls"].as_u64()).expect("a subject");
    let refusal = quotascope.rows(&["refusals", "c", "--from", "3d", "--to", "2d"]).pop().expect("a refusal");
    let client =
        Client::open(DataDir::open(Some(quotascope.dir.clone())).expect("the directory"), None).expect("the service");

    let mut times: Vec<(String, Vec<(f64, &str)>)> =
        calls("5m", &busiest, &refusal).into_iter().map(|(name, _)| (name.into(), Vec::new())).collect();
    for range in RANGES.repeat(ROUNDS) {
        for ((name, call), (_, times)) in calls(range, &busiest, &refusal).into_iter().zip(&mut times) {
            let request = Request::parse(call.to_string().as_bytes()).unwrap_or_else(|error| panic!("{name}: {error}"));
            times.push((
                milliseconds(|| _ = client.call_raw(request).unwrap_or_else(|error| panic!("{name}: {error}"))),
                range,
            ));
        }
    }
    for arguments in COMMANDS {
        let run = || {
            milliseconds(|| {
                _ = quotascope.command(arguments).arg("--json").stdout(Stdio::null()).status().expect("the command");
            })
        };
        times.push((format!("`quotascope {}`", arguments.join(" ")), (0..ROUNDS).map(|_| (run(), "")).collect()));
    }
    let summary = |(name, mut times): (String, Vec<(f64, &'static str)>)| {
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (time, range) = times[(times.len() * 95).div_ceil(100) - 1];
        (name, time, range)
    };
    times.into_iter().map(summary).collect()
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

/// 28 days of simulated traffic from 100,000 subjects, and a reward for every 20 exchanges. The traffic runs on for a
/// while past now, so that the short ranges stay full however long the import takes.
fn history(dir: &Path, exchanges: usize) -> Quotascope {
    if dir.join("quotascope.db").exists() {
        return Quotascope { dir: dir.into() };
    }
    let log = Bulk { ending_at: sandbox::now() + limits::Wait::HOUR.0, ..Bulk::new(exchanges, 100_000) };
    let quotascope = Quotascope::for_log(dir, &log);
    let mut import = quotascope
        .command(&["import", "c", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .expect("the import");
    log.write(BufWriter::new(import.stdin.take().expect("its input"))).expect("the log");
    assert!(import.wait().expect("its end").success());

    let rewards = dir.join("rewards.jsonl");
    logs::write(&rewards, exchanges / 20, limits::Wait::days(28), logs::reward);
    quotascope.add_rewards();
    output(quotascope.command(&["import", "r"]).arg(&rewards));
    std::fs::remove_file(rewards).expect("the log goes");
    quotascope
}
