//! The command line. Arguments are checked first, then resolved, and one place sets the exit code.

mod archives;
mod args;
mod assets;
mod content;
mod context;
mod output;
mod pictures;
mod porting;
mod questions;
mod screenshots;
mod surveys;
mod view_options;

use crate::formats::text::printable;
use anyhow::Result;
use args::{
    Args, AspCommand, Command, ExportCommand, GasCommand, PrsCommand, RawCommand, SoundCommand,
    TankCommand, TemplateCommand,
};
use clap::{CommandFactory, Parser};
use context::Context;
use std::process::ExitCode;

/// How a command that ran came out.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Done,
    /// A check found a difference or a damaged file.
    Found,
}

impl Outcome {
    fn found_if(found: bool) -> Result<Self> {
        Ok(if found { Self::Found } else { Self::Done })
    }
}

fn dispatch(command: Command, c: &mut Context) -> Result<Outcome> {
    match command {
        Command::Demo { folder } => archives::demo(c, &folder),
        Command::Tank(TankCommand::List { tank }) => archives::list(c, &tank),
        Command::Tank(TankCommand::Extract { tank, output, globs, force }) => {
            archives::extract(c, &tank, &output, &globs, force)
        }
        Command::Tank(TankCommand::Pack { folder, output, priority, force }) => {
            archives::pack(c, &folder, &output, priority, force)
        }
        Command::Check { path } => archives::check(c, &path),
        Command::Asp(AspCommand::Subsets { mesh }) => assets::subsets(c, &mesh),
        Command::Asp(AspCommand::UvByBone { mesh }) => assets::uv_by_bone(c, &mesh),
        Command::Asp(AspCommand::TracePose { mesh, clip, fraction, scale }) => {
            assets::trace_pose(c, &mesh, clip, fraction, scale)
        }
        Command::Prs(PrsCommand::Info { clip }) => assets::clip_info(c, &clip),
        Command::Prs(PrsCommand::Compare { a, b, limit, at }) => {
            assets::compare_clips(c, &a, &b, limit, at)
        }
        Command::Raw(RawCommand::Export { texture, output, stored }) => {
            assets::export_texture(c, &texture, &output, stored)
        }
        Command::Raw(RawCommand::Import { picture, output }) => {
            assets::import_texture(c, &picture, &output)
        }
        Command::Gas(GasCommand::Dump { file }) => assets::dump_gas(c, &file),
        Command::Sound(SoundCommand::Info { sound }) => assets::sound_info(c, &sound),
        Command::Export(ExportCommand::Gltf(args)) => assets::export_gltf(c, args),
        Command::Export(ExportCommand::Anim { view, output, fps }) => {
            pictures::animation(c, &view, fps, &output)
        }
        Command::Export(ExportCommand::Bundle { output, view }) => {
            porting::bundle(c, &view, &output)
        }
        Command::Template(TemplateCommand::List { words }) => content::list_templates(c, &words),
        Command::Template(TemplateCommand::Show { name, all }) => {
            content::show_template(c, &name, all)
        }
        Command::Uses { name, machine } => content::uses(c, &name, &machine),
        Command::Lint { path } => content::lint(c, &path),
        Command::Search { text } => content::search(c, &text),
        Command::Locate { name } => content::locate(c, &name),
        Command::Shot { view, output, weights } => pictures::shot(c, &view, &weights, &output),
        Command::Frame { view } => pictures::frame(c, &view),
        Command::Profile { view } => pictures::profile(c, &view),
        Command::Why { view, pixel, part } => questions::why(c, &view, pixel, part),
        Command::Advise { view } => questions::advise(c, &view),
        Command::Compare(compare) => screenshots::compare(c, compare),
        Command::Match(args) => screenshots::solve(c, args),
        Command::Ruler { view, rect, part } => questions::ruler(c, &view, rect, part),
        Command::States { output, machine } => surveys::states(c, &machine, output),
        Command::Sounds { machine } => surveys::sounds(c, &machine),
        Command::Clips { machine } => surveys::clips(c, &machine),
        Command::Audit { machine } => surveys::audit(c, &machine),
        Command::Verify { file, output, machine } => surveys::verify(c, &machine, file, output),
        Command::Conform(args) => porting::conform(c, args),
        Command::Machine { output } => surveys::write_machine_file(c, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "siegescope", &mut script);
            c.out.raw(&script)
        }
    }
}

/// This is a console program, so that the prompt waits and redirection works. The window gives up
/// a console that was made for it alone, as Explorer makes one.
#[cfg(windows)]
fn leave_own_console() {
    use std::io::IsTerminal;
    use windows_sys::Win32::System::Console::{
        FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
    };
    let is_redirected = !std::io::stdout().is_terminal() || !std::io::stderr().is_terminal();
    let mut processes = [0; 2];
    // SAFETY: the list has the room that is claimed, and null is how Windows says "no stream".
    unsafe {
        if !is_redirected && GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 {
            FreeConsole();
            SetStdHandle(STD_OUTPUT_HANDLE, std::ptr::null_mut());
            SetStdHandle(STD_ERROR_HANDLE, std::ptr::null_mut());
        }
    }
}

/// Started from Explorer there is no console, and a window that never opened must still say why.
fn alert(error: &anyhow::Error) {
    #[cfg(windows)]
    let is_unheard = std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null();
    #[cfg(not(windows))]
    let is_unheard = false;
    if is_unheard {
        rfd::MessageDialog::new()
            .set_title("Siegescope")
            .set_description(format!("{error:#}"))
            .show();
    }
}

pub fn run() -> ExitCode {
    let args = Args::parse();
    #[cfg(windows)]
    if args.command.is_none() {
        leave_own_console();
    }
    let mut context = Context::new(&args.sources, args.json);
    let result = match args.command {
        Some(command) => {
            if args.window != Default::default() {
                context.problems.warn("the window's options are ignored before a command; put --view and --machine after it".into());
            }
            crate::disk::inputs::protect();
            dispatch(command, &mut context)
                .and_then(|outcome| context.save_view().map(|()| outcome))
        }
        None => context.workbench(args.window).inspect_err(alert).map(|()| Outcome::Done),
    };
    let result = context.out.finish().and(result);
    context.print_warnings(result.as_ref().err());
    match result {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Found) => ExitCode::from(1),
        Err(error) => {
            output::say(&format!("error: {}", printable(&format!("{error:#}"))));
            ExitCode::from(2)
        }
    }
}
