//! naga writes no SPIR-V for overrides, so each makes the trip as a private variable.

use super::{ir, source::Source};
use crate::Error;
use naga::common::wgsl::TryToWgsl;
use naga::compact::{KeepUnused, compact};
use naga::{Expression, Handle, Literal, Module, Scalar, Span, Type, TypeInner};

struct Override {
    name: String,
    id: Option<u16>,
    scalar: Scalar,
    default: Option<Literal>,
}

pub struct Overrides {
    declared: Vec<Override>,
    /// For each entry point whose size has an override: its name, and the attribute's arguments.
    workgroup_sizes: Vec<(String, String)>,
}

fn stand_in(index: usize) -> String {
    format!("spirv_fix_f64_override_{index}_value")
}

fn literal(module: &Module, expression: Handle<Expression>) -> Option<Literal> {
    match module.global_expressions[expression] {
        Expression::Literal(value) => Some(value),
        Expression::Constant(constant) => literal(module, module.constants[constant].init),
        Expression::ZeroValue(ty) => Literal::zero(module.types[ty].inner.scalar()?),
        _ => None,
    }
}

const ADVICE: &str = "an override can be translated where a function reads it, and as a whole \
                      argument of @workgroup_size";

fn declarations(source: &Source) -> Result<Vec<Override>, Error> {
    let module = &source.module;
    let declaration = |(handle, declared): (_, &naga::Override)| {
        let refuse = |message| source.refuse(module.overrides.get_span(handle), message);
        let scalar = module.types[declared.ty].inner.scalar().filter(|scalar| scalar.width < 8);
        let scalar = scalar.ok_or_else(|| refuse("a 64-bit override must become a uniform"))?;
        let default = |init| literal(module, init).ok_or_else(|| refuse(ADVICE));
        Ok(Override {
            name: declared.name.clone().ok_or_else(|| refuse(ADVICE))?,
            id: declared.id,
            scalar,
            default: declared.init.map(default).transpose()?,
        })
    };
    module.overrides.iter().map(declaration).collect()
}

fn workgroup_sizes(source: &Source, declared: &[Override]) -> Result<Vec<(String, String)>, Error> {
    let expressions = &source.module.global_expressions;
    let mut sizes = Vec::new();
    for entry in &source.module.entry_points {
        let Some(overridden) = entry.workgroup_size_overrides else { continue };
        let argument = |axis: usize| match overridden[axis] {
            None => Ok(entry.workgroup_size[axis].to_string()),
            Some(size) => match expressions[size] {
                Expression::Override(handle) => Ok(declared[handle.index()].name.clone()),
                _ => Err(source.refuse(expressions.get_span(size), ADVICE)),
            },
        };
        sizes.push((entry.name.clone(), [argument(0)?, argument(1)?, argument(2)?].join(", ")));
    }
    Ok(sizes)
}

fn text_with_stand_ins(source: &Source, declared: &[Override]) -> String {
    let mut uses = std::collections::BTreeMap::new();
    for function in ir::functions(&source.module) {
        for (handle, expression) in function.expressions.iter() {
            if let Expression::Override(used) = expression
                && let Some(range) = function.expressions.get_span(handle).to_range()
            {
                uses.insert(range.start, (range, used.index()));
            }
        }
    }
    let mut text = source.text.to_owned();
    for (range, index) in uses.into_values().rev() {
        text.replace_range(range, &stand_in(index));
    }
    for (index, declared) in declared.iter().enumerate() {
        let ty = declared.scalar.to_wgsl_for_diagnostics();
        text += &format!("\nvar<private> {}: {ty};", stand_in(index));
    }
    text
}

impl Overrides {
    /// Also gives the module without them.
    pub fn take(source: &Source) -> Result<(Self, Module), Error> {
        let declared = declarations(source)?;
        let workgroup_sizes = workgroup_sizes(source, &declared)?;
        let text = text_with_stand_ins(source, &declared);
        let mut module = Source::parse(&text, source.file_name)?.module;
        for entry in &mut module.entry_points {
            entry.workgroup_size_overrides = None;
        }
        compact(&mut module, KeepUnused::No);
        if let Some((_, left)) = module.overrides.iter().next() {
            let original = source.module.overrides.fetch_if(|it| it.name == left.name);
            let span = original.map(|handle| source.module.overrides.get_span(handle));
            return Err(source.refuse(span.unwrap_or_default(), ADVICE));
        }
        Ok((Self { declared, workgroup_sizes }, module))
    }

    pub fn restore(&self, module: &mut Module) {
        const NOWHERE: Span = Span::UNDEFINED;
        for (index, &Override { ref name, id, scalar, default }) in self.declared.iter().enumerate()
        {
            let ty = Type { name: None, inner: TypeInner::Scalar(scalar) };
            let ty = module.types.insert(ty, NOWHERE);
            let init = default.map(Expression::Literal);
            let init = init.map(|value| module.global_expressions.append(value, NOWHERE));
            let restored = naga::Override { name: Some(name.clone()), id, ty, init };
            let value = Expression::Override(module.overrides.append(restored, NOWHERE));

            let name = Some(stand_in(index));
            if let Some(variable) = module.global_variables.fetch_if(|it| it.name == name) {
                for function in ir::functions_mut(module) {
                    ir::replace_loads(function, variable, &value, scalar);
                }
                module.global_variables.get_mut(variable).name = Some("unused".into());
            }
        }
    }

    /// naga writes only numbers there.
    pub fn restore_workgroup_sizes(&self, text: &mut String) {
        const ATTRIBUTE: &str = "@workgroup_size(";
        for (entry, arguments) in &self.workgroup_sizes {
            let end = text.find(&format!(") \nfn {entry}(")).expect("naga writes each entry point");
            let start = text[..end].rfind(ATTRIBUTE).expect("a size stands before it");
            text.replace_range(start + ATTRIBUTE.len()..end, arguments);
        }
    }
}
