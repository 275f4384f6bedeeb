//! Vendors behind HTTPS. Linux only, where `SSL_CERT_FILE` names the platform's roots.

use std::io::{BufRead, BufReader, Write};
use std::process::Command;
use std::{env, fs};

use limits::Ending;

use super::rig::{GET, OK, Peer, Rig};
use crate::tls::{new_identity, secure};

/// Holds the vendor's key and certificate, in the copy of this process that trusts them.
const IDENTITY: &str = "QUOTASCOPE_TEST_IDENTITY";

/// Calls the vendor as `host`. Gives the request line that it read, if the handshake got that far, and the client.
fn call(rig: &Rig, host: &str, identity: &str) -> (Option<String>, Peer) {
    rig.point("acme", &format!("https://{}/v1", rig.vendor_host().replace("127.0.0.1", host)));
    let client = rig.client(GET);
    let mut vendor = secure(rig.accept().0.into_inner(), identity);
    let line = BufReader::new(&mut vendor).lines().next().and_then(Result::ok);
    if line.is_some() {
        vendor.write_all(OK.as_bytes()).expect("to answer");
    }
    (line, client)
}

#[test]
fn https_reaches_only_a_vendor_that_the_platform_trusts_under_that_name() {
    // A running process cannot safely change its environment, so the test runs itself again.
    let Ok(identity) = env::var(IDENTITY) else {
        let (identity, roots) = (new_identity(), tempfile::NamedTempFile::new().unwrap());
        fs::write(&roots, &identity).unwrap();
        let run = Command::new(env::current_exe().unwrap())
            .args(["--exact", "tap::tls::https_reaches_only_a_vendor_that_the_platform_trusts_under_that_name"])
            .env(IDENTITY, identity)
            .env("SSL_CERT_FILE", roots.path())
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&run.stdout);
        assert!(printed.contains("ok. 1 passed"), "{printed}");
        return;
    };
    let rig = Rig::new();
    for (host, identity) in [("localhost", &new_identity()), ("127.0.0.1", &identity)] {
        let (line, mut client) = call(&rig, host, identity);
        assert_eq!(line, None);
        assert!(client.fails(502, "tls_failed").contains("invalid peer certificate"));
        assert_eq!(rig.ended(), (0, Ending::Unsent));
    }
    let (line, mut client) = call(&rig, "localhost", &identity);
    assert_eq!(line.as_deref(), Some("GET /v1/x HTTP/1.1"));
    client.gets(OK);
    assert_eq!(rig.ended(), (200, Ending::Complete));
    rig.settle();
}
