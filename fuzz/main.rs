//! Feeds one parser, named by FUZZ_TARGET. The modules are included by path, so that the library
//! need not make them public and the window's crates need not be built.
#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../src/content/mod.rs"]
mod content;
#[path = "../src/disk/mod.rs"]
mod disk;
#[path = "../src/formats/mod.rs"]
mod formats;
#[path = "../src/machine/mod.rs"]
mod machine;
#[path = "../src/rig/mod.rs"]
mod rig;
#[path = "../src/sources/mod.rs"]
mod sources;
#[path = "../src/interface/mod.rs"]
mod interface;
#[path = "../src/object/mod.rs"]
mod object;
#[path = "../src/project/mod.rs"]
mod project;
#[path = "../src/scene/mod.rs"]
mod scene;
#[path = "../src/tests/targets.rs"]
mod targets;
#[path = "../src/units.rs"]
mod units;

static TARGET: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    targets::feed(&TARGET, bytes);
});
