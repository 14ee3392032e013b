//! Mounts the calculator in `index.html`.

fn main() {
    backoff_planner::ui::mount();
}
