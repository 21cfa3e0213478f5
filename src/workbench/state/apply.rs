//! Carries out commands.

use super::State;
use crate::project::{MouseState, Selection, Shown};
use crate::sources::Problems;
use crate::units::Secs;
use crate::workbench::command::{Command, Dialog, WindowRequest};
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
            Command::SetSources(opening) => self.load(opening, false),
            Command::UseMachineFile(path) => {
                self.sources.machine_path = path;
                self.load(self.sources.opening.clone(), false);
            }
            Command::Reload => {
                self.project.pictures.clear();
                self.film = Default::default();
                self.load(self.sources.opening.clone(), false);
            }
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
            Command::WriteIntoMod(plan) => self.write_into_mod(&plan)?,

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
            Command::Edit(overrides) => self.project.edit(*overrides),
            Command::Undo => self.project.undo(),
            Command::Redo => self.project.redo(),
            Command::Select(selection) => self.select(selection),
            Command::SetTool(tool) => {
                self.focus.tool = tool;
                self.project.view.lift_mouse();
            }
            Command::ShowSkeleton(shown) => self.focus.shows_skeleton = shown,
            Command::ShowWeights(shown) => self.focus.shows_weights = shown,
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
            Command::SetLooping(looping) => self.playback.looping = looping,
            Command::SetSpeed(speed) => self.playback.speed = speed,
            Command::SetVolume(volume) => self.project.settings.volume = volume,
            Command::SetMusic(music) => self.project.settings.music = music,
            Command::Audition(name) => self.audition(name),
            Command::HearOriginal(original) => self.playback.hears_original = original,
            Command::HearFilm(film) => self.playback.hears_film = film,
            Command::SetReference(subject, reference) => {
                self.project.settings.set_reference(subject, reference)
            }
            Command::ReadClipboard => self.read_clipboard(),
            Command::PasteReference(picture) => self.paste_reference(picture),
            Command::DemoReference => self.jobs.start(JobKind::MakeDemoReference, |_| {
                let written = crate::opening::write_demo_reference(&crate::demo::installed()?)?;
                written
                    .map(JobResult::FileToOpen)
                    .context("the demo's cache holds another reference.png")
            }),

            Command::Match(pictures) => self.solve(pictures)?,

            Command::ShowStep { film, step } => self.show_step(film, step),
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
            Command::DismissTip(tip) => self.project.settings.tips.retain(|left| left != tip),
            Command::Dialog(dialog) => self.dialog = dialog,
            Command::CancelJob(label) => self.cancel(label),
            Command::QuitAnyway => self.quit_anyway(),
            Command::Say(text) => self.say(text),

            Command::Many(commands) => commands.into_iter().for_each(|command| self.apply(command)),
            Command::Window(request) => self.for_window.push(request),
        }
        Ok(())
    }

    pub(super) fn note(&mut self, problems: &Problems) {
        if let Some(open) = &mut self.sources.open {
            open.problems.include(problems);
        }
    }

    fn select(&mut self, selection: Selection) {
        if let Some((derived, open)) = self.derived.as_ref().zip(self.sources.open.as_mut()) {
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
