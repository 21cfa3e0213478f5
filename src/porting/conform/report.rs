//! A conformance run as Markdown, with a difference picture of each still that fails.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::{Conformance, Outcome, Status, Tolerance};
use crate::disk;
use crate::disk::staging::Staging;
use crate::formats::markdown::as_text;

impl Conformance {
    /// The pictures go in a folder named after the report.
    pub fn write_report(&self, path: &Path) -> Result<()> {
        let name = disk::file_name(path);
        let staging = Staging::new(disk::folder_of(path))?;
        let folder = disk::plain_name(crate::sources::stem(&name)).replace(' ', "-") + "-pictures";
        let Tolerance { levels, reach, patch, stray, edges } = self.tolerance;
        let mut text = format!("# Conformance\n\n{}.\n\n", self.summary());
        for remark in self.remarks() {
            writeln!(text, "{remark}\n")?;
        }
        writeln!(
            text,
            "Tolerance: {levels} levels, edges {reach} px apart, patches under {patch} px, {stray}% stray, {edges}% edges."
        )?;
        text.push_str("The pictures show game art: do not pass them on. Red is wrong, and blue is forgiven as an edge.\n\n");
        text.push_str("| Still | Status | Why |\n|---|---|---|\n");
        for still in &self.stills {
            writeln!(
                text,
                "| {} | {} | {} |",
                as_text(&still.file),
                still.status.word(),
                as_text(&still.words())
            )?;
        }
        let section = |(number, still): (usize, &Outcome)| -> Result<String> {
            let pictures = Some(still)
                .filter(|still| still.status == Status::Fail)
                .and_then(|still| self.pictures_of(&still.file));
            let Some([.., map]) = pictures else { return Ok(String::new()) };
            let file = format!("{folder}/{}.png", number + 1);
            staging.add(&file, &map.png()?)?;
            Ok(format!(
                "\n## {}\n\n{}.\n\n![The difference]({file})\n",
                as_text(&still.file),
                as_text(&still.words())
            ))
        };
        text += &self.stills.par_iter().enumerate().map(section).collect::<Result<String>>()?;
        staging.add(&name, text.as_bytes())?;
        staging.finish(&name, true)
    }
}
