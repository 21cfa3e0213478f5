//! Bounds on what is read, each far above any real file and within 2 GiB of memory.
//! `docs/formats.md` lists them.

/// One asset held in memory. Extraction streams and has no such bound.
pub const ASSET_BYTES: u64 = 256 << 20;
pub const TANK_INDEX_BYTES: u64 = 256 << 20;
pub const TANK_FILES: usize = 1_000_000;
pub const TANK_FOLDERS: usize = 100_000;
pub const TANK_PATH_BYTES: usize = 1024;
/// Deflate cannot pass 1032:1, and LZO stays far below that.
pub const EXPANSION: u64 = 1040;
/// Vertices, corners, triangles and keys, together, in one mesh or clip.
pub const RECORDS: usize = 4_000_000;
pub const BONES: usize = 4096;
pub const SUBSETS: usize = 4096;
pub const NAME_BYTES: usize = 1024;
pub const IMAGE_SIDE: u32 = 16_384;
pub const IMAGE_PIXELS: u64 = 64 << 20;
pub const GAS_BYTES: usize = 64 << 20;
/// Blocks, flags and attributes, together, in one file.
pub const GAS_ITEMS: usize = 500_000;
pub const GAS_DEPTH: usize = 128;
/// In one interface file.
pub const WIDGETS: usize = 4000;
/// Past this, warnings about one file only repeat themselves.
pub const WARNINGS: usize = 200;
/// About 25 minutes of 44.1 kHz stereo.
pub const SOUND_SAMPLES: usize = 128 << 20;
pub const CLIP_SECS: f32 = 3600.0;
/// Larger coordinates would overflow when transforms are chained.
pub const COORDINATE: f32 = 1e9;

/// A view, a machine file, receipts, a layout or the settings.
pub const OWN_FILE_BYTES: u64 = 8 << 20;
/// Of a naming key, or of a text that is shown.
pub const TEXT_LINES: usize = 1_000_000;
