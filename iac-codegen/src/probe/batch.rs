//! Has many instances validated at once, since starting a provider takes seconds.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

use super::blame::{Answer, Blame};
use super::instance::{self, Instance, Written};
use super::subject::Subject;
use crate::{Error, Result};

/// Parts of the engine's work grow with the square of this.
const BATCH: usize = 5_000;
/// A file with a mistake. If that is not reported, the engine did not get as far as the provider.
const CANARY: &str = "probe_canary.tf";
const CRASHES: [&str; 3] = [
    "Plugin did not respond",
    "Request cancelled",
    "Plugin error",
];

#[derive(Default, Deserialize)]
struct Report {
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Diagnostic {
    severity: String,
    summary: String,
    detail: String,
    range: Range,
}

#[derive(Default, Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Default, Deserialize)]
struct Position {
    line: usize,
}

/// The engine, in a folder where it is initialized for the provider.
pub(crate) struct Validator<'a> {
    folder: &'a Path,
    /// What the folder's configuration calls the provider.
    provider: &'a str,
    validate: &'a mut dyn FnMut() -> io::Result<Vec<u8>>,
    /// The subjects on which the provider panics. They get no rules.
    pub(super) crashing: BTreeSet<usize>,
}

/// Instances, and the answers that have come so far.
struct Work<'a> {
    subjects: &'a [Subject<'a>],
    instances: &'a [Instance],
    answers: Vec<Answer>,
}

impl<'a> Validator<'a> {
    pub fn new(
        folder: &'a Path,
        provider: &'a str,
        validate: &'a mut dyn FnMut() -> io::Result<Vec<u8>>,
    ) -> Self {
        Self {
            folder,
            provider,
            validate,
            crashing: BTreeSet::new(),
        }
    }

    /// An answer for each instance. Those of one subject must stand together.
    pub(super) fn ask(
        &mut self,
        subjects: &[Subject],
        instances: &[Instance],
    ) -> Result<Vec<Answer>> {
        let mut work = Work {
            subjects,
            instances,
            answers: instances.iter().map(|_| Answer::default()).collect(),
        };
        let is_safe = |index: &usize| !self.crashing.contains(&instances[*index].subject);
        let all = Vec::from_iter((0..instances.len()).filter(is_safe));
        let size = all.len().div_ceil(all.len().div_ceil(BATCH).max(1));
        for batch in all.chunks(size.max(1)) {
            let unanswered = self.run(&mut work, batch)?;
            self.bisect(&mut work, &unanswered)?;
        }
        Ok(work.answers)
    }

    /// Finds the subjects to blame for a crash that left `suspects` unanswered.
    fn bisect(&mut self, work: &mut Work, suspects: &[usize]) -> Result<()> {
        let subject = |index: &usize| work.instances[*index].subject;
        let groups = Vec::from_iter(suspects.chunk_by(|a, b| subject(a) == subject(b)));
        let (first, second) = groups.split_at(groups.len() / 2);
        for half in [first, second].into_iter().filter(|it| !it.is_empty()) {
            let unanswered = self.run(work, &half.concat())?;
            match (half, unanswered.first()) {
                ([_], Some(&index)) => drop(self.crashing.insert(work.instances[index].subject)),
                _ => self.bisect(work, &unanswered)?,
            }
        }
        Ok(())
    }

    /// Validates some instances, and gives those that a crash left unanswered.
    fn run(&mut self, work: &mut Work, batch: &[usize]) -> Result<Vec<usize>> {
        let subject = |index: usize| &work.subjects[work.instances[index].subject];
        let write = |&index: &usize| {
            let label = format!("probe_{index}");
            let written = work.instances[index].write(subject(index), &label, self.provider);
            (label + ".tf", written)
        };
        // The engine parses a file again for each complaint, so each instance has its own.
        let files: Vec<(String, Written)> = batch.iter().map(write).collect();
        let canary = format!(
            "variable \"probe_unknown\" {{}}\n{}\nprovider = {}\nprobe_canary = 1\n}}\n",
            instance::opening(subject(batch[0]), "probe_canary"),
            self.provider
        );
        let texts = files
            .iter()
            .map(|(name, it)| (name.as_str(), it.text.as_str()));
        let report = self.validate(&Vec::from_iter(texts.chain([(CANARY, canary.as_str())])))?;

        let mut errors = HashMap::<&str, Vec<&Diagnostic>>::new();
        for error in report
            .diagnostics
            .iter()
            .filter(|it| it.severity == "error")
        {
            errors.entry(&error.range.filename).or_default().push(error);
        }
        if !errors.contains_key(CANARY) {
            let first = report.diagnostics.iter().find(|it| it.severity == "error");
            let cause = first.map(|it| format!(": {}. {}", it.summary, it.detail));
            let cause = cause.unwrap_or_default();
            return Err(Error::new(format!(
                "the engine did not validate the probes{cause}"
            )));
        }
        let is_crash = |error: &&Diagnostic| CRASHES.contains(&error.summary.as_str());
        if errors.get("").is_some_and(|it| it.iter().any(is_crash)) {
            return Ok(batch.to_vec());
        }
        let mut unanswered = Vec::new();
        for (&index, (name, written)) in batch.iter().zip(&files) {
            let errors = errors.remove(name.as_str()).unwrap_or_default();
            if errors.iter().any(is_crash) {
                unanswered.push(index);
                continue;
            }
            let errors = errors.iter().map(|it| match it.detail.as_str() {
                "" => (it.summary.as_str(), it.range.start.line),
                detail => (detail, it.range.start.line),
            });
            let blame = Blame {
                subject: subject(index),
                instance: &work.instances[index],
                written,
            };
            work.answers[index] = blame.answer(&Vec::from_iter(errors));
        }
        Ok(unanswered)
    }

    /// The files are in the folder only while the engine runs.
    fn validate(&mut self, files: &[(&str, &str)]) -> Result<Report> {
        let written = files.iter().try_for_each(|(name, text)| {
            let path = self.folder.join(name);
            fs::write(&path, text).map_err(|cause| Error::io("write", &path, &cause))
        });
        let output = written.map(|()| (self.validate)());
        let removed = files.iter().try_for_each(|(name, _)| {
            let path = self.folder.join(name);
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, &cause))
        });
        let output = output?.map_err(|cause| Error::new(format!("cannot validate: {cause}")))?;
        removed?;
        serde_json::from_slice(&output).map_err(|cause| {
            Error::new(format!(
                "this is not the output of `validate -json`: {cause}"
            ))
        })
    }
}
