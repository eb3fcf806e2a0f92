//! A `var` with no initializer is zero each time that it is reached, but naga clears it only once
//! in a function. So in a loop it would keep its value from the last trip.

use super::{ir, source::Source};
use naga::{Function, Statement};
use std::collections::HashSet;
use std::ops::Range;

/// naga keeps an initializer with the variable, or as a store that has the declaration's span.
fn bare_declarations(function: &Function) -> impl Iterator<Item = Range<usize>> {
    let stores: HashSet<_> = ir::blocks(&function.body)
        .into_iter()
        .flat_map(|block| block.span_iter())
        .filter(|(statement, _)| matches!(statement, Statement::Store { .. }))
        .filter_map(|(_, span)| span.to_range())
        .collect();
    let locals = &function.local_variables;
    locals
        .iter()
        .filter(|(_, local)| local.name.is_some() && local.init.is_none())
        .filter_map(|(handle, _)| locals.get_span(handle).to_range())
        .filter(move |declaration| !stores.contains(declaration))
}

/// Turns each `var x: T` into `var x: T = T()`.
pub fn initialize(source: &Source) -> String {
    let mut declarations: Vec<_> =
        ir::functions(&source.module).flat_map(bare_declarations).collect();
    declarations.sort_unstable_by_key(|declaration| declaration.start);
    let mut text = source.text.to_owned();
    for declaration in declarations.into_iter().rev() {
        let end = declaration.end;
        let (_, ty) = source.text[declaration].split_once(':').expect("a bare `var` has a type");
        text.insert_str(end, &format!(" = {ty}()"));
    }
    text
}
