//! The C library and the layer travel inside the program, which unpacks them into the user's cache.
//! Vulkan loads a layer only from a file, and as a shared library our SPIRV-Tools never meets
//! another copy in the program.

use crate::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Each file's relative path and its bytes.
type Files = &'static [(&'static str, &'static [u8])];

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// Another process may be loading the same file, so it appears whole or not at all.
fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let folder = path.parent().expect("the path is inside the cache");
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Returns the folder that the files' paths start from.
pub fn unpack(files: Files) -> Result<PathBuf, Error> {
    const ADVICE: &str = "set XDG_CACHE_HOME to a folder that this program may write to";
    let cache = dirs::cache_dir().ok_or_else(|| Error(format!("no cache folder; {ADVICE}")))?;
    let root = cache.join(format!("spirv-fix-f64/rust-{}-{HASH}", env!("CARGO_PKG_VERSION")));
    for (name, bytes) in files {
        let path = root.join(name);
        write(&path, bytes).map_err(|e| Error(format!("{}: {e}; {ADVICE}", path.display())))?;
    }
    Ok(root)
}
