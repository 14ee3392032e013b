//! The start of a schedule, and the table for readers.

use leptos::prelude::*;

use crate::core::forms::{Reading, questions};
use crate::core::job::Job;
use crate::core::report::Block;
use crate::ui::State;
use crate::ui::fields::Fields;
use crate::ui::report::Report;

/// As in [`Block::Columns`].
pub type MoreColumns = RwSignal<Vec<String>>;

/// The worker has the time zones, so the clock times come to `columns` from its report.
pub fn view(columns: MoreColumns) -> AnyView {
    let inputs = expect_context::<State>().inputs;
    let blocks = RwSignal::new(Vec::new());
    // After an edit the old times are wrong. Their headings stay, so that the table holds still.
    Effect::watch(
        move || inputs.track(),
        move |(), _, _| columns.write().truncate(1),
        false,
    );
    Effect::new(move || {
        let of_block = |block: &Block| match block {
            Block::Columns(cells) => Some(cells.clone()),
            _ => None,
        };
        columns.set(blocks.read().iter().find_map(of_block).unwrap_or_default());
    });
    on_cleanup(move || _ = columns.try_set(Vec::new()));
    let fields = Memo::new(move |_| Reading::of(&inputs.read(), questions::read_start).fields);
    view! { <div class="publish"><Fields fields /><Report job=Job::Publish blocks /></div> }
        .into_any()
}
