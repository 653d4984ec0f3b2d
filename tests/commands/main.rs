//! What a case cannot say: the binary among files and signals, the library, the gallery and the manual.

mod backend;
#[path = "../binary.rs"]
mod binary;
#[cfg(unix)]
mod c_code;
mod checkout;
mod desk;
mod export;
mod files;
mod gallery;
mod import;
mod jack;
mod library;
mod manual;
mod names;
mod page;
mod pictures;
mod questions;
mod sources;
mod sweep_files;
#[cfg(unix)]
mod trouble;
