//! One block of configuration to validate, and its text.

use std::collections::{BTreeMap, HashMap};

use super::sample::{Sample, quoted};
use super::subject::{SlotId, Subject};
use crate::shape::{ShapeId, ValueType};

pub(super) struct Instance {
    /// An index into the subjects.
    pub subject: usize,
    /// Every slot that is set. A block's sample says nothing.
    pub samples: BTreeMap<SlotId, Sample>,
    /// The slots whose samples are being tried. The others are there to make it valid.
    pub tried: Vec<SlotId>,
}

/// An instance as HCL, with one argument a line.
pub(super) struct Written {
    pub text: String,
    /// The slot that starts on each line, from 1.
    pub lines: HashMap<usize, SlotId>,
}

impl Instance {
    pub fn write(&self, subject: &Subject, label: &str, provider: &str) -> Written {
        let mut writer = Writer {
            subject,
            samples: &self.samples,
            lines: Vec::new(),
            slots: HashMap::new(),
        };
        writer.lines.push(opening(subject, label));
        writer.lines.push(format!("provider = {provider}"));
        writer.body(None);
        Written {
            text: writer.lines.join("\n") + "\n}\n",
            lines: writer.slots,
        }
    }
}

pub(super) fn opening(subject: &Subject, label: &str) -> String {
    let name = quoted(subject.name);
    format!("{} {name} \"{label}\" {{", subject.keyword)
}

struct Writer<'a> {
    subject: &'a Subject<'a>,
    samples: &'a BTreeMap<SlotId, Sample>,
    lines: Vec<String>,
    slots: HashMap<usize, SlotId>,
}

impl Writer<'_> {
    fn start(&mut self, slot: SlotId, line: String) {
        self.lines.push(line);
        self.slots.insert(self.lines.len(), slot);
    }

    fn body(&mut self, parent: Option<SlotId>) {
        for &slot in self.subject.children(parent) {
            let member = self.subject.slots[slot].member;
            match (self.samples.get(&slot), member.nesting) {
                (None, _) => {}
                (Some(sample), None) => self.attribute(slot, &member.name, sample),
                (Some(_), Some(nesting)) => {
                    let is_map = matches!(member.ty, ValueType::Map(_));
                    let label = if is_map { " \"key\"" } else { "" };
                    for _ in 0..nesting.min_items.unwrap_or(1) {
                        self.start(slot, format!("{}{label} {{", member.name));
                        self.body(Some(slot));
                        self.lines.push("}".to_owned());
                    }
                }
            }
        }
    }

    fn attribute(&mut self, slot: SlotId, key: &str, sample: &Sample) {
        let ty = &self.subject.slots[slot].member.ty;
        let (open, close) = brackets(ty);
        let value = match (sample, ty, ty.innermost()) {
            (Sample::Unknown, ..) | (.., ValueType::Any) => Sample::Unknown.hcl(slot),
            (Sample::Zero, ValueType::List(_) | ValueType::Set(_), _) => "[]".to_owned(),
            (Sample::Zero, ValueType::Map(_), _) => "{}".to_owned(),
            (Sample::Zero, ValueType::Number, _) => "0".to_owned(),
            (.., ValueType::Bool) => format!("{open}{}{close}", *sample != Sample::Zero),
            (.., ValueType::Named(shape)) => {
                self.start(slot, format!("{key} = {open}{{"));
                self.object(slot, *shape);
                return self.lines.push(format!("}}{close}"));
            }
            _ => format!("{open}{}{close}", sample.hcl(slot)),
        };
        self.start(slot, format!("{key} = {value}"));
    }

    /// An object needs all of its keys.
    fn object(&mut self, parent: SlotId, shape: ShapeId) {
        let subject = self.subject;
        for member in subject.shapes.members(shape) {
            let mut children = subject.children(Some(parent)).iter();
            let slot = children.find(|&&slot| subject.slots[slot].member.name == member.name);
            let key = quoted(&member.name);
            match slot.and_then(|slot| self.samples.get_key_value(slot)) {
                Some((&slot, sample)) => self.attribute(slot, &key, sample),
                None => self.lines.push(format!("{key} = null")),
            }
        }
    }
}

/// What stands around the one item of a collection.
fn brackets(ty: &ValueType) -> (String, String) {
    let Some(inner) = ty.inner() else {
        return Default::default();
    };
    let (open, close) = brackets(inner);
    match ty {
        ValueType::Map(_) => (format!("{{ key = {open}"), format!("{close} }}")),
        _ => (format!("[{open}"), format!("{close}]")),
    }
}
