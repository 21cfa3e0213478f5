//! A GAS file or a script, in colour, with its warnings. Names in it are links.

use crate::formats::gas::Warning;
use crate::workbench::job_result;
use std::ops::Range;

use egui::text::{CCursor, LayoutJob};
use egui::{Button, Color32, Key, Label, RichText, Sense, Stroke, TextFormat, TextStyle, Ui};

use super::Env;
use crate::formats::syntax::{self, Token};
use crate::modding::changes::{Changes, Fate};
use crate::modding::uses;
use crate::workbench::command::Command;
use crate::workbench::jobs::Same;
use crate::workbench::widgets::{self, ACCENT, BAD, Changed, DIM, GOOD, PICKED, ROW, WARN};

const MOST_WARNINGS: usize = 4;
/// Shorter words are too often a template's name by chance.
const SHORTEST_LINK: usize = 4;

#[derive(Default)]
pub struct TextPane {
    seen: Changed<Same<job_result::Text>>,
    /// The line that was last gone to, from 1.
    pub marked: Option<usize>,
    path: Changed<String>,
    sought: String,
    /// The lines that hold it, from 1.
    found: Vec<usize>,
    shows_changes: bool,
    /// The line to go to, once the text is shown again.
    next_goal: Option<usize>,
}

fn colour_of(ui: &Ui, token: Token) -> Color32 {
    match token {
        Token::Comment => DIM,
        Token::Heading => ui.visuals().strong_text_color(),
        Token::Key => PICKED,
        Token::Quoted | Token::Number => GOOD,
        Token::Word | Token::Other => ui.visuals().text_color(),
    }
}

/// A warning's line, if one is clicked.
fn warnings_ui(ui: &mut Ui, warnings: &[Warning]) -> Option<usize> {
    let mut clicked = None;
    for warning in warnings.iter().take(MOST_WARNINGS) {
        let words =
            RichText::new(widgets::legible(ui, &warning.to_string())).color(widgets::ink(ui, WARN));
        if ui.add(Button::new(words).frame(false).truncate()).clicked() {
            clicked = Some(warning.line);
        }
    }
    clicked
}

/// The line of the file itself, if one is clicked.
fn changes_ui(ui: &mut Ui, changes: &Changes) -> Option<usize> {
    if changes.hunks.is_empty() {
        widgets::hint(ui, "Apart from white space, it is the same as the file that it covers.");
    }
    let rows: Vec<_> =
        changes.hunks.iter().flat_map(|hunk| hunk.iter().map(Some).chain([None])).collect();
    let mut clicked = None;
    ui.spacing_mut().interact_size.y = ROW;
    widgets::rows(ui, "changes", rows.len(), None, |ui, index| {
        let Some(row) = rows[index] else { return ui.add_space(ROW) };
        let colour = match row.fate {
            Fate::Kept => DIM,
            Fate::Removed => BAD,
            Fate::Added => GOOD,
        };
        let text =
            widgets::legible(ui, &format!("{:>5} {} {}", row.line, row.fate.sign(), row.text));
        let text = RichText::new(text).monospace().color(widgets::ink(ui, colour));
        if ui
            .horizontal(|ui| ui.add(Label::new(text).truncate().sense(Sense::CLICK)))
            .inner
            .clicked()
        {
            clicked = Some(row.line);
        }
    });
    clicked
}

impl TextPane {
    fn look_for_lines(&mut self, text: &job_result::Text) {
        let sought = self.sought.to_lowercase();
        let lines = text.lines.iter().zip(1..).filter(|_| !sought.is_empty());
        self.found = lines
            .filter(|(line, _)| line.to_lowercase().contains(&sought))
            .map(|(_, number)| number)
            .collect();
    }

    /// The line to go to, if any.
    fn find_ui(&mut self, ui: &mut Ui, text: &job_result::Text) -> Option<usize> {
        let field = egui::TextEdit::singleline(&mut self.sought)
            .hint_text("Find (Ctrl+F)")
            .desired_width(150.0);
        let field = ui.add(field).accessible_name("Find in this file");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if entered || ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, Key::F)) {
            field.request_focus();
        }
        if field.changed() {
            self.look_for_lines(text);
        }
        if self.sought.is_empty() {
            return None;
        }
        let here = self.marked.unwrap_or(0);
        let after = |line: usize| {
            self.found.iter().find(|&&hit| hit >= line).or(self.found.first()).copied()
        };
        let previous = ui.button("Previous").clicked();
        let next = ui.button("Next").clicked() || entered;
        ui.weak(crate::units::counted(self.found.len(), "line"));
        if previous {
            return self.found.iter().rfind(|&&hit| hit < here).or(self.found.last()).copied();
        }
        after(here + usize::from(next)).filter(|_| next || field.changed())
    }

    fn line_ui(&self, ui: &mut Ui, env: &mut Env, text: &job_result::Text, index: usize) {
        let line = widgets::legible(ui, &text.lines[index]);
        let is_marked = self.marked == Some(index + 1);
        let number = RichText::new(format!("{:>4}", index + 1)).monospace();
        ui.label(number.color(widgets::ink(ui, if is_marked { WARN } else { DIM })));
        let background = match self.found.binary_search(&(index + 1)) {
            _ if is_marked => ui.visuals().selection.bg_fill,
            Ok(_) => ui.visuals().widgets.hovered.weak_bg_fill,
            Err(_) => Color32::TRANSPARENT,
        };
        let mut job = LayoutJob::default();
        let mut links = Vec::<(Range<usize>, String)>::new();
        for (span, token) in syntax::spans(&line, &mut { text.in_comment[index] }) {
            let word = &line[span.clone()];
            let key = (index + 1, crate::content::maps::Key::typed(word).to_string());
            // A key is a template's name in a shop's stock, and `gold` is one by chance.
            let is_a_name = word.len() >= SHORTEST_LINK
                && (token != Token::Key || word.contains('_'))
                && !uses::asset_kinds_of(env.content, &key.1).is_empty();
            let target = text.clips.get(&key).cloned().or(is_a_name.then_some(key.1));
            let target = target.filter(|_| token != Token::Comment);
            let is_link = target.is_some();
            let format = TextFormat {
                font_id: TextStyle::Monospace.resolve(ui.style()),
                color: widgets::ink(ui, if is_link { ACCENT } else { colour_of(ui, token) }),
                underline: if is_link { Stroke::new(1.0, ACCENT) } else { Stroke::NONE },
                background,
                ..TextFormat::default()
            };
            job.append(word, 0.0, format);
            links.extend(target.map(|target| (span, target)));
        }
        let galley = ui.painter().layout_job(job);
        let label = ui.add(Label::new(galley.clone()).selectable(true));
        for (span, target) in links {
            let edge =
                |byte: usize| galley.pos_from_cursor(CCursor::new(line[..byte].chars().count()));
            let rect = edge(span.start).union(edge(span.end)).translate(label.rect.min.to_vec2());
            let link = ui.interact(rect, label.id.with(span.start), Sense::CLICK);
            let link = widgets::named(link, &format!("Follow {}", &line[span]));
            if link.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                env.send(Command::Follow(target));
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(text) = &env.preview.text else {
            return widgets::hint(
                ui,
                "Click a GAS or script file in the Archives pane to read it here.",
            );
        };
        let is_new = self.seen.to(&Same::of(text));
        // A file that was only read again, after a save in an editor, stays where it was.
        let moves = is_new
            && (self.path.to(&env.content.sources().path(text.file).into()) || text.line.is_some());
        if moves {
            self.marked = text.line;
        }
        if moves || (is_new && text.starts_on_changes) {
            self.shows_changes = text.starts_on_changes;
        }
        if is_new {
            self.look_for_lines(text);
        }
        let found = ui.horizontal(|ui| {
            let found = self.find_ui(ui, text);
            if let Some(changes) = &text.changes {
                let label = crate::units::counted(changes.hunks.len(), "change");
                ui.toggle_value(&mut self.shows_changes, label).on_hover_text(widgets::legible(
                    ui,
                    &format!("Against its other version: {}", changes.against),
                ));
            }
            if let Some(path) = env.content.sources().disk_path(text.file)
                && ui.button("Edit").on_hover_text("Open it in your own editor").clicked()
            {
                env.send(Command::EditFile(path.into(), self.marked));
            }
            let path = widgets::legible(ui, &env.content.sources().describe(text.file));
            ui.add(Label::new(RichText::new(path).weak()).truncate());
            found
        });
        let mut goal = warnings_ui(ui, &text.warnings).or(found.inner).or(self.next_goal.take());
        if let Some(changes) = text.changes.as_ref().filter(|_| self.shows_changes) {
            goal = changes_ui(ui, changes).or(goal);
            (self.shows_changes, self.next_goal) = (goal.is_none(), goal);
            return;
        }
        self.marked = goal.or(self.marked);
        let mut area = egui::ScrollArea::both().auto_shrink(false);
        if moves || goal.is_some() {
            area = area
                .vertical_scroll_offset(self.marked.unwrap_or(0).saturating_sub(4) as f32 * ROW);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW;
        area.show_rows(ui, ROW, text.lines.len(), |ui, range| {
            for index in range {
                ui.horizontal(|ui| self.line_ui(ui, env, text, index));
            }
        });
    }
}
