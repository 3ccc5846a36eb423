//! What is learnt of one text or number: first a guess at its rule, then attempts to disprove it.

use super::azure::Template;
use super::message::Complaint;
use super::sample::Sample;
use crate::rule::{Bounds, Format, Rule};

/// Values that a validator may let through without saying so.
const HIDDEN_TEXTS: [&str; 4] = ["", "*", "-1", "0"];
const HIDDEN_NUMBERS: [f64; 2] = [-1.0, 0.0];
/// A longer maximum is left out rather than tested.
const LONGEST: f64 = 200_000.0;

#[derive(Default)]
pub(super) struct Field {
    pub is_number: bool,
    /// Its complaints name its whole path.
    pub is_named: bool,
    pub rule: Rule,
    template: Option<Template>,
    answers: Vec<(Sample, Vec<Complaint>)>,
}

impl Field {
    pub fn new(is_number: bool) -> Self {
        Self {
            is_number,
            ..Self::default()
        }
    }

    /// Keeps the provider's latest answer to `sample`.
    pub fn record(&mut self, sample: Sample, complaints: Vec<Complaint>) {
        self.answers.retain(|(earlier, _)| *earlier != sample);
        self.answers.push((sample, complaints));
    }

    pub fn complaints(&self, sample: &Sample) -> Option<&[Complaint]> {
        let answer = self.answers.iter().find(|(tried, _)| tried == sample);
        answer.map(|(_, complaints)| complaints.as_slice())
    }

    /// Makes the rule that the answers so far suggest.
    pub fn guess(&mut self) {
        let answers = std::mem::take(&mut self.answers);
        self.rule = Rule::default();
        for (_, complaints) in &answers {
            self.learn(complaints);
        }
        self.answers = answers;

        let rule = &mut self.rule;
        rule.length.max = rule.length.max.filter(|max| *max <= LONGEST);
        rule.length.min = rule.length.min.filter(|min| *min <= LONGEST);
        // These are a provider's way to say that there is no limit.
        rule.range.max = rule.range.max.filter(|max| *max != f64::from(i32::MAX));
        rule.range.min = rule.range.min.filter(|min| *min != f64::from(i32::MIN));
        self.rule = std::mem::take(rule).tidy();
    }

    /// A validator with alternatives complains once for each, and so does one with several demands.
    /// So a refusal only shows that a good value would answer at least one of its complaints.
    fn learn(&mut self, complaints: &[Complaint]) {
        let (mut listed, mut others) = (Vec::new(), Vec::new());
        for complaint in complaints {
            match complaint {
                Complaint::OneOf(values) => listed.extend(values.iter().cloned()),
                other => others.push(other.clone()),
            }
        }
        let Some(mut listed) = self.spelt(listed) else {
            return;
        };
        let mut others = others.into_iter();
        let Some(first) = others.next() else {
            if listed.first().is_some_and(String::is_empty) {
                self.rule.also.insert(listed.remove(0));
            }
            if self.rule.one_of.is_empty() {
                self.rule.one_of = listed;
            }
            return;
        };
        let rule = &mut self.rule;
        match (others.try_fold(first, either), self.is_number) {
            (Some(Complaint::Range(bounds)), true) => rule.range = rule.range.overlap(bounds),
            (Some(Complaint::Whole), true) => rule.whole = true,
            (Some(Complaint::Length(bounds)), false) => rule.length = rule.length.overlap(bounds),
            (Some(Complaint::Format(format)), false) => rule.format = Some(format),
            (Some(Complaint::Id(template)), false) => {
                rule.identifies = Some(template.kind.clone());
                self.template = Some(template);
            }
            _ => return,
        }
        rule.also.extend(listed);
    }

    /// Sorted and each once, unless one does not suit the field's type.
    fn spelt(&self, mut values: Vec<String>) -> Option<Vec<String>> {
        if self.is_number {
            let parse = |it: &String| it.parse::<f64>().ok().filter(|it| it.abs() < 1e15);
            let mut numbers = values.iter().map(parse).collect::<Option<Vec<_>>>()?;
            numbers.sort_by(f64::total_cmp);
            values = numbers.iter().map(f64::to_string).collect();
        } else {
            values.sort();
        }
        values.dedup();
        Some(values)
    }

    pub fn sample(&self, value: &str) -> Sample {
        match value.parse() {
            Ok(number) if self.is_number => Sample::Number(number),
            _ => Sample::text(value),
        }
    }

    /// A value that is likely to draw no complaint.
    pub fn good(&self) -> Option<Sample> {
        let rule = &self.rule;
        let formatted = rule.format.map(|format| match format {
            Format::Arn => "arn:aws:iam::123456789012:role/a",
            Format::Cidr => "10.0.0.0/16",
            Format::Json => "{}",
        });
        let example = self.template.as_ref().map(|it| it.example.as_str());
        let text = rule
            .one_of
            .first()
            .map(String::as_str)
            .or(formatted)
            .or(example);
        let number = rule.range.min.or(rule.range.max).map(Sample::Number);
        text.map(|text| self.sample(text)).or(number)
    }

    /// The values whose answers could disprove the rule. Those of `one_of` are not among them.
    pub fn challenges(&self) -> Vec<Sample> {
        let mut samples = self.hidden();
        samples.retain(|sample| self.without_refusal(sample) != self.rule);
        samples.extend(self.other_case());
        samples.extend(self.edges(0.0).into_iter().chain(self.edges(1.0)));
        let near_misses: &[&str] = match self.rule.format {
            Some(Format::Arn) => &["alias/a"],
            Some(Format::Cidr) => &["10.0.0.1"],
            Some(Format::Json) => &["{a: b}", "a: b"],
            None => &[],
        };
        samples.extend(near_misses.iter().copied().map(Sample::text));
        if let Some(template) = &self.template {
            samples.push(Sample::text(&template.example));
            samples.extend(template.strangers().map(Sample::Text));
        }
        let mut distinct = Vec::new();
        for sample in samples {
            if !distinct.contains(&sample) {
                distinct.push(sample);
            }
        }
        distinct
    }

    /// Loosens the rule until it refuses nothing that the provider accepted. Drops a part whose
    /// own edge was refused, as the complaint was then about something else, such as a map's key.
    pub fn judge(&mut self) {
        let is_accepted = |sample: &Sample| self.complaints(sample).is_some_and(<[_]>::is_empty);
        let ignore_case = self.other_case().iter().any(is_accepted);
        let hidden = self.hidden().into_iter().filter(is_accepted);
        let hidden = Vec::from_iter(hidden.filter(|it| self.without_refusal(it) != self.rule));
        let edges = self.edges(0.0);
        let at_edges = edges.iter().filter_map(|it| self.complaints(it));
        let is_misread = at_edges
            .into_iter()
            .any(|complaints| matches!(complaints, [Complaint::Range(_) | Complaint::Length(_)]));
        let is_no_kind = self.template.as_ref().is_some_and(|template| {
            let strangers = template.strangers().map(Sample::Text);
            !is_accepted(&Sample::text(&template.example)) || strangers.iter().any(is_accepted)
        });

        // So many exceptions mean that the provider was not looking, or has a wider alternative.
        if hidden.len() < HIDDEN_TEXTS.len() - 1 {
            self.rule
                .also
                .extend(hidden.iter().filter_map(Sample::spelling));
        }
        self.rule.ignore_case = ignore_case;
        if is_misread {
            (self.rule.range, self.rule.length) = Default::default();
        }
        if is_no_kind {
            self.rule.identifies = None;
        }
        for (sample, complaints) in &self.answers {
            if complaints.is_empty() {
                self.rule = self.without_refusal(sample);
            }
        }
        self.rule = std::mem::take(&mut self.rule).tidy();
    }

    fn hidden(&self) -> Vec<Sample> {
        match self.is_number {
            true => HIDDEN_NUMBERS.map(Sample::Number).to_vec(),
            false => HIDDEN_TEXTS.map(Sample::text).to_vec(),
        }
    }

    /// An allowed value with the case of each letter changed.
    fn other_case(&self) -> Option<Sample> {
        let flip = |c: char| match c.is_ascii_uppercase() {
            true => c.to_ascii_lowercase(),
            false => c.to_ascii_uppercase(),
        };
        let listed = &self.rule.one_of;
        let mut flipped = listed.iter().map(|it| it.chars().map(flip).collect());
        flipped.find(|it| !listed.contains(it)).map(Sample::Text)
    }

    /// The values that are `beyond` each end of the range and of the length.
    fn edges(&self, beyond: f64) -> Vec<Sample> {
        let ends = |bounds: Bounds| {
            let min = bounds.min.map(|min| min - beyond);
            min.into_iter().chain(bounds.max.map(|max| max + beyond))
        };
        let lengths = ends(self.rule.length).map(|length| match length as usize {
            0 => Sample::text(""),
            length => Sample::Filled(length),
        });
        ends(self.rule.range)
            .map(Sample::Number)
            .chain(lengths)
            .collect()
    }

    /// The rule without the parts that refuse `sample`.
    fn without_refusal(&self, sample: &Sample) -> Rule {
        let mut rule = self.rule.clone();
        let spelling = sample.spelling();
        if spelling.as_ref().is_some_and(|it| rule.also.contains(it)) {
            return rule;
        }
        let text = spelling.as_deref();
        let is_listed = |text: &str| {
            let is_same =
                |it: &String| it == text || rule.ignore_case && it.eq_ignore_ascii_case(text);
            rule.one_of.iter().any(is_same)
        };
        if !text.is_some_and(is_listed) {
            rule.one_of.clear();
        }
        rule.format = rule
            .format
            .filter(|it| text.is_some_and(|text| has_format(text, *it)));
        let (bounds, size) = match sample {
            Sample::Number(number) => (&mut rule.range, *number),
            Sample::Text(text) => (&mut rule.length, text.len() as f64),
            Sample::Filled(length) => (&mut rule.length, *length as f64),
            Sample::Zero | Sample::Unknown => return self.rule.clone(),
        };
        if !bounds.contains(size) {
            *bounds = Bounds::default();
        }
        rule
    }
}

/// One complaint that a value answers if it answers either.
fn either(a: Complaint, b: Complaint) -> Option<Complaint> {
    match (a, b) {
        (Complaint::Range(a), Complaint::Range(b)) => Some(Complaint::Range(a.hull(b))),
        (Complaint::Length(a), Complaint::Length(b)) => Some(Complaint::Length(a.hull(b))),
        (a, b) => (a == b).then_some(a),
    }
}

/// Exact enough for the samples.
fn has_format(text: &str, format: Format) -> bool {
    match format {
        Format::Arn => text.starts_with("arn:"),
        Format::Cidr => text.contains('/'),
        Format::Json => serde_json::from_str::<serde_json::Value>(text).is_ok(),
    }
}

#[cfg(test)]
mod tests;
