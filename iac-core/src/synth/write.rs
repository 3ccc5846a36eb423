//! The layout of `iac.out` and `iac.state`.

use std::collections::BTreeMap;
use std::fs;
use std::mem::take;
use std::path::Path;

use super::files::{Failure, Transaction, at_path, configurations, is_generated};
use super::{Prepared, Written, assets, departed, remember};
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::manifest::{FORMAT_VERSION, Manifest, OUT_DIRECTORY, STATE_DIRECTORY};
use crate::base::{At, manifest};
use crate::model::settings;

const LOCK_FILE: &str = ".lock";
const OUT_IGNORE: &str = "\
# Written by iac. Only the providers' lock files belong in version control.
*
!/.gitignore
!/stacks/
!/stacks/*/
!/stacks/*/.terraform.lock.hcl
";
const ASSETS_IGNORE: &str = "# Written by iac.\n*\n";
const STATE_IGNORE: &str = "# Written by iac. State holds secrets.\n*\n";

pub(super) enum Problem {
    Io(Failure),
    Refused(String, &'static str),
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        Self::Io(failure)
    }
}

/// Takes the stacks out of `app`, and adds to its warnings.
pub(super) fn all(app: &mut Prepared, at: At) -> Result<Manifest> {
    write(app, at).map_err(|problem| match problem {
        Problem::Io(Failure { path, error }) => {
            let remedy =
                "make the folder writable, or choose another root with `IAC_ROOT` or `App::root`";
            Diagnostic::error(
                Code::CannotWrite,
                at,
                format!("cannot write {}: {error}", path.display()),
                remedy,
            )
            .into()
        }
        Problem::Refused(message, remedy) => {
            Diagnostic::error(Code::CannotWrite, at, message, remedy).into()
        }
    })
}

fn write(app: &mut Prepared, at: At) -> Result<Manifest, Problem> {
    let (root, warnings) = (&*app.root, &mut app.warnings);
    let out = root.join(OUT_DIRECTORY);
    fs::create_dir_all(&out).map_err(at_path(&out))?;
    // Two programs that synthesize at once take turns. The system releases the lock of one that dies.
    let lock_path = out.join(LOCK_FILE);
    let lock = fs::File::options()
        .create(true)
        .append(true)
        .open(&lock_path)
        .map_err(at_path(&lock_path))?;
    lock.lock().map_err(at_path(&lock_path))?;

    let manifest_path = out.join(manifest::FILE_NAME);
    let previous = fs::read(&manifest_path).unwrap_or_default();
    let previous = read_previous(&previous)?;

    let mut transaction = Transaction::default();
    let mut manifest = Manifest {
        format_version: FORMAT_VERSION,
        // First, so that a synthesis that is killed has forgotten nothing.
        histories: remember::update_ledger(root, &app.program, &mut transaction, warnings)?,
        setters: take(&mut app.setters),
        ..Manifest::default()
    };
    for Written {
        entry,
        text,
        pins,
        is_module,
        assets,
    } in take(&mut app.stacks)
    {
        let folder = entry.folder(root);
        if entry.is_in_users_folder() {
            refuse_occupied(&folder)?;
        }
        let target = folder.join(&entry.file);
        if target.is_file() && !is_generated(&target) {
            return Err(Problem::Refused(
                format!("{} was not written by iac", target.display()),
                "rename it; iac leaves other files in that folder alone",
            ));
        }
        // A configuration is never in place before its assets.
        assets::stage(&folder, &assets, &mut transaction)?;
        if entry.is_in_users_folder() && !assets.is_empty() {
            let ignore = folder
                .join(manifest::USERS_ASSETS_DIRECTORY)
                .join(".gitignore");
            transaction.write(&ignore, ASSETS_IGNORE.as_bytes())?;
        }
        match configurations(&folder).find(|path| *path != target) {
            // The engine would merge the files of two formats, but refuses one under the other's name.
            Some(other) if !target.exists() => {
                transaction.replace(other, &target, text.as_bytes())?
            }
            other => {
                transaction.write(&target, text.as_bytes())?;
                other.iter().for_each(|other| transaction.remove(other));
            }
        }
        pins.stage(&folder, &mut transaction)?;
        if is_module {
            &mut manifest.modules
        } else {
            &mut manifest.stacks
        }
        .push(entry);
    }
    departed::stacks(root, &previous, &mut manifest, &mut transaction);
    let unused = departed::modules(root, &previous, &mut manifest, &mut transaction);
    warnings.extend(unused.iter().map(|file| {
        let file = file.strip_prefix(root).unwrap_or(file).display();
        let message = format!("the program no longer uses the module in {file}");
        Diagnostic::warning(
            Code::UnusedModule,
            at,
            message,
            "delete that file, unless other configurations call it",
        )
    }));

    for (ignore, content) in [
        (out.join(".gitignore"), OUT_IGNORE),
        (root.join(STATE_DIRECTORY).join(".gitignore"), STATE_IGNORE),
    ] {
        if !ignore.exists() {
            transaction.write(&ignore, content.as_bytes())?;
        }
    }
    let mut text =
        serde_json::to_vec(&manifest).map_err(|error| at_path(&manifest_path)(error.into()))?;
    text.push(b'\n');
    if let Some(listing) = &app.listing {
        // The transaction is dropped, so a configuration with unbuilt assets is never in place.
        fs::write(listing, &text).map_err(at_path(listing))?;
        write_receipts(root, &manifest)?;
        return Ok(manifest);
    }
    transaction.write(&manifest_path, &text)?;
    transaction.commit()?;
    write_receipts(root, &manifest)?;
    assets::remove_stale(root, &previous, &manifest)?;
    Ok(manifest)
}

/// Tells the tool that ran the program where it synthesized, and what.
fn write_receipts(root: &Path, manifest: &Manifest) -> Result<(), Failure> {
    if let Some(path) = settings::variable(manifest::RECEIPT_VARIABLE) {
        fs::write(&path, root.as_os_str().as_encoded_bytes()).map_err(at_path(&path))?;
    }
    if let Some(path) = settings::variable(manifest::REVISIONS_VARIABLE) {
        let (out, stacks) = (root.join(OUT_DIRECTORY), manifest.stacks.iter());
        let revisions = stacks.map(|stack| (&stack.id, manifest.revision(stack, &out)));
        let revisions = serde_json::json!(revisions.collect::<BTreeMap<_, _>>());
        fs::write(&path, revisions.to_string()).map_err(at_path(&path))?;
    }
    Ok(())
}

/// Tells that tool why there was no synthesis. The program reports the error too.
pub(crate) fn write_diagnostics(diagnostics: &[Diagnostic]) {
    let describe = |diagnostic: &Diagnostic| {
        let (at, some) = (diagnostic.location(), |text: &&str| !text.is_empty());
        serde_json::json!({
            "severity": diagnostic.severity(),
            "summary": diagnostic.message(),
            "stack": diagnostic.path().split('/').next().filter(some),
            "location": { "file": at.file(), "line": at.line(), "column": at.column() },
            "code": diagnostic.code(),
            "notes": diagnostic.notes(),
            "help": Some(diagnostic.remedy()).filter(some),
        })
    };
    if let Some(path) = settings::variable(manifest::DIAGNOSTICS_VARIABLE) {
        let all = serde_json::Value::from_iter(diagnostics.iter().map(describe));
        let _ = fs::write(path, all.to_string());
    }
}

/// The manifest of the last synthesis. One that cannot be read counts as empty, unless it is newer.
fn read_previous(text: &[u8]) -> Result<Manifest, Problem> {
    #[derive(serde::Deserialize)]
    struct Header {
        format_version: u32,
    }
    let manifest: Option<Manifest> = serde_json::from_slice(text).ok();
    let version = match &manifest {
        Some(manifest) => manifest.format_version,
        None => serde_json::from_slice(text).map_or(0, |it: Header| it.format_version),
    };
    if version > FORMAT_VERSION {
        let problem = format!(
            "{OUT_DIRECTORY} has format {version}, and this iac writes format {FORMAT_VERSION}"
        );
        return Err(Problem::Refused(
            problem,
            "update iac-core, or delete that folder",
        ));
    }
    Ok(manifest.unwrap_or_default())
}

/// The engine reads all the files of a folder as one configuration, which a second would spoil.
fn refuse_occupied(folder: &Path) -> Result<(), Problem> {
    let is_configuration = |name: &String| {
        let stem = name.strip_suffix(".json").unwrap_or(name);
        (stem.ends_with(".tf") || stem.ends_with(".tofu")) && !name.starts_with('.')
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = files.filter_map(|file| file.file_name().into_string().ok());
    match names.filter(is_configuration).min() {
        Some(name) if configurations(folder).next().is_none() => Err(Problem::Refused(
            format!(
                "{} was not written by iac, and the engine would read it too",
                folder.join(name).display()
            ),
            "finish with `cargo iac convert`, or move the folder's own configuration away",
        )),
        _ => Ok(()),
    }
}
