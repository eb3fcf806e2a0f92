//! What the host sees of each entry point, which the translation must leave as it is.

use super::{ir, source::Source};
use crate::Error;
use naga::{AddressSpace, Binding, EntryPoint, Expression, Function, GlobalVariable, Handle};
use naga::{Module, Sampling, ShaderStage, Span, Statement, Type, TypeInner};
use std::collections::BTreeSet;

/// The resources that `entry` or its callees name. An automatic layout has exactly these.
fn resources<'a>(module: &'a Module, entry: &Function) -> Vec<&'a GlobalVariable> {
    let mut named = BTreeSet::new();
    let mut called = BTreeSet::new();
    let mut pending = vec![entry];
    let variable_of = |expression: &Expression| match *expression {
        Expression::GlobalVariable(variable) => Some(variable),
        _ => None,
    };
    while let Some(function) = pending.pop() {
        named.extend(function.expressions.iter().filter_map(|(_, it)| variable_of(it)));
        for statement in ir::blocks(&function.body).into_iter().flat_map(|block| block.iter()) {
            if let Statement::Call { function, .. } = *statement
                && called.insert(function)
            {
                pending.push(&module.functions[function]);
            }
        }
    }
    let variables = named.into_iter().map(|variable| &module.global_variables[variable]);
    variables.filter(|variable| variable.binding.is_some()).collect()
}

/// `_ = &buffer;` and loads that nothing uses vanish on the trip, but keep a resource in the layout.
pub fn declare_idle_resources(original: &Module, module: &mut Module) {
    for resource in original.entry_points.iter().flat_map(|it| resources(original, &it.function)) {
        if module.global_variables.fetch_if(|it| it.name == resource.name).is_some() {
            continue;
        }
        let inner = match resource.space {
            AddressSpace::Handle => original.types[resource.ty].inner.clone(),
            _ => TypeInner::Scalar(naga::Scalar::U32),
        };
        let ty = module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
        module.global_variables.append(GlobalVariable { ty, ..resource.clone() }, Span::UNDEFINED);
    }
}

/// naga has no statement that only names a resource.
pub fn mention_idle_resources(original: &Module, text: &mut String) -> Result<(), Error> {
    let written = Source::parse(text, "the translation")?.module;
    for (before, after) in original.entry_points.iter().zip(&written.entry_points) {
        let present = resources(&written, &after.function);
        for resource in resources(original, &before.function) {
            if present.iter().any(|it| it.name == resource.name) {
                continue;
            }
            let start = text.find(&format!("\nfn {}(", before.name)).expect("it was written");
            let body = start + text[start..].find("{\n").expect("it has a body") + 2;
            let address = if resource.space == AddressSpace::Handle { "" } else { "&" };
            let name = resource.name.as_deref().unwrap_or_default();
            text.insert_str(body, &format!("    _ = {address}{name};\n"));
        }
    }
    Ok(())
}

fn bindings<'a>(
    module: &'a Module,
    ty: Handle<Type>,
    own: &'a Option<Binding>,
) -> Vec<&'a Binding> {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members.iter().flat_map(|it| &it.binding).collect(),
        _ => own.iter().collect(),
    }
}

fn describe(binding: &Binding, is_interpolated: bool) -> String {
    match *binding {
        Binding::BuiltIn(built_in) => format!("built-in {built_in:?}"),
        Binding::Location { location, interpolation, sampling, .. } if is_interpolated => {
            let sampling = sampling.filter(|it| !matches!(it, Sampling::Center | Sampling::First));
            let interpolation = interpolation.map_or(String::new(), |it| format!(" {it:?}"));
            let sampling = sampling.map_or(String::new(), |it| format!(" {it:?}"));
            format!("at @location({location}){interpolation}{sampling}")
        }
        Binding::Location { location, blend_src, .. } => {
            let source = blend_src.map_or(String::new(), |it| format!(" @blend_src({it})"));
            format!("at @location({location}){source}")
        }
    }
}

/// One phrase for each thing that the host or another stage relies on.
fn facts(module: &Module, entry: &EntryPoint) -> BTreeSet<String> {
    let EntryPoint { stage, workgroup_size, function, .. } = entry;
    let mut facts = BTreeSet::from([format!("{stage:?} stage of size {workgroup_size:?}")]);
    for input in function.arguments.iter().flat_map(|it| bindings(module, it.ty, &it.binding)) {
        facts.insert(format!("input {}", describe(input, *stage == ShaderStage::Fragment)));
    }
    for output in function.result.iter().flat_map(|it| bindings(module, it.ty, &it.binding)) {
        facts.insert(format!("output {}", describe(output, *stage == ShaderStage::Vertex)));
    }
    for resource in resources(module, function) {
        let kind = match resource.space {
            AddressSpace::Handle => format!("{:?}", module.types[resource.ty].inner),
            space => format!("{space:?}"),
        };
        let name = resource.name.as_deref().unwrap_or_default();
        let places = resource.binding.iter();
        facts.extend(places.map(|at| format!("`{name}` ({kind}, {}:{})", at.group, at.binding)));
    }
    facts
}

pub fn check(source: &Source, result: &Module) -> Result<(), Error> {
    for entry in &source.module.entry_points {
        let before = facts(&source.module, entry);
        let after = result.entry_points.iter().find(|it| it.name == entry.name);
        let after = after.map(|it| facts(result, it)).unwrap_or_default();
        if let Some(fact) = before.difference(&after).chain(after.difference(&before)).next() {
            let message =
                format!("`{}` cannot be translated, as its {fact} would change", entry.name);
            return Err(source.refuse(Span::UNDEFINED, message));
        }
    }
    Ok(())
}
