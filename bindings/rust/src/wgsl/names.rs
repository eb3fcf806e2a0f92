//! The host knows entry points, overrides and resources by name, and naga would write `pass2` as
//! `pass2_`. So they are written under placeholders, and all else keeps clear of their names.

use super::ir;
use naga::{Module, Type, TypeInner};

pub struct Names(Vec<String>);

fn placeholder(index: usize) -> String {
    format!("spirv_fix_f64_name_{index}_here")
}

impl Names {
    pub fn reserve(original: &Module, module: &mut Module) -> Self {
        let entries = original.entry_points.iter().map(|entry| &entry.name);
        let overrides = original.overrides.iter().filter_map(|(_, it)| it.name.as_ref());
        let resources = original.global_variables.iter().filter(|(_, it)| it.binding.is_some());
        let resources = resources.filter_map(|(_, it)| it.name.as_ref());
        let names = Self(entries.chain(overrides).chain(resources).cloned().collect());

        for entry in &mut module.entry_points {
            names.hide(&mut entry.name);
        }
        for name in module.overrides.iter_mut().filter_map(|(_, it)| it.name.as_mut()) {
            names.hide(name);
        }
        for (_, variable) in module.global_variables.iter_mut() {
            match &mut variable.name {
                Some(name) if variable.binding.is_some() => names.hide(name),
                name => names.keep_clear(name, "global"),
            }
        }
        names.keep_others_clear(module);
        names
    }

    pub fn restore(&self, text: &str) -> String {
        // naga calls its temporaries `_e1`, `_e2` and so on.
        let is_temporary =
            |name: &str| name.strip_prefix("_e").is_some_and(|n| n.parse::<u32>().is_ok());
        let taken = self.0.iter().filter(|name| is_temporary(name));
        let text =
            taken.fold(text.to_owned(), |text, name| text.replace(name, &format!("{name}_inner")));
        let names = self.0.iter().enumerate();
        names.fold(text, |text, (index, name)| text.replace(&placeholder(index), name))
    }

    fn hide(&self, name: &mut String) {
        if let Some(index) = self.0.iter().position(|reserved| reserved == name) {
            *name = placeholder(index);
        }
    }

    /// naga makes a name unique by adding `_` and digits, and uses `fallback` where there is none.
    fn keep_clear(&self, name: &mut Option<String>, fallback: &str) {
        let is_suffix = |rest: &str| rest.chars().all(|c| c == '_' || c.is_ascii_digit());
        let mut base = name.as_deref().unwrap_or(fallback).trim_end_matches('_').to_owned();
        while self.0.iter().any(|reserved| reserved.strip_prefix(&base).is_some_and(is_suffix)) {
            base += "_inner";
            *name = Some(base.clone());
        }
    }

    fn keep_others_clear(&self, module: &mut Module) {
        for function in ir::functions_mut(module) {
            self.keep_clear(&mut function.name, "function");
            for argument in &mut function.arguments {
                self.keep_clear(&mut argument.name, "param");
            }
            for (_, local) in function.local_variables.iter_mut() {
                self.keep_clear(&mut local.name, "local");
            }
        }
        for (_, constant) in module.constants.iter_mut().filter(|(_, it)| it.name.is_some()) {
            self.keep_clear(&mut constant.name, "");
        }
        let is_struct = |ty: &Type| matches!(ty.inner, TypeInner::Struct { .. });
        let structs = module.types.iter().filter(|(_, ty)| is_struct(ty));
        for (handle, mut ty) in structs.map(|(at, ty)| (at, ty.clone())).collect::<Vec<_>>() {
            self.keep_clear(&mut ty.name, "type");
            if module.types.get(&ty).is_none() {
                module.types.replace(handle, ty);
            }
        }
    }
}
