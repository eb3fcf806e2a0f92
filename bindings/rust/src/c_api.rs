//! `c_api.h`, and the owner of its results.

use crate::{Error, Finding, Kind, Options, native};
use libloading::Library;
use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::OnceLock;
use std::{path::Path, ptr, slice};

type Text = *const c_char;

const EMULATE: u32 = 4;
const MSL: u32 = 16;

#[repr(C)]
struct RawOptions {
    flags: u32,
    target_env: Text,
    optimizer_flags: *const Text,
    msl_version: Text,
    msl_entry: Text,
}

#[repr(C)]
struct RawFinding {
    kind: u32,
    result_id: u32,
    instruction: Text,
    legal_with: Text,
    function: Text,
    file: Text,
    line: u32,
    column: u32,
}

#[repr(C)]
struct RawResult {
    error: Text,
    words: *const u32,
    word_count: usize,
    msl: Text,
    notes: Text,
    fixed_count: usize,
    changed: c_int,
    findings: *const *const RawFinding,
    finding_count: usize,
    split_constants: *const [u32; 2],
    split_constant_count: usize,
    unvalidated: Text,
    variables: *const [Text; 2],
    variable_count: usize,
}

type Work = unsafe extern "C" fn(*const u32, usize, *const RawOptions) -> *const RawResult;

struct Api {
    fix: Work,
    check: Work,
    layer_environment: unsafe extern "C" fn(Text, *const Text) -> *const RawResult,
    add_wgsl_math: unsafe extern "C" fn(*const u8, usize, *mut u8, usize) -> usize,
    free: unsafe extern "C" fn(*const RawResult),
    _library: Library,
}

fn load(path: &Path) -> Result<Api, libloading::Error> {
    // SAFETY: the file is the library that this crate was built with, and these are its signatures.
    unsafe {
        let library = Library::new(path)?;
        Ok(Api {
            fix: *library.get(b"spirv_fix_f64_fix")?,
            check: *library.get(b"spirv_fix_f64_check")?,
            layer_environment: *library.get(b"spirv_fix_f64_layer_environment")?,
            add_wgsl_math: *library.get(b"spirv_fix_f64_add_wgsl_math")?,
            free: *library.get(b"spirv_fix_f64_free")?,
            _library: library,
        })
    }
}

fn api() -> Result<&'static Api, Error> {
    static API: OnceLock<Result<Api, Error>> = OnceLock::new();
    let api = API.get_or_init(|| {
        let path = native::unpack(native::LIBRARY)?.join("c_api.so");
        load(&path).map_err(|error| Error(format!("cannot load the C library: {error}")))
    });
    api.as_ref().map_err(Error::clone)
}

pub fn add_wgsl_math(source: &str) -> Result<String, Error> {
    let work = api()?.add_wgsl_math;
    // SAFETY: each length is that of its slice.
    let fill = |result: &mut [u8]| unsafe {
        work(source.as_ptr(), source.len(), result.as_mut_ptr(), result.len())
    };
    let mut result = vec![0; fill(&mut [])];
    if result.len() < source.len() || fill(&mut result) != result.len() {
        return Err(Error("out of memory".into()));
    }
    Ok(String::from_utf8_lossy(&result).into_owned())
}

fn c_string(bytes: &[u8]) -> Result<CString, Error> {
    CString::new(bytes).map_err(|_| Error("an option has a NUL character in it".into()))
}

/// Calls `work` with a list that ends with NULL.
fn with_list<T>(flags: &[String], work: impl FnOnce(*const Text) -> T) -> Result<T, Error> {
    let flags =
        flags.iter().map(|flag| c_string(flag.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    let list: Vec<Text> = flags.iter().map(|flag| flag.as_ptr()).chain([ptr::null()]).collect();
    Ok(work(list.as_ptr()))
}

/// A result of the library, which lives until this is dropped.
pub struct Reply {
    raw: *const RawResult,
    api: &'static Api,
}

impl Drop for Reply {
    fn drop(&mut self) {
        // SAFETY: the library gave us this result, and nothing borrows from it any more.
        unsafe { (self.api.free)(self.raw) }
    }
}

impl Reply {
    pub fn fix(module: &[u32], options: &Options) -> Result<Self, Error> {
        Self::of_module(api()?.fix, module, options)
    }

    pub fn check(module: &[u32], options: &Options) -> Result<Self, Error> {
        Self::of_module(api()?.check, module, options)
    }

    pub fn layer_environment(manifest: &Path, flags: &[String]) -> Result<Self, Error> {
        let work = api()?.layer_environment;
        let manifest = c_string(manifest.as_os_str().as_encoded_bytes())?;
        // SAFETY: the text and the list outlive the call.
        Self::new(with_list(flags, |list| unsafe { work(manifest.as_ptr(), list) })?)
    }

    fn of_module(work: Work, module: &[u32], options: &Options) -> Result<Self, Error> {
        Self::new(with_list(&options.flags(), |list| {
            let options = RawOptions {
                flags: (EMULATE * u32::from(options.emulate_f64)) | (MSL * u32::from(options.msl)),
                target_env: ptr::null(),
                optimizer_flags: list,
                msl_version: ptr::null(),
                msl_entry: ptr::null(),
            };
            // SAFETY: the words and the options outlive the call.
            unsafe { work(module.as_ptr(), module.len(), &options) }
        })?)
    }

    fn new(raw: *const RawResult) -> Result<Self, Error> {
        let reply = Self { raw, api: api()? };
        reply.text(reply.raw().error).map_or(Ok(reply), |message| Err(Error(message)))
    }

    fn raw(&self) -> &RawResult {
        // SAFETY: the library never returns NULL.
        unsafe { &*self.raw }
    }

    /// `text` is NULL or belongs to this result.
    fn bytes(&self, text: Text) -> Option<&[u8]> {
        // SAFETY: the result's texts end with NUL.
        (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
    }

    fn text(&self, text: Text) -> Option<String> {
        self.bytes(text).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    /// `first` and `count` are a pair of this result's members.
    fn items<T>(&self, first: *const T, count: usize) -> &[T] {
        // SAFETY: the pointer is NULL only if the count is 0.
        if count == 0 { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
    }

    pub fn words(&self) -> Vec<u32> {
        self.items(self.raw().words, self.raw().word_count).to_vec()
    }

    pub fn changed(&self) -> bool {
        self.raw().changed != 0
    }

    pub fn msl(&self) -> Option<String> {
        self.text(self.raw().msl)
    }

    pub fn unvalidated(&self) -> Option<String> {
        self.text(self.raw().unvalidated)
    }

    pub fn notes(&self) -> Vec<String> {
        self.text(self.raw().notes).unwrap_or_default().lines().map(String::from).collect()
    }

    pub fn split_constants(&self) -> &[[u32; 2]] {
        self.items(self.raw().split_constants, self.raw().split_constant_count)
    }

    /// Each name and value. A value with other bytes than UTF-8 is an error.
    pub fn variables(&self) -> Result<Vec<(String, String)>, Error> {
        let pair = |&[name, value]: &[Text; 2]| {
            let name = self.text(name).unwrap_or_default();
            let value = String::from_utf8(self.bytes(value).unwrap_or_default().to_vec());
            let value = value.map_err(|_| Error(format!("{name} would not be UTF-8")))?;
            Ok((name, value))
        };
        self.items(self.raw().variables, self.raw().variable_count).iter().map(pair).collect()
    }

    pub fn findings(&self) -> Vec<Finding> {
        let text = |text| self.text(text).unwrap_or_default();
        let finding = |&pointer: &*const RawFinding| {
            // SAFETY: no finding is NULL.
            let found = unsafe { &*pointer };
            Finding {
                kind: Kind::ALL[found.kind as usize],
                instruction: text(found.instruction),
                result_id: found.result_id,
                legal_with: text(found.legal_with),
                function: text(found.function),
                file: text(found.file),
                line: found.line,
                column: found.column,
            }
        };
        self.items(self.raw().findings, self.raw().finding_count).iter().map(finding).collect()
    }
}
