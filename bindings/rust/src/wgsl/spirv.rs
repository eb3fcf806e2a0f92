//! naga's way to SPIR-V and back, without what it adds for Vulkan.

use super::{PLAIN, WIDE, ir, source::Source, uniform_loads};
use crate::Error;
use naga::back::spv as writer;
use naga::front::spv as reader;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy::Unchecked};
use naga::{BinaryOperator, Expression, Function, Handle, Module, Span, Statement};
use naga::{ImageClass, PredeclaredType, TypeInner};

/// naga's writer panics on that.
fn passes_a_part(
    module: &Module,
    caller: &Function,
    callee: &Function,
    arguments: &[Handle<Expression>],
) -> bool {
    arguments.iter().zip(&callee.arguments).any(|(&argument, parameter)| {
        module.types[parameter.ty].inner.pointer_space().is_some()
            && matches!(
                caller.expressions[argument],
                Expression::Access { .. } | Expression::AccessIndex { .. }
            )
    })
}

pub fn refuse_what_is_lost(source: &Source) -> Result<(), Error> {
    let module = &source.module;
    if module.entry_points.is_empty() {
        return Err(source.refuse(Span::UNDEFINED, "the shader has no entry point"));
    }
    for (handle, variable) in module.global_variables.iter() {
        if let TypeInner::Image { class: ImageClass::External, .. } =
            module.types[variable.ty].inner
        {
            let span = module.global_variables.get_span(handle);
            return Err(source.refuse(span, "texture_external cannot be translated"));
        }
    }
    let is_frexp_of_double =
        |kind: &_| matches!(kind, PredeclaredType::FrexpResult { scalar, .. } if scalar.width == 8);
    if module.special_types.predeclared_types.keys().any(is_frexp_of_double) {
        let message = "frexp of an f64 cannot be translated, as naga writes invalid SPIR-V for it";
        return Err(source.refuse(Span::UNDEFINED, message));
    }
    let blocks = ir::functions(module)
        .flat_map(|function| ir::blocks(&function.body).into_iter().map(move |it| (function, it)));
    for (function, block) in blocks {
        for (statement, &span) in block.span_iter() {
            let message = match statement {
                &Statement::WorkGroupUniformLoad { pointer, .. }
                    if !uniform_loads::can_restore(module, function, pointer) =>
                {
                    "workgroupUniformLoad can be translated only for a variable that is one scalar"
                }
                Statement::Call { function: callee, arguments, .. }
                    if passes_a_part(module, function, &module.functions[*callee], arguments) =>
                {
                    "a pointer to a member or an element cannot be passed; copy it to a variable"
                }
                _ => continue,
            };
            return Err(source.refuse(span, message));
        }
    }
    Ok(())
}

/// The SPIR-V constructs these structs. Under its own name, naga would read one back as the
/// built-in type, which WGSL cannot construct.
fn rename_exchange_results(module: &mut Module) {
    for (kind, &handle) in &module.special_types.predeclared_types {
        if let PredeclaredType::AtomicCompareExchangeWeakResult(_) = kind {
            let name = Some("spirv_fix_f64_exchange".into());
            module.types.replace(handle, naga::Type { name, ..module.types[handle].clone() });
        }
    }
}

/// The WebGPU that runs the result checks bounds, ends loops and clears workgroup memory itself.
pub fn write(mut module: Module) -> Result<Vec<u32>, Error> {
    rename_exchange_results(&mut module);
    // With Int8, naga packs bytes through a type that WGSL lacks.
    const INT8: u32 = 39;
    let capabilities = reader::SUPPORTED_CAPABILITIES.iter().filter(|&&it| it as u32 != INT8);
    let options = writer::Options {
        lang_version: (1, 3),
        flags: writer::WriterFlags::DEBUG | writer::WriterFlags::LABEL_VARYINGS,
        capabilities: Some(capabilities.copied().collect()),
        bounds_check_policies: BoundsCheckPolicies {
            index: Unchecked,
            buffer: Unchecked,
            image_load: Unchecked,
            binding_array: Unchecked,
        },
        zero_initialize_workgroup_memory: writer::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        use_storage_input_output_16: false,
        ..Default::default()
    };
    let info = ir::validate(&module, PLAIN | WIDE).map_err(|e| ir::describe(e.as_inner()))?;
    let mut words =
        writer::write_vec(&module, &info, &options, None).map_err(|e| ir::describe(&e))?;
    let_nan_differ(&mut words);
    Ok(words)
}

/// naga writes `!=` as a comparison that is false for NaN, and emulation would keep to that.
fn let_nan_differ(words: &mut [u32]) {
    const HEADER_WORDS: usize = 5;
    const ORDERED_NOT_EQUAL: u32 = 5 << 16 | 182;
    const UNORDERED_NOT_EQUAL: u32 = 5 << 16 | 183;
    let mut at = HEADER_WORDS;
    while let Some(first) = words.get_mut(at) {
        if *first == ORDERED_NOT_EQUAL {
            *first = UNORDERED_NOT_EQUAL;
        }
        at += (*first >> 16) as usize;
    }
}

pub fn read(words: &[u32]) -> Result<Module, Error> {
    let options = reader::Options { adjust_coordinate_space: false, ..Default::default() };
    let module = reader::Frontend::new(words.iter().copied(), &options).parse();
    let mut module = module.map_err(|error| ir::describe(&error))?;
    ir::functions_mut(&mut module).try_for_each(ask_whether_exchanged)?;
    Ok(module)
}

/// SPIR-V's compare-exchange succeeded if it gives the expected value. WGSL's may fail even then.
fn ask_whether_exchanged(function: &mut Function) -> Result<(), Error> {
    for statement in ir::blocks(&function.body).into_iter().flat_map(|block| block.iter()) {
        let &Statement::Atomic {
            fun: naga::AtomicFunction::Exchange { compare: Some(expected) },
            result: Some(base),
            ..
        } = statement
        else {
            continue;
        };
        let expressions = &mut function.expressions;
        let uncast = |mut handle| {
            while let Expression::As { expr, convert: None, .. } = expressions[handle] {
                handle = expr;
            }
            handle
        };
        let is_test = |expression: &Expression| {
            matches!(*expression, Expression::Binary { op: BinaryOperator::Equal, left, right }
                if expressions[uncast(left)] == Expression::AccessIndex { base, index: 0 }
                    && uncast(right) == uncast(expected))
        };
        let lost = || Error("atomicCompareExchangeWeak cannot be translated here".into());
        let test = expressions.fetch_if(is_test).ok_or_else(lost)?;
        *expressions.get_mut(test) = Expression::AccessIndex { base, index: 1 };
    }
    Ok(())
}
