//! What reading an element gives: a local's value, or the arguments that a resource was given.

use std::mem::{replace, take};
use std::rc::Rc;

use super::{Data, Evaluator, MAX_STEPS, Outcome, Unknown};
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::store::{Record, Repeat, Repetition, What};
use crate::model::term::ElementId;
use crate::schema::NodeKind;

const MAX_INSTANCES: i64 = 100_000;
/// A chain of references has no limit, so an element is not worked out from deeper down than this.
const MAX_DEPTH_TO_READ: usize = 64;
/// Computed attributes that no provider knows before it creates the object. It does know some others.
const MADE_AT_CREATION: [&str; 6] = ["arn", "hex", "id", "output", "result", "self_link"];

impl Evaluator<'_> {
    pub(super) fn read(&mut self, element: &ElementId) -> Outcome {
        let is_at_hand = || self.elements.contains_key(&element.index);
        if !self.store.owns(element) || (self.depth > MAX_DEPTH_TO_READ && !is_at_hand()) {
            return Err(self.engine_only());
        }
        let data = self.element(element.index);
        // Its failure is its own, which `try` here would not catch.
        self.known(data)
            .map_err(|it| it.with(|it| it.failure = None))
    }

    pub(super) fn element(&mut self, index: usize) -> Data {
        if let Some((data, is_secret)) = self.elements.get(&index) {
            self.saw_secret |= is_secret;
            return data.clone();
        }
        let address = self.records.index.addresses.of(index);
        let late = self.unknown(format!("`{address}`, which is known only at apply"));
        let late = Data::Unknown(late);
        // A cycle finds this.
        self.elements.insert(index, (late.clone(), false));

        let record = &self.records.elements[index];
        let (at, resource) = (replace(&mut self.at, record.at), self.resource.take());
        let (saw_secret, has_failed) = (take(&mut self.saw_secret), self.has_failed);
        let data = match record.what {
            _ if record.retired => None,
            What::Local | What::Output(_) => Some(self.value(&record.value)),
            // A data source or a module reads what it likes into the names of its arguments.
            What::Resource(info, _) if info.kind == NodeKind::Resource => {
                self.resource = Some(index);
                Some(self.instances(record).unwrap_or_else(Data::Unknown))
            }
            _ => None,
        };
        let data = data.filter(|it| self.steps_left.is_none() || it.has_at_most(MAX_STEPS));
        let data = data.unwrap_or(late);
        self.elements.insert(index, (data.clone(), self.saw_secret));
        self.saw_secret |= saw_secret;
        (self.at, self.resource, self.has_failed) = (at, resource, has_failed);
        data
    }

    /// The objects that a kind's element stands for.
    pub fn objects(&mut self, index: usize) -> Vec<Data> {
        let data = self.element(index);
        let repeat = self.records.elements[index].repeat.as_ref();
        match repeat.and_then(|_| data.pairs()) {
            Some(instances) => instances.into_iter().map(|(_, it)| it).collect(),
            None => vec![data],
        }
    }

    /// What each of the first `limit` instances is given, with null for what is unset. A loop over
    /// an unknown collection counts as one instance.
    pub fn arguments(&mut self, index: usize, limit: usize) -> Vec<Data> {
        let record = &self.records.elements[index];
        let given = |this: &mut Self| {
            this.steps_left = this.steps_left.map(|_| MAX_STEPS);
            let data = this.instance(record);
            match data.has_at_most(MAX_STEPS) {
                true => data,
                false => Data::Unknown(this.too_long()),
            }
        };
        let enabled = record.meta().enabled.as_ref();
        if enabled.is_some_and(|it| self.holds(&it.value) == Some(false)) {
            return Vec::new();
        }
        let repeat = record.repeat.as_deref();
        let Some((repeat, Ok(rounds))) = repeat.map(|it| (it, self.rounds(it).0)) else {
            return vec![given(self)];
        };
        let each = rounds.into_iter().take(limit).map(|round| {
            self.enter(&repeat.variables, round);
            let data = given(self);
            self.leave();
            data
        });
        each.collect()
    }

    /// The key and the value of each instance of a loop, and whether a secret went into them.
    pub fn rounds(&mut self, repeat: &Repeat) -> (Result<Vec<(Data, Data)>, Unknown>, bool) {
        let answer = self.ask(&repeat.over);
        let rounds = self.known(answer.data).and_then(|over| self.pairs(over));
        (rounds, answer.is_secret)
    }

    fn pairs(&self, over: Data) -> Result<Vec<(Data, Data)>, Unknown> {
        let count = over.as_bool().map(i64::from).or(over.whole());
        let count = count.filter(|count| (0..=MAX_INSTANCES).contains(count));
        let indices = count.map(|count| Data::list((0..count).map(Data::from)));
        indices.unwrap_or(over).pairs().ok_or_else(|| {
            self.unknown(format!(
                "a loop over no collection, or of over {MAX_INSTANCES} objects"
            ))
        })
    }

    fn instances(&mut self, record: &Record) -> Outcome {
        let Some(repeat) = &record.repeat else {
            return Ok(self.instance(record));
        };
        // That it cannot be planned is the loop's own mistake, and not that of its readers.
        let over = self.operand(&repeat.over);
        let over = over.map_err(Unknown::of_a_part)?;
        let mut instances = Vec::new();
        for round in self.pairs(over)? {
            if self.steps_left == Some(0) {
                return Err(self.engine_only());
            }
            let name = round.0.text().unwrap_or_default();
            self.enter(&repeat.variables, round);
            instances.push((name, self.instance(record)));
            self.leave();
        }
        Ok(match repeat.how {
            Repetition::Each => Data::map(instances),
            _ => Data::list(instances.into_iter().map(|(_, instance)| instance)),
        })
    }

    fn instance(&mut self, record: &Record) -> Data {
        let mut data = self.value(&record.value);
        let kind = record.resource().and_then(|info| info.kubernetes);
        if let (Some((api_version, kind)), Data::Map { entries, .. }) = (kind, &mut data) {
            let header = [("apiVersion", api_version), ("kind", kind)];
            Rc::make_mut(entries).extend(header.map(|(k, v)| (k.into(), Data::Text(v.into()))));
        }
        for change in &record.meta().overrides {
            let steps = change.steps();
            let steps = match (kind, steps.split_first()) {
                (Some(_), Some((first, rest))) if first.text() == Some(PAYLOAD_ARGUMENT) => rest,
                (Some(_), _) => continue,
                // Blocks are not lists here, so the path could be misread: all that it starts at goes.
                (None, _) => &steps[..steps.len().min(1)],
            };
            self.at = change.at;
            let lost = Data::Unknown(self.unknown("the result of this override"));
            let value = kind.map_or_else(|| lost.clone(), |_| self.value(&change.value));
            data = data.with(steps, value).unwrap_or(lost);
        }
        self.at = record.at;
        data
    }

    /// Whether the resource that is being worked out is a Kubernetes kind.
    pub(super) fn is_in_manifest(&self) -> bool {
        let resource = self
            .resource
            .and_then(|it| self.records.elements[it].resource());
        resource.is_some_and(|it| it.has_payload())
    }

    /// The attribute `name`, at any depth of a resource, that the program did not set.
    pub(super) fn not_configured(&self, name: &str, element: usize) -> Unknown {
        let (record, address) = (
            &self.records.elements[element],
            self.records.index.addresses.of(element),
        );
        // A loop over a secret is an error already.
        let is_made = MADE_AT_CREATION.contains(&name)
            && record.kind() == NodeKind::Resource
            && record
                .schema()
                .named(name)
                .is_some_and(|it| it.computed && !it.sensitive)
            && record.meta().imports.is_empty();
        self.unknown(format!(
            "`{name}` of `{address}`, which is known only at apply"
        ))
        .with(|it| it.awaits = is_made.then_some(element))
    }
}
