//! Which window system is used on Linux. winit gives no dropped files on Wayland, so XWayland is
//! preferred where it is there.

use std::ffi::OsString;
use std::path::Path;

fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// A `DISPLAY` that is left over from another session must not cost the window.
fn answers(display: &str, sockets: &Path) -> bool {
    let local = display.strip_prefix(':').and_then(|rest| rest.split('.').next());
    local.is_some_and(|number| sockets.join(format!("X{number}")).exists())
}

pub fn has_a_display() -> bool {
    !cfg!(target_os = "linux") || variable("DISPLAY").or(variable("WAYLAND_DISPLAY")).is_some()
}

fn has_x11() -> bool {
    variable("DISPLAY")
        .is_some_and(|display| answers(&display.to_string_lossy(), Path::new("/tmp/.X11-unix")))
}

fn takes_dropped_files() -> bool {
    !cfg!(target_os = "linux") || variable("WAYLAND_DISPLAY").is_none() || has_x11()
}

/// A sentence to add to a hint, where it is true.
pub fn or_drop() -> &'static str {
    static WORKS: std::sync::LazyLock<bool> = std::sync::LazyLock::new(takes_dropped_files);
    if *WORKS { " Or drop it on the window." } else { "" }
}

pub fn choose(options: &mut eframe::NativeOptions) {
    options.event_loop_builder = (has_x11() || cfg!(target_os = "macos")).then(|| {
        Box::new(|_builder: &mut _| {
            #[cfg(target_os = "linux")]
            winit::platform::x11::EventLoopBuilderExtX11::with_x11(_builder);
            // The system's Quit raises no close request, so it would skip our question.
            #[cfg(target_os = "macos")]
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(_builder, false);
        }) as eframe::EventLoopBuilderHook
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_display_answers_only_if_its_socket_is_there() {
        let sockets = crate::tests::folder(&[("X1", b"")]);
        let answers =
            [":1", ":1.0", ":0", "far:1"].map(|display| super::answers(display, sockets.path()));
        assert_eq!(answers, [true, true, false, false]);
    }
}
