#![no_main]

use std::{fs, sync::LazyLock};

use dalembert::{Model, Options, Output, Sweep, join_shards};

const MODEL: &str = "{parameters: {m: 1}, coordinates: {x: 1}, kinetic_energy: m*der(x)^2, simulation: {duration: 1}}";

static SHARDS: LazyLock<(Model, [Vec<u8>; 4])> = LazyLock::new(|| {
    let (model, folder) = (Model::parse("m", MODEL).unwrap(), tempfile::tempdir().unwrap());
    for shard in [1, 2] {
        model.sweep_to(&Options::new(), &sweep(shard), &Output::folder(folder.path())).unwrap();
    }
    (model, NAMES.map(|name| fs::read(folder.path().join(name)).unwrap()))
});

const NAMES: [&str; 4] = ["shard-1-of-2.csv", "shard-1-of-2.json", "shard-2-of-2.csv", "shard-2-of-2.json"];

fn sweep(shard: usize) -> Sweep {
    Sweep::new().vary("m", -1.0, 6.0, 8).shard(shard, 2).threads(1)
}

// The input is an edit of the first shard's table or record: which file, where, how many bytes go, and what comes.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [kind, high, low, removed, inserted @ ..] = bytes else { return };
    let ((model, files), folder) = (&*SHARDS, tempfile::tempdir().unwrap());
    let (mut files, is_killed) = (files.clone(), kind & 2 != 0);
    if is_killed {
        let mut record: serde_json::Value = serde_json::from_slice(&files[1]).unwrap();
        record["checksum"].take();
        files[1] = record.to_string().into();
    }
    let edited = &mut files[usize::from(kind & 1)];
    let start = usize::from(u16::from_be_bytes([*high, *low])) % edited.len();
    edited.splice(start..edited.len().min(start + usize::from(*removed)), inserted.iter().copied());
    for (name, bytes) in NAMES.iter().zip(&files) {
        let name = if is_killed { name.replace("1-of-2.", "1-of-2.partial.") } else { (*name).into() };
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    if let Ok(joined) = join_shards(&[folder.path()], folder.path()) {
        assert!(!is_killed && (joined.runs, joined.failed) == (8, 2));
    }
    if let Ok(summary) = model.sweep_to(&Options::new(), &sweep(1), &Output::folder(folder.path()).resume(true)) {
        assert_eq!((summary.runs, join_shards(&[folder.path()], folder.path()).unwrap().runs), (4, 8));
    }
});
