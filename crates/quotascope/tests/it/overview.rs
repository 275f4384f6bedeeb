//! What the Overview and the lists behind it say.

use limits::Wait;
use limits::reading::Severity;
use quotascope::api::Range;
use quotascope::api::connections::ListConnections;
use quotascope::api::overview::{GetOverview, Overview};
use quotascope::chart::Canvas;
use quotascope::clock;
use serde_json::json;

use crate::app::{App, priors_call};

fn overview(app: &App, from: &str) -> Overview {
    let range = Range { from: Some(from.into()), to: None };
    app.client().call(GetOverview { connection: None, range, canvas: Canvas::default() }).expect("the overview")
}

fn chats(subject: &str, count: i64, ago: Wait, status: u16) -> String {
    let start = clock::now() - ago;
    (0..count).map(|n| priors_call(start + Wait(n * 100), "chat", subject, json!({ "status": status }))).collect()
}

fn edit_by_hand(app: &App, more: &str) {
    let path = app.data_dir().join("connections/prod.toml");
    let text = std::fs::read_to_string(&path).expect("the settings");
    std::fs::write(path, text + more).expect("the settings are written");
}

#[test]
fn the_recap_looks_back_until_it_has_most_of_the_days_refusals() {
    let app = App::new();
    app.add_for_logs("prod", "priors", &[]);
    assert!(overview(&app, "1h").recap.is_none());
    app.import("prod", chats("acme", 1, Wait::minutes(2), 429) + &chats("acme", 5, Wait::minutes(180), 429));
    let said = |from| overview(&app, from).recap.map(|recap| (recap.sentence, recap.longer_range)).unwrap();
    assert_eq!(said("1h"), ("6 calls were refused in the last 6 h.".into(), Some("6h".into())));
    assert_eq!(said("7d").1, None);
}

#[test]
fn an_alert_that_came_and_went_is_told_of() {
    let app = App::new();
    app.add_for_logs("prod", "priors", &[]);
    let review = |agents| {
        app.ok(&["connection", "count", "prod", "agents", agents]);
        app.json(&["alerts"]).len()
    };
    assert_eq!(review("96"), 1);
    assert!(overview(&app, "15m").passed.is_none());
    assert_eq!(review("10"), 0);
    let passed = overview(&app, "15m").passed.unwrap();
    assert_eq!(passed.sentence, "1 alert came and went in the last 24 h.");
    assert!(passed.worst.contains("96 of 100 agents"), "{}", passed.worst);
}

#[test]
fn a_peak_takes_the_levels_of_its_connection_and_a_name_cannot_turn_its_row_round() {
    let app = App::new();
    app.add_for_logs("prod", "priors", &[]);
    app.import("prod", chats("a\u{202e}b", 10, Wait::minutes(5), 200));
    let peak = || overview(&app, "1h").closest.into_iter().find(|peak| peak.meter == "chat").unwrap();
    assert_eq!((peak().severity, peak().holder_label.as_str()), (Severity::Ok, "a\\u{202e}b"));
    edit_by_hand(&app, "\n[levels.chat]\nwarning = 0.5\n");
    assert_eq!(peak().severity, Severity::Warning);
}

#[test]
fn the_list_of_connections_notices_a_file_that_was_edited_by_hand() {
    let app = App::new();
    app.add_for_logs("prod", "priors", &[]);
    let (client, path) = (app.client(), app.data_dir().join("connections/prod.toml"));
    let problem_at = |seconds| {
        let modified = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        std::fs::File::options().append(true).open(&path).and_then(|file| file.set_modified(modified)).unwrap();
        client.call(ListConnections {}).unwrap().connections.remove(0).problem
    };
    assert_eq!(problem_at(1), None);
    edit_by_hand(&app, "\nnonsense");
    assert_eq!(problem_at(1), None, "a file with the same time is not read again");
    assert!(problem_at(2).unwrap().contains("Correct line"));
}
