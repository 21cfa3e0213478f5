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

/// The words of a command such as `code -g {file}:{line}`. The file comes last if it is not named.
fn editor_words(pattern: &str, path: &std::path::Path, line: usize) -> Vec<String> {
    let last = (!pattern.contains("{file}")).then_some("{file}");
    let filled = |word: &str| {
        word.replace("{line}", &line.to_string()).replace("{file}", &path.to_string_lossy())
    };
    pattern.split_whitespace().chain(last).map(filled).collect()
}

/// With `SIEGESCOPE_EDITOR`, or else with the system's program for such files.
pub fn edit(path: &std::path::Path, line: Option<usize>) -> anyhow::Result<()> {
    let path = &crate::disk::absolute(path);
    let started = match std::env::var("SIEGESCOPE_EDITOR").ok().filter(|it| !it.trim().is_empty()) {
        Some(pattern) => {
            let words = editor_words(&pattern, path, line.unwrap_or(1));
            let child = std::process::Command::new(&words[0]).args(&words[1..]).spawn();
            child.map(|mut child| _ = std::thread::spawn(move || child.wait()))
        }
        // The system would run a program or a batch file, and not edit it.
        None if !crate::formats::Kind::of(&crate::disk::file_name(path)).is_text() => {
            Err(std::io::Error::other("it is no text"))
        }
        None => open::that_detached(path),
    };
    started.map_err(|error| {
        anyhow::anyhow!(
            "cannot edit {}: {error}; set SIEGESCOPE_EDITOR to your editor's command",
            path.display()
        )
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_files_name_stays_one_word_of_the_editors_command() {
        let words = |pattern| super::editor_words(pattern, "a {line}; b.gas".as_ref(), 7);
        assert_eq!(words("code -g {file}:{line}"), ["code", "-g", "a {line}; b.gas:7"]);
        assert_eq!(words("kate"), ["kate", "a {line}; b.gas"]);
    }

    #[test]
    fn a_display_answers_only_if_its_socket_is_there() {
        let sockets = crate::tests::folder(&[("X1", b"")]);
        let answers =
            [":1", ":1.0", ":0", "far:1"].map(|display| super::answers(display, sockets.path()));
        assert_eq!(answers, [true, true, false, false]);
    }
}
