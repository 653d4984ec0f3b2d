//! The bytes of a file, or why there are none.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use dalembert_diagnostic::Diagnostic;

use crate::limits::{self, Limit};

/// The bytes of a file that is within the limit.
pub(crate) fn read(path: &Path, limit: Limit) -> Result<Vec<u8>, Diagnostic> {
    let failed = |error| unreadable(&path.display().to_string(), &error);
    let too_large =
        |error: Diagnostic| Diagnostic { message: format!("`{}`: {}", path.display(), error.message), ..error };
    let file = File::open(path).map_err(failed)?;
    let metadata = file.metadata().map_err(failed)?;
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limit.check(size).map_err(too_large)?;
    // A pipe or a device states no size, and may have no end.
    let limit = if metadata.is_file() { limit } else { limits::FILE_BYTES };
    let mut bytes = Vec::with_capacity(size);
    file.take(limit.most as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    limit.check(bytes.len()).map_err(too_large)?;
    Ok(bytes)
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let (cause, remedy) = match error.kind() {
        io::ErrorKind::NotFound => ("there is no such file".to_owned(), "check the name and the folder"),
        io::ErrorKind::IsADirectory => ("it is a folder".to_owned(), "name a file in it"),
        _ => (error.to_string(), "check the file's name and permissions"),
    };
    Diagnostic::error(format!("cannot read `{name}`: {cause}")).remedy(remedy)
}
