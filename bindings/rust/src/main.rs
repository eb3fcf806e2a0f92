//! `wgsl-f64`: WGSL with `f64` in, plain WGSL out.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{convert::Infallible, error::Error, ffi::OsStr, process::ExitCode};

const HELP: &str = "\
Turns WGSL that uses f64 into WGSL that any WebGPU device runs.

Usage: wgsl-f64 IN.wgsl [-o OUT.wgsl]

  IN.wgsl              The shader, or - for standard input
  -o, --output FILE    Where to write, in place of standard output
  -h, --help
      --version";

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = fs::read(path)?;
    }
    // This follows a byte order mark, as on the UTF-16 that Windows PowerShell's `>` writes.
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    if is_damaged || text.contains('\0') {
        return Err(io::Error::other("not WGSL (it is not UTF-8 text)"));
    }
    Ok(text.into_owned())
}

/// A file is replaced whole or not at all.
fn write(path: &Path, text: &str) -> io::Result<()> {
    if path == "-" {
        return io::stdout().write_all(text.as_bytes());
    }
    let present = fs::metadata(path).ok();
    if present.as_ref().is_some_and(|present| !present.is_file()) {
        return fs::write(path, text);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    file.write_all(text.as_bytes())?;
    if let Some(present) = present {
        file.as_file().set_permissions(present.permissions())?;
    }
    file.persist(&path)?;
    Ok(())
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        return Ok(writeln!(io::stdout(), "{HELP}")?);
    }
    if arguments.contains("--version") {
        return Ok(writeln!(io::stdout(), "wgsl-f64 {}", env!("CARGO_PKG_VERSION"))?);
    }
    let as_path = |word: &OsStr| Ok::<_, Infallible>(PathBuf::from(word));
    let output = arguments.opt_value_from_os_str(["-o", "--output"], as_path)?;
    let output = output.unwrap_or("-".into());
    let rest = arguments.finish();
    let is_flag = |word: &OsStr| word.len() > 1 && word.as_encoded_bytes().starts_with(b"-");
    if let Some(flag) = rest.iter().find(|word| is_flag(word)) {
        return Err(format!("unknown option {}; see wgsl-f64 --help", flag.display()).into());
    }
    let [input] = &rest[..] else {
        return Err("give one shader: wgsl-f64 IN.wgsl [-o OUT.wgsl]".into());
    };
    let input = Path::new(input);
    if matches!((input.canonicalize(), output.canonicalize()), (Ok(a), Ok(b)) if a == b) {
        return Err(format!("{}: the output would replace its source", input.display()).into());
    }

    let name = if input == "-" { "<stdin>".into() } else { input.to_string_lossy() };
    let source = read(input).map_err(|error| format!("{name}: {error}"))?;
    let translated = spirv_fix_f64::wgsl::translate(&source, &name)?;
    write(&output, &translated.wgsl).map_err(|error| format!("{}: {error}", output.display()))?;
    for note in &translated.notes {
        eprintln!("{name}: note: {note}");
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let message = error.to_string();
    eprintln!("wgsl-f64: error: {}", message.trim_start_matches("error: ").trim());
    ExitCode::from(2)
}
