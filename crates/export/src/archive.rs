//! The ZIP file that a unit is.

use std::io::{Cursor, Write};

use dalembert_diagnostic::Diagnostic;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::platform::TOOL;
use crate::{Fmi, INTERFACE, Interface, Libraries, MODEL, xml};

/// The bytes of a unit. `model` is the packed model. The same arguments give the same bytes.
pub fn archive(interface: &Interface, model: &[u8], fmi: Fmi, libraries: &Libraries) -> Result<Vec<u8>, Diagnostic> {
    let libraries = libraries.files(fmi, &interface.identifier())?;
    let write = || -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |path: &str, bytes: &[u8]| -> ZipResult<()> {
            zip.start_file(path, SimpleFileOptions::default().compression_level(Some(3)))?;
            Ok(zip.write_all(bytes)?)
        };
        add("modelDescription.xml", &xml::model_description(interface, fmi)?)?;
        add(&format!("resources/{INTERFACE}"), &serde_json::to_vec(interface).map_err(std::io::Error::from)?)?;
        add(&format!("resources/{MODEL}"), model)?;
        libraries.iter().try_for_each(|library| add(&library.path, library.bytes))?;
        // The folders of FMI 2.0 do not always tell the processor, which another unit will need to know.
        let listed = libraries.iter().map(|library| format!("\n{} {}", library.platform, library.path));
        zip.set_comment(format!("{TOOL}{}", String::from_iter(listed)))?;
        Ok(zip.finish()?.into_inner())
    };
    write()
        .map_err(|error| Diagnostic::error(format!("cannot pack the unit: {error}")).remedy("use smaller data files"))
}
