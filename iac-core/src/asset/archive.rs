//! A zip whose bytes follow from its entries alone.

use std::io::{self, Write};

use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, TDEFLStatus, compress_to_output, create_comp_flags_from_zip_params,
};
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::listing::Entry;

const LEVEL: i32 = 6;
/// A negative window asks for deflate without zlib's header.
const RAW_WINDOW: i32 = -15;
/// Midday on 2 January 1980: in every time zone, a time that a zip can hold.
const FIXED_TIME: i64 = 315_662_400;

struct Deflate<'a, W> {
    compressor: &'a mut CompressorOxide,
    out: W,
}

impl<W: Write> Deflate<'_, W> {
    fn compress(&mut self, bytes: &[u8], flush: TDEFLFlush) -> io::Result<usize> {
        let mut written = Ok(());
        let (status, taken) = compress_to_output(self.compressor, bytes, flush, |packed| {
            written = self.out.write_all(packed);
            written.is_ok()
        });
        written?;
        match status {
            TDEFLStatus::Okay | TDEFLStatus::Done => Ok(taken),
            _ => Err(io::Error::other("compression failed")),
        }
    }
}

impl<W: Write> Write for Deflate<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.compress(bytes, TDEFLFlush::None)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `content` streams the file at a position in `entries`.
pub fn write(
    entries: &[Entry],
    out: impl Write,
    content: impl Fn(usize, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let write_all = || -> Result<(), rawzip::Error> {
        let time = UtcDateTime::from_unix(FIXED_TIME);
        let mut compressor = Box::new(CompressorOxide::new(create_comp_flags_from_zip_params(
            LEVEL, RAW_WINDOW, 0,
        )));
        let mut zip = ZipArchiveWriter::new(out);
        for (position, entry) in entries.iter().enumerate() {
            if entry.is_folder {
                let name = format!("{}/", entry.name);
                zip.new_dir(&*name)
                    .last_modified(time)
                    .unix_permissions(0o040_000 | entry.mode())
                    .create()?;
                continue;
            }
            let file = zip
                .new_file(&*entry.name)
                .last_modified(time)
                .unix_permissions(0o100_000 | entry.mode());
            let (mut file, data) = file
                .compression_method(CompressionMethod::DEFLATE)
                .start()?;
            compressor.reset();
            let mut data = data.wrap(Deflate {
                compressor: &mut compressor,
                out: &mut file,
            });
            content(position, &mut data)?;
            let (mut deflate, descriptor) = data.finish()?;
            deflate.compress(&[], TDEFLFlush::Finish)?;
            file.finish(descriptor)?;
        }
        zip.finish().map(drop)
    };
    write_all().map_err(io::Error::other)
}
