//! Holds the source to the layers of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::Visit;

/// Lowest first. A module may import only those before it.
const LAYERS: [&str; 24] = [
    "units",
    "formats",
    "disk",
    "sources",
    "rig",
    "content",
    "importing",
    "scene",
    "render",
    "audio",
    "interface",
    "object",
    "machine",
    "demo",
    "project",
    "opening",
    "inspect",
    "matching",
    "modding",
    "survey",
    "porting",
    "workbench",
    "cli",
    "main",
];
/// Crates that one module keeps to itself.
const KEPT: [(&str, &str); 4] =
    [("clap", "cli"), ("rodio", "audio"), ("three_d", "render"), ("egui", "workbench")];

/// Names from the crate's root.
type ModulePath = Vec<String>;

/// Every path that one file spells out, in `use` lines and elsewhere, outside its tests.
#[derive(Default)]
struct Mentions {
    paths: Vec<Vec<String>>,
    /// What its `pub use` lines offer, and where that comes from.
    offered: BTreeMap<String, Vec<String>>,
}

fn flatten(tree: &syn::UseTree, head: &[String]) -> Vec<Vec<String>> {
    let then = |name: &syn::Ident| [head, &[name.to_string()]].concat();
    match tree {
        syn::UseTree::Path(step) => flatten(&step.tree, &then(&step.ident)),
        syn::UseTree::Name(end) => vec![then(&end.ident)],
        syn::UseTree::Rename(end) => vec![then(&end.ident)],
        syn::UseTree::Glob(_) => vec![head.to_vec()],
        syn::UseTree::Group(group) => {
            group.items.iter().flat_map(|item| flatten(item, head)).collect()
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        for path in flatten(&item.tree, &[]) {
            match item.vis {
                syn::Visibility::Inherited => self.paths.push(path),
                _ => _ = self.offered.insert(path[path.len() - 1].clone(), path),
            }
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|step| step.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    // The only modules that are written inline are tests.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

struct Crate(BTreeMap<ModulePath, Mentions>);

impl Crate {
    fn parse(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let parse = |(name, text): (String, String)| {
            let steps = name.trim_end_matches(".rs").split(['/', '\\']);
            let mut mentions = Mentions::default();
            mentions.visit_file(&syn::parse_file(&text).unwrap());
            (
                steps.filter(|step| !["mod", "lib"].contains(step)).map(Into::into).collect(),
                mentions,
            )
        };
        Self(files.into_iter().map(parse).collect())
    }

    /// The file that defines what a path names; none if it is of another crate.
    fn defining(&self, from: &[String], path: &[String]) -> Option<ModulePath> {
        let mut here = from.to_vec();
        for (index, step) in path.iter().enumerate() {
            let child = [&here[..], std::slice::from_ref(step)].concat();
            match step.as_str() {
                "crate" => here.clear(),
                "super" => _ = here.pop(),
                _ if self.0.contains_key(&child) => here = child,
                _ if index == 0 => return None,
                name => {
                    return self
                        .0
                        .get(&here)?
                        .offered
                        .get(name)
                        .and_then(|origin| self.defining(&here, origin))
                        .or(Some(here));
                }
            }
        }
        Some(here)
    }

    /// A module's own file may use the files below it; that is no import in this sense.
    fn imports(&self, file: &ModulePath) -> BTreeSet<ModulePath> {
        let found = self.0[file].paths.iter().filter_map(|path| self.defining(file, path));
        found.filter(|other| !other.starts_with(file)).collect()
    }

    fn circle_from(
        &self,
        trail: &mut Vec<ModulePath>,
        cleared: &mut BTreeSet<ModulePath>,
    ) -> Option<String> {
        for next in self.imports(&trail[trail.len() - 1]) {
            if let Some(start) = trail.iter().position(|earlier| *earlier == next) {
                let files: Vec<_> = trail[start..].iter().map(|file| file.join("/")).collect();
                return Some(format!("a circle: {}", files.join(", ")));
            }
            if cleared.insert(next.clone()) {
                trail.push(next);
                if let Some(circle) = self.circle_from(trail, cleared) {
                    return Some(circle);
                }
                trail.pop();
            }
        }
        None
    }

    fn faults(&self) -> BTreeSet<String> {
        let layer = |file: &ModulePath| {
            LAYERS
                .iter()
                .position(|name| *name == file[0])
                .unwrap_or_else(|| panic!("{} has no layer", file[0]))
        };
        let mut faults = BTreeSet::new();
        let mut cleared = BTreeSet::new();
        for (file, mentions) in self.0.iter().filter(|(file, _)| !file.is_empty()) {
            for other in self.imports(file).iter().filter(|other| layer(other) > layer(file)) {
                faults.insert(format!("{} imports {}", file.join("/"), other.join("/")));
            }
            for (name, keeper) in KEPT {
                if file[0] != keeper && mentions.paths.iter().any(|path| path[0] == name) {
                    faults.insert(format!("{} uses {name}", file.join("/")));
                }
            }
            if cleared.insert(file.clone()) {
                faults.extend(self.circle_from(&mut vec![file.clone()], &mut cleared));
            }
        }
        faults
    }
}

#[test]
fn no_import_runs_upward_or_in_a_circle() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries = walkdir::WalkDir::new(&source)
        .into_iter()
        .filter_entry(|entry| entry.path().file_stem() != Some("tests".as_ref()));
    let files = entries
        .flatten()
        .filter(|entry| entry.path().extension() == Some("rs".as_ref()))
        .map(|entry| {
            let name = entry.path().strip_prefix(&source).unwrap().display().to_string();
            (name, std::fs::read_to_string(entry.path()).unwrap())
        });
    let all = Crate::parse(files);
    assert!(all.0.len() > 100);
    assert_eq!(all.faults(), BTreeSet::new());
}

#[test]
fn the_check_sees_each_kind_of_fault() {
    let files = [
        ("scene/mod.rs", "pub use a::A;"),
        ("scene/a.rs", "use super::b::B; fn f() { crate::inspect::ask(); }"),
        ("scene/b.rs", "use super::A; use clap::Parser;"),
        ("inspect.rs", ""),
    ];
    let faults = Crate::parse(files.map(|(name, text)| (name.into(), text.into()))).faults();
    assert_eq!(
        Vec::from_iter(faults),
        ["a circle: scene/a, scene/b", "scene/a imports inspect", "scene/b uses clap"]
    );
}
