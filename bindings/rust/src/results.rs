//! What `fix()` and `check()` return.

use std::{collections::BTreeMap, fmt};

/// A module or an option was refused. It displays the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// As `Display`, so that `unwrap()` and `main` show a source line as a line.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

/// Why an instruction is listed. The C header, `c_api.h`, explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    Math,
    Bits,
    Narrowed,
    Unsupported,
    Unreliable,
    Rearrangeable,
    Expanded,
    FloatConstant,
    Slow,
}

impl Kind {
    /// In the order of their numbers in the C API.
    pub const ALL: &[Self] = &[
        Self::Math,
        Self::Bits,
        Self::Narrowed,
        Self::Unsupported,
        Self::Unreliable,
        Self::Rearrangeable,
        Self::Expanded,
        Self::FloatConstant,
        Self::Slow,
    ];
}

/// An instruction that is wrong, or imprecise, on 64 bits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    pub kind: Kind,
    pub instruction: String,
    pub result_id: u32,
    /// The Vulkan feature under which the instruction is legal, or empty.
    pub legal_with: String,
    /// This and the rest come from debug information, and are empty or 0 without it.
    pub function: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Finding {
    /// Whether SPIR-V forbids it, so that `--check` would exit with 1.
    pub fn is_illegal(&self) -> bool {
        matches!(self.kind, Kind::Math | Kind::Bits | Kind::Unsupported)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
    /// The note that the module is newer than this build's validator.
    pub unvalidated: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixed {
    pub words: Vec<u32>,
    pub changed: bool,
    pub msl: Option<String>,
    /// The instructions that were replaced.
    pub findings: Vec<Finding>,
    /// What the host program must do differently, and what else you should know.
    pub notes: Vec<String>,
    /// For each specialization constant that emulation split, the id of its high word.
    pub split_constants: BTreeMap<u32, u32>,
    /// The note that the module is newer than this build's validator.
    pub unvalidated: Option<String>,
}
