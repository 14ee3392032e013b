//! Cargo's build script. The splitter reads relocations, which the linker drops unless asked.

fn main() {
    println!("cargo::rerun-if-changed=scripts/lib/linker.rs");
    if cfg!(feature = "split") && std::env::var("TARGET").is_ok_and(|name| name.starts_with("wasm"))
    {
        println!("cargo::rustc-link-arg-bin=page=--emit-relocs");
    }
}
