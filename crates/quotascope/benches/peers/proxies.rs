//! The tap beside Caddy and nginx, each with its access log on, in front of the same upstream.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::rig::{Quotascope, Running, free_port, output, scratch};

/// Answers as Priors does, with a fresh request id, and refuses 5% of the calls.
const UPSTREAM: &str = r#"
    split_clients $request_id $refused { 5% 1; * 0; }
    server {
        listen 127.0.0.1:PORT; access_log off; default_type application/json;
        add_header x-request-id $request_id always; add_header x-ratelimit-limit 20 always;
        add_header x-ratelimit-remaining 7 always; add_header x-ratelimit-reset 1798707662 always;
        if ($refused) { return 429 '{"error":{"code":"rate_limit_exceeded","message":"Refused.","details":"user"}}'; }
        return 200 '{"ok":true}';
    }"#;

/// Chat calls from 100,000 subjects with five keys. They are made beforehand, so that wrk spends its time sending.
const LOAD: &str = r#"
    local calls, at = {}, 0
    function init()
        for n = 1, 200000 do
            local who = math.floor(math.random() ^ 2 * 100000)
            local headers = { ["Authorization"] = "Bearer sp-test-0001-0f3c9a71d5e2b8-k00" .. who % 5,
                ["X-SP-End-User"] = "cust-" .. who, ["Content-Type"] = "application/json" }
            calls[n] = wrk.format("POST", "/c/v1/agents/agt_" .. who % 80 .. "/threads/thr_" .. who .. "/chat", headers, '{"message":"Hello"}')
        end
    end
    function request() at = at % #calls + 1; return calls[at] end
    function done(summary, latency)
        local failed = summary.errors.connect + summary.errors.read + summary.errors.write + summary.errors.timeout
        io.write(string.format('\n{"calls":%d,"us":%d,"failed":%d,"median":%d,"p99":%d}\n',
            summary.requests, summary.duration, failed, latency:percentile(50), latency:percentile(99)))
    end"#;

pub struct Load {
    pub calls: f64,
    pub a_second: f64,
    median: f64,
    p99: f64,
}

pub fn run(seconds: u64) {
    let dir = scratch();
    let (_upstream, upstream) = start_upstream(dir.path());
    let direct = load(dir.path(), upstream, 1, 10);
    println!("\n| Proxy | Calls a second, 32 connections | Added median | 99th percentile |\n|---|---|---|---|");
    let measure = |name: &str, port| {
        let (one, many) = (load(dir.path(), port, 1, 10), load(dir.path(), port, 32, seconds));
        println!("| {name} | {:.0} | {:.0} µs | {:.0} µs |", many.a_second, one.median - direct.median, one.p99);
        (one, many)
    };
    let (caddy_one, caddy_many) = {
        let (_caddy, port) = start_caddy(dir.path(), upstream);
        measure("Caddy", port)
    };
    let (_, nginx_many) = {
        let proxy = format!(
            "upstream vendor {{ server 127.0.0.1:{upstream}; keepalive 64; keepalive_requests 100000000; }}
             server {{ listen 127.0.0.1:PORT; access_log access.log;
                 location / {{ proxy_pass http://vendor; proxy_http_version 1.1; proxy_set_header Connection \"\"; }} }}"
        );
        let (_nginx, port) = start_nginx(&dir.path().join("proxy"), &proxy);
        measure("nginx", port)
    };
    let quotascope = Quotascope::new(&dir.path().join("data"), &format!("http://127.0.0.1:{upstream}"), &[]);
    let (serving, port) = quotascope.serve();
    output(&mut quotascope.command(&["connection", "pause", "c"]));
    let paused = load(dir.path(), port, 1, 10);
    println!("| Quotascope, paused | | {:.0} µs | {:.0} µs |", paused.median - direct.median, paused.p99);
    output(&mut quotascope.command(&["connection", "resume", "c"]));
    let (one, many) = measure("Quotascope", port);
    let peak = serving.figure("status", "VmHWM") / 1024.0;
    let (recorded, unrecorded) = quotascope.recorded();
    println!(
        "\nThe tap carried {:.2}x Caddy's calls and {:.2}x nginx's, and added {:.2}x Caddy's median latency. wrk completed {} calls \
         through it; {recorded} show in queries and {unrecorded} went unrecorded. Its memory peaked at {peak:.0} MiB.",
        many.a_second / caddy_many.a_second,
        many.a_second / nginx_many.a_second,
        (one.median - direct.median) / (caddy_one.median - direct.median),
        one.calls + many.calls,
    );
}

pub fn start_upstream(dir: &Path) -> (Running, u16) {
    start_nginx(&dir.join("upstream"), UPSTREAM)
}

pub fn load(dir: &Path, port: u16, connections: u32, seconds: u64) -> Load {
    // The last proxy's access log would otherwise reach the disk in this one's time.
    output(&mut Command::new("sync"));
    let script = dir.join("load.lua");
    std::fs::write(&script, LOAD).expect("the script");
    let mut wrk = Command::new("wrk");
    wrk.args(["-t1", &format!("-c{connections}"), &format!("-d{seconds}s"), &format!("http://127.0.0.1:{port}"), "-s"])
        .arg(script);
    let report: Value = serde_json::from_str(output(&mut wrk).lines().last().expect("a report")).expect("JSON");
    let figure = |name: &str| report[name].as_f64().expect("a figure");
    assert_eq!(figure("failed"), 0.0, "calls failed on port {port}");
    Load {
        calls: figure("calls"),
        a_second: figure("calls") / figure("us") * 1e6,
        median: figure("median"),
        p99: figure("p99"),
    }
}

fn start_nginx(dir: &Path, servers: &str) -> (Running, u16) {
    let port = free_port();
    let temporary =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path tmp;")).concat();
    let settings = format!(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {{ worker_connections 1024; }}
         http {{ {temporary} keepalive_requests 100000000; {} }}",
        servers.replace("PORT", &port.to_string())
    );
    std::fs::create_dir_all(dir)
        .and_then(|()| std::fs::write(dir.join("nginx.conf"), settings))
        .expect("nginx's settings");
    (Running::start(Command::new("nginx").args(["-e", "error.log", "-c", "nginx.conf", "-p"]).arg(dir), port), port)
}

fn start_caddy(dir: &Path, upstream: u16) -> (Running, u16) {
    let port = free_port();
    let settings = format!(
        "{{\n admin off\n auto_https off\n}}\nhttp://127.0.0.1:{port} {{\n bind 127.0.0.1\n log {{\n  output file caddy.log\n }}\n \
         reverse_proxy 127.0.0.1:{upstream}\n}}\n"
    );
    std::fs::write(dir.join("Caddyfile"), settings).expect("Caddy's settings");
    let mut caddy = Command::new("caddy");
    caddy.args(["run", "--config", "Caddyfile"]).current_dir(dir).env("XDG_CONFIG_HOME", dir).env("XDG_DATA_HOME", dir);
    (Running::start(&mut caddy, port), port)
}
