//! Learns a provider's rules, which its schema does not have, from what it says of junk.
//!
//! 1. The survey sets every member to junk. It goes round again for those that a conflict hid.
//! 2. Long, empty, low and fractional values draw the complaints that junk did not.
//! 3. Each rule that those suggest is challenged, and loosened or dropped if it refuses a value
//!    that the provider accepts. A false alarm costs more than a miss.

mod azure;
mod batch;
mod blame;
mod field;
mod instance;
mod lists;
mod message;
mod relations;
mod sample;
mod study;
mod subject;

pub(crate) use batch::Validator;
pub(crate) use subject::Subject;

use crate::Result;
use crate::rule::{Rule, StructRules};
use crate::shape::ShapeId;
use instance::Instance;
use study::Study;

/// SDKv2 names one conflict of a member at a time, so each round may find more.
const SURVEYS: usize = 4;

#[derive(Default)]
pub(crate) struct Findings {
    /// For each subject, the rules at its top and then those of each path that was probed.
    pub rules: Vec<Vec<(ShapeId, StructRules)>>,
    /// How many guesses lost a part, and how many only gained an exception.
    pub dropped: usize,
    pub loosened: usize,
    /// The types that made the provider panic.
    pub crashing: Vec<String>,
}

/// `type_names` are all of the provider's resources, whether or not they are among `subjects`.
pub(crate) fn probe(
    subjects: &[Subject],
    type_names: &[&str],
    validator: Validator,
) -> Result<Findings> {
    let studies = subjects.iter().enumerate();
    let mut prober = Prober {
        subjects,
        studies: studies.map(|(index, it)| Study::new(index, it)).collect(),
        validator,
        findings: Findings::default(),
    };
    prober.survey()?;
    prober.guess();
    prober.try_values(prober.studies.iter().flat_map(Study::extremes).collect())?;
    prober.guess();
    prober.challenge_values()?;
    prober.challenge_relations()?;
    Ok(prober.finish(type_names))
}

struct Prober<'a, 'v> {
    subjects: &'a [Subject<'a>],
    studies: Vec<Study<'a>>,
    validator: Validator<'v>,
    findings: Findings,
}

impl Prober<'_, '_> {
    fn survey(&mut self) -> Result<()> {
        for _ in 0..SURVEYS {
            let instances = Vec::from_iter(self.studies.iter_mut().flat_map(Study::survey));
            let answers = self.validator.ask(self.subjects, &instances)?;
            for (instance, answer) in instances.iter().zip(answers) {
                self.studies[instance.subject].surveyed(instance, answer);
            }
        }
        Ok(())
    }

    fn guess(&mut self) {
        self.forget_crashing();
        let fields = self
            .studies
            .iter_mut()
            .flat_map(|it| it.fields.values_mut());
        fields.for_each(field::Field::guess);
    }

    /// Which of their instances were answered before the crash is a matter of chance.
    fn forget_crashing(&mut self) {
        for &index in &self.validator.crashing {
            self.studies[index] = Study::new(index, &self.subjects[index]);
        }
    }

    fn try_values(&mut self, instances: Vec<Instance>) -> Result<()> {
        let answers = self.validator.ask(self.subjects, &instances)?;
        for (instance, mut answer) in instances.iter().zip(answers) {
            for &slot in &instance.tried {
                self.studies[instance.subject].record(slot, instance, &mut answer);
            }
        }
        self.forget_crashing();
        Ok(())
    }

    fn challenge_values(&mut self) -> Result<()> {
        let mut trials = Vec::from_iter(self.studies.iter().map(Study::challenges));
        lists::share_out(&self.studies, &mut trials);
        let studies = self.studies.iter().zip(trials);
        self.try_values(
            studies
                .flat_map(|(it, trials)| it.pack(trials, true))
                .collect(),
        )?;

        let misread = lists::misread(&self.studies);
        for field in self
            .studies
            .iter_mut()
            .flat_map(|it| it.fields.values_mut())
        {
            let guess = field.rule.clone();
            if misread.contains(&guess.one_of) {
                field.rule.one_of.clear();
            }
            field.judge();
            let only_loosened = Rule {
                also: field.rule.also.clone(),
                ignore_case: field.rule.ignore_case,
                ..guess.clone()
            };
            if field.rule != only_loosened {
                self.findings.dropped += 1;
            } else if field.rule != guess {
                self.findings.loosened += 1;
            }
        }
        Ok(())
    }

    fn challenge_relations(&mut self) -> Result<()> {
        let (mut claims, mut instances) = (Vec::new(), Vec::new());
        for (index, study) in self.studies.iter().enumerate() {
            for relation in study.relations.candidates(study.subject) {
                let start = instances.len();
                instances.extend(study.breaches(relation));
                claims.push((index, relation.clone(), start..instances.len()));
            }
        }
        let answers = self.validator.ask(self.subjects, &instances)?;
        for (index, relation, own) in claims {
            let is_refused = |it: usize| {
                let (mut found, is_any_set) = (
                    answers[it].relations.iter(),
                    !instances[it].tried.is_empty(),
                );
                found.any(|found| relations::confirms(found, &relation, is_any_set))
            };
            match own.into_iter().all(is_refused) {
                true => self.studies[index].proven.push(relation),
                false => self.findings.dropped += 1,
            }
        }
        self.forget_crashing();
        Ok(())
    }

    fn finish(mut self, type_names: &[&str]) -> Findings {
        let mut demands = azure::Demands::new(type_names.iter().copied());
        for study in &self.studies {
            for (&slot, field) in &study.fields {
                if let Some(kind) = &field.rule.identifies {
                    demands.add(
                        study.subject.name,
                        &study.subject.slots[slot].member.name,
                        kind,
                    );
                }
            }
        }
        for study in &self.studies {
            let mut rules = study.rules();
            if let Some(kind) = demands.kind_of(study.subject.name) {
                let id = rules[0].1.values.entry("id".to_owned()).or_default();
                id.identifies.get_or_insert_with(|| kind.clone());
            }
            self.findings.rules.push(rules);
        }
        let crashing = self.validator.crashing.iter();
        self.findings.crashing = crashing
            .map(|&it| self.subjects[it].name.to_owned())
            .collect();
        self.findings
    }
}
