//! Mounts the calculator in `index.html`.

/// Smaller and faster than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    backoff_planner::ui::mount();
}
