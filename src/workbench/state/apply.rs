//! Carries out commands.

use super::State;
use crate::matching;
use crate::project::{MouseState, Overrides, Selection, Shown, cancelling};
use crate::sources::Problems;
use crate::units::Secs;
use crate::workbench::command::{Against, Aid, Command, Dialog, FileToRead, WindowRequest};
use crate::workbench::job_result::{JobKind, JobResult};
use crate::workbench::pane::Pane;
use crate::workbench::settings::ZOOMS;
use anyhow::{Context, Result};

impl State {
    pub fn apply(&mut self, command: Command) {
        if let Err(error) = self.try_apply(command) {
            self.fail(&error);
        }
        self.refresh();
    }

    fn try_apply(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Open(path) => self.open(&path)?,
            Command::SetSources(opening) => {
                self.loading.ask_for_sources(opening);
                self.load(false);
            }
            Command::UseMachineFile(path) => {
                self.loading.ask_for_machine(path);
                self.load(false);
            }
            Command::Reload => {
                self.load(false);
                self.reread_changed_references();
            }
            Command::AskToRead(what) => self.dialog = Some(Dialog::Read(what)),
            Command::Read(FileToRead::Anything, path) => self.open(&path)?,
            Command::Read(FileToRead::Screenshots, path) => {
                self.solve(matching::pictures_at(path)?)?
            }
            Command::Read(FileToRead::Bundle, path) => self.bundle = Some(path),
            Command::Read(FileToRead::EnginePictures, path) => self.engine_pictures = Some(path),
            Command::ShowFile(id) => {
                self.note_file_visit(id);
                self.show_file(id.into());
            }
            Command::Follow(name) => self.follow(&name),
            Command::Retrace(way) => self.retrace(way),
            Command::Browse(browse_filter) => self.focus.browse_filter = browse_filter,
            Command::ShowPlace(place) => self.show_file(place),
            Command::ShowChanges(file) => self.show_changes(file),
            Command::ListProblems(source) => self.focus.problem_source = source,
            Command::Accept(folder, entries) => self.accept(&folder, &entries)?,
            Command::PaintOn(picture, texture) => self.paint_on(&picture, texture.as_deref())?,
            Command::EditFile(path, line) => crate::workbench::desktop::edit(&path, line)?,
            Command::Mend(mending) => {
                let backup = mending.carry_out()?;
                self.say_through_a_reload(format!(
                    "Mended. The old file is kept as {}.",
                    backup.display()
                ));
            }
            Command::WriteIntoMod(plan) => self.write_into_mod(&plan)?,

            Command::Read(FileToRead::OtherVersion, path) => {
                self.compare_against(Some(Against::Path(crate::disk::absolute(&path))))?
            }
            Command::CompareAgainst(against) => self.compare_against(against)?,
            Command::BlendOther(blend) => self.comparison.blend = blend,
            Command::ListOnlyChanges(only) => self.comparison.lists_only_changes = only,
            Command::EditClip(clip, edit) => self.edit_clip(&clip, &edit)?,
            Command::WritePlanned(writing) => self.write_planned(&writing)?,

            Command::Ask(file_action) => self.dialog = Some(Dialog::Path(file_action)),
            Command::Write(file_action, path) => self.ask_to_write(file_action, path)?,
            Command::Replace(file_action, path) => {
                crate::disk::outputs::back_up(&path)?;
                self.write(file_action, path)?;
            }
            Command::Save => self.save()?,
            Command::Revert(change) => self.revert(change)?,

            Command::Go(route, time) => self.go(route, time),
            Command::Run(route) => self.run(route),
            Command::Boot { skip_intro } => self.boot(skip_intro),
            Command::Show(shown) => {
                if let Shown::Object { template: name, .. } = &shown {
                    self.trail.visit(name);
                }
                self.show(shown);
                self.for_window.push(WindowRequest::Reveal(Pane::Viewport));
            }
            Command::Animate(animation) => self.animate(animation),
            Command::Equip(slot, item) => self.equip(slot, item),
            Command::Scrub(scrub, time) => self.scrub(scrub, time),
            Command::BackToMenu => self.go(self.project.view.route().clone(), None),
            Command::SetRenderOptions(options) => self.project.view.options = options,
            Command::SetPictureSize(size) => self.project.view.options.size = size,
            Command::CompareWith(clip) => self.compare_with(clip),
            Command::Edit(overrides) => self.edit(*overrides),
            Command::Undo => self.work.undo(&mut self.project.view.overrides),
            Command::Redo => self.work.redo(&mut self.project.view.overrides),
            Command::Select(selection) => self.select(selection),
            Command::SetTool(tool) => {
                self.focus.tool = tool;
                self.project.view.lift_mouse();
            }
            Command::SetAid(aid, is_on) => self.focus.aids.set(aid, is_on),
            Command::SetRuler(ends) => self.focus.ruler = ends,

            Command::Mouse(mouse) => self.point(mouse),
            Command::SetPages(pages) => self.set_pages(pages),
            Command::Enter(entered) => {
                if let Some(ui_state) = self.project.view.ui_state_mut() {
                    ui_state.pages.entered = entered;
                }
            }
            Command::Click(widget) => self.click(&widget),
            Command::Escape => self.escape(),

            Command::SetPlaying(playing) => self.set_playing(playing),
            Command::Seek(time) => self.jump(Some(time.max(Secs::ZERO).min(self.length()))),
            Command::PauseAt(time) => {
                self.set_playing(false);
                self.apply(Command::Seek(time));
            }
            Command::SetLooping(looping) => self.playback.set_looping(looping),
            Command::SetSpeed(speed) => self.playback.set_speed(speed),
            Command::SetVolume(volume) => self.project.settings.volume = volume,
            Command::SetMusic(music) => self.project.settings.music = music,
            Command::Audition(Some(name)) => self.audition(name),
            Command::Audition(None) => self.end_audition(),
            Command::HearOriginal(original) => self.playback.hear_original(original),
            Command::HearReference(film) => self.playback.hear_reference(film),
            Command::EditReference(id, reference) => {
                self.focus.aids.set(Aid::Overlay, true);
                self.references.change(id, |listed| listed.reference = reference);
            }
            Command::ChooseReference(id) => self.choose_reference(id),
            Command::PlaceReference(id, over, naming) => self.place_reference(id, over, naming),
            Command::RemoveReference(id) => self.references.remove(id),
            Command::ReadClipboard => self.read_clipboard(),
            Command::PasteReference(picture) => self.paste_reference(picture),
            Command::DemoReference => self.jobs.start(JobKind::MakeDemoReference, |_| {
                let written = crate::opening::write_demo_reference(&crate::demo::installed()?)?;
                written
                    .map(JobResult::FileToOpen)
                    .context("the demo's cache holds another reference.png")
            }),

            Command::Match(pictures) => self.solve(pictures)?,

            Command::ShowMove(id, index) => self.show_move(id, index),
            Command::ShowSolved(index) => self.show_solved(index),
            Command::Pin(name, measure) => self.pin(name, measure),
            Command::Unpin(index) => {
                let unwanted = self.project.receipts.list.get(index).cloned();
                self.project.change_receipts(|list| {
                    _ = list.extract_if(.., |receipt| Some(&*receipt) == unwanted.as_ref()).next()
                })?;
            }

            Command::SetZoom(zoom) => {
                self.jobs.spawner.ctx.set_zoom_factor(zoom.clamp(ZOOMS[0], ZOOMS[1]))
            }
            Command::SetLight(light) => {
                self.project.settings.light = light;
                self.jobs.spawner.ctx.set_theme(if light {
                    egui::Theme::Light
                } else {
                    egui::Theme::Dark
                });
            }

            Command::Dialog(dialog) => self.dialog = dialog,
            Command::CancelJob(label) => self.cancel(label),
            Command::QuitAnyway => self.quit_anyway(),
            Command::Say(text) => self.say(text),

            Command::Many(commands) => commands.into_iter().for_each(|command| self.apply(command)),
            Command::Window(request) => self.for_window.push(request),
        }
        Ok(())
    }

    /// One step of undo.
    pub(super) fn edit(&mut self, mut overrides: Overrides) {
        if let Some((builder, derived)) = self.builder().zip(self.derived.as_ref()) {
            let (plan, view) = (&derived.timeline.plan, &self.project.view);
            cancelling::drop_idle_moves(builder, plan, view, &mut overrides);
        }
        self.work.edit(&mut self.project.view.overrides, overrides);
    }

    pub(super) fn note(&mut self, problems: &Problems) {
        if let Some(open) = self.loading.open_mut() {
            open.problems.include(problems);
        }
    }

    fn select(&mut self, selection: Selection) {
        if let Some((derived, open)) = self.derived.as_ref().zip(self.loading.open_mut()) {
            // An opened texture stays while its regions are being picked.
            let picked =
                selection.key().and_then(|key| derived.frame.draw(&key)?.binding.file.as_ref());
            open.preview.texture.take_if(|texture| Some(&*texture) != picked);
            open.preview.lone_clip = None;
        }
        self.focus.selection = selection;
    }

    fn point(&mut self, mouse: MouseState) {
        if let Some(ui_state) = self.project.view.ui_state_mut() {
            ui_state.mouse = mouse;
        }
    }
}
