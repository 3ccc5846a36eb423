//! A resource or data source as a tree of the members that can be set.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::shape::{Member, Presence, ShapeId, Shapes, ValueType};

/// A type with more paths than this repeats itself, and only its distinct blocks are probed.
const MOST_PATHS: usize = 600;
/// One with more than this is not probed: `aws_wafv2_web_acl_rule` takes seconds for each instance.
const TOO_MANY_PATHS: usize = 35_000;

/// An index into [`Subject::slots`].
pub(super) type SlotId = usize;

pub(crate) struct Subject<'a> {
    /// `resource` or `data`.
    pub(super) keyword: &'a str,
    pub(super) name: &'a str,
    pub(super) shapes: &'a Shapes,
    pub(super) shape: ShapeId,
    /// Parents come before their children.
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) is_huge: bool,
    top: Vec<SlotId>,
    by_path: HashMap<String, SlotId>,
}

/// One member at one path.
pub(super) struct Slot<'a> {
    pub member: &'a Member,
    pub parent: Option<SlotId>,
    /// Inside a set or an object, where the engine cannot point at its line.
    pub is_buried: bool,
    children: Vec<SlotId>,
    path: String,
}

impl Slot<'_> {
    pub fn is_text(&self) -> bool {
        *self.member.ty.innermost() == ValueType::String
    }

    pub fn is_number(&self) -> bool {
        *self.member.ty.innermost() == ValueType::Number
    }

    pub fn is_required(&self) -> bool {
        self.member.presence == Presence::Required
    }

    pub fn shape(&self) -> Option<ShapeId> {
        self.member.ty.named().copied()
    }

    fn buries(&self) -> bool {
        let is_map = matches!(self.member.ty, ValueType::Map(_));
        let nesting = self.member.nesting;
        self.is_buried || is_map || nesting.is_none_or(|it| it.collection == Some("set"))
    }
}

impl<'a> Subject<'a> {
    pub fn new(keyword: &'a str, name: &'a str, shapes: &'a Shapes, shape: ShapeId) -> Self {
        let paths = paths(shapes, shape, &mut HashMap::new());
        let mut subject = Self {
            keyword,
            name,
            shapes,
            shape,
            slots: Vec::new(),
            is_huge: paths > MOST_PATHS,
            top: Vec::new(),
            by_path: HashMap::new(),
        };
        if paths > TOO_MANY_PATHS {
            return subject;
        }
        let mut covered = HashSet::new();
        let mut pending = VecDeque::from([(None, shape)]);
        while let Some((parent, shape)) = pending.pop_front() {
            for member in shapes.members(shape) {
                let inner = member.ty.named().copied();
                let is_wanted = match member.presence {
                    Presence::Computed => continue,
                    Presence::Required => true,
                    // The older SDK adds an `id` to each data source, and refuses any value for it.
                    Presence::Defaulted if parent.is_none() && member.name == "id" => false,
                    _ if *member.ty.innermost() == ValueType::Any => false,
                    _ => inner.is_none_or(|inner| {
                        covered.insert((&member.name, inner)) || !subject.is_huge
                    }),
                };
                if is_wanted {
                    let slot = subject.add(parent, member);
                    pending.extend(inner.map(|inner| (Some(slot), inner)));
                }
            }
        }
        subject
    }

    fn add(&mut self, parent: Option<SlotId>, member: &'a Member) -> SlotId {
        let id = self.slots.len();
        let (siblings, path, is_buried) = match parent.map(|parent| &mut self.slots[parent]) {
            None => (&mut self.top, member.name.clone(), false),
            Some(parent) => {
                let (path, buries) = (format!("{}.{}", parent.path, member.name), parent.buries());
                (&mut parent.children, path, buries)
            }
        };
        siblings.push(id);
        self.by_path.insert(path.clone(), id);
        self.slots.push(Slot {
            member,
            parent,
            is_buried,
            children: Vec::new(),
            path,
        });
        id
    }

    /// The slots directly inside one, or at the top.
    pub(super) fn children(&self, parent: Option<SlotId>) -> &[SlotId] {
        parent.map_or(&self.top, |parent| &self.slots[parent].children)
    }

    /// A slot and all that it is inside.
    pub(super) fn lineage(&self, slot: SlotId) -> impl Iterator<Item = SlotId> {
        std::iter::successors(Some(slot), |&slot| self.slots[slot].parent)
    }

    /// The slot at a path of names with dots between them.
    pub(super) fn find(&self, path: &str) -> Option<SlotId> {
        self.by_path.get(path).copied()
    }
}

fn paths(shapes: &Shapes, shape: ShapeId, known: &mut HashMap<ShapeId, usize>) -> usize {
    if let Some(&count) = known.get(&shape) {
        return count;
    }
    let inner = shapes.members(shape).iter().map(|it| it.ty.named());
    let counts = inner.map(|inner| inner.map_or(1, |&inner| paths(shapes, inner, known)));
    let count = counts.fold(0, usize::saturating_add);
    known.insert(shape, count);
    count
}
