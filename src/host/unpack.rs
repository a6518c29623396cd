//! Compressed files, unpacked as they are read.

#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;

const GZIP_BUFFER_BYTES: usize = 64 << 10;

/// The largest window that `zstd --long` can choose. The library's default refuses those past 2²⁷ bytes.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };

/// The contents of `file`, by the way of packing that `path` names, if it names one.
pub(super) fn unpacked(path: &Path, file: File) -> io::Result<Box<dyn Read + Send>> {
    Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gz") => Box::new(GzipMembers(Some(GzDecoder::new(BufReader::with_capacity(GZIP_BUFFER_BYTES, file))))),
        Some("xz") => Box::new(liblzma::read::XzDecoder::new_multi_decoder(file)),
        Some("zst") => {
            let mut decoder = zstd::Decoder::new(file)?;
            decoder.window_log_max(ZSTD_WINDOW_LOG)?;
            Box::new(decoder)
        }
        _ => Box::new(file),
    })
}

/// The member of a gzip file that is being read, until the last has ended. Unlike the library's own reader of several
/// members, this allows the zeros with which tapes and block devices pad a file, as `gzip` does.
struct GzipMembers(Option<GzDecoder<BufReader<File>>>);

impl Read for GzipMembers {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            self.0 = self.0.take().filter(|_| has_more).map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}

/// Gives whether anything follows them.
fn skip_zeros(file: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = file.fill_buf()?;
        match bytes.iter().take_while(|byte| **byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => file.consume(zeros),
        }
    }
}
