//! The options, and how the C API spells them.

/// Each is the command's option of that name. Write `..Default::default()` for the rest, as later
/// versions add options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub device: Option<String>,
    pub emulate_f64: bool,
    pub emulate_i64: bool,
    pub allow_int64: bool,
    pub allow_int64_atomics: bool,
    pub widen: bool,
    pub no_widen: bool,
    pub only_illegal: bool,
    pub outline: bool,
    pub skip_validation: bool,
    pub target_env: Option<String>,
    /// Those of spirv-opt, such as `-O`.
    pub optimizer_flags: Vec<String>,
    pub msl: bool,
    pub msl_ios: bool,
    pub msl_version: Option<String>,
    pub entry: Option<String>,
}

/// Each is the option of that name of `spirv-fix-f64 run`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LayerOptions {
    pub device: Option<String>,
    pub emulate_f64: bool,
    pub emulate_i64: bool,
    pub allow_int64: bool,
    pub no_int64: bool,
    pub widen: bool,
    pub no_widen: bool,
    pub only_illegal: bool,
    pub skip_validation: bool,
    pub verbose: bool,
}

trait Value {
    fn spell(&self, flag: String) -> Option<String>;
}

impl Value for bool {
    fn spell(&self, flag: String) -> Option<String> {
        self.then_some(flag)
    }
}

impl Value for Option<String> {
    fn spell(&self, flag: String) -> Option<String> {
        self.as_ref().map(|value| format!("{flag}={value}"))
    }
}

/// The fields that are set, as the command line spells them. Forgetting a field does not compile.
macro_rules! flags {
    ($options:ident: $($field:ident)* $(; except $($other:ident)*)?) => {{
        let Self { $($field,)* $($($other: _,)*)? } = $options;
        [$($field.spell(concat!("--", stringify!($field)).replace('_', "-"))),*].into_iter().flatten()
    }};
}

impl Options {
    /// All but `emulate_f64` and `msl`, which are bits in the C API.
    pub(crate) fn flags(&self) -> Vec<String> {
        let own = flags!(self: device emulate_i64 allow_int64 allow_int64_atomics widen no_widen
            only_illegal outline skip_validation target_env msl_ios msl_version entry;
            except emulate_f64 msl optimizer_flags);
        own.chain(self.optimizer_flags.iter().cloned()).collect()
    }
}

impl LayerOptions {
    pub(crate) fn flags(&self) -> Vec<String> {
        flags!(self: device emulate_f64 emulate_i64 allow_int64 no_int64 widen no_widen only_illegal
            skip_validation verbose)
        .collect()
    }
}
