//! The vendor's side of HTTPS, under a certificate for `localhost` that signs itself.

use std::net::TcpStream;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// A certificate and its key. On Linux, a process trusts it if `SSL_CERT_FILE` names a file with it.
pub fn new_identity() -> String {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).expect("a certificate");
    made.cert.pem() + &made.signing_key.serialize_pem()
}

pub fn secure(socket: TcpStream, identity: &str) -> StreamOwned<ServerConnection, TcpStream> {
    let certificate = CertificateDer::from_pem_slice(identity.as_bytes()).expect("a certificate");
    let key = PrivateKeyDer::from_pem_slice(identity.as_bytes()).expect("a key");
    let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .expect("TLS versions")
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key);
    StreamOwned::new(ServerConnection::new(Arc::new(config.expect("a TLS setup"))).expect("a TLS session"), socket)
}
