//! Zooming and panning a picture in its pane.

use egui::{Rect, Response, Ui, Vec2};

/// Where a picture lies in its pane.
#[derive(Clone, Copy, Default)]
pub struct PanZoom {
    /// Screen points for each of the picture's pixels. It fits the pane, if none.
    pub zoom: Option<f32>,
    pan: Vec2,
}

impl PanZoom {
    pub fn at(zoom: f32) -> Self {
        Self { zoom: Some(zoom), pan: Vec2::ZERO }
    }

    /// Zooms about the pointer with the wheel, pans if `pans`, and gives the picture's rect.
    pub fn place(
        &mut self,
        ui: &Ui,
        response: &Response,
        size: Vec2,
        wheel: bool,
        pans: bool,
    ) -> Rect {
        let fitting = (response.rect.size() / size).min_elem().max(1e-3);
        let mut zoom = self.zoom.unwrap_or(fitting);
        if let Some(pointer) = response.hover_pos().filter(|_| wheel) {
            let wanted = (zoom * wheel_factor(ui)).clamp(fitting.min(1.0) / 2.0, fitting.max(64.0));
            if wanted != zoom {
                let anchor = pointer - response.rect.center();
                self.pan = anchor + (self.pan - anchor) * wanted / zoom;
                zoom = wanted;
                self.zoom = Some(wanted);
            }
        }
        if pans && response.drag_delta() != Vec2::ZERO {
            self.pan += response.drag_delta();
            self.zoom = Some(zoom);
        }
        // Whole screen pixels, so that at 100% no filtering blurs it.
        let corner = egui::emath::GuiRounding::round_to_pixels(
            response.rect.center() + self.pan - size * zoom / 2.0,
            ui.pixels_per_point(),
        );
        Rect::from_min_size(corner, size * zoom)
    }
}

pub fn wheel_factor(ui: &Ui) -> f32 {
    ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.005).exp())
}
