//! HTTP: who may ask, and which address gives which answer.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderMap};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::requests::{Settings, Site};
use crate::Monitor;

const MOST_BYTES_ASKED: usize = 1 << 20;
/// That of a program's main thread, on which models are derived elsewhere.
const STACK: usize = 8 << 20;

/// The kind of a body, and the body; or why there is none.
type Answer = Result<(&'static str, String), StatusCode>;

/// Gives the work of serving, which ends when `stopped` does.
pub(super) fn prepare(
    listener: std::net::TcpListener,
    site: Site,
    stopped: oneshot::Receiver<()>,
) -> io::Result<impl FnOnce()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK).build()?;
    listener.set_nonblocking(true)?;
    runtime.spawn(accept(runtime.block_on(async { TcpListener::from_std(listener) })?, Arc::new(site)));
    Ok(move || {
        let _ = runtime.block_on(stopped);
        // Runs are interrupted, and a derivation is left to end by itself.
        runtime.shutdown_background();
    })
}

async fn accept(listener: TcpListener, site: Arc<Site>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may have no file descriptor to spare for a while.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        // Otherwise the end of an answer may wait 40 ms for an acknowledgement.
        let _ = stream.set_nodelay(true);
        let site = site.clone();
        let service = service_fn(move |request| respond(request, site.clone()));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn respond(request: Request<Incoming>, site: Arc<Site>) -> Result<Response<Full<Bytes>>, Infallible> {
    let (status, (kind, body)) = match answer(request, site).await {
        Ok(answer) => (StatusCode::OK, answer),
        Err(status) => (status, ("text/plain", status.to_string())),
    };
    let response = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header("cross-origin-resource-policy", "same-origin");
    Ok(response.body(body.into()).expect("the headers are ASCII"))
}

async fn answer(request: Request<Incoming>, site: Arc<Site>) -> Answer {
    let (head, body) = request.into_parts();
    if !is_our_own(&head.headers) {
        return Err(StatusCode::FORBIDDEN);
    }
    match (head.method, head.uri.path()) {
        (Method::GET, "/") => Ok(("text/html", dalembert_report::live_page())),
        (Method::GET, "/state") => work(move || site.state()).await,
        (Method::POST, "/run") => {
            // When a page drops its request, this future is dropped, and with it the run.
            let (settings, wanted) = (settings(body).await?, Wanted(Arc::default()));
            let monitor = wanted.0.clone();
            work(move || site.run(&settings, monitor)).await
        }
        (Method::POST, "/equations") => {
            let settings = settings(body).await?;
            work(move || site.equations(&settings)).await
        }
        _ => Err(StatusCode::NOT_FOUND),
    }
}

/// Another site can reach this server through the user's browser, by its address or by a name that it points here.
/// Its requests then have its own origin, or its own host. Any port will do, since a tunnel may change that.
fn is_our_own(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) else {
        return false;
    };
    ["127.0.0.1", "localhost"].contains(&host.host())
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

async fn settings(body: Incoming) -> Result<Settings, StatusCode> {
    let bytes = Limited::new(body, MOST_BYTES_ASKED).collect().await.map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?;
    serde_json::from_slice(&bytes.to_bytes()).map_err(|_| StatusCode::BAD_REQUEST)
}

async fn work(job: impl FnOnce() -> Value + Send + 'static) -> Answer {
    let text = tokio::task::spawn_blocking(move || job().to_string()).await;
    Ok(("application/json", text.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?))
}

/// Interrupts a run when it is dropped.
struct Wanted(Arc<Abandoned>);

#[derive(Default)]
struct Abandoned(AtomicBool);

impl Drop for Wanted {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

impl Monitor for Abandoned {
    fn is_interrupted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
