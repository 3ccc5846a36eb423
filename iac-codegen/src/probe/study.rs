//! What is known of one subject so far, and the instances that would tell more.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::blame::{Answer, Relation};
use super::field::Field;
use super::instance::Instance;
use super::relations::{Relations, Slots};
use super::sample::Sample;
use super::subject::{SlotId, Subject};
use crate::rule::StructRules;
use crate::shape::ShapeId;

/// The samples to try on each slot.
pub(super) type Trials = BTreeMap<SlotId, VecDeque<Sample>>;

/// Slots that are set together. A field is always tried among the same others, so that silence
/// about a value means that it was accepted, and not that something new hid it.
struct Sheet {
    set: Slots,
    fields: Vec<SlotId>,
}

pub(super) struct Study<'a> {
    index: usize,
    pub subject: &'a Subject<'a>,
    pub fields: BTreeMap<SlotId, Field>,
    pub relations: Relations,
    /// The relations that survived the attempts to break them.
    pub proven: Vec<Relation>,
    sheets: Vec<Sheet>,
    /// The slots that the provider has not yet looked at.
    unseen: Slots,
    /// Without news, another survey would repeat the last.
    has_news: bool,
}

impl<'a> Study<'a> {
    pub fn new(index: usize, subject: &'a Subject<'a>) -> Self {
        Self {
            index,
            subject,
            fields: BTreeMap::new(),
            relations: Relations::default(),
            proven: Vec::new(),
            sheets: Vec::new(),
            unseen: (0..subject.slots.len()).collect(),
            has_news: true,
        }
    }

    /// Instances with junk in each slot that is still unseen.
    pub fn survey(&mut self) -> Vec<Instance> {
        if !std::mem::take(&mut self.has_news) {
            return Vec::new();
        }
        let covers = self.relations.cover(self.subject, &self.unseen);
        let instance = |set: Slots| Instance {
            subject: self.index,
            samples: set.iter().map(|&slot| (slot, self.junk(slot))).collect(),
            tried: set.intersection(&self.unseen).copied().collect(),
        };
        covers.into_iter().map(instance).collect()
    }

    pub fn surveyed(&mut self, instance: &Instance, mut answer: Answer) {
        let known = self.relations.0.len();
        self.relations.0.append(&mut answer.relations);
        self.has_news |= self.relations.0.len() > known;
        let mut fields = Vec::new();
        for &id in &instance.tried {
            let slot = &self.subject.slots[id];
            let is_hidden = self
                .subject
                .lineage(id)
                .any(|it| answer.hidden.contains(&it));
            if !is_hidden && self.unseen.remove(&id) && (slot.is_text() || slot.is_number()) {
                self.fields.insert(id, Field::new(slot.is_number()));
                self.record(id, instance, &mut answer);
                fields.push(id);
            }
        }
        let set = instance.samples.keys().copied().collect();
        self.sheets.push(Sheet { set, fields });
    }

    pub fn record(&mut self, slot: SlotId, instance: &Instance, answer: &mut Answer) {
        if let Some(field) = self.fields.get_mut(&slot) {
            field.is_named |= answer.named.contains(&slot);
            let complaints = answer.complaints.remove(&slot).unwrap_or_default();
            let sample = &instance.samples[&slot];
            // Silence about a fraction may mean that another one made the provider give up.
            if !complaints.is_empty() || *sample != Sample::fraction(slot) {
                field.record(sample.clone(), complaints);
            }
        }
    }

    /// Instances with what junk did not show: long and empty texts, low numbers and fractions.
    pub fn extremes(&self) -> Vec<Instance> {
        let (mut first, mut apart) = (Trials::new(), Trials::new());
        for (&slot, field) in &self.fields {
            let samples = first.entry(slot).or_default();
            // A list or a kind of id says all that there is to say.
            if field.rule.one_of.is_empty() && field.rule.identifies.is_none() {
                samples.push_back(Sample::opposite(slot, field.is_number));
                match (field.is_number, self.subject.slots[slot].parent) {
                    (false, _) => samples.push_back(Sample::text("")),
                    (true, None) => samples.push_back(Sample::fraction(slot)),
                    // The plugin framework gives up on a block that has a fraction for an integer.
                    (true, Some(_)) => drop(apart.insert(slot, [Sample::fraction(slot)].into())),
                }
            }
        }
        let all = [first, apart].into_iter();
        all.flat_map(|trials| self.pack(trials, false)).collect()
    }

    /// Each field's challenges that have no certain answer yet.
    pub fn challenges(&self) -> Trials {
        let open = |(&slot, field): (&SlotId, &Field)| {
            let mut samples = field.challenges();
            samples.retain(|it| self.is_ambiguous(slot) || field.complaints(it).is_none());
            (slot, samples.into())
        };
        self.fields.iter().map(open).collect()
    }

    /// Whether a complaint about it could be taken for one about another slot of the same name.
    fn is_ambiguous(&self, slot: SlotId) -> bool {
        self.subject.slots[slot].is_buried && !self.fields[&slot].is_named
    }

    /// As few instances as hold all trials. To be `certain`, ambiguous namesakes take turns.
    pub fn pack(&self, mut trials: Trials, certain: bool) -> Vec<Instance> {
        let mut instances = Vec::new();
        for sheet in &self.sheets {
            loop {
                let (mut names, mut tried) = (HashSet::new(), BTreeMap::new());
                for &slot in &sheet.fields {
                    let name = &self.subject.slots[slot].member.name;
                    if let Some(samples) = trials.get_mut(&slot).filter(|it| !it.is_empty())
                        && (!certain || !self.is_ambiguous(slot) || names.insert(name))
                    {
                        tried.extend(samples.pop_front().map(|sample| (slot, sample)));
                    }
                }
                if tried.is_empty() {
                    break;
                }
                instances.push(self.instance(&sheet.set, tried));
            }
        }
        instances
    }

    /// Instances that the provider must refuse if `relation` is a rule. They set its members to
    /// `""`, `false` and `[]`, since a rule counts those as set.
    pub fn breaches(&self, relation: &Relation) -> Vec<Instance> {
        let (related, choices) = match relation {
            Relation::Conflict(pair) => (pair, vec![&pair[..]]),
            Relation::ExactlyOne(group) => (group, vec![&group[..2], &[]]),
            Relation::Needs(..) => return Vec::new(),
        };
        let breach = |chosen: &[SlotId]| {
            let set = self.relations.breach(self.subject, related, chosen);
            self.instance(&set, chosen.iter().map(|&it| (it, Sample::Zero)).collect())
        };
        choices.into_iter().map(breach).collect()
    }

    fn instance(&self, set: &Slots, mut tried: BTreeMap<SlotId, Sample>) -> Instance {
        let slots = tried.keys().copied().collect();
        let sample = |&slot: &SlotId| {
            let sample = tried.remove(&slot);
            (slot, sample.unwrap_or_else(|| self.filler(slot)))
        };
        Instance {
            subject: self.index,
            samples: set.iter().map(sample).collect(),
            tried: slots,
        }
    }

    fn filler(&self, id: SlotId) -> Sample {
        let slot = &self.subject.slots[id];
        // Only at the top: SDKv2 skips a whole block that holds anything unknown.
        if slot.parent.is_none() && slot.shape().is_none() {
            return Sample::Unknown;
        }
        let good = self.fields.get(&id).and_then(Field::good);
        good.unwrap_or_else(|| self.junk(id))
    }

    fn junk(&self, slot: SlotId) -> Sample {
        Sample::junk(slot, self.subject.slots[slot].is_number())
    }

    /// The rules at the top, and then those of each probed block or object.
    pub fn rules(&self) -> Vec<(ShapeId, StructRules)> {
        let slots = &self.subject.slots;
        let name = |slot: &SlotId| slots[*slot].member.name.clone();
        let mut rules = BTreeMap::<_, StructRules>::new();
        for (slot, field) in self.fields.iter().filter(|(_, it)| !it.rule.is_empty()) {
            let values = &mut rules.entry(slots[*slot].parent).or_default().values;
            values.insert(name(slot), field.rule.clone());
        }
        for relation in &self.proven {
            let (Relation::Conflict(related) | Relation::ExactlyOne(related)) = relation else {
                continue;
            };
            let mut names = Vec::from_iter(related.iter().map(name));
            names.sort();
            let rules = rules.entry(slots[related[0]].parent).or_default();
            match relation {
                Relation::Conflict(_) => rules.conflicts.insert(names),
                _ => rules.groups.insert(names),
            };
        }
        let nested = (0..slots.len()).filter_map(|it| Some((Some(it), slots[it].shape()?)));
        let all = [(None, self.subject.shape)].into_iter().chain(nested);
        all.map(|(slot, shape)| (shape, rules.remove(&slot).unwrap_or_default()))
            .collect()
    }
}
