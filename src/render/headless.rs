//! An OpenGL context with no window on screen, for `shot` and for tests.

use super::Renderer;
use anyhow::{Context, Result, anyhow};
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use std::any::Any;
use std::sync::Arc;

pub struct Headless {
    // Declared first so that it is dropped while the context still lives.
    pub renderer: Renderer,
    pub context: Box<dyn Any>,
}

fn attributes() -> ContextAttributesBuilder {
    ContextAttributesBuilder::new().with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
}

impl Headless {
    fn on(display: &impl GlDisplay, context: Box<dyn Any>) -> Result<Self> {
        // SAFETY: the context was just made current on this thread.
        let gl = unsafe {
            three_d::context::Context::from_loader_function_cstr(|name| {
                display.get_proc_address(name)
            })
        };
        Ok(Self { renderer: Renderer::new(Arc::new(gl))?, context })
    }

    /// Needs no display at all.
    #[cfg(not(target_os = "macos"))]
    fn surfaceless() -> Result<Self> {
        use glutin::api::egl::{device::Device, display::Display};
        // SAFETY: the device, display and configuration all come from this EGL library.
        let open = |device: Device| unsafe {
            let display = Display::with_device(&device, None)?;
            let template = ConfigTemplateBuilder::new()
                .with_surface_type(glutin::config::ConfigSurfaceTypes::empty());
            let config =
                display.find_configs(template.build())?.next().context("no EGL configuration")?;
            let context = display
                .create_context(&config, &attributes().build(None))?
                .make_current_surfaceless()?;
            Self::on(&display, Box::new(context))
        };
        let mut found = Err(anyhow!("no EGL device"));
        for device in Device::query_devices()? {
            found = found.or_else(|_| open(device));
        }
        found
    }

    #[cfg(target_os = "macos")]
    fn surfaceless() -> Result<Self> {
        Err(anyhow!("macOS has no EGL"))
    }

    /// Works only on the main thread, once in a process.
    fn in_hidden_window() -> Result<Self> {
        use glutin_winit::GlWindow;
        use winit::raw_window_handle::HasWindowHandle;
        anyhow::ensure!(std::thread::current().name() == Some("main"), "not on the main thread");
        let events = winit::event_loop::EventLoop::new()?;
        let hidden = winit::window::Window::default_attributes().with_visible(false);
        let builder = glutin_winit::DisplayBuilder::new().with_window_attributes(Some(hidden));
        let first = |mut configs: Box<dyn Iterator<Item = _> + '_>| {
            configs.next().expect("glutin offers at least one")
        };
        let (window, config) = builder
            .build(&events, ConfigTemplateBuilder::new(), first)
            .map_err(|e| anyhow!("{e}"))?;
        let window = window.context("no window")?;
        let display = config.display();
        // SAFETY: the window outlives the surface and the context, being dropped after them.
        let (context, surface) = unsafe {
            let surface = display.create_window_surface(
                &config,
                &window.build_surface_attributes(Default::default())?,
            )?;
            let context = display.create_context(
                &config,
                &attributes().build(Some(window.window_handle()?.as_raw())),
            )?;
            (context.make_current(&surface)?, surface)
        };
        Self::on(&display, Box::new((context, surface, window, events)))
    }

    pub fn new() -> Result<Self> {
        Self::surfaceless().or_else(|first| {
            Self::in_hidden_window().map_err(|second| anyhow!("{first:#}; {second:#}"))
        })
    }
}
