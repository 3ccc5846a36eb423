//! The literals that a program gives where a secret goes, so that a tool can mask them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use crate::model::functions::Literals;
use crate::model::store::{Records, Store, What};
use crate::model::term::{Call, Form, Loop, Role, Term};
use crate::resolve::place::Place;

/// A shorter text that a secret is only worked out from is glue, such as `Bearer ` or `://`.
const SHORTEST_OPERAND: usize = 8;
/// A longer path takes in the whole value, so that a cycle of locals ends.
const MAX_STEPS: usize = 8;

/// A secret's text, and the element whose block holds it. With none, any block may.
#[derive(Clone)]
pub(crate) struct Literal {
    pub text: Arc<str>,
    pub element: Option<usize>,
}

/// Those of an app.
#[derive(Default)]
pub(crate) struct LiteralSecrets {
    by_stack: HashMap<usize, Vec<Literal>>,
    followed: Followed,
}

/// The keys that lead to a part of a value, the first step last. `None` is any key.
type Path = Vec<Option<Arc<str>>>;

/// The parts of locals and variables, or of loops, that were searched already.
type Followed = HashSet<(usize, Path, bool)>;

/// A part of a term that becomes a secret.
#[derive(Clone)]
struct Lead {
    term: Term,
    path: Path,
    /// The secret is worked out from it.
    is_operand: bool,
    element: Option<usize>,
}

/// The search from one secret place. It has no recursion, as locals make chains of any length.
#[derive(Default)]
struct Search {
    leads: VecDeque<Lead>,
    loops: Vec<(Arc<Loop>, Term)>,
    followed_loops: Followed,
}

impl LiteralSecrets {
    pub fn of_stack(&self, stack: usize) -> &[Literal] {
        self.by_stack.get(&stack).map_or(&[], |all| all)
    }

    /// Notes the literals that `value` is made of, through locals, defaults and loops.
    pub(in crate::resolve) fn note(
        &mut self,
        store: &Store,
        records: &Records,
        place: &Place,
        value: &Term,
    ) {
        let mut search = Search::default();
        search.leads.push_back(Lead {
            term: value.clone(),
            path: Vec::new(),
            is_operand: false,
            element: place.element,
        });
        while let Some(lead) = search.leads.pop_front() {
            let stack = lead.element.map_or(place.stack, |it| records.stack_of(it));
            match lead.term.form() {
                Form::Text(text) => self.add(stack, text.clone(), &lead),
                Form::Number(number) => self.add(stack, number.to_string().into(), &lead),
                Form::Element(element) if store.owns(element) => search
                    .leads
                    .extend(self.declared(records, element.index, &lead)),
                Form::Binding(variables, Role::Value) => {
                    let outer = place.bound.iter();
                    let outer = outer.map(|bound| (&bound.variables, &bound.collection));
                    search.binding(variables, outer, &lead);
                }
                _ => search.operands(&lead),
            }
        }
    }

    fn add(&mut self, stack: usize, text: Arc<str>, lead: &Lead) {
        if text.len() >= if lead.is_operand { SHORTEST_OPERAND } else { 1 } {
            let element = lead.element;
            self.by_stack
                .entry(stack)
                .or_default()
                .push(Literal { text, element });
        }
    }

    /// The same part of a local's value or of a variable's default.
    fn declared(&mut self, records: &Records, element: usize, lead: &Lead) -> Option<Lead> {
        let record = &records.elements[element];
        let term = match &record.what {
            What::Local | What::Output(_) => &record.value,
            What::Variable(declaration) => &declaration.default.as_ref()?.value,
            _ => return None,
        };
        let part = (element, lead.path.clone(), lead.is_operand);
        self.followed.insert(part).then(|| Lead {
            element: Some(element),
            ..lead.to(term)
        })
    }
}

impl Lead {
    /// The same part of `term`.
    fn to(&self, term: &Term) -> Self {
        Self {
            term: term.clone(),
            path: self.path.clone(),
            ..*self
        }
    }

    /// This part of what is at `key` in `base`.
    fn within(&self, base: &Term, key: Option<&str>) -> Self {
        let mut lead = self.to(base);
        if lead.path.len() == MAX_STEPS {
            lead.path.clear();
        }
        lead.path.push(key.map(Arc::from));
        lead
    }

    /// What is left of the path in `item`, if the path goes through its `key`.
    fn item(&self, key: Option<&str>, item: &Term) -> Option<Self> {
        let wanted = self.path.last().and_then(Option::as_deref);
        let is_other = wanted.zip(key).is_some_and(|(wanted, key)| wanted != key);
        (!is_other).then(|| {
            let mut lead = self.to(item);
            lead.path.pop();
            lead
        })
    }

    fn operand(&self, term: &Term) -> Self {
        Self {
            term: term.clone(),
            path: Vec::new(),
            is_operand: true,
            element: self.element,
        }
    }
}

impl Search {
    fn binding<'a>(
        &mut self,
        variables: &Arc<Loop>,
        mut outer: impl Iterator<Item = (&'a Arc<Loop>, &'a Term)>,
        lead: &Lead,
    ) {
        let is_own = |other: &Arc<Loop>| Arc::ptr_eq(other, variables);
        let inner = self.loops.iter().find(|(other, _)| is_own(other));
        let collection = match inner {
            Some((_, collection)) => Some(collection),
            None => outer.find(|(other, _)| is_own(other)).map(|bound| bound.1),
        };
        let id = Arc::as_ptr(variables).addr();
        if (self.followed_loops).insert((id, lead.path.clone(), lead.is_operand)) {
            let items = collection.map(|collection| lead.within(collection, None));
            self.leads.extend(items);
        }
    }

    fn operands(&mut self, lead: &Lead) {
        let leads = &mut self.leads;
        match lead.term.form() {
            Form::List(items) => leads.extend(items.iter().filter_map(|it| lead.item(None, it))),
            Form::Object(entries) => {
                let entry = |(key, value): &(Term, Term)| lead.item(key.as_text(), value);
                leads.extend(entries.iter().filter_map(entry))
            }
            Form::Struct(body) => {
                for (field, entry) in body.fields() {
                    leads.extend(lead.item(Some(field.name), &entry.value));
                }
            }
            Form::Attribute(part) => leads.push_back(lead.within(&part.0, Some(part.1.name()))),
            Form::Index(parts) => leads.push_back(lead.within(&parts[0], parts[1].as_text())),
            // A literal struct is wrapped in its list only as it is written.
            Form::Single { of, .. } => leads.push_back(lead.to(of)),
            Form::Choice { parts, .. } => leads.extend(parts[1..].iter().map(|it| lead.to(it))),
            Form::When(parts) => leads.push_back(lead.to(&parts[1])),
            Form::Fallback { candidates, .. } => {
                leads.extend(candidates.iter().map(|it| lead.to(it)))
            }
            Form::For(each) => {
                let collection = each.collection.clone();
                self.loops.push((each.variables.clone(), collection));
                leads.extend(lead.item(None, &each.value));
            }
            Form::Call(call) => self.arguments(call, lead),
            form @ (Form::Template(_) | Form::Raw(_)) => {
                form.for_each_child(&mut |part| leads.push_back(lead.operand(part)))
            }
            _ => {}
        }
    }

    fn arguments(&mut self, call: &Call, lead: &Lead) {
        let (leads, arguments) = (&mut self.leads, call.arguments.iter());
        if let ("lookup", [map, key, default]) = (call.function.name, &call.arguments[..]) {
            return leads.extend([lead.within(map, key.as_text()), lead.to(default)]);
        }
        let whole = |argument| Lead {
            path: Vec::new(),
            ..lead.to(argument)
        };
        match call.function.literals {
            Literals::Same => leads.extend(arguments.map(|it| lead.to(it))),
            Literals::Encoded => leads.extend(arguments.map(whole)),
            Literals::Operands => leads.extend(arguments.map(|it| lead.operand(it))),
            Literals::AfterPath => leads.extend(arguments.skip(1).map(|it| lead.operand(it))),
        }
    }
}
