//! Usage: fix IN.spv OUT.spv

use std::ffi::{CStr, c_char, c_void};
use std::{env, error::Error, fs, ptr, slice};

/// The first members of `spirv_fix_f64_result`.
#[repr(C)]
struct FixResult {
    error: *const c_char,
    words: *const u32,
    word_count: usize,
}

#[link(name = "spirv-fix-f64")]
extern "C" {
    fn spirv_fix_f64_fix(words: *const u32, n: usize, options: *const c_void) -> *const FixResult;
    fn spirv_fix_f64_free(result: *const FixResult);
}

fn fix(module: &[u32]) -> Result<Vec<u32>, String> {
    // SAFETY: the result is never null, and all it points to is copied before it is freed.
    unsafe {
        let result = spirv_fix_f64_fix(module.as_ptr(), module.len(), ptr::null());
        let fixed = if (*result).error.is_null() {
            Ok(slice::from_raw_parts((*result).words, (*result).word_count).to_vec())
        } else {
            Err(CStr::from_ptr((*result).error).to_string_lossy().into())
        };
        spirv_fix_f64_free(result);
        fixed
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, source, target] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: fix IN.spv OUT.spv".into());
    };
    let module: Vec<u32> = fs::read(source)?
        .chunks_exact(4)
        .map(|word| u32::from_ne_bytes([word[0], word[1], word[2], word[3]]))
        .collect();
    let bytes: Vec<u8> = fix(&module)?.iter().flat_map(|w| w.to_ne_bytes()).collect();
    Ok(fs::write(target, bytes)?)
}
