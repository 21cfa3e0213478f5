//! The references of one GAS file or script.

use super::{AssetKind, Reference, fields};
use crate::content::maps::{Whereabouts, is_in_a_map};
use crate::content::template::Template;
use crate::content::{Content, mentions, templates};
use crate::formats::gas::{self, Block};
use crate::formats::{Kind, text};
use crate::sources::{FileId, Place, Sources};
use std::sync::Arc;

/// The objects that a map's file places. The type of each is its template.
pub fn placements<'a>(sources: &Sources, file: FileId, root: &'a Block) -> &'a [Block] {
    let places_objects =
        is_in_a_map(sources, file) && sources.path(file).to_ascii_lowercase().contains("/objects/");
    if places_objects { &root.blocks } else { &[] }
}

impl Content {
    /// `definitions` were taken out of `root`. Nothing is inherited.
    pub fn references_in_gas(
        &self,
        file: FileId,
        root: &Block,
        definitions: &[Block],
        visit: &mut impl FnMut(Reference),
    ) {
        type Rule = fn(&str, &str) -> Vec<fields::Named>;
        let place = |line| Place { file, line: Some(line) };
        let read = |block: &Block,
                    path: &str,
                    by: &Arc<str>,
                    rule: Rule,
                    visit: &mut dyn FnMut(Reference)| {
            block.each_value(&mut path.to_ascii_lowercase(), &mut |path, text, line| {
                for named in rule(path, text) {
                    visit(self.reference(named, by, place(line)));
                }
            })
        };
        let name_of = |block: &Block| Arc::from(block.name.to_ascii_lowercase());
        for block in definitions {
            if !block.is_a("template") {
                read(block, "", &name_of(block), fields::elsewhere, visit);
                continue;
            }
            read(block, "", &name_of(block), fields::in_template, visit);
            let mut has_clips = false;
            block.each_value(&mut String::new(), &mut |path, _, _| {
                has_clips |= path.contains("anim_files");
            });
            if has_clips {
                Self::clips_of(&Template::alone(block, file)).for_each(&mut *visit);
            }
        }
        let at = Whereabouts::of(self.sources(), file);
        let map = at.as_ref().map(|at| Arc::from(&at.map[..]));
        let region = at.and_then(|at| at.region).unwrap_or("a map".into());
        let placed = placements(self.sources(), file, root);
        for block in &root.blocks {
            let by = map.clone().unwrap_or_else(|| name_of(block));
            match block.kind.as_ref().filter(|_| !placed.is_empty()) {
                Some(template) => {
                    let role = format!("placed in {region}");
                    let placement =
                        Reference::new(AssetKind::Template, template, role, place(block.line));
                    visit(Reference { by: by.clone(), ..placement });
                    read(block, "", &by, fields::in_template, visit);
                }
                // A region has thousands of nodes, and they name nothing.
                None if block.is_a("terrain_nodes") => {
                    let head = Block { attributes: block.attributes.clone(), ..Block::default() };
                    read(&head, "", &by, fields::elsewhere, visit);
                }
                None => read(block, &format!("{}:", block.name), &by, fields::elsewhere, visit),
            }
        }
    }

    /// The scripts that it includes. Whatever else a script names, it may put together as it runs.
    pub fn references_in_script(&self, file: FileId, text: &str) -> Vec<Reference> {
        let included = |(line, number): (&str, usize)| {
            let name = line.trim_start().strip_prefix("#include")?.trim().trim_matches('"');
            let place = Place { file, line: Some(number) };
            Some(self.reference(fields::script(name, "included")?, &Arc::default(), place))
        };
        mentions::without_comments(text).lines().zip(1..).filter_map(included).collect()
    }

    /// Those that are `wanted`. A file that cannot be read has none.
    pub fn references_in(
        &self,
        file: FileId,
        wanted: impl Fn(&Reference) -> bool,
    ) -> Vec<Reference> {
        let mut found = Vec::new();
        let Ok(bytes) = self.sources().read(file) else { return found };
        let mut keep = |reference: Reference| found.extend(wanted(&reference).then_some(reference));
        if self.sources().kind(file) == Kind::Script {
            self.references_in_script(file, &text::decode(&bytes)).into_iter().for_each(keep);
        } else if let Ok(mut document) = gas::read(&bytes) {
            let definitions = templates::take_definitions(&mut document.root);
            self.references_in_gas(file, &document.root, &definitions, &mut keep);
        }
        found
    }
}
