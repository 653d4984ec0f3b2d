//! The live page: a server on this computer that runs a model whenever its sliders or its files change.

mod requests;
mod server;
mod watched;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

use crate::{Error, Message, Model, Options, Source};
use requests::Site;

/// Serves the live page until it is dropped. It listens on 127.0.0.1 alone, and writes no file.
#[derive(Debug)]
#[must_use]
pub struct Viewer {
    address: SocketAddr,
    /// Dropping the sender stops the thread.
    serving: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Viewer {
    /// What to open in a browser, such as `http://127.0.0.1:8000/`.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.serving.take() {
            drop(stop);
            // A thread that has panicked has said why already.
            let _ = thread.join();
        }
    }
}

impl Source {
    /// Serves its live page on this port, or on any free one if that is 0. The page's fields begin with the values that
    /// the options set. What is wrong with the model is shown there, and a file is read again whenever it is saved.
    pub fn view(self, options: &Options, port: u16) -> Result<Viewer, Error> {
        if options.saved.is_some() {
            let error = Message::error("the live page begins at the model's start, and not at a saved state");
            return Err(error.with_remedy("leave the state out").into());
        }
        let refusal = |error: std::io::Error| {
            let error = Message::error(format!("cannot listen on port {port} of 127.0.0.1: {error}"));
            error.with_remedy("choose another port, or give none to take any that is free")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refusal)?;
        let (address, (stop, stopped)) = (listener.local_addr().map_err(refusal)?, oneshot::channel());
        let serve = server::prepare(listener, Site::new(self, options), stopped).map_err(refusal)?;
        Ok(Viewer { address, serving: Some((stop, thread::Builder::new().spawn(serve).map_err(refusal)?)) })
    }
}

impl Model {
    /// Does what [`Source::view`] does, beginning with the model's [own values](Self::with).
    pub fn view(&self, options: &Options, port: u16) -> Result<Viewer, Error> {
        let origin = self.origin()?;
        let values = origin.values.iter().chain(&options.values).cloned().collect();
        Source::clone(&origin.source).view(&options.clone().with_values(values), port)
    }
}
