//! `fix()` and `check()` against the command.

mod support;

use spirv_fix_f64::{Kind, LayerOptions, Options, check, fix};
use std::collections::BTreeSet;
use support::{TOOL, assert_has, read, run, words};

const WATT: &str = "test_shaders/cubecl/watt.spv";

fn flags_in_help(arguments: &[&str]) -> BTreeSet<String> {
    let help = String::from_utf8(run(TOOL, arguments, b"").stdout).unwrap();
    let flags = help.lines().filter_map(|line| line.strip_prefix("  --")?.split(' ').next());
    flags.map(|flag| flag.replace('-', "_")).collect()
}

fn fields(options: impl std::fmt::Debug) -> BTreeSet<String> {
    let text = format!("{options:#?}");
    text.lines().filter_map(|line| Some(line.trim().split_once(':')?.0.into())).collect()
}

#[test]
fn has_each_option_of_the_command() {
    let mut flags = flags_in_help(&["--help"]);
    flags.retain(|flag| !["version", "check", "msl_check", "lower_f64_math"].contains(&&**flag));
    flags.insert("optimizer_flags".into());
    assert_eq!(fields(Options::default()), flags);
    assert_eq!(fields(LayerOptions::default()), flags_in_help(&["run", "--help"]));
}

#[test]
fn has_each_kind_of_the_header() {
    let header = String::from_utf8(read("include/spirv-fix-f64/c_api.h")).unwrap();
    let kinds = header.lines().filter_map(|line| line.strip_prefix("  SPIRV_FIX_F64_FINDING_"));
    let kinds: Vec<_> = kinds.map(|kind| kind.replace(['_', ','], "")).collect();
    let ours = Kind::ALL.iter().enumerate().map(|(i, kind)| format!("{kind:?} = {i}"));
    assert_eq!(ours.map(|kind| kind.to_uppercase()).collect::<Vec<_>>(), kinds);
}

#[test]
fn writes_what_the_command_writes() {
    let none = Options::default;
    let passes = ["--emulate-f64", "--compact-ids"];
    let cases: [(Options, &[&str]); 5] = [
        (none(), &[]),
        (Options { outline: true, ..none() }, &["--outline"]),
        (Options { emulate_f64: true, ..none() }, &["--emulate-f64"]),
        (Options { optimizer_flags: passes.map(String::from).into(), ..none() }, &passes),
        (
            Options { device: Some("nvidia".into()), allow_int64: true, ..none() },
            &["--device=nvidia", "--allow-int64"],
        ),
    ];
    let module = read(WATT);
    let mut outputs = BTreeSet::new();
    for (options, flags) in cases {
        let fixed = fix(&words(&module), &options).unwrap();
        let expected = run(TOOL, &[&["-", "-o", "-"], flags].concat(), &module).stdout;
        assert!(fixed.changed && fixed.words == words(&expected), "{flags:?}");
        assert!(outputs.insert(fixed.words), "{flags:?} changed nothing");
    }
}

#[test]
fn writes_metal() {
    let module = read(WATT);
    let options = Options { msl: true, msl_version: Some("3.0".into()), ..Default::default() };
    let expected = run(TOOL, &["-", "--msl", "-", "--msl-version", "3.0"], &module).stdout;
    assert_eq!(fix(&words(&module), &options).unwrap().msl, String::from_utf8(expected).ok());
}

#[test]
fn lists_findings_until_they_are_fixed() {
    let module = words(&read("test_shaders/cubecl/exp.spv"));
    let found = check(&module, &Options::default()).unwrap().findings;
    let illegal: Vec<_> = found.iter().filter(|finding| finding.is_illegal()).collect();
    assert_eq!((illegal.len(), illegal[0].kind, &*illegal[0].instruction), (1, Kind::Math, "Exp"));

    let fixed = fix(&module, &Options::default()).unwrap();
    assert!(fixed.findings.contains(illegal[0]));
    assert_eq!(check(&fixed.words, &Options::default()).unwrap().findings, []);
    assert!(!fix(&fixed.words, &Options::default()).unwrap().changed);
}

#[test]
fn gives_split_constants_and_notes() {
    let text = read("bindings/constant.spvasm");
    let module = words(&run(TOOL, &["-", "-o", "-"], &text).stdout);
    let fixed = fix(&module, &Options { emulate_f64: true, ..Default::default() }).unwrap();
    assert_eq!(fixed.split_constants, [(4, 32772)].into());
    assert_has(&fixed.notes[0], "specialization");
}

#[test]
fn says_why_it_fails() {
    let module = words(&read(WATT));
    let fails = |module: &[u32], device: &str| {
        fix(module, &Options { device: Some(device.into()), ..Default::default() }).unwrap_err()
    };
    assert_has(fails(&[], "generic"), "empty");
    assert_has(fails(&words(b"#version 450"), "generic"), "not SPIR-V");
    assert_has(fails(&module, "abacus"), "abacus");
    assert_has(fails(&module, "generic\0"), "NUL");
}
