//! What must hold for a checkout to work on Windows.

use std::fs;

use crate::binary::checkout;

/// Windows checks a link out as a file that holds its path, so each published crate has copies.
#[test]
fn each_crate_has_true_copies_of_the_licences() {
    let crates = fs::read_dir(checkout("crates")).unwrap().map(|entry| entry.unwrap().path());
    for folder in crates.chain([checkout("models")]) {
        let is_published = !fs::read_to_string(folder.join("Cargo.toml")).unwrap().contains("publish = false");
        for name in ["LICENSE-MIT", "LICENSE-APACHE"].into_iter().filter(|_| is_published) {
            let copy = folder.join(name);
            assert!(!copy.is_symlink() && fs::read(&copy).unwrap() == fs::read(checkout(name)).unwrap(), "{copy:?}");
        }
    }
}
