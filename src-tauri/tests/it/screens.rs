//! Every screen, as the demo fills it.

use crate::harness::{Desktop, Window};

/// What to click, and words that show once the screen has its data.
const WALK: [(&str, &str); 13] = [
    ("Overview", "chat, whole organization"),
    ("cust-3201", "Meters used"),
    ("Usage", "in this range"),
    ("Refusals", "cust-"),
    ("Findings", "priors-demo"),
    ("Rewards", "Arrivals and completions"),
    ("Keys and agents", "priors-demo"),
    ("Alerts", "All 5 API keys"),
    ("Past", "Current Past"),
    ("Rules", "Quota levels"),
    ("Channels", "Start at login"),
    ("Connections", "Agents: 83"),
    ("Profiles", "torchcast"),
];

fn open_small_demo(desktop: &mut Desktop) -> Window {
    let window = desktop.open_with(&["--demo"]);
    window.resize(1024, 640);
    // The demo's incidents must stay in range however slowly the walk goes.
    window.choose("Range", "Last hour");
    window
}

#[test]
fn each_screen_fits_a_small_window_and_is_accessible_in_both_themes() {
    let mut desktop = Desktop::start();
    let window = open_small_demo(&mut desktop);
    for (link, words) in WALK {
        window.click(link);
        window.sees_in("main", words);
        for theme in ["Dark theme", "Light theme"] {
            window.click(theme);
            window.fits();
            window.is_accessible();
        }
    }
    assert!(!desktop.path("data/owner.json").exists(), "the demo starts none of the user's own connections");
}

#[test]
fn each_screen_says_when_it_is_loading_failing_or_stale_and_heals() {
    let mut desktop = Desktop::start();
    let window = open_small_demo(&mut desktop);
    let screens = ["Usage", "Refusals", "Rewards", "Keys and agents", "Alerts", "Connections", "Overview"];
    let walk = screens.iter().filter_map(|screen| WALK.iter().find(|(link, _)| link == screen));
    // On a first visit the screen's code loads behind the same placeholder.
    for (link, words) in walk.clone() {
        window.click(link);
        window.sees_in("main", words);
    }
    window.run(include_str!("harness/bridge.js"));
    let set_bridge = |state: &str| window.run(&format!("window.bridge = '{state}'"));
    for (link, words) in walk {
        set_bridge("slow");
        window.click(link);
        window.sees_in("main:has([aria-label=Loading]) h1", link);

        set_bridge("broken");
        window.sees("This could not be loaded");

        set_bridge("open");
        window.sees_in("main", words);
        window.loses("out of reach");

        set_bridge("broken");
        window.sees_in("main > header", "Stale");
        window.sees("The service is out of reach.");
        window.sees_in("main", words);
    }
}
