//! What support types into search.

use limits::phrase::Phrase;
use limits::{Moment, Wait, Zone};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read(text: &str) -> Phrase {
    Phrase::read(text, "2026-07-15T12:00:00Z".parse().unwrap(), Zone::UTC)
}

/// The middle of each time that the text can mean, up to two.
fn middles(text: &str) -> Vec<String> {
    let middle = |span: &limits::Span| Moment((span.from.0 + span.to.0) / 2).utc().format("%m-%d %H:%M").to_string();
    read(text).times.iter().take(2).map(middle).collect()
}

#[test]
fn a_customer_is_told_from_the_time_and_the_filler() {
    for text in ["cust-5747 around 9:00", "cust-5747 saw errors around nine", "at 9, cust-5747?"] {
        assert_eq!(read(text).terms, ["cust-5747"], "{text}");
        assert_eq!(middles(text), ["07-15 09:00", "07-14 21:00"], "{text}");
    }
}

#[test]
fn a_time_is_read_in_its_own_zone() {
    for (text, middle) in [
        ("yesterday 21:15 CET", "07-14 19:15"),
        ("2026-01-10 21:15 cet", "01-10 20:15"),
        ("yesterday 9:15 pm America/New_York", "07-15 01:15"),
        ("2026-07-01T08:00:00.250+05:30", "07-01 02:30"),
        ("2026-07-01T08:00:00Z", "07-01 08:00"),
        ("3 Jul 14:00 UTC-7", "07-03 21:00"),
        ("December 31st 2025 at 9am +0100", "12-31 08:00"),
        ("today 08:30", "07-15 08:30"),
        ("yesterday noon", "07-14 12:00"),
        ("20 minutes ago", "07-15 11:40"),
    ] {
        assert_eq!((middles(text), read(text).terms), (vec![middle.into()], vec![]), "{text}");
    }
}

#[test]
fn a_day_alone_is_the_whole_day() {
    let day = read("monday").times[0];
    assert_eq!((day.from.to_string().as_str(), day.length()), ("2026-07-13T00:00:00.000Z", Wait::DAY));
}

#[test]
fn a_change_of_the_clocks_loses_no_time_and_misnames_none() {
    assert_eq!(middles("2025-10-26 02:30 CET"), ["10-26 01:30", "10-26 00:30"]);
    assert_eq!(middles("2026-03-29 02:30 CET"), ["03-29 01:30"]);
    for (day, zone, hours) in
        [("2026-03-29", "CET", 23), ("2025-10-26", "CET", 25), ("2025-09-07", "America/Santiago", 23)]
    {
        let phrase = Phrase::read(day, "2026-07-15T12:00:00Z".parse().unwrap(), zone.parse().unwrap());
        assert_eq!(phrase.times[0].length(), Wait::minutes(hours * 60), "{day}");
    }
    let incident = limits::Span::starting("2025-10-26T00:50:00Z".parse().unwrap(), Wait::minutes(20));
    assert_eq!("CET".parse::<Zone>().unwrap().during(incident), "on 26 October 2025 between 02:50 CEST and 02:10 CET");
}

#[test]
fn a_zone_is_read_in_any_case_and_reads_back_as_itself() {
    for (text, name, noon) in [
        ("europe/BERLIN", "Europe/Berlin", "14:00 CEST"),
        ("Asia/Calcutta", "Asia/Calcutta", "17:30 IST"),
        ("America/Sao_Paulo", "America/Sao_Paulo", "09:00 UTC-03:00"),
        ("utc+5:45", "+05:45", "17:45 UTC+05:45"),
        ("z", "UTC", "12:00 UTC"),
    ] {
        let zone: Zone = text.parse().unwrap();
        assert_eq!([zone.to_string(), zone.minute("2026-07-15T12:00:00Z".parse().unwrap())], [name, noon]);
        assert_eq!(name.parse(), Ok(zone));
    }
    assert!("Etc/Unknown".parse::<Zone>().is_err());
}

#[test]
fn a_name_or_an_id_is_no_time() {
    for text in ["req_c07bfbce1938", "5747", "Japan", "pt", "9f3a", "顧客-7", "25:99"] {
        assert_eq!((read(text).terms, read(text).times), (vec![text.into()], vec![]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_times_in_order(text in "((around|ago|pm|dec|utc|t|[0-9]{1,12}|[-+:.]|y|é) ?){0,8}") {
        prop_assert!(read(&text).times.is_sorted_by(|a, b| a.from >= b.from));
    }
}
