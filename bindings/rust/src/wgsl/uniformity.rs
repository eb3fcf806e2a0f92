//! Browsers allow a barrier or a derivative only where they can prove the control flow uniform.

use super::ir;
use naga::{Binding, BuiltIn, Expression, FunctionArgument, Module, Statement};

/// naga's reader makes each entry point a wrapper, which copies its inputs to private variables
/// and calls the body. Those never count as uniform, so this passes the uniform ones as arguments.
pub fn pass_uniform_builtins(module: &mut Module) {
    use BuiltIn::{NumSubgroups, NumWorkGroups, SubgroupSize, WorkGroupId};
    for entry in &mut module.entry_points {
        let wrapper = &mut entry.function;
        let mut uniform = Vec::new();
        for statement in wrapper.body.iter_mut() {
            match statement {
                &mut Statement::Store { pointer, value } => {
                    if let Expression::GlobalVariable(variable) = wrapper.expressions[pointer]
                        && let Expression::FunctionArgument(index) = wrapper.expressions[value]
                        && let input = &wrapper.arguments[index as usize]
                        && let Some(Binding::BuiltIn(built_in)) = input.binding
                        && matches!(
                            built_in,
                            WorkGroupId | NumWorkGroups | SubgroupSize | NumSubgroups
                        )
                    {
                        uniform.push((variable, value, input.clone()));
                    }
                }
                Statement::Call { function, arguments, .. } => {
                    let body = module.functions.get_mut(*function);
                    for (variable, value, input) in uniform.drain(..) {
                        let argument = Expression::FunctionArgument(arguments.len() as u32);
                        ir::replace_loads(body, variable, &argument, naga::Scalar::U32);
                        body.arguments.push(FunctionArgument { binding: None, ..input });
                        arguments.push(value);
                    }
                }
                _ => {}
            }
        }
    }
}

/// In the loop of a large shader, invocations meet again where a browser cannot prove it. And a
/// waiver in the source loses its place on the trip. So one waiver covers the whole result.
pub fn directives(original: &Module) -> &'static str {
    if original.entry_points.iter().all(|entry| entry.stage != naga::ShaderStage::Fragment) {
        ""
    } else {
        "diagnostic(off, derivative_uniformity);\n"
    }
}
