//! After WGSL's `discard` an invocation goes on as a helper, but naga writes an instruction that
//! ends it. So each becomes a call of an empty function, which gets its body back after the trip.

use super::{ir, source::Source};
use naga::{Module, Span, Statement};

const FUNCTION: &str = "spirv_fix_f64_discard";

pub fn hide(source: &Source) -> String {
    let blocks = ir::functions(&source.module).flat_map(|function| ir::blocks(&function.body));
    let mut starts: Vec<_> = blocks
        .flat_map(|block| block.span_iter())
        .filter(|(statement, _)| matches!(statement, Statement::Kill))
        .filter_map(|(_, span)| Some(span.to_range()?.start))
        .collect();
    starts.sort_unstable();
    let mut text = source.text.to_owned();
    for &start in starts.iter().rev() {
        text.replace_range(start..start + "discard".len(), &format!("{FUNCTION}()"));
    }
    if !starts.is_empty() {
        text += &format!("\nfn {FUNCTION}() {{}}");
    }
    text
}

pub fn restore(module: &mut Module) {
    for (_, function) in module.functions.iter_mut() {
        if function.name.as_deref() == Some(FUNCTION) {
            function.body = naga::Block::new();
            function.body.push(Statement::Kill, Span::UNDEFINED);
        }
    }
}
