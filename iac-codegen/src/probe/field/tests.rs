use super::*;

/// The rule that probing arrives at for a made-up validator.
fn probed(is_number: bool, validator: impl Fn(&str) -> Vec<Complaint>) -> Rule {
    let mut field = Field::new(is_number);
    let ask = |field: &mut Field, samples: Vec<Sample>| {
        for sample in samples {
            let text = match sample {
                Sample::Filled(length) => "a".repeat(length),
                _ => sample.spelling().unwrap(),
            };
            field.record(sample, validator(&text));
        }
    };
    ask(
        &mut field,
        vec![Sample::junk(0, is_number), Sample::opposite(0, is_number)],
    );
    field.guess();
    let challenges = field.challenges();
    ask(&mut field, challenges);
    field.judge();
    field.rule
}

fn unless(is_good: bool, complaints: &[Complaint]) -> Vec<Complaint> {
    if is_good {
        Vec::new()
    } else {
        complaints.to_vec()
    }
}

fn listed(values: &[&str]) -> Complaint {
    Complaint::OneOf(values.iter().map(|it| (*it).to_owned()).collect())
}

#[test]
fn what_a_message_leaves_out_is_found() {
    let rule = probed(false, |it| {
        unless(
            ["", "on", "off"].contains(&&*it.to_lowercase()),
            &[listed(&["OFF", "ON"])],
        )
    });
    assert_eq!(rule.one_of, ["OFF", "ON"]);
    assert!(rule.ignore_case);
    assert_eq!(rule.also, [String::new()].into());
}

#[test]
fn a_range_keeps_its_exceptions_and_goes_if_its_edge_is_wrong() {
    let stated = Bounds::new(Some(5.0), Some(10.0));
    let accepting = |max: i64| {
        probed(true, |it| {
            let number: i64 = it.parse().unwrap();
            unless(
                number == -1 || (5..=max).contains(&number),
                &[Complaint::Range(stated)],
            )
        })
    };
    let rule = accepting(10);
    assert_eq!((rule.range, rule.also), (stated, ["-1".to_owned()].into()));
    assert!(accepting(11).is_empty() && accepting(9).is_empty());
}

#[test]
fn only_what_fails_every_alternative_is_refused() {
    let arn = Complaint::Format(Format::Arn);
    let rule = probed(false, |it| {
        unless(
            it.starts_with("arn:") || it == "auto",
            &[arn.clone(), listed(&["auto"])],
        )
    });
    assert_eq!(
        (rule.format, rule.also),
        (Some(Format::Arn), ["auto".to_owned()].into())
    );
    assert!(rule.one_of.is_empty());
    assert!(probed(false, |_| vec![arn.clone(), Complaint::Other]).is_empty());
}

#[test]
fn a_format_goes_if_a_near_miss_passes() {
    let cidr = [Complaint::Format(Format::Cidr)];
    assert!(probed(false, |it| unless(it.starts_with("10."), &cidr)).is_empty());
    assert_eq!(
        probed(false, |it| unless(it.contains('/'), &cidr)).format,
        Some(Format::Cidr)
    );
}
