//! Ownership of a data directory: its lock, the address at which others reach the owner, and the threads that it runs.

use std::fs::{File, TryLockError};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use serde::{Deserialize, Serialize};

use super::Service;
use crate::settings::{self, DataDir};
use crate::{Error, Result, clock, courtesy, http, tap};

const LOCK_FILE: &str = "owner.lock";
const ADDRESS_FILE: &str = "owner.json";

/// How a service that keeps running is set up.
#[derive(Clone, Debug, Default)]
pub struct Resident {
    pub tap: tap::Options,
    /// Where the api listens for other machines and for scrapers.
    pub api: Option<SocketAddr>,
    pub is_demo: bool,
}

/// The lock of a data directory. The system frees it when its process dies.
pub struct Lock {
    dir: DataDir,
    _file: File,
}

/// How to reach the owner. The token is what makes the loopback port private: only the directory's user can read it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pub url: String,
    pub token: String,
    pub is_resident: bool,
}

/// A running service. Dropping it finishes the calls that others have begun, and stores everything.
pub struct Owner {
    service: Arc<Service>,
    runtime: Option<tokio::runtime::Runtime>,
    servers: Vec<http::Server>,
    threads: Vec<JoinHandle<()>>,
    lock: Lock,
}

impl Lock {
    /// None while another process has it.
    pub fn take(dir: &DataDir) -> Result<Option<Self>> {
        let path = dir.path().join(LOCK_FILE);
        // Reading is enough to lock a file, so an existing one serves in a read-only directory too.
        let file = File::open(&path)
            .or_else(|_| settings::private_file().append(true).open(&path))
            .map_err(Error::file("create", &path))?;
        match file.try_lock() {
            Ok(()) => {
                let lock = Self { dir: dir.clone(), _file: file };
                lock.withdraw_address();
                Ok(Some(lock))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Error::file("lock", &path)(error)),
        }
    }

    fn withdraw_address(&self) {
        // There is usually none.
        _ = std::fs::remove_file(Address::path(&self.dir));
    }
}

impl Address {
    /// None while the owner is starting or stopping.
    pub fn read(dir: &DataDir) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(Self::path(dir)).ok()?).ok()
    }

    fn path(dir: &DataDir) -> PathBuf {
        dir.path().join(ADDRESS_FILE)
    }
}

impl Owner {
    /// A tap that cannot start is no error here: it shows in [`Service::tap_state`].
    pub fn start(lock: Lock, resident: Option<Resident>) -> Result<Self> {
        let no_threads = |error| Error::unavailable(format!("Quotascope cannot start its threads: {error}."));
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("service")
            .enable_all()
            .build()
            .map_err(no_threads)?;
        let service = Arc::new(Service::new(lock.dir.clone(), resident, runtime.handle().clone())?);
        let mut owner =
            Self { service: service.clone(), runtime: Some(runtime), servers: Vec::new(), threads: Vec::new(), lock };

        let (token, caps) = (settings::random_token(), http::Caps::default());
        let local = http::Server::start(&service, (Ipv4Addr::LOCALHOST, 0).into(), Some(&token), caps)?;
        let address =
            Address { url: format!("http://{}", local.address()), token, is_resident: service.resident.is_some() };
        owner.servers.push(local);

        if let Some(resident) = &service.resident {
            owner
                .servers
                .extend(resident.api.map(|address| http::Server::start(&service, address, None, caps)).transpose()?);
            let (started, is_tapping) = (clock::now(), service.start_tap().is_ok());
            owner.spawn("recorder", Service::keep_recording).map_err(no_threads)?;
            let derive = move |service: &Service| {
                if is_tapping {
                    service.resume_watches(started);
                }
                service.keep_deriving();
            };
            owner.spawn("deriver", derive).map_err(no_threads)?;
            owner.spawn("alerts", Service::keep_reviewing).map_err(no_threads)?;
            owner.spawn("webhooks", crate::alerts::keep_delivering).map_err(no_threads)?;
            service.runtime.spawn(service.clone().keep_polling());
            service.runtime.spawn(service.clone().keep_settling_revocations());
        }
        let text = serde_json::to_vec(&address).map_err(|error| Error::unavailable(error.to_string()))?;
        if let Err(error) = settings::write_private_quickly(&Address::path(&service.dir), &text) {
            tracing::warn!("other commands cannot reach this process: {error}");
        }
        Ok(owner)
    }

    pub fn service(&self) -> &Arc<Service> {
        &self.service
    }

    /// Where the api listens for other machines, with the real port if 0 was asked for.
    pub fn api_address(&self) -> Option<SocketAddr> {
        self.servers.get(1).map(http::Server::address)
    }

    fn spawn(&mut self, name: &str, work: impl FnOnce(&Service) + Send + 'static) -> std::io::Result<()> {
        let service = self.service.clone();
        self.threads.push(std::thread::Builder::new().name(name.into()).spawn(move || {
            courtesy::adopt();
            work(&service);
        })?);
        Ok(())
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.lock.withdraw_address();
        self.service.stopping.cancel();
        self.servers.drain(..).for_each(http::Server::finish);
        self.service.recorder.bell.close();
        self.service.deriver.bell.close();
        self.service.stop_tap();
        for thread in self.threads.drain(..) {
            // A panic there has already been printed.
            _ = thread.join();
        }
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
        self.service.store.close();
    }
}
