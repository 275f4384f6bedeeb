//! Has WebKitGTK paint without the GPU. The screens hardly move, and an emulated GPU costs about 100 MiB.

use tauri::Wry;
use tauri::plugin::{Builder, TauriPlugin};

pub fn plugin() -> TauriPlugin<Wry> {
    let plugin = Builder::new("painting");
    #[cfg(target_os = "linux")]
    let plugin = plugin.on_webview_ready(|webview| {
        use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};
        // It fails only for a window that has closed.
        _ = webview.with_webview(|webview| {
            if let Some(settings) = WebViewExt::settings(&webview.inner()) {
                settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
            }
        });
    });
    plugin.build()
}
