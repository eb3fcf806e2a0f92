//! Ways to look at and edit naga's modules.

use crate::Error;
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Block, Expression, Function, GlobalVariable, Handle, Module, Scalar};
use naga::{Statement, WithSpan};

pub fn validate(
    module: &Module,
    capabilities: Capabilities,
) -> Result<ModuleInfo, Box<WithSpan<ValidationError>>> {
    Ok(Validator::new(ValidationFlags::all(), capabilities).validate(module)?)
}

/// One of naga's errors, with its causes.
pub fn describe(error: &dyn std::error::Error) -> Error {
    let causes = std::iter::successors(Some(error), |error| error.source());
    let causes: Vec<_> = causes.map(ToString::to_string).collect();
    Error(format!("naga cannot translate this shader: {}", causes.join(": ")))
}

pub fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    module.functions.iter().map(|(_, function)| function).chain(entry_points)
}

pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let entry_points = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entry_points)
}

/// `block`, and every block inside it.
pub fn blocks(block: &Block) -> Vec<&Block> {
    let inner = block.iter().flat_map(|statement| match statement {
        Statement::Block(body) => vec![body],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        _ => Vec::new(),
    });
    std::iter::once(block).chain(inner.flat_map(blocks)).collect()
}

/// A double need not have a declared type: `f32(f64(x) * 0.1)` has none.
pub fn has_wide_scalars(module: &Module) -> bool {
    let is_wide = |(_, expression): (_, &Expression)| match expression {
        Expression::Literal(literal) => literal.width() == 8,
        Expression::As { convert, .. } => *convert == Some(8),
        _ => false,
    };
    let mut scalars = module.types.iter().filter_map(|(_, ty)| match ty.inner {
        naga::TypeInner::Atomic(scalar) => Some(scalar),
        ref inner => inner.scalar(),
    });
    scalars.any(|scalar| scalar.width == 8)
        || functions(module).any(|function| function.expressions.iter().any(is_wide))
}

/// Makes each load of `variable` give `value`, which needs no statement to compute it. Changes
/// nothing if the function takes the variable apart.
pub fn replace_loads(
    function: &mut Function,
    variable: Handle<GlobalVariable>,
    value: &Expression,
    scalar: Scalar,
) {
    let expressions = &mut function.expressions;
    let Some(pointer) = expressions.fetch_if(|e| *e == Expression::GlobalVariable(variable)) else {
        return;
    };
    let is_part = |expression: &Expression| match *expression {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => base == pointer,
        _ => false,
    };
    if expressions.fetch_if(is_part).is_some() {
        return;
    }
    *expressions.get_mut(pointer) = value.clone();
    for (handle, expression) in expressions.iter_mut() {
        // Handles cannot be removed, so the load becomes a conversion to the type that it has.
        if *expression == (Expression::Load { pointer }) {
            let convert = Some(scalar.width);
            *expression = Expression::As { expr: pointer, kind: scalar.kind, convert };
            // Without a `let`, WGSL would compute on an override early, and refuse any overflow.
            function.named_expressions.insert(handle, "spirv_fix_f64_value".into());
        }
    }
}
