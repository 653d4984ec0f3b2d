//! Builds the shared library that every unit carries, so that its users need no compiler.
//!
//! Stable Cargo cannot make one crate depend on another's shared library, so this runs Cargo again.

use std::env::{var, var_os};
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if var_os("CARGO_FEATURE_ARCHIVE").is_none() {
        return;
    }
    let setting = |name: &str| var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"));
    let (target, workspace) = (setting("TARGET"), PathBuf::from(setting("CARGO_MANIFEST_DIR")).join("../.."));
    let profile = if setting("PROFILE") == "release" { "unit" } else { "quick-unit" };
    // This is above the folders of each check, build and set of features, so that they all share one build.
    let folder =
        PathBuf::from(setting("OUT_DIR")).ancestors().nth(2).expect("it lies in the target folder").join("unit");
    let status = Command::new(setting("CARGO"))
        .args(["build", "--package", "dalembert-fmu", "--profile", profile, "--target", &target, "--target-dir"])
        .arg(&folder)
        // The outer build has checked that, or been told not to.
        .arg("--ignore-rust-version")
        .current_dir(&workspace)
        .env("CARGO_ENCODED_RUSTFLAGS", portable(&setting("CARGO_ENCODED_RUSTFLAGS")))
        // The first would turn this feature on again. The others would lint, and share the outer build's lock.
        .env_remove("CARGO_FEATURE_ARCHIVE")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .status();
    assert!(status.is_ok_and(|status| status.success()), "the shared library of FMUs did not build");

    let library = folder.join(target).join(profile).join(match setting("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => "dalembert_fmu.dll",
        "macos" => "libdalembert_fmu.dylib",
        _ => "libdalembert_fmu.so",
    });
    println!("cargo::rustc-env=DALEMBERT_FMU_LIBRARY={}", library.display());
    // Cargo lists the library's sources as a rule for Make, in which a space within a path is escaped.
    let rule = std::fs::read_to_string(library.with_extension("d")).expect("Cargo writes this file beside the library");
    let sources = rule.replace("\\ ", "\0");
    for source in sources.split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
    println!("cargo::rerun-if-changed={}", workspace.join("Cargo.lock").display());
}

/// The compiler's flags, without any that would tie a unit to this processor.
fn portable(flags: &str) -> String {
    let joined = flags.replace("-C\u{1f}", "-C");
    Vec::from_iter(joined.split('\u{1f}').filter(|flag| !flag.contains("target-cpu"))).join("\u{1f}")
}
