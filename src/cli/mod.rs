//! The command line. Arguments are checked first, then resolved, and one place sets the exit code.

mod archives;
mod args;
mod assets;
mod content;
mod context;
mod lint;
mod machine_output;
mod mods;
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
    Args, AspCommand, Command, ExportCommand, GasCommand, PrsCommand, RawCommand, SnoCommand,
    SoundCommand, TankCommand, TemplateCommand,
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

fn dispatch(command: Command, context: &mut Context) -> Result<Outcome> {
    match command {
        Command::Demo { folder } => archives::demo(context, &folder),
        Command::Tank(TankCommand::List { tank }) => archives::list(context, &tank),
        Command::Tank(TankCommand::Extract { tank, output, globs, force }) => {
            archives::extract(context, &tank, &output, &globs, force)
        }
        Command::Tank(TankCommand::Pack(args)) => archives::pack(context, &args),
        Command::Check { path } => archives::check(context, &path),
        Command::Asp(AspCommand::Subsets { mesh }) => assets::subsets(context, &mesh),
        Command::Asp(AspCommand::Weights { mesh, clips }) => {
            assets::weights(context, &mesh, &clips)
        }
        Command::Asp(AspCommand::UvByBone { mesh }) => assets::uv_by_bone(context, &mesh),
        Command::Asp(AspCommand::TracePose { mesh, clip, fraction, scale }) => {
            assets::trace_pose(context, &mesh, clip, fraction, scale)
        }
        Command::Sno(SnoCommand::Info { node }) => assets::node_info(context, &node),
        Command::Prs(PrsCommand::Info { clip }) => assets::clip_info(context, &clip),
        Command::Prs(PrsCommand::Compare { a, b, limit, at }) => {
            assets::compare_clips(context, &a, &b, limit, at)
        }
        Command::Raw(RawCommand::Export { texture, output, stored }) => {
            assets::export_texture(context, &texture, &output, stored)
        }
        Command::Raw(RawCommand::Import { picture, output }) => {
            assets::import_texture(context, &picture, &output)
        }
        Command::Gas(GasCommand::Dump { file }) => assets::dump_gas(context, &file),
        Command::Sound(SoundCommand::Info { sound }) => assets::sound_info(context, &sound),
        Command::Export(ExportCommand::Gltf(args)) => assets::export_gltf(context, args),
        Command::Export(ExportCommand::Anim { view, output, fps }) => {
            pictures::animation(context, &view, fps, &output)
        }
        Command::Export(ExportCommand::Bundle { output, view }) => {
            porting::bundle(context, &view, &output)
        }
        Command::Template(TemplateCommand::List { words }) => {
            content::list_templates(context, &words)
        }
        Command::Template(TemplateCommand::Show { name, all, equip }) => {
            content::show_template(context, &name, &equip.slots(), all)
        }
        Command::Template(TemplateCommand::TracePose { name, clip, fraction, equip }) => {
            content::trace_template(context, &name, &equip.slots(), clip, fraction)
        }
        Command::Uses { name, machine } => content::uses(context, &name, &machine),
        Command::Lint { path, options } => lint::lint(context, &path, &options),
        Command::Diff(args) => mods::diff(context, &args),
        Command::Import(args::ImportCommand::Gltf(args)) => mods::import(context, &args),
        Command::Prs(PrsCommand::Edit(args)) => mods::edit_clip(context, &args),
        Command::Template(TemplateCommand::New(args)) => mods::new_template(context, &args),
        Command::Search { text } => content::search(context, &text),
        Command::Locate { name } => content::locate(context, &name),
        Command::Shot { view, output, weights } => {
            pictures::shot(context, &view, &weights, &output)
        }
        Command::Frame { view } => pictures::frame(context, &view),
        Command::Profile { view } => pictures::profile(context, &view),
        Command::Why { view, pixel, part } => questions::why(context, &view, pixel, part),
        Command::Advise { view } => questions::advise(context, &view),
        Command::Compare(compare) => screenshots::compare(context, compare),
        Command::Match(args) => screenshots::solve(context, args),
        Command::Ruler { view, rect, part } => questions::ruler(context, &view, rect, part),
        Command::States { output, machine } => surveys::states(context, &machine, output),
        Command::Sounds { machine } => surveys::sounds(context, &machine),
        Command::Clips { machine } => surveys::clips(context, &machine),
        Command::Audit { machine } => surveys::audit(context, &machine),
        Command::Verify { file, output, machine } => {
            surveys::verify(context, &machine, file, output)
        }
        Command::Conform(args) => porting::conform(context, args),
        Command::Machine { output } => surveys::write_machine_file(context, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "siegescope", &mut script);
            context.out.raw(&script)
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
    for backup in crate::disk::outputs::take_backups() {
        context.problems.warn(format!("the file that was there is kept as {}", backup.display()));
    }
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
