//! Writes GAS text.

use super::File;

pub fn section(header: &str, lines: impl IntoIterator<Item = String>) -> String {
    let body: String = lines
        .into_iter()
        .flat_map(|item| item.lines().map(|line| format!("    {line}\n")).collect::<Vec<_>>())
        .collect();
    format!("[{header}]\n{{\n{body}}}\n")
}

pub fn file(path: String, text: &str) -> File {
    (path, format!("// Part of the Siegescope demo machine.\n{text}").into_bytes())
}
