//! The viewer's HTTP routes. They are only for its own page, and are not a stable interface.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use holdthreat_content::BASELINE;
use holdthreat_engine::Millis;
use holdthreat_lab::{Batch, RecordError};
use serde_json::json;
use tokio::sync::Semaphore;

use super::catalog::Catalog;
use super::selection::{Problem, Selection};
use crate::{origin, pages};

/// The largest recording that a page is given.
pub(super) const RECORDING_BYTES: usize = 200 << 20;
const REQUEST_BYTES: usize = 256 << 10;
/// The most fights in a batch for the page, and the time after which it stops early.
const BATCH: (u64, Duration) = (1000, Duration::from_secs(5));
/// Limits how many fights and batches are simulated at once.
static SIMULATION_SLOTS: Semaphore = Semaphore::const_new(2);

/// The source of the fights that the viewer shows.
#[derive(Clone)]
pub(super) enum Source {
    Encounters(Arc<Catalog>),
    Recording(Bytes),
}

pub(super) fn router(source: Source) -> Router {
    let api = match source {
        Source::Encounters(catalog) => Router::new()
            .route("/catalogue", get(catalogue))
            .route(
                "/fight",
                post(|State(catalog), Json(selection)| play(fight, catalog, selection)),
            )
            .route(
                "/batch",
                post(|State(catalog), Json(selection)| play(batch, catalog, selection)),
            )
            .with_state(catalog),
        Source::Recording(lines) => Router::new()
            .route("/catalogue", get(async || Json(json!(null))))
            .route("/recording", get(async move || recording(lines))),
    };
    let own_page = |request: Request, next| {
        allow_if(origin::is_from_own_page(request.headers()), request, next)
    };
    let loopback = |request: Request, next| {
        allow_if(origin::is_for_loopback(request.headers()), request, next)
    };
    Router::new()
        .route("/", get(async || pages::file("watch.html")))
        .route("/web/{*path}", get(pages::asset))
        .nest("/api", api.layer(middleware::from_fn(own_page)))
        .layer(DefaultBodyLimit::max(REQUEST_BYTES))
        .layer(middleware::from_fn(loopback))
}

async fn allow_if(allowed: bool, request: Request, next: Next) -> Response {
    match allowed {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "the viewer answers only its own page, on this machine")
            .into_response(),
    }
}

async fn catalogue(State(catalog): State<Arc<Catalog>>) -> Response {
    run_blocking(move || Json(catalog.catalogue()).into_response()).await
}

type Job = fn(&Catalog, &Selection) -> Result<Response, Vec<Problem>>;

/// Runs `job` on a blocking thread. Mistakes are a normal part of editing gambits, so problems are
/// returned as JSON with status 200.
async fn play(job: Job, catalog: Arc<Catalog>, selection: Selection) -> Response {
    let permit = SIMULATION_SLOTS.acquire().await;
    run_blocking(move || {
        let _permit = permit;
        job(&catalog, &selection)
            .unwrap_or_else(|problems| Json(json!({ "problems": problems })).into_response())
    })
    .await
}

async fn run_blocking(work: impl FnOnce() -> Response + Send + 'static) -> Response {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn fight(catalog: &Catalog, selection: &Selection) -> Result<Response, Vec<Problem>> {
    let (content, mut lines) = (selection.content(catalog)?, CappedBuffer(Vec::new()));
    match holdthreat_lab::record(
        &content,
        selection.seed()?,
        &selection.encounter,
        Millis::MAX,
        &mut lines,
    ) {
        // A fight that is too long plays as far as it fits, and the page says so.
        Ok(()) | Err(RecordError::Io(_)) => Ok(recording(lines.0.into())),
        Err(error) => Err(Problem::plain(error)),
    }
}

fn recording(lines: Bytes) -> Response {
    ([(header::CONTENT_TYPE, "application/jsonl"), (header::CACHE_CONTROL, "no-store")], lines)
        .into_response()
}

fn batch(catalog: &Catalog, selection: &Selection) -> Result<Response, Vec<Problem>> {
    let (baseline, chosen, seed) =
        (selection.baseline().content(catalog)?, selection.content(catalog)?, selection.seed()?);
    let (mut batch, start) = (Batch::new(BASELINE, baseline, BATCH.0, seed), Instant::now());
    batch.add("chosen", chosen);
    let results = batch.run_with(|| start.elapsed() < BATCH.1, |_| ()).map_err(Problem::plain)?;
    Ok(Json(results.summary()).into_response())
}

/// A buffer that refuses any write past `RECORDING_BYTES`. Each write is one line, so it holds
/// whole lines.
struct CappedBuffer(Vec<u8>);

impl Write for CappedBuffer {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.0.len() + line.len() > RECORDING_BYTES {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.write(line)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
