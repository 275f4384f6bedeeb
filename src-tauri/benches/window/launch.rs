//! How soon a window shows something, and how much memory its processes take.

use std::collections::HashSet;
use std::fs;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tauri::WebviewUrl;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::harness::Desktop;

/// With this argument the benchmark's own binary is the blank app.
pub const BLANK: &str = "--blank";
const LAUNCHES: usize = 7;
const SETTLED: Duration = Duration::from_secs(5);

/// The console's window and painting settings, with a page of one line and no service.
pub fn run_blank_app() {
    let mut context = tauri::generate_context!();
    let url = WebviewUrl::CustomProtocol("blank://localhost".parse().expect("a URL"));
    context.config_mut().app.windows.iter_mut().for_each(|window| window.url = url.clone());
    let page = || http_page("<h1>A blank app</h1>");
    let app = tauri::Builder::default().plugin(crate::painting::plugin());
    app.register_uri_scheme_protocol("blank", move |_, _| page()).run(context).expect("the app");
}

pub fn compare(desktop: &Desktop) {
    let mut blank = desktop.command(std::env::current_exe().expect("this binary"));
    let mut commands = [blank.arg(BLANK), &mut desktop.command(env!("CARGO_BIN_EXE_quotascope-desktop"))];
    let rounds: Vec<_> = (0..LAUNCHES).map(|_| commands.each_mut().map(|command| launch(command))).collect();
    let median = |app: usize, figure: usize| crate::screens::median(rounds.iter().map(|round| round[app][figure]));
    println!("\n| Median of {LAUNCHES} launches | First paint | Overview | Memory |\n|---|---|---|---|");
    println!("| A blank Tauri app | {:.2} s | | {:.0} MiB |", median(0, 0), median(0, 2));
    let [paint, memory] = [0, 2].map(|figure| (median(1, figure), median(1, figure) / median(0, figure)));
    let overview = median(1, 1);
    println!(
        "| Quotascope | {:.2} s ({:.2}x) | {overview:.2} s | {:.0} MiB ({:.2}x) |",
        paint.0, paint.1, memory.0, memory.1
    );
}

fn http_page(html: &'static str) -> tauri::http::Response<&'static [u8]> {
    tauri::http::Response::builder().header("content-type", "text/html").body(html.as_bytes()).expect("a page")
}

/// The seconds until there is text at the top left and where the Overview's figures go, and the MiB after five.
fn launch(command: &mut Command) -> [f64; 3] {
    let display = command.get_envs().find(|(name, _)| *name == "DISPLAY").and_then(|(_, value)| value?.to_str());
    let (x, screen) = x11rb::connect(display).expect("the display");
    let root = x.setup().roots[screen].root;
    // The edges of letters have many shades, and an empty window has few.
    let shows_text = |(left, top)| {
        let part = x.get_image(ImageFormat::Z_PIXMAP, root, left, top, 200, 100, !0).expect("a request").reply();
        part.expect("its pixels").data.chunks(4).collect::<HashSet<_>>().len() > 16
    };
    assert!(!shows_text((0, 0)), "the last window is still there");
    let started = Instant::now();
    let mut app = command.stderr(Stdio::null()).spawn().expect("the app");
    let [painted, filled] = [(0, 0), (220, 120)].map(|place| {
        while !shows_text(place) && started.elapsed() < SETTLED {
            sleep(Duration::from_millis(10));
        }
        started.elapsed().as_secs_f64()
    });
    sleep(SETTLED.saturating_sub(started.elapsed()));
    let memory = memory_mib(&app.id().to_string());
    app.kill().and_then(|()| app.wait()).expect("its end");
    sleep(Duration::from_secs(1));
    [painted, filled, memory]
}

/// The proportional set size of a process and all that it has started.
fn memory_mib(process: &str) -> f64 {
    let sizes = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).expect("the process");
    let own = sizes.lines().find_map(|line| line.strip_prefix("Pss:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    let children = Command::new("pgrep").args(["--parent", process]).output().expect("pgrep").stdout;
    own.expect("its size") / 1024.0 + String::from_utf8_lossy(&children).lines().map(memory_mib).sum::<f64>()
}
