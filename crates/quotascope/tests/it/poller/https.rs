//! Polls of a vendor behind HTTPS.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::Duration;

use super::reading;
use crate::app::App;
use crate::tls::{new_identity, secure};

const PATIENCE: Duration = Duration::from_secs(60);
const ANSWER: &str = "HTTP/1.1 200 OK\r\nx-ratelimit-limit: 60\r\nx-ratelimit-remaining: 18\r\n\
    x-ratelimit-reset: 600\r\ncontent-length: 2\r\nconnection: close\r\n\r\n{}";

#[test]
fn a_key_goes_over_https_only_to_a_vendor_that_the_platform_trusts() {
    let (identity, listener) = (new_identity(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("https://localhost:{}", listener.local_addr().unwrap().port());
    let mut app = App::new();
    let (own_roots, other_roots) = (app.file("own.pem", &identity), app.file("other.pem", new_identity()));
    let (heads, received) = mpsc::channel();
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten().take(2) {
            let mut vendor = secure(socket, &identity);
            let lines = BufReader::new(&mut vendor).lines().map_while(Result::ok);
            heads.send(lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>()).unwrap();
            _ = vendor.write_all(ANSWER.as_bytes());
        }
    });

    app.env("KEY", "a-key-of-some-length");
    app.env("SSL_CERT_FILE", &other_roots);
    let added = app.add("c", "generic", &url, &["--key-env", "KEY", "--poll-path", "/me"]);
    assert!(added.err.contains("certificate"), "{added:?}");
    assert!(received.recv_timeout(PATIENCE).unwrap().is_empty());

    app.env("SSL_CERT_FILE", &own_roots);
    app.ok(&["connection", "test", "c"]);
    assert!(received.recv_timeout(PATIENCE).unwrap().contains(&"authorization: Bearer a-key-of-some-length".into()));
    assert_eq!(reading(&app, "requests")["used"], 42);
}
