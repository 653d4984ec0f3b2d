//! The bytes of a file and their text, or why there are none.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use dalembert_diagnostic::Diagnostic;

use super::{Source, Span};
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

/// The text of a file, unless it holds something else.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    if let [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] = bytes {
        let error = Diagnostic::error(format!("`{name}` is a workbook or an archive, not text"));
        return Err(error.remedy("save it as CSV or plain text"));
    }
    let text = dalembert_text::decode(bytes);
    if let Some(at) = text.find('\0') {
        let place = Source::new(name, text[..=at].to_owned()).place(Span::new(at, at + 1));
        let error = Diagnostic::error("this is a zero byte, which text never has").at(&place);
        return Err(error.remedy("is it the right file? Save it as plain text, in UTF-8"));
    }
    Ok(text)
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let (cause, remedy) = match error.kind() {
        io::ErrorKind::NotFound => ("there is no such file".to_owned(), "check the name and the folder"),
        io::ErrorKind::IsADirectory => ("it is a folder".to_owned(), "name a file in it"),
        _ => (error.to_string(), "check the file's name and permissions"),
    };
    Diagnostic::error(format!("cannot read `{name}`: {cause}")).remedy(remedy)
}
