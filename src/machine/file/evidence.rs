//! Takes the marks of screenshots and recordings out of a machine file, and leaves their values.

use super::MachineFile;
use anyhow::Result;
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, Item, TableLike};

const WITNESSES: [&str; 2] = ["screenshot", "recording"];

struct Withdrawal;

impl VisitMut for Withdrawal {
    fn visit_table_like_mut(&mut self, table: &mut dyn TableLike) {
        for key in ["basis", "sound_basis"] {
            let basis = table.get_mut(key);
            if let Some(basis) =
                basis.filter(|b| b.as_str().is_some_and(|b| WITNESSES.contains(&b)))
            {
                *basis = toml_edit::value("user");
            }
        }
        for witness in WITNESSES {
            if table.get(witness).is_some_and(Item::is_table_like) {
                table.remove(witness);
            }
        }
        visit_mut::visit_table_like_mut(self, table);
    }
}

impl MachineFile {
    /// If it was measured on other art: the file with all that counted as a user's edits.
    pub fn withdrawn_for(&self, art: impl FnOnce() -> String) -> Result<Option<Self>> {
        if self.measured_on.as_ref().is_none_or(|measured_on| *measured_on == art()) {
            return Ok(None);
        }
        let mut document: DocumentMut = self.text.parse()?;
        document.remove("measured_on");
        Withdrawal.visit_document_mut(&mut document);
        Self::parse(&document.to_string()).map(Some)
    }
}
