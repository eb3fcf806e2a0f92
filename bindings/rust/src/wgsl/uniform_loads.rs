//! In SPIR-V, `workgroupUniformLoad` is a plain load between two barriers. Browsers take only the
//! former as uniform, and the loop of a large kernel relies on it for its barriers.

use naga::{AddressSpace, Barrier, Block, Expression, Function, Handle, Module, Span, Statement};
use naga::{Arena, Type, TypeInner};
use std::collections::HashMap;

/// What a load of each workgroup variable gives.
type Values = HashMap<Handle<naga::GlobalVariable>, Handle<Type>>;

/// Whether the trip keeps the load of `pointer` in one piece.
pub fn can_restore(module: &Module, function: &Function, pointer: Handle<Expression>) -> bool {
    let Expression::GlobalVariable(variable) = function.expressions[pointer] else {
        return false;
    };
    let ty = &module.types[module.global_variables[variable].ty];
    matches!(ty.inner, TypeInner::Scalar(_))
}

pub fn restore(module: &mut Module) {
    let mut values = Values::new();
    for (handle, variable) in module.global_variables.iter() {
        if variable.space != AddressSpace::WorkGroup {
            continue;
        }
        let mut ty = variable.ty;
        if let TypeInner::Atomic(scalar) = module.types[ty].inner {
            let inner = TypeInner::Scalar(scalar);
            ty = module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
        }
        values.insert(handle, ty);
    }
    for function in super::ir::functions_mut(module) {
        restore_in(&mut function.body, &mut function.expressions, &values);
    }
}

fn restore_in(block: &mut Block, expressions: &mut Arena<Expression>, values: &Values) {
    for statement in block.iter_mut() {
        let inner = match statement {
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter_mut().map(|it| &mut it.body).collect(),
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| restore_in(inner, expressions, values));
    }
    for at in 1..block.len().saturating_sub(1) {
        if let [
            Statement::ControlBarrier(before),
            Statement::Emit(ref range),
            Statement::ControlBarrier(after),
        ] = block[at - 1..=at + 1]
            && (before & after).contains(Barrier::WORK_GROUP)
            && let [result] = range.clone().collect::<Vec<_>>()[..]
            && let Expression::Load { pointer } = expressions[result]
            && let Expression::GlobalVariable(variable) = expressions[pointer]
            && let Some(&ty) = values.get(&variable)
        {
            *expressions.get_mut(result) = Expression::WorkGroupUniformLoadResult { ty };
            block[at] = Statement::WorkGroupUniformLoad { pointer, result };
        }
    }
}
