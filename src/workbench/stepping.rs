//! Arrow keys for the list or grid that has the focus. Every other key stays the window's.

use egui::{Context, EventFilter, Id, Key, Sense, Ui};

pub struct Stepping {
    pub id: Id,
    pub has_focus: bool,
    /// Presses of Right less those of Left.
    across: isize,
    down: isize,
}

fn holder() -> Id {
    Id::unique("the list with the arrow keys")
}

/// If the widget with the focus is such a list: whether it takes Left and Right too.
pub fn with_the_focus(ctx: &Context) -> Option<bool> {
    let (id, steps_across) = ctx.data(|data| data.get_temp::<(Id, bool)>(holder()))?;
    ctx.memory(|memory| memory.has_focus(id)).then_some(steps_across)
}

fn in_sight() -> Id {
    Id::unique("the lists in sight")
}

/// Call at the end of each frame. F6 takes the focus to the next list.
pub fn end_frame(ctx: &Context) {
    let lists: Vec<Id> = ctx.data_mut(|data| data.remove_temp(in_sight())).unwrap_or_default();
    if !lists.is_empty() && ctx.input(|input| input.key_pressed(Key::F6)) {
        let now = lists.iter().position(|&id| ctx.memory(|memory| memory.has_focus(id)));
        let next = lists[now.map_or(0, |now| (now + 1) % lists.len())];
        ctx.memory_mut(|memory| memory.request_focus(next));
        ctx.request_repaint();
    }
}

impl Stepping {
    /// For a list that is about to fill the rest of `ui`.
    pub fn begin(ui: &Ui, name: &str) -> Self {
        Self::new(ui, name, true)
    }

    /// Left and Right go on stepping the clock.
    pub fn up_and_down(ui: &Ui, name: &str) -> Self {
        Self { across: 0, ..Self::new(ui, name, false) }
    }

    fn new(ui: &Ui, name: &str, steps_across: bool) -> Self {
        let id = ui.scope_id().with(name);
        ui.data_mut(|data| data.get_temp_mut_or_default::<Vec<Id>>(in_sight()).push(id));
        let area = ui.interact(ui.available_rect_before_wrap(), id, Sense::FOCUSABLE);
        if !super::widgets::named(area, name).has_focus() {
            return Self { id, has_focus: false, across: 0, down: 0 };
        }
        ui.data_mut(|data| data.insert_temp(holder(), (id, steps_across)));
        let filter = EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..EventFilter::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
        // With Alt, they move the selected draw.
        let presses = |key| {
            ui.input(|input| if input.modifiers.alt { 0 } else { input.num_presses(key) as isize })
        };
        let [left, right, up, down] =
            [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown].map(presses);
        let pages = presses(Key::PageDown) - presses(Key::PageUp);
        Self { id, has_focus: true, across: right - left, down: down - up + 10 * pages }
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
