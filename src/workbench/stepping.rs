//! Arrow keys for the list or grid that was last clicked. Every other key stays the window's.

use egui::{Context, EventFilter, Id, Key, Sense, Ui};

pub struct Stepping {
    id: Id,
    /// Presses of Right less those of Left.
    across: isize,
    down: isize,
}

fn holder() -> Id {
    Id::unique("the list with the arrow keys")
}

/// Whether the widget with the focus is such a list.
pub fn has_the_focus(ctx: &Context) -> bool {
    let focused = ctx.memory(|memory| memory.focused());
    focused.is_some() && focused == ctx.data(|data| data.get_temp(holder()))
}

impl Stepping {
    /// For a list that is about to fill the rest of `ui`.
    pub fn begin(ui: &Ui, name: &'static str) -> Self {
        let id = Id::unique(name);
        let area = ui.interact(ui.available_rect_before_wrap(), id, Sense::FOCUSABLE);
        if !super::widgets::named(area, name).has_focus() {
            return Self { id, across: 0, down: 0 };
        }
        ui.data_mut(|data| data.insert_temp(holder(), id));
        let filter = EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..EventFilter::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
        let [left, right, up, down] =
            [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown]
                .map(|key| ui.input(|input| input.num_presses(key)) as isize);
        Self { id, across: right - left, down: down - up }
    }

    pub fn take_the_keys(&self, ui: &Ui) {
        ui.memory_mut(|memory| memory.request_focus(self.id));
    }

    /// Where the keys lead from a place among `count`; none if they lead nowhere new.
    pub fn moved(&self, from: Option<usize>, columns: usize, count: usize) -> Option<usize> {
        let by = Some(self.across + self.down * columns as isize).filter(|by| *by != 0)?;
        let to = from.map_or(0, |from| from.saturating_add_signed(by)).min(count.checked_sub(1)?);
        (Some(to) != from).then_some(to)
    }
}
