//! Runs the binary under test.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_dalembert");

/// A path in the checkout.
pub(crate) fn checkout(path: &str) -> PathBuf {
    // Under Wine this adds the drive, which differs from that of the temporary folders.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

/// All the files in a folder and the folders in it, sorted.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Ended {
    /// −1 if a signal killed it.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A command under way.
pub(crate) struct Running {
    pub child: Child,
    outputs: [File; 2],
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let outputs = [(); 2].map(|()| tempfile::tempfile().unwrap());
        let [stdout, stderr] = outputs.each_ref().map(|file| file.try_clone().unwrap());
        Self { child: command.stdout(stdout).stderr(stderr).spawn().unwrap(), outputs }
    }

    /// Waits for the end. A hang fails the test, and does not hold up the others.
    pub(crate) fn wait(mut self) -> Ended {
        let deadline = Instant::now() + Duration::from_secs(60);
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the command hangs");
            std::thread::sleep(Duration::from_millis(2));
        }
        let [stdout, stderr] = self.outputs.each_mut().map(|file| {
            let mut text = String::new();
            file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
            text
        });
        Ended { status: self.child.wait().unwrap().code().unwrap_or(-1), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

/// Runs `dalembert` in a folder.
pub(crate) fn dalembert(folder: &Path, arguments: &[String]) -> Ended {
    // A binary for another processor needs its emulator.
    let mut words = std::env::var_os("DALEMBERT_TEST_RUNNER").into_iter().chain([BINARY.into()]);
    Running::start(Command::new(words.next().unwrap()).args(words).args(arguments).current_dir(folder)).wait()
}
