//! An asset's hashes, and its copy. Files are streamed, so their size does not matter.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::api::{Asset, Packaging};
use super::archive;
use super::listing::{Entry, Walk, name_of, unreadable};
use crate::base::naming::Naming;
use crate::model::asset::{Mistake, Snapshot};

const ARCHIVE: &str = "archive.zip";
/// Beside an archive: the sums of its listing and of itself, which save compressing it again.
const RECEIPT: &str = ".sums";
const CHUNK: usize = 1 << 16;
/// An archive that was made for its sum is kept in memory up to this size, and written from there.
const MAX_KEPT: usize = 128 << 20;

type Sum = [u8; 32];

pub struct Content {
    packaging: Packaging,
    entries: Vec<Entry>,
    /// That of each entry's bytes.
    sums: Vec<Sum>,
    /// That of all names, modes and sums.
    listing: Sum,
    hash: String,
    archive: OnceCell<Sum>,
    kept: OnceCell<Vec<u8>>,
}

/// Collects bytes, and gives up on them past [`MAX_KEPT`].
struct Keeping(Option<Vec<u8>>);

impl Write for Keeping {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.0 {
            Some(kept) if kept.len() + bytes.len() <= MAX_KEPT => kept.extend_from_slice(bytes),
            _ => self.0 = None,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Passes bytes on, and sums them.
struct Summing<W>(W, Sha256);

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        self.1.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Streams the file at `path` into `out`, and returns its sum.
fn stream(path: &Path, out: &mut dyn Write) -> io::Result<Sum> {
    let mut out = Summing(out, Sha256::new());
    io::copy(
        &mut io::BufReader::with_capacity(CHUNK, File::open(path)?),
        &mut out,
    )?;
    Ok(out.1.finalize().into())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn entries(asset: &Asset, root: &Path, stacks: &[PathBuf]) -> Result<Vec<Entry>, Mistake> {
    if asset.path.as_os_str().is_empty() {
        return Err((
            "the asset's path is empty".into(),
            "name a file or a folder; `.` is the project's root",
        ));
    }
    let path = root.join(&asset.path);
    let walk = Walk::new(&asset.exclusions, Some(root))?.without_output_in(stacks);
    let walk = walk.including(&asset.inclusions)?;
    let metadata = fs::metadata(&path).map_err(|error| unreadable(&path, &error))?;
    let shown = path.display();
    match (asset.packaging, metadata.is_dir()) {
        (Packaging::File, true) => Err((
            format!("{shown} is a folder"),
            "use `Asset::directory` or `Asset::archive`",
        )),
        (Packaging::Directory, false) => {
            Err((format!("{shown} is not a folder"), "use `Asset::file`"))
        }
        (_, true) if asset.name.is_some() => Err((
            format!("{shown} is a folder, and only one file can be given a name"),
            "drop `named`",
        )),
        (_, true) => walk.list(&path),
        (_, false) if !asset.inclusions.is_empty() => Err((
            format!("{shown} is one file, with nothing in it to include"),
            "drop `include`",
        )),
        (_, false) if !asset.exclusions.is_empty() => Err((
            format!("{shown} is one file, with nothing in it to exclude"),
            "drop `exclude`",
        )),
        (_, false) => Ok(vec![Entry::new(
            asset
                .name
                .as_deref()
                .map_or_else(|| name_of(&path), plain_name)?
                .to_owned(),
            path.clone(),
            &metadata,
        )?]),
    }
}

fn plain_name(name: &str) -> Result<&str, Mistake> {
    match matches!(name, "" | "." | "..") || name.contains(['/', '\\', '\0']) {
        true => Err((
            format!("{name:?} is not the name of a file"),
            "give a name without a folder",
        )),
        false => Ok(name),
    }
}

impl Content {
    pub fn read(
        asset: &Asset,
        root: &Path,
        stacks: &[PathBuf],
        naming: Naming,
    ) -> Result<Self, Mistake> {
        let entries = entries(asset, root, stacks)?;
        let sum_all = |out: &mut dyn Write| {
            let sum = |entry: &Entry| match entry.is_folder {
                true => Ok(Sum::default()),
                false => {
                    stream(&entry.source, out).map_err(|error| unreadable(&entry.source, &error))
                }
            };
            entries
                .iter()
                .map(sum)
                .collect::<Result<Vec<Sum>, Mistake>>()
        };
        let (sums, foreign_hash) = match naming {
            Naming::Joined => (sum_all(&mut io::sink())?, None::<String>),
            #[cfg(feature = "cdktf")]
            Naming::Cdktf => {
                let mut all = md5::Context::new();
                (sum_all(&mut all)?, Some(format!("{:X}", all.finalize())))
            }
        };
        let mut listing = Sha256::new();
        for (entry, sum) in entries.iter().zip(&sums) {
            listing.update(format!("{}\0{:o}\0", entry.name, entry.mode()));
            listing.update(sum);
        }
        let listing: Sum = listing.finalize().into();
        let hash = foreign_hash.unwrap_or_else(|| hex(&listing[..16]));
        Ok(Self {
            packaging: asset.packaging,
            entries,
            sums,
            listing,
            hash,
            archive: OnceCell::new(),
            kept: OnceCell::new(),
        })
    }

    /// Streams an entry, which must still be what the configuration says that it is.
    fn copy(&self, position: usize, out: &mut dyn Write) -> io::Result<()> {
        let source = &self.entries[position].source;
        match stream(source, out)? == self.sums[position] {
            true => Ok(()),
            false => Err(io::Error::other(format!(
                "{} changed during synthesis",
                source.display()
            ))),
        }
    }

    fn zip(&self, out: impl Write) -> io::Result<Sum> {
        let mut out = Summing(BufWriter::with_capacity(CHUNK, out), Sha256::new());
        archive::write(&self.entries, &mut out, |position, out| {
            self.copy(position, out)
        })?;
        out.flush()?;
        Ok(out.1.finalize().into())
    }

    fn zip_and_keep(&self) -> io::Result<Sum> {
        let mut out = Keeping(Some(Vec::new()));
        let sum = self.zip(&mut out)?;
        if let Some(bytes) = out.0 {
            self.kept.get_or_init(|| bytes);
        }
        Ok(sum)
    }

    fn receipt(&self, archive: &Sum) -> String {
        format!("{}\n{}\n", hex(&self.listing), hex(archive))
    }

    /// The sum of the archive in `folder`, if that was made from this content and is unharmed.
    fn earlier_archive(&self, folder: &Path) -> Option<Sum> {
        let receipt = fs::read_to_string(folder.join(RECEIPT)).ok()?;
        let sum = stream(&folder.join(ARCHIVE), &mut io::sink()).ok()?;
        (receipt == self.receipt(&sum)).then_some(sum)
    }
}

impl Snapshot for Content {
    fn hash(&self) -> &str {
        &self.hash
    }

    fn file_name(&self) -> Option<&str> {
        match self.packaging {
            Packaging::File => self.entries.first().map(|entry| &*entry.name),
            Packaging::Directory => None,
            Packaging::Archive => Some(ARCHIVE),
        }
    }

    fn base64sha256(&self, folder: &Path) -> io::Result<String> {
        Ok(STANDARD.encode(match self.packaging {
            Packaging::File => self.sums[0],
            Packaging::Directory => self.listing,
            Packaging::Archive => {
                let known = self
                    .archive
                    .get()
                    .copied()
                    .or_else(|| self.earlier_archive(folder));
                let sum = known.map_or_else(|| self.zip_and_keep(), Ok)?;
                *self.archive.get_or_init(|| sum)
            }
        }))
    }

    fn is_in(&self, folder: &Path) -> bool {
        if self.packaging == Packaging::Archive {
            return self
                .earlier_archive(folder)
                .is_some_and(|sum| *self.archive.get_or_init(|| sum) == sum);
        }
        let is_same = |(own, copy): (&Entry, &Entry)| {
            (&own.name, own.is_folder, own.mode()) == (&copy.name, copy.is_folder, copy.mode())
                && (own.is_folder || have_same_bytes(&own.source, &copy.source).unwrap_or(false))
        };
        let found = Walk::new(&[], None).and_then(|walk| walk.list(folder));
        found.is_ok_and(|found| {
            found.len() == self.entries.len() && self.entries.iter().zip(&found).all(is_same)
        })
    }

    fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir(folder)?;
        if self.packaging == Packaging::Archive {
            let mut file = File::create(folder.join(ARCHIVE))?;
            let sum = match self.kept.get().zip(self.archive.get()) {
                Some((bytes, sum)) => file.write_all(bytes).map(|()| *sum)?,
                None => self.zip(file)?,
            };
            if *self.archive.get_or_init(|| sum) != sum {
                return Err(io::Error::other(
                    "an earlier copy of the archive was compressed differently; delete it",
                ));
            }
            return fs::write(folder.join(RECEIPT), self.receipt(&sum));
        }
        for (position, entry) in self.entries.iter().enumerate() {
            let target = folder.join(&entry.name);
            if entry.is_folder {
                fs::create_dir(&target)?;
            } else {
                let mut options = File::options();
                // A private file must not become readable by others through its copy.
                #[cfg(unix)]
                {
                    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
                    options.mode(
                        entry.mode() & (fs::metadata(&entry.source)?.permissions().mode() | 0o700),
                    );
                }
                self.copy(
                    position,
                    &mut options.write(true).create_new(true).open(&target)?,
                )?;
            }
        }
        Ok(())
    }
}

/// Far quicker than a sum in a build without optimisation.
fn have_same_bytes(first: &Path, second: &Path) -> io::Result<bool> {
    let mut files = [File::open(first)?, File::open(second)?];
    let mut chunks = [Vec::new(), Vec::new()];
    loop {
        for (file, chunk) in files.iter_mut().zip(&mut chunks) {
            chunk.clear();
            file.take(CHUNK as u64).read_to_end(chunk)?;
        }
        if chunks[0] != chunks[1] || chunks[0].is_empty() {
            return Ok(chunks[0] == chunks[1]);
        }
    }
}
