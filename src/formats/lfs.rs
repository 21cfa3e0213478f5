//! Git LFS pointers: what a clone of a mod holds in place of its art until that is fetched.

/// A pointer is always smaller than this.
pub const MOST_BYTES: u64 = 1024;

#[derive(Debug, thiserror::Error)]
#[error("a Git LFS pointer; {CURE}")]
pub struct Pointer;

const CURE: &str = "run `git lfs pull`";

pub fn refuse_pointer(bytes: &[u8]) -> Result<(), Pointer> {
    if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        Err(Pointer)
    } else {
        Ok(())
    }
}

/// One line for many pointers.
pub fn summary(count: usize) -> String {
    format!("{count} files are Git LFS pointers; {CURE}")
}
