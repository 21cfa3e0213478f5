//! Turns a view into a Frame, by asking whichever maker the view calls for.

use super::overrides::{Hero, Scope};
use super::view::{MenuView, Shown, View};
use crate::content::Content;
use crate::content::equipment::Equip;
use crate::disk::is_default;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::interface::{Interface, Layer, Pages, UiAssets, Widget};
use crate::machine::file::MachineFile;
use crate::machine::moment::Moment;
use crate::machine::schedule::{Cue, Schedule};
use crate::machine::{Machine, Setting};
use crate::object::fitting::{self, Fitting};
use crate::object::{AnimationChoice, Object, TextureSource};
use crate::scene::edits::{self, Edits, Layers};
use crate::scene::{Basis, DrawKey, Frame, PartKey};
use crate::sources::{Loaded, Problems, Progress};
use crate::units::{Fraction, Secs};
use anyhow::{Context, Result, ensure};
use glam::Quat;
use std::sync::Arc;

/// The open sources, with the menu and the 2D layer that one machine file makes of them.
pub struct FrameBuilder {
    pub content: Arc<Content>,
    pub machine: Machine,
    pub ui_assets: UiAssets,
}

/// A view with all worked out that depends on neither its time, its options nor its edits.
pub enum Plan {
    Menu(Box<MenuPlan>),
    Object(Box<Object>),
    /// Bottom first, and never none.
    Interface(Vec<Arc<Interface>>),
}

pub struct MenuPlan {
    pub schedule: Schedule,
    /// The clip that has the clock to itself, and its part's name.
    pub scrubbed: Option<(String, Loaded<Clip>)>,
    pub hero: Option<Object>,
    pub hero_turn: Quat,
    /// The interface files that are open over the screen, bottom first.
    pub dialogs: Vec<Arc<Interface>>,
}

impl Plan {
    pub fn menu(&self) -> Option<&MenuPlan> {
        match self {
            Self::Menu(menu) => Some(menu),
            Self::Object(_) | Self::Interface(_) => None,
        }
    }

    pub fn object(&self) -> Option<&Object> {
        match self {
            Self::Object(object) => Some(object),
            Self::Menu(_) | Self::Interface(_) => None,
        }
    }

    /// The one clip that is on the clock, if a route is not.
    pub fn clip(&self) -> Option<&Loaded<Clip>> {
        match self {
            Self::Menu(menu) => menu.scrubbed.as_ref().map(|scrubbed| &scrubbed.1),
            Self::Object(object) => object.clip.as_ref(),
            Self::Interface(_) => None,
        }
    }

    /// The route's schedule, if that is what is on the clock.
    pub fn route(&self) -> Option<&Schedule> {
        self.menu().filter(|menu| menu.scrubbed.is_none()).map(|menu| &menu.schedule)
    }
}

impl FrameBuilder {
    pub fn new(content: Content, file: Arc<MachineFile>) -> Self {
        let content = Arc::new(content);
        let ui_assets = UiAssets::new(content.clone(), file.interface_settings());
        Self { machine: Machine::new(content.clone(), file), ui_assets, content }
    }

    /// What was wrong before anything was shown.
    pub fn problems(&self) -> Problems {
        [self.content.problems.clone(), self.machine.problems.clone()].into_iter().collect()
    }

    /// By a part's name too.
    pub fn find_mesh(&self, name: &str) -> Result<Loaded<Mesh>> {
        self.content.open(self.mesh_name(name), None, &mut Problems::default())
    }

    fn mesh_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.machine.part(name).map_or(name, |part| &part.mesh_name)
    }

    /// What draw keys call a mesh: its part's name if it has one.
    pub fn key_of(&self, mesh: &Loaded<Mesh>) -> PartKey {
        self.machine.part(&mesh.name).map_or_else(|| PartKey::piece(&mesh.name), |part| part.key())
    }

    /// The clips that suit a mesh: a part's own, or else all whose bones fit.
    pub fn clips_for(&self, mesh: &Loaded<Mesh>, progress: &Progress) -> Vec<Fitting> {
        match self.machine.part(&mesh.name) {
            Some(part) => {
                fitting::measure(&self.content, mesh, &self.machine.clip_files(part), progress)
            }
            None => fitting::clips_for(&self.content, mesh, progress),
        }
    }

    pub fn mesh_for(&self, clip: &Loaded<Clip>) -> Option<Loaded<Mesh>> {
        self.machine
            .part_for(clip.id)
            .map_or_else(|| fitting::mesh_for(&self.content, clip), |part| part.mesh.clone())
    }

    /// A mesh of the menu keeps its name and its shadows wherever it is shown.
    fn recognise(&self, mut object: Object) -> Object {
        for attachment in &mut object.attachments {
            if let Some(part) = self.machine.part(&attachment.mesh.name) {
                attachment.key = part.key();
                attachment.menu_shadows = Some(part.spec.shadows.clone());
            }
        }
        object
    }

    fn mesh_alone(
        &self,
        mesh: &str,
        texture_source: &TextureSource,
        animation: &AnimationChoice,
    ) -> Result<Object> {
        Object::of_mesh(&self.content, self.mesh_name(mesh), texture_source, animation)
            .map(|object| self.recognise(object))
    }

    fn template(&self, name: &str, equip: &Equip, animation: &AnimationChoice) -> Result<Object> {
        Object::of_template(&self.content, name, equip, animation)
            .map(|object| self.recognise(object))
    }

    fn menu_plan(&self, menu_view: &MenuView, view: &View) -> Result<MenuPlan> {
        let mut schedule = self.machine.schedule(&menu_view.route, &view.overrides.picks())?;
        let mut scrubbed = None;
        if let Some(scrub) = &menu_view.scrub {
            let clip = self.content.open(&scrub.clip, Some(&scrub.part), &mut schedule.problems)?;
            scrubbed = Some((self.machine.need_part(&scrub.part)?.spec.name.clone(), clip));
        }
        let hero = view.overrides.hero.as_ref().map(|hero| match hero {
            Hero::Mesh(mesh) => {
                self.mesh_alone(mesh, &TextureSource::default(), &AnimationChoice::Idle)
            }
            Hero::Template { template } => {
                self.template(template, &Equip::new(), &AnimationChoice::Idle)
            }
            Hero::Created { created } => self.machine.creator()?.hero(created),
        });
        match &hero {
            Some(Ok(hero)) => schedule.problems.include(&hero.problems),
            Some(Err(error)) => schedule.problems.warn(format!("the hero window: {error:#}")),
            None => {}
        }
        let dialogs = self.open_pages(&menu_view.ui_state.pages)?;
        let hero = hero.and_then(Result::ok).map(|object| self.machine.as_hero(object));
        let is_created = matches!(view.overrides.hero, Some(Hero::Created { .. }));
        let creator = is_created.then(|| self.machine.creator().ok()).flatten();
        let [raised, turned] = creator.map(|creator| creator.tilt()).unwrap_or_default();
        let dragged =
            Quat::from_rotation_y(menu_view.ui_state.pages.entered.hero_turn.to_radians());
        let hero_turn = raised * turned * dragged;
        Ok(MenuPlan { schedule, scrubbed, hero, hero_turn, dialogs })
    }

    fn open_pages(&self, pages: &Pages) -> Result<Vec<Arc<Interface>>> {
        pages.open.iter().map(|name| self.ui_assets.open(name)).collect()
    }

    pub fn plan(&self, view: &View) -> Result<Plan> {
        Ok(match &view.shown {
            Shown::Interface(ui_state) => {
                ensure!(!ui_state.pages.open.is_empty(), "the view names no interface file");
                Plan::Interface(self.open_pages(&ui_state.pages)?)
            }
            Shown::Menu(menu_view) => Plan::Menu(self.menu_plan(menu_view, view)?.into()),
            Shown::Object { template, equip, animation } => {
                Plan::Object(self.template(template, equip, animation)?.into())
            }
            Shown::Mesh { mesh, texture_source, animation } => {
                Plan::Object(self.mesh_alone(mesh, texture_source, animation)?.into())
            }
        })
    }

    /// When the route comes to rest, or the clip ends.
    pub fn rest(&self, plan: &Plan, view: &View) -> Secs {
        match (plan.route(), plan.object()) {
            (Some(schedule), _) => self.machine.rest(schedule, &view.options),
            (_, Some(object)) => object.running_time(),
            _ => plan.clip().map_or(Secs::ZERO, |clip| clip.length),
        }
    }

    /// The length of the hero's idle clip, if the route ends on a screen where it plays.
    pub fn idle_length(&self, plan: &Plan) -> Option<Secs> {
        let screen = &self.machine.file.screens[plan.route()?.legs.last()?.screen];
        let hero = plan.menu()?.hero.as_ref().filter(|_| screen.preview.is_some())?;
        Some(hero.length()).filter(|&length| length > Secs::ZERO)
    }

    /// The sounds that are on the clock.
    pub fn cues(&self, plan: &Plan, view: &View) -> Vec<Cue> {
        if let Some(schedule) = plan.route() {
            return schedule.cues.clone();
        }
        let picked = plan.clip().and_then(|clip| {
            let name = clip.name.to_ascii_lowercase();
            view.overrides.clip_sounds.get(&name).or(self.machine.file.clip_sounds.get(&name))
        });
        let picked = picked.map(|pick| Cue {
            name: pick.name.clone(),
            at: pick.shift,
            leg: None,
            rate: 1.0,
        });
        let voice = plan.object().and_then(|object| object.sound.clone());
        let voice =
            voice.map(|wave| Cue { name: wave.name, at: Secs::ZERO, leg: None, rate: wave.rate });
        picked.or(voice).into_iter().collect()
    }

    fn moment_on(&self, menu: &MenuPlan, view: &View) -> Moment {
        let time = view.time.filter(|_| menu.scrubbed.is_none());
        self.machine.moment(
            &menu.schedule,
            time.unwrap_or_else(|| self.machine.rest(&menu.schedule, &view.options)),
        )
    }

    /// None unless the menu is shown.
    pub fn moment(&self, plan: &Plan, view: &View) -> Option<Moment> {
        let moment = self.moment_on(plan.menu()?, view);
        let edits = self.edits_for(&Scope::Row(moment.row.clone()), view);
        let witnesses: Vec<_> = edits.iter().flat_map(|edits| edits.witnesses()).collect();
        let recorded = view.overrides.recorded.get(&moment.row);
        let basis = match witnesses.last() {
            _ if witnesses.contains(&None) => Basis::User,
            _ if recorded.is_some_and(|recorded| recorded.is_confirmed) => Basis::Recording,
            Some(Some(witness)) => witness.basis(),
            _ => moment.basis,
        };
        Some(Moment { basis, ..moment })
    }

    /// The time that a view stands at: since the route began, or into an object's clip.
    pub fn seconds(&self, plan: &Plan, view: &View) -> Secs {
        match plan {
            Plan::Menu(menu) => view.time.unwrap_or_else(|| self.moment_on(menu, view).time),
            Plan::Object(object) => object.fraction(view.time).of(object.length()),
            Plan::Interface(_) => Secs::ZERO,
        }
    }

    /// Where an edit that is made now belongs.
    pub fn scope(&self, plan: &Plan, view: &View) -> Scope {
        match plan {
            Plan::Menu(menu) => Scope::Row(self.moment_on(menu, view).row),
            Plan::Object(object) => Scope::Object(object.name.clone()),
            Plan::Interface(files) => {
                Scope::Interface(files.last().map(|top| top.name.clone()).unwrap_or_default())
            }
        }
    }

    /// The screen's own interface file, if `with_own`, and those that are open. None for an object, and
    /// while the menu is between screens.
    pub fn layer<'a>(&'a self, plan: &Plan, view: &'a View, with_own: bool) -> Option<Layer<'a>> {
        let files = match plan {
            Plan::Object(_) => return None,
            Plan::Interface(files) => files.clone(),
            Plan::Menu(menu) => {
                let moment =
                    Some(self.moment_on(menu, view)).filter(|moment| !moment.input_locked)?;
                let screen = self.machine.file.screen(&moment.screen).ok()?;
                let of_screen = self.machine.config.interface(screen).filter(|_| with_own);
                of_screen.into_iter().chain(&menu.dialogs).cloned().collect()
            }
        };
        let ui_state = view.ui_state()?;
        Some(Layer {
            ui_assets: &self.ui_assets,
            files,
            pages: &ui_state.pages,
            pointer: ui_state.mouse.pointer(),
        })
    }

    /// Those that the mouse can reach: the top dialog's or, with none open, the screen's.
    pub fn widgets(&self, plan: &Plan, view: &View) -> Vec<Widget> {
        let layer = self.layer(plan, view, false);
        match layer.as_ref().and_then(|layer| Some((layer, layer.files.last()?))) {
            Some((layer, top)) => layer.shown(top).cloned().collect(),
            None => self.moment(plan, view).map(|moment| moment.widgets).unwrap_or_default(),
        }
    }

    /// All the edits that apply to a row or an object, in order: the saved ones, then the view's.
    pub fn edits_for<'a>(&'a self, scope: &Scope, view: &'a View) -> Vec<&'a Edits> {
        let saved =
            [&self.machine.file.edits].into_iter().chain(scope.saved_in(&self.machine.file));
        saved.chain(view.overrides.edits_for(scope)).filter(|edits| !is_default(*edits)).collect()
    }

    /// As [`Self::frame`], for callers that make many frames of one plan.
    pub fn frame_on(&self, plan: &Plan, view: &View) -> Frame {
        self.frame_edited(plan, view, &self.edits_for(&self.scope(plan, view), view))
    }

    /// With these edits in place of those that the view would have.
    pub fn frame_edited(&self, plan: &Plan, view: &View, edits: &Layers) -> Frame {
        let layer = self.layer(plan, view, view.options.interface);
        let scale = self.machine.scale(&view.options);
        let mut frame = match plan {
            Plan::Interface(_) => layer
                .expect("such a plan is made only of interface files")
                .frame(&view.options, scale, edits),
            Plan::Menu(menu) => {
                let scrubbed = menu.scrubbed.as_ref().and_then(|(part, clip)| {
                    let fraction =
                        view.time.map_or(Fraction::END, |time| time.fraction_of(clip.length));
                    Some((self.machine.part(part)?, clip.clone(), fraction))
                });
                let on_screen = view.ui_state().filter(|_| menu.dialogs.is_empty());
                let pointer = on_screen.map(|ui_state| ui_state.mouse.pointer());
                let setting = Setting {
                    options: &view.options,
                    pointer: pointer.unwrap_or_default(),
                    scrubbed,
                    hero: menu.hero.as_ref(),
                    hero_turn: menu.hero_turn,
                    interface: layer.as_ref(),
                    edits,
                };
                self.machine.frame(&menu.schedule, &self.moment_on(menu, view), &setting)
            }
            Plan::Object(object) => {
                object.frame(&self.content, view.time, &view.options, scale, edits)
            }
        };
        edits::isolate(&mut frame.draws, &view.overrides.solo, view.overrides.paint_up_to);
        frame
    }

    pub fn frame(&self, view: &View) -> Result<Frame> {
        Ok(self.frame_on(&self.plan(view)?, view))
    }

    /// Checks a `MESH:SUBSET` that somebody typed, and spells it as frames do.
    pub fn checked_key(&self, plan: &Plan, key: &DrawKey) -> Result<DrawKey> {
        let Some((object, typed)) = plan.object().zip(key.part.piece_name()) else {
            return self.machine.checked_key(key);
        };
        let body = object.body().with_context(|| format!("{} has no mesh", object.name))?;
        let attachment = if typed.eq_ignore_ascii_case(&object.name) {
            body
        } else {
            let mesh = self.find_mesh(typed)?;
            let found = object
                .attachments
                .iter()
                .find(|attachment| attachment.mesh.name.eq_ignore_ascii_case(&mesh.name));
            found.with_context(|| format!("{key} is not part of the model {}", body.mesh.name))?
        };
        attachment.key.checked_draw(key.subset, attachment.mesh.subsets.len())
    }
}
