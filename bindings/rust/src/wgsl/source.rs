//! A shader with its text, so that errors can show their line.

use super::ir;
use crate::Error;
use naga::valid::Capabilities;
use naga::{Module, Span, WithSpan};

pub struct Source<'a> {
    pub text: &'a str,
    pub file_name: &'a str,
    pub module: Module,
}

impl<'a> Source<'a> {
    pub fn parse(text: &'a str, file_name: &'a str) -> Result<Self, Error> {
        let module = naga::front::wgsl::parse_str(text)
            .map_err(|error| Error(error.emit_to_string_with_path(text, file_name)))?;
        Ok(Self { text, file_name, module })
    }

    pub fn validate(&self, capabilities: Capabilities) -> Result<(), Error> {
        ir::validate(&self.module, capabilities).map(drop).map_err(|error| self.show(&error))
    }

    pub fn refuse(&self, span: Span, message: impl Into<String>) -> Error {
        let message = message.into();
        if span.is_defined() {
            self.show(&WithSpan::new(Error(message)).with_span(span, ""))
        } else {
            Error(format!("{}: {message}", self.file_name))
        }
    }

    fn show(&self, error: &WithSpan<impl std::error::Error>) -> Error {
        Error(error.emit_to_string_with_path(self.text, self.file_name))
    }
}
