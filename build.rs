//! Stamps the code that generates the demo, so that a cached demo is never stale, and gives
//! the Windows program its icon and manifest.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> std::io::Result<()> {
    if !path.is_dir() {
        std::fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children =
        path.read_dir()?.map(|e| Ok(e?.path())).collect::<std::io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}

fn add_windows_resources() {
    println!("cargo::rerun-if-changed=packaging");
    let mut resources = winresource::WindowsResource::new();
    resources
        .set_icon("packaging/siegescope.ico")
        .set_manifest_file("packaging/siegescope.manifest");
    // The program works without them, and not every toolchain has a resource compiler.
    if let Err(error) = resources.compile() {
        println!("cargo::warning=built with no icon and no manifest: {error}");
    }
}

fn main() -> std::io::Result<()> {
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        add_windows_resources();
    }
    // The tests of films show as ignored where they cannot run.
    println!("cargo::rustc-check-cfg=cfg(has_ffmpeg)");
    if std::process::Command::new("ffmpeg").arg("-version").output().is_ok() {
        println!("cargo::rustc-cfg=has_ffmpeg");
    }
    let mut hasher = DefaultHasher::new();
    for folder in ["src/demo", "src/formats"] {
        println!("cargo::rerun-if-changed={folder}");
        hash_tree(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=DEMO_STAMP={:016x}", hasher.finish());
    Ok(())
}
