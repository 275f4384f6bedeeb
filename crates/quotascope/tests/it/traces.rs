//! The same exchanges give the same results, however they arrive.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::app::{App, trace};

const WINDOWS: [&str; 6] = ["threads", "observe", "respond", "chat", "files", "images"];

fn peaks(rows: &[Value]) -> BTreeMap<String, u64> {
    let windows = rows.iter().filter(|row| WINDOWS.iter().any(|meter| row["meter"] == *meter));
    windows
        .map(|row| {
            (json!([row["meter"], row["scope"], row["holder"]]).to_string(), row["peak"].as_u64().expect("a peak"))
        })
        .collect()
}

/// Everything that `usage` says, less the ids, which depend on the order in which holders were first seen.
fn usage(app: &App) -> Vec<Value> {
    let mut rows = app.json(&["usage", "c"]);
    rows.iter_mut().for_each(|row| row["holder_id"] = Value::Null);
    rows
}

fn imported(vendor: &str, parts: &[Vec<&str>]) -> App {
    let app = App::new();
    app.add_for_logs("c", vendor, &[]);
    for part in parts {
        app.import("c", part.join("\n"));
    }
    app
}

/// A log shuffled, split in two in either order, twice over, and shuffled into many small imports.
fn arrangements(log: &str) -> Vec<Vec<Vec<&str>>> {
    let lines: Vec<&str> = log.lines().collect();
    let (early, late) = lines.split_at(lines.len() / 3);
    let mut shuffled = lines.clone();
    shuffled.shuffle(&mut rand::rngs::StdRng::seed_from_u64(7));
    vec![
        vec![shuffled.clone()],
        vec![early.to_vec(), late.to_vec()],
        vec![late.to_vec(), early.to_vec()],
        vec![lines.clone(), lines.clone()],
        shuffled.chunks(lines.len() / 5).map(<[_]>::to_vec).collect(),
    ]
}

#[test]
fn the_priors_trace_gives_its_true_peaks_in_any_arrangement() {
    let (log, truth) = trace("priors");
    let whole = usage(&imported("priors", &[log.lines().collect()]));
    assert_eq!(peaks(&whole), peaks(truth["peaks"].as_array().unwrap()));
    for (index, parts) in arrangements(&log).iter().enumerate() {
        assert_eq!(usage(&imported("priors", parts)), whole, "arrangement {index}");
    }
}

#[test]
fn the_aicme_trace_gives_its_reward_states_in_any_arrangement() {
    let (log, truth) = trace("aicme");
    let whole = imported("aicme", &[log.lines().collect()]);
    let (rewards, backlog) = (whole.json(&["rewards", "c"]), usage(&whole));
    for (status, count) in truth["last_seen_reward_states"].as_object().unwrap() {
        assert_eq!(json!(rewards.iter().filter(|row| row["status"] == *status).count()), *count, "{status}");
    }
    assert_eq!(rewards.iter().filter(|row| row["flags"] == json!(["over_length"])).count(), 61);
    assert_eq!(backlog[0]["peak"], 2000);
    for (index, parts) in arrangements(&log).iter().enumerate() {
        let app = imported("aicme", parts);
        assert_eq!(
            (app.json(&["rewards", "c"]), usage(&app)),
            (rewards.clone(), backlog.clone()),
            "arrangement {index}"
        );
    }
}

#[test]
fn the_torchcast_trace_fills_its_windows_and_no_more() {
    let (log, _) = trace("torchcast");
    let rows = usage(&imported("torchcast", &[log.lines().collect()]));
    let most = |scope: &str| rows.iter().filter(|row| row["scope"] == scope).map(|row| row["peak"].as_u64()).max();
    assert_eq!((most("account"), most("key")), (Some(Some(20)), Some(Some(10))));
    assert!(rows.iter().all(|row| row["basis"] == "counted"), "{rows:?}");
}

#[test]
fn a_call_at_the_edge_of_a_fixed_window_does_not_overfill_it() {
    let peak = |last_ms: i64| {
        let call = |ms: i64| {
            let headers = json!({ "authorization": "Bearer tc-test-0123456789" });
            let (at, url) = (1_798_707_600_000 + ms, "/v1/decisions");
            json!({ "at": at, "method": "POST", "url": url, "status": 200, "request_headers": headers }).to_string()
        };
        let log: Vec<_> = (0..10).chain([last_ms]).map(call).collect();
        let rows = usage(&imported("torchcast", &[log.iter().map(String::as_str).collect()]));
        rows.iter().find(|row| row["scope"] == "key").map(|row| row["peak"].clone())
    };
    // The first may have reached the vendor in its next second. The other shows that the limit is higher.
    assert_eq!([peak(990), peak(500)], [Some(json!(10)), Some(json!(11))]);
}
