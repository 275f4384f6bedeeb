//! The frame around every screen: range, zone, theme and history.

use sandbox::{Options, Server, Vendor};

use crate::harness::{Desktop, keys};

#[test]
fn back_restores_the_range() {
    let mut desktop = Desktop::start();
    let vendor = Server::start(Vendor::Secnd, Options::default()).unwrap();
    desktop.connect("prod", "secnd", &vendor.base_url(), None);
    let window = desktop.open();
    window.choose("Range", "Last 7 days");
    window.sees_in("main > header", "Last 7 days");
    window.choose("Range", "Last hour");
    window.sees_in("main > header", "Last hour");
    window.back();
    window.sees_in("main > header", "Last 7 days");
}

#[test]
fn a_typed_range_is_read_in_the_chosen_zone() {
    let mut desktop = Desktop::start();
    let vendor = Server::start(Vendor::Secnd, Options::default()).unwrap();
    desktop.connect("prod", "secnd", &vendor.base_url(), None);
    let window = desktop.open();
    window.choose("Range", "Between two times");
    window.fill("From", "2020-02-31 09:00");
    window.fill("To", "2020-03-01 10:30");
    window.press("To", keys::ENTER);
    window.sees("“2020-02-31 09:00” is not a time");

    window.fill("From", "2020-03-01 08:00");
    window.click("Show range");
    window.sees("1 Mar 2020, 08:00 to 10:30");
    window.click("UTC+9");
    window.sees("29 Feb 2020, 23:00 to 1 Mar 2020, 01:30");
}

#[test]
fn the_chosen_theme_is_remembered() {
    let mut desktop = Desktop::start();
    let window = desktop.open();
    let background = || window.run("return getComputedStyle(document.body).backgroundColor");
    let light = background();
    window.click("Dark theme");
    let dark = background();
    assert_ne!(light, dark);

    window.reload();
    window.sees_in("nav", "Overview");
    assert_eq!(background(), dark);
}
