//! The desktop console: a window over the service's api.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod background;
mod bridge;
mod console;
mod hub;
mod import;
mod link;
mod painting;
mod save;

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Parser;
use tauri::{Manager, RunEvent};
use tauri_plugin_window_state::StateFlags;

use background::claim::{self, Arrival};
use background::{Background, leaving};
use console::Console;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Opens the Quotascope console.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  quotascope-desktop --tap 127.0.0.1:9000")]
struct Arguments {
    /// Where settings and history are kept [default: the platform's data directory]
    #[arg(long, value_name = "DIR", env = "QUOTASCOPE_DATA_DIR")]
    data_dir: Option<PathBuf>,
    /// Where the tap listens
    #[arg(long, value_name = "ADDR", env = "QUOTASCOPE_TAP", default_value = "127.0.0.1:8429")]
    tap: SocketAddr,
    /// Open the demo, with its simulated vendors
    #[arg(long)]
    demo: bool,
    /// Start in the tray, without a window
    #[arg(long, conflicts_with = "demo")]
    hidden: bool,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Arguments { data_dir, tap, demo, hidden } = Arguments::parse();
    let claim = match (!demo).then(|| claim::arrive(data_dir.clone(), !hidden)) {
        Some(Arrival::First(claim)) => Some(claim),
        Some(Arrival::Second) => {
            eprintln!("Quotascope is already running on this data directory.");
            return Ok(());
        }
        Some(Arrival::Unsettled) | None => None,
    };
    let console = Console::new(data_dir.clone(), tap, demo);
    let mut context = tauri::generate_context!();
    context.config_mut().app.windows.iter_mut().for_each(|window| window.create = !hidden);
    let app = tauri::Builder::default()
        .plugin(painting::plugin())
        .plugin(tauri_plugin_dialog::init())
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(StateFlags::SIZE | StateFlags::MAXIMIZED)
                .build(),
        )
        .manage(console)
        .manage(Background::new(data_dir.as_deref(), tap)?)
        .setup(move |app| {
            background::start(app.handle(), data_dir, claim, hidden);
            Ok(())
        })
        .on_window_event(leaving::on_window_event)
        .invoke_handler(tauri::generate_handler![
            background::desktop_state,
            background::login::start_at_login,
            background::notify::test_notification,
            leaving::answer_leaving,
            leaving::leaving_question,
            bridge::call,
            bridge::change_counter,
            bridge::show_demo,
            hub::hub_view,
            hub::join_hub,
            hub::leave_hub,
            import::import_log,
            import::cancel_import,
            save::export_exchanges,
            link::open_link,
            save::save_file,
        ])
        .build(context)?;

    app.run(|app, event| match event {
        // There is no code when the last window has closed.
        RunEvent::ExitRequested { code: None, api, .. } if leaving::stays_in_tray(app) => api.prevent_exit(),
        // Tauri ends the process without dropping its state.
        RunEvent::Exit => app.state::<Console>().close(),
        _ => {}
    });
    Ok(())
}
