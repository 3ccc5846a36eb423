//! From Terraform's own syntax.

use iac_hcl::{Kind, Part};

use super::comments::Comments;
use super::{Content, Entry, Expr, Head, Loop, MAX_DEPTH, number, too_deep};
use crate::{Place, Result};

struct Reader<'a> {
    /// Of the source's first line.
    place: &'a Place,
    line_starts: Vec<usize>,
    comments: Comments<'a>,
    depth: usize,
}

/// A file's entries. The comments after the last are an entry without a name.
pub fn file(source: &str, place: &Place) -> Result<Vec<Entry>> {
    let body =
        iac_hcl::parse_body(source).map_err(|it| place.on_line(it.line).error(it.message))?;
    let start = place.on_line(1);
    let mut reader = Reader::new(source, &start, &body.comments);
    let mut entries = reader.body(&body)?;
    let comments = reader.comments.before(source.len());
    if !comments.is_empty() {
        let place = place.on_line(reader.line(source.len()));
        entries.push(Entry {
            comments,
            ..Entry::new("", Content::Block(Vec::new()), place)
        });
    }
    Ok(entries)
}

type Parse = fn(&str) -> std::result::Result<iac_hcl::Expr, iac_hcl::Error>;

/// What `parse` finds in a string at `place`.
pub fn string(text: &str, parse: Parse, place: &Place) -> Result<Expr> {
    let parsed = parse(text).map_err(|it| place.error(it.message))?;
    Reader::new("", place, &[]).expression_apart(&parsed)
}

impl<'a> Reader<'a> {
    fn new(source: &'a str, place: &'a Place, comments: &[iac_hcl::Span]) -> Self {
        let line_starts = source.match_indices('\n').map(|(at, _)| at + 1).collect();
        Self {
            place,
            line_starts,
            comments: Comments::new(source, comments),
            depth: 0,
        }
    }

    fn line(&self, offset: usize) -> usize {
        self.place.line + self.line_starts.partition_point(|start| *start <= offset)
    }

    fn deeper<T>(&mut self, line: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep(&self.place.on_line(line)));
        }
        self.depth += 1;
        let found = read(self);
        self.depth -= 1;
        found
    }

    fn body(&mut self, body: &iac_hcl::Body) -> Result<Vec<Entry>> {
        let (mut attributes, mut blocks) = (
            body.attributes.iter().peekable(),
            body.blocks.iter().peekable(),
        );
        let mut entries = Vec::new();
        loop {
            let next_block = blocks.peek().map_or(usize::MAX, |block| block.span.start);
            entries.push(match attributes.next_if(|it| it.start < next_block) {
                Some(attribute) => self.attribute(attribute)?,
                None => match blocks.next() {
                    Some(block) => self.block(block)?,
                    None => return Ok(entries),
                },
            });
        }
    }

    fn attribute(&mut self, attribute: &iac_hcl::Attribute) -> Result<Entry> {
        let mut comments = self.comments.before(attribute.value.span.start);
        let value = Content::Value(self.expression(&attribute.value)?);
        comments.extend(self.comments.up_to_line_end(attribute.value.span.end));
        let place = self.place.on_line(self.line(attribute.start));
        Ok(Entry {
            comments,
            ..Entry::new(&attribute.name, value, place)
        })
    }

    fn block(&mut self, block: &iac_hcl::Block) -> Result<Entry> {
        let (mut comments, line) = (
            self.comments.before(block.span.start),
            self.line(block.span.start),
        );
        let mut body = self.deeper(line, |reader| reader.body(&block.body))?;
        let last = body
            .last_mut()
            .map_or(&mut comments, |last| &mut last.comments);
        last.extend(self.comments.before(block.span.end));
        comments.extend(self.comments.up_to_line_end(block.span.end));
        let entry = Entry::new(&block.kind, Content::Block(body), self.place.on_line(line));
        Ok(Entry {
            labels: block.labels.clone(),
            comments,
            ..entry
        })
    }

    fn expression(&mut self, source: &iac_hcl::Expr) -> Result<Expr> {
        self.deeper(self.line(source.span.start), |reader| {
            reader.expression_apart(source)
        })
    }

    fn several<'e>(
        &mut self,
        sources: impl IntoIterator<Item = &'e iac_hcl::Expr>,
    ) -> Result<Vec<Expr>> {
        sources.into_iter().map(|it| self.expression(it)).collect()
    }

    fn expression_apart(&mut self, source: &iac_hcl::Expr) -> Result<Expr> {
        let line = self.line(source.span.start);
        let leaf = |head| (head, Vec::new());
        let (head, parts) = match &source.kind {
            Kind::Null => leaf(Head::Null),
            Kind::Bool(value) => leaf(Head::Bool(*value)),
            Kind::Number(text) => leaf(Head::Number(
                number::plain(text).unwrap_or_else(|| text.clone()),
            )),
            Kind::Text(text) => leaf(Head::Text(text.clone())),
            Kind::Name(name) => leaf(Head::Name(name.clone())),
            Kind::Item => leaf(Head::Item),
            Kind::Template(parts) => return self.template(parts, line),
            Kind::Tuple(items) => (
                Head::List,
                self.items(items.iter().map(|it| vec![it]), source)?,
            ),
            Kind::Object(pairs) => {
                let parts =
                    self.items(pairs.iter().map(|(key, value)| vec![key, value]), source)?;
                return Ok(object(parts, line));
            }
            Kind::Attribute(of, name) => (
                Head::Index,
                vec![self.expression(of)?, Expr::text(name, line)],
            ),
            Kind::Index(parts) => (Head::Index, self.several(&**parts)?),
            Kind::Splat(parts) => (Head::Splat, self.several(&**parts)?),
            Kind::Call {
                name,
                arguments,
                expands_last,
            } => {
                let name = name.strip_prefix("core::").unwrap_or(name).to_owned();
                match (&*name, arguments.len(), expands_last) {
                    // A literal list's items are the arguments.
                    (_, _, true)
                        if matches!(arguments.last().map(|it| &it.kind), Some(Kind::Tuple(_))) =>
                    {
                        let mut parts = self.several(arguments)?;
                        let items = parts.pop().into_iter().flat_map(|list| list.parts);
                        (
                            Head::Call {
                                name,
                                spreads: false,
                            },
                            parts.into_iter().chain(items).collect(),
                        )
                    }
                    ("lookup", 2, false) => (Head::Index, self.several(arguments)?),
                    _ => (
                        Head::Call {
                            name,
                            spreads: *expands_last,
                        },
                        self.several(arguments)?,
                    ),
                }
            }
            Kind::Unary(symbol, operand) => match (*symbol, self.expression(operand)?) {
                (
                    "-",
                    Expr {
                        head: Head::Number(it),
                        ..
                    },
                ) if !it.starts_with('-') && it != "0" => leaf(Head::Number(format!("-{it}"))),
                (_, operand) => (Head::Unary(symbol), vec![operand]),
            },
            Kind::Binary(symbol, parts) => (Head::Binary(symbol), self.several(&**parts)?),
            Kind::Conditional(parts) => (Head::Conditional, self.several(&**parts)?),
            Kind::For(each) => {
                let parts = [
                    Some(&each.over.collection),
                    each.key.as_ref(),
                    Some(&each.value),
                    each.condition.as_ref(),
                ];
                let part = |it: Option<_>| it.map_or(Ok(absent(line)), |it| self.expression(it));
                (
                    for_head(&each.over, each.is_grouped),
                    parts.into_iter().map(part).collect::<Result<_>>()?,
                )
            }
        };
        Ok(Expr::new(head, parts, line))
    }

    /// The parts of each item in turn. The first of each has the item's comments.
    fn items<'e>(
        &mut self,
        items: impl Iterator<Item = Vec<&'e iac_hcl::Expr>>,
        whole: &iac_hcl::Expr,
    ) -> Result<Vec<Expr>> {
        let (mut parts, mut first) = (Vec::new(), 0);
        let has_lines = self.line(whole.span.start) != self.line(whole.span.end);
        for item in items {
            let (start, end) = (item[0].span.start, item[item.len() - 1].span.end);
            let before = self.comments.before(if has_lines { start } else { 0 });
            first = parts.len();
            parts.extend(self.several(item)?);
            if has_lines {
                parts[first].comments = [before, self.comments.up_to_line_end(end)].concat();
            }
        }
        if let Some(last) = parts.get_mut(first).filter(|_| has_lines) {
            last.comments.extend(self.comments.before(whole.span.end));
        }
        Ok(parts)
    }

    fn template(&mut self, parts: &[Part], line: usize) -> Result<Expr> {
        let mut part = |part: &Part| {
            self.deeper(line, |reader| {
                Ok(match part {
                    Part::Text(text) => Expr::text(text, line),
                    Part::Value(value) => reader.expression_apart(value)?,
                    Part::If(condition, yes, no) => {
                        let parts = [
                            reader.expression(condition)?,
                            reader.template(yes, line)?,
                            reader.template(no, line)?,
                        ];
                        Expr::new(Head::Conditional, parts.into(), line)
                    }
                    Part::For(over, body) => {
                        let parts = [
                            reader.expression(&over.collection)?,
                            absent(line),
                            reader.template(body, line)?,
                            absent(line),
                        ];
                        let texts = Expr::new(for_head(over, false), parts.into(), line);
                        Expr::call("join", vec![Expr::text("", line), texts], line)
                    }
                })
            })
        };
        Ok(Expr::template(
            parts.iter().map(&mut part).collect::<Result<_>>()?,
            line,
        ))
    }
}

fn absent(line: usize) -> Expr {
    Expr::new(Head::Absent, Vec::new(), line)
}

fn for_head(over: &iac_hcl::Loop, is_grouped: bool) -> Head {
    Head::For(Loop {
        key: over.key.clone(),
        value: over.value.clone(),
        is_grouped,
    })
}

/// Literal keys become text, and of two equal ones the later counts.
pub fn object(parts: Vec<Expr>, line: usize) -> Expr {
    let (mut pairs, mut positions) = (
        Vec::<Option<[Expr; 2]>>::new(),
        std::collections::HashMap::new(),
    );
    let mut parts = parts.into_iter();
    while let Some((mut key, value)) = parts.next().zip(parts.next()) {
        if let Some(name) = key.as_printed() {
            let earlier = positions
                .insert(name.clone(), pairs.len())
                .and_then(|at| pairs[at].take());
            key.comments.splice(
                ..0,
                earlier
                    .iter()
                    .flatten()
                    .flat_map(Expr::descendants)
                    .flat_map(|it| it.comments.clone()),
            );
            key.head = Head::Text(name);
        }
        pairs.push(Some([key, value]));
    }
    Expr::new(
        Head::Object,
        pairs.into_iter().flatten().flatten().collect(),
        line,
    )
}
