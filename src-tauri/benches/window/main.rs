//! Times the console beside a blank Tauri app, over a large history. Run `scripts/bench window`.

#[allow(dead_code, unused_imports)]
#[path = "../../tests/it/harness/mod.rs"]
mod harness;
mod launch;
#[path = "../../src/painting.rs"]
mod painting;
mod screens;

use std::io::BufWriter;

use limits::Wait;
use quotascope::api::save_connection::SaveConnection;
use sandbox::Bulk;

use harness::Desktop;

const EXCHANGES: usize = 10_000_000;
const SUBJECTS: usize = 100_000;

fn main() {
    if std::env::args().any(|argument| argument == launch::BLANK) {
        return launch::run_blank_app();
    }
    let mut desktop = Desktop::start();
    // The history runs on past now, so that the short ranges stay full.
    let history = Bulk { ending_at: sandbox::now() + Wait::HOUR.0, ..Bulk::new(EXCHANGES, SUBJECTS) };
    add_for_log(&mut desktop, "history", &history);
    import(&desktop, "history", &history);
    launch::compare(&desktop);
    screens::time(&mut desktop);
}

fn add_for_log(desktop: &mut Desktop, name: &str, log: &Bulk) {
    desktop.connect(name, "priors", "http://127.0.0.1:1", None);
    let limit = |(name, limit)| format!("{name}={limit}").parse().expect("a limit");
    let limits = Some(log.limits().into_iter().map(limit).collect());
    let hosts = Some(vec!["priors.example.test".into()]);
    let edit = SaveConnection { name: name.into(), limits, hosts, ..SaveConnection::default() };
    desktop.client().call(edit).expect("the connection is saved");
}

fn import(desktop: &Desktop, name: &str, log: &Bulk) {
    let (reader, writer) = std::io::pipe().expect("a pipe");
    std::thread::scope(|scope| {
        scope.spawn(|| log.write(BufWriter::new(writer)).expect("the log"));
        desktop.client().import(name, reader).expect("the import");
    });
}
