//! Compressed files, unpacked as they are read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The contents of `file`, by the way of packing that `path` names, if it names one.
pub(super) fn unpacked(path: &Path, file: File) -> io::Result<Box<dyn Read + Send>> {
    Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gz") => Box::new(flate2::read::MultiGzDecoder::new(file)),
        Some("xz") => Box::new(liblzma::read::XzDecoder::new_multi_decoder(file)),
        Some("zst") => Box::new(zstd::Decoder::new(file)?),
        _ => Box::new(file),
    })
}
