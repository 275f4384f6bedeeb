//! The sentences, the reply and the note.

use limits::explain::{Case, Course, Doing, Met, Outcome};
use limits::verdict::{Standing, Verdict};
use limits::{Call, Cause, Confidence, Moment, Observed, Scope, Span, Wait, Zone};
use strum::VariantNames;

use super::{EPOCH, exchange, observed, profile};

const START: Moment = Moment(EPOCH * 1000);

/// A chat call refused by the organization's window, judged as `change` says.
fn with_case<T>(change: impl FnOnce(&mut Verdict), own_places: u64, read: impl FnOnce(Case<'_>) -> T) -> T {
    let headers = ["x-request-id: req_1", "x-ratelimit-limit: 120", "x-ratelimit-remaining: 0", "retry-after: 2"];
    let body = r#"{"code":"rate_limit_exceeded","details":"organization","message":"See db7.internal and cust-9."}"#;
    let observed = Observed {
        method: "POST".into(),
        path: "/v1/agents/a/threads/t/chat".into(),
        request_headers: [("x-sp-end-user", "acme"), ("authorization", "Bearer sk-0123456789abcdefWXYZ")]
            .into_iter()
            .collect(),
        ..observed(429, &headers, body)
    };
    let profile = profile("priors");
    let exchange = exchange(&profile, &observed);
    let call = Call::new(&profile, &exchange);
    let mut verdict = Verdict::alone(&call).unwrap();
    verdict.standings =
        vec![Standing { meter: "chat".into(), scope: Scope::Organization, limit: 120, counted: Some(120) }];
    change(&mut verdict);
    read(Case { call: &call, verdict: &verdict, customer: Some("acme"), own_places: Some(own_places) })
}

fn course(outcome: Outcome) -> Course {
    let met = |count, is_doubted| Met { count, is_doubted };
    let causes = [(Cause::OrgWindow, met(6, false)), (Cause::SubjectConcurrency, met(1, true))].into();
    Course { span: Span::starting(START, Wait::minutes(2)), causes, outcome }
}

fn causes() -> impl Iterator<Item = Cause> {
    Cause::VARIANTS.iter().map(|name| name.parse().unwrap())
}

#[test]
fn a_shared_window_is_the_customers_doing_only_if_they_held_most_of_it() {
    let words = with_case(|_| {}, 6, |case| case.explain());
    assert_eq!(words.sentence, "The organization's chat window was full: 120 of 120 in 60 s.");
    assert_eq!(words.doing_sentence, "acme held 6 of the 120 places, so other traffic caused this.");
    assert_eq!(words.waiting_sentence, "Waiting helps: a retry could pass after 2 s.");
    assert_eq!(with_case(|_| {}, 61, |case| case.explain().doing), Doing::Customer);
}

#[test]
fn evidence_is_marked_reported_or_counted() {
    let evidence = with_case(|_| {}, 6, |case| case.explain().evidence);
    let lines: Vec<_> = evidence.iter().map(|sign| format!("{}: {}", sign.basis, sign.text)).collect();
    assert!(lines.contains(&"reported: 0 of 120 left for the organization".into()), "{lines:?}");
    assert!(lines.contains(&"counted: 120 of 120 chat calls in 60 s for the organization".into()), "{lines:?}");
}

#[test]
fn the_reply_covers_the_whole_incident_and_whether_it_has_ended() {
    let reply = |outcome| with_case(|_| {}, 6, |case| case.reply(Some(&course(outcome)), &"CET".parse().unwrap()));
    let ended = reply(Outcome::Ended(START + Wait::minutes(3)));
    assert!(
        ended.contains("7 of your requests were turned down on 4 March 2026 between 11:15 and 11:17 CET."),
        "{ended}"
    );
    let reasons: Vec<_> = ended.lines().filter(|line| line.starts_with("- ")).collect();
    assert_eq!(
        reasons,
        [
            "- 6 because our service as a whole was handling more requests than its limit allows. Your own use did not cause that.",
            "- 1 most likely because you already had as many answers in progress as one account can have."
        ]
    );
    assert!(ended.contains("wait a moment") && ended.contains("let one answer finish"), "{ended}");
    assert!(ended.contains("This has ended: we saw it last at 11:18 CET."), "{ended}");
    assert!(reply(Outcome::Ongoing).contains("still be going on"));
    assert!(reply(Outcome::Unknown).contains("cannot yet confirm"));
}

#[test]
fn every_reply_is_hedged_unless_certain_and_names_nothing_of_ours() {
    for (cause, confidence) in causes()
        .flat_map(|cause| [Confidence::Certain, Confidence::Likely, Confidence::Ambiguous].map(|sure| (cause, sure)))
    {
        let change = |verdict: &mut Verdict| (verdict.cause, verdict.confidence) = (cause, confidence);
        let course =
            Course { causes: [(cause, Met { count: 7, is_doubted: false })].into(), ..course(Outcome::Ongoing) };
        let reply = with_case(change, 6, |case| case.reply(Some(&course), &Zone::UTC));
        assert_eq!(reply.contains("most likely"), confidence != Confidence::Certain, "{reply}");
        for private in ["cust-9", "internal", "WXYZ", "Priors", "120", "/v1/"] {
            assert!(!reply.contains(private) || (private, cause) == ("120", Cause::SubjectWindow), "{reply}");
        }
    }
}

#[test]
fn every_cause_has_a_sentence_and_a_remedy_of_its_own() {
    let words: Vec<_> =
        causes().map(|cause| with_case(|verdict| verdict.cause = cause, 6, |case| case.explain())).collect();
    for (index, one) in words.iter().enumerate() {
        assert!(
            words[..index].iter().all(|other| other.sentence != one.sentence && other.remedy != one.remedy),
            "{one:?}"
        );
    }
}

#[test]
fn both_causes_are_named_where_two_fit() {
    let change = |verdict: &mut Verdict| {
        (verdict.confidence, verdict.alternative) = (Confidence::Ambiguous, Some(Cause::OrgConcurrency));
    };
    let (words, reply) = with_case(change, 6, |case| (case.explain(), case.reply(None, &Zone::UTC)));
    assert!(words.sentence.starts_with("Possibly the organization's chat window"));
    let by_customer = |verdict: &mut Verdict| {
        (verdict.confidence, verdict.alternative) = (Confidence::Ambiguous, Some(Cause::SubjectWindow));
    };
    assert_eq!(with_case(by_customer, 6, |case| case.explain().doing), Doing::Unknown);
    assert!(words.otherwise.unwrap().contains("answers running"));
    assert!(reply.contains("cannot be sure") && reply.contains(", or our service"), "{reply}");
}

#[test]
fn the_note_for_engineers_has_the_request_the_evidence_and_the_remedy() {
    let note = with_case(|_| {}, 6, |case| case.note(&[("Connection", "prod".into())]));
    for part in [
        "Cause: org_window (certain)",
        "Request id: req_1",
        "Connection: prod",
        "- Retry-After 2 s (reported)",
        "Remedy: ",
    ] {
        assert!(note.contains(part), "{note}");
    }
}
