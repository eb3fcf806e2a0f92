//! Builds the C library and the Vulkan layer, and lists them for `native.rs` to embed.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

const SOURCES: &str =
    "CMakeLists.txt cmake driver gpu include ir metal numerics passes probe tools";

fn watch_inputs() {
    println!("cargo::rerun-if-env-changed=SPIRV_FIX_F64_BUILD_DIR");
    println!("cargo::rerun-if-env-changed=SPIRV_FIX_F64_DEPS_DIR");
    println!("cargo::rerun-if-changed=bindings/CMakeLists.txt");
    println!("cargo::rerun-if-changed=bindings/stage.cmake");
    match env::var("SPIRV_FIX_F64_BUILD_DIR") {
        Ok(build) if !build.is_empty() => println!("cargo::rerun-if-changed={build}/lib"),
        _ => SOURCES.split(' ').for_each(|path| println!("cargo::rerun-if-changed={path}")),
    }
}

/// Source text for a slice of each file's path under `root` and its bytes.
fn embed(root: &Path, pattern: &str, hasher: &mut impl Hasher) -> Result<String, Box<dyn Error>> {
    let root_pattern = glob::Pattern::escape(&root.to_string_lossy());
    let mut files = String::new();
    for file in glob::glob(&format!("{root_pattern}/{pattern}"))? {
        let file = file?;
        hasher.write(&fs::read(&file)?);
        files += &format!("({:?}, include_bytes!({file:?})),", file.strip_prefix(root)?);
    }
    Ok(format!("&[{files}]"))
}

fn main() -> Result<(), Box<dyn Error>> {
    watch_inputs();
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let root = out.join("native");
    // Unoptimized, the passes are too slow to use even while debugging.
    cmake::Config::new("bindings").profile("Release").define("CMAKE_INSTALL_PREFIX", &root).build();

    let mut hasher = DefaultHasher::new();
    let library = embed(&root, "c_api.so", &mut hasher)?;
    let layer = embed(&root, "**/*VkLayer_spirv_fix_f64.*", &mut hasher)?;
    let source = format!(
        "pub static LIBRARY: Files = {library};
         pub static LAYER: Files = {layer};
         const HASH: &str = \"{:016x}\";",
        hasher.finish()
    );
    Ok(fs::write(out.join("embedded.rs"), source)?)
}
