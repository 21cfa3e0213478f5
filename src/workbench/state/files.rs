//! Showing one file of the sources.

use super::State;
use super::loading::{Open, Preview};
use crate::content::Content;
use crate::content::maps::{self, Facts, Key, Mark, Whereabouts};
use crate::content::references::{AssetKind, Reference};
use crate::content::schema::Schema;
use crate::formats::asp::Mesh;
use crate::formats::gas::{Document, Harm, Warning};
use crate::formats::picture::Picture;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::{Kind, limits, syntax, text};
use crate::modding::changes;
use crate::object::AnimationChoice;
use crate::project::{FrameBuilder, Scrub, Selection, Shown};
use crate::rig::motion;
use crate::sources::{Asset, Cause, FileId, Loaded, Place, Problem, Problems};
use crate::units::Secs;
use crate::workbench::command::WindowRequest;
use crate::workbench::job_result::{JobKind, JobResult, Opened, Text};
use crate::workbench::pane::Pane;
use anyhow::{Result, ensure};
use std::sync::Arc;

fn read_text(content: &Content, Place { file, line }: Place) -> Result<Text> {
    let sources = content.sources();
    let text = text::decode(&sources.read(file)?);
    ensure!(
        !text.contains('\0'),
        "{} is not of a kind that Siegescope can show; it can be extracted",
        sources.describe(file)
    );
    let mut warnings = match sources.kind(file) {
        Kind::Gas => content.library.load::<Document>(file)?.warnings.clone(),
        _ => Vec::new(),
    };
    let shown =
        |line: &str| text::printable(&line.replace('\t', "    ")).chars().take(2000).collect();
    if text.lines().nth(limits::TEXT_LINES).is_some() {
        let what = "the file goes on, but no more of it is shown".into();
        warnings.push(Warning { line: limits::TEXT_LINES, what, harm: Harm::None });
    }
    let lines: Vec<String> = text.lines().take(limits::TEXT_LINES).map(shown).collect();
    let is_a_clip = |reference: &Reference| {
        reference.asset_kind == AssetKind::CLIP && content.satisfies(reference)
    };
    let clips = content.references_in(file, is_a_clip).into_iter().rev();
    let clips = clips.filter_map(|clip| Some(((clip.place.line?, clip.written), clip.name)));
    let of_map = Whereabouts::of(sources, file).and_then(|at| {
        let document = content.library.load::<Document>(file).ok()?;
        let facts = Facts::of(content, Schema::read(content).as_ref(), &at, &document.root);
        Some([facts.defined, facts.named].concat())
    });
    let link = |mark: Mark| ((mark.line as usize, mark.key.to_string()), mark.key.to_string());
    let clips = clips.chain(of_map.into_iter().flatten().map(link));
    let covered = changes::covered_by(content, file);
    Ok(Text {
        file,
        line,
        in_comment: syntax::in_comment(&lines),
        lines,
        warnings,
        clips: clips.collect(),
        changes: covered.and_then(|covered| changes::between(content, covered, file).ok()),
        starts_on_changes: false,
    })
}

fn load<T: Asset>(content: &Content, id: FileId, problems: &mut Problems) -> Result<Loaded<T>> {
    Ok(content.library.load(id).inspect(|asset| content.library.note_faults(asset, problems))?)
}

/// `shown` is the mesh of the object on view, which a clip is tried on first.
fn read(
    builder: &FrameBuilder,
    place: Place,
    shown: Option<Loaded<Mesh>>,
    problems: &mut Problems,
) -> Result<Opened> {
    let content = &*builder.content;
    let id = place.file;
    Ok(match content.sources().kind(id) {
        Kind::Mesh | Kind::Node => Opened::Mesh(content.library.load::<Mesh>(id)?.id),
        Kind::Texture => Opened::Texture(load(content, id, problems)?),
        Kind::Sound => Opened::Sound(content.library.load::<Sound>(id)?.id),
        Kind::Clip => {
            let clip = load::<Clip>(content, id, problems)?;
            let shown = shown.filter(|mesh| motion::fit(mesh, &clip) >= motion::FITS);
            Opened::Clip(clip.clone(), shown.or_else(|| builder.mesh_for(&clip)))
        }
        Kind::Picture => Opened::Picture(Picture::read(&content.sources().read(id)?)?),
        Kind::Gas | Kind::Script | Kind::Text | Kind::Tank | Kind::Other => {
            Opened::Text(read_text(content, place)?)
        }
    })
}

/// File ids mean nothing to other sources, so what was open is found again by its path.
pub(super) fn find_again(old: &Open, builder: &FrameBuilder) -> Preview {
    let content = &builder.content;
    let again = |id: FileId| content.sources().by_path(old.builder.content.sources().path(id));
    // A picture that has come to stand in for a texture is what the user wants to see.
    let painted = |name: &str| {
        content
            .file(Kind::Texture, name)
            .filter(|&id| content.sources().stands_in_for_a_texture(id))
    };
    let Preview { texture, text, last_file, other_clip, .. } = &old.preview;
    Preview {
        texture: texture.as_ref().and_then(|texture| {
            content.library.load(painted(&texture.name).or(again(texture.id))?).ok()
        }),
        text: text
            .as_ref()
            .and_then(|text| read_text(content, again(text.file)?.into()).ok())
            .map(Arc::new),
        last_file: last_file.and_then(again),
        lone_clip: None,
        other_clip: other_clip.as_ref().and_then(|clip| content.library.load(again(clip.id)?).ok()),
    }
}

impl State {
    pub(super) fn show_file(&mut self, place: Place) {
        let shown = self.object().and_then(|object| object.skeleton.clone());
        let other = self.other().cloned();
        let Some(open) = self.loading.open_mut() else { return };
        open.preview.last_file = Some(place.file);
        let builder = open.builder.clone();
        // A link to a line is followed from a picture that must stay.
        if place.line.is_none() && builder.ui_assets.has_widgets(place.file) {
            self.show(Shown::interface(&builder.content.sources().address(place.file)));
        }
        self.jobs.replace(JobKind::ReadFile, move |_| {
            let mut problems = Problems::default();
            let mut opened = read(&builder, place, shown, &mut problems);
            if let Ok(Opened::Text(text)) = &mut opened
                && let Some(changes) =
                    other.and_then(|it| it.text_changes(&builder.content, place.file))
            {
                (text.changes, text.starts_on_changes) = (Some(changes), place.line.is_none());
            }
            // That a file of no known kind cannot be shown is no fault of the sources.
            if let Err(error) = &opened
                && builder.content.sources().kind(place.file) != Kind::Other
            {
                let cause = Cause::Other(format!("{error:#}"));
                let unplaced = Problem { place: Some(place), ..Problem::error(cause) };
                problems.add(error.downcast_ref().cloned().unwrap_or(unplaced));
            }
            Ok(JobResult::FileRead { library: builder.content.library.clone(), problems, opened })
        });
    }

    /// Goes to where a map's thing is defined. From there, to the first line that names it.
    pub(super) fn show_in_a_map(&mut self, key: Key) {
        let Some(open) = self.loading.open() else { return };
        let builder = open.builder.clone();
        let shown =
            open.preview.text.as_ref().map(|text| Place { file: text.file, line: text.line });
        self.jobs.replace(JobKind::ReadFile, move |_| {
            let content = &builder.content;
            let marks = maps::marks_of(content, &key).concat();
            let mut places = marks
                .iter()
                .map(|(file, mark)| Place { file: *file, line: Some(mark.line as usize) });
            let place = places.clone().find(|place| Some(*place) != shown).or(places.next());
            let text = place
                .ok_or_else(|| anyhow::anyhow!("{key} is in no source"))
                .and_then(|place| read_text(content, place));
            let (library, problems) = (content.library.clone(), Problems::default());
            Ok(JobResult::FileRead { library, problems, opened: text.map(Opened::Text) })
        });
    }

    pub(super) fn show_changes(&mut self, file: FileId) {
        let Some(builder) = self.builder().cloned() else { return };
        self.jobs.replace(JobKind::ReadFile, move |_| {
            let text = read_text(&builder.content, file.into());
            Ok(JobResult::FileRead {
                library: builder.content.library.clone(),
                problems: Problems::default(),
                opened: text.map(|text| Opened::Text(Text { starts_on_changes: true, ..text })),
            })
        });
    }

    pub(super) fn compare_with(&mut self, clip: Option<FileId>) {
        let Some(open) = self.loading.open_mut() else { return };
        open.preview.other_clip = None;
        let (Some(clip), builder) = (clip, open.builder.clone()) else { return };
        self.jobs.replace(JobKind::ReadFile, move |_| {
            let mut problems = Problems::default();
            let opened = load(&builder.content, clip, &mut problems).map(Opened::OtherClip);
            Ok(JobResult::FileRead { library: builder.content.library.clone(), problems, opened })
        });
    }

    fn play_clip(&mut self, builder: &FrameBuilder, clip: &Loaded<Clip>, mesh: &Loaded<Mesh>) {
        let address = |id| builder.content.sources().address(id);
        let object = self.object();
        let part = builder.machine.part(&mesh.name).filter(|_| object.is_none());
        if let Some(part) = part {
            if !self.focus.selection.is_in(&part.key()) {
                self.focus.selection = Selection::of_part(&part.key());
            }
            self.scrub(
                Some(Scrub { part: part.spec.name.clone(), clip: address(clip.id) }),
                Some(Secs::ZERO),
            );
            return self.set_playing(true);
        }
        if object.is_none_or(|object| object.skeleton.as_ref() != Some(mesh)) {
            self.show(Shown::mesh(&address(mesh.id)));
        }
        self.animate(AnimationChoice::Clip(address(clip.id)));
    }

    pub(super) fn take_file(&mut self, opened: Opened) {
        let Some(open) = self.loading.open_mut() else { return };
        let builder = open.builder.clone();
        let preview = &mut open.preview;
        let address = |id| builder.content.sources().address(id);
        let mut pane = Pane::Viewport;
        match opened {
            Opened::Mesh(id) => self.show(Shown::mesh(&address(id))),
            Opened::Clip(clip, Some(mesh)) => self.play_clip(&builder, &clip, &mesh),
            Opened::Clip(clip, None) => (preview.lone_clip, pane) = (Some(clip), Pane::Curves),
            Opened::OtherClip(clip) => return preview.other_clip = Some(clip),
            Opened::Texture(texture) => (preview.texture, pane) = (Some(texture), Pane::Atlas),
            Opened::Text(text) => (preview.text, pane) = (Some(text.into()), Pane::Text),
            Opened::Picture(picture) => return self.paste_reference(picture),
            Opened::Sound(id) => {
                self.audition(address(id));
                pane = Pane::Sounds;
            }
        }
        // The viewport stays where the layout has it.
        let show =
            if pane == Pane::Viewport { WindowRequest::Reveal } else { WindowRequest::RevealLarge };
        self.for_window.push(show(pane));
    }
}
