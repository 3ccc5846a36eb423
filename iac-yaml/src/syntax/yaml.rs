//! YAML, with anchors and merge keys.

use std::collections::{BTreeMap, HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput, Tag};

use super::{Fault, Node, Result, Stream, Style, Value, comments, repeated_key};

/// As for JSON.
const MAX_DEPTH: usize = 128;
/// How many nodes the aliases of a file may stand for. A few lines can stand for billions.
const MAX_ALIASED: usize = 1_000_000;

pub(super) fn stream(text: &str) -> Result<Stream> {
    let mut reader = Reader {
        events: Parser::new_from_str(text),
        anchors: HashMap::new(),
        scalars: Vec::new(),
        nodes: 0,
        aliased: 0,
        deepest: 0,
    };
    let documents = reader.documents().map_err(|mut fault| {
        let line = text.lines().nth(fault.line.saturating_sub(1));
        let mut before = text.lines().take(fault.line);
        if line.is_some_and(|line| line.contains("{{"))
            || before.any(|line| line.trim_start().starts_with("{{"))
        {
            fault.message +=
                "; it looks like a Helm template, so render it with `helm template` first";
        }
        fault
    })?;
    let comments = comments::between(&reader.scalars, text);
    Ok(Stream {
        documents,
        comments,
    })
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored>,
    /// Where a `#` starts no comment.
    scalars: Vec<(Span, ScalarStyle)>,
    /// How many nodes there are so far, with aliases written out.
    nodes: usize,
    aliased: usize,
    /// The greatest depth reached inside the current node.
    deepest: usize,
}

#[derive(Clone)]
struct Anchored {
    node: Node,
    size: usize,
    height: usize,
}

impl<'a> Reader<'a> {
    fn documents(&mut self) -> Result<Vec<Node>> {
        let mut documents = Vec::new();
        loop {
            match self.event()?.0 {
                Event::StreamEnd => return Ok(documents),
                Event::DocumentStart(_) => documents.extend(self.node(0)?),
                _ => {}
            }
        }
    }

    fn event(&mut self) -> Result<(Event<'a>, usize)> {
        match self.events.next_event() {
            Some(Ok((event, span))) => {
                if let Event::Scalar(text, style, ..) = &event
                    && text.contains('#')
                {
                    self.scalars.push((span, *style));
                }
                Ok((event, span.start.line()))
            }
            Some(Err(error)) => Err(Fault {
                line: error.marker().line(),
                message: format!("this is not valid YAML: {}", error.info()),
            }),
            None => Ok((Event::StreamEnd, 0)),
        }
    }

    /// The next node, or `None` at the end of a collection.
    fn node(&mut self, depth: usize) -> Result<Option<Node>> {
        let (event, line) = self.event()?;
        let (nodes_before, deepest_before) = (self.nodes, self.deepest);
        self.deepest = 0;
        self.grow(1, depth, line)?;
        let (anchor, value) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                (anchor, Some(scalar(&text, style, tag.as_deref())))
            }
            Event::SequenceStart(anchor, _) => (anchor, Some(self.sequence(depth + 1)?)),
            Event::MappingStart(anchor, _) => (anchor, Some(self.mapping(depth + 1)?)),
            Event::Alias(anchor) => (0, Some(self.alias(anchor, depth, line)?)),
            _ => (0, None),
        };
        let node = value.map(|value| Node::new(line, value));
        if let Some(node) = node.as_ref().filter(|_| anchor != 0) {
            let anchored = Anchored {
                node: node.clone(),
                size: self.nodes - nodes_before,
                height: self.deepest - depth,
            };
            self.anchors.insert(anchor, anchored);
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn grow(&mut self, nodes: usize, depth: usize, line: usize) -> Result<()> {
        self.nodes += nodes;
        self.deepest = self.deepest.max(depth);
        let message = if depth > MAX_DEPTH {
            format!("this is nested more than {MAX_DEPTH} levels deep")
        } else if self.aliased > MAX_ALIASED {
            format!("the aliases up to here stand for more than {MAX_ALIASED} values")
        } else {
            return Ok(());
        };
        Err(Fault { line, message })
    }

    fn alias(&mut self, anchor: usize, depth: usize, line: usize) -> Result<Value> {
        let Some(Anchored { node, size, height }) = self.anchors.get(&anchor).cloned() else {
            let message = "this alias is inside the value that it stands for".to_owned();
            return Err(Fault { line, message });
        };
        self.aliased += size;
        self.grow(size, depth + height, line)?;
        Ok(node.value)
    }

    fn sequence(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        while let Some(item) = self.node(depth)? {
            items.push(item);
        }
        Ok(Value::List(items.into()))
    }

    /// As for kubectl, `<<` replaces the keys that stand before it, and gives way to those after it.
    fn mapping(&mut self, depth: usize) -> Result<Value> {
        let (mut entries, mut written) = (BTreeMap::new(), HashSet::new());
        let mut put = |name: &str, mut node: Node| {
            let earlier = entries.get(name).map(|it: &Node| it.position);
            node.position = earlier.unwrap_or(entries.len());
            entries.insert(name.to_owned(), node);
        };
        while let Some(key) = self.node(depth)? {
            let Value::Scalar(name, style) = &key.value else {
                return Err(key.fault("a key must be text"));
            };
            let value = self.node(depth)?.map_or(Value::Null, |node| node.value);
            let node = Node {
                key_style: style.clone(),
                ..Node::new(key.line, value)
            };
            if &**name == "<<" && *style != Style::Text {
                let sources = node.as_list().unwrap_or(std::slice::from_ref(&node));
                for source in sources.iter().rev() {
                    let more = source
                        .as_map()
                        .ok_or_else(|| source.fault("`<<` merges only mappings"))?;
                    let mut more = Vec::from_iter(more);
                    more.sort_by_key(|(_, node)| node.position);
                    more.into_iter()
                        .for_each(|(name, node)| put(name, node.clone()));
                }
            } else if written.insert(name.clone()) {
                put(name, node);
            } else {
                return Err(key.fault(repeated_key(name)));
            }
        }
        Ok(Value::Map(entries.into()))
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let style = match tag {
        Some(tag) if tag.is_yaml_core_schema() => match tag.suffix.as_str() {
            "null" => return Value::Null,
            "str" => Style::Text,
            name => Style::Tagged(format!("!!{name}").into()),
        },
        Some(tag) => Style::Tagged(tag.to_string().into()),
        None if style != ScalarStyle::Plain => Style::Text,
        None if matches!(text, "" | "~" | "null" | "Null" | "NULL") => return Value::Null,
        None => Style::Plain,
    };
    Value::Scalar(text.into(), style)
}
