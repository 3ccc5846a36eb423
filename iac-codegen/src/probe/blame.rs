//! Ties each error of an instance to the slots that it is about.

use std::collections::{BTreeMap, BTreeSet};

use super::instance::{Instance, Written};
use super::message::{self, Complaint, Message};
use super::sample;
use super::subject::{SlotId, Subject};

/// Members that cannot be set freely. Slots are sorted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Relation {
    Conflict(Vec<SlotId>),
    ExactlyOne(Vec<SlotId>),
    /// The first needs the second.
    Needs(SlotId, SlotId),
}

/// What the provider said of one instance.
#[derive(Default)]
pub(super) struct Answer {
    pub complaints: BTreeMap<SlotId, Vec<Complaint>>,
    /// The slots whose complaints name their whole path.
    pub named: BTreeSet<SlotId>,
    pub relations: BTreeSet<Relation>,
    /// The slots that broke a relation in SDKv2, which then looks no further into them.
    pub hidden: BTreeSet<SlotId>,
}

pub(super) struct Blame<'a> {
    pub subject: &'a Subject<'a>,
    pub instance: &'a Instance,
    pub written: &'a Written,
}

impl Blame<'_> {
    /// Each error is its text and its line.
    pub fn answer(&self, errors: &[(&str, usize)]) -> Answer {
        let mut answer = Answer::default();
        for &(text, line) in errors {
            let text = &message::without_set_keys(text);
            let at = self.written.lines.get(&line).copied();
            match message::read(text) {
                Message::Value(path, complaint) => {
                    let named = self.subject.find(&path).filter(|_| path.contains('.'));
                    answer.named.extend(named);
                    let slots = named.map_or_else(|| self.slots(text, &path, at), |it| vec![it]);
                    // A rule needs one culprit. An unknown complaint only stands in a rule's way.
                    if slots.len() == 1 || complaint == Complaint::Other {
                        for slot in slots {
                            let complaints = answer.complaints.entry(slot).or_default();
                            complaints.push(complaint.clone());
                        }
                    }
                }
                // Of several such numbers in a block, it names one at random.
                Message::Unreadable => {
                    let is_own = |slot: &SlotId| self.subject.slots[*slot].parent.is_none();
                    for slot in sample::marks(text).filter(is_own) {
                        answer.complaints.insert(slot, vec![Complaint::Whole]);
                    }
                }
                message => self.relate(message, text, at, &mut answer),
            }
        }
        answer
    }

    /// The slots that a complaint without a whole path may be about.
    fn slots(&self, text: &str, name: &str, at: Option<SlotId>) -> Vec<SlotId> {
        let slots = &self.subject.slots;
        let marked = sample::marks(text).filter(|slot| self.instance.samples.contains_key(slot));
        let marked = BTreeSet::from_iter(marked);
        if !marked.is_empty() {
            return Vec::from_iter(marked);
        }
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || "_.[]".contains(c);
        let paths = match name {
            "" => Vec::from_iter(text.split(|c| !is_in_path(c)).map(message::path)),
            _ => vec![name.to_owned()],
        };
        let mut whole = paths.iter().filter(|path| path.contains('.'));
        if let Some(slot) = whole.find_map(|path| self.subject.find(path)) {
            return vec![slot];
        }
        let is_named = |slot: SlotId| paths.contains(&slots[slot].member.name);
        if let Some(slot) = at.filter(|&slot| slots[slot].shape().is_none())
            && (name.is_empty() || is_named(slot))
        {
            return vec![slot];
        }
        let tried = self.instance.tried.iter().copied();
        let buried = tried.filter(|&slot| slots[slot].is_buried && is_named(slot));
        buried.collect()
    }

    fn relate(&self, message: Message, text: &str, at: Option<SlotId>, answer: &mut Answer) {
        let find = |path: &String| self.subject.find(path);
        let sorted = |slots: Option<BTreeSet<SlotId>>| slots.map(Vec::from_iter);
        let (own, relations) = match &message {
            Message::Conflict(own, other) => {
                let pair = sorted([own, other].into_iter().map(find).collect());
                (own, Vec::from_iter(pair.map(Relation::Conflict)))
            }
            Message::Group(own, members) => {
                // On one attribute, the framework's list may leave that attribute out.
                let unlisted = match own.is_empty() {
                    true => text.contains("attributes specified when").then_some(at),
                    false => Some(find(own)),
                };
                let group = sorted(members.iter().map(find).chain(unlisted).collect());
                (own, Vec::from_iter(group.map(Relation::ExactlyOne)))
            }
            Message::Needs(own, others) => {
                let needs = |other| Some(Relation::Needs(find(own)?, find(other)?));
                (own, others.iter().filter_map(needs).collect())
            }
            Message::Value(..) | Message::Unreadable => return,
        };
        answer.relations.extend(relations);
        let is_sdk = text.starts_with('"');
        answer.hidden.extend(find(own).filter(|_| is_sdk));
    }
}
